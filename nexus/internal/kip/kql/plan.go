package kql

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// The cost of a goal is a rank: roughly how many candidates it will try, given
// which variables are bound.
const (
	costCheck    = iota // tests an element that is at hand
	costIdentity        // by id, key or whole tuple
	costNear            // the few neighbours of an element
	costName
	costBelief // follows the patterns that could spare it
	costIncoming
	costSymbol // all of a type, predicate or class
	costKind
	costLast
	costNever // cannot run yet
)

// known is a set of slots.
type known map[int]bool

func (k known) has(t term) bool { return t.slot == fixed || k[t.slot] }

func (k known) add(terms []term) {
	for _, t := range terms {
		k[t.slot] = true
	}
}

// pattern is a goal that the planner may move.
type pattern interface {
	goal
	cost(bound known) int
	binds() []term
}

// bindings is what the goals so far have bound: surely, or on some solutions.
type bindings struct{ sure, maybe known }

func (b bindings) clone() bindings { return bindings{maps.Clone(b.sure), maps.Clone(b.maybe)} }

// compiler turns one WHERE into goals.
type compiler struct {
	*eval.Scope
	slots    map[string]int
	width    int
	patterns int
	pending  []pattern   // compiled, and not yet ordered
	mentions map[int]int // patterns per slot
	filtered []*syntax.Var
	repeats  bool // two solutions may agree on every named variable
	projects bool
}

func (c *compiler) variable(name string) term {
	if _, seen := c.slots[name]; !seen || name == "" {
		c.slots[name] = c.width
		c.width++
	}
	return term{slot: c.slots[name]}
}

// hidden is a variable for a term that the command does not name.
func (c *compiler) hidden() term {
	c.repeats = true
	return c.variable("")
}

func (c *compiler) add(p pattern) {
	c.pending, c.patterns = append(c.pending, p), c.patterns+1
	for _, t := range p.binds() {
		c.mentions[t.slot]++
	}
}

// test is a FILTER or a NOT, waiting for the variables that it needs.
type test struct {
	goal
	needs []int
}

// group orders the goals of one block.
type group struct {
	*compiler
	bindings
	goals sequence
	tests []test
	late  []*syntax.Block // NOTs written before anything that they could be about
}

// block compiles patterns that run with the given bindings, and returns those
// that they leave. UNION is an alternative to all that precedes it.
func (c *compiler) block(b *syntax.Block, outer bindings) (goal, bindings, error) {
	g := &group{compiler: c, bindings: outer.clone()}
	for i, p := range b.Patterns {
		var err error
		switch p := p.(type) {
		case *syntax.Filter:
			err = g.filter(p)
		case *syntax.Block:
			if p.Keyword == "UNION" {
				err = g.union(p, outer, i == 0)
			} else {
				err = g.nested(p)
			}
		default:
			err = c.pattern(p)
		}
		if err == nil && c.patterns > syntax.MaxPatterns {
			err = kiperr.New(kiperr.ResourceExhausted, "with those inside others, this WHERE has more than the limit of %d patterns", syntax.MaxPatterns)
		}
		if err != nil {
			return nil, outer, eval.At(p, err)
		}
	}
	err := g.close()
	return g.goals, g.bindings, err
}

func (g *group) filter(f *syntax.Filter) error {
	var needs []int
	condition, err := g.Compile(f.Condition, func(v *syntax.Var) (int, error) {
		slot := g.variable(v.Name).slot
		needs, g.filtered = append(needs, slot), append(g.filtered, v)
		return slot, nil
	})
	g.tests = append(g.tests, test{filter(condition), needs})
	return err
}

// nested compiles OPTIONAL or NOT, which speak of the patterns before them.
func (g *group) nested(b *syntax.Block) error {
	g.order()
	waiting := g.pending
	g.pending = nil
	defer func() { g.pending = waiting }()
	if b.Keyword == "NOT" && len(g.maybe) == 0 {
		g.late = append(g.late, b)
		return nil
	}
	inner, after, err := g.block(b, g.bindings)
	if b.Keyword == "NOT" {
		g.goals = append(g.goals, absent{inner})
	} else {
		g.goals, g.maybe = append(g.goals, optional{inner}), after.maybe
	}
	return err
}

func (g *group) union(b *syntax.Block, outer bindings, first bool) error {
	if err := g.close(); err != nil {
		return err
	}
	branch, after, err := g.block(b, outer)
	if first {
		g.goals, g.bindings = sequence{branch}, after
		return err
	}
	g.goals, g.repeats = sequence{either{g.goals, branch}}, true
	maps.Copy(g.maybe, after.maybe)
	maps.DeleteFunc(g.sure, func(slot int, _ bool) bool { return !after.sure[slot] })
	return err
}

