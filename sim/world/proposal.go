package world

// Intent is a wish for an action.
type Intent struct {
	Action string
	Input  []byte
}

// Status is where a proposal stands.
type Status uint8

// A proposal starts Pending and is Approved or Rejected. An approved one is
// Executing until its reducer and all its effects are done, and ends Completed
// or Failed.
const (
	Pending Status = iota
	Approved
	Rejected
	Executing
	Completed
	Failed
)

func (s Status) String() string {
	if s > Failed {
		return "unknown"
	}
	return [...]string{"pending", "approved", "rejected", "executing", "completed", "failed"}[s]
}

// Proposal is an intent on its way through the Authority.
type Proposal struct {
	ID uint64 // from 1, in order of submission
	By Role
	Intent
	Status Status
	Policy string // the policy, invariant or reviewer that had the last word
	Reason string
}

// move is the only way that a status changes. A decision is final (INV-A1), and
// only an approved proposal executes (INV-H1).
func (p *Proposal) move(to Status) {
	const legal = 1<<(Pending*8+Approved) | 1<<(Pending*8+Rejected) | 1<<(Approved*8+Executing) |
		1<<(Executing*8+Completed) | 1<<(Executing*8+Failed)
	if uint64(legal)>>(p.Status*8+to)&1 == 0 {
		panic("world: a " + p.Status.String() + " proposal cannot become " + to.String())
	}
	p.Status = to
}
