package nexus

import (
	"context"
	"crypto/ed25519"
	"time"

	"github.com/orrery/orrery/nexus/internal/capsule"
	"github.com/orrery/orrery/nexus/internal/store"
)

// MaxCapsuleBytes is the size of the largest capsule.
const MaxCapsuleBytes = capsule.MaxBytes

// CapsuleSigner is the name under which a key signs capsules, and by which it is trusted.
func CapsuleSigner(key ed25519.PrivateKey) string { return capsule.PublicKey(key) }

// CapsuleInfo describes a capsule whose digest and signatures hold.
type CapsuleInfo struct {
	Digest  string   `json:"digest"`
	Signers []string `json:"signers"`
	Seq     int64    `json:"seq"` // the commit that it was exported as of
	Records int      `json:"records"`
}

func capsuleInfo(c *capsule.Capsule) CapsuleInfo {
	return CapsuleInfo{c.Integrity.ContentDigest, c.Signers(), c.Payload.Source.Seq, len(c.Payload.Records)}
}

// VerifyCapsule checks that a capsule is as its signers made it. That says who
// sent it, and nothing of whether it is true or safe.
func VerifyCapsule(data []byte) (CapsuleInfo, error) {
	c, err := capsule.Parse(data)
	if err != nil {
		return CapsuleInfo{}, err
	}
	return capsuleInfo(c), nil
}

// CapsuleExport says what to put in a capsule.
type CapsuleExport struct {
	// IDs are the elements to export, with all that they rest on; none means the
	// whole memory. A receipt or Evidence brings what was formed from it, and a
	// Proposition its Assertions.
	IDs  []string
	AsOf int64              // a commit; zero for the latest
	Key  ed25519.PrivateKey // nil leaves the capsule unsigned
}

// ExportCapsule returns a capsule as JSON. The same memory gives the same bytes.
func (n *Nexus) ExportCapsule(ctx context.Context, what CapsuleExport) (data []byte, info CapsuleInfo, err error) {
	if what.Key != nil && len(what.Key) != ed25519.PrivateKeySize {
		return nil, info, badInput("an Ed25519 private key has %d bytes, and this has %d", ed25519.PrivateKeySize, len(what.Key))
	}
	err = n.session.Read(ctx, func(v *store.View) (err error) {
		if what.AsOf != 0 {
			if v, err = v.AsOf(what.AsOf); err != nil {
				return err
			}
		}
		var roots []store.ID
		for _, handle := range what.IDs {
			if roots, err = appendCapsuleRoots(roots, v, handle); err != nil {
				return err
			}
		}
		c, err := capsule.Export(v, roots, what.Key)
		if err != nil {
			return err
		}
		info = capsuleInfo(c)
		data, err = c.Marshal()
		return err
	})
	return data, info, err
}

func appendCapsuleRoots(roots []store.ID, v *store.View, handle string) ([]store.ID, error) {
	e, err := resolve(v, handle)
	if err != nil {
		return nil, err
	}
	roots = append(roots, e.ID)
	switch e.Kind() {
	case store.Proposition:
		assertions, err := v.Find(store.Filter{Proposition: e.ID})
		for _, a := range assertions {
			roots = append(roots, a.ID)
		}
		return roots, err
	case store.Evidence:
		formed, err := v.Dependents(e.ID, 1)
		for _, d := range formed {
			roots = append(roots, d.ID)
		}
		return roots, err
	}
	return roots, nil
}

// CapsuleImport says on what terms to take a capsule in.
type CapsuleImport struct {
	Trust    []string // the signers to accept, as CapsuleSigner names them
	Unsigned bool     // accept a capsule that nobody signed
	// MatchKeys takes the capsule's people and things for those here that have the
	// same type and key. Without it they are kept apart.
	MatchKeys      bool
	Classification string    // for all that arrives; the sender's own do not carry over
	DryRun         bool      // check and report, and keep nothing
	Time           time.Time // now if zero
}

// Imported is what an import did, or in a dry run would do.
type Imported struct {
	Status  string `json:"status"` // committed, no_effect or preview
	Digest  string `json:"digest"`
	Signer  string `json:"signer"` // empty if unsigned
	Seq     int64  `json:"seq"`
	Created int    `json:"created"`
	Known   int    `json:"known"` // records that were here already, and add nothing
	// IDs gives the id here of each id in the capsule.
	IDs map[string]string `json:"ids"`
	// Namesakes have the key of a Concept that was here, and were kept apart from it.
	Namesakes []string `json:"namesakes"`
	Unproven  []string `json:"unproven_skills"`
	Disarmed  []string `json:"disarmed_watches"`
}

// ImportCapsule verifies a capsule and takes in all of it or none. Its records
// get fresh ids, and what is here already counts once. Trust, authority, the
// sender's self and the standing of its skills never come with it.
func (n *Nexus) ImportCapsule(ctx context.Context, data []byte, terms CapsuleImport) (Imported, error) {
	c, err := capsule.Parse(data)
	if err != nil {
		return Imported{}, err
	}
	if terms.Time.IsZero() {
		terms.Time = time.Now()
	}
	var report capsule.Report
	options := store.TxOptions{Now: terms.Time, DryRun: terms.DryRun, Classification: terms.Classification}
	receipt, err := n.session.Write(ctx, options, func(tx *store.Tx) (err error) {
		report, err = capsule.Import(tx, c, capsule.Trust{Signers: terms.Trust, Unsigned: terms.Unsigned, Keys: terms.MatchKeys})
		if err != nil {
			return err
		}
		return receiveEvidence(tx, c, report.Arrivals)
	})
	if err != nil {
		return Imported{}, err
	}
	texts := func(ids []store.ID) []string { return append([]string{}, handles(ids)...) }
	imported := Imported{
		Status: receipt.Status, Digest: report.Digest, Signer: report.Signer, Seq: receipt.Seq, Created: report.Created, Known: report.Known,
		IDs: map[string]string{}, Namesakes: texts(report.Namesakes), Unproven: texts(report.Unproven), Disarmed: texts(report.Disarmed),
	}
	for _, a := range report.Arrivals {
		imported.IDs[a.Source.String()] = a.Local.String()
	}
	return imported, nil
}

// receiveEvidence gives the Evidence that has arrived its speaker and its task.
func receiveEvidence(tx *store.Tx, c *capsule.Capsule, arrivals []store.Arrival) error {
	for _, a := range arrivals {
		if !a.Created || a.Local.Kind() != store.Evidence {
			continue
		}
		e, err := tx.Get(a.Local)
		if err != nil {
			return err
		}
		if e.State == store.Purged {
			continue
		}
		row := intakeRow{evidence: e.ID, recorded: tx.NextSeq(), processed: tx.NextSeq(), envelope: envelope{Task: c.Payload.Tasks[a.Source]}}
		if err := checkText("a task in the capsule", row.Task, maxName); err != nil {
			return err
		}
		if sources := e.Linked("source"); len(sources) > 0 && sources[0].Kind() == store.Concept {
			if row.From, err = nameOf(tx.View, sources[0]); err != nil {
				return err
			}
		}
		if err := row.save(tx); err != nil {
			return err
		}
	}
	return nil
}
