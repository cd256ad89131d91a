package nexus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/retrieve"
	"github.com/orrery/orrery/nexus/internal/store"
)

// traceClass is the Evidence class of an Experience's source.
const traceClass = "trace"

// formation writes observations inside one transaction.
type formation struct {
	tx                  *store.Tx
	extractor, embedder string
	space               vectorSpace
	analyzer            retrieve.Analyzer
	concepts            map[[2]string]store.ID // by type and key

	// The observation in hand.
	in      *intent
	row     *intakeRow
	speaker store.ID
	context []store.ID
	outputs []store.ID
	revised bool // an element that it names has been withdrawn
}

func (n *Nexus) newFormation(tx *store.Tx) (*formation, error) {
	space, err := n.vectorSpaceIn(tx.View)
	return &formation{
		tx: tx, extractor: n.extractor.Name(), embedder: n.ownEmbedder(), space: space, concepts: map[[2]string]store.ID{},
		analyzer: retrieve.Analyzer{},
	}, err
}

func (f *formation) admit(in *intent) (Receipt, error) {
	row, err := in.earlier(f.tx.View)
	switch {
	case err != nil:
		return Receipt{}, err
	case row == nil && in.blank():
		receipt, err := receiptNamed(f.tx.View, skippedReceipt)
		receipt.Key, receipt.Seq = in.Key, f.tx.Seq()
		return receipt, err
	case row == nil:
		if row, err = f.capture(in); err != nil {
			return Receipt{}, err
		}
	}
	return f.advance(row, in)
}

// capture keeps the source as it came.
func (f *formation) capture(in *intent) (*intakeRow, error) {
	speaker, err := f.person(in.From)
	if err != nil {
		return nil, err
	}
	e := store.Element{
		Class: "message", Payload: in.Text, MediaType: "text/plain", ObservedAt: in.Time,
		Links: []store.Link{{Field: "source", To: speaker}},
	}
	switch {
	case in.verb == verbFeedback:
		e.Class = "agent_statement" // an account of how it went, which no evaluation counts
	case in.Experience != nil:
		e.Class, e.MediaType = traceClass, "application/json"
		e.Payload = map[string]any{"text": in.searchText(), "experience": in.Experience}
	case in.Sources != nil:
		e.Class = store.DerivedResult
	case in.Perceived:
		e.Class = "observation"
	}
	id, err := f.tx.Create(store.Evidence, e)
	if err = cmp.Or(err, f.admitVector(in.Vector)); err != nil {
		return nil, err
	}
	if err := f.derivation(in, id); err != nil {
		return nil, err
	}
	entry := f.analyzer.Entry(retrieve.Turn{
		Speaker: in.From, Thread: in.Thread, Task: in.Task, Time: in.Time, Text: in.searchText() + in.relations(), Trace: unsaid(e.Class),
	})
	return &intakeRow{evidence: id, key: in.Key, digest: in.input, recorded: f.tx.NextSeq(), envelope: envelope{
		From: in.From, Task: in.Task, Verb: in.verb, Perceived: in.Perceived, Bare: in.EvidenceOnly,
		Revision: in.revision, About: in.about,
	}}, saveEntry(f.tx, id, entry, in.Vector)
}

// advance takes a row as far as the intent allows, unless it is there already.
func (f *formation) advance(row *intakeRow, in *intent) (Receipt, error) {
	if row.processed != 0 {
		return row.receipt(f.tx.View)
	}
	if !in.deferred {
		if row.outcome = (outcome{Failed: in.failure != nil, Notes: in.proposal.Dropped}); in.extracts() {
			if row.Extractor = f.extractor; in.Claims != nil {
				row.Extractor = byCaller
			}
		}
	}
	if !in.deferred && in.failure == nil {
		f.in, f.row, f.context, f.outputs, f.revised = in, row, nil, nil, false
		if err := f.form(); err != nil {
			return Receipt{}, err
		}
		row.processed = f.tx.NextSeq()
	}
	if err := row.save(f.tx); err != nil {
		return Receipt{}, err
	}
	return row.receipt(f.tx.View)
}

