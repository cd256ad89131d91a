package engine

import (
	"context"
	"io"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

// Options say how a run is carried out. Only the first group can change its result.
type Options struct {
	Mind     mind.Mind  // nil for mind.command, or else the model in models.main, or else [mind.Builtin]
	Reflexes actor.Mind // proposes from the state alone, after the mind; nil for the built-in ones
	Tools    []mind.Tool
	// Say delivers what reply and send_message say; nil only records it. With it, send_message needs a grant.
	Say func(context.Context, mind.Utterance) error
	// Experiment keeps a run from touching the outside, unless AllowOutside is set. New and Fork set it.
	Experiment, AllowOutside bool
	// TrustScenario lets a setup that is read from a folder, as by Fork and Amend, start the programs
	// and reach the addresses that it names. A folder that this user made on this machine does not need it.
	TrustScenario bool

	Backend kernels.Backend // empty for the fastest
	Threads int             // zero for all cores
	Log     io.Writer       // for the progress of downloads; may be nil

	Readings *host.Shared // shared with other engines; nil for an embedder of its own
	Ledger   *chat.Ledger // shared likewise, in place of models.budget; a live run keeps its own
	// Tape, if set, keeps what the models, mind.command and the tool servers answer, or plays that back in their place.
	// Its owner judges the mind, so the run does not fail for the mind's silence or bad replies.
	Tape *host.Tape

	// Notices are kept in the manifest, with the run's own.
	Notices []string
	// OnTick, if set, is called after each tick with the state, which it may read until it returns.
	OnTick func(*actor.State)
	// OnBriefing, if set, is called with each briefing that the mind has answered. It must change neither.
	OnBriefing func(*mind.Briefing, mind.Answer)
	// OnSaid, if set, is told all that the actor says, in an experiment too.
	OnSaid func(mind.Utterance)
	// OnEffect, if set, is told how long each effect of a batch run took.
	OnEffect func(kind string, took time.Duration)

	internals Internals
}

// Internals are the options that programs cannot set.
type Internals struct {
	Equations int  // the version to record, if not this build's
	Audit     bool // hunt for broken invariants
	Segment   int  // the journal's segment size, if not the usual
}

// InternalsOf returns them, for reading or setting.
func InternalsOf(o *Options) *Internals { return &o.internals }

// ownReflexes lets a program's reflexes see the state as programs read it.
type ownReflexes struct{ actor.Mind }

func (r ownReflexes) Propose(v world.View[mechanism.State]) []world.Intent {
	return r.Mind.Propose(actor.View{State: actor.State(v.State), Actions: v.Actions})
}
