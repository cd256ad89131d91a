package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
)

// Review is a question that Maintenance may not settle by itself.
type Review struct {
	ID       string   `json:"id"`
	Kind     string   `json:"kind"` // conflict, identity, stale or retention
	Summary  string   `json:"summary"`
	Subjects []Brief  `json:"subjects"`
	Choices  []string `json:"choices"`
}

// Brief is an element in a few words.
type Brief struct {
	ID     string    `json:"id"`
	Kind   string    `json:"kind"`
	Text   string    `json:"text"`
	Status string    `json:"status,omitempty"`
	Due    time.Time `json:"due,omitzero"`
}

// The classes of SleepTask that are reviews.
const (
	conflictReview  = "review_conflict"
	identityReview  = "resolve_identity"
	staleReview     = store.StaleReview
	retentionReview = "review_retention"
)

var reviewKinds = map[string]Review{
	conflictReview:  {Kind: "conflict", Choices: []string{"keep"}},
	identityReview:  {Kind: "identity", Choices: []string{"merge", "keep"}},
	staleReview:     {Kind: "stale", Choices: []string{"archive", "keep"}},
	retentionReview: {Kind: "retention", Choices: []string{"purge", "keep"}},
}

// open asks for a review, unless the same question has been asked. The summary
// must quote no memory. grounds are what it is erased and classified with.
func (p *pass) open(class, key, summary string, subjects, grounds []store.ID) {
	old := p.keyed("SleepTask", class+":"+key)
	if old != nil && attribute(old, "summary") == summary && attribute(old, "choice") != "" {
		return
	}
	id := p.upsert("SleepTask", class+":"+key, func(e *store.Element) {
		e.Attributes = map[string]any{"task_class": class, "summary": summary, "status": "pending", "subjects": subjects}
		e.Links = links("reviews", grounds...)
	})
	if old == nil || attribute(old, "status") != "pending" {
		p.Reviews = append(p.Reviews, id.String())
	}
}

// lapse closes a review whose question has gone away.
func (p *pass) lapse(class, key string) {
	if task := p.keyed("SleepTask", class+":"+key); task != nil && attribute(task, "status") == "pending" {
		p.update(task.ID, func(e *store.Element) { e.Attributes["status"] = "cancelled" })
	}
}

// subjects returns what a pending review is about, or nil if some of it is hidden or has been dealt with.
func (d *maintenanceTx) subjects(task *store.Element) (subjects []*store.Element) {
	class := attribute(task, "task_class")
	if !ours(task) || attribute(task, "status") != "pending" || reviewKinds[class].Kind == "" {
		return nil
	}
	var ids []store.ID
	d.decode(task.Attributes["subjects"], &ids)
	for _, id := range ids {
		if visible, err := d.v.Visible(id); !d.ok(err) || !visible {
			return nil
		}
		e := d.get(id)
		if e.State == store.Purged || e.State != store.Active && class != retentionReview {
			return nil
		}
		subjects = append(subjects, e)
	}
	return subjects
}

func (d *maintenanceTx) reviews() []Review {
	all := []Review{}
	for _, task := range d.find(store.Filter{Type: "SleepTask"}) {
		review := reviewKinds[attribute(task, "task_class")]
		review.ID, review.Summary, review.Choices = task.ID.String(), attribute(task, "summary"), slices.Clone(review.Choices)
		for _, e := range d.subjects(task) {
			review.Subjects = append(review.Subjects, d.brief(e))
		}
		if review.Subjects != nil {
			all = append(all, review)
		}
	}
	return all
}

// Reviews lists the open reviews, oldest first.
func (k *Keeper) Reviews(ctx context.Context) (all []Review, err error) {
	err = k.read(ctx, time.Time{}, func(d *maintenanceTx) { all = d.reviews() })
	return all, err
}

// Settle answers a review with one of its choices.
func (k *Keeper) Settle(ctx context.Context, now time.Time, handle, choice string) error {
	receipt, err := k.write(ctx, now, func(d *maintenanceTx) {
		task := d.named(handle, "SleepTask")
		subjects, choices := d.subjects(task), reviewKinds[attribute(task, "task_class")].Choices
		if subjects == nil {
			d.ok(refusal("%s is not an open review", handle))
		} else if !slices.Contains(choices, choice) {
			d.ok(refusal("%s takes the choice %s, not %.40q", handle, strings.Join(choices, " or "), choice))
		}
		d.update(task.ID, func(e *store.Element) { e.Attributes["status"], e.Attributes["choice"] = "completed", choice })
		switch {
		case d.err != nil:
		case choice == "merge":
			d.merge(subjects[len(subjects)-1], subjects[0])
		case choice == "archive":
			d.ok(d.tx.Archive(subjects[0].ID))
		case choice == "purge":
			_, err := d.tx.Purge(idsOf(subjects), store.AuthorizedCascade)
			d.ok(err)
		}
	})
	if err == nil && receipt.Unscrubbed != nil {
		return fmt.Errorf("it is purged, and its bytes may still lie in the store's files: %w", receipt.Unscrubbed)
	}
	return err
}

func (d *maintenanceTx) brief(e *store.Element) Brief {
	b := Brief{
		ID: e.ID.String(), Kind: e.Kind().String(), Text: cmp.Or(attribute(e, "summary"), e.Name, attribute(e, "goal"), e.Class),
		Status: cmp.Or(attribute(e, "status"), e.Status), Due: moment(e.Attributes["due_at"]),
	}
	switch e.Kind() {
	case store.Concept:
		b.Kind = typeOf(e)
	case store.Assertion:
		b.Text = d.sentence(e) + " (" + d.get(e.AssertedBy).Name + ")"
	case store.Evidence:
		b.Text = cmp.Or(d.Payload(e), b.Text)
	}
	return b
}
