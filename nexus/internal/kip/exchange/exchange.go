// Package exchange writes a parsed command in the JSON form in which KIP's
// tools exchange syntax trees. Each choice among kinds of node is an object
// with one member, named for the kind.
package exchange

import (
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/syntax"
)

type object = map[string]any

// Tree returns the command as values that encoding/json can write.
func Tree(command syntax.Command) any {
	switch c := command.(type) {
	case *syntax.Query:
		return tag("Kql", query(c))
	case *syntax.Mutation:
		return tag("Kml", object{"explicit_transaction": c.Block, "clauses": each(c.Statements, statement)})
	default:
		return tag("Meta", meta(c.(*syntax.Meta)))
	}
}

func tag(kind string, content any) any { return object{kind: content} }

func each[T any](items []T, write func(T) any) []any {
	written := make([]any, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}

// camel turns "STRUCTURAL FIELD" and "IS_NULL" into StructuralField and IsNull.
func camel(keywords string) string {
	var name strings.Builder
	for word := range strings.FieldsSeq(strings.ReplaceAll(keywords, "_", " ")) {
		name.WriteString(word[:1] + strings.ToLower(word[1:]))
	}
	return name.String()
}

func optionalName(name string) any {
	if name == "" {
		return nil
	}
	return name
}
