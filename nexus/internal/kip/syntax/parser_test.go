package syntax

import (
	"errors"
	"strings"
	"testing"
)

func refusal(t *testing.T, source string) *Error {
	t.Helper()
	_, err := Parse(source)
	var e *Error
	if !errors.As(err, &e) {
		t.Fatalf("%.80s: got %v, want a refusal", source, err)
	}
	return e
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for source, want := range map[string]string{
		"FIND(?x)\nWHERE {\n  ?x {type: Person}\n}":                          `line 3, column 13: expected a ?variable, a number, a string or a :parameter, found Person; names are quoted, as in "Person"`,
		`FIND(?x) WHERE { ?x {name: "é😀"}, ?y {} }`:                          `line 1, column 33: patterns are separated by spaces`,
		`FIND(?x) WHERE { ?x {} } ORDER ?x`:                                  `line 1, column 32: expected BY, found ?x`,
		`FIND(?x) WHERE { ?x {} } LIMIT 1 ORDER BY ?x`:                       `column 34: expected CURSOR or the end of the command, found ORDER`,
		`FIND(?x) WHERE { ?x {} };`:                                          `column 25: unexpected character ';'; an operation holds one statement`,
		`FIND(?x) WHERE { ?x {name: 'a'} }`:                                  `strings take straight double quotes`,
		`FIND(?x) WHERE { ?x {a: 1, a: 2} }`:                                 `column 28: "a" is given twice`,
		`FIND(?x) WHERE { ?x {a: TRUE} }`:                                    `found TRUE`,
		`FIND(?x) WHERE { ?x {a: 01} }`:                                      `01 is not a JSON number`,
		`FIND(?x) WHERE { ?x {a: 1e999} }`:                                   `numbers must be finite`,
		`FIND(?x) WHERE { ?x {a: 1700000000000000001} }`:                     `would lose digits`,
		`FIND(?x) WHERE { ?x {a: "\ud83d"} }`:                                `column 26: bad escape`,
		"FIND(?x) WHERE { ?x {a: \"b\xff\"} }":                               `column 27: the command is not valid UTF-8`,
		"FIND(?x) WHERE { ?x {a: \"b\n\"} }":                                 `column 25: this string is not closed on its line`,
		`FIND(?x) WHERE { FILTER(1 < ?x < 3) }`:                              `comparisons do not chain`,
		`FIND(?x) WHERE { (?x, "p"{3,1}, ?y) }`:                              `at least 3 and at most 1`,
		`FIND(?b) WHERE { ?b BELIEF (?x, "p"{1,2}, ?y) }`:                    `belief does not travel`,
		`FIND() WHERE {}`:                                                    `FIND needs something`,
		`FIND(COUNT(?a, ?b)) WHERE {}`:                                       `COUNT takes one argument`,
		`ARCHIVE ?b WHERE { ?b BELIEF (?p) }`:                                `BELIEF works only in FIND`,
		`ARCHIVE ?x WHERE { (?x, "a" | "b", ?y) }`:                           `work only in FIND`,
		`ASSERT (id: "P-1") {by: :a, mode: "stated"}`:                        `only matches`,
		`ASSERT (:a, "p", :b) {mode: "stated"}`:                              `ASSERT needs by`,
		`ASSERT (:a, "p", :b) {by: :a}`:                                      `ASSERT needs mode`,
		`ASSERT (:a, "p", :b) {by: :a, mode: "stated", sure: 1}`:             `no member "sure"`,
		`MUTATE { MUTATE {} }`:                                               `cannot hold another MUTATE`,
		`CREATE CONCEPT ?c { TYPE "A" TYPE "B" }`:                            `TYPE is given twice`,
		`CREATE EVIDENCE ?e { SET ATTRIBUTES {} }`:                           `expected FIELDS, FACET or STRUCTURAL, found ATTRIBUTES`,
		`UPDATE :x EXPECT VERSION 1 SET FIELDS {name: "n"} EXPECT VERSION 1`: `EXPECT VERSION is given twice`,
		`PURGE :x`:                         `or CONFIRM, found the end`,
		`PURGE :x CONFIRM "yes"`:           `exactly CONFIRM "PURGE"`,
		`MERGE CONCEPT :a INTO :b LIMIT 1`: `found LIMIT`,
		`DESCRIBE SCHEMA`:                  `column 16: expected ENVIRONMENT`,
		`EXPORT CAPSULE ?x WHERE {}`:       `at least one pattern`,
		`MUTATE { CREATE CONCEPT ?a {} ENSURE PROPOSITION ?a (:s, "p", "o") }`: `?a already names the element of line 1, column 10`,
	} {
		if got := refusal(t, source).Error(); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := func(open, inner, closing string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(closing, n)
	}
	for name, source := range map[string]string{
		"size":     `DESCRIBE TYPE "` + strings.Repeat("a", MaxBytes) + `"`,
		"brackets": `FIND(` + deep("(", "1", ")", 100_000) + `) WHERE {}`,
		"arrays":   `UPDATE :x SET ATTRIBUTES {a: ` + deep("[", "1", "]", MaxDepth) + `}`,
		"calls":    `FIND(` + deep("F(", "1", ")", MaxDepth) + `) WHERE {}`,
		"blocks":   `FIND(?x) WHERE {` + deep("NOT {", "", "}", MaxDepth) + `}`,
		"tuples":   `FIND(?x) WHERE {` + deep(`(?x, "p", `, "1", ")", MaxDepth) + `}`,
		"chains":   `FIND(1` + strings.Repeat(" || 1", MaxOperators+1) + `) WHERE {}`,
		"patterns": `FIND(?x) WHERE {` + strings.Repeat("?x {} ", MaxPatterns+1) + `}`,
	} {
		if e := refusal(t, source); e.Code != resourceExhausted || !strings.Contains(e.Message, "limit") {
			t.Errorf("%s: %s: %v", name, e.Code, e)
		}
	}
	if _, err := Parse(`UPDATE :x SET ATTRIBUTES {a: ` + deep("[", "1", "]", MaxDepth-1) + `}`); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestUnfinishedTellsAPromptToReadOn(t *testing.T) {
	for source, want := range map[string]bool{
		`FIND(?x)`: true, `FIND(?x) WHERE { ?x {`: true, `MUTATE {`: true, `PURGE "C-1"`: true, `FIND(?x) WHERE ]`: false,
	} {
		if got := refusal(t, source).Unfinished; got != want {
			t.Errorf("%s: unfinished is %v", source, got)
		}
	}
}

func TestColonsAndKeywordsAreReadByPlace(t *testing.T) {
	parsed, err := Parse("update\u00a0" + `:limit set attributes {on:true, where::where, "a b":-1}`)
	if err != nil {
		t.Fatal(err)
	}
	values := parsed.Command.(*Mutation).Statements[0].(*Update).Edits[0].Values
	if values.Get("on").(*Literal).Value != true || values.Get("a b").(*Literal).Value != -1.0 {
		t.Errorf("values: %+v", values)
	}
	if len(parsed.Params) != 2 || parsed.Params[0].Name != "limit" || parsed.Params[1].Name != "where" {
		t.Errorf("parameters: %+v", parsed.Params)
	}
}

func TestSetRetentionEndsTheUpdateBeforeIt(t *testing.T) {
	parsed, err := Parse(`MUTATE { UPDATE :a SET FIELDS {name: "n"} SET RETENTION :a {legal_hold: true} }`)
	if err != nil || len(parsed.Command.(*Mutation).Statements) != 2 {
		t.Fatalf("%+v, %v", parsed, err)
	}
}
