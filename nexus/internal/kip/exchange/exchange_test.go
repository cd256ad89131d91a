package exchange

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
)

func TestPublicParserPairs(t *testing.T) {
	source, err := os.ReadFile(testenv.Data(t, "kip/parser/kip_lang_ast.json"))
	if err != nil {
		t.Fatal(err)
	}
	var pairs struct {
		Cases []struct {
			Command string
			AST     any
		}
	}
	if err := json.Unmarshal(source, &pairs); err != nil || len(pairs.Cases) != 76 {
		t.Fatalf("read %d pairs, want 76: %v", len(pairs.Cases), err)
	}
	for _, pair := range pairs.Cases {
		parsed, err := syntax.Parse(pair.Command)
		if err != nil {
			t.Errorf("%s\n%v", pair.Command, err)
			continue
		}
		written, _ := json.Marshal(Tree(parsed.Command))
		var got any
		if err := json.Unmarshal(written, &got); err != nil || !reflect.DeepEqual(got, pair.AST) {
			want, _ := json.Marshal(pair.AST)
			t.Errorf("%s\n got %s\nwant %s", pair.Command, written, want)
		}
	}
}

// FuzzParse checks that any text gives a tree that can be written, or an error
// that points into the text, and that blanks around a command change nothing.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`FIND(?a.b["c"], COUNT(DISTINCT ?d)) WHERE { ?a {type: "T", x: [1, -2.5e3, null]} ?p (?a, "p"{1,} | :q, (id: "P-1"))
		 NOT { STRUCTURAL (?a, "f", {key: :k}) } OPTIONAL { ?b BELIEF (?p) } UNION { ?s BELIEF SLOT (?a, "p") }
		 FILTER(!IN(?a.n, ["\u00e9"]) || -?a.m <= 2) } AS OF SEQ 1 FOR TIME :t WITH EPISTEMIC {risk: "low"} ORDER BY MAX(?a.n) DESC LIMIT 1 CURSOR :c`,
		`MUTATE { CREATE CONCEPT ?c { TYPE "T" NAME "n" SET FACET "F" {x: 1} SET STRUCTURAL { ("f", ?d) {index: 0} } } // both
		 UPSERT CONCEPT ?d { MATCH {key: "k"} UNSET ATTRIBUTES {a} } EXPECT VERSION 0
		 ASSERT (?c, "p", true) {by: ?d, mode: "stated", evidence: [:e]} SUPERSEDING "A-1" }`,
		`UPDATE ?x SET ATTRIBUTES {n: ADD(?x.attributes.n, 1)} WHERE { ?x EVIDENCE {} } LIMIT 2 EXPECT VERSION 1`,
		`TRANSITION :a TO "superseded" BY :b EXPECT VERSION 2`,
		`PURGE PAYLOAD "E-1" CONFIRM "PURGE"`,
		`SEARCH CONCEPT "x" WITH TYPE "T" MODE "keyword" LIMIT 3`,
		`LIST DEPENDENTS "E-1" DEPTH 2`,
		`EXPORT CAPSULE ?r WHERE { ?r {} } WITH {closure: "closed"} AS OF TX "t"`,
	} {
		if _, err := syntax.Parse(seed); err != nil {
			f.Fatalf("%s\n%v", seed, err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := syntax.Parse(source)
		if err != nil {
			var refusal *syntax.Error
			if !errors.As(err, &refusal) {
				t.Fatalf("an error without a place: %v", err)
			}
			lines := strings.Split(source, "\n")
			if refusal.Line < 1 || refusal.Line > len(lines) ||
				refusal.Column < 1 || refusal.Column > utf8.RuneCountInString(lines[refusal.Line-1])+1 {
				t.Fatalf("the error points outside the text: %v", err)
			}
			return
		}
		if _, err := json.Marshal(Tree(parsed.Command)); err != nil {
			t.Fatal(err)
		}
		padded, err := syntax.Parse("// before\n" + strings.TrimPrefix(source, "\ufeff") + "\n\t// after")
		if err != nil || !reflect.DeepEqual(Tree(padded.Command), Tree(parsed.Command)) {
			t.Fatalf("comments changed the command: %v", err)
		}
	})
}
