package trace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/internal/fault"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t *testing.T, err error, text string) {
	t.Helper()
	if !fault.Is(err) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a fault that says %q", err, text)
	}
}

func sampleTick(i int64) Tick {
	return Tick{
		Tick: i + 1, Time: 1700000000000000001 + i, World: sha256.Sum256(fmt.Append(nil, i)),
		Mode: []string{"IDLE", "ACTIVE", "SLEEP"}[i/1000%3], Phase: "stable", Action: []string{"", "think"}[i%2],
		Pulse: i%7 == 0, State: []float64{float64(i) / 3, 0.5},
	}
}

func TestTicksComeBackAcrossPagesAndRowGroups(t *testing.T) {
	for _, n := range []int64{0, 1, tickBatchRows, groupRows + tickPageRows + 5} {
		path := filepath.Join(t.TempDir(), TicksFile)
		w, err := CreateTicks(path, []string{"stress", "anxiety"})
		must(t, err)
		for i := range n {
			must(t, w.Write(new(sampleTick(i))))
		}
		must(t, w.Close())

		table, err := Open(path)
		must(t, err)
		defer table.Close()
		if got := table.StateColumns(); !slices.Equal(got, []string{"stress", "anxiety"}) {
			t.Fatalf("state columns %v", got)
		}
		var i int64
		columns := Selection{Floats: []string{"stress"}, Ints: []string{"time", "pulse"}, Texts: []string{"mode", "action"}}
		must(t, table.Scan(columns, func(b *Block) error {
			for r := range b.Len {
				want := sampleTick(i)
				if b.Floats[0][r] != want.State[0] || b.Ints[0][r] != want.Time || (b.Ints[1][r] == 1) != want.Pulse ||
					b.Texts[0][r] != want.Mode || b.Texts[1][r] != want.Action {
					return fmt.Errorf("row %d differs", i)
				}
				i++
			}
			return nil
		}))
		if i != n {
			t.Errorf("scanned %d rows of %d", i, n)
		}
		for _, i := range []int64{0, tickPageRows, groupRows - 1, groupRows, n - 1} {
			if i >= 0 && i < n {
				got, err := table.Tick(i + 1)
				must(t, err)
				if want := sampleTick(i); !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			}
		}
		_, err = table.Tick(n + 1)
		wantFault(t, err, "there is no tick")
	}
}

func TestTickWriterRefusesMismatchedColumns(t *testing.T) {
	path := filepath.Join(t.TempDir(), TicksFile)
	if _, err := CreateTicks(path, []string{"joy", "mode"}); err == nil {
		t.Error("a second mode column was accepted")
	}
	w, err := CreateTicks(path, []string{"joy"})
	must(t, err)
	defer w.Close()
	if w.Write(new(sampleTick(0))) == nil {
		t.Error("two values were accepted for one column")
	}
}

func TestRewriteErasesTextFromTheTableAndItsArrowCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), EventsFile)
	var rows []Event
	for i := range int64(3 * batchRows) {
		rows = append(rows, Event{Tick: i, Text: "kept", Vector: []float32{float32(i)}})
	}
	rows[5].Text = "zebra secret"
	must(t, WriteAll(path, rows))
	must(t, ToArrow(path))
	if data, _ := os.ReadFile(arrowPath(path)); !strings.Contains(string(data), "zebra") {
		t.Fatal("the text is not there to begin with")
	}
	must(t, Rewrite(path, func(e *Event) bool {
		if e.Tick == 5 {
			e.Text, e.Vector, e.Erased = "", nil, true
		}
		return e.Tick != 0
	}))
	got, err := ReadAll[Event](path)
	must(t, err)
	rows[5] = Event{Tick: 5, Erased: true}
	if !reflect.DeepEqual(got, rows[1:]) {
		t.Errorf("rows differ; the fifth is %+v", got[4])
	}
	for _, file := range []string{path, arrowPath(path)} {
		data, err := os.ReadFile(file)
		must(t, err)
		if strings.Contains(string(data), "zebra") {
			t.Errorf("%s still has the text", file)
		}
	}
}

