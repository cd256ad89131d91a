package exchange

import (
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/syntax"
)

func meta(m *syntax.Meta) any {
	topic, operand := camel(m.Topic), term(m.Operand)
	switch m.Verb {
	case "DESCRIBE":
		return tag("Describe", describe(m))
	case "LIST":
		node := paged(m, object{"target": topic}, "STATUS")
		if m.Operand != nil {
			node["element"], node["depth"] = operand, term(m.Clauses["DEPTH"])
		}
		return tag("List", node)
	case "SEARCH":
		return tag("Search", paged(m, object{"target": topic, "term": operand}, "WITH TYPE", "WITH PREDICATE", "MODE", "THRESHOLD", "AS OF SEQ"))
	case "VERIFY":
		return tag("Verify", object{"target": topic, "value": operand})
	case "VALIDATE":
		return tag("Validate", object{"target": topic, "value": operand, "options": members(m.With, data)})
	case "PREVIEW":
		if m.Topic == "KML" {
			return tag("Preview", tag(topic, operand))
		}
		return tag("Preview", tag(topic, clauses(m, object{"capsule": operand}, "INTO")))
	case "HISTORY":
		node := paged(m, object{}, "FROM SEQ", "TO SEQ")
		if m.Operand != nil {
			node["value"] = operand
		}
		return tag("History", tag(topic, node))
	case "CHANGES":
		start := map[string]string{"SINCE": "cursor", "AFTER SEQ": "seq"}[m.Topic]
		return tag("Changes", tag(topic, object{start: operand, "limit": term(m.Limit)}))
	case "SNAPSHOT":
		return tag("Snapshot", object{"as_of": asOf(m.AsOf)})
	default:
		return tag("ExportCapsule", object{
			"target": target(m.Operand), "where_clauses": block(m.Where), "options": members(m.With, data), "as_of": asOf(m.AsOf),
		})
	}
}

func describe(m *syntax.Meta) any {
	topic := camel(m.Topic)
	switch m.Topic {
	case "PRIMER":
		return tag(topic, clauses(m, object{}, "MODE"))
	case "COMPATIBILITY":
		return tag(topic, clauses(m, object{}, "FROM", "TO"))
	case "SPACE", "EPISTEMIC POLICY", "TRUST":
		return tag(topic, object{"value": term(m.Operand)})
	case "SCHEMA ENVIRONMENT", "SNAPSHOT":
		return tag(topic, object{"as_of": asOf(m.AsOf)})
	case "ACCESS":
		return tag(topic, object{"with": members(m.With, data)})
	}
	if m.Operand == nil {
		return topic
	}
	return tag(topic, term(m.Operand))
}

func clauses(m *syntax.Meta, node object, phrases ...string) object {
	for _, phrase := range phrases {
		node[strings.ToLower(strings.ReplaceAll(phrase, " ", "_"))] = term(m.Clauses[phrase])
	}
	return node
}

func paged(m *syntax.Meta, node object, phrases ...string) object {
	node["limit"], node["cursor"] = term(m.Limit), term(m.Cursor)
	return clauses(m, node, phrases...)
}
