package nexus

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/question"
	"github.com/orrery/orrery/nexus/internal/retrieve"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/voice"
)

const (
	laterTurns = 12 // are examined for each belief, beside its speaker's next two
	// A later turn with this cosine to a belief's own may be on the same matter, though they share no word.
	sameMatter = 0.33
	// A correction is mostly of the turn just before it, so it must be closer than that to concern another.
	sameWords = 0.55
	// So many values may follow one another for one question, each at the cost of a reading.
	mostSuccessors = 3
)

// checkLater weighs each sure or contested finding against what was said after it. One that a later remark
// replaces gives way to the new value. One that a later remark may correct, end or undercut becomes
// Uncertain, unless it is contested, and those remarks are returned.
func (r *recall) checkLater(found []finding) (standing []finding, doubts []Item, err error) {
	for _, f := range found {
		if f.basis != nil && f.sure() && !f.lapsed {
			f.basis.hint = f.object
		}
	}
	for i, given := 0, len(found); i < len(found); i++ {
		f := found[i]
		later, err := r.overtaking(f)
		if err != nil {
			return nil, nil, err
		}
		if later != nil && r.mayReplace(f, later) {
			if slices.ContainsFunc(found, func(other finding) bool { return other.basis == later && !other.lapsed && other.Status != Uncertain }) {
				continue
			}
			if len(found) < given+mostSuccessors {
				next, err := r.successor(f, later)
				if err != nil {
					return nil, nil, err
				}
				if next != nil {
					found = append(found, *next)
					continue
				}
			}
		}
		if f.lapsed {
			continue
		}
		if later != nil {
			f.doubt(later.Receipt + " may correct or end it")
			r.warn("%s was said later, and may correct or end %s", later.Receipt, f.ID)
			if item := later.Item; !slices.ContainsFunc(doubts, func(other Item) bool { return other.ID == item.ID }) {
				item.Overtakes, item.Note, item.Score = f.ID, "it may correct or end "+f.ID, max(item.Score, f.Score)
				doubts = append(doubts, item)
			}
		}
		standing = append(standing, f)
	}
	all := slices.Clone(standing)
	return slices.DeleteFunc(standing, func(f finding) bool { // a reading that only repeats a belief or a later reading
		return f.read && slices.ContainsFunc(all, func(other finding) bool {
			return other.Status == f.Status && (r.question.Word == "" || sameValue(f.object, other.object)) && (!other.read || other.basis.after(f.basis))
		})
	}), doubts, nil
}

// bygone keeps the findings that no longer hold, for a question about what was so before.
func (r *recall) bygone(found []finding) (over []finding) {
	for _, f := range found {
		keep := !f.read && (!f.Until.IsZero() || !f.single())
		if f.read {
			c, _ := f.basis.passage.Find(f.object)
			keep = c.Former || c.Gone() || slices.ContainsFunc(found, func(other finding) bool {
				return other.basis != nil && other.basis.after(f.basis) && other.basis.turning.Changes && !other.basis.turning.Corrects && other.Until.IsZero() && !sameValue(f.object, other.object)
			})
		}
		if keep {
			over = append(over, f)
		}
	}
	return over
}

// mayReplace reports whether an answer in a later remark would take a finding's place, and not stand beside it or dispute it.
func (r *recall) mayReplace(f finding, later *remark) bool {
	q := r.question
	ownWord := later.sameSpeaker(f.basis) || len(q.Names) > 0 && q.Concerns(later.From) && f.Status != Contested
	turns := later.turning.Changes || later.turning.Corrects || later.turning.Demurs || later.turning.Denies || later.turning.Narrates
	return ownWord && turns && (!q.Past || later.turning.Corrects) && !r.Brief && !q.Dated() &&
		(f.read || f.single() || f.slotted || f.predicate == claims.Open || q.Word == "" || mentions(later.own, f.object, ""))
}

// overtaking returns the latest remark that may correct, end or undercut a finding, or nil.
func (r *recall) overtaking(f finding) (latest *remark, err error) {
	if !f.sure() && f.Status != Contested || f.basis == nil || f.predicate == "holds" {
		return nil, nil
	}
	hits, err := r.laterHits(f)
	if err != nil {
		return nil, err
	}
	sequel := r.index.Sequel(int64(f.basis.id), r.Seq, 2)
	for _, ref := range sequel {
		hits = append(hits, retrieve.Hit{Ref: ref})
	}
	for _, hit := range hits {
		m, err := r.remark(store.ID(hit.Ref))
		if err != nil {
			return nil, err
		}
		if m.after(f.basis) && (latest == nil || m.after(latest)) && r.undercuts(f, m, slices.Index(sequel, hit.Ref), hit.Similarity) {
			latest = m
		}
		reply, err := r.turnsAgainst(f, m)
		if err != nil {
			return nil, err
		}
		if reply != nil && (latest == nil || reply.after(latest)) {
			latest = reply
		}
	}
	return latest, nil
}

