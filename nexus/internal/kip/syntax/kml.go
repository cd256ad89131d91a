package syntax

func (p *parser) mutation() *Mutation {
	m := &Mutation{Block: p.accept("MUTATE")}
	if !m.Block {
		m.Statements = p.statement(0)
	} else {
		p.expect("{")
		for n := 0; !p.accept("}"); n++ {
			if t := p.peek(); t.is("MUTATE") {
				fail(t.Pos, "MUTATE cannot hold another MUTATE; write its statements in the outer one")
			}
			m.Statements = append(m.Statements, p.statement(n)...)
		}
	}
	checkMutation(m)
	return m
}

// statement reads the nth statement of a command. Only ASSERT gives several.
func (p *parser) statement(n int) []Statement {
	at := p.peek().Pos
	var s Statement
	switch verb := p.expect("ASSERT", "CREATE", "UPSERT CONCEPT", "ENSURE PROPOSITION", "UPDATE", "TRANSITION",
		"RETRACT ASSERTION", "SUPERSEDE ASSERTION", "CORRECT EVIDENCE", "ARCHIVE", "TOMBSTONE",
		"SET RETENTION", "PURGE", "MERGE CONCEPT"); verb {
	case "ASSERT":
		return p.assert(at, n)
	case "CREATE":
		s = p.create(at)
	case "UPSERT CONCEPT":
		s = p.upsert(at)
	case "ENSURE PROPOSITION":
		s = &Ensure{Pos: at, Handle: p.handle(), Tuple: p.structure(), ExpectVersion: p.clause("EXPECT VERSION")}
	case "UPDATE":
		s = p.update(at)
	case "TRANSITION":
		s = p.transition(at)
	case "SET RETENTION":
		r := &SetRetention{Selection: p.target(at), Values: p.object(p.value)}
		p.narrow(&r.Selection)
		p.expectVersion(&r.ExpectVersion)
		s = r
	case "PURGE":
		s = p.purge(at)
	case "MERGE CONCEPT":
		m := &Merge{Selection: p.target(at)}
		p.expect("INTO")
		m.Into = p.need(p.reference())
		m.Where = p.where()
		p.expectVersion(&m.ExpectVersion)
		s = m
	default:
		s = p.namedTransition(at, verb)
	}
	return []Statement{s}
}

func (p *parser) target(at Pos) Selection { return Selection{Pos: at, Target: p.need(p.reference())} }

func (p *parser) narrow(s *Selection) {
	s.Where = p.where()
	s.Limit = p.clause("LIMIT")
}

// once reads a clause that may stand in several places, but only in one.
func (p *parser) once(phrase string, into *Expr, read func() Expr) bool {
	at := p.peek().Pos
	if !p.accept(phrase) {
		return false
	}
	if *into != nil {
		fail(at, "%s is given twice; keep one", phrase)
	}
	*into = p.need(read())
	return true
}

func (p *parser) expectVersion(into *Expr) bool { return p.once("EXPECT VERSION", into, p.scalar) }

func (p *parser) needHandle() string { return p.name(variable, "a ?handle") }

// structure reads a tuple from which a Proposition can be made.
func (p *parser) structure() *Tuple {
	t := p.tuple()
	if t.ID != nil {
		fail(t.Pos, `(id: ...) only matches; to make a Proposition give (subject, "predicate", object)`)
	}
	return t
}

var (
	activityEdits = []string{"SET FIELDS", "SET STRUCTURAL"}
	recordEdits   = []string{"SET FIELDS", "SET FACET", "SET STRUCTURAL"}
	conceptEdits  = []string{"SET FIELDS", "SET ATTRIBUTES", "SET FACET", "SET STRUCTURAL"}
	allEdits      = []string{
		"SET FIELDS", "SET ATTRIBUTES", "SET FACET", "SET STRUCTURAL",
		"UNSET ATTRIBUTES", "UNSET FACET", "UNSET STRUCTURAL",
	}
)

func (p *parser) create(at Pos) *Create {
	c := &Create{Pos: at, Kind: p.expect("CONCEPT", "EVIDENCE", "ASSERTION", "ACTIVITY"), Handle: p.needHandle()}
	concept, menu := c.Kind == "CONCEPT", recordEdits
	if concept {
		menu = conceptEdits
	}
	for p.expect("{"); !p.accept("}"); {
		switch {
		case concept && p.once("TYPE", &c.Type, p.symbol):
		case concept && p.once("NAME", &c.Name, p.scalar):
		case p.once("CLIENT KEY", &c.ClientKey, p.scalar):
		case !p.edit(&c.Edits, menu):
			p.stuck()
		}
	}
	checkBody(c.Edits)
	return c
}

