package syntax

import "slices"

// topic is what may follow a META verb: its keywords, then in this order an
// operand, clauses of one value each, WITH {...}, AS OF and paging.
type topic struct {
	name    string
	operand presence
	clauses []string
	needed  bool // the clauses are not optional
	with    bool
	asOf    bool
	paging  bool
}

type presence uint8

const (
	absent presence = iota
	optional
	required
)

func topics(like topic, names ...string) []topic {
	all := make([]topic, len(names))
	for i, name := range names {
		all[i] = like
		all[i].name = name
	}
	return all
}

var seqRange = []string{"FROM SEQ", "TO SEQ"}

// Where one topic's keywords start another's, the longer comes first.
var metaGrammar = []struct {
	verb   string
	topics []topic
}{
	{"DESCRIBE", slices.Concat(
		topics(topic{clauses: []string{"MODE"}}, "PRIMER"),
		topics(topic{}, "PROTOCOL", "EXECUTION CONTEXT", "CAPABILITIES", "PROJECTION CAPABILITY"),
		topics(topic{operand: optional}, "SPACE", "EPISTEMIC POLICY", "TRUST"),
		topics(topic{asOf: true}, "SCHEMA ENVIRONMENT", "SNAPSHOT"),
		topics(topic{operand: required}, "PACKAGE", "TYPE", "PREDICATE", "FACET", "STRUCTURAL FIELD", "ERROR",
			"TRANSACTION BY IDEMPOTENCY KEY", "TRANSACTION", "CAPSULE"),
		topics(topic{clauses: []string{"FROM", "TO"}, needed: true}, "COMPATIBILITY"),
		topics(topic{with: true}, "ACCESS"),
	)},
	{"LIST", slices.Concat(
		topics(topic{paging: true}, "SPACES", "TYPES", "PREDICATES", "FACETS", "STRUCTURAL FIELDS", "EPISTEMIC POLICIES"),
		topics(topic{clauses: []string{"STATUS"}, paging: true}, "SCHEMA PACKAGES"),
		topics(topic{operand: required, clauses: []string{"DEPTH"}, paging: true}, "DEPENDENTS"),
	)},
	{"SEARCH", topics(
		topic{operand: required, clauses: []string{"WITH TYPE", "WITH PREDICATE", "MODE", "THRESHOLD", "AS OF SEQ"}, paging: true},
		"CONCEPT", "PROPOSITION", "ASSERTION", "EVIDENCE", "ACTIVITY", "COGNITION")},
	{"VERIFY", topics(topic{operand: required}, "CAPSULE", "SCHEMA PACKAGE", "RECEIPT", "BLOB", "CHECKPOINT")},
	{"VALIDATE", topics(topic{operand: required, with: true}, "KQL", "KML", "CAPSULE", "SCHEMA PACKAGE", "IMPORT PLAN")},
	{"PREVIEW", []topic{
		{name: "KML", operand: required},
		{name: "IMPORT CAPSULE", operand: required, clauses: []string{"INTO"}, needed: true},
	}},
	{"HISTORY", []topic{
		{name: "ELEMENT", operand: required, clauses: seqRange, paging: true},
		{name: "SPACE", clauses: seqRange, paging: true},
	}},
	{"CHANGES", topics(topic{operand: required}, "SINCE", "AFTER SEQ")},
}

// meta reads a META command, or returns nil if none is next.
func (p *parser) meta() *Meta {
	m := &Meta{Pos: p.peek().Pos, Clauses: map[string]Expr{}}
	for _, family := range metaGrammar {
		if !p.accept(family.verb) {
			continue
		}
		m.Verb = family.verb
		for _, t := range family.topics {
			if p.accept(t.name) {
				p.topic(m, t)
				return m
			}
		}
		p.stuck()
	}
	switch {
	case p.accept("SNAPSHOT"):
		m.Verb, m.AsOf = "SNAPSHOT", p.asOf()
	case p.accept("EXPORT CAPSULE"):
		m.Verb, m.Topic, m.Operand = "EXPORT", "CAPSULE", p.need(p.reference())
		if m.Where = p.where(); m.Where == nil {
			p.stuck()
		}
		if m.Where.Patterns == nil {
			fail(m.Where.Pos, "an export needs at least one pattern to select its roots")
		}
		m.With, m.AsOf = p.with(), p.asOf()
	default:
		return nil
	}
	return m
}

func (p *parser) topic(m *Meta, t topic) {
	m.Topic = t.name
	if t.operand != absent {
		m.Operand = p.scalar()
	}
	if t.operand == required {
		p.need(m.Operand)
	}
	for _, phrase := range t.clauses {
		if value := p.clause(phrase); value != nil {
			m.Clauses[phrase] = value
		} else if t.needed {
			p.stuck()
		}
	}
	if t.with {
		m.With = p.with()
	}
	if t.asOf {
		m.AsOf = p.asOf()
	}
	if t.paging {
		m.Page = p.page()
	}
	if m.Verb == "CHANGES" {
		m.Limit = p.clause("LIMIT")
	}
}

func (p *parser) with() *Object {
	if !p.accept("WITH") {
		return nil
	}
	return p.object(p.value)
}
