package wire

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// The schema's bounds on strings, in characters.
const (
	shortName = 256
	longKey   = 1024
)

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// check applies the rules that a request's types do not carry.
func (r *Request) check() error {
	switch {
	case r.KIP != Version:
		return invalid(`the request lacks "kip":"2.0"`).WithHint(example)
	case len(r.Operations) == 0:
		return invalid("the request has no operations").WithHint(example)
	case len(r.Operations) > MaxOperations:
		return kiperr.New(kiperr.ResourceExhausted, "the request has %d operations and the limit is %d", len(r.Operations), MaxOperations).
			WithHint("send it in parts")
	case r.Space != nil && r.Space.ID == "" && r.Space.URI == "":
		return invalid("space needs an id or a uri")
	case r.Options.DeadlineMS != nil && *r.Options.DeadlineMS == 0:
		return invalid("deadline_ms must be 1 or more")
	case r.Ingest.Evidence != nil && len(r.Ingest.Evidence) == 0:
		return invalid("ingest.evidence is empty").WithHint("leave it out")
	case r.CompatibilityProfile != "":
		return kiperr.New(kiperr.UnsupportedCapability, "there is no compatibility profile %.128q", r.CompatibilityProfile).
			WithHint("leave it out, and write KIP 2.0")
	}
	return cmp.Or(fits("request_id", r.RequestID, shortName), r.checkExecution(), r.checkOperations(), r.checkIngest())
}

func (r *Request) checkExecution() error {
	x := r.Execution
	if x == nil {
		if len(r.Operations) > 1 {
			return invalid("a request of several operations must say how they run").
				WithHint(`add "execution":{"mode":"atomic"}, or "sequence" or "independent"`)
		}
		return nil
	}
	if err := cmp.Or(
		among("execution.mode", x.Mode, Independent, Sequence, Atomic),
		among("execution.on_error", cmp.Or(x.OnError, "stop"), "stop", "continue"),
		fits("idempotency_key", x.IdempotencyKey, longKey),
	); err != nil {
		return err
	}
	if x.Mode == Atomic && x.OnError == "continue" {
		return invalid("an atomic request cannot continue after an error").WithHint(`use the mode "sequence"`)
	}
	// One writer at a time gives serializable outcomes, and with them every weaker level.
	if !slices.Contains([]string{"", "serializable", "snapshot", "repeatable_read", "read_committed"}, x.Isolation) {
		return kiperr.New(kiperr.UnsupportedIsolation, "there is no isolation level %.64q", x.Isolation).WithHint(`ask for "serializable"`)
	}
	return nil
}

func (r *Request) checkOperations() error {
	ids := map[string]bool{}
	for i, op := range r.Operations {
		switch {
		case (op.Command == "") == (op.AST == nil):
			return invalid("operation %d needs exactly one of command and ast", i+1)
		case op.AST != nil:
			return kiperr.New(kiperr.UnsupportedCapability, "operations given as an ast are not supported").
				WithHint("send the command's text")
		case op.OpID != "" && ids[op.OpID]:
			return invalid("two operations have the op_id %q", op.OpID)
		case op.IdempotencyKey != "" && r.Mode() == Atomic && (len(r.Operations) > 1 || r.Execution.IdempotencyKey != ""):
			return invalid("an atomic request is one transaction, with one idempotency key").
				WithHint("give it as execution.idempotency_key only")
		}
		ids[op.OpID] = true
		if err := cmp.Or(
			among("language", cmp.Or(op.Language, "KQL"), "KQL", "KML", "META"),
			fits("op_id", op.OpID, shortName), fits("idempotency_key", op.IdempotencyKey, longKey),
		); err != nil {
			return err
		}
	}
	return nil
}

func (r *Request) checkIngest() error {
	bound := map[string]bool{}
	for name := range r.Parameters.Values {
		bound[name] = true
	}
	for _, op := range r.Operations {
		for name := range op.Parameters.Values {
			bound[name] = true
		}
	}
	for _, e := range r.Ingest.Evidence {
		switch {
		case !identifier.MatchString(e.Key):
			return invalid("the ingest key %q cannot name a parameter", e.Key).WithHint("use ASCII letters, digits and _")
		case bound[e.Key]:
			return invalid("the ingest key %q is already a parameter's name", e.Key).WithHint("rename one of them")
		case e.Class == "":
			return invalid("the ingested %q has no evidence_class", e.Key)
		case (e.Payload == nil) == (e.PayloadArtifact == ""):
			return invalid("the ingested %q needs exactly one of payload and payload_artifact", e.Key)
		case e.PayloadArtifact != "":
			return kiperr.New(kiperr.ArtifactUnavailable, "this engine issues no artifact handles").WithHint("send the content as payload")
		}
		if _, err := time.Parse(time.RFC3339, e.ObservedAt); err != nil && e.ObservedAt != "" {
			return invalid("observed_at of the ingested %q is not a time", e.Key).WithHint(`write it like "2026-08-14T01:00:00Z"`)
		}
		bound[e.Key] = true
	}
	return nil
}

// Mode is how the operations run. One operation alone needs to name none.
func (r *Request) Mode() string {
	if r.Execution == nil {
		return Independent
	}
	return r.Execution.Mode
}

func among(member, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return invalid("%s is %.64q", member, value).WithHint("use one of %s", strings.Join(choices, ", "))
}

func fits(member, value string, most int) error {
	if utf8.RuneCountInString(value) > most {
		return invalid("%s is longer than %d characters", member, most)
	}
	return nil
}
