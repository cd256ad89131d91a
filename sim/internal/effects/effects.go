// Package effects carries out what an actor's mechanisms ask for. Each folder beneath this
// one serves the mechanism of the same name under actor/, and [New] lists them.
//
// A handler gets a snapshot of the actor and the few services that its constructor names.
// It changes nothing in the actor: its result is recorded, and comes back as an action.
// Whatever a handler keeps between calls is a cache of the World and the run's content,
// so a fork or a resumed run starts with none.
package effects

import (
	"errors"
	"slices"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/effects/bootstrap"
	"github.com/orrery/orrery/sim/internal/effects/contextwindow"
	"github.com/orrery/orrery/sim/internal/effects/dream"
	"github.com/orrery/orrery/sim/internal/effects/hooks"
	"github.com/orrery/orrery/sim/internal/effects/lessons"
	"github.com/orrery/orrery/sim/internal/effects/lexicon"
	"github.com/orrery/orrery/sim/internal/effects/memory"
	"github.com/orrery/orrery/sim/internal/effects/monologue"
	"github.com/orrery/orrery/sim/internal/effects/perceive"
	"github.com/orrery/orrery/sim/internal/effects/preconscious"
	"github.com/orrery/orrery/sim/internal/effects/think"
	"github.com/orrery/orrery/sim/internal/effects/tools"
	"github.com/orrery/orrery/sim/internal/host"
)

// Config is what the handlers need to know of a run.
type Config struct {
	Nexus nexus.Options // its Dir is empty for a memory in RAM
	Mind  think.Config
	Tools tools.Config
	Tape  *host.Tape
}

// Set is a run's handlers, with the services that the engine also uses.
type Set struct {
	Texts   *host.Texts
	Models  *host.Models
	Waiter  *host.Waiter
	Memory  *memory.Store
	Tools   *tools.Runner
	Thinker *think.Thinker
	Lexicon *lexicon.Reader
	Context *contextwindow.Window

	Handlers []host.Handler
}

// New makes the handlers. Each model, and the Nexus, is loaded only when first needed.
func New(c Config, texts *host.Texts, chatModels *chat.Models) *Set {
	waiter := &host.Waiter{}
	models := &host.Models{Models: chatModels, Contents: texts.Store, Waiter: waiter, Tape: c.Tape}
	words := lexicon.NewReader(texts, models)
	texts.Understand = words.Understand
	store := memory.NewStore(texts, c.Nexus)
	perceiver := perceive.New(texts, words)
	c.Tools.Tape = c.Tape
	runner := tools.NewRunner(c.Tools, texts, store, perceiver, waiter)
	window := contextwindow.New(texts, models)
	thinker := think.New(c.Mind, texts, models, runner, window)

	return &Set{texts, models, waiter, store, runner, thinker, words, window, slices.Concat(
		perceiver.Handlers(),
		store.Handlers(),
		bootstrap.Handlers(texts, store),
		monologue.Handlers(texts, models, c.Mind.Premise, c.Mind.Plain),
		preconscious.Handlers(texts, models, store),
		thinker.Handlers(),
		runner.Handlers(),
		window.Handlers(),
		hooks.Handlers(texts, models, store, words),
		lessons.Handlers(texts, store),
		dream.Handlers(texts, models, store),
		words.Handlers(),
	)}
}

// HandlerName says what does a kind of effect, for the trace.
func (s *Set) HandlerName(kind string) string {
	for _, h := range s.Handlers {
		if h.Kind == kind {
			return h.By()
		}
	}
	return ""
}

// DropCaches forgets all that the handlers have read of the content. Call it after erasing some.
func (s *Set) DropCaches() {
	s.Memory.DropCaches()
	s.Lexicon.DropCaches()
	s.Context.DropCaches()
}

// Close frees the models, the mind's program, the tool servers, the Nexus and the content.
func (s *Set) Close() error {
	s.Tools.Close()
	return errors.Join(s.Thinker.Close(), s.Memory.Close(), s.Texts.Reader.Close(), s.Texts.Close())
}
