package actor

import "github.com/orrery/orrery/actor/internal/manifold"

// Category is one of Helix's seven kinds of belief.
type Category uint8

// The outer tier forms as the actor goes, and the inner tier at night.
const (
	Propositions Category = iota // "X is Y"
	Premises                     // "I am…", "If…"
	Preferences                  // "I prefer…", "I value…"

	People   // "Name is…"
	Skills   // "To goal: steps"
	Desires  // "I hope…", "I aim…"
	Concepts // "X represents Y"
)

// Categories lists their names, by Category.
var Categories = [...]string{"propositions", "premises", "preferences", "people", "skills", "desires", "concepts"}

func (c Category) String() string { return Categories[c] }

// Inner reports whether the category is of the inner tier, Layer 2.
func (c Category) Inner() bool { return c >= People }

// Held is a belief as the manifold mirrors it.
type Held struct {
	Content, Assertion uint64
	Subject            uint64 // the handle of the name of what it is about, or zero
	Category           Category
	Archived           bool
	Tick               uint64 // when it was formed

	Mass, Strength, Confidence, Stability float64
	Verifications                         uint32
	Omega, Strain                         float64 // when it was formed
}

// BeliefPoints is how many points the belief field has. It never falls.
func (s *State) BeliefPoints() int { return len(s.space.Beliefs.Points()) }

// Held returns the belief with a number below BeliefPoints, or false if that point is a subject's centroid.
func (s *State) Held(number int) (Held, bool) {
	p := &s.space.Beliefs.Points()[number]
	return Held{
		Content: p.Content, Assertion: p.Assertion, Subject: p.Cluster &^ centroidKey(0), Category: Category(p.Category),
		Archived: p.Archived, Tick: p.Tick, Mass: p.Mass(), Strength: float64(p.Strength), Confidence: float64(p.Confidence),
		Stability: float64(p.Stability), Verifications: p.Verifications, Omega: float64(p.Encoded.Omega), Strain: float64(p.Encoded.Strain),
	}, p.Kind == manifold.Belief
}

// HeaviestPremise returns the handle of the premise with the most mass, the earliest among equals, or zero.
func (s *State) HeaviestPremise() uint64 { return s.learning.Premise }

// weighPremises finds the heaviest premise, as it will be after an edit.
func (s *State) weighPremises(edit *manifold.Edit) {
	var most float64
	s.learning.Premise = 0
	weigh := func(p *manifold.Point) {
		if Category(p.Category) != Premises || p.Kind != manifold.Belief {
			return
		}
		if now, _ := edit.Get(p.Key); !now.Archived && now.Mass() > most {
			s.learning.Premise, most = now.Content, now.Mass()
		}
	}
	for _, points := range [][]manifold.Point{s.space.Beliefs.Points(), edit.Points()} {
		for i := range points {
			weigh(&points[i])
		}
	}
}
