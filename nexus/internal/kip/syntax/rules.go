package syntax

import "strings"

// The rules here need no store to judge, so they hold even for a statement
// whose WHERE matches nothing.

func splitEdit(phrase string) (unset bool, plane string) {
	verb, plane, _ := strings.Cut(phrase, " ")
	return verb == "UNSET", plane
}

// checkBody allows each clause once in a pair of braces, but for facets.
func checkBody(edits []Edit) {
	type clause struct {
		unset bool
		plane string
	}
	seen := map[clause]bool{}
	for _, e := range edits {
		if seen[clause{e.Unset, e.Plane}] && e.Plane != "FACET" {
			fail(e.Pos, "%s is given twice; join the two clauses", e.Plane)
		}
		seen[clause{e.Unset, e.Plane}] = true
	}
}

// Handle returns the name that a statement gives to its element, or "".
func Handle(s Statement) string {
	switch s := s.(type) {
	case *Create:
		return s.Handle
	case *Upsert:
		return s.Handle
	case *Ensure:
		return s.Handle
	}
	return ""
}

// Edits returns a statement's SET and UNSET clauses.
func Edits(s Statement) []Edit {
	switch s := s.(type) {
	case *Create:
		return s.Edits
	case *Upsert:
		return s.Edits
	case *Update:
		return s.Edits
	case *Transition:
		return s.Edits
	}
	return nil
}

func checkMutation(m *Mutation) {
	declared := map[string]Pos{}
	for _, s := range m.Statements {
		if handle := Handle(s); handle != "" {
			if first, taken := declared[handle]; taken {
				written, _, _ := strings.Cut(handle, "#")
				refuse(s.At(), duplicateHandle, "?%s already names the element of line %d, column %d; choose another handle",
					written, first.Line, first.Column)
			}
			declared[handle] = s.At()
		}
		_, update := s.(*Update)
		for _, e := range Edits(s) {
			if e.Plane == "FIELDS" {
				checkFields(e.Values, update)
			}
		}
	}
}

func checkFields(fields *Object, update bool) {
	for _, m := range fields.Members {
		switch {
		case m.Name == "governance":
			fail(m.Pos, "governance cannot be written in KML: content never grants authority")
		case m.Name == "_system":
			refuse(m.Pos, "ProtectedSystemField", "_system is kept by the engine and cannot be written")
		case update && (m.Name == "confidence" || m.Name == "stance"):
			fail(m.Pos, "an Assertion's %s is never edited; record a new one with ASSERT ... SUPERSEDING", m.Name)
		}
	}
}
