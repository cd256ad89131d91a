package nexus_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/orrery/orrery/nexus"
)

// find returns the rows of a query as JSON.
func (b brain) find(query string) string {
	b.t.Helper()
	request := succeed(json.Marshal(map[string]any{"kip": "2.0", "operations": []any{map[string]string{"command": query}}}))(b.t)
	var response struct {
		Results []struct{ Result json.RawMessage }
	}
	data := b.ExecuteKIP(b.t.Context(), request)
	if json.Unmarshal(data, &response) != nil || strings.Contains(string(data), `"error"`) {
		b.t.Fatal(string(data))
	}
	return string(response.Results[0].Result)
}

func TestAnInferenceStandsOnlyWhileItsPremisesDo(t *testing.T) {
	// Ila's claim is A-1. From it A-2 is inferred, and from that A-3.
	infer := func(thing, from string) string {
		return `MUTATE {
			UPSERT CONCEPT ?x { MATCH {type: "Thing", key: "` + thing + `"} SET FIELDS {name: "` + thing + `"} }
			ASSERT ?a ({id: "C-1"}, "likes", ?x) {by: {id: "C-1"}, mode: "inferred", confidence: 0.9}
			CREATE ACTIVITY ?how { SET FIELDS {activity_class: "inference", status: "completed"} SET STRUCTURAL {` + from + ` ("outputs", ?a)} } }`
	}
	const query = `FIND(?b.status, ?b.candidate_status, ?a._system.dependency_validity.status, ?a._system.dependency_validity.reasons)
		WHERE { ?a ASSERTION {id: "A-3", proposition: ?p} ?b BELIEF (?p) }`
	for name, c := range map[string]struct{ first, then, want string }{
		"untouched":    {`("inputs", "A-1")`, "", `[["accepted","accepted","current",[]]]`},
		"retracted":    {`("inputs", "A-1")`, `RETRACT ASSERTION "A-1"`, `[["uncertain","accepted","needs_review",[{"reason":"retracted","source_id":"A-1"}]]]`},
		"tombstoned":   {`("inputs", "A-1")`, `TOMBSTONE "E-1"`, `[["uncertain","accepted","needs_review",[{"reason":"tombstoned","source_id":"E-1"}]]]`},
		"from nothing": {"", "", `[["uncertain","accepted","unverifiable",[{"reason":"no_recorded_source","source_id":"A-2"}]]]`},
	} {
		t.Run(name, func(t *testing.T) {
			b := openBrain(t, nexus.Options{})
			b.hear(1, "Ila", "I live in Oslo.")
			b.kml(infer("snow", c.first))
			b.kml(infer("skiing", `("inputs", "A-2")`))
			if c.then != "" {
				b.kml(c.then)
			}
			if got := b.find(query); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
			status := strings.Split(c.want, `"`)[1]
			b.expect(nexus.Query{Text: "Does Ila like skiing?", Time: onDay(1).AddDate(100, 0, 0)}, status+": Ila likes skiing")
			b.kml(`CREATE ACTIVITY ?v { SET FIELDS {activity_class: "dependency_validation", status: "completed"} SET STRUCTURAL {("outputs", "A-3")} }`)
			if got := b.find(query); got != `[["accepted","accepted","current",[]]]` {
				t.Errorf("once validated: %s", got)
			}
		})
	}
}

func TestAnInferenceEndsWithItsPremise(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Ila", "I like tea.")
	b.kml(`MUTATE {
		UPSERT CONCEPT ?oslo { MATCH {type: "Thing", key: "oslo"} }
		ASSERT ?premise ({id: "C-1"}, "lives_in", ?oslo) {by: {id: "C-1"}, mode: "stated", confidence: 0.9, valid: {until: "2200-01-01T00:00:00Z"}}
		ASSERT ?a ({id: "C-1"}, "likes", ?oslo) {by: {id: "C-1"}, mode: "inferred", confidence: 0.9}
		CREATE ACTIVITY ?how { SET FIELDS {activity_class: "inference", status: "completed"} SET STRUCTURAL {("inputs", ?premise) ("outputs", ?a)} } }`)
	for year, want := range map[string]string{"2199": `[["accepted","2200-01-01T00:00:00Z"]]`, "2200": `[["uncertain",null]]`} {
		if got := b.find(`FIND(?b.status, ?b.basis.next_invalid_at) WHERE { ?o {key: "oslo"} ?b BELIEF ({id: "C-1"}, "likes", ?o) } FOR TIME "` + year + `-01-01T00:00:00Z"`); got != want {
			t.Errorf("in %s: %s", year, got)
		}
	}
}
