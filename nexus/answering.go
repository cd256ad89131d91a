package nexus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/question"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/upkeep"
)

// beliefs adds the beliefs that answer the question, or that bear on the action.
func (r *recall) beliefs() error {
	scores, order, err := r.candidates()
	if err != nil {
		return err
	}
	var items []Item
	for _, id := range order {
		if len(items) > 2*r.Limit { // a subject may have thousands, and each takes a projection
			r.warn(unweighed)
			break
		}
		t, err := readTriple(r.v, id)
		if err != nil {
			return err
		}
		fit, relevance := r.question.Judge(t.subject, t.predicate, t.object), 0.5
		if r.Brief {
			fit, relevance = question.Fills, r.question.Share(t.subject+" "+t.object)/2
		}
		if fit == question.Unrelated || relevance == 0 {
			continue
		}
		item, ok, err := r.answer(id, t, fit)
		if err != nil {
			return err
		}
		if item.Score = rounded(item.Score * max(scores[id], relevance)); ok {
			items = append(items, item)
		}
	}
	// A dispute comes first, so that neither the limit nor the budget hides it.
	precedence := []Status{Contested, Accepted, Uncertain, Rejected}
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(slices.Index(precedence, a.Status)-slices.Index(precedence, b.Status), cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time))
	})
	if len(items) > 0 {
		r.Status = items[0].Status
	}
	for _, item := range r.addBest(items, "beliefs") {
		if item.Status == Contested {
			r.warn("contested: %s", item.Text)
		}
	}
	return nil
}

// addBest adds as many items as the limit allows, and says if there were more.
func (r *recall) addBest(items []Item, what string) []Item {
	if len(items) > r.Limit {
		r.warn("only %d of %d %s are listed", r.Limit, len(items), what)
		items = items[:r.Limit]
	}
	r.Items = append(r.Items, items...)
	return items
}

// answer projects a Proposition that fits the question, and reports whether it has anything to say.
func (r *recall) answer(id store.ID, t triple, fit question.Fit) (Item, bool, error) {
	b, err := r.v.BeliefOf(id, store.Projection{ValidAt: r.Answer.At, Context: r.scope})
	if err == nil && r.question.Past && r.Query.At.IsZero() && !r.Brief && len(b.Support.Assertions) == 0 {
		b, err = r.formerly(b)
	}
	if err != nil || b.Status == store.Insufficient {
		return Item{}, false, err
	}
	// With only a rival's support against it, there is no denial to report.
	own, err := r.stances(b)
	if err != nil {
		return Item{}, false, err
	}
	denied := fit == question.Fills && len(b.Support.Assertions) == 0
	predicate, _ := claims.Lookup(t.predicate)
	switch open := fit == question.Fills && !r.Brief && r.question.Cues(t.predicate); {
	case denied && own == nil, open && denied != r.question.Negative, fit == question.Fills && own == nil:
		return Item{}, false, nil
	case predicate.Happening && r.question.Dated() && !r.Brief && !slices.ContainsFunc(own, r.inPeriod):
		return Item{}, false, nil
	}
	if fit == question.Settles {
		denied = r.question.Denies(t.subject, t.object)
	}
	item, err := r.belief(b, t, own, denied)
	return item, true, err
}

func (r *recall) inPeriod(a *store.Element) bool {
	return !a.ValidFrom.Before(r.question.Period.From) && a.ValidFrom.Before(r.question.Period.Until)
}

// formerly projects a belief for when it last held, for a question in the past tense.
func (r *recall) formerly(b *store.Belief) (*store.Belief, error) {
	for _, excluded := range slices.Backward(b.Explanation.Excluded) {
		a, err := r.v.Get(excluded.Assertion)
		if err != nil {
			return nil, err
		}
		if a.Status == store.StatusActive && a.Stance == store.StanceSupport && !lastsPast(a, r.Answer.At) && lastsPast(a, r.question.Period.From) {
			return r.v.BeliefOf(b.Proposition, store.Projection{ValidAt: a.ValidUntil.Add(-time.Nanosecond), Context: r.scope})
		}
	}
	return b, nil
}

// stances returns the Assertions for a belief, or if there are none, those that deny it outright.
func (r *recall) stances(b *store.Belief) (own []*store.Element, err error) {
	ids := b.Support.Assertions
	if len(ids) == 0 {
		ids = b.Opposition.Assertions
	}
	for _, id := range ids {
		a, err := r.v.Get(id)
		if err != nil {
			return nil, err
		}
		if len(b.Support.Assertions) > 0 || a.Stance == store.StanceReject {
			own = append(own, a)
		}
	}
	return own, nil
}

func (r *recall) belief(b *store.Belief, t triple, own []*store.Element, denied bool) (Item, error) {
	item := Item{
		Kind: KindBelief, ID: b.Proposition.String(), Text: t.sentence(denied), Status: statusOf(b, denied),
		Support: b.Support.Score, Opposition: b.Opposition.Score,
		Score: upkeep.Accessibility(own), // disuse lowers its rank, never its status
	}
	if denied {
		item.Support, item.Opposition = item.Opposition, item.Support
	}
	predicate, _ := claims.Lookup(t.predicate)
	agrees := denied == (len(b.Support.Assertions) == 0) // or else own's dates are those of the sentence's opposite
	var speakers, whens []string
	var cited []store.ID
	for i, a := range own {
		name, err := nameOf(r.v, a.AssertedBy)
		if err != nil {
			return item, err
		}
		if !slices.Contains(speakers, name) {
			speakers = append(speakers, name)
		}
		if when := statedTime(a); when != "" && !slices.Contains(whens, when) {
			whens = append(whens, when)
		}
		if i == 0 || a.ValidFrom.Before(item.Time) {
			item.Time = pinned(a.ValidFrom)
		}
		if i == 0 || !item.Until.IsZero() && lastsPast(a, item.Until) {
			item.Until = pinned(a.ValidUntil)
		}
		cited = append(cited, a.Linked("evidence")...)
	}
	if agrees && whens != nil && (predicate.Happening || t.predicate == "plans_to" || r.question.Word == "when") {
		item.Text += " (" + strings.Join(whens, ", ") + ")"
	}
	item.From = strings.Join(speakers, ", ")
	slices.Sort(cited)
	return item, r.sourceAmong(&item, cited)
}
