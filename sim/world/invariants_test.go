package world_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/sim/world"
)

// Each test tries to break one invariant of the Mind Protocol's Appendix B.
// The actor's and the memory's own are tested in packages actor and sim.

type options = world.Options[greenhouse]

var checkRain = world.Intent{Action: "checkRain"}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want an error with %q", err, part)
	}
}

func recorded(genesis greenhouse, o options) (*world.Runtime[greenhouse], *[]world.Entry) {
	trail := new([]world.Entry)
	o.Record = func(e *world.Entry) error { *trail = append(*trail, *e); return nil }
	return world.New(greenhouseDomain(), genesis, o), trail
}

func statuses(trail []world.Entry) (list []world.Status) {
	for _, e := range trail {
		if e.Kind != world.Delivered {
			list = append(list, e.Proposal.Status)
		}
	}
	return list
}

var review = options{Policies: []world.Policy[greenhouse]{{
	Name: "review", For: world.ByMind | world.ByClock,
	Decide: func(*greenhouse, world.Proposal) (world.Status, string) { return world.Pending, "ask the gardener" },
}}}

type mindFunc[S any] func(world.View[S]) []world.Intent

func (mindFunc[S]) Name() string                             { return "test" }
func (f mindFunc[S]) Propose(v world.View[S]) []world.Intent { return f(v) }

func TestW1EveryWorldButGenesisHasOneParent(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{})
	genesis := r.Head()
	if child := r.Seal(); child.Parent != genesis.ID || genesis.Parent != (world.ID{}) {
		t.Fatalf("genesis %v has the child %v", genesis, child)
	}
	genesis.Height = 3
	_, err := world.Restore(greenhouseDomain(), genesis, greenhouse{}, world.System{}, options{})
	wantError(t, err, "INV-W1")
}

func TestW2AnIDIsItsSnapshotsHash(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{Tank: 4}, options{})
	head := r.Seal()
	if _, err := world.Restore(greenhouseDomain(), head, greenhouse{Tank: 4}, r.System(), options{}); err != nil {
		t.Fatal(err)
	}
	_, err := world.Restore(greenhouseDomain(), head, greenhouse{Tank: 5}, r.System(), options{})
	wantError(t, err, "INV-W2")
}

func TestW3ALineageHasNoCycle(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{})
	seen := map[world.ID]bool{r.Head().ID: true}
	for range 100 {
		id := r.Seal().ID
		if seen[id] {
			t.Fatal("an unchanged state led back to an earlier World")
		}
		seen[id] = true
	}
	loop := r.Head()
	loop.Parent = loop.ID
	_, err := world.Restore(greenhouseDomain(), loop, greenhouse{}, r.System(), options{})
	wantError(t, err, "hashes to")
}

func TestA1ADecisionIsFinal(t *testing.T) {
	r, _ := recorded(greenhouse{Tank: 4}, review)
	p := r.Submit(world.ByMind, water(1))
	if _, err := r.Resolve(p.ID, false, "gardener"); err != nil {
		t.Fatal(err)
	}
	_, err := r.Resolve(p.ID, true, "gardener")
	wantError(t, err, "INV-A1")
	if r.State().Soil != 0 {
		t.Error("a rejected proposal ran")
	}
}

func TestA2DecisionsAreOnlyAppended(t *testing.T) {
	r, trail := recorded(greenhouse{}, review)
	p := r.Submit(world.ByClock, checkRain)
	first := (*trail)[0]
	r.System().Open[0].Status = world.Approved // only a copy
	if _, err := r.Resolve(p.ID, true, "gardener"); err != nil {
		t.Fatal(err)
	}
	if err := r.Settle(t.Context(), gauge(1)); err != nil {
		t.Fatal(err)
	}
	want := []world.Status{world.Pending, world.Approved, world.Executing, world.Completed, world.Completed}
	if got := statuses(*trail); !slices.Equal(got, want) || !reflect.DeepEqual((*trail)[0], first) {
		t.Errorf("the trail reads %v, want %v", got, want)
	}

	again, copied := recorded(greenhouse{}, review)
	for i := range *trail {
		if err := again.Apply(&(*trail)[i]); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(*copied, *trail) {
		t.Error("applying the trail gave another trail")
	}
}

// ledger keeps a collection behind a pointer, where a copy does not protect it.
type ledger struct{ total *int64 }

func ledgerRuntime(reduce func(*world.Draft[ledger], []byte) error) *world.Runtime[ledger] {
	return world.New(world.Domain[ledger]{
		Encode:  func(dst []byte, l *ledger) []byte { return append(dst, world.Marshal(*l.total)...) },
		Actions: []world.Action[ledger]{{Name: "act", By: world.ByClock, Reduce: reduce}},
	}, ledger{new(int64)}, world.Options[ledger]{Audit: true})
}

func TestM1AMindCannotChangeTheState(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{})
	r.Consult(mindFunc[greenhouse](func(v world.View[greenhouse]) []world.Intent { v.State.Tank = 99; return nil }))
	if r.State().Tank != 0 {
		t.Error("the mind wrote through its view")
	}
	l := ledgerRuntime(nil)
	l.Consult(mindFunc[ledger](func(v world.View[ledger]) []world.Intent { *v.State.total = 99; return nil }))
	wantError(t, l.Err(), "INV-M1")
}

