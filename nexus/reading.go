package nexus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/question"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/voice"
)

const (
	mostRead = 5 // turns for one question

	// The Reader takes any date for a birthday, so a phrase needs more than its margin. It counts as
	// a plain statement with groundedMargin if its turn has a word of the question's topic, and
	// otherwise with bareMargin, if the turn's vector has bareSimilarity to the question's.
	groundedMargin, bareMargin, bareSimilarity = 3.0, 6.0, 0.22
	// Any place may pass for where someone lives, so a question by the plain verb needs this margin of a turn that lacks its words.
	plainMargin = 9.0
	// A name that the question and a turn share adds about this much to their cosine.
	nameSimilarity = 0.25
)

// readTurns adds what the turns found say in answer to the question, beyond what was formed from them.
func (r *recall) readTurns(found []finding) ([]finding, error) {
	q, permitted := r.question, r.v.Require(store.PermitProject) == nil
	if r.Brief || !q.Asks || q.Dated() && (q.Word == "" || !q.Plain()) || q.Plural || q.Promises || q.Word == "why" || len(q.Topic()) == 0 && len(q.Names) < 2 && !q.Plain() || !permitted {
		return found, nil
	}
	var remarks []*remark
	for _, turn := range r.turns {
		m, err := r.remark(store.ID(turn.Ref))
		if err != nil {
			return nil, err
		}
		if m.similarity, err = r.similarity(m.id); err != nil {
			return nil, err
		}
		if mentions(m.Text, strings.Join(q.Names, " "), "") {
			m.similarity -= nameSimilarity
		}
		if m.Score, m.grounded = turn.item.Score, q.Grounds(m.passage.Text); r.couldAnswer(m) && !m.Time.After(r.Answer.At) {
			remarks = append(remarks, m)
		}
	}
	if q.Word == "" {
		return r.readYesOrNo(found, remarks), nil
	}
	if r.reader == nil {
		return found, nil
	}
	remarks = slices.DeleteFunc(remarks, func(m *remark) bool {
		return !m.grounded && m.similarity < bareSimilarity || q.Strays(m.passage.Text)
	})
	slices.SortStableFunc(remarks, func(a, b *remark) int { return cmp.Compare(b.promise(), a.promise()) })
	// A stored belief needs no second reading, unless a pattern may have taken a figure of speech for a place.
	remarks = slices.DeleteFunc(remarks[:min(len(remarks), mostRead)], func(m *remark) bool {
		return slices.ContainsFunc(found, func(f finding) bool { return f.basis == m && !r.suspect(f) })
	})
	spans := make([][]Span, len(remarks))
	var group errgroup.Group
	for i, m := range remarks {
		r.Reader = r.reader.Name()
		group.Go(func() (err error) {
			spans[i], err = r.readIn(r.question.InThirdPerson, "", m.From, m.passage)
			return err
		})
	}
	err := group.Wait()
	for i := 0; i < len(remarks) && err == nil; i++ {
		found, err = r.take(found, remarks[i], spans[i])
	}
	return found, err
}

func (r *recall) suspect(f finding) bool {
	return f.basis.byPatterns && r.question.Word == "where" && !text.Split(f.object + ".")[0].Capital && f.Status == Accepted
}

// promise ranks the remarks that may be worth a reading.
func (m *remark) promise() float64 {
	if m.grounded {
		return 1 + m.similarity
	}
	return m.similarity
}

// readIn puts a question to the Reader. A passage that never names its speaker is given the name.
func (r *recall) readIn(asked, background, speaker string, p voice.Passage) ([]Span, error) {
	if !mentions(p.Text, speaker, "") {
		background += " " + speaker + " says:"
	}
	spans, err := r.reader.Read(r.ctx, strings.TrimRight(asked, "?!. ")+"?", background, p.Text)
	if err != nil {
		return nil, fmt.Errorf("reading: %w", err)
	}
	return spans, nil
}

