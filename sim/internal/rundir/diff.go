package rundir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/journal"
)

// Difference is where two runs part.
type Difference struct {
	// FirstTick is the first whose Worlds differ, or that only one run has. It is nil if there is none.
	FirstTick *uint64  `json:"first_tick"`
	Fields    []string `json:"fields"`  // what differs there
	Changes   []Change `json:"changes"` // the same, with both values

	// A changed parameter changes the World at once, and may take a while to show.
	// FirstStateTick is the first at which a state variable differs, if one ever does.
	FirstStateTick *uint64  `json:"first_state_tick"`
	StateChanges   []Change `json:"state_changes"`
}

// Change is one field's value in each of two runs.
type Change struct {
	Field string `json:"field"`
	A     any    `json:"a"`
	B     any    `json:"b"`

	isVariable bool
}

// Diff compares two runs tick by tick.
func Diff(ctx context.Context, a, b string) (*Difference, error) {
	d := &Difference{Fields: []string{}, Changes: []Change{}, StateChanges: []Change{}}
	tick, lengths, err := firstWorld(ctx, a, b)
	if err != nil || tick == 0 {
		return d, err
	}
	d.FirstTick = &tick
	if lengths[0] != lengths[1] {
		d.Fields, d.Changes = []string{"ticks"}, []Change{{Field: "ticks", A: lengths[0], B: lengths[1]}}
		return d, nil
	}

	if d.Changes, err = compare(ctx, a, b, tick); err != nil {
		return nil, err
	}
	for _, change := range d.Changes {
		d.Fields = append(d.Fields, change.Field)
	}
	if d.FirstStateTick, err = firstState(ctx, int64(tick), a, b); err != nil || d.FirstStateTick == nil {
		return d, err
	}
	later, err := compare(ctx, a, b, *d.FirstStateTick)
	d.StateChanges = slices.DeleteFunc(later, func(c Change) bool { return !c.isVariable })
	return d, err
}

// firstWorld returns the first tick at which two journals differ, or 0. If that
// is because one has ended, lengths has the last tick of each.
func firstWorld(ctx context.Context, dirs ...string) (tick uint64, lengths [2]uint64, err error) {
	var manifests [2]*record.Manifest
	for i, dir := range dirs {
		if manifests[i], err = record.ReadManifest(dir); err != nil {
			return 0, lengths, err
		}
	}
	// A World's id hashes its parent's, so runs that have parted never agree again.
	agreed, parted := uint64(0), min(manifests[0].Ticks, manifests[1].Ticks)+1
	for parted-agreed > nearTicks {
		middle := agreed + (parted-agreed)/2
		runs, err := openBoth(ctx, dirs, middle-1)
		if err != nil {
			return 0, lengths, err
		}
		x, errX := runs[0].Journal.Next()
		y, errY := runs[1].Journal.Next()
		if errX == nil && errY == nil && x.World == y.World {
			agreed = middle
		} else {
			parted = middle // the reading below meets an error again, if it matters
		}
		runs.close()
	}

	runs, err := openBoth(ctx, dirs, agreed)
	if err != nil {
		return 0, lengths, err
	}
	defer runs.close()
	for ctx.Err() == nil {
		x, errX := runs[0].Journal.Next()
		y, errY := runs[1].Journal.Next()
		for i, err := range []error{errX, errY} {
			if err == nil {
				runs[i].Tick++
			} else if !errors.Is(err, io.EOF) {
				return 0, lengths, err
			}
		}
		switch {
		case errX != nil && errY != nil:
			return 0, lengths, nil
		case errX != nil || errY != nil:
			for i, run := range runs {
				lengths[i] = max(run.Tick, manifests[i].Ticks)
			}
			return min(runs[0].Tick, runs[1].Tick) + 1, lengths, nil
		case x.World != y.World:
			return max(x.Tick, y.Tick), lengths, nil
		}
	}
	return 0, lengths, ctx.Err()
}

// nearTicks are quicker to read than to search.
const nearTicks = 1024

type pair [2]*record.Archive

// openBoth opens two journals alone, and reads each as far towards a tick as it goes.
func openBoth(ctx context.Context, dirs []string, tick uint64) (runs pair, err error) {
	for i, dir := range dirs {
		steps, err := journal.OpenSteps(filepath.Join(dir, record.JournalDir), tick)
		if err == nil {
			runs[i] = &record.Archive{Journal: steps, Tick: steps.First.Tick}
			err = runs[i].Each(ctx, tick, func(*journal.Step) error { return nil })
		}
		if err != nil {
			runs.close()
			return runs, err
		}
	}
	return runs, nil
}

