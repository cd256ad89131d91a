package nexus_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
)

func (b brain) night(day int) nexus.Maintenance {
	b.t.Helper()
	return succeed(b.Maintain(b.t.Context(), onDay(day)))(b.t)
}

// nights maintains each night, and returns the strengths that were reported, by id.
func (b brain) nights(from, to int) map[string][]float64 {
	told := map[string][]float64{}
	for day := from; day <= to; day++ {
		for _, s := range b.night(day).Strengths {
			told[s.ID] = append(told[s.ID], s.Strength)
		}
	}
	return told
}

func (b brain) reviews() []nexus.Review { return succeed(b.Reviews(b.t.Context()))(b.t) }

func (b brain) kml(command string) {
	b.t.Helper()
	request := succeed(json.Marshal(map[string]any{"kip": "2.0", "operations": []any{map[string]string{"command": command}}}))(b.t)
	if response := string(b.ExecuteKIP(b.t.Context(), request)); strings.Contains(response, `"error"`) {
		b.t.Fatal(response)
	}
}

func (b brain) do(day int, outcome string, steps ...string) nexus.Receipt {
	o := said(day, "Ila", "Done.")
	o.Experience = &nexus.Experience{Goal: "deploy the site", Outcome: outcome}
	for _, step := range steps {
		o.Experience.Steps = append(o.Experience.Steps, nexus.Step{Summary: step})
	}
	return succeed(b.Observe(b.t.Context(), o))(b.t)
}

func TestOnlyAnUnusedUnverifiedBeliefFadesWithinWeeks(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	idle, used := b.hear(1, "Ila", "I own a canoe.").Claims[0], b.hear(1, "Ila", "I like tea.").Claims[0]
	b.hear(1, "Ila", "I live in Oslo.")
	b.night(1)
	verified := b.hear(2, "Ila", "I live in Oslo.").Claims[0]
	if s := succeed(b.NoteUse(t.Context(), onDay(1), []string{idle.Proposition}, []string{used.Proposition}))(t); s[1].Strength != 0.5 {
		t.Errorf("a new belief has %v", s)
	}
	told := b.nights(2, 35)
	if s := told[idle.Assertion]; len(s) > 7 || slices.Min(s) >= 0.2 || slices.Max(s) > 0.45 {
		t.Errorf("idle: %v", s)
	}
	if s := slices.Concat(told[used.Assertion], told[verified.Assertion]); slices.Min(s) < 0.33 {
		t.Errorf("used and verified: %v", s)
	}
}

func TestAttritionKeepsAccumulatedStrengthAndLiftsNothing(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	strong, weak := b.hear(1, "Ila", "I like tea.").Claims[0].Assertion, b.hear(1, "Ila", "I own a canoe.").Claims[0].Assertion
	b.night(1)
	b.kml(`UPDATE "` + strong + `" SET FACET "MnemonicState" {memory_strength: 1}`)
	b.kml(`UPDATE "` + weak + `" SET FACET "MnemonicState" {memory_strength: 0.01}`)
	later := time.Now().Add(48 * time.Hour) // KML is dated by the clock
	if s := succeed(b.Maintain(t.Context(), later))(t).Strengths; len(s) != 1 || s[0].ID != strong || s[0].Strength < 0.89 {
		t.Errorf("%v", s)
	}
	if s := succeed(b.NoteUse(t.Context(), later.AddDate(0, 1, 0), []string{weak}, nil))(t); s[0].Strength > 0.01 {
		t.Errorf("%v", s)
	}
}