// take adds what the Reader found in a remark. Where that is the value of a claim formed from it, the stored belief answers.
func (r *recall) take(found []finding, m *remark, spans []Span) ([]finding, error) {
	if at := slices.IndexFunc(found, func(f finding) bool { return f.basis == m }); at >= 0 {
		if len(spans) == 0 || spans[0].Margin < 0 {
			found[at].doubt("its words may be a figure of speech")
		}
		return found, nil
	}
	m.dismissed = len(spans) == 0 || spans[0].Margin < replacedMargin
	if len(spans) == 0 || spans[0].Margin < 0 {
		return found, nil
	}
	if !r.states(m.From, m.passage, spans[0].Text) {
		c, _ := m.passage.Find(spans[0].Text)
		m.beside = !c.Unsure && !c.Former && voice.Denials(c.Before) == 0 && !r.question.Past
		return found, nil
	}
	span := spans[0]
	if m.grounded {
		m.hint = span.Text
	}
	if span.Margin < groundedMargin || !m.grounded && (span.Margin < bareMargin || r.question.Plain() && span.Margin < plainMargin ||
		slices.ContainsFunc(found, func(f finding) bool {
			return f.basis != nil && f.basis.grounded && f.basis.sameSpeaker(m) && !m.turning.Changes
		})) {
		return found, nil
	}
	f := r.readFinding(m, span.Text, span.Text)
	for _, c := range m.claims {
		switch {
		case !sameValue(c.object, span.Text) || c.predicate == "did" || c.predicate == "located_in" && m.turning.Changes && m.grounded || c.assertion.Stance == store.StanceReject && r.question.Negative:
			continue
		case r.question.Roles != nil && c.relation != "" && !r.question.Touches(c.role+" "+c.subject+" "+c.object, ""), // what she drives is not her dog's name
			r.question.AsksForOther(c.predicate) || c.predicate == "plans_to" || c.predicate == "wants" || c.assertion.Stance == store.StanceReject,
			(c.predicate == "lived_in" || c.predicate == "worked_at") && !r.question.Past:
			return found, nil
		case m.byPatterns && len(text.Stems(span.Text)) < len(text.Stems(c.object)) && c.assertion.Status == store.StatusActive && *c.assertion.Confidence >= f.Support:
			continue // the pattern took more words than answer the question
		}
		more, err := r.addSlot(found, m, c)
		if f.lapsed = true; len(more) == 0 {
			more = append(more, f)
		}
		return more, err
	}
	// A list of stored beliefs is not made doubtful by whatever else might belong in it.
	if slices.ContainsFunc(found, func(f finding) bool { return !f.read && !f.single() }) {
		return found, nil
	}
	return append(found, f), nil
}

// single reports whether a stored belief's subject has one such value at a time.
func (f *finding) single() bool {
	p, _ := claims.Lookup(f.predicate)
	return p.Functional
}

// addSlot adds the belief that a claim states or, where that has been replaced, those that took its place.
func (r *recall) addSlot(found []finding, m *remark, c remarkClaim) ([]finding, error) {
	p, err := r.v.Get(c.assertion.Proposition)
	if err != nil {
		return nil, err
	}
	slot := []*store.Element{p}
	if predicate, _ := claims.Lookup(c.predicate); predicate.Functional || c.predicate == claims.Open && !m.byPatterns {
		if slot, err = r.v.Find(store.Filter{Subject: p.Subject, Predicate: c.predicate, Limit: mostCandidates}); err != nil {
			return nil, err
		}
	}
	for _, p := range slot {
		t, err := readTriple(r.v, p.ID)
		if err != nil {
			return nil, err
		}
		f, ok, err := r.answer(p.ID, t, question.Fills)
		if err != nil {
			return nil, err
		}
		if f.Score, f.slotted = m.Score, true; ok && f.Support > 0 && f.Text == t.sentence(false) && !slices.ContainsFunc(found, func(other finding) bool { return other.ID == f.ID }) {
			found = append(found, f)
		}
	}
	return found, nil
}

// states reports whether a passage puts a phrase forward as true now, as the sort of thing that is asked for, and of whom it is asked.
func (r *recall) states(speaker string, p voice.Passage, phrase string) bool {
	q := r.question
	c, ok := p.Find(phrase)
	switch {
	case !ok, c.Unsure, (c.Former || c.Gone()) && (!q.Past || q.Dated()), q.Whole(phrase), slices.Contains(strings.Fields(text.Fold(phrase)), text.Fold(speaker)) && q.Word != "who":
		return false
	case len(c.Before) > 0 && c.Before[len(c.Before)-1].Text == text.Fold(speaker)+"'s" && len(c.After) > 0 && shapeOf(phrase) == wordShape:
		return false // "my accountant is" names a topic, and no value
	case (voice.Denials(c.Before) > 0) != q.Negative && !mentions(c.Text, "hate dislike loathe detest", ""):
		return false
	case q.Word == "when" && shapeOf(phrase) != timeShape, q.Word == "where" && shapeOf(phrase) == wordShape && (len(c.Before) == 0 || q.Plain() && c.Before[len(c.Before)-1].Text == "on"):
		return false
	}
	if c.About.Name != "" && sameValue(phrase, c.About.Name) { // "my girlfriend Isla" says who Isla is
		return !q.Self || text.Fold(speaker) == text.Fold(r.From)
	}
	if c.About.Speaker && slices.ContainsFunc(q.Roles, func(role string) bool { return !slices.Contains(text.Stems(p.Text), role) }) {
		return false
	}
	return q.About(c.About, speaker, r.From)
}

