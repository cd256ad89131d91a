// Package kml carries out KIP's writes.
//
// A command is one plan, not a script (§53.4). Its handles get their ids, then
// every WHERE and guard is judged on the state before the command, and only then
// is anything written: new elements, edits, changes of lifecycle, removals.
package kml

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Outcome is the result of a command. It is kept for retries, where no purge
// reaches it, so it holds ids and counts alone.
type Outcome struct {
	Handles map[string]store.ID `json:"handles"`
	// Matched counts the elements that statements with a target acted on.
	Matched int `json:"matched"`
}

type plan struct {
	*eval.Scope
	tx       *store.Tx
	declared map[string]syntax.Statement // by handle
	handles  map[string]store.ID
	unborn   map[store.ID]bool // reserved, and not yet created
	twins    map[identity]store.ID
	ensuring map[*syntax.Ensure]bool // under way
	lookedUp map[*syntax.Ensure]store.ID
	before   map[store.ID]*store.Element
	claims   map[claim]any
}

// step is one statement's writing. Lower phases go first.
type step struct {
	syntax.Statement
	phase int
	write func() error
}

const (
	phaseEnsure = iota
	phaseCreate
	phaseEdit
	phaseLifecycle
	phaseMerge
	phaseArchive
	phaseTombstone
	phasePurge
)

// Apply carries out a command in a transaction, whose View the scope must have.
// After an error the transaction must be abandoned.
func Apply(scope *eval.Scope, tx *store.Tx, m *syntax.Mutation) (Outcome, error) {
	p := &plan{
		Scope: scope, tx: tx, declared: map[string]syntax.Statement{}, handles: map[string]store.ID{},
		unborn: map[store.ID]bool{}, twins: map[identity]store.ID{}, ensuring: map[*syntax.Ensure]bool{},
		lookedUp: map[*syntax.Ensure]store.ID{}, before: map[store.ID]*store.Element{}, claims: map[claim]any{},
	}
	if err := scope.CheckSymbols(m); err != nil {
		return Outcome{}, err
	}
	for _, s := range m.Statements {
		if handle := syntax.Handle(s); handle != "" {
			p.declared[handle] = s
		}
		if err := p.identify(s); err != nil {
			return Outcome{}, eval.At(s, err)
		}
	}
	outcome := Outcome{Handles: map[string]store.ID{}}
	steps := make([]step, len(m.Statements))
	for i, s := range m.Statements {
		var err error
		if steps[i], err = p.prepare(s, &outcome.Matched); err != nil {
			return Outcome{}, eval.At(s, err)
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return a.phase - b.phase })
	for _, s := range steps {
		if err := s.write(); err != nil {
			return Outcome{}, eval.At(s, err)
		}
	}
	for name, id := range p.handles {
		if !strings.Contains(name, "#") {
			outcome.Handles[name] = id
		}
	}
	return outcome, nil
}

// prepare does all of a statement that reads.
func (p *plan) prepare(s syntax.Statement, matched *int) (step, error) {
	switch s := s.(type) {
	case *syntax.Ensure:
		return step{s, phaseEnsure, func() error { return p.ensure(s) }}, nil
	case *syntax.Create:
		return step{s, phaseCreate, func() error { return p.create(s) }}, nil
	case *syntax.Upsert:
		return p.upsert(s)
	case *syntax.Merge:
		return p.merge(s, matched)
	}
	sel, err := p.selection(s.(syntax.Selector).Selects())
	if err != nil {
		return step{}, err
	}
	*matched += len(sel.targets)
	switch s := s.(type) {
	case *syntax.Update:
		return p.update(s, sel)
	case *syntax.Transition:
		return p.transition(s, sel)
	case *syntax.SetRetention:
		return p.setRetention(s, sel)
	default:
		return p.purge(s.(*syntax.Purge), sel)
	}
}

// original returns an element as the command found it, or nil for one that the
// command creates. It is first asked before anything is written.
func (p *plan) original(id store.ID) (e *store.Element, err error) {
	e, asked := p.before[id]
	if !asked && !p.unborn[id] {
		e, err = p.tx.Get(id)
	}
	p.before[id] = e
	return e, err
}

// expectVersion checks a guard; an element that does not exist has version 0.
func (p *plan) expectVersion(guard syntax.Expr, e *store.Element) error {
	want, err := p.Count(guard, "a version", 0)
	switch {
	case guard == nil || err != nil || e == nil && want == 0 || e != nil && e.Version == int64(want):
		return err
	case e == nil:
		return eval.Refuse(guard, kiperr.VersionConflict, "version %d was expected, and the element does not exist yet", want)
	}
	conflict := kiperr.New(kiperr.VersionConflict, "%s is at version %d, not %d", e.ID, e.Version, want)
	conflict.Details = map[string]any{"id": e.ID.String(), "version": e.Version, "expected_version": want}
	return eval.At(guard, conflict)
}

// claim is one thing about one element, of which a command may say one thing.
type claim struct {
	id          store.ID
	plane, name string
}

func (p *plan) claim(at syntax.Expr, c claim, value any) error {
	if other, taken := p.claims[c]; taken && !eval.Equal(other, value) {
		return eval.At(at, kiperr.New(kiperr.DuplicateMutationTarget, "this command gives %s of %s two different values", c.name, c.id).
			WithHint("the order of its clauses decides nothing; keep one"))
	}
	p.claims[c] = value
	return nil
}
