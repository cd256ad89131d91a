package rundir_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/compress"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/rundir"
	"github.com/orrery/orrery/sim/internal/simtest"
	"github.com/orrery/orrery/sim/world"
)

func TestOneChangedByteAnywhereFailsAndNamesThePlace(t *testing.T) {
	dir, summary := simtest.Recorded(t)
	files := simtest.JournalFiles(dir)
	if len(files) < 3 {
		t.Fatalf("the journal should have several segments: %v", files)
	}
	draws := exact.NewStream(1, "damage")
	for _, file := range files {
		data := simtest.Must(os.ReadFile(file))
		all := records(data)
		last := len(data) - len(all[len(all)-1])
		places := []int{0, 5, 9, 12, last, last + 3, last + 4, len(data) - 1}
		for n := range uint64(testenv.Size(10, 200)) {
			places = append(places, int(draws.Uint64(n)%uint64(len(data))))
		}
		for _, at := range places {
			data[at] ^= 1 << (at % 8)
			simtest.Write(t, file, data)
			if v, err := sim.Replay(t.Context(), dir, sim.Options{}); v.Verified || err == nil || fault.Is(err) || !strings.Contains(err.Error(), file+": record") {
				t.Fatalf("byte %d of %s changed, and replay gave %v", at, file, err)
			}
			data[at] ^= 1 << (at % 8)
		}
		simtest.Write(t, file, data)

		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
		if _, err := sim.Replay(t.Context(), dir, sim.Options{}); err == nil {
			t.Errorf("the run verified without %s", file)
		}
		simtest.Write(t, file, data)
	}
	simtest.Verify(t, dir, summary)
}

// records splits a journal file into its whole records.
func records(data []byte) (all [][]byte) {
	for len(data) > 0 {
		n := logfile.Header + int(binary.LittleEndian.Uint32(data))
		all, data = append(all, data[:n]), data[n:]
	}
	return all
}

// stepsIn returns the steps of a record, each after its length, or nil if it is of another type.
func stepsIn(record []byte) []byte {
	switch body := record[logfile.Header:]; body[0] {
	case 'P':
		return body[1:]
	case 'Z':
		return simtest.Must(compress.AppendPlain(nil, body[1:]))
	}
	return nil
}

func recordOf(steps []byte) []byte { return logfile.Append(nil, compress.Append([]byte{'Z'}, steps)) }

// tickByTick is records with a record for each step, as a live run writes them.
func tickByTick(data []byte) (all [][]byte) {
	for _, record := range records(data) {
		steps := stepsIn(record)
		if steps == nil {
			all = append(all, record)
		}
		for len(steps) > 0 {
			n := 4 + binary.LittleEndian.Uint32(steps)
			all, steps = append(all, recordOf(steps[:n])), steps[n:]
		}
	}
	return all
}

// plain records the story in one segment, and returns that file too.
func plain(t *testing.T) (dir, file string, summary *sim.Summary) {
	dir = t.TempDir()
	summary = simtest.Must(sim.Run(t.Context(), dir, simtest.SetupWith(t), simtest.Story(), sim.Options{}))
	return dir, simtest.JournalFiles(dir)[1], summary
}

