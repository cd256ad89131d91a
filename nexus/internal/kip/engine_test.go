package kip

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/orrery/orrery/nexus/internal/store"
)

func (c *client) digest() (digest string) {
	must(c, c.Session.Read(c.Context(), func(v *store.View) (err error) {
		digest, err = v.Digest()
		return err
	}))
	return digest
}

func (c *client) host(write func(*store.Tx) error) {
	_, err := c.Store.Session(store.DefaultSpace, store.Owner).Write(c.Context(), store.TxOptions{Now: c.today}, write)
	must(c, err)
}

// crowd adds people who each know the next, and say so.
func (c *client) crowd(n int) {
	c.host(func(tx *store.Tx) (err error) {
		var last store.ID
		for i := 0; i < n && err == nil; i++ {
			var id, p store.ID
			id, err = tx.Create(store.Concept, store.Element{Type: "Person", Key: fmt.Sprint("k", i), Name: fmt.Sprint("Name", i)})
			if last != 0 && err == nil {
				p, _, err = tx.Ensure(store.Triple{Subject: last, Predicate: "knows", Object: store.Ref(id)})
			}
			if p != 0 && err == nil {
				_, err = tx.Create(store.Assertion, store.Element{Proposition: p, AssertedBy: last, Mode: store.ModeStated, Confidence: new(0.9)})
			}
			last = id
		}
		return err
	})
}

// Every command of the transcripts is sent to the read-only endpoint first.
func TestReadonlyChangesNothing(t *testing.T) {
	refused := 0
	for _, file := range transcripts(t) {
		c := open(t, store.Options{})
		for _, e := range readTranscript(t, file) {
			if e.kind != '>' {
				continue
			}
			before := c.digest()
			c.readonly = true
			response := c.command(e.text)
			if c.readonly = false; c.digest() != before {
				t.Errorf("%s changed the store", e.place)
			}
			if c.command(e.text); c.digest() != before {
				if refused++; response.code() != "ReadonlyViolation" {
					t.Errorf("%s writes, and read-only gave %s", e.place, show(response))
				}
			}
		}
	}
	if refused < 20 {
		t.Errorf("only %d writes were tried", refused)
	}
	c := open(t, store.Options{})
	c.readonly = true
	for _, request := range []string{
		`{"kip":"2.0","operations":[{"language":"KQL","command":"CREATE CONCEPT ?c {TYPE \"Leg\"}"}]}`,
		`{"kip":"2.0","ingest":{"evidence":[{"key":"m","evidence_class":"message","payload":"x"}]},"operations":[{"command":"SNAPSHOT"}]}`,
	} {
		if response := c.request(request); response.code() != "ReadonlyViolation" {
			t.Errorf("%s gave %s", request, show(response))
		}
	}
	if available := show(c.command("DESCRIBE CAPABILITIES").at("results.0.result.available")); strings.Contains(available, `"kml"`) || !strings.Contains(available, `"kql"`) {
		t.Errorf("available: %s", available)
	}
}

func TestPreviewWorksOnAStoreOpenForReading(t *testing.T) {
	dir := t.TempDir()
	open(t, store.Options{Dir: dir}).crowd(2)
	c := open(t, store.Options{Dir: dir, ReadOnly: true})
	c.want(`PREVIEW KML "ARCHIVE \"C-2\""`,
		`{"change_summary":{"by_op":{"archive":1},"changes":[{"id":"C-2","op":"archive","version":2}],"count":1},"handles":{},"matched":1,"would_commit":true}`)
	c.want(`FIND(COUNT(?c)) WHERE { ?c {} }`, `[2]`)
}

