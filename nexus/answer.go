package nexus

import (
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/text"
)

// Query is a question, or an action to be briefed on.
type Query struct {
	Text string
	// From is who asks, and so whom "I" and "my" mean; "user" if empty.
	From string
	// Time is when it is asked. If zero, it is now or the time of the latest
	// observation, whichever is later.
	Time time.Time
	// Vector is the embedding of Text, if the caller has it already.
	Vector []float32

	// At asks what was true then. If zero, it is the date named in Text, or else Time.
	At time.Time
	// AsOf uses only what was recorded by that commit; zero for everything.
	AsOf int64
	// After names receipts that the answer must take into account.
	After []string
	// Wait is how long to wait for those to be formed before the answer is Pending: two seconds if zero, and no time if negative.
	Wait time.Duration
	// Task adds what was observed for that task.
	Task string

	// Brief adds what bears on acting: skills, similar successes and failures, and commitments.
	Brief bool
	// Said leaves Experiences and derived texts out of the observations.
	Said bool
	// Limit is the most items of each kind; 10 if zero.
	Limit int
	// Budget is the most tokens of text, at four bytes each; zero for no limit.
	Budget int
}

// Kind is what sort of memory an Item is.
type Kind string

// The kinds of item.
const (
	KindBelief      Kind = "belief"      // it answers the question, or in a briefing bears on the action
	KindCommitment  Kind = "commitment"  // still pending
	KindFailure     Kind = "failure"     // an Experience that did not succeed
	KindSkill       Kind = "skill"       // its Note gives its standing
	KindSuccess     Kind = "success"     // an Experience that did
	KindAttempt     Kind = "attempt"     // an Experience whose outcome is unknown
	KindInsight     Kind = "insight"     // a lesson drawn from other memories
	KindObservation Kind = "observation" // one turn as it was said, true or not
	KindAssertion   Kind = "assertion"   // one speaker's stance, from Expand
	KindStep        Kind = "step"        // of an Experience, from Expand
	KindConcept     Kind = "concept"     // any other, from Expand
)

// Item is one thing recalled.
type Item struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"` // a handle for Expand
	Text string `json:"text"`
	// Score is its relevance, from 0 to 1. It compares across queries, and says nothing of truth.
	Score float64 `json:"score"`
	// Status is that of Text, for a belief. Support and Opposition are its basis, and are not probabilities.
	Status     Status  `json:"status,omitempty"`
	Support    float64 `json:"support,omitempty"`
	Opposition float64 `json:"opposition,omitempty"`
	// CandidateStatus is what the claims alone would give, where something said later has made Status Uncertain.
	CandidateStatus Status `json:"candidate_status,omitempty"`
	// Overtakes names, for an observation, the belief that it may correct or end.
	Overtakes string `json:"overtakes,omitempty"`
	// Bears is set, where no belief answers, on the observations that may.
	Bears bool `json:"bears,omitempty"`
	// Instead is what the memory holds in place of a Rejected Text: its denial, or the value that it has.
	Instead string `json:"instead,omitempty"`

	From string `json:"from,omitempty"`
	// Time is when an observation was made, a belief began to hold, or a commitment is due.
	Time  time.Time `json:"time,omitzero"`
	Until time.Time `json:"until,omitzero"`

	// Key, Receipt and Evidence name the observation that it came from; for a belief, the latest.
	Key      string `json:"key,omitempty"`
	Receipt  string `json:"receipt,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	Note     string `json:"note,omitempty"`
}

// Answer is what Recall found.
type Answer struct {
	// Status sums up the beliefs that answer the question. With none, it is
	// Uncertain if something said bears on it, and otherwise Insufficient; the
	// observations in Items are then only the nearest there are.
	Status Status `json:"status"`
	// Items come kind by kind, observations last, each kind best first. An observation
	// that may have overtaken a belief comes before them all.
	Items []Item `json:"items"`
	// Warnings are never cut, whatever the budget.
	Warnings []string `json:"warnings,omitempty"`
	// Omitted holds the handles of the items that the budget cut.
	Omitted []string `json:"omitted,omitempty"`

	Seq       int64     `json:"seq"` // the commit that was read
	At        time.Time `json:"at"`  // the time for which beliefs were projected
	Policy    string    `json:"policy"`
	Retrieval string    `json:"retrieval,omitempty"` // "words", or "words+vectors" and the embedder's name
	Reader    string    `json:"reader,omitempty"`    // the Reader's name, if it read anything
	Tokens    int       `json:"tokens"`
}

func (a *Answer) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(a.Warnings, warning) {
		a.Warnings = append(a.Warnings, warning)
	}
}

// fit cuts the items to the budget. Warnings are paid for first. Then each kind
// gets its best item before any gets its second, so that a long list of
// knowledge cannot crowd out the one failure.
func (a *Answer) fit(budget int) {
	const cutWarning = "%d of %d items did not fit the budget"
	cost := func(item Item) int { return text.Tokens(item.Text) + text.Tokens(item.Note) + text.Tokens(item.From) }
	for _, warning := range a.Warnings {
		a.Tokens += text.Tokens(warning)
	}
	all := a.Tokens
	order, rank, seen := make([]int, len(a.Items)), make([]int, len(a.Items)), map[Kind]int{}
	for i, item := range a.Items {
		all += cost(item)
		order[i], rank[i] = i, seen[item.Kind]
		seen[item.Kind]++
	}
	if budget == 0 || all <= budget || len(a.Items) == 0 {
		a.Tokens = all
		return
	}
	a.Tokens += text.Tokens(cutWarning)
	slices.SortStableFunc(order, func(i, j int) int { return rank[i] - rank[j] })
	keep := make([]bool, len(a.Items))
	for _, i := range order {
		if keep[i] = a.Tokens+cost(a.Items[i]) <= budget; keep[i] {
			a.Tokens += cost(a.Items[i])
		}
	}
	kept := []Item{}
	for i, item := range a.Items {
		if keep[i] {
			kept = append(kept, item)
		} else {
			a.Omitted = append(a.Omitted, item.ID)
		}
	}
	a.warn(cutWarning, len(a.Omitted), len(a.Items))
	a.Items = kept
}