// readFinding is a belief that rests on one remark and is not stored. It weighs as a plain statement.
func (r *recall) readFinding(m *remark, sentence, value string) finding {
	f := finding{Item: m.Item, triple: triple{object: value}, basis: m, read: true}
	f.Kind, f.Text, f.Status, f.Support, f.Note = KindBelief, sentence, Accepted, 0.9, "read from the observation, and not stored"
	if c, ok := m.passage.Find(value); ok && c.About.Role != "" && c.About.Name != "" && r.question.Whole(c.About.Name) {
		f.subject, f.role = c.About.Name, m.From+"'s "+c.About.Role
	}
	return f
}

// readYesOrNo adds each speaker's latest clause that states what the question asks, or denies it.
func (r *recall) readYesOrNo(found []finding, remarks []*remark) []finding {
	slices.SortStableFunc(remarks, func(a, b *remark) int { return b.Time.Compare(a.Time) })
	for _, m := range remarks {
		// What became a claim has been weighed as one, and may since have been withdrawn.
		weighed := slices.ContainsFunc(m.claims, func(c remarkClaim) bool { return r.judge(c.triple) == question.Settles })
		for _, c := range slices.Backward(m.passage.Clauses) {
			yes, settled := r.question.Settled(c, m.From)
			if weighed || !settled || c.Unsure || c.Former || !r.question.About(c.About, m.From, r.From) ||
				slices.ContainsFunc(found, func(f finding) bool { return f.basis != nil && f.basis.sameSpeaker(m) && !m.after(f.basis) }) {
				continue
			}
			f := r.readFinding(m, r.question.Statement(), c.Text)
			if !yes {
				f.Status, f.Support, f.Opposition, f.Instead = Rejected, 0, f.Support, c.Text
			}
			found = slices.DeleteFunc(found, func(f finding) bool { return f.basis != nil && f.basis.sameSpeaker(m) })
			found = append(found, f)
		}
	}
	return found
}

// sameValue reports whether one phrase has all the words of another.
func sameValue(a, b string) bool {
	x, y := text.Stems(a), text.Stems(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	return len(x) > 0 && !slices.ContainsFunc(x, func(term string) bool { return !slices.Contains(y, term) })
}

func (f *finding) sure() bool { return f.Status == Accepted || f.Status == Rejected }

func (f *finding) doubt(why string) {
	if f.sure() {
		f.CandidateStatus, f.Status, f.Instead, f.Note = f.Status, Uncertain, "", why
	}
}

// reconcile compares the findings that no projection has compared: those read from turns, and those about namesakes.
func (r *recall) reconcile(found []finding) {
	if r.Brief {
		return
	}
	before := slices.Clone(found)
	for i, f := range before {
		if f.role != "" && !r.question.Whole(f.role) && r.ambiguous(f, before) {
			found[i].Text += " (" + f.role + ")"
			found[i].doubt("the name may mean someone else")
			continue
		}
		for j, other := range before {
			differ := f.Status != other.Status
			if r.question.Word != "" {
				differ = !sameValue(f.object, other.object)
			}
			// Two wordings of one matter may have become claims on different predicates.
			apart := r.question.Word != "" && f.predicate != other.predicate && (f.single() || other.single()) && (f.slotted || other.slotted) && !r.question.Past
			unweighed := f.read || other.read || apart || f.predicate == claims.Open && other.predicate == claims.Open && f.subject == other.subject && !other.basis.patterned()
			switch {
			case i == j || !differ || !unweighed || !f.sure() && f.Status != Contested || !other.sure() && other.Status != Contested || f.basis == other.basis || f.basis == nil || other.basis == nil:
			case f.basis.sameSpeaker(other.basis):
				found[i].doubt("its speaker has also said otherwise, in " + other.Receipt)
			default:
				found[i].Status, found[i].Instead = Contested, ""
				found[i].Support, found[i].Opposition = max(f.Support, f.Opposition), max(other.Support, other.Opposition)
			}
		}
	}
}

func (m *remark) patterned() bool { return m == nil || m.byPatterns }

// ambiguous reports whether the name of a finding's subject is also a speaker's, or that of another finding's subject.
func (r *recall) ambiguous(f finding, all []finding) bool {
	return slices.ContainsFunc(text.Stems(f.subject), func(term string) bool { return r.index.Speaks(r.searchQuery(), term) }) ||
		slices.ContainsFunc(all, func(other finding) bool { return other.subject == f.subject && other.role != f.role })
}