func TestM2OnlyApprovedProposalsChangeTheState(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{Audit: true})
	for _, intent := range []world.Intent{{Action: "collectRain", Input: world.Marshal(int64(9))}, {Action: "flood"}} {
		if p := r.Submit(world.ByMind, intent); p.Status != world.Rejected || r.State().Tank != 0 {
			t.Errorf("the mind got %+v", p)
		}
	}
	r.State().Tank = 9
	r.Seal()
	wantError(t, r.Err(), "INV-M2")
}

func TestH1TheHostRunsOnlyWhatWasApproved(t *testing.T) {
	r, _ := recorded(greenhouse{}, review)
	r.Submit(world.ByClock, checkRain) // held
	r.Submit(world.ByMind, checkRain)  // rejected
	if err := r.Settle(t.Context(), gauge(5)); err != nil || r.State().Tank != 0 {
		t.Fatalf("an unapproved effect ran: %v", err)
	}
	wantError(t, r.Deliver(1, world.Result{Value: world.Marshal(int64(5))}), "INV-H1")
}

func TestH2AResultIsRecordedBeforeItActs(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{Record: func(e *world.Entry) error {
		if e.Kind == world.Delivered {
			return errors.New("disk full")
		}
		return nil
	}})
	r.Submit(world.ByClock, checkRain)
	wantError(t, r.Settle(t.Context(), gauge(5)), "disk full")
	if r.State().Tank != 0 || r.Submit(world.ByClock, checkRain).Status != world.Rejected {
		t.Error("the run went on past a result that was not recorded")
	}

	r = world.New(greenhouseDomain(), greenhouse{}, options{})
	r.Submit(world.ByHost, world.Intent{Action: "collectRain", Input: world.Marshal(int64(5))})
	wantError(t, r.Err(), "INV-H2")
}

func TestB3ReducersArePure(t *testing.T) {
	calls := int64(0)
	for name, reduce := range map[string]func(*world.Draft[ledger], []byte) error{
		"two results":     func(d *world.Draft[ledger], _ []byte) error { calls++; d.State.total = new(calls); return nil },
		"without a patch": func(d *world.Draft[ledger], _ []byte) error { *d.State.total++; return nil },
	} {
		r := ledgerRuntime(reduce)
		r.Submit(world.ByClock, world.Intent{Action: "act"})
		wantError(t, r.Err(), name)
	}
}

func TestB4TheSnapshotIsTheOnlyContinuity(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{}, options{})
	r.Submit(world.ByClock, checkRain)
	head, system := r.Seal(), r.System()
	restored, err := world.Restore(greenhouseDomain(), head, *r.State(), system, options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(r.Settle(t.Context(), gauge(5)), restored.Settle(t.Context(), gauge(5))); err != nil {
		t.Fatal(err)
	}
	if restored.State().Tank != 5 || restored.Seal() != r.Seal() {
		t.Error("the effect in flight did not survive in the snapshot")
	}
	system.InFlight = nil
	_, err = world.Restore(greenhouseDomain(), head, greenhouse{}, system, options{})
	wantError(t, err, "hashes to")
}

func TestErrorsAreValuesInTheSnapshot(t *testing.T) {
	r, trail := recorded(greenhouse{Tank: 1}, options{})
	r.Submit(world.ByClock, checkRain)
	broken := world.Host{"gauge": func(context.Context, []byte) ([]byte, error) { return nil, errors.New("frozen") }}
	if err := r.Settle(t.Context(), broken); err != nil {
		t.Fatal(err)
	}
	r.Submit(world.ByHuman, world.Intent{Action: "water", Input: []byte{1}})
	want := []world.Failure{
		{Proposal: 1, Action: "checkRain", Cause: "host: the effect gauge failed"},
		{Proposal: 2, Action: "water", Cause: "reducer: the input does not have the form of int64"},
	}
	if got := r.System().Errors; !slices.Equal(got, want) || (*trail)[1].Result.Error != "gauge: frozen" {
		t.Errorf("errors are %v; the trail has %q", got, (*trail)[1].Result.Error)
	}
}

func TestAMindIsNotStirredByItself(t *testing.T) {
	r := world.New(greenhouseDomain(), greenhouse{Tank: 100}, options{})
	eager := mindFunc[greenhouse](func(v world.View[greenhouse]) []world.Intent {
		if len(v.Actions) != 1 || !v.Can("water") {
			t.Errorf("the mind is offered %v", v.Actions)
		}
		return []world.Intent{water(1)}
	})
	for range 10 {
		r.Consult(eager)
	}
	r.Submit(world.ByClock, checkRain)
	for range 10 {
		r.Consult(eager)
	}
	if got := r.State().Soil; got != 2 {
		t.Errorf("the mind acted %d times, want once at the start and once after the outside news", got)
	}
}
