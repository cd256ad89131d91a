package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Use is the account of one call. It holds no text of the prompt or the reply.
type Use struct {
	Role      Role     `json:"role"`
	Model     string   `json:"model"`
	Input     int64    `json:"input,omitempty"` // tokens, paid for unless Cached
	Output    int64    `json:"output,omitempty"`
	Cost      float64  `json:"cost,omitempty"`
	Cached    bool     `json:"cached,omitempty"`
	Estimated bool     `json:"estimated,omitempty"` // the server counted no tokens
	Truncated bool     `json:"truncated,omitempty"`
	Dropped   int      `json:"dropped,omitempty"`  // messages that did not fit the window
	Setbacks  []string `json:"setbacks,omitempty"` // the attempts that failed before the last
	Error     string   `json:"error,omitempty"`
	Unserved  bool     `json:"unserved,omitempty"` // the error is the server's, not a bad reply of the model's
}

// Tally sums the calls of one model in one role.
type Tally struct {
	Role  string `json:"role"`
	Model string `json:"model"` // "provider/name", or the stand-in

	Calls     int64 `json:"calls"`
	Cached    int64 `json:"cached"`    // of the calls; they count no tokens and no cost
	Failed    int64 `json:"failed"`    // of the calls
	Unserved  int64 `json:"unserved"`  // of the failed: the server's failures, as against refusals and bad replies
	Retries   int64 `json:"retries"`   // failed attempts that another followed
	Truncated int64 `json:"truncated"` // replies that ran into max_tokens
	Shortened int64 `json:"shortened"` // prompts that lost old turns to fit the window
	Estimated int64 `json:"estimated"` // calls whose tokens the server did not count

	InputTokens  int64   `json:"input_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	Cost         float64 `json:"cost"`
	LastError    string  `json:"last_error,omitempty"`
}

// Add counts one call.
func (t *Tally) Add(u *Use) {
	count := func(n *int64, happened bool) {
		if happened {
			*n++
		}
	}
	t.Calls, t.Retries = t.Calls+1, t.Retries+int64(len(u.Setbacks))
	count(&t.Cached, u.Cached)
	count(&t.Failed, u.Error != "")
	count(&t.Unserved, u.Unserved)
	count(&t.Truncated, u.Truncated)
	count(&t.Shortened, u.Dropped > 0)
	count(&t.Estimated, u.Estimated)
	if !u.Cached {
		t.InputTokens, t.OutputTokens, t.Cost = t.InputTokens+u.Input, t.OutputTokens+u.Output, t.Cost+u.Cost
	}
	if u.Error != "" {
		t.LastError = u.Error
	}
}

// Merge adds another tally's counts.
func (t *Tally) Merge(o Tally) {
	t.Calls, t.Cached, t.Failed, t.Retries = t.Calls+o.Calls, t.Cached+o.Cached, t.Failed+o.Failed, t.Retries+o.Retries
	t.Truncated, t.Shortened, t.Estimated = t.Truncated+o.Truncated, t.Shortened+o.Shortened, t.Estimated+o.Estimated
	t.InputTokens, t.OutputTokens, t.Cost = t.InputTokens+o.InputTokens, t.OutputTokens+o.OutputTokens, t.Cost+o.Cost
	t.Unserved, t.LastError = t.Unserved+o.Unserved, cmp.Or(o.LastError, t.LastError)
}

// ErrBudget is wrapped by the error of a call that the budget forbids.
var ErrBudget = errors.New("the budget for language models is spent")

// meter keeps the tallies, and holds them to the budget.
type meter struct {
	budget Budget
	spent  atomic.Pointer[error]

	mu      sync.Mutex
	tallies []Tally
	total   Tally
}

func (m *meter) add(u *Use) {
	m.mu.Lock()
	defer m.mu.Unlock()
	at := slices.IndexFunc(m.tallies, func(t Tally) bool { return t.Role == string(u.Role) && t.Model == u.Model })
	if at < 0 {
		at, m.tallies = len(m.tallies), append(m.tallies, Tally{Role: string(u.Role), Model: u.Model})
	}
	m.tallies[at].Add(u)
	m.total.Add(u)

	if err := m.budget.Check(&m.total); err != nil {
		m.spent.Store(&err)
	}
}

// Check returns an error that wraps [ErrBudget] if a total has reached a limit.
func (b Budget) Check(t *Tally) error {
	switch {
	case b.Calls > 0 && t.Calls-t.Cached >= b.Calls:
		return fmt.Errorf("%w: %d calls, and models.budget.calls is %d", ErrBudget, t.Calls-t.Cached, b.Calls)
	case b.Tokens > 0 && t.InputTokens+t.OutputTokens >= b.Tokens:
		return fmt.Errorf("%w: %d tokens, and models.budget.tokens is %d", ErrBudget, t.InputTokens+t.OutputTokens, b.Tokens)
	case b.Cost > 0 && t.Cost >= b.Cost:
		return fmt.Errorf("%w: a cost of %.6g, and models.budget.cost is %g", ErrBudget, t.Cost, b.Cost)
	}
	return nil
}

// Spent returns an error that wraps [ErrBudget] once a limit is reached. No call starts after that.
func (m *Models) Spent() error {
	if err := m.meter.spent.Load(); err != nil {
		return *err
	}
	return nil
}

// Tallies has a row for each role's model or stand-in, and one for each fallback that was asked.
func (m *Models) Tallies() (rows []Tally) {
	m.meter.mu.Lock()
	defer m.meter.mu.Unlock()
	for _, role := range Roles {
		first := len(rows)
		rows = append(rows, Tally{Role: string(role), Model: m.Name(role)})
		for _, t := range m.meter.tallies {
			if t.Role == string(role) && t.Model == rows[first].Model {
				rows[first] = t
			} else if t.Role == string(role) {
				rows = append(rows, t)
			}
		}
	}
	return rows
}
