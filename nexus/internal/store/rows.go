package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	gojson "github.com/goccy/go-json"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// row is an element as tables.sql holds it.
type row struct {
	id, seq int64
	labels  sql.NullString
	body    []byte
	payload sql.NullString
}

const rowColumns = "e.id, e.seq, e.labels, e.body, e.payload"

func (r *row) fields() []any { return []any{&r.id, &r.seq, &r.labels, &r.body, &r.payload} }

type storedPayload struct {
	Inline any    `json:"inline,omitzero"`
	Ref    string `json:"ref,omitzero"`
}

func (r *row) decode() (*Element, error) {
	e := new(Element)
	var payload storedPayload
	err := gojson.Unmarshal(r.body, e) // three times as fast as encoding/json, to which a test holds it
	if err == nil && r.payload.String != "" {
		err = gojson.Unmarshal([]byte(r.payload.String), &payload)
	}
	if err != nil {
		return nil, kiperr.New(kiperr.InternalError, "the stored form of %s is damaged: %w", ID(r.id), err)
	}
	e.Payload, e.ContentRef = payload.Inline, payload.Ref
	e.Governance.PayloadPurged = r.payload.Valid && r.payload.String == ""
	return e, nil
}

func (tx *Tx) encodeBody(e *Element) (string, error) {
	body, err := appendBody(tx.scratch[:0], e)
	tx.scratch = body
	if err != nil {
		return "", kiperr.New(kiperr.TypeMismatch, "%s cannot be stored: %w", e.ID, err)
	}
	if len(body) > MaxElementBytes {
		return "", kiperr.New(kiperr.TransactionTooLarge, "a %s of %d bytes is over the limit of %d", e.Kind(), len(body), MaxElementBytes).
			WithHint("keep long content in an Evidence payload")
	}
	return string(body), nil
}

// encodePayload returns the payload column's value.
func encodePayload(e *Element) (any, error) {
	switch {
	case e.Governance.PayloadPurged:
		return "", nil
	case e.Payload == nil && e.ContentRef == "":
		return nil, nil
	}
	data, err := json.Marshal(storedPayload{e.Payload, e.ContentRef})
	if err != nil {
		return nil, kiperr.New(kiperr.TypeMismatch, "the payload cannot be stored: %w", err)
	}
	if len(data) > MaxPayloadBytes {
		return nil, kiperr.New(kiperr.TransactionTooLarge, "a payload of %d bytes is over the limit of %d", len(data), MaxPayloadBytes).
			WithHint("split it, or keep it outside and give its content_ref")
	}
	return string(data), nil
}

// hash stands for text in an index: FNV-1a, cut to six bytes and negative so as
// never to equal an ID. Collisions only cost time, since hits are checked.
func hash(space int64, text string) int64 {
	h := uint64(14695981039346656037) + uint64(space)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return -int64((h^h>>47)&(1<<47-1)) - 1
}

func fieldCode(field string) int64 { return hash(0, field) % (1 << 15) }

func termCode(space int64, t Term) int64 {
	if t.ID != 0 {
		return int64(t.ID)
	}
	if text, ok := t.Value.(string); ok {
		return hash(space, text)
	}
	return hash(space, fmt.Sprint(t.Value))
}

// indexed returns the symbol, head and tail columns.
func indexed(space int64, e *Element) (symbol, head, tail any) {
	switch e.Kind() {
	case Proposition:
		return hash(space, e.Predicate), int64(e.Subject), termCode(space, e.Object)
	case Assertion:
		return nil, int64(e.Proposition), int64(e.AssertedBy)
	}
	return hash(space, cmp.Or(e.Type, e.Class)), nil, nil
}

// labels lists every classification that a reader of e needs.
func (e *Element) labels() []string {
	if e.Governance.Classification == "" {
		return e.Governance.Inherited
	}
	return append(slices.Clone(e.Governance.Inherited), e.Governance.Classification)
}

func labelsColumn(e *Element) any {
	if labels := e.labels(); len(labels) > 0 {
		return strings.Join(labels, "\n")
	}
	return nil
}

func splitLabels(column string) []string { return strings.Fields(column) }

// Fields of the mentions table that are not structural fields.
const (
	byKey         = "#key"
	byName        = "#name"
	byCanonicalID = "#canonical_id"
	byClientKey   = "#client_key"
	byFingerprint = "#fingerprint"
	byContext     = "#context"
	byProposition = "#proposition" // only in the fresh index
	byMerge       = "#merged_into"
)

type mention struct{ target, field int64 }

func mentions(space int64, e *Element) []mention {
	var all []mention
	for _, t := range [...][2]string{
		{byKey, e.Key}, {byName, e.Name}, {byCanonicalID, e.CanonicalID}, {byClientKey, e.ClientKey},
	} {
		if t[1] != "" {
			all = append(all, mention{hash(space, t[1]), fieldCode(t[0])})
		}
	}
	if e.Origin.Fingerprint != "" {
		for _, key := range parseFingerprint(e.Origin.Fingerprint).keys() {
			all = append(all, mention{hash(space, key), fieldCode(byFingerprint)})
		}
	}
	for _, l := range e.Links {
		all = append(all, mention{int64(l.To), fieldCode(l.Field)})
	}
	for _, id := range e.Context {
		all = append(all, mention{int64(id), fieldCode(byContext)})
	}
	if e.MergedInto != 0 {
		all = append(all, mention{int64(e.MergedInto), fieldCode(byMerge)}, mention{0, space})
	}
	for _, w := range e.Governance.Withdrawals {
		for _, id := range w.Into {
			all = append(all, mention{int64(id), fieldCode(byMerge)}, mention{0, space})
		}
	}
	return all
}