// turnsAgainst returns the turn after a later remark, if that remark names a finding's value and the finding's
// speaker then goes back on "it" in a few words: "Jazz tonight?" "I can't bear it."
func (r *recall) turnsAgainst(f finding, m *remark) (*remark, error) {
	next := r.index.Next(int64(m.id), r.Seq)
	if next == 0 || f.Status != Accepted || r.question.Past || !m.after(f.basis) || !mentions(m.Text, f.object, r.subjectWords(f)) {
		return nil, nil
	}
	reply, err := r.remark(store.ID(next))
	if err != nil {
		return nil, err
	}
	t := reply.turning
	if t.Refers && (t.Denies || t.Changes || t.Dislikes && f.predicate == "likes") && reply.sameSpeaker(f.basis) && !reply.Time.After(r.Answer.At) &&
		len(reply.claims) == 0 && !r.standsAlone(reply) {
		return reply, nil
	}
	return nil, nil
}

// laterHits searches the turns after a finding's own for its words and the question's, and for its meaning.
func (r *recall) laterHits(f finding) ([]retrieve.Hit, error) {
	q := retrieve.Query{Task: r.Task, AsOf: r.AsOf, After: int64(f.basis.id), Said: true, AllNames: true, Limit: laterTurns}
	for _, term := range slices.Concat(text.Stems(f.basis.From+" "+f.subject+" "+f.object), r.question.Matter(f.predicate), r.ruledOut(f)) {
		if !slices.Contains(q.Terms, term) {
			q.Terms = append(q.Terms, term)
		}
	}
	var err error
	if q.Vector, err = storedVector(r.v, f.basis.id); err != nil {
		return nil, err
	}
	return r.index.Search(q)
}

// undercuts reports whether a later remark may correct, end or undercut a finding in a way that Formation has not
// already weighed. place is 0 if the remark is the speaker's next, 1 if it is the one after, and otherwise -1.
func (r *recall) undercuts(f finding, m *remark, place int, similarity float64) bool {
	if m.own == "" || slices.ContainsFunc(m.claims, func(c remarkClaim) bool {
		return !f.read && c.subject == f.subject && c.predicate == f.predicate && (c.object == f.object || f.single() && c.assertion.Stance == store.StanceSupport)
	}) {
		return false
	}
	turning, predicate := m.turning, claims.Predicate{}
	if !f.read {
		predicate, _ = claims.Lookup(f.predicate)
	}
	// A change leaves the past as it was. Only a correction reaches it.
	past := predicate.Happening || m.Time.After(r.Answer.At) || !f.Until.IsZero() && !f.Until.After(m.Time) || r.question.Past && !f.read || r.question.Before
	if past {
		turning.Changes, turning.Narrates, turning.Denies = false, false, false
	}
	concerns := r.concerns(f, m)
	mentioned := mentions(m.own, f.object, r.subjectWords(f)) && (concerns || m.sameSpeaker(f.basis))
	alike := countShape(m.own, shapeOf(f.object)) > 0 // it has what could be another value
	understood := slices.ContainsFunc(m.claims, func(c remarkClaim) bool { return c.ends })
	switch {
	case mentioned && (turning.Corrects || turning.Changes || turning.Denies || f.Status == Accepted && (turning.Narrates || turning.Dislikes && f.predicate == "likes" && !past && !m.claimsOn("likes"))):
		return true
	case place >= 0 && !understood && !r.correctsAnother(f, m) && m.follows(f.basis) && (turning.Corrects && (place == 0 || turning.Retracts || alike) || place == 0 && turning.Demurs && r.amends(f, m)):
		return true
	case !past && concerns && r.breaks(f, m):
		return true
	case m.hint != "" && !sameValue(m.hint, f.object) && !m.complements(f) && m.sameSpeaker(f.basis) && (f.read || f.single() || f.slotted && turning.Changes) && r.question.Word != "" && len(r.question.Topic()) > 0 && !r.Brief && !past:
		return true
	case place == 0 && len(m.claims) == 0 && turning.Corrects && !r.standsAlone(m) && (turning.Demurs || alike):
		return true
	case !concerns, len(m.passage.Clauses) > 0 && !m.asserts() && !turning.Corrects:
		return false
	case !turning.Corrects && !turning.Changes:
		// With no word of change, it must be on the very same matter and give another value.
		restates := r.question.Word != "" && !past && (f.read || f.single()) && alike && !mentioned && !m.dismissed && !slices.ContainsFunc(m.claims, func(c remarkClaim) bool { return c.predicate != "did" }) && m.asserts()
		return restates && (r.question.Holds(m.own) && shapeOf(f.object) != wordShape || turning.Narrates && (similarity >= sameWords || r.question.Plain() && m.grounded))
	}
	// A remark whose claims are all on other matters has been understood. But what someone is shows in what they do.
	elsewhere := len(m.claims) > 0 && f.predicate != "is" && !slices.ContainsFunc(m.claims, func(c remarkClaim) bool {
		return c.predicate == "did" || c.predicate == f.predicate && sameValue(c.subject, f.subject)
	})
	if elsewhere {
		return r.question.Touches(m.own, "")
	}
	// Nor does likeness count where it comes from another claim of the same message.
	if slices.ContainsFunc(f.basis.claims, func(c remarkClaim) bool {
		return mentions(m.own, c.object, f.object) || c.predicate != f.predicate && r.question.Strays(m.own) && question.OnlyTellsOf(m.own, c.predicate)
	}) {
		similarity = 0
	}
	return r.question.Touches(m.own, f.predicate) || similarity >= sameWords || similarity >= sameMatter && turning.Changes
}

