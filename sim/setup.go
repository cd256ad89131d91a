package sim

import (
	"context"
	"io"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/sim/internal/effects/lexicon"
	"github.com/orrery/orrery/sim/internal/effects/tools"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/setup"
)

// What a run is made from.
type (
	// Setup is a resolved scenario: all that a run needs beside its events.
	Setup = setup.Setup
	// Settings are the parameters that --set reaches: the actor's, and the run's own.
	Settings = setup.Settings
	// Sensor says what the readings of one sensor mean.
	Sensor = setup.Sensor
	// Review is a decision that a scenario makes in a reviewer's place.
	Review = lexicon.Review
	// Request is a program to start, or an address to send to, that a scenario names.
	Request = trust.Request
	// Options say how a run is carried out.
	Options = engine.Options
)

// The tools that a scenario gives its actor.
type (
	// Equipment lists them, with the actor's grants.
	Equipment = tools.Equipment
	// SimulatedTool is a tool whose results a scenario spells out.
	SimulatedTool = tools.SimulatedTool
	// ToolParameter is an argument of a simulated tool.
	ToolParameter = tools.ToolParameter
	// ToolResult is one thing that a simulated tool may give.
	ToolResult = tools.ToolResult
	// ToolServer is a Model Context Protocol server.
	ToolServer = tools.ToolServer
)

// Default returns the setup of an actor with every parameter at its default.
func Default() Setup { return Setup{Seed: 1, Settings: params.Defaults[Settings]()} }

// Readings lets many engines share one embedder, which then reads each text once.
// The zero value is ready, and safe for concurrent use.
type Readings = host.Shared

// Vectors embeds texts as an engine with some settings would. Downloads are told to log, which may be nil.
func Vectors(ctx context.Context, shared *Readings, settings *Settings, texts []string, log io.Writer) ([][]float32, error) {
	reader, err := host.NewReader(settings.Models.Embedder, models.Options{Device: settings.Models.Device, Log: log}, shared)
	if err != nil {
		return nil, err
	}
	return reader.Embed(ctx, texts)
}

// Ledger holds the calls of several engines to one budget.
type Ledger = chat.Ledger

// NewLedger returns a ledger with the budget of some settings, and nothing spent.
func NewLedger(settings *Settings) *Ledger { return chat.NewLedger(settings.Models.Budget) }

// ModelUse sums the calls of one language model in one role, or names the role's stand-in.
type ModelUse = chat.Tally

// ErrBudget is wrapped by the error of [Engine.Tick] once a limit under models.budget
// is reached, or a call has not fitted it. That tick has not begun, so the run is whole.
var ErrBudget = chat.ErrBudget

// What the models and mind.command answered in a run that has no journal.
type (
	// Tape keeps their answers. Its zero value records, and [Playback] gives one that takes their place.
	Tape = host.Tape
)

// Playback returns a tape that gives some answers again, in order.
func Playback(tapes ...*Tape) *Tape { return host.Playback(tapes...) }
