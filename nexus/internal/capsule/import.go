package capsule

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Trust is what an importer accepts beyond the signers that its Space trusts.
type Trust struct {
	// Signers and Unsigned need the permission manage_trust.
	Signers  []string
	Unsigned bool
	// Keys takes a Concept for the one here that has its type and key. It needs
	// merge_identity, and never applies to either Space's self.
	Keys bool
}

// Report is what an import did, or in a dry run would do.
type Report struct {
	Digest   string          `json:"content_digest"`
	Signer   string          `json:"signer"` // empty if unsigned
	Created  int             `json:"created"`
	Known    int             `json:"known"` // records that were here already
	Arrivals []store.Arrival `json:"mapping"`
	// Namesakes are new Concepts that lost their keys to Concepts that were here.
	Namesakes []store.ID `json:"namesakes"`
	Unproven  []store.ID `json:"unproven_skills"`
	Disarmed  []store.ID `json:"disarmed_watches"`
}

// Import adds a capsule's records to the transaction's Space. Trust, authority,
// self and the standing of skills stay behind.
func Import(tx *store.Tx, c *Capsule, trust Trust) (Report, error) {
	if err := tx.Require(store.PermitImport); err != nil {
		return Report{}, err
	}
	signer, err := admit(tx, c, trust)
	if err != nil {
		return Report{}, err
	}
	in := store.Import{ID: store.ImportID(c.Payload.Records), Channel: "capsule:" + signer, Matches: map[store.ID]store.ID{}}
	keyless := map[store.ID]bool{}
	for _, record := range c.Payload.Records {
		e := record.Clone()
		if e.Kind() == store.Concept && e.State != store.Purged {
			if in.Matches[e.ID], err = identify(tx, e, e.ID == c.Payload.Source.Self, trust, signer != ""); err != nil {
				return Report{}, invalid(c, err)
			}
			keyless[e.ID] = e.Key != record.Key && e.ID != c.Payload.Source.Self
		}
		dropStanding(tx.Schema(), e)
		in.Records = append(in.Records, e)
	}
	arrivals, err := tx.Import(in)
	if err != nil {
		return Report{}, invalid(c, err)
	}
	report := Report{
		Digest: c.Integrity.ContentDigest, Signer: signer, Arrivals: append([]store.Arrival{}, arrivals...),
		Namesakes: []store.ID{}, Unproven: []store.ID{}, Disarmed: []store.ID{},
	}
	for i, a := range arrivals {
		report.count(a, in.Records[i], keyless[a.Source])
	}
	if report.Created > 0 {
		_, err = tx.Create(store.Activity, store.Element{Class: "import", Status: store.StatusCompleted, EndedAt: tx.Now(), ParametersDigest: in.ID})
	}
	return report, err
}

func (r *Report) count(a store.Arrival, e *store.Element, keyless bool) {
	if !a.Created {
		r.Known++
		return
	}
	r.Created++
	if keyless {
		r.Namesakes = append(r.Namesakes, a.Local)
	}
	switch {
	case e.State == store.Purged:
	case e.Is("Skill"):
		r.Unproven = append(r.Unproven, a.Local)
	case e.Is("Watch"):
		r.Disarmed = append(r.Disarmed, a.Local)
	}
}

// admit returns the trusted signer of a capsule, which is empty if it is
// accepted unsigned.
func admit(tx *store.Tx, c *Capsule, trust Trust) (string, error) {
	if trust.Keys {
		if err := tx.Require(store.PermitMergeIdentity); err != nil {
			return "", err
		}
	}
	for _, key := range trust.Signers {
		if _, err := ParsePublicKey(key); err != nil {
			return "", err
		}
	}
	signers := c.Signers()
	for _, signer := range signers {
		if slices.Contains(tx.Signers(), signer) {
			return signer, nil
		}
	}
	for _, signer := range signers {
		if slices.Contains(trust.Signers, signer) {
			return signer, tx.Require(store.PermitManageTrust)
		}
	}
	switch {
	case len(signers) > 0:
		return "", kiperr.New(kiperr.SignerUnknown, "the capsule is signed by %s, whom this Space does not trust", strings.Join(signers, ", ")).
			WithHint("check that key with its sender, then trust it")
	case !trust.Unsigned:
		return "", kiperr.New(kiperr.SignerUnknown, "the capsule is not signed").WithHint("ask for a signed one, or allow unsigned capsules")
	}
	return "", tx.Require(store.PermitManageTrust)
}

// identify returns the Concept here that e stands for, if any, and otherwise
// takes from e the identifiers that it may not keep. A name decides nothing.
func identify(tx *store.Tx, e *store.Element, self bool, trust Trust, signed bool) (store.ID, error) {
	if self {
		e.Key = "" // or a Space that has no self yet could take it for its own
	}
	if !signed || !tx.Allows(store.PermitMergeIdentity) {
		e.CanonicalID = ""
	}
	for _, way := range []struct {
		field    *string
		filter   store.Filter
		decisive bool
	}{
		{&e.CanonicalID, store.Filter{CanonicalID: e.CanonicalID}, true},
		{&e.Key, store.Filter{Type: e.Type, Key: e.Key}, trust.Keys},
	} {
		if *way.field == "" {
			continue
		}
		way.filter.States = []store.State{store.Active, store.Archived, store.Merged}
		holders, err := tx.Find(way.filter)
		if err != nil {
			return 0, err
		}
		for _, holder := range holders {
			id, err := tx.Canonical(holder.ID)
			if err != nil || way.decisive && holder.Type == e.Type && id != tx.Self() {
				return id, err
			}
			*way.field = ""
		}
	}
	return 0, nil
}

// dropStanding takes from a record what must be earned in each Space anew.
func dropStanding(env *schema.Environment, e *store.Element) {
	if e.State == store.Purged {
		return
	}
	setStatus := func(choices ...string) {
		conceptType, err := env.Resolve(schema.ConceptType, e.Type)
		if err != nil {
			return // the store refuses the record for that
		}
		enum := conceptType.Attributes.Fields["status"].Enum
		i := slices.IndexFunc(choices, func(choice string) bool { return slices.Contains(enum, any(choice)) })
		if e.Attributes == nil {
			e.Attributes = map[string]any{}
		}
		e.Attributes["status"] = choices[max(i, 0)]
	}
	switch {
	case e.Kind() == store.Assertion && slices.Contains([]string{store.ModeObserved, store.ModeStated, store.ModeInferred}, e.Mode):
		e.Mode = store.ModeImported // suppositions keep their modes, and so still do not count
	case e.Is("Skill"), e.Is("SkillRevision"):
		setStatus("proposed", "candidate")
		delete(e.Attributes, "last_validated_at")
		e.Facets = nil
	case e.Is("Watch"):
		setStatus("disarmed")
	case e.State == store.Active && (e.Is("SelfModel") || e.Is("WorkingState") || e.Is("SleepTask")):
		e.State = store.Archived // another mind's, to be read and not lived by
	}
}

// invalid blames the capsule for what the store would not take from it.
func invalid(c *Capsule, err error) error {
	e := kiperr.From(err)
	if !e.BadInput() || e.Category() == "governance" {
		return err
	}
	failure := kiperr.New(kiperr.CapsuleValidationFailed, "%s (%s)", e.Message, e.Code)
	if e.Code == kiperr.SchemaSymbolNotFound {
		return failure.WithHint("the capsule was written under %s; activate the same packages here", strings.Join(c.Payload.Schema, ", "))
	}
	return failure
}
