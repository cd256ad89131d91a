package syntax

import (
	"fmt"
	"slices"
)

// assertFields pairs the members of ASSERT with the fields that they set.
var assertFields = [][2]string{
	{"by", "asserted_by"}, {"mode", "mode"}, {"stance", "stance"}, {"confidence", "confidence"},
	{"at", "asserted_at"}, {"valid", "valid_time"}, {"context", "context_refs"},
}

// assert expands ASSERT into ENSURE PROPOSITION, CREATE ASSERTION and perhaps
// SUPERSEDE (§55.1). The handles that it invents hold a #, which no user's can.
func (p *parser) assert(at Pos, n int) []Statement {
	handle := p.handle()
	if handle == "" {
		handle = fmt.Sprintf("#assert%d", n)
	}
	ensure := &Ensure{Pos: at, Handle: handle + "#proposition", Tuple: p.structure()}
	members := p.object(p.value)
	checkAssert(members)

	fields := &Object{Pos: members.Pos, Members: []Member{{at, "proposition", &Var{Pos: at, Name: ensure.Handle}}}}
	for _, pair := range assertFields {
		value := members.Get(pair[0])
		if value == nil && pair[0] == "stance" {
			value = &Literal{Pos: at, Value: "support"}
		}
		if value != nil {
			fields.Members = append(fields.Members, Member{value.At(), pair[1], value})
		}
	}
	create := &Create{
		Pos: at, Kind: "ASSERTION", Handle: handle, ClientKey: members.Get("key"),
		Edits: []Edit{{Pos: at, Plane: "FIELDS", Values: fields}},
	}
	if links := citations(members.Get("evidence")); links != nil {
		create.Edits = append(create.Edits, Edit{Pos: at, Plane: "STRUCTURAL", Links: links})
	}

	statements := []Statement{ensure, create}
	if at := p.peek().Pos; p.accept("SUPERSEDING") {
		statements = append(statements, &Transition{
			Selection: p.target(at), Verb: "SUPERSEDE",
			To: &Literal{Pos: at, Value: "superseded"}, By: &Var{Pos: at, Name: handle},
		})
	}
	return statements
}

func checkAssert(members *Object) {
	for _, m := range members.Members {
		sets := func(pair [2]string) bool { return pair[0] == m.Name }
		if m.Name != "evidence" && m.Name != "key" && !slices.ContainsFunc(assertFields, sets) {
			fail(m.Pos, "ASSERT has no member %q; it takes by, mode, stance, confidence, at, valid, context, evidence and key", m.Name)
		}
	}
	if members.Get("by") == nil {
		fail(members.Pos, "ASSERT needs by, the actor whose claim this is")
	}
	if members.Get("mode") == nil {
		fail(members.Pos, `ASSERT needs mode: "observed", "stated", "inferred", "predicted", "hypothetical" or "imported"`)
	}
}

func citations(evidence Expr) (links []Link) {
	if evidence == nil {
		return nil
	}
	cited := []Expr{evidence}
	if array, ok := evidence.(*Array); ok {
		cited = array.Items
	}
	for _, e := range cited {
		at := e.At()
		links = append(links, Link{
			Pos: at, Field: &Literal{Pos: at, Value: "evidence"}, Target: e,
			Options: &Object{Pos: at, Members: []Member{{at, "role", &Literal{Pos: at, Value: "support"}}}},
		})
	}
	return links
}