// Acceptance case 8.
func TestAHundredIdleNightsChangeRankAndNotBelief(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Ila", "I like tea.")
	b.hear(1, "Ila", "I like coffee.")
	q := nexus.Query{Text: "What does Ila like?", Time: onDay(101)}
	before := b.ask(q).Items
	succeed(b.NoteUse(t.Context(), onDay(1), nil, []string{before[1].ID}))(t)
	b.nights(1, 101)
	after := b.ask(q).Items
	if after[0].ID != before[1].ID || after[1].Score >= before[0].Score || after[1].Status != nexus.Accepted || after[1].Support != before[0].Support {
		t.Errorf("%+v\n%+v", before, after)
	}
	if digest := b.digest(); b.night(500).Commits != 0 || b.digest() != digest {
		t.Error("a night with nothing to do wrote something")
	}
}

// Acceptance case 13.
func TestARetractedRootLeavesNoGhost(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	root := b.hear(1, "Ila", "I live in Oslo.").Claims[0].Assertion
	b.kml(`MUTATE {
		CREATE CONCEPT ?a { TYPE "Insight" SET ATTRIBUTES {summary: "cold winters"} SET STRUCTURAL { ("derived_from", "` + root + `") } }
		CREATE CONCEPT ?b { TYPE "Insight" SET ATTRIBUTES {summary: "pack snow boots"} SET STRUCTURAL { ("derived_from", ?a) } } }`)
	b.kml(`RETRACT ASSERTION "` + root + `"`)
	if a := b.ask(nexus.Query{Text: "pack snow boots", Brief: true}); !strings.Contains(fmt.Sprint(a.Warnings), "in need of review") {
		t.Errorf("before maintenance: %+v", a)
	}
	b.night(2)
	reviews := b.reviews()
	if len(reviews) != 2 || reviews[1].Kind != "stale" || b.Settle(t.Context(), onDay(2), reviews[1].ID, "archive") != nil {
		t.Fatalf("%+v", reviews)
	}
	if left := textsOf(b.ask(nexus.Query{Text: "pack snow boots", Brief: true}), nexus.KindInsight); left != nil {
		t.Error(left)
	}
}

func TestADisagreementIsReviewedUntilASpeakerRevises(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Ila", "I live in Oslo.")
	b.hear(1, "Bo", "Ila lives in Turin.")
	if r := b.night(2); len(r.Reviews) != 1 || r.Superseded != nil || b.reviews()[0].Kind != "conflict" {
		t.Fatalf("%+v", r)
	}
	b.hear(3, "Ila", "I moved to Turin.")
	if b.night(4); len(b.reviews()) != 0 {
		t.Errorf("%+v", b.reviews())
	}
}

func TestASpeakersLaterWordSupersedesTheirOwn(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	// Formation would settle this as it came in, so it is written in KML.
	b.kml(`MUTATE {
		CREATE CONCEPT ?ila { TYPE "Person" NAME "Ila" }
		CREATE CONCEPT ?tea { TYPE "Thing" NAME "tea" }
		ASSERT ?first (?ila, "likes", ?tea) {by: ?ila, mode: "stated", confidence: 0.9, at: "2019-03-01T09:00:00Z"}
		ASSERT ?then (?ila, "likes", ?tea) {by: ?ila, mode: "stated", confidence: 0.9, at: "2019-03-02T09:00:00Z", stance: "reject"} }`)
	q := nexus.Query{Text: "Does Ila like tea?", Time: time.Now().Add(time.Hour)} // KML is dated by the clock
	if a := b.ask(q); a.Status != nexus.Contested {
		t.Fatalf("before maintenance: %+v", a)
	}
	if r := succeed(b.Maintain(t.Context(), q.Time))(t); !slices.Equal(r.Superseded, []string{"A-1"}) || len(b.reviews()) != 0 {
		t.Errorf("%+v", r)
	}
	if a := b.ask(q); a.Status != nexus.Rejected {
		t.Errorf("after maintenance: %+v", a)
	}
}

