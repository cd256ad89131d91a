package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// slot is what is on record for a subject and predicate.
type slot struct {
	view        *View
	projection  Projection
	subject     ID
	predicate   string
	functional  bool
	candidates  []*candidate
	byObject    map[Term]*candidate
	lineage     lineage
	nextInvalid time.Time
}

// candidate is one value of a slot. Merges can give it several Propositions.
type candidate struct {
	object      Term
	proposition ID
	eligible    []*Element
	excluded    []Exclusion
}

func (v *View) newSlot(p Projection) (*slot, error) {
	if err := v.Require(PermitProject); err != nil {
		return nil, err
	}
	if p.Policy != "" && p.Policy != BaselinePolicy && p.Policy != "baseline" {
		return nil, kiperr.New(kiperr.ProjectionPolicyUnavailable, "there is no projection policy %.80q", p.Policy).WithHint("there is %q", BaselinePolicy)
	}
	if p.ValidAt.IsZero() {
		return nil, kiperr.New(kiperr.InvalidRequestEnvelope, "a projection needs the time that it is about")
	}
	var context []ID
	for _, id := range p.Context {
		same, err := v.Identity(id)
		if err != nil {
			return nil, err
		}
		context = append(context, same...)
	}
	p.Context = context
	return &slot{view: v, projection: p, byObject: map[Term]*candidate{}, lineage: lineage{v, map[ID][]ID{}}}, nil
}

// readSlot reads a slot. Given an object whose rivals cannot matter, it reads
// only that one.
func (v *View) readSlot(subject ID, predicate string, object *Term, p Projection) (*slot, error) {
	s, err := v.newSlot(p)
	if err != nil {
		return nil, err
	}
	symbol, err := v.Schema().Resolve(schema.Predicate, predicate)
	if err != nil {
		return nil, err
	}
	subjects, err := v.Identity(subject)
	if err != nil {
		return nil, err
	}
	s.subject, s.predicate, s.functional = subjects[0], symbol.Ref, symbol.Functional
	objects := []*Term{nil}
	if object != nil && !s.functional {
		objects[0] = object
		if object.ID != 0 {
			same, err := v.Identity(object.ID)
			if err != nil {
				return nil, err
			}
			objects = nil
			for _, id := range same {
				objects = append(objects, &Term{ID: id})
			}
		}
	}
	var propositions []*Element
	for _, subject := range subjects {
		for _, object := range objects {
			found, err := v.Find(Filter{Subject: subject, Predicate: s.predicate, Object: object, States: []State{Active, Archived}})
			if err != nil {
				return nil, err
			}
			propositions = append(propositions, found...)
		}
	}
	slices.SortFunc(propositions, func(a, b *Element) int { return cmp.Compare(a.ID, b.ID) })
	for _, proposition := range propositions {
		if err := s.read(proposition); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *slot) read(proposition *Element) (err error) {
	object := proposition.Object
	if object.ID != 0 {
		if object.ID, err = s.view.Canonical(object.ID); err != nil {
			return err
		}
	}
	assertions, err := s.view.Find(Filter{Proposition: proposition.ID, States: []State{Active, Archived}})
	c := s.candidate(object)
	c.proposition = cmp.Or(c.proposition, proposition.ID)
	for _, a := range assertions {
		reason := s.projection.excludes(a)
		if reason == "" || reason == "outside_valid_time" {
			if err := s.noteBounds(a); err != nil {
				return err
			}
		}
		if reason != "" {
			c.excluded = append(c.excluded, Exclusion{a.ID, reason})
		} else {
			c.eligible = append(c.eligible, a)
		}
	}
	return err
}

func (s *slot) candidate(object Term) *candidate {
	c := s.byObject[object]
	if c == nil {
		c = &candidate{object: object}
		s.byObject[object], s.candidates = c, append(s.candidates, c)
	}
	return c
}

// excludes says why an Assertion does not count, or nothing if it does.
func (p Projection) excludes(a *Element) string {
	switch {
	case a.Status == StatusRetracted, a.Status != StatusActive && !p.IncludeHistorical:
		return a.Status
	case a.State != Active && !p.IncludeHistorical:
		return string(a.State)
	case (a.Mode == ModeHypothetical || a.Mode == ModePredicted) && !p.IncludeHypothetical:
		return a.Mode
	case !a.HoldsAt(p.ValidAt):
		return "outside_valid_time"
	case slices.ContainsFunc(a.Context, func(id ID) bool { return !slices.Contains(p.Context, id) }):
		return "outside_context"
	}
	return ""
}

func (s *slot) temporal() Temporal {
	return Temporal{s.projection.ValidAt.UTC(), s.view.seq, s.nextInvalid}
}

func (s *slot) project(c *candidate) (b *Belief, err error) {
	b = &Belief{
		Proposition: c.proposition, Triple: Triple{s.subject, s.predicate, c.object}, Temporal: s.temporal(), Policy: baseline,
		Explanation: Explanation{Undecided: []ID{}, Excluded: append([]Exclusion{}, c.excluded...)},
	}
	var support, opposition []*Element
	for _, a := range c.eligible {
		switch a.Stance {
		case StanceSupport:
			support = append(support, a)
		case StanceReject:
			opposition = append(opposition, a)
		default:
			b.Explanation.Undecided = append(b.Explanation.Undecided, a.ID)
		}
	}
	rejections := len(opposition)
	for _, rival := range s.candidates {
		for _, a := range rival.eligible {
			if s.functional && rival != c && a.Stance == StanceSupport {
				opposition, b.Rivals = append(opposition, a), append(b.Rivals, rival.proposition)
			}
		}
	}
	b.Rivals = slices.Compact(b.Rivals)
	if b.Support, err = s.weigh(support); err != nil {
		return nil, err
	}
	if b.Opposition, err = s.weigh(opposition); err != nil {
		return nil, err
	}
	against := b.Opposition
	if rejections < len(opposition) {
		if against, err = s.weigh(slices.DeleteFunc(slices.Clone(opposition), func(a *Element) bool { return a.Stance != StanceReject })); err != nil {
			return nil, err
		}
	}
	b.Status, b.CandidateStatus = Insufficient, Insufficient
	if len(c.eligible) > 0 {
		b.CandidateStatus = verdict(b.Support.Score, against.Score)
	}
	if len(c.eligible)+len(opposition) > 0 {
		b.Status = verdict(b.Support.Score, b.Opposition.Score)
	}
	b.Uncertainty = uncertainty(b.Status)
	if b.Status == Contested && len(opposition) > rejections {
		b.Uncertainty.Reasons = append(b.Uncertainty.Reasons, "functional_value_conflict")
	}
	switch b.Status {
	case Accepted:
		err = s.verify(b, support)
	case Rejected:
		err = s.verify(b, opposition)
	}
	return b, err
}

// verify makes a settled belief Uncertain if its winning side needs an Assertion whose dependencies are not current.
func (s *slot) verify(b *Belief, side []*Element) error {
	var current []*Element
	var doubt Validity
	for _, a := range side {
		validity, err := s.view.Validity(a, s.projection.ValidAt)
		if err != nil {
			return err
		}
		if validity.Status == Current {
			current = append(current, a)
		} else {
			doubt = validity
		}
	}
	if len(current) == len(side) {
		return nil
	}
	rest, err := s.weigh(current)
	if rest.Score < sufficient {
		b.Status, b.Doubt, b.Uncertainty = Uncertain, doubt, Uncertainty{"high", []string{"dependency_" + doubt.Status}}
	}
	return err
}