// order places the pending patterns, cheapest first, and each test as early as
// it can be decided. It leaves the beliefs whose target is not yet bound.
func (g *group) order() {
	for {
		g.tests = slices.DeleteFunc(g.tests, func(t test) bool {
			ready := !slices.ContainsFunc(t.needs, func(slot int) bool { return !g.sure[slot] })
			if ready {
				g.goals = append(g.goals, t.goal)
			}
			return ready
		})
		best, least := 0, costNever
		for i, p := range g.pending {
			if cost := p.cost(g.maybe); cost < least {
				best, least = i, cost
			}
		}
		if least == costNever {
			return
		}
		p := g.pending[best]
		g.goals, g.pending = append(g.goals, p), slices.Delete(g.pending, best, best+1)
		g.maybe.add(p.binds())
		if _, virtual := p.(*belief); !virtual {
			g.sure.add(p.binds())
		}
	}
}

// close places all that still waits.
func (g *group) close() error {
	if g.order(); len(g.pending) > 0 {
		return g.pending[0].(*belief).unbound()
	}
	for _, t := range g.tests {
		g.goals = append(g.goals, t.goal)
	}
	for _, b := range g.late {
		inner, _, err := g.block(b, g.bindings)
		if err != nil {
			return err
		}
		g.goals = append(g.goals, absent{inner})
	}
	g.tests, g.late = nil, nil
	return nil
}

// Where is a compiled WHERE block.
type Where struct {
	solver
	goal    goal
	slots   map[string]int
	bound   known
	repeats bool
	// lead is the first goal, if it scans one index in ascending id, and leader
	// the slot that it binds to each candidate.
	lead     *source
	leader   int
	projects bool
}

// Compile checks and plans a WHERE. The variables of given start out bound.
func Compile(scope *eval.Scope, block *syntax.Block, given map[string]any) (*Where, error) {
	c := &compiler{Scope: scope, slots: map[string]int{}, mentions: map[int]int{}}
	start := bindings{known{}, known{}}
	for name := range given {
		slot := c.variable(name).slot
		start.sure[slot], start.maybe[slot] = true, true
		c.mentions[slot]++
	}
	root, after, err := c.block(block, start)
	if err != nil {
		return nil, err
	}
	for _, v := range c.filtered {
		if c.mentions[c.slots[v.Name]] == 0 {
			return nil, neverBound(v)
		}
	}
	delete(c.slots, "")
	w := &Where{goal: root, slots: c.slots, bound: after.maybe, repeats: c.repeats, projects: c.projects}
	w.solver = solver{Scope: scope, row: make(eval.Row, c.width)}
	for name, value := range given {
		w.row[c.slots[name]] = value
	}
	if goals := root.(sequence); len(goals) > 0 {
		switch first := goals[0].(type) {
		case *element:
			if !start.sure.has(first.self) && first.id == nil {
				w.lead, w.leader = &first.source, first.self.slot
			}
		case *tuple:
			if !start.sure.has(first.self) && len(first.predicates) == 1 {
				w.lead, w.leader = &first.source, first.self.slot
			}
		}
	}
	return w, nil
}

func neverBound(v *syntax.Var) error {
	return eval.At(v, kiperr.New(kiperr.InvalidSyntax, "no pattern gives ?%s a value here", v.Name).
		WithHint("check its spelling; a variable first used inside NOT stays there"))
}

// Slot is the place of a variable in the rows, or an error if the block gives it
// no value.
func (w *Where) Slot(v *syntax.Var) (int, error) {
	slot, seen := w.slots[v.Name]
	if !seen || !w.bound[slot] {
		return 0, neverBound(v)
	}
	return slot, nil
}

// Ascends reports whether solutions come in ascending id of a slot's element.
func (w *Where) Ascends(slot int) bool { return w.lead != nil && w.leader == slot }

// Each visits the distinct solutions until visit returns false. The row is only
// lent. If whole is set, visit promises to want them all, and a search that is
// bound to pass the budget is refused before it starts.
func (w *Where) Each(whole bool, visit func(eval.Row) (more bool, err error)) error {
	if whole {
		if err := w.foresee(); err != nil {
			return err
		}
	}
	var named []int
	if w.repeats {
		named = slices.Sorted(maps.Values(w.slots))
	}
	seen := map[string]bool{}
	var key []byte
	return unlessEnough(w.goal.solve(&w.solver, func() error {
		if err := w.Step(); err != nil {
			return err
		}
		if w.repeats {
			key = key[:0]
			for _, slot := range named {
				key = eval.AppendKey(key, w.row[slot])
			}
			if seen[string(key)] {
				return nil
			}
			seen[string(key)] = true
		}
		more, err := visit(w.row)
		if err == nil && !more {
			return errEnough
		}
		return err
	}))
}
