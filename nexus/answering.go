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

// A finding is a belief that answers the question, with what it rests on.
type finding struct {
	Item
	triple // of one that was read from a turn, only the object is known
	// basis is the latest observation behind it, or nil if it cites none.
	basis   *remark
	read    bool // no claim is stored for it
	slotted bool // it is stored, and the Reader found that it answers
	// lapsed is set for a value that no longer holds. It is no answer, but what ended it may give one.
	lapsed bool
}

// beliefs adds the beliefs that answer the question, or that bear on the action: those that
// are stored, and those that the turns found state. Each is checked against what was said later.
func (r *recall) beliefs() error {
	found, err := r.stored()
	if err != nil {
		return err
	}
	if found, err = r.readTurns(found); err != nil {
		return err
	}
	if r.question.Before && !r.Brief {
		found = r.bygone(found)
	}
	rank(found)
	found, doubts, err := r.checkLater(found)
	if err != nil {
		return err
	}
	r.reconcile(found)
	rank(found)
	var items []Item
	for _, f := range found {
		items = append(items, f.Item)
	}
	if len(items) > 0 {
		r.Status = items[0].Status
	}
	if len(doubts) > 0 && r.Status != Contested {
		r.Status = Uncertain
	}
	r.Items = append(r.Items, doubts[:min(len(doubts), r.Limit)]...)
	for _, item := range r.addBest(items, "beliefs") {
		if item.Status == Contested {
			r.warn("contested: %s", item.Text)
		}
	}
	return nil
}

// rank puts a dispute first, so that neither the limit nor the budget hides it.
func rank(found []finding) {
	precedence := []Status{Contested, Accepted, Uncertain, Rejected}
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(slices.Index(precedence, a.Status)-slices.Index(precedence, b.Status), cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time))
	})
}

// stored finds the stored beliefs that account for every word of the question.
func (r *recall) stored() (found []finding, err error) {
	scores, order, err := r.candidates()
	if err != nil {
		return nil, err
	}
	for _, id := range order {
		if len(found) > 2*r.Limit { // a subject may have thousands, and each takes a projection
			r.warn(unweighed)
			break
		}
		t, err := readTriple(r.v, id)
		if err != nil {
			return nil, err
		}
		fit, relevance := r.judge(t), 0.5
		if r.Brief {
			fit, relevance = question.Fills, r.question.Share(t.subject+" "+t.object)/2
		}
		if fit == question.Unrelated || relevance == 0 {
			continue
		}
		f, ok, err := r.answer(id, t, fit)
		if err != nil {
			return nil, err
		}
		if f.Score = rounded(f.Score * max(scores[id], relevance)); ok {
			found = append(found, f)
		}
	}
	return found, nil
}

// judge lets a subject go by its role, if the question names it so. The asker has none.
func (r *recall) judge(t triple) question.Fit {
	subject := t.subject
	switch {
	case t.role == "":
	case r.question.Roles != nil && r.question.Whole(t.role):
		subject = t.role + " " + subject
	case r.question.Self && mentions(t.subject, r.From, ""):
		return question.Unrelated
	}
	return r.question.Judge(subject, t.predicate, t.object)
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
func (r *recall) answer(id store.ID, t triple, fit question.Fit) (finding, bool, error) {
	b, err := r.v.BeliefOf(id, store.Projection{ValidAt: r.Answer.At, Context: r.scope})
	if err == nil && r.question.Past && r.Query.At.IsZero() && !r.Brief && len(b.Support.Assertions) == 0 {
		b, err = r.formerly(b)
	}
	if err != nil || b.Status == store.Insufficient {
		return finding{}, false, err
	}
	// With only a rival's support against it, there is no denial to report.
	own, err := r.stances(b)
	if err != nil {
		return finding{}, false, err
	}
	denied := fit == question.Fills && len(b.Support.Assertions) == 0
	predicate, _ := claims.Lookup(t.predicate)
	switch open := fit == question.Fills && !r.Brief && (r.question.Cues(t.predicate) || t.relation != "" && r.question.Touches(t.relation, "")); {
	case denied && own == nil, open && denied != r.question.Negative, fit == question.Fills && own == nil:
		return finding{}, false, nil
	case predicate.Happening && r.question.Dated() && !r.Brief && !slices.ContainsFunc(own, r.inPeriod):
		return finding{}, false, nil
	}
	if fit == question.Settles {
		denied = r.question.Denies(t.subject, t.object)
	}
	if fit == question.Settles && own != nil && b.Status == store.Rejected && !r.question.Whole(t.object) && !r.ended(b, t) {
		return finding{}, false, nil
	}
	f := finding{triple: t}
	if f.Item, err = r.belief(b, t, own, denied); err != nil {
		return f, false, err
	}
	return f, true, r.ground(&f, b, own, denied)
}

// ended reports whether a denied belief was once held, of a thing that has no name. It is then the kayak that "a kayak" means.
func (r *recall) ended(b *store.Belief, t triple) bool {
	return len(b.Explanation.Excluded) > 0 && !mentions(t.object, "named called", "")
}

// ground finds what a belief rests on: its own Assertions, or with none the latest for a rival value.
func (r *recall) ground(f *finding, b *store.Belief, own []*store.Element, denied bool) error {
	if f.Status == Rejected {
		f.Instead = f.sentence(!denied)
	}
	if own == nil && len(b.Opposition.Assertions) > 0 {
		rival, err := r.v.Get(slices.Max(b.Opposition.Assertions))
		if err != nil {
			return err
		}
		if f.triple, err = readTriple(r.v, rival.Proposition); err != nil {
			return err
		}
		if f.Status == Rejected {
			f.Instead = f.sentence(false)
		}
		if err := r.sourceAmong(&f.Item, rival.Linked("evidence")); err != nil {
			return err
		}
	}
	if f.Evidence == "" {
		return nil
	}
	id, err := store.ParseID(f.Evidence)
	if err == nil {
		f.basis, err = r.remark(id)
	}
	return err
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
	if b.Doubt.Status != "" {
		item.Note = inDoubt(b.Doubt)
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
