// Package world is the Mind Protocol's governed runtime, for any domain.
//
// A [Domain] says what may happen (actions) and what must stay true
// (invariants). Nothing changes a [Runtime]'s state but a proposal: the
// Authority decides it, its reducer works on a private draft, the invariants
// are checked, and only then is the draft kept. A reducer does no IO. It
// declares effects, a [Host] runs them, and each result is recorded and comes
// back as another action. [Runtime.Seal] ends a step with a new [World], whose
// id hashes its parent's id and the state.
//
// Giving the recorded entries to [Runtime.Apply] rebuilds the same Worlds
// without a mind or a Host.
//
// A Runtime is for one goroutine.
package world