func (f *formation) form() (err error) {
	if f.speaker, err = f.person(f.in.From); err != nil {
		return err
	}
	if f.in.Task != "" && len(f.in.proposal.Claims) > 0 {
		task, err := f.concept("Thing", taskKey(f.in.Task), f.in.Task)
		if err != nil {
			return err
		}
		f.context = []store.ID{task}
	}
	for _, step := range []func() error{f.claims, f.resemblance, f.revise, f.event, f.commitments, f.experience, f.activity} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func taskKey(task string) string { return "task:" + task }

// activity records the provenance. It is also the element that makes a deferred
// empty write a commit.
func (f *formation) activity() error {
	class, inputs := "formation", []store.ID{f.row.evidence}
	if f.in.verb == verbFeedback {
		class = "feedback"
		for _, handle := range f.in.about {
			e, err := f.earlier(handle)
			if err != nil {
				return err
			}
			inputs = append(inputs, e.ID)
		}
	}
	if len(inputs) == 1 && f.outputs == nil && f.row.recorded == f.tx.NextSeq() {
		return nil
	}
	_, err := f.tx.Create(store.Activity, store.Element{
		Class: class, Status: store.StatusCompleted, StartedAt: f.in.Time, EndedAt: f.in.Time,
		Links: slices.Concat(linksTo("inputs", slices.Compact(inputs)...), linksTo("outputs", f.outputs...)),
	})
	return err
}

func linksTo(field string, ids ...store.ID) []store.Link {
	links := make([]store.Link, len(ids))
	for i, id := range ids {
		links[i] = store.Link{Field: field, To: id}
	}
	return links
}

func (f *formation) person(name string) (store.ID, error) {
	return f.concept("Person", text.Fold(name), name)
}

// concept finds or makes the Concept with a type and key. It keeps the name that it was first given.
func (f *formation) concept(conceptType, key, name string) (store.ID, error) {
	return f.conceptWith(conceptType, key, name, nil)
}

// conceptWith is concept with attributes for one that is new.
func (f *formation) conceptWith(conceptType, key, name string, attributes map[string]any) (store.ID, error) {
	if id, ok := f.concepts[[2]string{conceptType, key}]; ok {
		return id, nil
	}
	id, err := f.tx.Upsert(conceptType, key, func(e *store.Element) error {
		if e.Version == 0 {
			e.Name, e.Attributes = name, attributes
		}
		return nil
	})
	if err == nil {
		f.concepts[[2]string{conceptType, key}] = id
	}
	return id, err
}

// derive makes a Concept that rests on the observation in hand.
func (f *formation) derive(conceptType string, attributes map[string]any, links ...store.Link) (store.ID, error) {
	if f.in.Task != "" {
		attributes["task"] = f.in.Task
	}
	id, err := f.tx.Create(store.Concept, store.Element{
		Type: conceptType, Attributes: attributes, Links: append(links, store.Link{Field: "derived_from", To: f.row.evidence}),
	})
	f.outputs = append(f.outputs, id)
	return id, err
}

// event anchors what an observation says has happened.
func (f *formation) event() (err error) {
	var summaries []string
	var started time.Time
	for _, c := range f.in.proposal.Claims {
		if p, _ := claims.Lookup(c.Predicate); p.Happening && !c.Denied && c.When != "" {
			summaries = append(summaries, claims.Sentence(c.Subject, c.Predicate, c.Object, false)+" ("+c.When+")")
			if started.IsZero() || c.From.Before(started) {
				started = c.From
			}
		}
	}
	if summaries != nil {
		f.row.Event, err = f.derive("Event", map[string]any{"summary": strings.Join(summaries, "; "), "started_at": started},
			store.Link{Field: "involves", To: f.speaker})
	}
	return err
}

func (f *formation) commitments() error {
	for _, c := range f.in.proposal.Commitments {
		attributes := map[string]any{"summary": c.What, "status": "pending", "created_at": f.in.Time}
		if !c.Due.IsZero() {
			attributes["summary"], attributes["due_at"] = c.What+" ("+c.When+")", c.Due
		}
		var links []store.Link
		for _, party := range [][2]string{{"committed_to", c.By}, {"owed_to", c.To}} {
			if party[1] != "" {
				id, err := f.person(party[1])
				if err != nil {
					return err
				}
				links = append(links, store.Link{Field: party[0], To: id})
			}
		}
		id, err := f.derive("Commitment", attributes, links...)
		if err != nil {
			return err
		}
		f.row.Commitments = append(f.row.Commitments, id)
	}
	return nil
}

func (f *formation) experience() (err error) {
	x := f.in.Experience
	if x == nil {
		return nil
	}
	links := linksTo("experienced_by", f.speaker)
	for _, step := range x.Steps {
		attributes := map[string]any{"step_kind": cmp.Or(step.Kind, "action"), "summary": step.Summary}
		if step.Tool != "" {
			attributes["tool"] = step.Tool
		}
		if step.Result != "" {
			attributes["result_status"] = step.Result
		}
		id, err := f.derive("ExperienceStep", attributes)
		if err != nil {
			return err
		}
		links = append(links, store.Link{Field: "has_step", To: id})
	}
	f.row.Experience, err = f.derive("Experience", map[string]any{
		"goal": x.Goal, "outcome_status": cmp.Or(x.Outcome, "unknown"), "outcome_summary": f.in.Text,
		"step_count": len(x.Steps), "ended_at": f.in.Time, "consolidation_status": "pending",
	}, links...)
	return err
}
