package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/upkeep"
)

type (
	// Watch is standing attention to a change, or to silence until a deadline. Maintain fires it.
	Watch = upkeep.Watch
	// Condition says what a Watch waits for: a speaker, words, a subject, a predicate or an element.
	Condition = upkeep.Condition
)

// Watches lists the watches, oldest first.
func (n *Nexus) Watches(ctx context.Context) ([]Watch, error) { return n.keeper().Watches(ctx) }

// Watch arms a new watch on what is committed from now on.
func (n *Nexus) Watch(ctx context.Context, now time.Time, w Watch) (Watch, error) {
	return n.keeper().Watch(ctx, now, w)
}

// Rearm lets a watch fire once more, with a new deadline unless due is zero.
func (n *Nexus) Rearm(ctx context.Context, now time.Time, watch string, due time.Time) (Watch, error) {
	return n.keeper().Rearm(ctx, now, watch, due)
}

// Disarm stops a watch.
func (n *Nexus) Disarm(ctx context.Context, now time.Time, watch string) (Watch, error) {
	return n.keeper().Disarm(ctx, now, watch)
}

// Decide records what is done about a fired watch: "act", "ask", "defer" or
// "silence". A firing itself permits nothing. Only defer takes until, when Resume shows it again.
func (n *Nexus) Decide(ctx context.Context, now time.Time, watch, decision, reason string, until time.Time) (Watch, error) {
	return n.keeper().Decide(ctx, now, watch, decision, reason, until)
}
