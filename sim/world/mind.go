package world

// Mind reads a World and proposes. It can do nothing else.
type Mind[S any] interface {
	// Name goes into every output, so that a reader knows what did the thinking.
	Name() string
	Propose(View[S]) []Intent
}

// View is what a mind may see: its own copy of the state, and the actions that
// are open to it now.
type View[S any] struct {
	State   S
	Actions []Offer
}

// Can reports whether an action is among those on offer.
func (v *View[S]) Can(action string) bool {
	for i := range v.Actions {
		if v.Actions[i].Action == action {
			return true
		}
	}
	return false
}

// Consult asks a mind for intents and submits them. To prevent a self-loop, it
// does not ask while the latest news is the mind's own proposal or its results.
func (r *Runtime[S]) Consult(mind Mind[S]) []Proposal {
	if r.system.OwnTurn || r.err != nil {
		return nil
	}
	view := View[S]{State: *r.state}
	for i := range r.domain.Actions {
		if a := &r.domain.Actions[i]; a.By&ByMind != 0 && a.unavailable(r.state) == "" {
			view.Actions = append(view.Actions, Offer{Action: a.Name, Description: a.Description, Available: true, ForMind: true})
		}
	}
	intents := mind.Propose(view)
	r.auditAfterMind()
	proposals := make([]Proposal, len(intents))
	for i, intent := range intents {
		proposals[i] = r.Submit(ByMind, intent)
	}
	return proposals
}
