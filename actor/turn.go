package actor

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// A turn is the part of a pulse in which the language mind is briefed, answers, and has its calls decided.

type mindParams struct {
	Enabled bool   `yaml:"enabled" default:"true" doc:"brief the language mind and let it answer; without it the actor feels and remembers, and says nothing"`
	Idle    string `yaml:"idle" default:"emergence" oneof:"never,emergence,always" doc:"which pulses with no event a model is asked on; emergence adds alarms, and always costs about 28 more calls after each conversation"`
	Chain   int64  `yaml:"chain" default:"16" range:"0,1000" unit:"turns" doc:"how often in a row the mind may go on from its own tools' results, with nothing new from outside"`
	Calls   int64  `yaml:"calls" default:"8" range:"1,64" doc:"calls that the Authority approves from one answer"`
	// A thought is private, so this is not the default.
	PlainReplies bool `yaml:"plain_replies" default:"false" doc:"when a model answers a message with text and no call, propose that text as the reply; for models that cannot call tools"`
}

// The actions of a turn, in their order.
const (
	BeginTurn         = "beginTurn"
	ReceiveKeyphrases = "receiveKeyphrases"
	MissKeyphrases    = "missKeyphrases"
	ReceiveAwareness  = "receiveAwareness"
	MissAwareness     = "missAwareness"
	ReceiveAnswer     = "receiveAnswer"
	MissAnswer        = "missAnswer"
	CallTool          = "callTool" // takes the waiting [Call]
	NoteCall          = "noteCall" // takes the id of the proposal that has started a tool
	ReceiveOutcome    = "receiveOutcome"
	MissOutcome       = "missOutcome"
	CloseCall         = "closeCall" // takes a [Step]
	NoteUse           = "noteUse"
	EndTurn           = "endTurn"
	ExtendContext     = "extendContext"
	CompressContext   = "compressContext"
	ReceiveSummary    = "receiveSummary"
	MissContext       = "missContext"
)

// The effects of a turn.
const (
	EffectKeyphrases = "keyphrases"       // takes a [Cue], and gives [Keyphrases]
	EffectBrief      = "preconscious"     // takes a [Stirring], and gives [Awareness]
	EffectThink      = "think"            // takes a [Brief], and gives an [Answer]
	EffectTool       = "tool"             // takes an [Errand], and gives an [Outcome]
	EffectNoteUse    = "nexus.noteUse"    // takes a [Use], and gives [BeliefNews]
	EffectExtend     = "context.extend"   // takes a [Turn], and gives a [Context]
	EffectCompress   = "context.compress" // takes a [Compression], and gives a [Context]
)

func turnActions() []action {
	const clock, mind, host = world.ByClock, world.ByMind, world.ByHost
	define := func(name string, by world.Role, description string, during stage, reduce func(*draft, []byte) error) action {
		return action{Name: name, Description: description, By: by, Guard: at(during), Reduce: reduce}
	}
	return []action{
		{Name: BeginTurn, Description: "find the keyphrases of what is new", By: clock, Guard: (*State).cannotTakeTurn, Reduce: beginTurn},
		define(ReceiveKeyphrases, host, "let each keyphrase pull on beliefs and memories", priming, world.Takes(receiveKeyphrases)),
		define(MissKeyphrases, host, "go on without keyphrases", priming, missing(receiveKeyphrases)),
		define(ReceiveAwareness, host, "brief the mind", briefing, world.Takes(receiveAwareness)),
		define(MissAwareness, host, "brief the mind on the events alone", briefing, missing(receiveAwareness)),
		define(ReceiveAnswer, host, "take the mind's thought and calls", asking, world.Takes(receiveAnswer)),
		define(MissAnswer, host, "go on without an answer", asking, missing(receiveAnswer)),
		{Name: CallTool, Description: "use a tool", By: mind, Guard: callIsWaiting, Reduce: callTool},
		define(NoteCall, clock, "note which proposal the tool runs for", calling, world.Takes(noteCall)),
		define(ReceiveOutcome, host, "take a tool's result", calling, world.Takes(receiveOutcome)),
		define(MissOutcome, host, "go on without it", calling, missing(receiveOutcome)),
		{Name: CloseCall, Description: "note the fate of a call that ran no tool", By: clock, Guard: callIsWaiting, Reduce: world.Takes(closeCall)},
		define(NoteUse, clock, "note what the mind was shown, and what it used", acting, noteUse),
		define(EndTurn, clock, "remember the thought, and add the turn to the context", acted, endTurn),
		define(ExtendContext, host, "take the longer context", keeping, world.Takes(extendContext)),
		define(CompressContext, clock, "turn the older turns into a recollection", crowded, compressContext),
		define(ReceiveSummary, host, "take the shorter context", compressing, world.Takes(receiveSummary)),
		{Name: MissContext, Description: "keep the context as it was", By: host, Guard: awaitsContext, Reduce: changes(missContext)},
	}
}