// ruledOut lists the terms for what cannot be so while a finding holds.
func (r *recall) ruledOut(f finding) []string {
	if f.Status == Rejected || f.predicate != "is" && f.predicate != "works_as" && f.predicate != claims.Open && !f.read {
		return nil
	}
	return question.Contraries(f.object)
}

// breaks reports whether a remark says, of the person in a finding, something that the finding rules out.
func (r *recall) breaks(f finding, m *remark) bool {
	terms := r.ruledOut(f)
	return len(terms) > 0 && slices.ContainsFunc(m.passage.Clauses, func(c voice.Clause) bool {
		same := r.question.About(c.About, m.From, r.From) && (!c.About.Speaker || r.question.Concerns(m.From))
		return same && !c.Unsure && !c.Former && slices.ContainsFunc(c.Words, func(w text.Word) bool {
			p, _ := m.passage.Find(m.passage.Text[w.Start:w.End])
			return slices.ContainsFunc(text.Stems(w.Text), func(term string) bool { return slices.Contains(terms, term) }) && voice.Denials(p.Before) == 0 && !p.Gone()
		})
	})
}

// complements reports whether what was taken for an answer in a remark only adds to a finding, as an employer does to a trade.
func (m *remark) complements(f finding) bool {
	return !m.turning.Changes && !m.turning.Corrects && slices.ContainsFunc(m.claims, func(c remarkClaim) bool {
		return c.object == m.hint && question.Complement(c.predicate, f.predicate)
	})
}

// correctsAnother reports whether a correction says what it is of, and that is not the finding: it gives
// a number or a date for someone whom the finding's turn never named, and nothing like the finding's value.
func (r *recall) correctsAnother(f finding, m *remark) bool {
	shape := shapeOf(f.object)
	if shape > nameShape || m.turning.Retracts || r.question.Touches(m.own, f.predicate) || mentions(m.own, f.basis.own, "") {
		return false
	}
	return slices.ContainsFunc(m.passage.Clauses, func(c voice.Clause) bool {
		return c.About.Name != "" && !c.Refers() && countShape(c.Text, numberShape)+countShape(c.Text, timeShape) > 0 && countShape(c.Text, nameShape) == 0
	})
}

// amends reports whether a remark that opens with "no" or "sorry" goes on to deny something, or to give a value like the finding's.
func (r *recall) amends(f finding, m *remark) bool {
	if shape := shapeOf(f.object); shape > nameShape && countShape(m.own, shape) > 0 {
		return true
	}
	return len(m.claims) == 0 && (m.turning.Denies || m.turning.Changes || countShape(m.own, shapeOf(f.object)) > 0) && !r.standsAlone(m) || r.question.Touches(m.own, f.predicate)
}

// standsAlone reports whether a remark is long enough to be about something of its own.
func (r *recall) standsAlone(m *remark) bool { return len(text.Stems(m.own)) > 5 }

func (r *recall) subjectWords(f finding) string { return f.subject + " " + f.basis.From }

// concerns reports whether a remark speaks of whom the finding is about.
func (r *recall) concerns(f finding, m *remark) bool {
	q := r.question
	if len(q.Names) == 0 || r.Brief {
		return m.sameSpeaker(f.basis) || q.Touches(m.own, "")
	}
	if m.sameSpeaker(f.basis) && q.Holds(m.own) && q.Concerns(m.From) && !q.Plain() && !strings.Contains(m.own, "'s ") {
		return true // "The landlord put the rent up"
	}
	if !q.Concerns(m.From+" "+m.own) && (!m.sameSpeaker(f.basis) || !q.Concerns(m.From+" "+m.own+" "+f.object+" "+strings.Join(q.Topic(), " "))) {
		return false
	}
	return len(m.passage.Clauses) == 0 || slices.ContainsFunc(m.passage.Clauses, func(c voice.Clause) bool {
		return q.About(c.About, m.From, r.From) || c.About.Role == "" && !r.index.Speaks(r.searchQuery(), text.Fold(c.About.Name)) && q.Touches(m.own, "")
	})
}