func TestAForgeryWithGoodChecksumsIsCaughtByRecomputing(t *testing.T) {
	dir, file, _ := plain(t)
	original := simtest.Must(os.ReadFile(file))
	for want, forge := range map[string]func(all [][]byte){
		// The stimulus of 0.9, as the proposal carries it, becomes another.
		"leads to World": func(all [][]byte) {
			for i, record := range all {
				step := stepsIn(record)
				if at := bytes.LastIndex(step, []byte{0xcd, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xec, 0x3f}); at > 0 {
					step[at]++
					all[i] = recordOf(step)
				}
			}
		},
		// A tick leaves no World.
		"where tick 5 belongs": func(all [][]byte) { all[6] = nil },
	} {
		all := tickByTick(bytes.Clone(original))
		forge(all)
		var forged []byte
		for _, record := range all {
			if record != nil {
				forged = logfile.Append(forged, record[logfile.Header:])
			}
		}
		simtest.Write(t, file, forged)
		if _, err := sim.Replay(t.Context(), dir, sim.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestB2ATickThatSealsNoWorldIsCaught(t *testing.T) {
	dir := t.TempDir()
	_, err := rundir.Record(t.Context(), dir, record.NewManifest(simtest.SetupWith(t)), rundir.NewActor(dir, simtest.SetupWith(t), simtest.Start, sim.Options{}), func(e *engine.Engine) error {
		e.Runtime.Submit(world.ByClock, world.Intent{Action: string(mechanism.BeginTick), Input: world.Marshal(simtest.Start.UnixNano())})
		return e.Tick(t.Context(), simtest.Start, nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := sim.Replay(t.Context(), dir, sim.Options{}); err == nil || !strings.Contains(err.Error(), "where tick 1 belongs") {
		t.Errorf("got %v", err)
	}
}

func TestATornTailIsCutBackAndSaid(t *testing.T) {
	dir, file, summary := plain(t)
	ticks := simtest.Must(os.ReadFile(filepath.Join(dir, sim.TraceDir, trace.TicksFile)))
	all := tickByTick(simtest.Must(os.ReadFile(file)))
	whole := bytes.Join(all[:len(all)-3], nil) // without the last tick, the checkpoint and the seal
	simtest.Write(t, file, append(whole, all[len(all)-3][:20]...))
	if _, err := sim.Replay(t.Context(), dir, sim.Options{}); err == nil || !strings.Contains(err.Error(), "the manifest says") {
		t.Errorf("a finished run that has lost a tick gave %v", err)
	}

	// As a kill leaves it: the first manifest, and no tables.
	m := simtest.Must(record.ParseManifest(dir))
	m.Summary, m.Journal = sim.Summary{Status: sim.Running}, ""
	if err := m.Write(dir); err != nil {
		t.Fatal(err)
	}
	for _, tail := range [][]byte{all[len(all)-3][:5], all[len(all)-3][:20], make([]byte, 4096)} {
		simtest.Write(t, file, append(whole, tail...))
		if v := simtest.Must(sim.Replay(t.Context(), dir, sim.Options{})); v.Ticks != summary.Ticks-1 || !strings.Contains(v.Notices[0], "torn") {
			t.Errorf("%+v", v)
		}
	}

	simtest.Write(t, file, bytes.Join(all[:len(all)-2], nil))
	events := simtest.Table[trace.Event](dir, trace.EventsFile)
	if err := os.RemoveAll(filepath.Join(dir, sim.TraceDir)); err != nil {
		t.Fatal(err)
	}
	if !simtest.Must(sim.Retrace(t.Context(), dir)) || !reflect.DeepEqual(events, simtest.Table[trace.Event](dir, trace.EventsFile)) ||
		!bytes.Equal(ticks, simtest.Must(os.ReadFile(filepath.Join(dir, sim.TraceDir, trace.TicksFile)))) {
		t.Error("the tables derived from the journal are not the ones first written")
	}
}

func TestARunUnderOtherEquationsOpensAndIsCarriedOn(t *testing.T) {
	dir := t.TempDir()
	summary := simtest.Must(sim.Run(t.Context(), dir, simtest.SetupWith(t), simtest.Story(), simtest.With(sim.Options{}, engine.Internals{Segment: 1, Equations: 99})))
	if v := simtest.Verify(t, dir, summary); v.Recomputed || !strings.Contains(v.Notices[0], "nothing was recomputed") {
		t.Errorf("%+v", v)
	}
	if in := simtest.Must(sim.Inspect(t.Context(), dir, 15, sim.Options{})); in.State["memories"] != 3 || in.Recalls[0].Text == "" || len(in.Decisions) == 0 || len(in.Notices) != 1 {
		t.Errorf("%+v", in)
	}

	child := t.TempDir()
	fork := simtest.Must(sim.Fork(t.Context(), dir, child, sim.Branch{At: summary.Ticks - 1}, sim.Options{}))
	parent := simtest.Must(sim.ReadManifest(child)).Parent
	if parent.Equations != 99 || parent.Tick == 0 || parent.Tick >= summary.Ticks || fork.Ticks != summary.Ticks || fork.PeakAnxiety == 0 || fork.Beliefs != summary.Beliefs {
		t.Errorf("from %+v, the fork is %+v", parent, fork)
	}
	simtest.Verify(t, child, fork)
	if later := simtest.Must(sim.Fork(t.Context(), dir, t.TempDir(), sim.Branch{At: summary.Ticks}, sim.Options{})); later.Events != 0 || later.Memories != summary.Memories {
		t.Errorf("carried on from its end: %+v", later)
	}
	if d := simtest.Must(sim.Diff(t.Context(), dir, child)); d.FirstStateTick != nil {
		t.Errorf("%+v", d)
	}
}
