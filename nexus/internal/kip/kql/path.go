package kql

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// path matches two ends that a walk along stored Propositions joins (§45).
// Each pair of ends counts once, however many walks join them.
type path struct {
	source
	from, to term
	routes   []route // alternatives
}

type route struct {
	predicate string
	syntax.Hops
}

func (c *compiler) path(p *syntax.PropositionPattern) (err error) {
	g := &path{}
	var symbol *schema.Symbol
	for _, step := range p.Tuple.Predicates {
		if _, symbol, err = c.predicate(step.Name); err != nil {
			return err
		}
		if symbol == nil {
			return variableInPath(step.Name)
		}
		r := route{symbol.Ref, syntax.Hops{Min: 1, Max: 1}}
		if step.Hops != nil {
			r.Hops = *step.Hops
		}
		g.routes = append(g.routes, r)
	}
	if p.Var != "" {
		return kiperr.New(kiperr.TypeMismatch, "a path is not one Proposition, so ?%s cannot name it", p.Var).WithHint("leave the variable out")
	}
	if g.from, err = c.subject(p.Tuple.Subject); err != nil {
		return err
	}
	if g.to, err = c.object(p.Tuple.Object, symbol); err != nil {
		return err
	}
	c.add(g)
	return nil
}

func (g *path) binds() []term { return []term{g.from, g.to} }

func (g *path) cost(bound known) int {
	if bound.has(g.from) || bound.has(g.to) {
		return costIncoming
	}
	return costKind
}

func (g *path) solve(s *solver, then next) error {
	if from := s.value(g.from); from != nil {
		return g.walk(s, from, true, func(end any) error { return s.unify(g.to, end, then) })
	}
	if to := s.value(g.to); to != nil {
		return g.walk(s, to, false, func(end any) error { return s.unify(g.from, end, then) })
	}
	// With neither end known, a walk may start wherever its predicate is used.
	started := map[store.ID]bool{0: true}
	for _, r := range g.routes {
		err := g.scan(s, store.Filter{Predicate: r.predicate}, func(e *store.Element) error {
			for _, start := range []store.ID{e.Subject, e.Object.ID} {
				if !started[start] {
					started[start] = true
					if err := s.unify(g.from, start, func() error { return g.solve(s, then) }); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// walk visits the ends that can be reached from start, nearest first.
func (g *path) walk(s *solver, start any, forward bool, visit func(end any) error) error {
	origin, valid := asTerm(start)
	if origin.ID != 0 {
		e, err := s.Element(origin.ID)
		if e == nil {
			return err
		}
	} else if !valid || forward {
		return nil
	}
	reported := map[store.Term]bool{}
	for _, r := range g.routes {
		// Short of the least length a walk may pass a node again, and has to be followed.
		passed := map[store.Term]bool{}
		level := []store.Term{origin}
		for hops := 0; len(level) > 0; hops++ {
			if hops <= r.Min {
				clear(passed)
			}
			level = slices.DeleteFunc(level, func(node store.Term) bool {
				again := passed[node]
				passed[node] = true
				return again
			})
			for _, node := range level {
				if hops >= r.Min && !reported[node] && (forward || node.ID != 0) {
					reported[node] = true
					if err := visit(eval.FromTerm(node)); err != nil {
						return err
					}
				}
			}
			if hops == r.Max {
				break
			}
			var err error
			if level, err = s.neighbours(level, r.predicate, forward); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *solver) neighbours(nodes []store.Term, predicate string, forward bool) (found []store.Term, err error) {
	for _, node := range nodes {
		f := store.Filter{Predicate: predicate, Object: &node}
		if forward && node.ID == 0 {
			continue
		} else if forward {
			f.Subject, f.Object = node.ID, nil
		}
		if err := s.Step(); err != nil {
			return nil, err
		}
		err := s.Scan(f, func(e *store.Element) error {
			if forward {
				found = append(found, e.Object)
			} else {
				found = append(found, store.Ref(e.Subject))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