func (p pair) close() {
	for _, run := range p {
		if run != nil {
			_ = run.Journal.Close() // it was only read
		}
	}
}

// compare lists what differs at a tick: causes first, then the state.
func compare(ctx context.Context, a, b string, tick uint64) ([]Change, error) {
	x, err := Inspect(ctx, a, tick, engine.Options{})
	if err != nil {
		return nil, err
	}
	y, err := Inspect(ctx, b, tick, engine.Options{})
	if err != nil {
		return nil, err
	}
	var changes []Change
	add := func(field string, a, b any) {
		if !reflect.DeepEqual(a, b) {
			changes = append(changes, Change{Field: field, A: a, B: b})
		}
	}
	if x.Config != nil && y.Config != nil {
		add("seed", x.Config.Seed, y.Config.Seed)
		for _, p := range params.ListIn(&x.Config.Params) {
			add(p.Path, params.Get(&x.Config.Params, p), params.Get(&y.Config.Params, p))
		}
		add("equations", equationsText(x.Config), equationsText(y.Config))
		add("rules", fmt.Sprintf("%+v", x.Config.Rules), fmt.Sprintf("%+v", y.Config.Rules))
	}
	add("time", x.Time.Format(time.RFC3339Nano), y.Time.Format(time.RFC3339Nano))
	add("event", x.Event, y.Event)
	add("mode", x.Mode, y.Mode)
	add("phase", x.Phase, y.Phase)
	for _, name := range x.Variables() {
		a, inA := x.State[name]
		if b, inB := y.State[name]; inA && inB && a != b {
			changes = append(changes, Change{name, a, b, true})
		}
	}
	if len(changes) == 0 {
		add("decisions", x.actions(), y.actions())
	}
	if len(changes) == 0 {
		add("world", x.World, y.World) // in something that no column shows, or in the equations
	}
	return changes, nil
}

func equationsText(c *actor.Config) string {
	e := &c.Params.Equations.Source
	return fmt.Sprint(e.Inputs, e.Terms, e.Variables, e.Actor)
}

// Variables names the values of State: those that every actor has in their usual order, and then the scenario's own.
func (in *Inspection) Variables() []string {
	usual := actor.Variables()
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(in.State)), func(name string) bool { return slices.Contains(usual, name) })
	return append(usual, own...)
}

func (in *Inspection) actions() string {
	var list []string
	for _, d := range in.Decisions {
		list = append(list, d.Action+" "+d.State)
	}
	return strings.Join(list, ", ")
}

// firstState returns the first tick at which the tables of two runs differ in a variable that both have.
// They are known to agree before the tick from.
func firstState(ctx context.Context, from int64, dirs ...string) (first *uint64, err error) {
	var tables [2]*trace.Table
	for i, dir := range dirs {
		if _, err := restoreTables(ctx, dir); err != nil {
			return nil, err
		}
		if tables[i], err = trace.Open(filepath.Join(dir, record.TraceDir, trace.TicksFile)); err != nil {
			return nil, err
		}
		defer tables[i].Close()
	}
	columns := slices.DeleteFunc(tables[0].StateColumns(), func(name string) bool { return !tables[1].Has(name) })

	var errs [2]error
	other, stop := iter.Pull2(stateRows(tables[1], from, columns, &errs[1]))
	defer stop()
	otherTick, y, more := other()
	for tick, x := range stateRows(tables[0], from, columns, &errs[0]) {
		for more && otherTick < tick {
			otherTick, y, more = other()
		}
		if !more || ctx.Err() != nil {
			break
		}
		if otherTick == tick && !slices.Equal(x, y) {
			first = new(uint64(tick))
			break
		}
	}
	return first, errors.Join(errs[0], errs[1], ctx.Err())
}

// stateRows yields each tick with some of its variables, and leaves any error in failure.
func stateRows(table *trace.Table, from int64, columns []string, failure *error) iter.Seq2[int64, []float64] {
	return func(yield func(int64, []float64) bool) {
		row := make([]float64, len(columns))
		err := table.Scan(trace.Selection{Floats: columns, Ints: []string{"tick"}, FromTick: from}, func(block *trace.Block) error {
			for i, tick := range block.Ints[0] {
				for c := range row {
					row[c] = block.Floats[c][i]
				}
				if !yield(tick, row) {
					return io.EOF
				}
			}
			return nil
		})
		if !errors.Is(err, io.EOF) {
			*failure = err
		}
	}
}
