// Package kip runs requests of the Knowledge Interaction Protocol 2.0 against a
// store. Section numbers here and in the packages below are those of its
// specification.
//
// This package is the runtime: envelopes, execution modes, idempotency and
// ingestion. Package syntax parses a command, and kql, kml and meta carry it out.
package kip

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/meta"
	"github.com/orrery/orrery/nexus/internal/kip/search"
	"github.com/orrery/orrery/nexus/internal/kip/token"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Engine answers requests for one principal. It is safe for concurrent use.
type Engine struct {
	Store *store.Store
	// Session gives the principal, whom no request can change, and the Space of
	// requests that name none.
	Session  *store.Session
	Clock    func() time.Time // nil is the wall clock
	MaxReads int              // the budget of one operation; zero is eval.DefaultReads

	indexes sync.Map // of *search.Index, by Space
}

// Execute answers a request in JSON with a response in JSON. With readonly set,
// it refuses whatever could change the store.
func (e *Engine) Execute(ctx context.Context, data []byte, readonly bool) []byte {
	request, err := wire.Decode(data)
	r := &run{
		Engine: e, ctx: ctx, request: request, readonly: readonly, space: e.Session.Space(), pin: unpinned,
		response: wire.Response{KIP: wire.Version, RequestID: request.RequestID},
	}
	if err == nil {
		err = r.guarded()
	}
	return r.finish(err).Encode()
}

// run is one request under way.
type run struct {
	*Engine
	ctx      context.Context
	request  *wire.Request
	readonly bool
	space    string
	pin      int64 // the snapshot of every read, or unpinned
	checked  bool  // the preconditions have held
	halted   bool  // they have not
	ingested map[string]store.ID
	writes   int // transactions begun
	ops      []*operation
	response wire.Response
}

const unpinned = -1

// guarded keeps a fault in one request from ending the process that serves many.
func (r *run) guarded() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = kiperr.New(kiperr.InternalError, "the engine failed: %v", fault)
		}
	}()
	if err := r.admit(); err != nil {
		return err
	}
	if ms := r.request.Options.DeadlineMS; ms != nil {
		const longest = 24 * time.Hour
		ctx, cancel := context.WithTimeout(r.ctx, time.Duration(min(int64(*ms), longest.Milliseconds()))*time.Millisecond)
		defer cancel()
		r.ctx = ctx
	}
	return r.execute()
}

// admit settles what holds for the whole request.
func (r *run) admit() (err error) {
	q := r.request
	if s := q.Space; s != nil {
		if r.space = cmp.Or(s.ID, s.URI); r.space != cmp.Or(s.URI, s.ID) {
			return kiperr.New(kiperr.InvalidRequestEnvelope, "space.id and space.uri name different Spaces").WithHint("a Space's id is its uri; give one")
		}
	}
	for name, wanted := range eval.Sorted(q.Requires) {
		if wanted != false && !meta.Supports(name) {
			return kiperr.New(kiperr.UnsupportedCapability, "the request requires %.80q, which this engine lacks", name)
		}
	}
	if r.readonly && q.Ingest.Evidence != nil {
		return kiperr.New(kiperr.ReadonlyViolation, "ingest creates Evidence, and this endpoint only reads")
	}
	if q.Read.SnapshotToken != "" {
		r.pin, err = token.SeqOf(q.Read.SnapshotToken, token.Snapshot, r.space)
	}
	return err
}

// preconditions are judged once, on the first state that the request sees.
func (r *run) preconditions(v *store.View) (err error) {
	p := r.request.Preconditions
	switch {
	case r.checked:
	case p.SchemaVersion != nil && int64(*p.SchemaVersion) != v.SchemaVersion():
		err = kiperr.New(kiperr.SchemaEnvironmentChanged, "the Schema Environment is at version %d, not %d", v.SchemaVersion(), *p.SchemaVersion)
	case p.SpaceSeq != nil && int64(*p.SpaceSeq) != v.Seq():
		err = kiperr.New(kiperr.PreconditionFailed, "the Space is at sequence number %d, not %d", v.Seq(), *p.SpaceSeq)
	}
	r.checked, r.halted = err == nil, err != nil
	return err
}

func (e *Engine) now() time.Time {
	if e.Clock == nil {
		return time.Now()
	}
	return e.Clock()
}

func (e *Engine) index(space string) *search.Index {
	index, _ := e.indexes.LoadOrStore(space, new(search.Index))
	return index.(*search.Index)
}

// finish completes the response. err is a failure of the request as a whole.
func (r *run) finish(err error) *wire.Response {
	response := &r.response
	var good, bad int
	for _, op := range r.ops {
		response.Results = append(response.Results, op.result)
		if op.result.Status == wire.Succeeded || op.result.Status == wire.NoEffect {
			good++
		} else {
			bad++
		}
	}
	if r.ops != nil {
		response.Execution = &wire.Execution{Mode: r.request.Mode(), Isolation: "serializable"}
	}
	if err != nil {
		response.Error = wire.ErrorOf(err)
	}
	switch {
	case response.Status == wire.OutcomeUnknown:
	case good > 0 && bad > 0:
		response.Status = wire.Partial
	case err != nil || bad > 0:
		response.Status = wire.Failed
	default:
		response.Status = wire.Succeeded
	}
	return response
}
