package actor

import (
	"math"

	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/sim/world"
)

type contextParams struct {
	Compress  bool    `yaml:"compress" default:"true" doc:"turn older turns into a recollection; without it the context grows until sleep"`
	Window    int64   `yaml:"window" default:"8192" range:"256,10000000" unit:"tokens" doc:"how much the model can read at once"`
	Threshold float64 `yaml:"threshold" default:"0.5" range:"0.05,1" doc:"share of the window from which the context is compressed"`
	Emergency float64 `yaml:"emergency" default:"0.8" range:"0.05,1" doc:"share from which it is compressed even when that has stopped paying"`
	Drift     float64 `yaml:"drift" default:"1.5" range:"0,1000" doc:"how far attention may move from where the context began before it is compressed"`
	Keep      float64 `yaml:"keep" default:"0.1" range:"0.01,0.25" doc:"share of the window for the latest turns, which stay whole; the recollection gets as much"`
}

// Context is what the mind is shown of the turns since waking. The turns are a
// chain in the content store, so the World holds only its end.
type Context struct {
	Head     uint64 // the handle of the latest turn, or zero
	Summary  uint64 // the handle of the recollection of those before the first, or zero
	Identity uint64 // the handle of the heaviest premise when it began

	Turns                 uint32
	Tokens, SummaryTokens int64
}

type contextState struct {
	Context
	Origin num.Vec // where attention was when it began, or was last compressed
	Prompt int64   // tokens that the next briefing will take, about
	Feeble uint8   // compressions in a row that saved under a tenth
}

// Compression asks for a shorter context.
type Compression struct {
	Time    int64
	Trigger string // "tokens", "drift" or "emergency"
	Context Context
	Window  int64
	Keep    int64 // tokens
}

// openContext starts a session. A premise that has overtaken the last becomes the identity here.
func (s *State) openContext() {
	s.mind.Context = contextState{Context: Context{Identity: s.HeaviestPremise()}, Origin: s.attention.Position}
}

// endContext is for sleep: what is not remembered by then is gone. The scratchpad stays.
func (s *State) endContext() {
	m := &s.mind
	m.Context, m.News, m.Request, m.Thought, m.Barred = contextState{}, nil, 0, 0, nil
}

func extendContext(d *draft, longer Context) error {
	s := &d.State
	s.think()
	c := &s.mind.Context
	c.Prompt = max(c.Prompt, s.mind.Answer.Tokens) + longer.Tokens - c.Tokens
	s.pulse.Stage, c.Context = thinking, longer
	return nil
}

func (p *contextParams) share(of float64) int64 { return int64(num.Mul(of, float64(p.Window))) }

// compressionDue names the trigger that holds, or gives "". None does until there
// is as much to compress as to keep, and after two feeble tries only an emergency does.
func (s *State) compressionDue() string {
	p, c := &s.params().Context, &s.mind.Context
	drift := s.attention.Position.Minus(c.Origin)
	switch {
	case !p.Compress || c.Turns < 2 || c.Tokens < 2*p.share(p.Keep):
		return ""
	case c.Prompt > p.share(p.Emergency):
		return "emergency"
	case c.Feeble >= 2:
		return ""
	case c.Prompt > p.share(p.Threshold):
		return "tokens"
	case math.Sqrt(drift.Dot(drift))*s.space.Expansion(&s.params().Gravity) > p.Drift:
		return "drift"
	}
	return ""
}

func compressContext(d *draft, _ []byte) error {
	s, p := &d.State, &d.State.params().Context
	s.think()
	s.pulse.Stage = compressing
	request := Compression{s.clock.Time, s.compressionDue(), s.mind.Context.Context, p.Window, p.share(p.Keep)}
	d.Declare(world.Effect{Kind: EffectCompress, Request: world.Marshal(request), Then: ReceiveSummary, Else: MissContext})
	return nil
}

func receiveSummary(d *draft, shorter Context) error {
	s := &d.State
	s.think()
	c := &s.mind.Context
	saved := c.Tokens + c.SummaryTokens - shorter.Tokens - shorter.SummaryTokens
	if c.Feeble = min(c.Feeble+1, 2); 10*saved >= c.Prompt {
		c.Feeble = 0
	}
	shorter.Identity = s.HeaviestPremise()
	s.pulse.Stage, c.Context, c.Origin, c.Prompt = between, shorter, s.attention.Position, c.Prompt-saved
	return nil
}

func awaitsContext(s *State) string {
	return unless(s.pulse.Stage == keeping || s.pulse.Stage == compressing, "no pulse is at that stage")
}

func missContext(s *State) {
	noteFailure(s)
	s.think()
	if s.pulse.Stage == keeping {
		s.pulse.Stage = thinking
		return
	}
	s.pulse.Stage, s.mind.Context.Feeble = between, min(s.mind.Context.Feeble+1, 2)
}
