package dynamics

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/sentinel"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/kernels/formula"
)

// Model is the actor's equations together with a scenario's, as stages over the slots of a frame.
// It is not safe for concurrent use.
type Model struct {
	Source equations.Source
	Graph  *formula.Graph
	// Begin gives the scenario's variables their first values.
	Begin []formula.Stage

	// A tick makes these in turn.
	drift, resonance, own, aging []formula.Stage

	system         equations.System
	actor, user    *equations.Scope
	firstPasses    []formula.Stage // of the actor's groups of updates
	firstVariable  int
	firstParameter int
	paths          []string // of the parameters
}

// maxRepeats is the most passes that one of the actor's groups of updates may make.
const maxRepeats = 32

// NewModel reads a scenario's equations, which may be none. A mistake in them is an *equations.Error.
func NewModel(source equations.Source) (*Model, error) { return newModel(source, false) }

func newModel(source equations.Source, unclamped bool) (*Model, error) {
	if err := source.CheckSize(); err != nil {
		return nil, err
	}
	g := &formula.Graph{}
	m := &Model{Source: source, Graph: g, actor: equations.NewScope(g), user: equations.NewScope(g)}
	m.actor.Outer, m.user.Outer, m.actor.Unclamped = m.user, m.actor, unclamped
	m.firstVariable = firstInput + len(source.Inputs)
	m.firstParameter = m.firstVariable + len(source.Variables)
	for _, p := range params.List[Tuning]() {
		m.paths = append(m.paths, p.Path)
	}
	for _, p := range source.Parameters {
		m.paths = append(m.paths, "equations."+p.Name)
	}
	for _, read := range []func() error{m.nameTheActors, m.nameTheScenarios, m.readTerms, m.readUpdates, m.readVariables} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// stream returns the slot of a stream of noise: 0 is anxiety's, and the scenario's variables follow.
func (m *Model) stream(index int) int { return m.firstParameter + len(m.paths) + index }

// Slots is the length of a frame.
func (m *Model) Slots() int { return m.stream(1 + len(m.Source.Variables)) }

func (m *Model) nameTheActors() error {
	g := m.Graph
	for slot, name := range slotNames {
		m.actor.Bind(name, g.Slot(slot))
	}
	for i, p := range params.List[Tuning]() {
		m.actor.Bind(p.Path, g.Slot(m.firstParameter+i))
	}
	m.actor.Bind("normal", g.Slot(m.stream(0)).Binary(formula.Normal, g.Slot(Tick).Times(maxRepeats).Add(g.Slot(substep))))
	var known []string
	for _, term := range shipped().Terms {
		m.actor.Define(term, "actor", "terms", term.Name)
		known = append(known, term.Name)
	}
	for _, term := range m.Source.Actor.Terms {
		if !slices.Contains(known, term.Name) {
			hint := cmp.Or(fault.Suggest(term.Name, known), "; 'orrery init --from actor' writes them all, and a new term belongs under equations.terms")
			return equations.Errorf([]string{"actor", "terms", term.Name}, "the actor has no term %q%s", term.Name, hint)
		}
		m.actor.Define(term, "actor", "terms", term.Name)
	}
	return nil
}

func (m *Model) nameTheScenarios() (err error) {
	g, s := m.Graph, &m.Source
	unit, _, _ := s.Times()
	m.user.Bind("time", g.Slot(elapsed).Div(g.Number(unit)))
	declare := func(section, name string) {
		err = cmp.Or(err, m.user.CheckNew(name, section, name))
		if err == nil && m.actor.Has(name) && !s.Actor.IsZero() {
			err = equations.Errorf([]string{section, name}, "the actor has a %s too, so under equations.actor the name would mean two things; choose another", name)
		}
	}
	for i, p := range s.Parameters {
		declare("parameters", p.Name)
		m.user.Bind(p.Name, g.Slot(m.firstParameter+len(m.paths)-len(s.Parameters)+i))
	}
	for i, in := range s.Inputs {
		declare("inputs", in.Name)
		m.user.Bind(in.Name, g.Slot(firstInput+i))
	}
	for i, v := range s.Variables {
		declare("variables", v.Name)
		m.user.Bind(v.Name, g.Slot(m.firstVariable+i))
	}
	for _, term := range s.Terms {
		declare("terms", term.Name)
		m.user.Define(term, "terms", term.Name)
	}
	return err
}

// readTerms finds the mistakes in terms that nothing uses, too.
func (m *Model) readTerms() error {
	for _, term := range slices.Concat(m.Source.Terms, m.Source.Actor.Terms) {
		if _, err := m.user.Number(term.Name); err != nil {
			return err
		}
	}
	return nil
}

// groups returns the shipped groups of updates, with the scenario's in the place of those that it replaces.
func (m *Model) groups() ([]equations.Stage, error) {
	groups := slices.Clone(shipped().Stages)
	var names []string
	for _, group := range groups {
		names = append(names, group.Name)
	}
	for _, changed := range m.Source.Actor.Stages {
		at := slices.Index(names, changed.Name)
		if at < 0 {
			return nil, equations.Errorf([]string{"actor", "updates", changed.Name}, "the actor has no group of updates %q; it has %s", changed.Name, strings.Join(names, ", "))
		}
		kept := slices.DeleteFunc(slices.Clone(groups[at].Set), func(old equations.Definition) bool {
			return slices.ContainsFunc(changed.Set, func(set equations.Definition) bool { return set.Name == old.Name })
		})
		groups[at].Set = slices.Concat(kept, changed.Set)
	}
	return groups, nil
}

func (m *Model) readUpdates() error {
	groups, err := m.groups()
	if err != nil {
		return err
	}
	into := &m.drift
	for _, group := range groups {
		stage, repeat, err := m.readGroup(group)
		if err != nil {
			return err
		}
		if group.Name == "resonance" {
			into = &m.resonance
		}
		stages := m.repeated(stage, repeat)
		*into, m.firstPasses = append(*into, stages...), append(m.firstPasses, stages[0])
	}
	return nil
}

func (m *Model) readGroup(group equations.Stage) (stage formula.Stage, repeat *formula.Node, err error) {
	g := m.Graph
	repeat, skipped := g.Number(1), g.Bool(false)
	changing := slices.DeleteFunc(m.State(), func(slot int) bool { return slot >= Tick })
	for _, set := range group.Set {
		path := []string{"actor", "updates", group.Name, set.Name}
		value, err := m.actor.Number(set.Text, path...)
		switch slot := slices.Index(slotNames, set.Name); {
		case err != nil:
			return stage, nil, err
		case set.Name == "repeat":
			repeat = value.Clamp(1, maxRepeats)
		case set.Name == "when":
			skipped = value.Binary(formula.Equal, g.Number(0))
		case !slices.Contains(changing, slot):
			return stage, nil, equations.Errorf(path, "%q is not a variable of the actor that an equation can update%s", set.Name, fault.Suggest(set.Name, slotNames[:Tick]))
		case !m.Source.Actor.IsZero() && (slot == Phase || slot == sliding || slot == alarmed):
			stage.Set = append(stage.Set, formula.Assignment{Slot: slot, Value: value.Unary(formula.Floor)}) // the state holds these as whole numbers
		default:
			stage.Set = append(stage.Set, formula.Assignment{Slot: slot, Value: value})
		}
	}
	for i, set := range stage.Set {
		stage.Set[i].Value = skipped.Select(g.Slot(set.Slot), set.Value)
	}
	return stage, repeat, nil
}

// repeated makes a stage once, and then in a loop until it has been made so many times.
// Most ticks need only the first pass, which so costs nothing extra.
func (m *Model) repeated(stage formula.Stage, times *formula.Node) []formula.Stage {
	g := m.Graph
	first := stage.Rewritten(g.Substituter(map[int]*formula.Node{substep: g.Number(0)}))
	if times.Is(1) {
		return []formula.Stage{first}
	}
	first.Set = append(first.Set, formula.Assignment{Slot: substep, Value: g.Number(1)})
	next := formula.Assignment{Slot: substep, Value: g.Slot(substep).Plus(1)}
	return []formula.Stage{first, {Set: append(slices.Clip(stage.Set), next), While: g.Slot(substep).Less(times)}}
}

func (m *Model) readVariables() error {
	g := m.Graph
	m.system = equations.System{Graph: g, Time: elapsed}
	var begin formula.Stage
	for i, v := range m.Source.Variables {
		e, err := v.Read(m.user)
		if err != nil {
			return err
		}
		e.Slot, e.Stream = m.firstVariable+i, m.stream(1+i)
		start, err := m.user.Number(cmp.Or(v.Start, "0"), "variables", v.Name, "start")
		if err != nil {
			return err
		} else if slices.ContainsFunc(slices.Collect(maps.Keys(formula.Reads(start))), func(slot int) bool { return slot < m.firstParameter }) {
			return equations.Errorf([]string{"variables", v.Name, "start"}, "a start may use numbers and parameters, and nothing that changes")
		}
		m.system.Equations, begin.Set = append(m.system.Equations, e), append(begin.Set, formula.Assignment{Slot: e.Slot, Value: start})
	}
	if m.Source.IsZero() {
		return nil
	}
	if m.Begin = []formula.Stage{begin}; len(begin.Set) > 0 {
		step, count := m.step()
		m.own = m.repeated(formula.Stage{Set: append(step.Next, m.raise(Stiffness, step.Stiffness))}, count)
	}
	m.aging = []formula.Stage{{Set: []formula.Assignment{{Slot: elapsed, Value: g.Slot(elapsed).Add(g.Slot(Seconds))}}}}
	return nil
}

// raise keeps the greatest value that a node has had in a slot.
func (m *Model) raise(slot int, value *formula.Node) formula.Assignment {
	return formula.Assignment{Slot: slot, Value: m.Graph.Slot(slot).Binary(formula.Max, value)}
}

// step returns one step of the scenario's variables, and the number of such steps in a tick.
func (m *Model) step() (step equations.Step, count *formula.Node) {
	g := m.Graph
	unit, longest, _ := m.Source.Times()
	count = equations.Substeps(g.Slot(Seconds), longest)
	seconds := g.Slot(Seconds).Div(count)
	now, draw := g.Slot(elapsed).Add(g.Slot(substep).Mul(seconds)), g.Slot(Tick).Times(equations.MaxSubsteps).Add(g.Slot(substep))
	return m.system.Step(now, seconds, unit, draw), count
}

// WithoutNoise returns the model with no noise in the scenario's variables.
func (m *Model) WithoutNoise() *Model {
	source := m.Source
	source.Variables = slices.Clone(source.Variables)
	for i := range source.Variables {
		source.Variables[i].Noise = ""
	}
	quiet, err := NewModel(source)
	if err != nil {
		panic(err) // it has been read with more in it
	}
	return quiet
}

// Stages are one whole tick, after the clock has set Tick and Seconds.
func (m *Model) Stages() []formula.Stage { return slices.Concat(m.drift, m.resonance, m.own, m.aging) }

// Parameter returns the slot of a parameter, by its path.
func (m *Model) Parameter(path string) (slot int, ok bool) {
	at := slices.Index(m.paths, path)
	return m.firstParameter + at, at >= 0
}

// Paths lists the parameters that the equations could read.
func (m *Model) Paths() []string { return slices.Clone(m.paths) }

// Variable returns the slot of a variable or an input, the scenario's before the actor's.
func (m *Model) Variable(name string) (slot int, ok bool) {
	if at := slices.Index(ownNames(&m.Source), name); at >= 0 {
		return firstInput + at, true
	}
	slot = slices.Index(slotNames[:Tick], name)
	return slot, slot >= 0
}

// IsOwn reports whether a slot is one of the scenario's variables.
func (m *Model) IsOwn(slot int) bool { return slot >= m.firstVariable && slot < m.firstParameter }

// Name returns that of a variable, an input or a parameter.
func (m *Model) Name(slot int) string {
	return slices.Concat(slotNames, []string{"substep", "time", "stiffness"}, ownNames(&m.Source), m.paths)[slot]
}

// ownNames lists a scenario's inputs and variables, in the order of their slots.
func ownNames(s *equations.Source) (names []string) {
	for _, in := range s.Inputs {
		names = append(names, in.Name)
	}
	for _, v := range s.Variables {
		names = append(names, v.Name)
	}
	return names
}

// Column returns the value of a column of the trace, if the equations hold all that it needs.
func (m *Model) Column(name string) (*formula.Node, bool) {
	if slot, ok := m.Variable(name); ok {
		return m.Graph.Slot(slot), true
	}
	replaced := slices.ContainsFunc(m.Source.Actor.Terms, func(term equations.Definition) bool { return term.Name == name })
	if replaced || !slices.Contains([]string{"stress", "support", "physical_trouble", "cognitive_trouble", "entropy", "divergence"}, name) {
		return nil, false
	}
	return m.Term(name), true
}

// OwnTerm returns one of the scenario's terms.
func (m *Model) OwnTerm(name string) (*formula.Node, bool) {
	if !slices.ContainsFunc(m.Source.Terms, func(term equations.Definition) bool { return term.Name == name }) {
		return nil, false
	}
	n, err := m.user.Number(name)
	return n, err == nil
}

// Term returns one of the actor's terms. The name must be one that actor.yaml has.
func (m *Model) Term(name string) *formula.Node {
	n, err := m.actor.Number(name)
	if err != nil {
		panic(err) // every term has been read before
	}
	return n
}

// Frame returns that of a rested actor, before the stages of Begin.
func (m *Model) Frame(t Tuning, seed uint64) []float64 {
	frame := make([]float64, m.Slots())
	writeActor(frame, &inner.State{Levels: inner.Rested()}, new(sentinel.Calm()))
	for i, in := range m.Source.Inputs {
		frame[firstInput+i] = in.Start
	}
	copy(frame[m.firstParameter:], constants(&m.Source, &t, seed))
	return frame
}

// constants returns the slots from the first parameter on.
func constants(s *equations.Source, t *Tuning, seed uint64) []float64 {
	values := t.values()
	for _, p := range s.Parameters {
		values = append(values, p.Value)
	}
	return streams(values, s, seed)
}

func streams(dst []float64, s *equations.Source, seed uint64) []float64 {
	dst = append(dst, math.Float64frombits(uint64(exact.NewStream(seed, "inner.noise"))))
	for _, v := range s.Variables {
		dst = append(dst, math.Float64frombits(uint64(exact.NewStream(seed, "equations."+v.Name))))
	}
	return dst
}

// Streams lists the slots that depend on the seed.
func (m *Model) Streams() (slots []int) {
	for slot := m.stream(0); slot < m.Slots(); slot++ {
		slots = append(slots, slot)
	}
	return slots
}

// Seed appends the values that the slots of [Model.Streams] have under a seed.
func (m *Model) Seed(dst []float64, seed uint64) []float64 { return streams(dst, &m.Source, seed) }
