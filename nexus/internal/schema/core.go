package schema

import "slices"

var elementKinds = []string{"Concept", "Proposition", "Assertion", "Evidence", "Activity"}

// coreFields are the structural fields of kip://core (§20.13). They keep their
// bare names wherever they are stored.
var coreFields = map[string]*Symbol{
	"evidence":          coreField("evidence", "Assertion", true, 0, "Evidence"),
	"source":            coreField("source", "Evidence", true, 0, "Concept", "Evidence"),
	"generated_by":      coreField("generated_by", "Evidence", true, 1, "Activity"),
	"inputs":            coreField("inputs", "Activity", true, 0, elementKinds...),
	"outputs":           coreField("outputs", "Activity", false, 0, elementKinds...),
	"associated_actors": coreField("associated_actors", "Activity", false, 0, "Concept"),
}

func coreField(name, source string, lineage bool, most int, targets ...string) *Symbol {
	s := &Symbol{
		Kind: StructuralField, Name: name, Ref: name, Unique: true, Lineage: lineage,
		Source: Range{Kinds: []string{source}}, Target: Range{Kinds: targets},
	}
	if most > 0 {
		s.Cardinality.Max = &most
	}
	return s
}

func reserved(kind Kind, name string) bool {
	return kind == ConceptType && slices.Contains(elementKinds, name) ||
		kind == StructuralField && coreFields[name] != nil
}
