package nexus

import (
	"database/sql"
	"encoding/json"
	"strings"

	gojson "github.com/goccy/go-json"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// The intake table has a row for each observation, under its Evidence's id.
// Nothing in a row may quote the text: a purge leaves the row, so that a retry
// cannot bring back what was forgotten.
const intakeSchema = `
CREATE TABLE IF NOT EXISTS intake (
  evidence INTEGER PRIMARY KEY, space INTEGER NOT NULL, key TEXT,
  digest BLOB,     -- of the input; null once erased
  recorded INTEGER NOT NULL, processed INTEGER,
  envelope TEXT NOT NULL, outcome TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS intake_by_key ON intake (space, key) WHERE key IS NOT NULL;
CREATE INDEX IF NOT EXISTS intake_waiting ON intake (space) WHERE processed IS NULL;
CREATE TABLE IF NOT EXISTS embedders (space INTEGER PRIMARY KEY, since INTEGER NOT NULL, name TEXT NOT NULL, dims INTEGER NOT NULL);`

// envelope is what came with a text, and is needed to form it later.
type envelope struct {
	From      string   `json:"from,omitempty"`
	Task      string   `json:"task,omitempty"`
	Verb      string   `json:"verb,omitempty"`
	Perceived bool     `json:"perceived,omitempty"`
	Bare      bool     `json:"bare,omitempty"` // EvidenceOnly
	Revision  Revision `json:"revision,omitempty"`
	About     []string `json:"about,omitempty"`
}

// outcome is what Formation made of an observation, as ids.
type outcome struct {
	Failed      bool          `json:"failed,omitempty"`
	Extractor   string        `json:"extractor,omitempty"`
	Claims      []formedClaim `json:"claims,omitempty"`
	Commitments []store.ID    `json:"commitments,omitempty"`
	Event       store.ID      `json:"event,omitzero"`
	Experience  store.ID      `json:"experience,omitzero"`
	Notes       []string      `json:"notes,omitempty"`
}

type formedClaim struct {
	Assertion store.ID   `json:"id"`
	Status    Status     `json:"status"`
	Novelty   Novelty    `json:"novelty"`
	Ended     []store.ID `json:"ended,omitempty"`
}

type intakeRow struct {
	evidence            store.ID
	key                 string
	digest              []byte
	recorded, processed int64 // processed is zero until it is
	envelope
	outcome
}

// intakeRows reads the Space's rows that meet a condition, oldest first.
func intakeRows(v *store.View, where string, args ...any) (found []intakeRow, err error) {
	const columns = "SELECT evidence, coalesce(key, ''), digest, recorded, coalesce(processed, 0), envelope, coalesce(outcome, '{}') FROM intake"
	err = v.Query(columns+" WHERE space = ? AND "+where+" ORDER BY evidence", func(rows *sql.Rows) error {
		var r intakeRow
		var envelope, outcome []byte
		if err := rows.Scan((*int64)(&r.evidence), &r.key, &r.digest, &r.recorded, &r.processed, &envelope, &outcome); err != nil {
			return err
		}
		if err := gojson.Unmarshal(envelope, &r.envelope); err != nil {
			return err
		}
		err := gojson.Unmarshal(outcome, &r.outcome)
		found = append(found, r)
		return err
	}, append([]any{v.SpaceNumber()}, args...)...)
	return found, err
}

// intakeOf returns the row of some Evidence. What came in through KML has none,
// and counts as processed when it was made.
func intakeOf(v *store.View, e *store.Element) (intakeRow, error) {
	rows, err := intakeRows(v, "evidence = ?", int64(e.ID))
	if len(rows) == 0 {
		return intakeRow{evidence: e.ID, recorded: e.CreatedSeq, processed: e.CreatedSeq}, err
	}
	return rows[0], err
}

func (r intakeRow) save(tx *store.Tx) error {
	envelope, err := json.Marshal(r.envelope)
	if err != nil {
		return err
	}
	outcome, err := json.Marshal(r.outcome)
	if err != nil {
		return err
	}
	_, err = tx.Exec("INSERT OR REPLACE INTO intake VALUES (?, ?, nullif(?, ''), ?, ?, nullif(?, 0), ?, ?)",
		int64(r.evidence), tx.SpaceNumber(), r.key, r.digest, r.recorded, r.processed, string(envelope), string(outcome))
	return err
}

func intakeTables(embedder Embedder) store.Extension {
	return store.Extension{
		Name: "intake", Schema: intakeSchema, Digest: []string{"intake"},
		Erase:  func(tx *store.Tx, erased []store.Erasure) error { return eraseIntake(tx, erased, embedder) },
		Rewind: rewindIntake,
		Task: func(v *store.View, e *store.Element) (string, error) {
			row, err := intakeOf(v, e)
			return row.Task, err
		},
	}
}

func eraseIntake(tx *store.Tx, erased []store.Erasure, embedder Embedder) error {
	var texts []string
	for _, x := range erased {
		if x.Element.Kind() != store.Evidence {
			continue
		}
		if text := payloadText(x.Element); text != "" {
			texts = append(texts, text)
		}
		const blank = `UPDATE intake SET digest = NULL, processed = coalesce(processed, ?2), envelope = iif(?3, envelope, '{}') WHERE evidence = ?1`
		if _, err := tx.Exec(blank, int64(x.Element.ID), tx.NextSeq(), x.PayloadOnly); err != nil {
			return err
		}
	}
	if cache, ok := embedder.(interface{ Forget(...string) error }); ok && texts != nil {
		return cache.Forget(texts...)
	}
	return nil
}

var rewindIntake = store.RewindBy(
	"DELETE FROM intake WHERE space = ?1 AND recorded > ?2",
	"UPDATE intake SET processed = iif(digest IS NULL, recorded, NULL), outcome = '{}' WHERE space = ?1 AND processed > ?2",
	"DELETE FROM embedders WHERE space = ?1 AND since > ?2",
)

// skippedReceipt is the receipt of every blank text. Any other is named for its Evidence.
const skippedReceipt = "R-0"

func receiptID(evidence store.ID) string { return "R" + evidence.String()[1:] }

// resolve returns the element that a receipt's or an element's id names.
func resolve(v *store.View, handle string) (*store.Element, error) {
	text := strings.TrimSpace(handle)
	if number, ok := strings.CutPrefix(text, "R-"); ok {
		text = "E-" + number
	}
	id, err := store.ParseID(text)
	if err != nil {
		return nil, kiperr.New(kiperr.InvalidIdentifier, "%.40q is not an id", handle).WithHint(`receipts look like "R-12", and other ids like "P-3"`)
	}
	e, err := v.Get(id)
	if kiperr.CodeOf(err) == kiperr.NotFoundOrNotVisible {
		return nil, notFound(handle)
	}
	return e, err
}

func notFound(handle string) error {
	return kiperr.New(kiperr.NotFoundOrNotVisible, "%s does not exist in this memory, or is not visible", handle)
}

func resolveReceipt(v *store.View, id string) (*store.Element, error) {
	e, err := resolve(v, id)
	if err == nil && e.Kind() != store.Evidence {
		return nil, kiperr.New(kiperr.TypeMismatch, "%s is not a receipt", id).WithHint(`receipts look like "R-12"; recall shows each item's`)
	}
	return e, err
}

// receipt fills in a row's ids from the elements as they are now.
func (r intakeRow) receipt(v *store.View) (Receipt, error) {
	out := Receipt{
		ID: receiptID(r.evidence), Key: r.key, Evidence: r.evidence.String(), Seq: max(r.recorded, r.processed),
		State: Available, Disposition: EvidenceOnly, Extractor: r.Extractor, Notes: r.Notes, Claims: []Claim{},
	}
	if r.processed == 0 {
		if out.State = Recorded; r.Failed {
			out.State = Failed
		}
	}
	evidence, err := v.Get(r.evidence)
	if err != nil || evidence.State == store.Purged {
		out.Disposition = Erased
		return out, err
	}
	out.Event, out.Experience = r.Event.String(), r.Experience.String()
	for _, formed := range r.Claims {
		claim, err := describeClaim(v, formed)
		if err != nil {
			return out, err
		}
		if claim.Assertion != "" {
			out.Claims = append(out.Claims, claim)
		}
	}
	for _, id := range r.Commitments {
		e, err := v.Get(id)
		if err != nil {
			return out, err
		}
		out.Commitments = append(out.Commitments, Commitment{id.String(), textOf(e, "summary"), timeOf(e, "due_at")})
	}
	if evidence.Governance.PayloadPurged {
		out.Disposition = Erased
	} else if len(out.Claims)+len(out.Commitments) > 0 || r.Experience != 0 {
		out.Disposition = Formed
	}
	return out, nil
}

func describeClaim(v *store.View, formed formedClaim) (Claim, error) {
	a, err := v.Get(formed.Assertion)
	if err != nil || a.State == store.Purged {
		return Claim{}, err
	}
	t, err := readTriple(v, a.Proposition)
	if err != nil {
		return Claim{}, err
	}
	actor, err := nameOf(v, a.AssertedBy)
	denied := a.Stance == store.StanceReject
	return Claim{
		Proposition: a.Proposition.String(), Assertion: a.ID.String(), Actor: actor, Sentence: t.sentence(denied),
		Subject: t.subject, Predicate: t.predicate, Object: t.object, Denied: denied, Confidence: *a.Confidence,
		From: pinned(a.ValidFrom), Until: pinned(a.ValidUntil), When: statedTime(a),
		Status: formed.Status, Novelty: formed.Novelty, Ended: handles(formed.Ended),
	}, err
}
