package kip

import (
	"cmp"
	"maps"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/kql"
	"github.com/orrery/orrery/nexus/internal/kip/meta"
	"github.com/orrery/orrery/nexus/internal/kip/search"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kip/token"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// operation is one command of a request.
type operation struct {
	*wire.Operation
	parsed  syntax.Parsed
	refusal error // why it cannot run at all
	result  wire.Result
}

// prepare parses an operation. What it is, its text decides, never its label.
func (r *run) prepare(given *wire.Operation) *operation {
	op := &operation{Operation: given, result: wire.Result{OpID: given.OpID, Status: wire.Skipped}}
	if op.parsed, op.refusal = eval.Parse(given.Command); op.refusal != nil {
		return op
	}
	switch language := op.parsed.Command.Language(); {
	case r.readonly && op.writes():
		op.refusal = kiperr.New(kiperr.ReadonlyViolation, "the command is KML, and this endpoint only reads")
	case cmp.Or(given.Language, language) != language:
		op.refusal = kiperr.New(kiperr.LanguageMismatch, "the operation is labelled %s, and its command is %s", given.Language, language)
	}
	return op
}

func (op *operation) writes() bool {
	_, is := op.parsed.Command.(*syntax.Mutation)
	return is
}

func (op *operation) fail(err error) {
	op.result = wire.Result{OpID: op.OpID, Status: wire.Failed, Error: wire.ErrorOf(err)}
}

func (op *operation) warn(code string, messages ...string) {
	for _, message := range messages {
		op.result.Warnings = append(op.result.Warnings, wire.Warning{Code: code, Message: message})
	}
}

// extend adds to a result what the protocol has no member for.
func (op *operation) extend(name string, value any) {
	if op.result.Extensions == nil {
		op.result.Extensions = map[string]any{}
	}
	op.result.Extensions[name] = value
}

// args are an operation's parameters over the request's, and the ingested Evidence.
func (r *run) args(op *operation) map[string]any {
	args := map[string]any{}
	maps.Copy(args, r.request.Parameters.Values)
	maps.Copy(args, op.Parameters.Values)
	for key, id := range r.ingested {
		args[key] = map[string]any{"id": id.String()}
	}
	return args
}

func (r *run) scope(v *store.View, op *operation) *eval.Scope {
	return eval.NewScope(r.ctx, v, r.args(op), r.now(), cmp.Or(r.MaxReads, eval.DefaultReads))
}

func (r *run) session(space string) *store.Session {
	return r.Store.Session(cmp.Or(space, r.space), r.Session.Principal())
}

// read answers KQL or META: in tx if there is one, or else in its own snapshot.
func (r *run) read(op *operation, tx *store.Tx) (err error) {
	if err := eval.Unbound(op.parsed, r.args(op)); err != nil {
		return err
	}
	var scopes []*eval.Scope // the first is the operation's own
	lend := func(v *store.View) *eval.Scope {
		scopes = append(scopes, r.scope(v, op))
		return scopes[len(scopes)-1]
	}
	host := r.hostIn(tx, lend)
	if tx == nil {
		host = r.host(lend)
	}
	host.Readonly, host.Raw = r.readonly, func(name string) []byte {
		if raw := op.Parameters.Raw(name); raw != nil {
			return raw
		}
		return r.request.Parameters.Raw(name)
	}
	var result eval.Result
	if _, isQuery := op.parsed.Command.(*syntax.Query); isQuery {
		err = host.Read("", func(scope *eval.Scope) error {
			query, err := kql.Prepare(scope, op.parsed)
			if err == nil {
				result, err = query.Run()
			}
			return err
		})
	} else {
		result, err = meta.Run(host, op.parsed)
	}
	if err != nil {
		return err
	}
	op.succeed(result, scopes[0].View)
	for _, scope := range scopes {
		op.warn("Notice", scope.Warnings...)
	}
	if tx != nil && op.result.NextCursor != "" {
		op.result.NextCursor = ""
		op.warn("Notice", "there are more rows, but a cursor cannot outlive the transaction that this was read in")
	}
	r.saw(scopes[0].View)
	return nil
}

func (op *operation) succeed(result eval.Result, v *store.View) {
	context := &wire.Context{Space: v.Space(), SchemaVersion: v.SchemaVersion(), SnapshotSeq: new(v.Seq()), ValidAt: eval.Timestamp(result.ValidAt)}
	if result.Policy != nil {
		context.Policy = result.Policy
	}
	if result.Searched {
		context.Search = map[string]any{"mode": "keyword", "index_seq": v.Seq(), "consistency": "snapshot", "score_semantics": search.ScoreSemantics}
	}
	op.result = wire.Result{OpID: op.OpID, Status: wire.Succeeded, Result: result.Value, Context: context, NextCursor: result.NextCursor}
	if result.Columns != nil {
		op.extend("orrery/table", map[string]any{"columns": result.Columns})
	}
}

// saw notes in the response the state that the request last read.
func (r *run) saw(v *store.View) {
	r.response.Context = &wire.Context{Space: v.Space(), SchemaVersion: v.SchemaVersion()}
	r.response.Snapshot = &wire.Snapshot{
		Space: v.Space(), Seq: v.Seq(), SchemaVersion: v.SchemaVersion(), Token: token.OfSpace(token.Snapshot, v.Space(), v.Seq()),
	}
}

// host serves an operation that is in no transaction.
func (r *run) host(lend func(*store.View) *eval.Scope) meta.Host {
	return meta.Host{
		Index: r.index(r.space),
		Read: func(space string, read func(*eval.Scope) error) error {
			return r.session(space).Read(r.ctx, func(v *store.View) error {
				scope := lend(v)
				if v.Space() != r.space {
					return read(scope)
				}
				if err := r.preconditions(v); err != nil {
					return err
				}
				if r.pin == unpinned && r.request.Mode() == wire.Atomic {
					r.pin = v.Seq()
				}
				if r.pin != unpinned {
					if err := scope.Pin(r.pin); err != nil {
						return err
					}
				}
				return read(scope)
			})
		},
		Rehearse: func(space string, write func(*eval.Scope, *store.Tx) error) (store.Receipt, error) {
			return r.session(space).Rehearse(r.ctx, store.TxOptions{Now: r.now(), Channel: channel}, func(tx *store.Tx) error {
				return write(lend(tx.View), tx)
			})
		},
	}
}

// hostIn serves an operation inside a transaction, whose writes it sees.
func (r *run) hostIn(tx *store.Tx, lend func(*store.View) *eval.Scope) meta.Host {
	apart := kiperr.New(kiperr.UnsupportedCapability, "this command cannot share a transaction with writes").WithHint("send it in a request of its own")
	return meta.Host{
		Read: func(space string, read func(*eval.Scope) error) error {
			if cmp.Or(space, r.space) != r.space {
				return apart
			}
			return read(lend(tx.View))
		},
		Rehearse: func(string, func(*eval.Scope, *store.Tx) error) (store.Receipt, error) { return store.Receipt{}, apart },
	}
}
