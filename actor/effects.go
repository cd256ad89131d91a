package actor

// The effects that the actor declares. Each takes a [Request].
const (
	EffectPerceive  = "perceive"       // gives a [Percept]
	EffectObserve   = "nexus.observe"  // gives [BeliefNews]
	EffectInstil    = "nexus.instil"   // gives [BeliefNews]
	EffectMaintain  = "nexus.maintain" // takes a [Night], and gives a [Dream]
	EffectRecall    = "nexus.recall"   // gives a [MemoryContext]
	EffectMonologue = "monologue"      // takes a [Prompt], and gives a [Monologue]
)

// Request asks the Host to do something with a piece of content.
type Request struct {
	Content uint64 // the handle of the text, or zero
	Time    int64  // nanoseconds since 1970
	Seed    uint64 // selects the projection
}

func (s *State) request(content uint64) Request {
	return Request{content, s.clock.Time, uint64(s.params().Gravity.Projection)}
}

// noteFailure tells the Sentinel that an effect failed. The runtime keeps the error itself.
func noteFailure(s *State) { s.sentinel.Trouble(&s.params().Sentinel, true) }
