// Package capsule moves memory between stores as one canonical, digested and
// signed JSON document. A signature says who sent a capsule, and nothing more:
// what it may do is for the receiving Space to decide.
package capsule

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

const (
	format = "KIP-Cognitive-Capsule"
	// FormatVersion is the layout that this build writes, and the newest it reads.
	FormatVersion = 1
	// signedPrefix keeps a signature from meaning anything outside a capsule.
	signedPrefix = "Orrery capsule 1\n"
)

// Limits on a capsule, in and out.
const (
	MaxBytes   = 64 << 20
	MaxDepth   = 48
	MaxRecords = 200_000
	MaxProofs  = 16
)

// Capsule is one snapshot's export. Export and Parse make it; it is not to be
// changed after.
type Capsule struct {
	Payload   Payload
	Integrity Integrity

	canonical json.RawMessage // of Payload, as digested
}

// Payload is the part of a capsule that its digest covers.
type Payload struct {
	Manifest Manifest         `json:"manifest"`
	Source   Source           `json:"source"`
	Schema   []string         `json:"schema"` // the packages active at the source
	Records  []*store.Element `json:"records"`
	// Tasks gives the task of each Evidence that is confined to one.
	Tasks map[store.ID]string `json:"tasks,omitempty"`
}

// Manifest says what a capsule is.
type Manifest struct {
	Kind    string     `json:"kind"`
	Closure string     `json:"closure"`
	Roots   []store.ID `json:"roots,omitempty"` // none for a whole Space
}

// Source says where a capsule came from, in the sender's words.
type Source struct {
	Space string   `json:"space_id"`
	Seq   int64    `json:"snapshot_seq"`
	Self  store.ID `json:"self,omitzero"`
}

// Integrity is a capsule's digest, and the signatures over it.
type Integrity struct {
	ContentDigest string  `json:"content_digest"`
	Proofs        []Proof `json:"proofs"`
}

// Proof is one Ed25519 signature.
type Proof struct {
	Signer    string `json:"signer"` // as PublicKey writes it
	Signature string `json:"signature"`
}

type envelope struct {
	Format        string          `json:"format"`
	FormatVersion int             `json:"format_version"`
	Integrity     Integrity       `json:"integrity"`
	Payload       json.RawMessage `json:"payload"`
}

// Export makes a capsule of the roots and all that they rest on, or with nil
// roots of the whole Space. It is signed unless key is nil.
func Export(v *store.View, roots []store.ID, key ed25519.PrivateKey) (*Capsule, error) {
	records, err := v.Export(roots, MaxRecords)
	if err != nil {
		return nil, err
	}
	p := Payload{
		Manifest: Manifest{Kind: "snapshot", Closure: "closed", Roots: roots},
		Source:   Source{Space: v.Space(), Seq: v.Seq()},
		Records:  append([]*store.Element{}, records...),
		Tasks:    map[store.ID]string{},
	}
	for _, pkg := range v.Schema().Packages() {
		p.Schema = append(p.Schema, pkg.Ref)
	}
	for _, e := range records {
		if e.ID == v.Self() {
			p.Source.Self = e.ID
		}
		if e.Kind() != store.Evidence {
			continue
		}
		if task, err := v.TaskOf(e); err != nil {
			return nil, err
		} else if task != "" {
			p.Tasks[e.ID] = task
		}
	}
	return seal(p, key)
}

func seal(p Payload, key ed25519.PrivateKey) (*Capsule, error) {
	c := &Capsule{Payload: p}
	data, err := json.Marshal(p)
	if err == nil {
		c.canonical, err = canonical(data)
	}
	if err != nil {
		return nil, err
	}
	const envelopeBytes = 1024
	if len(c.canonical)+envelopeBytes > MaxBytes {
		return nil, tooLarge().WithHint("export a part of the store")
	}
	c.Integrity = Integrity{ContentDigest: digest(c.canonical), Proofs: []Proof{}}
	if key != nil {
		signature := ed25519.Sign(key, []byte(signedPrefix+c.Integrity.ContentDigest))
		c.Integrity.Proofs = []Proof{{PublicKey(key), base64.StdEncoding.EncodeToString(signature)}}
	}
	return c, nil
}