func (p *parser) upsert(at Pos) *Upsert {
	u := &Upsert{Pos: at, Handle: p.needHandle()}
	var match Expr
	for p.expect("{"); !p.accept("}"); {
		switch {
		case p.once("MATCH", &match, func() Expr { return p.object(p.patternValue) }):
		case p.expectVersion(&u.ExpectVersion):
		case !p.edit(&u.Edits, allEdits):
			p.stuck()
		}
	}
	u.Match, _ = match.(*Object)
	p.expectVersion(&u.ExpectVersion)
	checkBody(u.Edits)
	return u
}

func (p *parser) update(at Pos) *Update {
	u := &Update{Selection: p.target(at)}
	p.expectVersion(&u.ExpectVersion)
	if u.Edits = p.edits(allEdits); u.Edits == nil {
		p.stuck()
	}
	p.narrow(&u.Selection)
	p.expectVersion(&u.ExpectVersion)
	return u
}

func (p *parser) edits(menu []string) (edits []Edit) {
	for more := true; more; {
		more = p.edit(&edits, menu)
	}
	return edits
}

// edit appends the next SET or UNSET, if it is on the menu.
func (p *parser) edit(edits *[]Edit, menu []string) bool {
	e := Edit{Pos: p.peek().Pos}
	phrase := p.oneOf(menu...)
	if phrase == "" {
		return false
	}
	e.Unset, e.Plane = splitEdit(phrase)
	if e.Plane == "FACET" {
		e.Facet = p.need(p.symbol())
	}
	switch {
	case e.Plane == "STRUCTURAL":
		for p.expect("{"); !p.accept("}"); {
			e.Links = append(e.Links, p.link(!e.Unset))
		}
	case e.Unset:
		p.expect("{")
		p.list("}", func() { e.Names = append(e.Names, p.fieldName()) })
	default:
		e.Values = p.object(p.value)
	}
	*edits = append(*edits, e)
	return true
}

func (p *parser) link(options bool) Link {
	l := Link{Pos: p.peek().Pos}
	p.expect("(")
	l.Field = p.need(p.symbol())
	p.expect(",")
	l.Target = p.value()
	p.expect(")")
	if options && p.peek().is("{") {
		l.Options = p.object(p.value)
	}
	return l
}

func (p *parser) transition(at Pos) *Transition {
	t := &Transition{Verb: "TRANSITION"}
	activity := p.accept("ACTIVITY")
	t.Selection = p.target(at)
	t.To = p.need(p.clause("TO"))
	if activity {
		t.Verb, t.Edits = "TRANSITION ACTIVITY", p.edits(activityEdits)
	} else {
		p.once("BY", &t.By, p.reference)
		t.Edits = p.edits(activityEdits)
		p.narrow(&t.Selection)
	}
	checkBody(t.Edits)
	p.guards(t)
	return t
}

// namedTransitions are the earlier draft's verbs, with the state that each means.
var namedTransitions = map[string]struct {
	verb, state string
	replaces    bool
}{
	"RETRACT ASSERTION":   {"RETRACT", "retracted", false},
	"SUPERSEDE ASSERTION": {"SUPERSEDE", "superseded", true},
	"CORRECT EVIDENCE":    {"CORRECT", "corrected", true},
	"ARCHIVE":             {"ARCHIVE", "archived", false},
	"TOMBSTONE":           {"TOMBSTONE", "tombstoned", false},
}

func (p *parser) namedTransition(at Pos, phrase string) *Transition {
	named := namedTransitions[phrase]
	t := &Transition{Selection: p.target(at), Verb: named.verb, To: &Literal{Pos: at, Value: named.state}}
	if named.replaces {
		p.expect("BY")
		t.By = p.need(p.reference())
	} else {
		p.narrow(&t.Selection)
	}
	p.guards(t)
	return t
}

func (p *parser) guards(t *Transition) {
	t.ExpectState = p.clause("EXPECT STATE")
	p.expectVersion(&t.ExpectVersion)
}

func (p *parser) purge(at Pos) *Purge {
	s := &Purge{Payload: p.accept("PAYLOAD"), Selection: p.target(at)}
	p.narrow(&s.Selection)
	p.expectVersion(&s.ExpectVersion)
	if !s.Payload {
		s.Policy = p.clause("REFERENCE POLICY")
	}
	p.expect("CONFIRM")
	if t := p.peek(); p.name(text, `the string "PURGE"`) != "PURGE" {
		fail(t.Pos, `a purge cannot be undone, and is confirmed with exactly CONFIRM "PURGE"`)
	}
	p.expectVersion(&s.ExpectVersion)
	return s
}