// missing carries a turn on after an effect has failed, as if it had given nothing.
func missing[In any](receive func(*draft, In) error) func(*draft, []byte) error {
	return func(d *draft, _ []byte) error {
		noteFailure(&d.State)
		var nothing In
		return receive(d, nothing)
	}
}

// mindState is what the language mind's turns keep in the World. Its slices are replaced, never written.
type mindState struct {
	Born  int64
	Turns uint64 // begun
	Taken uint64 // the pulse of the latest
	Chain int64  // turns since the last that no result of its own led to

	News    []News // that the mind has yet to be shown
	Alarm   bool   // a crisis set this pulse off
	Request uint64 // the latest words, until they are replied to
	Latest  News   // the latest words, which a reply answers unless it names others
	Thought uint64 // the latest

	Context  contextState
	Notes    []Memo
	NoteLast uint32 // the highest number given to a note
	Toolsets []toolsetChoice
	Barred   []bar
	Untold   []string // the elements shown that the Nexus has yet to hear of

	// Of this pulse's turn.
	Cue     Cue
	Pulled  []Recall // by its keyphrases
	Shown   []Shown
	Answer  Answer
	Steps   []Step
	Running uint64 // the proposal whose tool is at work
}

// News is an event, or the result of a call.
type News struct {
	Content uint64
	Own     bool     // it is the result of the actor's own call
	ID      uint64   // what the ledger knows a message by
	Named   []uint64 // the ids in its text
}

// Cue is what a turn is about.
type Cue struct {
	Time      int64
	Seed      uint64 // selects the projection
	News      []News
	Responded []Response // the ledger's entries for the ids in the news
	Alarm     bool
	Reminders []uint64 // the notes that have just come due
	Request   uint64   // the words that await a reply, or zero
	Thought   uint64   // the mind's latest, or zero
}

// Brief is what a briefing is made from.
type Brief struct {
	Cue
	Dice     uint64
	Context  Context
	Window   int64
	Shown    []Shown
	Latest   News
	Toolsets Toolsets
	Actions  []string // available to the mind

	PlainReplies bool
}

// Answer is what the Host makes of a mind's answer.
type Answer struct {
	Thought Remark // its Content is zero if there was none
	Calls   []Call
	Used    []uint32 // which of the items shown it draws on
	Tokens  int64    // of the briefing; zero if the mind failed
}

// Remark is a text of the actor's own that becomes a memory.
type Remark struct {
	Content  uint64
	Position [8]float32 // its embedding, projected
}

// Turn is a finished turn.
type Turn struct {
	Cue
	State   string // of the pulse, as [State.PulseState] gives it
	Context Context
	Window  int64
	Shown   []Shown
	Answer  Answer
	Steps   []Step // one for each call
}

func (s *State) cannotTakeTurn() string {
	switch {
	case !s.params().Mind.Enabled:
		return "the language mind is switched off"
	case s.pulse.Stage != thinking || s.mind.Taken == s.pulse.Count:
		return "no pulse is at that stage"
	}
	return ""
}

// turnDue reports whether there is something that any mind should be shown.
func (s *State) turnDue() bool {
	return (len(s.mind.News) > 0 || s.reminderDue()) && s.cannotTakeTurn() == ""
}

// MayMuse reports whether a mind that can think without an event may have this pulse's turn, by [BeginTurn].
func (s *State) MayMuse() bool {
	if s.pulse.Fresh {
		return false // with results past the chain's end
	}
	switch s.params().Mind.Idle {
	case "always":
		return s.cannotTakeTurn() == ""
	case "emergence":
		return (s.mind.Alarm || s.PulseState() == emergence) && s.cannotTakeTurn() == ""
	}
	return false
}

// hear queues an input from outside for the mind.
func (s *State) hear(p *Percept) {
	if !s.params().Mind.Enabled {
		return
	}
	news := News{Content: p.Content, ID: p.ID, Named: p.Named}
	s.mind.News, s.mind.Chain = append(slices.Clip(s.mind.News), news), 0
	if p.Origin == FromWords {
		s.mind.Request, s.mind.Latest = p.Content, news
	}
}

