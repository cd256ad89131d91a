package mechanism

import (
	"errors"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/sim/world"
)

// Mechanism is implemented by each mechanism's Params. If they have a field named
// Enabled, that is the mechanism's switch.
type Mechanism interface{ Mechanism() Definition }

// Definition is everything that a mechanism adds to an actor. Only Slot is required.
type Definition struct {
	Slot        AnySlot
	Collections []AnyCollection
	Actions     []Action
	Listeners   []Listener
	Policies    []world.Policy[State]
	Invariants  []world.Invariant[State]
	Columns     []Column
	Terms       []Term
	// Prepare, if set, works out once what follows from a configuration; [Slot.Prepared] returns that. It may
	// read the parameters of any mechanism, and no state. Its columns come after those of all mechanisms.
	Prepare func(*State) (any, []Column, error)
}

// registered is a mechanism with its place in the struct of parameters.
type registered struct {
	Definition
	*slot
	offset   uintptr
	switchAt int // the offset of Enabled in its parameters, or -1
}

// Registry is an ordered list of mechanisms. It never changes, and is safe for concurrent use.
type Registry struct {
	params     reflect.Type
	mechanisms []registered
	fast       []*slot // those of the mechanisms that are fast
	actions    []world.Action[State]
	choices    []world.Action[State] // those of the actions that a mind may choose
	takesInput []string              // those of the choices that may carry an input
	columns
	terms map[string]Term
}

// NewRegistry lists the mechanisms whose Params are the fields of the struct P, in their
// order. Any further actions belong to the actor as a whole.
func NewRegistry[P any](further ...Action) *Registry {
	r := &Registry{params: reflect.TypeFor[P](), terms: map[string]Term{}}
	actions := clockActions()
	terms := []Term{{Name: "mode", Words: modes[:], Word: func(s *State) string { return s.Clock.Mode.String() }}}
	for field := range r.params.Fields() {
		m := registered{Definition: reflect.Zero(field.Type).Interface().(Mechanism).Mechanism(), offset: field.Offset, switchAt: -1}
		if m.slot = m.Slot.describe(); m.params != field.Type {
			panic("mechanism: the slot of " + m.name + " is declared for other parameters")
		}
		if enabled, ok := field.Type.FieldByName("Enabled"); ok {
			m.switchAt = int(enabled.Offset)
		}
		r.mechanisms = append(r.mechanisms, m)
		if m.fast {
			r.fast = append(r.fast, m.slot)
		}
		actions, terms = append(actions, m.Actions...), append(terms, m.Terms...)
		r.add(m.Columns)
	}
	for _, term := range terms {
		r.terms[term.Name] = term
	}
	for _, a := range append(actions, further...) {
		governed := a.governed()
		r.actions = append(r.actions, governed)
		if a.chosen() {
			r.choices = append(r.choices, governed)
		}
		if a.mindInput {
			r.takesInput = append(r.takesInput, a.Name)
		}
	}
	return r
}

// Actions returns the catalog.
func (r *Registry) Actions() []world.Action[State] { return slices.Clone(r.actions) }

// Invariants returns the mechanisms' invariants, and those of the clock and the scenario.
func (r *Registry) Invariants() (all []world.Invariant[State]) {
	for i := range r.mechanisms {
		all = append(all, r.mechanisms[i].Invariants...)
	}
	return append(all, world.Invariant[State]{Name: "INV-MEM1", Check: memoryKeepsTheWorld}, world.Invariant[State]{Name: "scenario", Check: keepsUsersInvariants})
}

// ErrOverride is the fault of an action that breaks INV-MEM1.
var ErrOverride = errors.New("memory may not override the World")

// memoryKeepsTheWorld lets what is remembered change neither the clock, the mode nor the rules.
func memoryKeepsTheWorld(_ string, before, after *State) error {
	if after.FromMemory() && (after.Clock != before.Clock || after.config != before.config) {
		return ErrOverride
	}
	return nil
}

// Policies returns the Authority's rules for an actor, beyond the catalog and the roles.
func (r *Registry) Policies() []world.Policy[State] {
	all := []world.Policy[State]{
		RejectIf("humility", world.ByMind, func(s *State, _ world.Proposal) string {
			return Unless(s.Clock.Mode != Asleep, "a sleeping actor takes no action")
		}),
		// Replay would repeat an input faithfully, but it could carry text into the journal.
		RejectIf("no input", world.ByMind, func(_ *State, p world.Proposal) string {
			return Unless(len(p.Input) == 0 || slices.Contains(r.takesInput, p.Action), "the action takes no input")
		}),
	}
	for i := range r.mechanisms {
		all = append(all, r.mechanisms[i].Policies...)
	}
	return all
}

// RejectIf makes a policy from a function that gives a reason to reject, or "" to approve.
func RejectIf(name string, of world.Role, object func(*State, world.Proposal) string) world.Policy[State] {
	return world.Policy[State]{Name: name, For: of, Decide: func(s *State, p world.Proposal) (world.Status, string) {
		if reason := object(s, p); reason != "" {
			return world.Rejected, reason
		}
		return world.Approved, ""
	}}
}

// New returns a rested actor at a time.
func (r *Registry) New(c Config, start time.Time, backend kernels.Backend) (State, error) {
	now := start.UnixNano()
	s, err := r.Blank(c, now, backend)
	if err != nil {
		return s, err
	}
	d := &Draft{State: s}
	d.State.Clock = Clock{Time: now, LastEvent: now}
	Birth.Fire(d)
	d.State.owned = 0
	return d.State, d.State.checkUsersInvariants()
}

// Blank returns an actor with every slot at its initial value and every collection
// empty. It is what a checkpoint is read into.
func (r *Registry) Blank(c Config, born int64, backend kernels.Backend) (s State, err error) {
	s.parts = new([maxSlots]unsafe.Pointer)
	s.collections = &collections{all: make([]Contents, declared.collections), born: born, backend: backend}
	if s.config, err = r.prepare(c, s.collections); err != nil {
		return s, err
	}
	for i := range r.mechanisms {
		m := &r.mechanisms[i]
		m.set(&s, m.fresh())
		for _, each := range m.Collections {
			if err := each.describe().load(&s, "", nil); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}
