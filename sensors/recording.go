package sensors

import (
	"os"
	"path/filepath"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/event"
)

// recordingOf returns the table of events that a path stands for, if it is a run's folder or that table.
func recordingOf(path string) (table string, ok bool) {
	if filepath.Base(path) == trace.EventsFile {
		table, path = path, filepath.Join(filepath.Dir(path), "..")
	} else {
		table = filepath.Join(path, "trace", trace.EventsFile)
	}
	_, noManifest := os.Stat(filepath.Join(path, "manifest.json"))
	_, noJournal := os.Stat(filepath.Join(path, "journal"))
	return table, noManifest == nil && noJournal == nil
}

// recording reads the events that a run was given.
func (im *importer) recording(path, table string) error {
	if _, err := os.Stat(table); err != nil {
		return fault.At(path, 0, 0, "the run has no tables; stop it if it is live, or derive them with 'orrery report'")
	}
	im.sink.Enter(table, true)
	im.formats = append(im.formats, "run")
	number := 0
	for row, err := range trace.Rows[trace.Event](table) {
		if number++; err != nil {
			return err
		}
		e := event.Event{Time: time.Unix(0, row.Time).UTC(), Kind: event.Kind(row.Kind), ID: row.ID, Name: row.Name}
		switch {
		case e.Kind == event.Sensor:
			e.Value = row.Value
		case e.Kind == event.Stimulus && row.Stress != nil && row.Support != nil:
			e.Stress, e.Support = *row.Stress, *row.Support
		case row.Erased:
			im.sink.Skip(number, "erased events")
			continue
		default:
			e.From, e.Text, e.Args, e.OK = row.From, row.Text, row.Args, row.OK
		}
		if err := im.sink.Add(&e, number); err != nil {
			return err
		}
	}
	return nil
}
