package kql

import (
	"cmp"
	"maps"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Explanations lists how much a projection can say of its basis (§49.1).
var Explanations = []string{"none", "summary", "ledger"}

// Policy resolves the name of a projection policy; empty is the default.
func Policy(name string) (store.Policy, error) {
	if name != "" && name != store.BaselinePolicy && name != "baseline" {
		return store.Policy{}, kiperr.New(kiperr.ProjectionPolicyUnavailable, "there is no projection policy %.80q", name).
			WithHint("there is %q", store.BaselinePolicy)
	}
	return store.Baseline(), nil
}

// epistemic reads FOR TIME and WITH EPISTEMIC.
func (s *solver) epistemic(q *syntax.Query) (err error) {
	p := &s.projection
	if p.ValidAt, err = s.Time(q.ForTime, "FOR TIME"); err != nil {
		return err
	}
	s.forTime, s.explain = q.ForTime != nil, "summary"
	if !s.forTime {
		p.ValidAt = s.Now
	}
	s.basis = object{"purpose": "unspecified", "risk": "unspecified"}
	if q.Epistemic == nil {
		return nil
	}
	for _, m := range q.Epistemic.Members {
		if err := s.option(m); err != nil {
			return eval.At(m, err)
		}
	}
	return nil
}

func (s *solver) option(m syntax.Member) (err error) {
	p := &s.projection
	switch m.Name {
	case "purpose", "risk": // the baseline policy is the same for all
		var given string
		if given, err = s.OptionalText(m.Value, m.Name); given != "" {
			s.basis[m.Name] = given
		}
	case "policy":
		if p.Policy, err = s.OptionalText(m.Value, m.Name); err == nil {
			_, err = Policy(p.Policy)
		}
	case "include_historical":
		p.IncludeHistorical, err = s.Bool(m.Value, m.Name, false)
	case "include_hypothetical":
		p.IncludeHypothetical, err = s.Bool(m.Value, m.Name, false)
	case "explanation":
		s.explain, err = s.OptionalText(m.Value, m.Name)
		if s.explain = cmp.Or(s.explain, "summary"); !slices.Contains(Explanations, s.explain) {
			err = kiperr.New(kiperr.ConstraintViolation, "there is no explanation level %.40q", s.explain).WithHint("there are %v", Explanations)
		}
	case "context_refs":
		var refs any
		if refs, err = s.Constant(m.Value); err == nil {
			p.Context, err = eval.AsRefs(refs, m.Name)
		}
	default:
		err = kiperr.New(kiperr.SchemaFieldNotFound, "WITH EPISTEMIC has no option %.40q", m.Name).
			WithHint("it has purpose, risk, policy, include_historical, include_hypothetical, explanation and context_refs")
	}
	return err
}

type object = map[string]any

// showBelief gives a belief the shape of §27.2.
func (s *solver) showBelief(b *store.Belief) any {
	shown := s.projected(b.Status, b.Uncertainty, b.Temporal, b.Policy)
	shown["candidate_status"], shown["conflict_refs"], shown["conflict_reasons"] = b.CandidateStatus, eval.IDs(b.Rivals), []any{}
	if b.Rivals != nil {
		shown["conflict_reasons"] = []any{"functional_value"}
	}
	shown["proposition_id"], shown["subject"] = eval.Text(b.Proposition.String()), eval.Ref(b.Triple.Subject)
	shown["predicate_ref"], shown["object"] = eval.Text(b.Triple.Predicate), eval.FromTerm(b.Triple.Object)
	shown["support"], shown["opposition"] = showSide(b.Support), showSide(b.Opposition)
	if s.explain == "none" {
		return shown
	}
	x := b.Explanation
	explanation := object{
		"supporting_groups": float64(len(b.Support.Groups)), "opposing_groups": float64(len(b.Opposition.Groups)),
		"uncertain_assertions": float64(len(x.Undecided)), "excluded_assertions": float64(len(x.Excluded)),
	}
	if s.explain == "ledger" {
		explanation["uncertain_assertion_ids"] = eval.IDs(x.Undecided)
		explanation["excluded"] = eval.Map(x.Excluded, func(e store.Exclusion) any {
			return object{"assertion_id": e.Assertion.String(), "reason": e.Reason}
		})
	}
	shown["explanation"] = explanation
	return shown
}

func showSide(side store.Side) any {
	return object{
		"score": side.Score, "score_semantics": side.ScoreSemantics, "assertion_ids": eval.IDs(side.Assertions),
		"root_groups": eval.Map(side.Groups, func(g store.Group) any {
			return object{
				"weight": g.Weight, "assertion_ids": eval.IDs(g.Assertions),
				"actor_ids": eval.IDs(g.Actors), "evidence_root_ids": eval.IDs(g.Roots),
			}
		}),
	}
}

// showSlot gives a slot the shape of §47.3.
func (s *solver) showSlot(slot *store.Slot) any {
	shown := s.projected(slot.Status, slot.Uncertainty, slot.Temporal, slot.Policy)
	shown["accepted_values"] = eval.Map(slot.Accepted, eval.FromTerm)
	shown["candidate_projections"] = eval.Map(slot.Candidates, s.showBelief)
	if s.explain != "none" {
		shown["explanation"] = object{"candidates": float64(len(slot.Candidates))}
	}
	return shown
}

// settleBasis fills in the part of the ProjectionBasis that is the same for all of a query's beliefs.
func (s *solver) settleBasis() error {
	if s.basis["space_id"] != nil {
		return nil
	}
	var context []store.ID
	for _, id := range s.projection.Context {
		canonical, err := s.View.Canonical(id)
		if err != nil {
			return err
		}
		context = append(context, canonical)
	}
	slices.Sort(context)
	identity, err := s.View.IdentityVersion()
	maps.Copy(s.basis, object{
		"space_id": s.View.Space(), "snapshot_seq": float64(s.View.Seq()), "schema_environment_version": float64(s.View.SchemaVersion()),
		"identity_version": float64(identity), "trust_version": store.TrustVersion, "authorization_view": s.View.AuthorizationView(),
		"context_refs": eval.IDs(slices.Compact(context)),
	})
	return err
}

// projected is what a belief and a slot have in common.
func (s *solver) projected(status string, u store.Uncertainty, t store.Temporal, p store.Policy) object {
	basis := maps.Clone(s.basis)
	basis["policy"], basis["valid_at"], basis["next_invalid_at"] = object{"id": p.ID, "version": p.Version}, eval.Timestamp(t.ValidAt), eval.Timestamp(t.NextInvalidAt)
	return object{
		"basis":       basis,
		"status":      status,
		"uncertainty": object{"level": u.Level, "reasons": eval.List(u.Reasons)},
		"temporal":    object{"valid_at": eval.Timestamp(t.ValidAt), "as_of_seq": float64(t.AsOfSeq)},
		"policy":      object{"id": p.ID, "version": p.Version},
	}
}
