package nexus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// intakeChannel is the origin of what the five intents write.
const intakeChannel = store.FormationChannel

// The verbs of intents other than observe.
const (
	verbRevise   = "revise"
	verbFeedback = "feedback"
)

// intent is an observation on its way in.
type intent struct {
	Observation
	verb     string
	revision Revision
	about    []string
	deferred bool
	belief   *Belief

	input    []byte // the digest of the above, before defaults were filled in
	settled  bool   // its key has a final receipt already
	proposal claims.Proposal
	failure  error // the extractor's
}

func (in *intent) blank() bool { return in.Experience == nil && strings.TrimSpace(in.Text) == "" }

func (in *intent) extracts() bool {
	return !in.EvidenceOnly && in.verb != verbFeedback && in.verb != verbHold && in.Experience == nil
}

// Observe keeps a text as Evidence and forms its claims, in one commit. When it
// returns, recall sees them.
//
// If a Model fails on the text, the Evidence is still kept: Observe then returns
// a Failed receipt with the error, and Process or a retry tries again.
func (n *Nexus) Observe(ctx context.Context, o Observation) (Receipt, error) {
	return n.admitOne(ctx, intent{Observation: o})
}

// ObserveBatch is Observe for many, in order and in one commit, which is several
// times faster. Up to about 20,000 fit in one batch.
func (n *Nexus) ObserveBatch(ctx context.Context, all []Observation) ([]Receipt, error) {
	intents := make([]intent, len(all))
	for i, o := range all {
		intents[i].Observation = o
	}
	return n.admit(ctx, intents)
}

// Record keeps a text as Evidence and leaves its Formation to Process, for a host
// that cannot wait for a Model. An Experience or a text with Claims needs none, and is formed at once.
func (n *Nexus) Record(ctx context.Context, o Observation) (Receipt, error) {
	return n.admitOne(ctx, intent{Observation: o, deferred: o.Experience == nil && o.Claims == nil})
}

// Feedback keeps a remark, attributed to its speaker, on the receipt or element
// that about names, if any. It forms no claim and changes no outcome or standing:
// only instrumented attempts grade.
func (n *Nexus) Feedback(ctx context.Context, o Observation, about string) (Receipt, error) {
	in := intent{Observation: o, verb: verbFeedback}
	if about != "" {
		in.about = []string{about}
	}
	return n.admitOne(ctx, in)
}

// Receipt returns a receipt as it stands now.
func (n *Nexus) Receipt(ctx context.Context, id string) (r Receipt, err error) {
	err = n.session.Read(ctx, func(v *store.View) (err error) {
		r, err = receiptNamed(v, id)
		return err
	})
	return r, err
}

func receiptNamed(v *store.View, id string) (Receipt, error) {
	if id == skippedReceipt {
		return Receipt{ID: id, State: Available, Disposition: Skipped, Claims: []Claim{}}, nil
	}
	e, err := resolveReceipt(v, id)
	if err != nil {
		return Receipt{}, err
	}
	row, err := intakeOf(v, e)
	if err != nil {
		return Receipt{}, err
	}
	return row.receipt(v)
}

func (n *Nexus) admitOne(ctx context.Context, in intent) (Receipt, error) {
	receipts, err := n.admit(ctx, []intent{in})
	if receipts == nil {
		return Receipt{}, err
	}
	return receipts[0], err
}

