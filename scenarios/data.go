package scenarios

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	spelling "github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
	"github.com/orrery/orrery/sensors"
)

// SetData names the files whose events are merged into the scenario's trace.
func (s *Scenario) SetData(paths ...string) { s.Settings.Data = strings.Join(paths, "\n") }

func (s *Scenario) dataFiles() []string {
	return strings.FieldsFunc(s.Settings.Data, func(r rune) bool { return r == '\n' })
}

// readData takes one path, or a list of them.
func (s *Scenario) readData(n *node) error {
	if n.shape != list {
		return textInto(&s.Settings.Data)(n)
	}
	paths := make([]string, len(n.items))
	for i, item := range n.items {
		if err := textInto(&paths[i])(item); err != nil {
			return err
		}
	}
	s.SetData(paths...)
	return nil
}

// rootData puts a folder before each of the trace's paths that is relative.
func (s *Scenario) rootData(dir string) {
	paths := s.dataFiles()
	for i, path := range paths {
		if paths[i] = filepath.FromSlash(path); !filepath.IsAbs(paths[i]) {
			paths[i] = filepath.Join(dir, paths[i])
		}
	}
	s.SetData(paths...)
}

// Open reads and checks the scenario's trace. Its notices include any sensor
// that nothing maps. Close it when done.
func (s *Scenario) Open() (*sensors.Trace, error) {
	trace, err := s.Import()
	if err != nil {
		return nil, err
	}
	if end := trace.Last.Add(time.Duration(s.Settings.Run.Tail * float64(time.Second))); end.After(time.Unix(0, math.MaxInt64)) {
		return nil, errors.Join(fault.At(s.source, 0, 0, "with run.tail the run would pass April 2262, where its clock ends; shorten it"), trace.Close())
	}
	var mapped []string
	var names []*string
	for i := range s.Sensors {
		names = append(names, &s.Sensors[i].Name)
	}
	for i := range s.Settings.Equations.Inputs {
		names = append(names, &s.Settings.Equations.Inputs[i].Sensor)
	}
	for _, name := range names {
		// A spreadsheet may have changed the case or spacing of a column's name.
		near := slices.IndexFunc(trace.Sensors, func(has string) bool { return spelling.Fold(has) == spelling.Fold(*name) })
		switch {
		case slices.Contains(trace.Sensors, *name):
		case near >= 0:
			*name = trace.Sensors[near]
		case !slices.Contains(mapped, *name) && !s.recorded && s.Settings.Data != "":
			trace.Notices = append(trace.Notices, fmt.Sprintf("the scenario maps the sensor %q, which the trace does not have%s",
				*name, fault.Suggest(*name, trace.Sensors)))
		}
		mapped = append(mapped, *name)
	}
	idle := slices.DeleteFunc(slices.Clone(trace.Sensors), func(name string) bool { return slices.Contains(mapped, name) })
	if len(idle) == 1 {
		trace.Notices = append(trace.Notices, fmt.Sprintf(
			"nothing maps the sensor %q, so its readings are recorded and do not reach the actor; add it under sensors: in a scenario", idle[0]))
	} else if len(idle) > 1 {
		trace.Notices = append(trace.Notices, fmt.Sprintf(
			"nothing maps the sensors %s, so their readings are recorded and do not reach the actor; add them under sensors: in a scenario, or for a table pass --map stress=COLUMN:LOW..HIGH", table.List(idle)))
	}
	return trace, nil
}

// beginning is the one event of a scenario that has equations and no data.
const beginning = `{"time": "2030-01-01T00:00:00Z", "kind": "stimulus", "stress": 0, "support": 0}`

// Import is Open without regard to the actor.
func (s *Scenario) Import() (*sensors.Trace, error) {
	o := s.Settings.Import
	options := sensors.Options{
		Conversation: s.Settings.Conversation, Perceive: s.Perceive,
		Map: o.Map, Timezone: o.Timezone, Start: o.Start, TimeUnit: o.TimeUnit, Dates: o.Dates, Decimal: o.Decimal, Encoding: o.Encoding,
		Missing: o.Missing, Where: o.Where, Pool: o.Pool, Backdated: o.Backdated, Failed: o.Failed,
	}
	switch data := s.Settings.Data; data {
	case "":
		if !s.Settings.Equations.IsZero() && s.Settings.Run.Tail == 0 {
			return nil, fault.At(s.source, 0, 0, "it has neither data nor a length; add a line such as \"run.tail: 1h\", or pass --set run.tail=1h")
		} else if !s.Settings.Equations.IsZero() {
			return sensors.Read(strings.NewReader(beginning), "beginning.jsonl", sensors.Options{})
		}
		return nil, fault.At(s.source, 0, 0, "it names no trace; add a line such as \"data: events.jsonl\", or pass --set data=FILE")
	case s.shippedData:
		file, err := shipped.Open(data)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return sensors.Read(file, data, options)
	default:
		return sensors.Merge(s.dataFiles(), options)
	}
}
