package store

import (
	"cmp"
	"math"
	"slices"
)

// BaselinePolicy is the one projection policy. Other numbers than those below
// would need another id.
const BaselinePolicy = "kip:policy:baseline"

const (
	sufficient         = 0.7 // a side this strong wins, if the other is not material
	material           = 0.3
	unstatedConfidence = 0.5
	scoreSemantics     = "normalized_support_not_probability"
)

var baseline = Policy{ID: BaselinePolicy, Version: "1"}

func verdict(support, opposition float64) string {
	switch {
	case support >= material && opposition >= material:
		return Contested
	case support >= sufficient:
		return Accepted
	case opposition >= sufficient:
		return Rejected
	}
	return Uncertain
}

func uncertainty(status string) Uncertainty {
	switch status {
	case Insufficient:
		return Uncertainty{"unknown", []string{"no_eligible_assertions"}}
	case Uncertain:
		return Uncertainty{"high", []string{"below_threshold"}}
	case Contested:
		return Uncertainty{"high", []string{"material_disagreement"}}
	}
	return Uncertainty{"low", []string{}}
}

// weigh scores one side. Assertions are grouped, transitively, when they share
// an actor or any Evidence or Assertion in their lineage; each group weighs its
// highest confidence, and the side scores 1 − ∏(1 − weight).
func (s *slot) weigh(assertions []*Element) (Side, error) {
	slices.SortFunc(assertions, func(a, b *Element) int { return cmp.Compare(a.ID, b.ID) })
	side := Side{ScoreSemantics: scoreSemantics, Assertions: []ID{}, Groups: []Group{}}
	groups := make(partition, len(assertions))
	members := make([]Group, len(assertions))
	holder := map[ID]int{} // the first Assertion to have each actor or source
	for i, a := range assertions {
		groups[i] = i
		member, shared, err := s.alone(a)
		if err != nil {
			return side, err
		}
		members[i], side.Assertions = member, append(side.Assertions, a.ID)
		for _, id := range shared {
			if j, held := holder[id]; held {
				groups.join(i, j)
			} else {
				holder[id] = i
			}
		}
	}
	for i, member := range members {
		if first := groups.find(i); first != i {
			g := &members[first]
			g.Weight = max(g.Weight, member.Weight)
			g.Assertions, g.Actors, g.Roots = append(g.Assertions, member.Assertions...), append(g.Actors, member.Actors...), append(g.Roots, member.Roots...)
		}
	}
	doubt := 1.0
	for i, g := range members {
		if groups.find(i) == i {
			slices.Sort(g.Actors)
			slices.Sort(g.Roots)
			g.Actors, g.Roots = slices.Compact(g.Actors), slices.Compact(g.Roots)
			side.Groups = append(side.Groups, g)
			doubt = float64(doubt * (1 - g.Weight)) // the conversion forbids a fused subtraction below
		}
	}
	// Rounded, so that 0.7 reaches the threshold 0.7 however it was arrived at.
	side.Score = math.Round((1-doubt)*1e12) / 1e12
	return side, nil
}

// alone returns an Assertion as a group of one, and what it could share with others.
func (s *slot) alone(a *Element) (g Group, shared []ID, err error) {
	actor, err := s.view.Canonical(a.AssertedBy)
	if err != nil {
		return g, nil, err
	}
	if _, known := s.lineage.parents[a.ID]; !known {
		if err := s.lineage.know(a); err != nil {
			return g, nil, err
		}
	}
	ancestry, err := s.lineage.closure(a.ID)
	if err != nil {
		return g, nil, err
	}
	g = Group{Weight: unstatedConfidence, Assertions: []ID{a.ID}, Actors: []ID{actor}}
	if a.Confidence != nil {
		g.Weight = *a.Confidence
	}
	g.Roots, err = s.lineage.roots(ancestry)
	shared = slices.DeleteFunc(ancestry, func(id ID) bool { return id.Kind() != Evidence && id.Kind() != Assertion })
	return g, append(shared, actor), err
}

// partition is a union-find whose sets are named by their least members.
type partition []int

func (p partition) find(i int) int {
	for p[i] != i {
		p[i] = p[p[i]]
		i = p[i]
	}
	return i
}

func (p partition) join(i, j int) {
	i, j = p.find(i), p.find(j)
	p[max(i, j)] = min(i, j)
}