// canonical sorts keys and drops white space, so that a capsule still verifies
// after a trip through any JSON tool.
func canonical(data []byte) ([]byte, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

func tooLarge() *kiperr.Error {
	return kiperr.New(kiperr.ArtifactTooLarge, "a capsule may have %d MiB and %d records at most", MaxBytes>>20, MaxRecords)
}

// Marshal returns the capsule as one line of JSON. Equal snapshots give equal bytes.
func (c *Capsule) Marshal() ([]byte, error) {
	return json.Marshal(envelope{format, FormatVersion, c.Integrity, c.canonical})
}

// Signers lists the public keys that have signed the capsule.
func (c *Capsule) Signers() []string {
	signers := []string{}
	for _, proof := range c.Integrity.Proofs {
		signers = append(signers, proof.Signer)
	}
	return signers
}

// Parse reads a capsule and verifies its limits, its digest and each signature
// that it has. Whether a signer is trusted is Import's question.
func Parse(data []byte) (*Capsule, error) {
	if len(data) > MaxBytes {
		return nil, tooLarge()
	}
	if tooDeep(data) {
		return nil, kiperr.New(kiperr.ArtifactTooLarge, "a capsule may be nested %d deep at most", MaxDepth)
	}
	var file envelope
	err := json.Unmarshal(data, &file)
	switch {
	case file.Format == format && file.FormatVersion > FormatVersion:
		return nil, kiperr.New(kiperr.UnsupportedProtocolVersion, "the capsule has format version %d, and this build reads up to version %d", file.FormatVersion, FormatVersion).
			WithHint("import it with a newer Orrery")
	case err != nil:
		return nil, kiperr.New(kiperr.ArtifactParseError, "not a capsule: JSON%s: %w", kiperr.Position(data, err), err).WithHint("if it was cut short, fetch it again")
	case file.Format != format || file.FormatVersion < 1 || file.Payload == nil:
		return nil, kiperr.New(kiperr.ArtifactParseError, "not a capsule").WithHint(`a capsule has the "format" %q, a "format_version" and a "payload"`, format)
	}
	c := &Capsule{Integrity: file.Integrity}
	if c.canonical, err = canonical(file.Payload); err != nil {
		return nil, kiperr.New(kiperr.ArtifactParseError, "the capsule's payload: %w", err)
	}
	if err := c.verify(); err != nil {
		return nil, err
	}
	return c, c.decode()
}

func (c *Capsule) verify() error {
	if digest(c.canonical) != c.Integrity.ContentDigest {
		return kiperr.New(kiperr.DigestMismatch, "the capsule has changed since it was exported").WithHint("fetch it again")
	}
	if len(c.Integrity.Proofs) > MaxProofs {
		return kiperr.New(kiperr.ArtifactTooLarge, "a capsule may have %d signatures at most", MaxProofs)
	}
	for _, proof := range c.Integrity.Proofs {
		key, keyErr := ParsePublicKey(proof.Signer)
		signature, err := base64.StdEncoding.DecodeString(proof.Signature)
		if keyErr != nil || err != nil || !ed25519.Verify(key, []byte(signedPrefix+c.Integrity.ContentDigest), signature) {
			return kiperr.New(kiperr.ProofInvalid, "the signature of %.60q does not fit the capsule", proof.Signer).WithHint("ask its sender for another copy")
		}
	}
	return nil
}

// decode reads the payload from the very bytes that were verified.
func (c *Capsule) decode() error {
	// Counted first: a record of two bytes takes a thousand once decoded.
	var count struct {
		Records []struct{} `json:"records"`
	}
	if json.Unmarshal(c.canonical, &count) == nil && len(count.Records) > MaxRecords {
		return tooLarge()
	}
	decoder := json.NewDecoder(bytes.NewReader(c.canonical))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c.Payload); err != nil {
		return kiperr.New(kiperr.CapsuleValidationFailed, "the capsule's payload: %v", err)
	}
	if c.Payload.Manifest.Kind != "snapshot" {
		return kiperr.New(kiperr.UnsupportedCapability, "the capsule is of the kind %.40q, and only snapshots can be imported", c.Payload.Manifest.Kind)
	}
	for i, e := range c.Payload.Records {
		if e == nil || e.ID == 0 {
			return kiperr.New(kiperr.CapsuleValidationFailed, "record %d of the capsule has no id", i+1)
		}
	}
	return nil
}

// tooDeep counts brackets, which costs no memory however the text is nested.
func tooDeep(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= MaxDepth; i++ {
		switch b := data[i]; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			i++
		case quoted:
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		}
	}
	return depth > MaxDepth
}
