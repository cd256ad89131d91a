package ladder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/scenarios/internal/jobs"
	"github.com/orrery/orrery/sim"
)

// Saved is a ladder in its folder.
type Saved struct {
	*Study
	dir string
}

// Load reads the ladder in a folder. Its extras must be those that it ran with.
func Load(dir string, extras Extras) (*Saved, error) {
	s, _, err := read(dir)
	if err != nil {
		return nil, err
	}
	s.extras = extras
	if s.Mind != "" && (extras.Mind == nil || extras.Mind.Name() != s.Mind) {
		return nil, fault.At(dir, 0, 0, "the ladder ran with the mind %q, which this program does not have", s.Mind)
	}
	return &Saved{s, dir}, nil
}

// Records reports whether a cell has a run to record. One of LoCoMo has no actor.
func (s *Saved) Records() bool { return !s.locomo }

// Replay runs a cell again, and fails unless it gives the result that the ladder has.
// Its models, its program and its servers are not asked again: their recorded answers are played back.
// If the cell has an actor, its run is recorded in runDir, and must match too. Of
// a file's questions, that run has the one numbered item.
func (s *Saved) Replay(ctx context.Context, n, item int, runDir string, options Options) (summary *sim.Summary, err error) {
	if n < 0 || n >= s.Cells() {
		return nil, fault.At(s.dir, 0, 0, "there is no cell %d; they run from 0 to %d", n, s.Cells()-1)
	}
	c := s.cell(n)
	if asks := s.Tasks[c.task] == questionsTask; !asks {
		item = 0
	} else if item < 0 || item >= len(s.Questions) {
		return nil, fault.At(s.dir, 0, 0, "there is no question %d; they run from 0 to %d", item, len(s.Questions)-1)
	}
	var kept *outcome
	value, err := jobs.Value(s.dir, n)
	if err == nil && value != nil {
		err = json.Unmarshal(value, &kept)
	}
	if err != nil {
		return nil, err
	}
	played := kept != nil && (len(kept.Tapes) > 0 || s.locomo)
	// The tools of a task in Go are not on the tape.
	if reaches := kept == nil || len(s.extras.Tasks) > 0 || !played && len(s.setup(c).Servers) > 0; reaches && s.AllowOutside && !s.extras.AllowOutside {
		return nil, fault.At(s.dir, 0, 0, "the ladder's cells touch the outside; add --allow-outside to run one again")
	}
	budget, err := jobs.LastBudget(s.dir, chat.Budget{})
	if err != nil {
		return nil, err
	}
	ledger := chat.NewLedger(budget)
	ctx = ledger.Charge(ctx)
	r := options.runner()
	r.dry = played
	if r, err = s.open(ctx, r); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	var ran fingerprint
	if s.Records() {
		if summary, ran, err = r.record(ctx, c, item, kept, runDir); err != nil || summary.Status != sim.Finished {
			return summary, err
		}
	}
	if kept == nil || s.Equations != actor.Equations {
		return summary, fmt.Errorf("the ladder has no result for cell %d under this build's equations, so none was compared", n)
	}
	again := outcome{earlier: kept}
	err = r.run(ctx, c, &again)
	if spent, unread := ledger.Statement(); unread != nil || spent.Refusal != nil {
		return summary, cmp.Or(unread, spent.Refusal)
	}
	if err == nil && (again.digest() != kept.digest() || s.Records() && ran != kept.Runs[item]) {
		err = fmt.Errorf("cell %d does not give the result that the ladder has; embeddings can differ between machines, and a model's replies between calls", n)
	}
	return summary, err
}

func (r *runner) record(ctx context.Context, c cell, item int, kept *outcome, dir string) (*sim.Summary, fingerprint, error) {
	sc := &script{setup: r.setup(c), teaching: r.Events}
	if name := r.Tasks[c.task]; name == questionsTask {
		sc = r.asking(c, item)
	} else if name != traceTask {
		var err error
		if sc, _, err = r.episode(c); err != nil {
			return nil, fingerprint{}, err
		}
	}
	sc.setup.Name += fmt.Sprint("-cell-", r.number(c))
	sc.setup.Description = fmt.Sprintf("The rung %s on the task %s, replicate %d.", r.Arms[c.arm].Name, r.Tasks[c.task], c.replicate)
	s := newExamRun(sc)
	s.tape = r.tapeOf(c, item, &sc.setup, kept)
	summary, err := sim.Run(ctx, dir, sc.setup, new(events(slices.Concat(sc.teaching, sc.exam))), r.options(s))
	if summary == nil {
		return nil, fingerprint{}, err
	}
	return summary, s.fingerprint(summary.Digest), err
}
