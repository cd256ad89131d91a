package store

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"
)

// appendBody appends what json.Marshal gives for an element without its payload;
// a test holds the two to the same bytes. Reflection over the fields of all five
// kinds was a fifth of the cost of intake.
func appendBody(b []byte, e *Element) ([]byte, error) {
	o := object{b: append(b, '{')}
	o.id("id", e.ID)
	o.text("state", string(e.State))
	o.number("version", e.Version)
	o.number("created_seq", e.CreatedSeq)
	o.number("updated_seq", e.UpdatedSeq)
	o.time("created_at", e.CreatedAt)
	o.time("updated_at", e.UpdatedAt)
	o.nested("origin", func() {
		o.text("principal", e.Origin.Principal)
		o.text("channel", e.Origin.Channel)
		o.text("import_id", e.Origin.ImportID)
		o.text("fingerprint", e.Origin.Fingerprint)
	})
	o.nested("governance", func() {
		g := &e.Governance
		o.text("classification", g.Classification)
		o.value("inherited", len(g.Inherited) > 0, &g.Inherited)
		o.ids("authority_lineage", g.AuthorityLineage)
		o.value("purged", g.Purged, true)
		o.value("payload_purged", g.PayloadPurged, true)
		o.value("withdrawals", len(g.Withdrawals) > 0, &g.Withdrawals)
	})
	o.text("client_key", e.ClientKey)
	o.value("retention", e.Retention != Retention{}, &e.Retention)
	o.value("facets", len(e.Facets) > 0, e.Facets)
	o.list("links", len(e.Links), func(i int) {
		o.b = append(o.b, '{')
		o.text("field", e.Links[i].Field)
		o.id("to", e.Links[i].To)
		o.text("role", e.Links[i].Role)
		o.b = append(o.b, '}')
	})
	o.concept(e)
	o.claim(e)
	o.record(e)
	return append(o.b, '}'), o.err
}

func (o *object) concept(e *Element) {
	o.text("type", e.Type)
	o.text("key", e.Key)
	o.text("name", e.Name)
	o.text("canonical_id", e.CanonicalID)
	o.value("aliases", len(e.Aliases) > 0, &e.Aliases)
	o.value("attributes", len(e.Attributes) > 0, e.Attributes)
	o.id("merged_into", e.MergedInto)
}

// claim writes the fields of a Proposition or an Assertion.
func (o *object) claim(e *Element) {
	o.id("subject", e.Subject)
	o.text("predicate", e.Predicate)
	o.nested("object", func() {
		o.id("id", e.Object.ID)
		o.value("value", e.Object.Value != nil, e.Object.Value)
		o.text("datatype", e.Object.Datatype)
		o.text("language", e.Object.Language)
	})
	o.id("proposition", e.Proposition)
	o.id("asserted_by", e.AssertedBy)
	o.text("stance", e.Stance)
	o.text("mode", e.Mode)
	o.value("confidence", e.Confidence != nil, e.Confidence)
	o.time("asserted_at", e.AssertedAt)
	o.time("valid_from", e.ValidFrom)
	o.time("valid_until", e.ValidUntil)
	o.ids("context", e.Context)
	o.ids("supersedes", e.Supersedes)
	o.ids("superseded_by", e.SupersededBy)
	o.time("retracted_at", e.RetractedAt)
}

// record writes the fields of Evidence or an Activity.
func (o *object) record(e *Element) {
	o.text("status", e.Status)
	o.text("class", e.Class)
	o.text("content_digest", e.ContentDigest)
	o.text("media_type", e.MediaType)
	o.time("observed_at", e.ObservedAt)
	o.ids("corrects", e.Corrects)
	o.ids("corrected_by", e.CorrectedBy)
	o.time("started_at", e.StartedAt)
	o.time("ended_at", e.EndedAt)
	o.text("parameters_digest", e.ParametersDigest)
}

// object writes the members of a JSON object, leaving out the empty ones.
type object struct {
	b   []byte
	err error
}

func (o *object) key(name string) {
	if o.b[len(o.b)-1] != '{' {
		o.b = append(o.b, ',')
	}
	o.b = append(append(append(o.b, '"'), name...), '"', ':')
}

func (o *object) value(name string, present bool, value any) {
	if !present {
		return
	}
	o.key(name)
	o.write(value)
}

// write does by hand what facets and attributes mostly hold.
func (o *object) write(value any) {
	switch v := value.(type) {
	case string:
		o.string(v)
	case map[string]any:
		writeMap(o, v)
	case map[string]map[string]any:
		writeMap(o, v)
	case float64:
		if size := math.Abs(v); size == 0 || size >= 1e-6 && size < 1e21 {
			o.b = strconv.AppendFloat(o.b, v, 'f', -1, 64)
		} else {
			o.marshal(v)
		}
	default:
		o.marshal(v)
	}
}

func writeMap[V any](o *object, members map[string]V) {
	if len(members) == 0 {
		o.marshal(members)
		return
	}
	names := make([]string, 0, 16)
	for name := range members {
		names = append(names, name)
	}
	slices.Sort(names)
	for i, name := range names {
		o.b = append(o.b, "{,"[min(i, 1)])
		o.string(name)
		o.b = append(o.b, ':')
		o.write(members[name])
	}
	o.b = append(o.b, '}')
}

func (o *object) marshal(value any) {
	data, err := json.Marshal(value)
	if err != nil {
		o.err = err
	}
	o.b = append(o.b, data...)
}

func (o *object) string(text string) {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			o.marshal(text)
			return
		}
	}
	o.b = append(append(append(o.b, '"'), text...), '"')
}

func (o *object) text(name, text string) {
	if text != "" {
		o.key(name)
		o.string(text)
	}
}

func (o *object) number(name string, n int64) {
	if n != 0 {
		o.key(name)
		o.b = strconv.AppendInt(o.b, n, 10)
	}
}

func (o *object) time(name string, t time.Time) {
	if t.IsZero() {
		return
	}
	o.key(name)
	if b, err := t.AppendText(append(o.b, '"')); err != nil {
		o.err = err
	} else {
		o.b = b
	}
	o.b = append(o.b, '"')
}

func (o *object) id(name string, id ID) {
	if id != 0 {
		o.key(name)
		o.quote(id)
	}
}

func (o *object) quote(id ID) { o.b = append(id.appendTo(append(o.b, '"')), '"') }

func (o *object) ids(name string, ids []ID) {
	o.list(name, len(ids), func(i int) { o.quote(ids[i]) })
}

func (o *object) list(name string, n int, item func(int)) {
	if n == 0 {
		return
	}
	o.key(name)
	for i := range n {
		o.b = append(o.b, "[,"[min(i, 1)])
		item(i)
	}
	o.b = append(o.b, ']')
}

func (o *object) nested(name string, members func()) {
	before := len(o.b)
	o.key(name)
	o.b = append(o.b, '{')
	inside := len(o.b)
	if members(); len(o.b) == inside {
		o.b = o.b[:before]
	} else {
		o.b = append(o.b, '}')
	}
}