func beginTurn(d *draft, _ []byte) error {
	s := &d.State
	s.think()
	m := &s.mind
	if m.Context.Head == 0 {
		s.openContext()
	}
	m.Cue = Cue{
		Time: s.clock.Time, Seed: s.request(0).Seed, News: m.News, Responded: s.responded(m.News),
		Alarm: m.Alarm, Reminders: s.remind(), Thought: m.Thought,
	}
	// A request stays open for as long as the mind is at work on it.
	if !slices.ContainsFunc(m.News, func(n News) bool { return n.Own || n.Content == m.Request }) {
		m.Request, m.Chain = 0, 0
	}
	m.Cue.Request = m.Request
	m.Turns, m.Taken, m.Chain, m.News = m.Turns+1, s.pulse.Count, m.Chain+1, nil
	if p := s.params(); !p.Gravity.Enabled || !p.Preconscious.Enabled {
		return receiveKeyphrases(d, Keyphrases{})
	}
	s.pulse.Stage = priming
	d.Declare(world.Effect{Kind: EffectKeyphrases, Request: world.Marshal(m.Cue), Then: ReceiveKeyphrases, Else: MissKeyphrases})
	return nil
}

func receiveAwareness(d *draft, awareness Awareness) error {
	s := &d.State
	s.think()
	m := &s.mind
	s.pulse.Stage, m.Shown = asking, awareness.Shown
	brief := Brief{
		Cue: m.Cue, Dice: exact.NewStream(s.config.Seed, "mind.dice").Uint64(uint64(m.Cue.Time)),
		Context: m.Context.Context, Window: s.params().Context.Window, Shown: m.Shown, Latest: m.Latest, Toolsets: s.toolsets(),
		PlainReplies: s.params().Mind.PlainReplies,
	}
	for _, a := range s.config.choices {
		if a.Guard(s) == "" && s.forbidden(a.Name) == "" {
			brief.Actions = append(brief.Actions, a.Name)
		}
	}
	d.Declare(world.Effect{Kind: EffectThink, Request: world.Marshal(brief), Then: ReceiveAnswer, Else: MissAnswer})
	return nil
}

func receiveAnswer(d *draft, answer Answer) error {
	s := &d.State
	s.think()
	s.pulse.Stage, s.mind.Answer = acting, answer
	s.mind.Thought = cmp.Or(answer.Thought.Content, s.mind.Thought)
	return nil
}

// endTurn also draws attention halfway from the input to the thought.
func endTurn(d *draft, _ []byte) error {
	s := &d.State
	s.think()
	m := &s.mind
	if thought := m.Answer.Thought; thought.Content != 0 {
		place := remember(d, thought.Content, thought.Position, FromThought)
		s.attention.Target = s.attention.Target.Plus(1, place).Times(0.5)
	}
	s.pulse.Stage = keeping
	turn := Turn{m.Cue, s.PulseState(), m.Context.Context, s.params().Context.Window, m.Shown, m.Answer, m.Steps}
	d.Declare(world.Effect{Kind: EffectExtend, Request: world.Marshal(turn), Then: ExtendContext, Else: MissContext})
	return nil
}

// remember stores a text as a memory, with the state in which it came, and returns its place.
func remember(d *draft, content uint64, projected [8]float32, origin Origin) num.Vec {
	s, p := &d.State, d.State.params()
	place := s.space.Place(&p.Gravity, projected)
	memory := manifold.Point{
		Kind: manifold.Memory, Key: content, Content: content, Tick: s.clock.Tick, Touched: s.pulse.Count,
		Position: place.Narrow(), Strength: origin.importance(), Encoded: s.somatic(),
	}
	memory.Warm(s.pulse.Count)
	edit := s.space.Memories.Edit(s.pulse.Count)
	edit.Put(memory)
	d.Patch(editField{edit})
	if p.Memory.Enabled {
		d.Declare(world.Effect{Kind: EffectObserve, Request: world.Marshal(s.request(content)), Then: ReceiveBeliefs, Else: NoteFailure})
	}
	return place
}

// detach gives m slices of its own.
func (m *mindState) detach() {
	codec := world.NewCodec[mindState]()
	*m, _ = codec.Decode(codec.Append(nil, m)) // the codec reads what it wrote
}