type narrow struct {
	Tick int64 `parquet:"tick"`
}

func TestNarrowRowsReadButDoNotRewrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), EventsFile)
	must(t, WriteAll(path, []Event{{Tick: 4, Text: "hello"}}))
	got, err := ReadAll[narrow](path)
	if err != nil || !slices.Equal(got, []narrow{{4}}) {
		t.Errorf("got %v, %v", got, err)
	}
	wantFault(t, Rewrite(path, func(*narrow) bool { return true }), "would lose the column")
}

func TestDiscardLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	run, err := CreateRun(dir, nil, false)
	must(t, err)
	must(t, run.Event(Event{}))
	run.Discard()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAFailedWriteIsReportedAndKeepsTheOldTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	must(t, WriteAll(path, []narrow{{1}}))
	w, err := Create[narrow](path)
	must(t, err)
	must(t, w.file.Close()) // every write now fails, as on a full disk
	must(t, w.Write(narrow{2}))
	if w.Close() == nil {
		t.Error("no error")
	}
	if got, err := ReadAll[narrow](path); err != nil || !slices.Equal(got, []narrow{{1}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadTablesAreFaults(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(filepath.Join(dir, "absent.parquet"))
	if wantFault(t, err, "absent.parquet"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not ErrNotExist", err)
	}

	path := filepath.Join(dir, "t.parquet")
	must(t, parquet.WriteFile(path, []narrow{{1}}, parquet.KeyValueMetadata(formatKey, "99")))
	_, err = Open(path)
	wantFault(t, err, "format 99")

	must(t, WriteAll(path, []Event{{Text: "a"}}))
	_, err = ReadAll[Recall](path)
	wantFault(t, err, `no column "via"`)
	table, err := Open(path)
	must(t, err)
	defer table.Close()
	must(t, table.Scan(Selection{Floats: []string{"stress"}}, func(b *Block) error {
		if !math.IsNaN(b.Floats[0][0]) {
			t.Errorf("a null was read as %v", b.Floats[0][0])
		}
		return nil
	}))
	wantFault(t, table.Scan(Selection{Floats: []string{"stres"}}, nil), `did you mean "stress"`)
	wantFault(t, table.Scan(Selection{Floats: []string{"text"}}, nil), "must hold plain numbers")
	wantFault(t, table.Scan(Selection{Floats: []string{"vector"}}, nil), "one to a row")

	must(t, os.Truncate(path, 100))
	_, err = Open(path)
	wantFault(t, err, "cut short")
}

// BenchmarkTicks writes 70 columns, of which half are noisy on every tick.
func BenchmarkTicks(b *testing.B) {
	names := make([]string, 70)
	for i := range names {
		names[i] = fmt.Sprint("x", i)
	}
	w, err := CreateTicks(filepath.Join(b.TempDir(), TicksFile), names)
	must(b, err)
	random := rand.NewPCG(1, 2)
	tick := Tick{Mode: "IDLE", Phase: "stable", Action: "tick", State: make([]float64, len(names))}
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		tick.Tick++
		tick.Time += 1e9
		bits := random.Uint64()
		for i := range 35 {
			bits = bits*6364136223846793005 + 1
			tick.State[i] = math.Float64frombits(0x3FE<<52 | bits>>12)
			tick.World[i%32] = byte(bits >> 56)
		}
		if tick.Tick%5000 == 0 {
			copy(tick.State[35:], tick.State)
		}
		if err := w.Write(&tick); err != nil {
			b.Fatal(err)
		}
	}
	must(b, w.Close())
}

func BenchmarkStimulusEvents(b *testing.B) {
	run, err := CreateRun(b.TempDir(), nil, false)
	must(b, err)
	b.ReportAllocs()
	b.ResetTimer()
	for i := range int64(b.N) {
		if err := run.Event(Event{Tick: i, Time: i * 1e9, Kind: "stimulus", Stress: new(rand.Float64()), Support: new(0.5)}); err != nil {
			b.Fatal(err)
		}
	}
	must(b, run.Close())
}
