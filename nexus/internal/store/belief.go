package store

import (
	"slices"
	"time"
)

// The statuses of a belief. Insufficient means unknown, never no.
const (
	Accepted     = "accepted"
	Rejected     = "rejected"
	Contested    = "contested"
	Uncertain    = "uncertain"
	Insufficient = "insufficient"
)

// Projection says which Assertions count towards a belief. The View says what
// had been recorded; ValidAt says when in the world.
type Projection struct {
	ValidAt time.Time // required
	// Context is the scope asked about. An Assertion with context references
	// counts only if all of them are in it.
	Context             []ID
	Policy              string // empty means BaselinePolicy
	IncludeHypothetical bool   // count hypothetical and predicted Assertions
	IncludeHistorical   bool   // count archived, superseded and expired ones
}

// Belief is the projection of one triple, with its basis (§27.2).
type Belief struct {
	Status string `json:"status"`
	// CandidateStatus is what the triple's own Assertions would give, without its rivals. It is for diagnosis only.
	CandidateStatus string      `json:"candidate_status"`
	Proposition     ID          `json:"proposition_id,omitzero"` // zero if never stored
	Triple          Triple      `json:"-"`
	Support         Side        `json:"support"`
	Opposition      Side        `json:"opposition"`
	Uncertainty     Uncertainty `json:"uncertainty"`
	Temporal        Temporal    `json:"temporal"`
	Policy          Policy      `json:"policy"`
	Explanation     Explanation `json:"explanation"`
	// Rivals are the Propositions of other values that have support, where the subject can have only one.
	Rivals []ID `json:"conflict_refs,omitempty"`
	// Doubt says why the belief is Uncertain although its scores would settle it.
	Doubt Validity `json:"-"`
}

// Side is the case for a triple, or against it.
type Side struct {
	Score          float64 `json:"score"`
	ScoreSemantics string  `json:"score_semantics"`
	Assertions     []ID    `json:"assertion_ids"`
	Groups         []Group `json:"root_groups"`
}

// Group is Assertions that are not independent, and so count once.
type Group struct {
	Weight     float64 `json:"weight"`
	Assertions []ID    `json:"assertion_ids"`
	Actors     []ID    `json:"actor_ids"`
	Roots      []ID    `json:"evidence_root_ids"`
}

// Uncertainty says why a belief is not settled.
type Uncertainty struct {
	Level   string   `json:"level"` // low, high or unknown
	Reasons []string `json:"reasons"`
}

// Temporal is the reading of both clocks.
type Temporal struct {
	ValidAt time.Time `json:"valid_at"`
	AsOfSeq int64     `json:"as_of_seq"`
	// NextInvalidAt is when the passing of time alone may next change the result; zero for never.
	NextInvalidAt time.Time `json:"next_invalid_at,omitzero"`
}

// Policy names the rules of a projection.
type Policy struct {
	ID      string `json:"id"`
	Version string `json:"version"`
}

// Explanation lists the visible Assertions that weigh on neither side.
type Explanation struct {
	Undecided []ID        `json:"uncertain_assertion_ids"` // with the stance uncertain
	Excluded  []Exclusion `json:"excluded"`
}

// Exclusion is an Assertion that did not count, and why: its state, status or
// mode, outside_valid_time or outside_context.
type Exclusion struct {
	Assertion ID     `json:"assertion_id"`
	Reason    string `json:"reason"`
}

// Slot is the projection of every value claimed for a subject and predicate.
type Slot struct {
	Status      string      `json:"status"`
	Accepted    []Term      `json:"accepted_values"`
	Candidates  []*Belief   `json:"candidate_projections"` // oldest Proposition first
	Uncertainty Uncertainty `json:"uncertainty"`
	Temporal    Temporal    `json:"temporal"`
	Policy      Policy      `json:"policy"`
}

// Belief projects a triple, which need not have been stored.
func (v *View) Belief(t Triple, p Projection) (*Belief, error) {
	object, err := t.Object.normal()
	if err != nil {
		return nil, err
	}
	s, err := v.readSlot(t.Subject, t.Predicate, &object, p)
	if err != nil {
		return nil, err
	}
	if object.ID != 0 {
		if object.ID, err = v.Canonical(object.ID); err != nil {
			return nil, err
		}
	}
	return s.project(s.candidate(object))
}

// BeliefOf projects a stored Proposition.
func (v *View) BeliefOf(proposition ID, p Projection) (*Belief, error) {
	e, err := v.ofKind(proposition, Proposition)
	if err != nil {
		return nil, err
	}
	var b *Belief
	if e.State == Purged {
		var s *slot
		if s, err = v.newSlot(p); err == nil {
			b, err = s.project(&candidate{})
		}
	} else {
		b, err = v.Belief(e.Triple(), p)
	}
	if err != nil {
		return nil, err
	}
	b.Proposition = proposition
	return b, nil
}

// Slot projects every stored value of a subject and predicate.
func (v *View) Slot(subject ID, predicate string, p Projection) (*Slot, error) {
	s, err := v.readSlot(subject, predicate, nil, p)
	if err != nil {
		return nil, err
	}
	out := &Slot{Status: Insufficient, Accepted: []Term{}, Candidates: []*Belief{}, Temporal: s.temporal(), Policy: baseline}
	// A slot is never rejected: to rule out values leaves it open.
	ranks := []string{Insufficient, Uncertain, Accepted, Contested}
	for _, c := range s.candidates {
		b, err := s.project(c)
		if err != nil {
			return nil, err
		}
		out.Candidates = append(out.Candidates, b)
		if b.Status == Accepted {
			out.Accepted = append(out.Accepted, c.object)
		}
		status := b.Status
		if status == Rejected {
			status = Uncertain
		}
		if slices.Index(ranks, status) > slices.Index(ranks, out.Status) {
			out.Status = status
		}
	}
	out.Uncertainty = uncertainty(out.Status)
	return out, nil
}