func TestAnOccurrenceOnThreeDatesBecomesAnInsight(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	var last nexus.Receipt
	for i, day := range []int{2, 2, 4, 6} {
		last = b.hear(day, "Ila", "I visited Turin yesterday.")
		if made := b.night(day).Insights; len(made) != i/3 {
			t.Fatalf("after telling %d: %v", i+1, made)
		}
	}
	q := nexus.Query{Text: "Ila visited Turin", Brief: true}
	if got := textsOf(b.ask(q), nexus.KindInsight); len(got) != 1 || !strings.Contains(got[0], "on 3 occasions from 2019-03-01 to 2019-03-05") {
		t.Errorf("%q", got)
	}
	b.kml(`RETRACT ASSERTION "` + last.Claims[0].Assertion + `"`)
	if b.night(7); textsOf(b.ask(q), nexus.KindInsight) != nil {
		t.Error("with two dates left, the Insight stands")
	}
}

func TestForgettingReachesAllThatMaintenanceMade(t *testing.T) {
	dir := t.TempDir()
	b := openBrain(t, nexus.Options{Dir: dir})
	if err := b.SetSelf(t.Context(), onDay(1), "Ila"); err != nil {
		t.Fatal(err)
	}
	var secret []string
	for day := 1; day <= 3; day++ {
		b.do(day, "failure", "push")
		secret = append(secret, b.hear(day, "Ila", "I like zanzibar.").ID, b.do(day, "success", "ask zanzibar", "push").ID)
		b.night(day)
	}
	model := succeed(b.Resume(t.Context(), onDay(4), ""))(t).Primer.SelfModel
	if !strings.Contains(model, "Ila likes zanzibar") || !strings.Contains(model, "only the successes included: ask zanzibar") {
		t.Errorf("the SelfModel is %q", model)
	}
	succeed(b.Forget(t.Context(), nexus.Forgetting{Receipts: secret, Time: onDay(4)}))(t)
	if b.night(5); folderHolds(t, dir, "zanzibar") {
		t.Error("the word is still in the store")
	}
}

func TestAnExpiredObservationGoesDownTheLadder(t *testing.T) {
	dir := t.TempDir()
	b := openBrain(t, nexus.Options{Dir: dir})
	evidence := b.hear(1, "Ila", "I live in Oslo. Psst, zanzibar.").Evidence
	b.kml(`SET RETENTION "` + evidence + `" {expires_at: "2100-01-01T00:00:00Z"}`)
	var rungs []string
	for _, month := range []int{0, 1, 1, 3, 5} {
		r := succeed(b.Maintain(t.Context(), time.Date(2100, time.Month(month), 2, 0, 0, 0, 0, time.UTC)))(t)
		rungs = append(rungs, fmt.Sprint(len(r.Archived), len(r.Tombstoned), len(r.Purged)))
	}
	if !slices.Equal(rungs, []string{"0 0 0", "1 0 0", "0 0 0", "0 1 0", "0 0 1"}) || folderHolds(t, dir, "zanzibar") {
		t.Error(rungs)
	}
}

func TestAKeptInsightNeedsNoReviewUntilAnotherRootChanges(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	roots := b.hear(1, "Ila", "I live in Oslo. I own a sled.").Claims
	b.kml(`CREATE CONCEPT ?a { TYPE "Insight" SET ATTRIBUTES {summary: "pack snow boots"}
		SET STRUCTURAL { ("derived_from", "` + roots[0].Assertion + `") ("derived_from", "` + roots[1].Assertion + `") } }`)
	flagged := func() bool {
		return strings.Contains(fmt.Sprint(b.ask(nexus.Query{Text: "pack snow boots", Brief: true})), "in need of review")
	}
	b.kml(`RETRACT ASSERTION "` + roots[0].Assertion + `"`)
	b.night(2)
	if err := b.Settle(t.Context(), onDay(2), b.reviews()[0].ID, "keep"); err != nil {
		t.Fatal(err)
	}
	if b.night(3); flagged() {
		t.Error("it was kept, and is still flagged")
	}
	if b.kml(`RETRACT ASSERTION "` + roots[1].Assertion + `"`); !flagged() {
		t.Error("a second root changed, and it is not flagged")
	}
}