// A budget far below the size of the store shows which queries use an index.
func TestBudget(t *testing.T) {
	c := open(t, store.Options{})
	c.crowd(400)
	c.MaxReads = 30
	for query, want := range map[string]string{
		`FIND(?o.name) WHERE { ?a ASSERTION {proposition: ?p} ?p (?s, "knows", ?o) ?o {type: "Person"} ?s {key: "k200"} }`: `["Name201"]`,
		`FIND(?s.key) WHERE { ?s {type: "Person"} (?s, "knows", {name: "Name300"}) }`:                                      `["k299"]`,
		`FIND(?b.status) WHERE { ?a ASSERTION {asserted_by: "C-7", proposition: ?p} ?b BELIEF (?p) }`:                      `["accepted"]`,
		`FIND(?o.key) WHERE { ({key: "k10"}, "knows"{3}, ?o) }`:                                                            `["k13"]`,
		`FIND(?c.key) WHERE { ?c {} } LIMIT 2`:                                                                             `["k0","k1"]`,
		`FIND(?c.key) WHERE { ?c {key: "k5"} NOT { ?anyone {type: "Person"} } }`:                                           `[]`,
		`ARCHIVE ?c WHERE { ?c {type: "Person"} FILTER(?c.key == "k3") } LIMIT 0`:                                          `{"handles":{},"matched":0}`,
	} {
		c.want(query, want)
	}
	if got := c.command(`SEARCH CONCEPT "name250"`).at("results.0.result.0.id"); got != "C-251" {
		t.Errorf("search found %v", got)
	}
	for _, query := range []string{
		`FIND(COUNT(?c)) WHERE { ?c {} }`,
		`FIND(?c) WHERE { ?c {} FILTER(?c.name == "Nobody") } LIMIT 1`,
		`FIND(?o) WHERE { ("C-1", "knows"{1,}, ?o) }`,
		`ARCHIVE ?c WHERE { ?c {} }`,
	} {
		c.refuses(query, "ResourceExhausted")
	}
	c.MaxReads = 2000
	c.refuses(`FIND(?a) WHERE { ?a {} ?b {} FILTER(?a.name == ?b.key) } LIMIT 1`, "ResourceExhausted")
	c.want(`FIND(COUNT(?b)) WHERE { ?a {attributes: {age: 1}} ?b {} }`, `[0]`)
	c.want(`FIND(COUNT(?b)) WHERE { ?a {} FILTER(?a.key == "k1") ?b {} }`, `[400]`)

	// These would fail at their first row, had they been begun.
	c.refuses(`FIND(SUM(?a.name)) WHERE { ?a {type: "Person"} (?s, "knows", ?o) }`, "ResourceExhausted")
	c.MaxReads = 399
	c.refuses(`FIND(SUM(?a.name)) WHERE { ?a {} }`, "ResourceExhausted")

	// Pages seek, so that each fits a budget that the whole would not.
	c.MaxReads, c.params["cursor"] = 30, nil
	rows := 0
	for more := true; more; more = c.params["cursor"] != nil {
		response := c.command(`FIND(?s.key, ?o.key) WHERE { (?s, "knows", ?o) } LIMIT 7 CURSOR :cursor`)
		page, _ := response.at("results.0.result").([]any)
		rows, c.params["cursor"] = rows+len(page), response.at("results.0.next_cursor")
	}
	if rows != 399 {
		t.Errorf("paged through %d rows, want 399", rows)
	}
}

func TestAParameterCannotSmuggleInPatterns(t *testing.T) {
	c := open(t, store.Options{})
	c.params["actors"] = slices.Repeat([]any{map[string]any{"name": "Ila"}}, 300)
	c.refuses(`FIND(?x) WHERE { ?x ACTIVITY {associated_actors: :actors} }`, "ResourceExhausted")
}

func TestAStoppedQuerySaysSo(t *testing.T) {
	c := open(t, store.Options{})
	c.crowd(200)
	response := c.request(`{"kip":"2.0","options":{"deadline_ms":1},"operations":[{"command":"FIND(COUNT(?a)) WHERE { ?a {} FILTER(?a.id != \"\") ?b {} ?c {} }"}]}`)
	if response.code() != "ExecutionTimeout" {
		t.Errorf("got %s", show(response))
	}
}

func TestHiddenElementsLeaveNoTrace(t *testing.T) {
	c := open(t, store.Options{})
	c.crowd(3)
	reading := []store.Permission{store.PermitRead, store.PermitSearch, store.PermitProject, store.PermitReadHistory}
	c.host(func(tx *store.Tx) error { return tx.Grant(store.Grant{Principal: "guest", Permissions: reading}) })
	guest := *c
	guest.Engine = &Engine{Store: c.Store, Session: c.Store.Session(store.DefaultSpace, "guest"), Clock: c.Clock}
	queries := []string{
		`FIND(COUNT(?c)) WHERE { ?c {} }`,
		`FIND(?c.id) WHERE { ?c {} NOT { (?c, "knows", ?o) } }`,
		`FIND(?b.status, ?b.opposition, ?b.explanation) WHERE { ?b BELIEF (id: "P-1") } WITH EPISTEMIC {explanation: "ledger"}`,
		`FIND(?c) WHERE { ?c {id: "C-4"} }`,
		`SEARCH COGNITION "name1 knows"`,
		`CHANGES AFTER SEQ 1`,
		`LIST DEPENDENTS "C-1"`,
	}
	answers := func(c *client) (all []string) {
		for _, query := range queries {
			all = append(all, show(c.result(query)))
		}
		return all
	}
	before := answers(&guest)
	_, err := c.Session.Write(t.Context(), store.TxOptions{Now: c.today, Classification: "secret"}, func(tx *store.Tx) error {
		first, _ := store.ParseID("C-1")
		third, _ := store.ParseID("C-3")
		p, _ := store.ParseID("P-1")
		spy, err := tx.Create(store.Concept, store.Element{Type: "Person", Name: "Name1", Links: []store.Link{{Field: "derived_from", To: first}}})
		if err == nil {
			_, _, err = tx.Ensure(store.Triple{Subject: third, Predicate: "knows", Object: store.Ref(spy)})
		}
		if err == nil {
			_, err = tx.Create(store.Assertion, store.Element{Proposition: p, AssertedBy: spy, Mode: store.ModeStated, Stance: store.StanceReject})
		}
		return err
	})
	must(t, err)
	after, owners := answers(&guest), answers(c)
	for i, query := range queries {
		if after[i] != before[i] || owners[i] == after[i] {
			t.Errorf("%s\nbefore %s\n after %s\n owner %s", query, before[i], after[i], owners[i])
		}
	}
	guest.refuses(`CREATE CONCEPT ?c { TYPE "Leg" }`, "NotAuthorized")
	guest.refuses(`EXPORT CAPSULE ?c WHERE { ?c {} }`, "NotAuthorized")
	guest.refuses(`HISTORY ELEMENT "C-4"`, "NotFoundOrNotVisible")
	if allowed := guest.command(`DESCRIBE ACCESS WITH {operation: "purge"}`).at("results.0.result.allowed"); allowed != false {
		t.Errorf("the guest may purge: %v", allowed)
	}
}