func (n *Nexus) admit(ctx context.Context, intents []intent) ([]Receipt, error) {
	at := func(i int, err error) error {
		if err != nil && len(intents) > 1 {
			return fmt.Errorf("observation %d: %w", i+1, err)
		}
		return err
	}
	now, latest := time.Now().UTC(), time.Time{}
	for i := range intents {
		in := &intents[i]
		if err := in.check(); err != nil {
			return nil, at(i, err)
		}
		in.From = cmp.Or(strings.TrimSpace(in.From), defaultSpeaker)
		in.input = in.digest()
		if in.Time = pinned(cmp.Or(in.Time, now)); in.Time.After(latest) {
			latest = in.Time
		}
	}
	if len(intents) == 0 {
		return []Receipt{}, nil
	}
	if err := n.prepare(ctx, intents); err != nil {
		return nil, err
	}
	receipts := make([]Receipt, len(intents))
	var failures []error
	_, err := n.session.Write(ctx, store.TxOptions{Now: latest, Channel: intakeChannel}, func(tx *store.Tx) error {
		f, err := n.newFormation(tx)
		for i := 0; i < len(intents) && err == nil; i++ {
			receipts[i], err = f.admit(&intents[i])
			if err = at(i, err); receipts[i].State == Failed {
				failures = append(failures, at(i, intents[i].failure))
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	n.wrote.Store(true)
	return receipts, errors.Join(failures...)
}

// prepare runs the models, outside the transaction because they are slow, and
// only for what is not a retry.
func (n *Nexus) prepare(ctx context.Context, intents []intent) error {
	if n.options.ReadOnly {
		return kiperr.New(kiperr.ReadonlyViolation, "the memory is open for reading only")
	}
	texts, vectors := make([]string, len(intents)), make([][]float32, len(intents))
	err := n.session.Read(ctx, func(v *store.View) error {
		for i := range intents {
			in := &intents[i]
			row, err := in.earlier(v)
			if err != nil {
				return err
			}
			if in.settled = row != nil && row.processed != 0 || in.blank(); row == nil && !in.settled {
				texts[i], vectors[i] = in.searchText(), in.Vector
			} else if !in.settled {
				if in.Time, err = observedAt(v, row.evidence); err != nil {
					return err
				}
			}
		}
		space, err := n.vectorSpaceIn(v)
		return cmp.Or(err, v.Require(store.PermitCreate), space.admits(n.ownEmbedder(), 0))
	})
	if err == nil {
		err = n.embed(ctx, texts, vectors)
	}
	if err != nil {
		return err
	}
	for i := range intents {
		intents[i].Vector = vectors[i]
		n.extract(ctx, &intents[i])
	}
	return nil
}

func observedAt(v *store.View, evidence store.ID) (time.Time, error) {
	e, err := v.Get(evidence)
	if err != nil {
		return time.Time{}, err
	}
	return pinned(e.ObservedAt), nil
}

func (n *Nexus) extract(ctx context.Context, in *intent) {
	switch {
	case in.verb == verbHold:
		in.proposal = in.premise()
	case in.Claims != nil && in.extracts():
		in.proposal, in.failure = in.stated(ctx)
	case !in.settled && !in.deferred && in.extracts():
		in.proposal, in.failure = n.extractor.Extract(ctx, claims.Utterance{Speaker: in.From, Text: cmp.Or(in.Understood, in.Text), Time: in.Time})
	}
}

// byCaller is the extractor of a receipt whose claims came with the observation.
const byCaller = "caller"

// stated checks the caller's claims against the text. The patterns still read its promises.
func (in *intent) stated(ctx context.Context) (claims.Proposal, error) {
	u := claims.Utterance{Speaker: in.From, Text: in.Text, Time: in.Time}
	p, err := claims.Patterns{}.Extract(ctx, u)
	p.Claims = nil
	for i, c := range in.Claims {
		changed := c.Changed || in.revision == WorldChange
		s := claims.Stated{
			Subject: c.Subject, Relation: c.Relation, Object: c.Object, Quote: c.Quote, When: c.When,
			Denied: c.Denied, Changed: changed, Corrects: c.Corrects, Replaces: changed || c.Corrects || in.verb == verbRevise,
		}
		if c.Confidence != 0 {
			s.Confidence = &c.Confidence
		}
		checked, fault := s.Check(u)
		if p.Claims = append(p.Claims, checked...); fault != nil {
			p.Dropped = append(p.Dropped, fmt.Sprintf("claim %d: %v", i+1, fault))
		}
	}
	return p, err
}

// earlier returns the row that the intent's key already has, if any.
func (in *intent) earlier(v *store.View) (*intakeRow, error) {
	if in.Key == "" {
		return nil, nil
	}
	rows, err := intakeRows(v, "key = ?", in.Key)
	if len(rows) == 0 {
		return nil, err
	}
	if rows[0].digest != nil && !bytes.Equal(rows[0].digest, in.input) {
		return nil, kiperr.New(kiperr.IdempotencyConflict, "the key %.80q was used for another observation", in.Key).
			WithHint("give each observation its own key")
	}
	return &rows[0], err
}

// Process forms, oldest first, every observation that is Recorded or Failed,
// whichever process recorded it. It stops at the first on which the extractor fails.
func (n *Nexus) Process(ctx context.Context) ([]Receipt, error) {
	var waiting []intent
	var ids []store.ID
	err := n.session.Read(ctx, func(v *store.View) error {
		rows, err := intakeRows(v, "processed IS NULL")
		for _, row := range rows {
			e, err := v.Get(row.evidence)
			if kiperr.CodeOf(err) == kiperr.NotFoundOrNotVisible || err == nil && e.State != store.Active {
				continue
			} else if err != nil {
				return err
			}
			ids = append(ids, e.ID)
			waiting = append(waiting, intent{verb: row.Verb, revision: row.Revision, about: row.About, Observation: Observation{
				From: row.From, Text: payloadText(e), Time: pinned(e.ObservedAt), Task: row.Task, Perceived: row.Perceived, EvidenceOnly: row.Bare,
			}})
		}
		return err
	})
	receipts := []Receipt{}
	for i := 0; i < len(waiting) && err == nil; i++ {
		in := &waiting[i]
		n.extract(ctx, in)
		var receipt Receipt
		if receipt, err = n.complete(ctx, ids[i], in); err == nil {
			receipts, err = append(receipts, receipt), in.failure
		}
	}
	return receipts, err
}

func (n *Nexus) complete(ctx context.Context, evidence store.ID, in *intent) (receipt Receipt, err error) {
	_, err = n.session.Write(ctx, store.TxOptions{Now: in.Time, Channel: intakeChannel}, func(tx *store.Tx) error {
		f, err := n.newFormation(tx)
		if err != nil {
			return err
		}
		rows, err := intakeRows(tx.View, "evidence = ?", int64(evidence))
		if err == nil {
			receipt, err = f.advance(&rows[0], in)
		}
		return err
	})
	return receipt, err
}
