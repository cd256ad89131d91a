package chat

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/reach"
)

// ErrBudget is wrapped by the error of a call that the budget forbids.
var ErrBudget = errors.New("the budget for language models is spent")

// amount is a quantity of the three things that a budget limits.
type amount struct {
	Calls  int64   `json:"calls,omitempty"`
	Tokens int64   `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
}

func (a amount) plus(b amount) amount {
	return amount{a.Calls + b.Calls, a.Tokens + b.Tokens, a.Cost + b.Cost}
}

// paid is what a tally counts against a budget. Every request is a call, a repeated one too.
func (t *Tally) paid() amount {
	return amount{t.Calls - t.Cached + t.Retries, t.InputTokens + t.OutputTokens, t.Cost}
}

// rounding is the share by which a sum of prices may differ from its true value: twenty times 0.01 is not 0.2.
const rounding = 1e-9

// passedBy names the limit that an amount is over, or is empty.
func (b Budget) passedBy(a amount) string {
	switch {
	case b.Calls > 0 && a.Calls > b.Calls:
		return fmt.Sprint("models.budget.calls is ", b.Calls)
	case b.Tokens > 0 && a.Tokens > b.Tokens:
		return fmt.Sprint("models.budget.tokens is ", b.Tokens)
	case b.Cost > 0 && a.Cost > b.Cost*(1+rounding):
		return fmt.Sprint("models.budget.cost is ", b.Cost)
	}
	return ""
}

// longestReply is how many tokens of reply the budget pays for beyond an amount.
func (b Budget) longestReply(a amount, c *Config) int64 {
	longest := float64(math.MaxInt32)
	if b.Tokens > 0 {
		longest = min(longest, float64(b.Tokens-a.Tokens))
	}
	if b.Cost > 0 && c.OutputPrice > 0 {
		longest = min(longest, (b.Cost*(1+rounding)-a.Cost)*1e6/c.OutputPrice)
	}
	return int64(longest)
}

// hold is a claim on the budget by a request in flight, or by a cell that is running.
type hold struct {
	ID     string `json:"id"`
	Holder string `json:"holder"` // the process
	Cell   bool   `json:"cell,omitempty"`
	Amount amount `json:"amount,omitzero"` // of tokens and cost; the call is counted as it begins
}

// measure is the most that a role's requests have had of each thing.
type measure struct {
	Bytes  int64 `json:"bytes"`
	Input  int64 `json:"input"`
	Output int64 `json:"output"`

	varies bool // the server has not given every prompt the same count
}

// entry is one change to the accounts. Its fields are applied in order.
type entry struct {
	Format   int      `json:"format,omitempty"`
	Budget   *Budget  `json:"budget,omitempty"`
	Earlier  []Tally  `json:"earlier,omitempty"`
	Hold     *hold    `json:"hold,omitempty"`
	Release  string   `json:"release,omitempty"` // the id of a hold
	Lost     bool     `json:"lost,omitempty"`    // no answer came, so the hold's amount may have been charged
	Tally    *Tally   `json:"tally,omitempty"`
	Measure  *measure `json:"measure,omitempty"` // of the tally's role
	CellCost amount   `json:"cell_cost,omitzero"`
	Refused  string   `json:"refused,omitempty"` // the limit that a call did not fit
}

// accounts is the sum of a ledger's entries.
type accounts struct {
	budget   Budget
	tallies  []Tally
	paid     amount
	lost     amount // set aside for the requests that got no answer, which Calls counts
	holds    []hold
	measures map[string]measure // by role
	dearest  amount             // the most that any cell has paid
	refused  string
}

func (a *accounts) apply(e *entry) {
	if e.Budget != nil {
		a.budget, a.refused = *e.Budget, ""
	}
	for i := range e.Earlier {
		a.apply(&entry{Tally: &e.Earlier[i]})
	}
	if e.Hold != nil {
		a.holds = append(a.holds, *e.Hold)
	}
	if at := slices.IndexFunc(a.holds, func(h hold) bool { return h.ID == e.Release }); at >= 0 {
		if e.Lost && !a.holds[at].Cell {
			a.lost = a.lost.plus(a.holds[at].Amount).plus(amount{Calls: 1})
		}
		a.holds = slices.Delete(a.holds, at, at+1)
	}
	if t := e.Tally; t != nil {
		rowOf(&a.tallies, t.Role, t.Model).Merge(*t)
		a.paid = a.paid.plus(t.paid())
		if m := e.Measure; m != nil {
			if a.measures == nil {
				a.measures = map[string]measure{}
			}
			was, measured := a.measures[t.Role]
			varies := was.varies || measured && m.Input != was.Input
			a.measures[t.Role] = measure{max(was.Bytes, m.Bytes), max(was.Input, m.Input), max(was.Output, m.Output), varies}
		}
	}
	a.dearest = amount{max(a.dearest.Calls, e.CellCost.Calls), max(a.dearest.Tokens, e.CellCost.Tokens), max(a.dearest.Cost, e.CellCost.Cost)}
	if e.Refused != "" {
		a.refused = e.Refused
	}
}

// gone is what has been spent, or may have been.
func (a *accounts) gone() amount {
	return a.paid.plus(amount{Tokens: a.lost.Tokens, Cost: a.lost.Cost})
}

// committed adds what the requests in flight may yet cost, and counts them and the running cells.
func (a *accounts) committed() (total amount, requests, cells int) {
	total = a.gone()
	for _, h := range a.holds {
		if h.Cell {
			cells++
		} else {
			total, requests = total.plus(h.Amount), requests+1
		}
	}
	return total, requests, cells
}

// request is what a ledger needs to know of one before it is sent.
type request struct {
	role      Role
	model     string
	config    *Config
	bytes     int64 // of the prompt, of which no token is shorter than one
	estimate  int64 // of its tokens
	maxTokens int64
	repeated  bool
}

// framing allows for the tokens that a server puts around a prompt, such as its own words on how to call tools.
const framing = 1024

func (r *request) price(input, output int64) amount {
	return amount{1, input + output, r.config.Cost(Usage{input, output})}
}

// quote decides on a request. It returns the amount to hold and the longest reply to
// ask for. If that is zero the request must wait, or is refused if a limit is named.
func (a *accounts) quote(r *request) (held amount, maxTokens int64, limit string) {
	committed, inFlight, _ := a.committed()
	input, output := a.likely(r)
	worstInput := max(r.bytes+framing, input) // some servers count an image at far more than its size here
	if worst := r.price(worstInput, max(r.maxTokens, output)); a.budget.passedBy(committed.plus(worst)) == "" {
		return worst, r.maxTokens, ""
	} else if inFlight > 0 {
		return amount{}, 0, ""
	}
	// The worst case is many times the usual one, so it would leave the end of a budget unused.
	// That goes to one request at a time, with a reply no longer than is paid for.
	if limit := a.budget.passedBy(committed.plus(r.price(input, output))); limit != "" {
		return amount{}, 0, limit
	}
	maxTokens = min(r.maxTokens, max(output, a.budget.longestReply(committed.plus(r.price(input, 0)), r.config)))
	return r.price(worstInput, maxTokens), maxTokens, ""
}

// likely is the most tokens that a request should take, going by the earlier ones of its role.
// Once a server's counts are seen to depend on the prompt, no earlier count limits the
// next, since any text may be far denser than the last. Only the prompt's bytes do.
// A server on another machine may charge, so it is held to that from the first request.
func (a *accounts) likely(r *request) (input, output int64) {
	m, measured := a.measures[string(r.role)]
	if input = r.estimate; measured {
		input = m.Input + max(0, r.bytes-m.Bytes)
	}
	if m.varies || r.config.URL == "" || reach.Remote(reach.Host(r.config.URL)) {
		input = max(r.bytes+framing, input)
	}
	return input, max(1, m.Output)
}

// roomForCell reports whether the budget would see one more cell to its end beside those that are
// running, were each as dear as the dearest so far. Until one has paid for something, they go one by one.
func (a *accounts) roomForCell() bool {
	total, _, cells := a.committed()
	if cells == 0 || a.budget == (Budget{}) {
		return true
	}
	for range cells + 1 {
		total = total.plus(a.dearest)
	}
	return a.dearest.Calls > 0 && a.budget.passedBy(total) == ""
}

// reached names a limit of which nothing is left, or is empty.
func (a *accounts) reached() string {
	return a.budget.passedBy(a.gone().plus(amount{1, 1, 2 * rounding * a.budget.Cost}))
}

// refusal is the error of a call that does not fit a limit.
func (a *accounts) refusal(limit string) error {
	return fmt.Errorf("%w: %s, and the next call does not fit after %s", ErrBudget, limit, a)
}

// String says what has been spent.
func (a *accounts) String() string {
	calls := "calls"
	if a.paid.Calls == 1 {
		calls = "call"
	}
	text := fmt.Sprintf("%d %s, %d tokens and a cost of %.6g", a.paid.Calls, calls, a.paid.Tokens, a.paid.Cost)
	if a.lost.Calls > 0 {
		text += fmt.Sprintf(" (%d of the calls got no answer, and may have been charged up to %d tokens and %.6g more)", a.lost.Calls, a.lost.Tokens, a.lost.Cost)
	}
	return text
}
