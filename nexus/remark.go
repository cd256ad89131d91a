package nexus

import (
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/voice"
)

// A remark is an observation as Recall reads it, to find an answer or to check one.
type remark struct {
	Item
	id      store.ID
	formed  bool   // it was open to forming claims, and has not been corrected; otherwise it is not read
	own     string // its speaker's own words
	passage voice.Passage
	turning voice.Turning
	claims  []remarkClaim
	// byPatterns is set unless a model or the caller has read its claims.
	byPatterns bool

	// How it stands to the question.
	grounded   bool    // it has a word of the topic
	similarity float64 // of their vectors, names aside
	hint       string  // what has been taken for an answer in it, however unsurely
	beside     bool    // what the Reader took for an answer is of someone else, or of the wrong sort
	dismissed  bool    // the Reader is sure that it holds no answer
}

type remarkClaim struct {
	triple
	assertion *store.Element
	ends      bool // it ended or corrected an earlier claim
}

// A text of more bytes than this is a document. Only its sentences that have a word of the question are read.
const longestRemark = 400

func (r *recall) remark(id store.ID) (*remark, error) {
	if m, ok := r.remarks[id]; ok {
		return m, nil
	}
	e, err := r.v.Get(id)
	if err != nil {
		return nil, err
	}
	item, assertions, err := r.observation(e)
	if err != nil {
		return nil, err
	}
	row, err := r.intakeOf(e)
	if err != nil {
		return nil, err
	}
	m := &remark{Item: item, id: id, byPatterns: row.Extractor == claims.Patterns{}.Name()}
	var stated []string
	for _, a := range assertions {
		t, err := readTriple(r.v, a.Proposition)
		if err != nil {
			return nil, err
		}
		ends := slices.ContainsFunc(row.Claims, func(c formedClaim) bool { return c.Assertion == a.ID && c.Ended != nil })
		m.claims = append(m.claims, remarkClaim{t, a, ends})
		if sentence := strings.TrimSpace(t.role+" "+t.sentence(a.Stance == store.StanceReject)) + "."; !m.byPatterns && !slices.Contains(stated, sentence) {
			stated = append(stated, sentence)
		}
	}
	if row.Extractor != "" && row.processed <= r.Seq && e.Status == store.StatusActive && !unsaid(e.Class) {
		m.formed, m.own = true, voice.Own(item.Text)
		m.turning = voice.TurningOf(m.own)
		m.passage = voice.PassageOf(strings.Join(append(stated, r.excerpt(voice.Earnest(m.own))), " "), item.From)
	}
	if r.remarks == nil {
		r.remarks = map[store.ID]*remark{}
	}
	r.remarks[id] = m
	return m, nil
}

func (r *recall) excerpt(said string) string {
	if len(said) <= longestRemark {
		return said
	}
	var kept string
	for _, sentence := range text.Sentences(said) {
		if len(kept)+len(sentence) <= longestRemark && r.question.Touches(sentence, "") {
			kept += sentence + "\n"
		}
	}
	return kept
}

func (m *remark) after(other *remark) bool {
	return m.Time.After(other.Time) || m.Time.Equal(other.Time) && m.id > other.id
}

func (m *remark) sameSpeaker(other *remark) bool { return text.Fold(m.From) == text.Fold(other.From) }

func (m *remark) claimsOn(predicate string) bool {
	return slices.ContainsFunc(m.claims, func(c remarkClaim) bool { return c.predicate == predicate })
}

// asserts reports whether a remark puts anything forward as true.
func (m *remark) asserts() bool {
	return slices.ContainsFunc(m.passage.Clauses, func(c voice.Clause) bool { return !c.Unsure && !c.Former })
}

// follows reports whether m was said in the same breath as another remark.
func (m *remark) follows(other *remark) bool { return m.Time.Sub(other.Time) <= 30*time.Minute }

// couldAnswer reports whether a remark has every name and role of the question, and a clause about whom it asks.
func (r *recall) couldAnswer(m *remark) bool {
	q, said := r.question, m.From+" "+m.passage.Text
	return q.Concerns(said) && slices.ContainsFunc(m.passage.Clauses, func(c voice.Clause) bool { return q.About(c.About, m.From, r.From) || q.Word == "who" })
}

// ofAnother reports whether a remark has words of the question's topic only where it speaks of someone else.
func (r *recall) ofAnother(m *remark) bool {
	q, touched := r.question, false
	for _, c := range m.passage.Clauses {
		if q.Touches(c.Text, "") {
			if touched = true; q.About(c.About, m.From, r.From) || q.Word == "who" {
				return false
			}
		}
	}
	return touched
}
