package world

// EntryKind says what an entry records.
type EntryKind uint8

// The kinds of entry.
const (
	Submitted EntryKind = iota // a new proposal, with what has come of it so far
	Reviewed                   // a reviewer's decision on a pending proposal
	Settled                    // the later fate of a proposal that was open
	Delivered                  // an effect's result
)

// Entry is one line of the audit trail. A later entry may carry a proposal
// further; none is ever changed or taken back (INV-A2).
type Entry struct {
	Kind     EntryKind
	Proposal Proposal // unless Delivered
	Effect   Effect   // if Delivered
	Result   Result   // if Delivered
}

func (r *Runtime[S]) record(kind EntryKind, p *Proposal) {
	if r.options.Record == nil || r.err != nil {
		return
	}
	r.entry.Kind, r.entry.Proposal = kind, *p
	r.halt(r.options.Record(&r.entry))
}

// Apply repeats the cause of a recorded entry. Entries that only follow from
// others are passed over, as the Runtime records them afresh. Decisions are
// made again, not copied: compare the new record with the old to verify it.
func (r *Runtime[S]) Apply(e *Entry) error {
	switch {
	case e.Kind == Submitted && e.Proposal.By != ByHost:
		r.Submit(e.Proposal.By, e.Proposal.Intent)
	case e.Kind == Reviewed:
		_, err := r.Resolve(e.Proposal.ID, e.Proposal.Status == Approved, e.Proposal.Policy)
		return err
	case e.Kind == Delivered:
		return r.Deliver(e.Effect.ID, e.Result)
	}
	return r.err
}
