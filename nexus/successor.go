package nexus

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/dates"
	"github.com/orrery/orrery/nexus/internal/voice"
)

// The margin that a phrase needs to be a finding's new value. The surer it is that a later
// remark replaces the old value, the less the Reader has to add.
const (
	amendedMargin  = -16.0 // the remark corrects the turn just before it, which has no other value of that shape
	replacedMargin = -8.0  // it says that the old value is gone or was wrong
)

// successor reads what takes a finding's place in the remark that overtook it. It returns nil if that is not clear.
func (r *recall) successor(f finding, m *remark) (*finding, error) {
	next := slices.Index(r.index.Sequel(int64(f.basis.id), r.Seq, 1), int64(m.id)) == 0 && m.follows(f.basis)
	if r.question.Word == "" {
		return r.denial(f, m, next), nil
	}
	passage, gone := without(m, f.object, r.subjectWords(f))
	// A remark that neither names the old value nor corrects anything must itself be on the matter.
	tied := gone || next && (m.turning.Corrects || m.turning.Demurs)
	if r.reader == nil || passage.Text == "" || !tied && r.question.Strays(passage.Text) {
		return nil, nil
	}
	needed := groundedMargin
	switch {
	case gone && r.question.Holds(passage.Text), next && !gone && countShape(f.basis.own, shapeOf(f.object)) == 1 && countShape(m.own, shapeOf(f.object)) == 1 && shapeOf(f.object) > nameShape:
		needed = amendedMargin
	case gone || r.question.Holds(passage.Text):
		needed = replacedMargin
	case !r.question.Grounds(passage.Text) && !next:
		needed = bareMargin
	}
	r.Reader = r.reader.Name()
	spans, err := r.readIn(strings.TrimRight(r.question.InThirdPerson, "?!. ")+" now", f.basis.passage.Text, m.From, passage)
	for _, span := range spans {
		if span.Margin < needed || span.Margin < spans[0].Margin-5 {
			break
		}
		if shapeOf(span.Text) == shapeOf(f.object) && !sameValue(span.Text, f.object) && len(strings.Fields(span.Text)) <= len(strings.Fields(f.object))+2 &&
			r.statesAnew(f, m, passage, span.Text, next) {
			return new(r.readFinding(m, span.Text, span.Text)), nil
		}
	}
	return nil, err
}

// denial turns a yes into a no, if the next remark takes the whole of it back or a later one says that it has ended.
func (r *recall) denial(f finding, m *remark, next bool) *finding {
	if f.Status != Accepted || r.question.Negative {
		return nil
	}
	denial := r.readFinding(m, f.Text, f.object)
	denial.Status, denial.Support, denial.Opposition = Rejected, 0, denial.Support
	if next && m.turning.Retracts && len(f.basis.passage.Clauses) == 1 && len(f.basis.claims) <= 1 {
		denial.Instead = m.From + " took that back"
		return &denial
	}
	if f.predicate == "likes" || f.predicate == "allergic_to" { // which selling or giving up leaves as it is
		return nil
	}
	for _, w := range text.Split(m.passage.Text) {
		if !mentions(w.Text, f.object, r.subjectWords(f)) {
			continue
		}
		c, ok := m.passage.Find(m.passage.Text[w.Start:w.End])
		if !ok || !c.Ended() || !r.question.About(c.About, m.From, r.From) || mentions(m.own, "back another new one two", "") {
			return nil
		}
		denial.Instead = c.Text
		return &denial
	}
	return nil
}

// statesAnew is states for a remark that goes on from a finding's, and so may say "she" for the same person.
func (r *recall) statesAnew(f finding, m *remark, p voice.Passage, phrase string, next bool) bool {
	c, ok := p.Find(phrase)
	doneToSpeaker := slices.ContainsFunc(c.Before, func(w text.Word) bool { return w.Text == text.Fold(m.From) }) && mentions(m.own, f.object, "") // "the doctor put me on"
	if ok && !c.About.Speaker && (doneToSpeaker || c.About.Role == "" && (c.About.Name == "" && next || sameValue(c.About.Name, f.object))) {
		return !c.Unsure && !c.Former && !c.Gone() && voice.Denials(c.Before) == 0
	}
	return r.states(m.From, p, phrase)
}

// without returns a remark's passage with "that" in place of an old value, if it says that the value is gone or was wrong.
// The Reader would otherwise find the old value again.
func without(m *remark, value, subject string) (p voice.Passage, gone bool) {
	var b strings.Builder
	whole, copied := m.passage.Text, 0
	ws := text.Split(whole)
	for i := 0; i < len(ws); i++ {
		first := i
		for i < len(ws) && mentions(ws[i].Text, value, subject) {
			i++
		}
		if i == first {
			continue
		}
		if c, ok := m.passage.Find(whole[ws[first].Start:ws[i-1].End]); ok && (c.Gone() || voice.Denials(c.Before) > 0) {
			b.WriteString(whole[copied:ws[first].Start] + "that")
			copied, gone = ws[i-1].End, true
		}
	}
	if !gone {
		return m.passage, false
	}
	return voice.PassageOf(b.String()+whole[copied:], m.From), true
}

// The shapes of a value. A new value has the shape of the one that it replaces.
const (
	wordShape = iota
	nameShape
	numberShape
	timeShape
	addressShape
)

var recurring = text.SetOf("mondays tuesdays wednesdays thursdays fridays saturdays sundays weekends weekdays daily weekly morning evening noon midnight")

func shapeOf(value string) int {
	ws := text.Split("in " + value)
	switch {
	case strings.Contains(value, "@"):
		return addressShape
	case dates.Find(ws, time.Unix(0, 0), dates.Past) != nil || slices.ContainsFunc(ws, func(w text.Word) bool {
		clock := unicode.IsDigit(rune(w.Text[0])) && (strings.HasSuffix(w.Text, "am") || strings.HasSuffix(w.Text, "pm") || strings.Contains(w.Text, ":"))
		return clock || recurring[w.Text]
	}):
		return timeShape
	case strings.ContainsFunc(value, unicode.IsDigit) && !slices.ContainsFunc(ws, func(w text.Word) bool { return w.Capital && !strings.ContainsFunc(w.Text, unicode.IsDigit) }):
		return numberShape
	case strings.ContainsFunc(value, unicode.IsUpper):
		return nameShape
	}
	return wordShape
}

// countShape counts the values of a shape in a text. Its first word is no name, since any may have a capital.
func countShape(said string, shape int) (n int) {
	if shape == timeShape {
		if found := dates.FindAll(text.Split(said), time.Unix(0, 0)); found != nil {
			return len(found)
		}
	}
	inRun := false
	for i, word := range strings.Fields(said) {
		fits := shapeOf(word) == shape && (i > 0 || shape != nameShape) && len(text.Stems(word)) > 0
		if fits && !inRun {
			n++
		}
		inRun = fits
	}
	return n
}
