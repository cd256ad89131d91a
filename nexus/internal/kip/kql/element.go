package kql

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// element matches Concepts, Assertions, Evidence or Activities by their fields.
type element struct {
	source
	self   term
	kind   store.Kind
	id     *term
	states []store.State
	fields []member
	index  []indexed
	terms  []term
}

// indexed is a field that the store can look up once its term has a value.
type indexed struct {
	field string
	term
}

var indexCosts = map[string]int{
	"key": costIdentity, "canonical_id": costIdentity, "client_key": costIdentity,
	"proposition": costNear, "evidence": costNear, "generated_by": costNear, "inputs": costNear, "outputs": costNear,
	"name": costName, "asserted_by": costIncoming, "source": costIncoming, "associated_actors": costIncoming,
	"schema_ref": costSymbol, "evidence_class": costSymbol, "activity_class": costSymbol,
}

// referenceFields hold an element, or a list of elements.
var referenceFields = []string{
	"proposition", "asserted_by", "evidence", "context_refs", "source", "generated_by", "inputs", "outputs", "associated_actors",
}

// addressable are the states in which an element answers to its id.
var addressable = []store.State{store.Active, store.Archived, store.Merged}

func (c *compiler) element(self term, kind store.Kind, match *syntax.Object) error {
	g := &element{self: self, kind: kind, states: []store.State{store.Active}}
	if match.Get("id") != nil {
		if _, varying := match.Get("id").(*syntax.Var); !varying {
			g.states = addressable
		}
	}
	if system, _ := c.expand(match.Get("_system")).(*syntax.Object); match.Get("state") != nil || system.Get("state") != nil {
		g.states = store.AllStates
	}
	for _, m := range match.Members {
		if m.Name == "type" && kind == store.Concept {
			m.Name = "schema_ref"
		}
		if err := c.field(g, m); err != nil {
			return eval.At(m, err)
		}
	}
	g.terms = append(g.terms, self)
	for _, f := range g.fields {
		g.terms = f.shape.variables(g.terms)
	}
	c.add(g)
	return nil
}

func (c *compiler) field(g *element, m syntax.Member) error {
	names := eval.FieldNames(g.kind)
	if !slices.Contains(names, m.Name) && m.Name != "state" && (m.Name != "status" || g.kind == store.Concept) {
		err := kiperr.New(kiperr.SchemaFieldNotFound, "%s has no field %.40q", g.kind, m.Name).WithHint("it has %s", strings.Join(names, ", "))
		if g.kind == store.Concept {
			err.Hint += "; an attribute is matched as {attributes: {name: value}}"
		}
		return err
	}
	want, err := c.fieldShape(m)
	if err != nil {
		return err
	}
	switch t, single := want.single(); {
	case single && m.Name == "id":
		g.id = &t
	case single && indexCosts[m.Name] != 0:
		g.index = append(g.index, indexed{m.Name, t})
	}
	g.fields = append(g.fields, member{m.Name, want})
	return nil
}

// textFields hold a string, if anything.
var textFields = []string{"key", "name", "canonical_id", "client_key", "stance", "mode", "status", "state", "evidence_class", "activity_class"}

func (c *compiler) fieldShape(m syntax.Member) (*shape, error) {
	if _, varying := m.Value.(*syntax.Var); !varying {
		switch {
		case m.Name == "id":
			id, err := c.Ref(m.Value, "an id")
			return exactly(id.String()), err
		case m.Name == "schema_ref":
			symbol, err := c.Symbol(m.Value, schema.ConceptType)
			if err != nil {
				return nil, err
			}
			return exactly(symbol.Ref), nil
		case slices.Contains(textFields, m.Name):
			text, err := c.OptionalText(m.Value, m.Name)
			if err == nil && m.Name == "state" && !slices.Contains(store.AllStates, store.State(text)) {
				err = kiperr.New(kiperr.ConstraintViolation, "there is no state %.40q", text).
					WithHint("there are %v; a record's own standing, such as retracted, is its status", store.AllStates)
			}
			return exactly(eval.Text(text)), err
		}
	}
	if slices.Contains(referenceFields, m.Name) {
		return c.referenceShape(m.Value, m.Name)
	}
	want, err := c.shape(m.Value)
	switch {
	case err != nil:
		return nil, err
	case m.Name == "payload" && want.constant():
		return &shape{form: having, members: []member{{"inline", want}}}, nil
	case m.Name == "facets":
		for i, facet := range want.members {
			symbol, err := c.View.Schema().Resolve(schema.Facet, facet.name)
			if err != nil {
				return nil, err
			}
			want.members[i].name = symbol.Ref
		}
	}
	return want, nil
}

func (g *element) binds() []term { return g.terms }

func (g *element) cost(bound known) int {
	if bound.has(g.self) {
		return costCheck
	}
	if g.id != nil && bound.has(*g.id) {
		return costIdentity
	}
	cost := costKind
	for _, x := range g.index {
		if bound.has(x.term) {
			cost = min(cost, indexCosts[x.field])
		}
	}
	return cost
}

func (g *element) solve(s *solver, then next) error {
	visit := func(e *store.Element) error {
		if !slices.Contains(g.states, e.State) || s.forTime && !e.HoldsAt(s.projection.ValidAt) {
			return nil
		}
		return s.unify(g.self, e.ID, func() error {
			return s.matchMembers(g.fields, func(name string) any { return s.Field(e, name) }, then)
		})
	}
	if self := s.value(g.self); self != nil {
		return s.one(self, g.kind, visit)
	}
	if g.id != nil && s.value(*g.id) != nil {
		id, _ := eval.AsRef(s.value(*g.id), "") // what is no id names nothing
		return s.one(id, g.kind, visit)
	}
	return g.scan(s, g.filter(s), visit)
}

// filter narrows the scan by every indexed field whose value is known. It may
// let too much through: the fields are matched again.
func (g *element) filter(s *solver) store.Filter {
	f := store.Filter{Kind: g.kind, States: g.states}
	for _, x := range g.index {
		text, _ := s.value(x.term).(string)
		id, _ := s.value(x.term).(store.ID)
		switch x.field {
		case "schema_ref":
			if _, err := s.View.Schema().Resolve(schema.ConceptType, text); err == nil {
				f.Type = text
			}
		case "key":
			f.Key = text
		case "name":
			f.Name = text
		case "canonical_id":
			f.CanonicalID = text
		case "client_key":
			f.ClientKey = text
		case "evidence_class", "activity_class":
			f.Class = text
		case "proposition":
			f.Proposition = id
		case "asserted_by":
			f.AssertedBy = id
		default:
			if id != 0 && f.LinkTo == 0 {
				f.LinkField, f.LinkTo = x.field, id
			}
		}
	}
	return f
}
