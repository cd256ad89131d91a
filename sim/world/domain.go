package world

// Domain is a kind of World. S is its small state, which is copied for every
// action. Large collections hang off it by pointer and change only by [Patch].
type Domain[S any] struct {
	Actions    []Action[S]
	Invariants []Invariant[S]
	// Encode appends the canonical form of the small state, and a digest of each
	// large collection. Equal states must give equal bytes.
	Encode func(dst []byte, s *S) []byte
}

// Role is who makes a proposal. Roles are bits, so that an action can admit several.
type Role uint8

// The roles.
const (
	ByClock  Role = 1 << iota // the scheduler
	BySensor                  // an event from outside
	ByMind                    // a reasoner, through [Runtime.Consult]
	ByHost                    // an effect's result, through [Runtime.Deliver]
	ByHuman                   // an operator
)

func (r Role) String() string {
	switch r {
	case ByClock:
		return "clock"
	case BySensor:
		return "sensor"
	case ByMind:
		return "mind"
	case ByHost:
		return "host"
	case ByHuman:
		return "human"
	}
	return "unknown"
}

// Action is one permitted change of state.
type Action[S any] struct {
	Name        string
	Description string
	By          Role // who may propose it
	// Guard says why the action is unavailable, or "" when it is available. It may be nil.
	Guard func(s *S) string
	// Reduce must be a pure function of the draft and the input. Nil changes nothing.
	Reduce func(d *Draft[S], input []byte) error
}

// Takes adapts a reducer with a typed input. Make that input with [Marshal].
func Takes[S, In any](reduce func(*Draft[S], In) error) func(*Draft[S], []byte) error {
	codec := NewCodec[In]()
	return func(d *Draft[S], input []byte) error {
		in, err := codec.Decode(input)
		if err != nil {
			return err
		}
		return reduce(d, in)
	}
}

// Invariant is a constraint on every change. An action that breaks one fails,
// and leaves the state as it was.
type Invariant[S any] struct {
	Name  string
	Check func(action string, before, after *S) error
}

// Draft is what a reducer hands back: the next small state, patches to the
// large collections, and the effects that it wants.
type Draft[S any] struct {
	State   S
	patches []Patch[S]
	effects []Effect
}

// Patch is a change to a large collection.
type Patch[S any] interface {
	// Check may refuse the patch. It sees the collections as they were before
	// any patch of the same action.
	Check(s *S) error
	// Apply makes the change. It cannot fail, so an action is whole or absent.
	Apply(s *S)
}

// Patch asks for a change to a large collection.
func (d *Draft[S]) Patch(p Patch[S]) { d.patches = append(d.patches, p) }

// Declare asks the Host for an effect.
func (d *Draft[S]) Declare(e Effect) { d.effects = append(d.effects, e) }

func (a *Action[S]) unavailable(s *S) string {
	if a.Guard == nil {
		return ""
	}
	return a.Guard(s)
}