func TestAPurgeInvalidatesTheCursorThatItWouldShift(t *testing.T) {
	c := open(t, store.Options{})
	c.result(`MUTATE { CREATE CONCEPT ?a {TYPE "Leg" NAME "a"} CREATE CONCEPT ?b {TYPE "Leg" NAME "b"} CREATE CONCEPT ?c {TYPE "Leg" NAME "c"} }`)
	const query = `FIND(?c.name) WHERE { ?c {} } ORDER BY ?c.name LIMIT 1`
	c.params["page"] = c.command(query).at("results.0.next_cursor")
	c.result(`PURGE "C-1" CONFIRM "PURGE"`)
	c.refuses(query+" CURSOR :page", "CursorInvalidated")
}

func TestConcurrentRequestsLoseNoUpdate(t *testing.T) {
	c := open(t, store.Options{Dir: t.TempDir()})
	c.crowd(1)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for range 10 {
				line := c.Execute(t.Context(), []byte(`{"kip":"2.0","execution":{"mode":"sequence"},"operations":[{"command":"SEARCH CONCEPT \"name0\""},
					{"command":"UPDATE ?c SET ATTRIBUTES {age: ADD(COALESCE(?c.attributes.age, 0), 1)} WHERE { ?c {} }"}]}`), false)
				if !strings.HasPrefix(string(line), `{"kip":"2.0","status":"succeeded"`) {
					t.Errorf("%s", line)
				}
			}
		})
	}
	workers.Wait()
	c.want(`FIND(?c.attributes.age) WHERE { ?c {} }`, `[40]`)
}

// FuzzExecute sends text as a command and as a whole request. Each gets one line
// of JSON and never an internal error, and neither a dry run nor the read-only
// endpoint leaves anything behind.
func FuzzExecute(f *testing.F) {
	var setup []string
	for _, file := range transcripts(f) {
		for _, e := range readTranscript(f, file) {
			if e.kind == '>' || e.kind == '<' {
				f.Add(e.text)
			}
			if e.kind == '>' && strings.HasPrefix(e.text, "MUTATE") && len(setup) < 12 {
				setup = append(setup, e.text)
			}
		}
	}
	c := open(f, store.Options{})
	c.MaxReads = 2000
	c.params = map[string]any{"ila": map[string]any{"id": "C-1"}, "bo": "C-2", "cy": "C-3", "rome": "C-4", "paris": "C-5", "nothing": nil, "proofs": []any{1}}
	for _, command := range setup {
		c.command(command)
	}
	digest := c.digest()
	f.Fuzz(func(t *testing.T, text string) {
		asCommand := show(map[string]any{
			"kip": "2.0", "options": map[string]any{"dry_run": true}, "operations": []any{map[string]any{"command": text, "parameters": c.params}},
		})
		for request, readonly := range map[string]bool{asCommand: false, text: true} {
			line := c.Execute(context.Background(), []byte(request), readonly)
			var response reply
			if err := json.Unmarshal(line, &response); err != nil || strings.Contains(string(line), "\n") ||
				response.code() == "InternalError" || response["status"] == "outcome_unknown" {
				t.Fatalf("%s\n%s", request, line)
			}
		}
		must(t, c.Session.Read(context.Background(), func(v *store.View) error {
			if now, err := v.Digest(); now != digest {
				t.Fatalf("the store changed: %v", err)
			}
			return nil
		}))
	})
}
