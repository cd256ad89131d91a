package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/orrery/orrery/bench/internal/python"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sensors"
)

// ImportOptions say what Import measures.
type ImportOptions struct {
	Megabytes int      // of each file
	Formats   []string // jsonl, csv or whatsapp
	Peers     bool     // also time pandas, where it reads the format
}

// ImportRow is one file's import: reading, checking, sorting, and writing as JSON lines.
type ImportRow struct {
	Format  string       `json:"format"`
	Bytes   int64        `json:"bytes"`
	Events  int64        `json:"events"`
	Seconds float64      `json:"seconds"`
	PeakMB  float64      `json:"peak_mb"` // of the whole process
	Peers   []ImportPeer `json:"peers"`
}

// ImportPeer is a way in which pandas reads the same file, and writes nothing.
type ImportPeer struct {
	Name    string  `json:"name"`
	Rows    int64   `json:"rows"`
	Seconds float64 `json:"seconds"`
	Ratio   float64 `json:"ratio"` // its time over ours
}

// Import times the import of files that it makes in the temporary folder.
func Import(ctx context.Context, o ImportOptions) ([]ImportRow, error) {
	if o.Megabytes < 1 || o.Megabytes > 100_000 {
		return nil, fault.Errorf("--mb is %d; give 1 to 100000", o.Megabytes)
	}
	for _, format := range o.Formats {
		if err := fault.OneOf("--format", format, "jsonl", "csv", "whatsapp"); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp("", "orrery-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var rows []ImportRow
	for _, format := range o.Formats {
		path := filepath.Join(dir, "events")
		row := ImportRow{Format: format, Peers: []ImportPeer{}}
		if err := row.write(ctx, path, int64(o.Megabytes)*1e6); err != nil {
			return nil, err
		}
		if err := row.time(path); err != nil {
			return nil, err
		}
		if o.Peers && format != "whatsapp" {
			script := python.Script{Files: peers, Path: "peers/import_pandas.py", Needs: "pandas and pyarrow"}
			if err := python.Once(ctx, script, map[string]string{"path": path, "format": format}, &row.Peers); err != nil {
				return nil, err
			}
		}
		for i := range row.Peers {
			if row.Peers[i].Ratio = row.Peers[i].Seconds / row.Seconds; row.Peers[i].Rows != row.Events {
				return nil, fmt.Errorf("%s read %d rows of %d", row.Peers[i].Name, row.Peers[i].Rows, row.Events)
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// write makes a file of messages, stimuli and readings in equal parts, or of messages alone for a chat.
func (r *ImportRow) write(ctx context.Context, path string, size int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	layouts := map[string][3]string{
		"jsonl": {
			`{"time": "%s", "kind": "message", "from": "Ila", "text": "The ferry at gate %.0[4]f is late again, and the queue is growing."}`,
			`{"time": "%s", "kind": "stimulus", "stress": %.4f, "support": %.4f}`, `{"time": "%s", "kind": "sensor", "name": "co2", "value": %.1[4]f}`,
		},
		"csv": {
			`%s,message,Ila,"The ferry at gate %.0[4]f is late again, and the queue is growing.",,,,`, `%s,stimulus,,,%.4f,%.4f,,`, `%s,sensor,,,,,co2,%.1[4]f`,
		},
	}[r.Format]
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	if r.Format == "csv" {
		fmt.Fprintln(out, "time,kind,from,text,stress,support,name,value")
	}
	for n := 0; r.Bytes < size && err == nil && ctx.Err() == nil; r.Events, r.Bytes = r.Events+1, r.Bytes+int64(n) {
		at, stress, support := time.Unix(1.7e9+r.Events, 0).UTC(), random.Float64(), random.Float64()
		if r.Format == "whatsapp" {
			n, err = fmt.Fprintf(out, "%s - Ila: The ferry at gate %.0f is late again.\n", at.Format("1/2/06, 3:04 PM"), 2000*stress)
		} else {
			// The index at the end tells fmt that the unused arguments are meant.
			n, err = fmt.Fprintf(out, layouts[r.Events%3]+"%[5]s", at.Format(time.RFC3339), stress, support, 2000*stress, "\n")
		}
	}
	return errors.Join(err, ctx.Err(), out.Flush(), file.Close())
}

func (r *ImportRow) time(path string) error {
	self, err := process.NewProcess(int32(os.Getpid()))
	if err != nil {
		return err
	}
	done, began := make(chan error), time.Now()
	go func() { done <- r.convert(path) }()
	var unmeasured error
	for tick := time.Tick(20 * time.Millisecond); ; {
		if memory, err := self.MemoryInfo(); err == nil {
			r.PeakMB = max(r.PeakMB, float64(memory.RSS)/1e6)
		} else {
			unmeasured = err
		}
		select {
		case err := <-done:
			r.Seconds = time.Since(began).Seconds()
			return errors.Join(err, unmeasured, os.Remove(path+".jsonl"))
		case <-tick:
		}
	}
}

func (r *ImportRow) convert(path string) error {
	out, err := os.Create(path + ".jsonl")
	if err != nil {
		return err
	}
	defer out.Close()
	trace, err := sensors.Open(path, sensors.Options{})
	if err != nil {
		return err
	}
	defer trace.Close()
	if trace.Count != r.Events {
		return fmt.Errorf("%d events of %d were imported", trace.Count, r.Events)
	}
	_, err = trace.WriteTo(out)
	return err
}
