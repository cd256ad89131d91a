package kip

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// execute runs the operations in the request's mode (§75).
func (r *run) execute() error {
	q := r.request
	for i := range q.Operations {
		r.ops = append(r.ops, r.prepare(&q.Operations[i]))
	}
	writes, ingests := slices.ContainsFunc(r.ops, (*operation).writes), q.Ingest.Evidence != nil
	switch {
	case q.Mode() == wire.Atomic || len(r.ops) == 1:
		return r.together(writes || ingests)
	case q.Mode() == wire.Sequence && q.Options.DryRun && writes:
		r.warn("DryRun", "the operations were tried in one transaction, so that each saw those before it")
		return r.together(true)
	case ingests && !writes:
		return kiperr.New(kiperr.InvalidRequestEnvelope, "there is no transaction to ingest in").WithHint(`add a write, or use the mode "atomic"`)
	}
	stop := q.Execution.OnError == "stop" || q.Execution.OnError == "" && q.Mode() == wire.Sequence
	for _, op := range r.ops {
		err := op.refusal
		if err == nil && op.writes() {
			_, err = r.transact([]*operation{op})
		} else if err == nil {
			err = r.read(op, nil)
		}
		if err != nil {
			if op.fail(err); stop || r.halted {
				break
			}
		}
	}
	return nil
}

// together runs operations that succeed or fail as one.
func (r *run) together(writes bool) (err error) {
	var culprit *operation
	if i := slices.IndexFunc(r.ops, func(op *operation) bool { return op.refusal != nil }); i >= 0 {
		culprit, err = r.ops[i], r.ops[i].refusal
	} else if writes {
		culprit, err = r.transact(r.ops)
	} else {
		for i := 0; i < len(r.ops) && err == nil; i++ {
			culprit, err = r.ops[i], r.read(r.ops[i], nil)
		}
	}
	if err == nil {
		return nil
	}
	for _, op := range r.ops {
		if op == culprit || len(r.ops) == 1 {
			op.fail(err)
		} else if op.result.Status != wire.Skipped {
			op.result = wire.Result{OpID: op.OpID, Status: wire.RolledBack}
		}
	}
	if len(r.ops) == 1 {
		return nil
	}
	return err
}

func (r *run) warn(code, message string) {
	r.response.Warnings = append(r.response.Warnings, wire.Warning{Code: code, Message: message})
}
