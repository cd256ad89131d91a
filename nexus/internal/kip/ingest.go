package kip

import (
	"encoding/json"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// ingest makes Evidence of the request's source material, in the first of its
// transactions that commits (§71.1).
func (r *run) ingest(tx *store.Tx) error {
	if r.ingested != nil || r.request.Ingest.Evidence == nil {
		return nil
	}
	r.ingested = map[string]store.ID{}
	for _, given := range r.request.Ingest.Evidence {
		id, err := mint(tx, given)
		if err != nil {
			refusal := *kiperr.From(err)
			refusal.Message = "ingest " + given.Key + ": " + refusal.Message
			return &refusal
		}
		r.ingested[given.Key] = id
	}
	return nil
}

func payloadOf(given wire.Evidence) (payload any, err error) {
	err = json.Unmarshal(given.Payload, &payload)
	return payload, err
}

func mint(tx *store.Tx, given wire.Evidence) (_ store.ID, err error) {
	e := store.Element{Class: given.Class, MediaType: given.MediaType, ClientKey: given.ClientKey}
	if e.Payload, err = payloadOf(given); err != nil {
		return 0, err
	}
	if given.ObservedAt != "" {
		if e.ObservedAt, err = eval.AsTime(given.ObservedAt, "observed_at"); err != nil {
			return 0, err
		}
	}
	if given.SourceActor != "" {
		actor, err := actorNamed(tx.View, given.SourceActor)
		if err != nil {
			return 0, err
		}
		e.Links = []store.Link{{Field: "source", To: actor}}
	}
	return tx.Create(store.Evidence, e)
}

// actorNamed finds a Concept by id, canonical id or key. Of several with one
// key, the Person is the actor.
func actorNamed(v *store.View, name string) (store.ID, error) {
	if id, err := store.ParseID(name); err == nil {
		return id, nil
	}
	for _, f := range []store.Filter{{CanonicalID: name}, {Key: name}} {
		f.States = []store.State{store.Active, store.Archived, store.Merged}
		found, err := v.Find(f)
		if err != nil {
			return 0, err
		}
		for _, e := range found {
			if len(found) == 1 || e.Is("Person") {
				return e.ID, nil
			}
		}
		if len(found) > 1 {
			return 0, kiperr.New(kiperr.IdentityConflict, "Concepts of several types have the key %.80q", name).WithHint("give source_actor as an id")
		}
	}
	return 0, kiperr.New(kiperr.NotFoundOrNotVisible, "no visible Concept has the id or key %.80q", name).
		WithHint("create the actor first, in an earlier request")
}
