package trace

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

// Reading back with the library that wrote a file proves little, so
// testdata/readers.py checks these tables with the ones that users have.
func TestOtherReaders(t *testing.T) {
	python, dir := testenv.Python(t), t.TempDir()
	run, err := CreateRun(dir, []string{"stress", "anxiety"}, true)
	must(t, err)
	for i := range int64(groupRows + 10) {
		must(t, run.Ticks.Write(new(sampleTick(i))))
	}
	const start = 1700000000000000001
	must(t, run.Event(Event{Tick: 1, Time: start, Kind: "message", Text: "naïve 猫 🙂", Stress: new(0.0), Vector: []float32{0.5, -1, 2}}))
	must(t, run.Event(Event{Tick: 2, Time: start + 1, Kind: "sensor"}))
	must(t, run.Event(Event{Tick: 3, Time: start + 2, Kind: "scene", Stress: new(0.25), Vector: []float32{0, 0, 0}}))
	must(t, run.Points.Write(Point{Field: "memory", X7: 1.5}))
	must(t, run.Close())
	if out, err := exec.Command(python, "testdata/readers.py", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	// The script also writes a table as pandas does: nullable and dictionary-coded.
	table, err := Open(filepath.Join(dir, "from-pandas.parquet"))
	must(t, err)
	defer table.Close()
	var sum float64
	must(t, table.Scan(Selection{Floats: []string{"x0"}}, func(b *Block) error {
		for _, x := range b.Floats[0] {
			sum += x
		}
		return nil
	}))
	if sum != 2.5 {
		t.Errorf("x0 sums to %v", sum)
	}
	wantFault(t, table.Scan(Selection{Ints: []string{"n"}}, nil), `"n" is null in row 1`)
}
