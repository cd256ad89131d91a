package nexus

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Forgetting names the observations to erase, by receipt or by key.
type Forgetting struct {
	Receipts, Keys []string
	// PayloadOnly erases the words and the vector, and keeps what was formed from them.
	PayloadOnly bool
	DryRun      bool
	Time        time.Time // of the commit; now if zero
}

// ErasureStatus says how far a Forget came.
type ErasureStatus string

// The outcomes of a Forget.
const (
	Completed ErasureStatus = "completed" // no file of the store holds a byte of it
	Partial   ErasureStatus = "partial"   // it is out of recall, and Remaining says where bytes may lie
	Blocked   ErasureStatus = "blocked"   // nothing was erased, and Remaining says why
	Previewed ErasureStatus = "preview"   // a dry run
)

// Erasure is what a Forget erased.
type Erasure struct {
	Receipt   string        `json:"receipt"` // the first of Receipts
	Status    ErasureStatus `json:"status"`
	Seq       int64         `json:"seq"`
	Receipts  []string      `json:"receipts"`
	Keys      []string      `json:"keys,omitempty"`
	Elements  []string      `json:"elements"`
	Remaining []string      `json:"remaining,omitempty"`

	// Texts are the erased texts as they were embedded, and Phrases the erased
	// sentences, summaries and names. They are for erasing copies elsewhere, and
	// stay out of the JSON so that no log becomes one.
	Texts   []string `json:"-"`
	Phrases []string `json:"-"`
}

// Forget erases observations from the present and the past, with all that was
// formed or derived from them and the names that only they mentioned. Ids, keys
// and times remain. A claim that the observation ended stays ended.
func (n *Nexus) Forget(ctx context.Context, f Forgetting) (Erasure, error) {
	if !f.DryRun && !n.options.ReadOnly {
		n.wrote.Store(true)
	}
	if len(f.Receipts)+len(f.Keys) == 0 {
		return Erasure{}, badInput("name a receipt or a key to forget")
	}
	var out Erasure
	options := store.TxOptions{Now: cmp.Or(f.Time, time.Now()), DryRun: f.DryRun, Channel: intakeChannel}
	commit, err := n.session.Write(ctx, options, func(tx *store.Tx) error {
		e := eraser{tx: tx, out: &out, before: map[store.ID]*store.Element{}, sentences: map[store.ID][]string{}}
		return e.run(f)
	})
	switch code := kiperr.CodeOf(err); {
	case code == kiperr.LegalHoldConflict || code == kiperr.PurgeDenied || code == kiperr.NotAuthorized:
		return Erasure{Receipt: out.Receipt, Status: Blocked, Receipts: []string{}, Elements: []string{}, Remaining: []string{err.Error()}}, nil
	case err != nil:
		return Erasure{}, err
	case f.DryRun:
		out.Status = Previewed
	case commit.Unscrubbed != nil:
		out.Status, out.Remaining = Partial, append(out.Remaining, "the store's files: "+commit.Unscrubbed.Error())
	default:
		out.Status = Completed
	}
	out.Seq = commit.Seq
	return out, nil
}

type eraser struct {
	tx  *store.Tx
	out *Erasure
	// What may be erased is read first, since a purge leaves nothing to read.
	before    map[store.ID]*store.Element
	sentences map[store.ID][]string
	named     []store.ID // the Concepts that it mentions
}

func (x *eraser) run(f Forgetting) error {
	targets, err := x.targets(f)
	if err != nil {
		return err
	}
	x.out.Receipt, x.out.Elements = receiptID(targets[0]), []string{}
	for _, id := range targets {
		if err := x.survey(id); err != nil {
			return err
		}
	}
	erased := targets
	if f.PayloadOnly {
		for _, id := range targets {
			err = cmp.Or(err, x.tx.PurgePayload(id))
		}
	} else if erased, err = x.tx.Purge(targets, store.AuthorizedCascade); err == nil {
		var orphans []store.ID
		orphans, err = x.purgeOrphans()
		erased = append(erased, orphans...)
	}
	if err != nil {
		return err
	}
	x.out.Elements = append(x.out.Elements, handles(erased)...)
	seen := map[store.ID]bool{}
	for _, id := range slices.Concat(targets, erased) {
		if e := x.before[id]; e != nil && !seen[id] {
			seen[id] = true
			err = cmp.Or(err, x.report(e))
		}
	}
	return err
}

