package upkeep

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Report is what a pass did. Things are named by id.
type Report struct {
	Seq     int64 `json:"seq"`     // of the memory, afterwards
	Commits int   `json:"commits"` // read from the change stream

	// Strengths are the memories whose strength has moved noticeably.
	Strengths []Strength `json:"strengths,omitempty"`

	Insights   []string  `json:"insights,omitempty"`
	Skills     []string  `json:"proposed_skills,omitempty"`
	Verdicts   []Verdict `json:"verdicts,omitempty"`
	Fired      []string  `json:"fired_watches,omitempty"`
	Reviews    []string  `json:"opened_reviews,omitempty"`
	Superseded []string  `json:"superseded,omitempty"`
	Archived   []string  `json:"archived,omitempty"`
	Tombstoned []string  `json:"tombstoned,omitempty"`
	Purged     []string  `json:"purged,omitempty"`
	SelfModel  string    `json:"self_model,omitempty"` // if it was rebuilt

	// Similarity is how names were compared, if any were: "vectors" or "letters".
	Similarity string   `json:"similarity,omitempty"`
	Notes      []string `json:"notes,omitempty"`
}

// progressKey is the key of the SleepTask that says how far the stream has been read.
const progressKey = "maintenance"

// Maintain takes steps until no work is left. After an error, the steps that the
// Report tells of have committed, and the next call carries on from there.
func (k *Keeper) Maintain(ctx context.Context, now time.Time) (report Report, err error) {
	for done := false; !done && err == nil; {
		done, err = k.Step(ctx, now, &report)
	}
	return report, err
}

// Step does one batch in one commit, with its progress, and adds it to a report.
func (k *Keeper) Step(ctx context.Context, now time.Time, report *Report) (done bool, err error) {
	p := pass{
		Report: *report, changed: map[store.ID]bool{}, revised: map[store.ID]bool{},
		propositions: map[store.ID]bool{}, revisions: map[store.ID]bool{},
	}
	receipt, err := k.write(ctx, now, func(d *maintenanceTx) {
		p.maintenanceTx = d
		done = p.run(ctx)
	})
	if err != nil {
		return false, err
	}
	if p.Seq = receipt.Seq; receipt.Unscrubbed != nil {
		p.note("purged bytes may still lie in the store's files: %v", receipt.Unscrubbed)
	}
	*report = p.Report
	return done, nil
}

// pass is one batch of maintenance.
type pass struct {
	*maintenanceTx
	Report
	watches []*armedWatch
	busy    bool // there is progress to record

	// What the batch has yet to look at.
	changed, revised, propositions, revisions map[store.ID]bool
	selfChanged                               bool
}

func (p *pass) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}

func sorted(set map[store.ID]bool) []store.ID { return slices.Sorted(maps.Keys(set)) }

func (p *pass) run(ctx context.Context) (done bool) {
	if p.ok(p.v.Require(store.PermitMaintain)) && !p.v.SeesAll() {
		p.ok(kiperr.New(kiperr.NotAuthorized, "maintenance reads each commit once, so its principal must be allowed to see every element"))
	}
	progress := p.keyed("SleepTask", progressKey)
	if progress == nil {
		progress = &store.Element{}
	}
	p.busy = attribute(progress, "status") == "running"
	p.watches = p.armedWatches()
	read := p.readStream(progress.ID, min(int64(number(progress.Attributes["read_seq"])), p.v.Seq()))

	// Deadlines and decay wait for the whole stream: what is unread may answer them.
	if read == p.v.Seq() {
		read = p.tx.NextSeq()
		p.passDeadlines()
		due := p.due(p.Batch)
		for _, id := range due {
			p.changed[id], p.busy = true, true
		}
		done = len(due) < p.Batch
	}
	if !p.busy {
		return done
	}
	p.work(ctx)
	if done = done && len(p.due(1)) == 0; done {
		p.rebuildWorkingStates()
	}
	p.upsert("SleepTask", progressKey, func(e *store.Element) {
		e.Attributes["task_class"], e.Attributes["summary"] = "consolidate", "Read the change stream, and do what is due."
		e.Attributes["read_seq"] = read
		e.Attributes["status"] = "running"
		if done {
			e.Attributes["status"] = "completed"
		}
	})
	return done
}

// readStream reads one batch of commits, and returns the number of the last. It
// passes over the commits of earlier passes, which all touch the progress task.
func (p *pass) readStream(progress store.ID, read int64) int64 {
	for size := 0; size < p.Batch && read < p.v.Seq(); {
		commit, err := p.v.Commit(read + 1)
		if !p.ok(err) {
			break
		}
		read++
		if slices.ContainsFunc(commit.Changes, func(c store.Change) bool { return c.ID == progress }) {
			continue
		}
		size, p.Commits, p.busy = size+1+len(commit.Changes), p.Commits+1, true
		p.selfChanged = p.selfChanged || commit.Class == "governance"
		for _, change := range commit.Changes {
			p.changed[change.ID] = true
			switch change.Op {
			case store.OpRetract, store.OpSupersede, store.OpCorrect, store.OpTombstone:
				p.revised[change.ID] = true
			case store.OpMerge:
				p.reopenClaims(change.ID)
			case store.OpUnmerge:
				p.flagMisattributed(change.ID)
			case store.OpPurge:
				p.selfChanged = true
			}
			p.offer(&commit, change)
		}
	}
	return read
}

// work does what the changed and due elements call for.
func (p *pass) work(ctx context.Context) {
	var named, experiences []*store.Element
	for _, id := range sorted(p.changed) {
		e := p.get(id)
		switch {
		case e.State == store.Purged:
		case e.Kind() == store.Assertion:
			p.propositions[e.Proposition] = true
		case e.Is("Experience") && e.State == store.Active:
			experiences = append(experiences, e)
		case e.Is("Skill"), e.Is("SkillRevision"), e.Class != "" && ours(e):
			p.noticeLearning(e)
		case e.Name != "" && e.State == store.Active:
			named = append(named, e)
		}
		p.retain(e)
	}
	for _, id := range sorted(p.propositions) {
		p.tend(p.get(id))
	}
	for _, id := range sorted(p.changed) {
		// One that is new and has nothing to age needs no place in the agenda.
		if e := p.get(id); e.Version > 1 || e.Facets != nil || !e.Retention.ExpiresAt.IsZero() {
			p.schedule(id, p.age(e), nextRung(e))
		}
	}
	p.consolidate(experiences)
	p.compareNames(ctx, named)
	for _, id := range sorted(p.revisions) {
		p.grade(p.get(id))
	}
	p.flagDependents()
	if p.selfChanged {
		p.rebuildSelfModel()
	}
}

// tend looks after a Proposition whose Assertions have changed or are due.
func (p *pass) tend(proposition *store.Element) {
	if gone(proposition) {
		return
	}
	p.selfChanged = p.selfChanged || p.v.Self() != 0 && p.canonical(proposition.Subject) == p.canonical(p.v.Self())
	p.reviewConflicts(proposition)
	beliefs := p.beliefs(proposition.ID)
	for _, belief := range beliefs {
		p.carry(belief, predicateOf(proposition) == "holds")
	}
	p.noticeRecurrence(proposition, beliefs)
	if predicateOf(proposition) == "same_as" {
		p.suspectSameness(proposition, beliefs)
	}
}