func (x *eraser) targets(f Forgetting) (ids []store.ID, err error) {
	for _, receipt := range f.Receipts {
		e, err := resolveReceipt(x.tx.View, receipt)
		if err != nil {
			return nil, err
		}
		ids = append(ids, e.ID)
	}
	for _, key := range f.Keys {
		rows, err := intakeRows(x.tx.View, "key = ?", key)
		if len(rows) == 0 {
			return nil, cmp.Or(err, error(kiperr.New(kiperr.NotFoundOrNotVisible, "no observation has the key %.80q", key)))
		}
		ids = append(ids, rows[0].evidence)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

func (x *eraser) survey(evidence store.ID) error {
	e, err := x.tx.Get(evidence)
	if err != nil {
		return err
	}
	dependents, err := x.tx.Dependents(evidence, 0)
	if err != nil {
		return err
	}
	for _, d := range append(dependents, store.Dependent{Element: e}) {
		x.before[d.ID] = d.Element
		x.named = append(x.named, d.References()...)
		if d.Proposition == 0 {
			continue
		}
		p, err := x.tx.Get(d.Proposition)
		if err != nil {
			return err
		}
		t, err := readTriple(x.tx.View, p.ID)
		if err != nil {
			return err
		}
		x.before[p.ID], x.sentences[p.ID] = p, []string{t.sentence(false), t.sentence(true)}
		x.named = append(x.named, p.References()...)
	}
	return nil
}

// purgeOrphans erases the people and things that nothing mentions any more.
func (x *eraser) purgeOrphans() ([]store.ID, error) {
	var orphans []store.ID
	slices.Sort(x.named)
	for _, id := range slices.Compact(x.named) {
		e, err := x.tx.Get(id)
		if err != nil {
			return nil, err
		}
		// One with other attributes was not made by Formation alone.
		delete(e.Attributes, roleAttribute)
		delete(e.Attributes, relationAttribute)
		if !e.Is("Person") && !e.Is("Thing") || e.State == store.Purged || len(e.Attributes) > 0 || id == x.tx.Self() {
			continue
		}
		if used, err := x.mentioned(id); err != nil {
			return nil, err
		} else if !used {
			orphans, x.before[id] = append(orphans, id), e
		}
	}
	return x.tx.Purge(orphans, store.DenyIfReferenced)
}

func (x *eraser) mentioned(id store.ID) (bool, error) {
	// A speaker may have a million referrers, and these find one at once.
	for _, filter := range []store.Filter{{AssertedBy: id}, {LinkTo: id, LinkField: "source"}, {Object: &store.Term{ID: id}}} {
		filter.Limit = 1
		if found, err := x.tx.Find(filter); err != nil || found != nil {
			return true, err
		}
	}
	referrers, err := x.tx.Referrers(id)
	return slices.ContainsFunc(referrers, func(e *store.Element) bool { return e.State != store.Purged }), err
}

func (x *eraser) report(e *store.Element) error {
	if e.Kind() != store.Evidence {
		for _, phrase := range append(x.sentences[e.ID], e.Name, textOf(e, "summary"), textOf(e, "goal"), textOf(e, "outcome_summary")) {
			if phrase != "" {
				x.out.Phrases = append(x.out.Phrases, phrase)
			}
		}
		return nil
	}
	row, err := intakeOf(x.tx.View, e)
	x.out.Receipts = append(x.out.Receipts, receiptID(e.ID))
	if e.Origin.ConfirmsGuesses() {
		x.out.Remaining = append(x.out.Remaining, "the fingerprint that the first release's capsule gave "+receiptID(e.ID)+", against which a guess at the whole text can be tested")
	}
	if e.Origin.ImportID != "" {
		x.out.Remaining = append(x.out.Remaining, "the capsule that "+receiptID(e.ID)+" came in")
	}
	if row.key != "" {
		x.out.Keys = append(x.out.Keys, row.key)
	}
	if text := payloadText(e); text != "" {
		x.out.Texts = append(x.out.Texts, text)
	}
	return err
}
