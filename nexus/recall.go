package nexus

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/question"
	"github.com/orrery/orrery/nexus/internal/retrieve"
	"github.com/orrery/orrery/nexus/internal/store"
)

const (
	defaultLimit = 10
	maxLimit     = 1000
	maxQuestion  = 16 << 10

	weighedTurns = 20 // are searched for an answer
	defaultWait  = 2 * time.Second

	// A turn bears on a question if it holds this share of its words, weighed by rarity.
	bearingCoverage = 0.5
)

// recall is one Recall or Expand in progress.
type recall struct {
	Query
	Answer
	v        *store.View
	index    *retrieve.Index
	question question.Question
	// ranking is the vector of the question as it would be put to the speakers whom it names. A name would
	// draw it to the turns that greet them, and not to their own.
	ranking []float32
	scope   []store.ID     // the task, as a projection's context
	turns   []recalledTurn // at least weighedTurns of them, whatever the limit

	ctx     context.Context
	reader  Reader
	remarks map[store.ID]*remark
	intakes map[store.ID]intakeRow
}

// recalledTurn is a hit with what was formed from it.
type recalledTurn struct {
	retrieve.Hit
	item   Item
	claims []*store.Element
}

// Recall answers a question, or with Brief briefs an action. It changes nothing:
// asking twice makes no memory stronger.
func (n *Nexus) Recall(ctx context.Context, q Query) (Answer, error) {
	if strings.TrimSpace(q.Text) == "" {
		return Answer{}, badInput("the question is empty")
	}
	if err := checkText("the question", q.Text, maxQuestion); err != nil {
		return Answer{}, err
	}
	if err := n.await(ctx, q); err != nil {
		return Answer{}, err
	}
	return n.read(ctx, q, func(r *recall) error {
		r.question = question.Parse(q.Text, r.From, r.Time)
		r.Answer.At = cmp.Or(pinned(q.At), r.askedAbout())
		for _, term := range r.question.Topic() { // a name typed in lower case
			if r.index.Speaks(r.searchQuery(), term) && term != defaultSpeaker {
				r.question.Names = append(r.question.Names, term)
			}
		}
		steps := []func() error{func() error { return n.embedQuery(r) }, r.search, r.beliefs, r.commitments}
		if q.Brief {
			steps = append(steps, r.experiences, r.lessons)
		}
		for _, step := range append(steps, r.observations) {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
}

// await waits, up to the query's deadline, while a receipt in After is only recorded. Any process may form it.
func (n *Nexus) await(ctx context.Context, q Query) error {
	deadline := time.Now().Add(cmp.Or(q.Wait, defaultWait))
	for waiting := q.After; len(waiting) > 0 && time.Now().Before(deadline); {
		receipt, err := n.Receipt(ctx, waiting[0])
		if err != nil {
			return err
		}
		if receipt.State != Recorded {
			waiting = waiting[1:]
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// embedQuery gives the query its vectors, if the memory has any to compare them with.
func (n *Nexus) embedQuery(r *recall) error {
	space, err := readVectorSpace(r.v)
	if r.Retrieval = "words"; err != nil || space.dims == 0 {
		r.Vector = nil
		return err
	}
	if err := space.admits(n.ownEmbedder(), 0); err != nil {
		return err
	}
	texts, vectors := []string{r.Text}, [][]float32{r.Vector}
	if r.question.Asks && n.options.Embedder != nil {
		put := question.PutTo(r.Text, func(term string) bool {
			return slices.Contains(r.question.Names, term) && r.index.Names(r.searchQuery(), term)
		})
		if put != r.Text {
			texts, vectors = append(texts, put), append(vectors, nil)
		}
	}
	if err := embedWith(r.ctx, n.questionEmbedder(), texts, vectors); err != nil {
		return err
	}
	if r.Vector, r.ranking = vectors[0], vectors[len(vectors)-1]; r.Vector == nil {
		return nil
	}
	r.Retrieval = strings.TrimSpace("words+vectors " + space.name)
	return space.admits("", len(r.Vector))
}

// read runs find on a snapshot, behind the query's barrier and within its budget.
func (n *Nexus) read(ctx context.Context, q Query, find func(*recall) error) (Answer, error) {
	if err := cmp.Or(checkTime(q.Time), checkTime(q.At)); err != nil {
		return Answer{}, err
	}
	if q.Limit < 0 || q.Limit > maxLimit || q.Budget < 0 {
		return Answer{}, badInput("the limit must be from 1 to %d, and the budget cannot be negative", maxLimit)
	}
	q.Limit, q.From = cmp.Or(q.Limit, defaultLimit), cmp.Or(strings.TrimSpace(q.From), defaultSpeaker)
	r := recall{Query: q, Answer: Answer{Status: Insufficient, Items: []Item{}, Policy: store.BaselinePolicy}, ctx: ctx, reader: n.options.Reader}
	n.recalling.Lock()
	defer n.recalling.Unlock()
	err := n.session.Read(ctx, func(now *store.View) error {
		if err := cmp.Or(now.Require(store.PermitSearch), n.index.catchUp(now)); err != nil {
			return err
		}
		if err := r.begin(now, n.index.Index); err != nil {
			return err
		}
		if err := find(&r); err != nil {
			return err
		}
		return r.barrier(now)
	})
	if err != nil {
		return Answer{}, err
	}
	r.fit(q.Budget)
	return r.Answer, nil
}

func (r *recall) begin(now *store.View, index *retrieve.Index) (err error) {
	r.v = now
	r.index, r.intakes = index, map[store.ID]intakeRow{}
	if r.AsOf != 0 {
		if r.v, err = now.AsOf(r.AsOf); err != nil {
			return err
		}
	}
	if r.Time.IsZero() {
		if r.Time = time.Now().UTC(); index.Latest().After(r.Time) {
			r.Time = index.Latest()
		}
	}
	r.Time, r.Seq = pinned(r.Time), r.v.Seq()
	r.Answer.At = cmp.Or(pinned(r.Query.At), r.Time)
	if r.Task == "" {
		return nil
	}
	tasks, err := r.v.Find(store.Filter{Kind: store.Concept, Key: taskKey(r.Task)})
	for _, task := range tasks {
		r.scope = append(r.scope, task.ID)
	}
	return err
}

// askedAbout is the end of the period that the question names, or as much of it as has passed.
func (r *recall) askedAbout() time.Time {
	period := r.question.Period
	switch {
	case !r.question.Dated() || r.Brief:
		return r.Time
	case period.From.After(r.Time):
		return period.From
	case period.Until.After(r.Time):
		return r.Time
	}
	return period.Until.Add(-time.Second)
}

// barrier makes the answer Pending unless it took in every receipt in After. A
// fresh snapshot proves nothing: the text may be in it, and not yet understood.
func (r *recall) barrier(now *store.View) error {
	for _, id := range r.After {
		receipt, err := receiptNamed(now, id)
		switch {
		case err != nil:
			return err
		case receipt.State != Available:
			r.Status = Pending
			r.warn("%s is %s and not yet formed, so this answer does not take it into account", id, receipt.State)
		case receipt.Seq > r.Seq:
			r.Status = Pending
			r.warn("%s became available at commit %d, after the one that was read", id, receipt.Seq)
		}
	}
	rows, err := intakeRows(now, "processed IS NULL")
	waiting := 0
	for _, row := range rows {
		if r.index.Has(int64(row.evidence)) && row.recorded <= r.Seq {
			waiting++
		}
	}
	if waiting > 0 && r.Status != Pending {
		r.warn("observations recorded and not yet formed: %d", waiting)
	}
	return err
}

func (r *recall) searchQuery() retrieve.Query {
	return retrieve.Query{
		Terms: r.question.Terms, Vector: r.ranking, From: r.question.Period.From, Until: r.question.Period.Until,
		AsksWhen: r.question.Word == "when", AllNames: r.question.Plural, Task: r.Task, AsOf: r.AsOf, Limit: r.Limit, Said: r.Said,
	}
}

func (r *recall) search() error {
	q := r.searchQuery()
	if r.question.Asks {
		q.Limit = max(q.Limit, weighedTurns)
	}
	hits, err := r.index.Search(q)
	if err != nil {
		return err
	}
	for _, hit := range hits {
		e, err := r.v.Get(store.ID(hit.Ref))
		if err != nil {
			return err
		}
		turn := recalledTurn{Hit: hit}
		if turn.item, turn.claims, err = r.observation(e); err != nil {
			return err
		}
		turn.item.Score = rounded(hit.Score)
		r.turns = append(r.turns, turn)
	}
	return nil
}

func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// observation describes Evidence, and notes where it would now mislead.
func (r *recall) observation(e *store.Element) (Item, []*store.Element, error) {
	if at := slices.IndexFunc(r.turns, func(t recalledTurn) bool { return store.ID(t.Ref) == e.ID }); at >= 0 {
		item := r.turns[at].item
		item.Score, item.Bears = 0, false
		return item, r.turns[at].claims, nil
	}
	item := Item{Kind: KindObservation, ID: e.ID.String(), Text: payloadText(e), Time: pinned(e.ObservedAt)}
	row, err := r.source(&item, e)
	if err != nil {
		return item, nil, err
	}
	item.From = row.From
	claims, err := r.v.Find(store.Filter{Kind: store.Assertion, LinkTo: e.ID, LinkField: "evidence"})
	holds, lapsed := map[store.ID]bool{}, false
	for _, a := range claims {
		holds[a.Proposition] = holds[a.Proposition] || a.Status == store.StatusActive && a.HoldsAt(r.Answer.At)
	}
	for _, held := range holds {
		lapsed = lapsed || !held
	}
	switch {
	case e.Governance.PayloadPurged:
		item.Note = "its text has been erased"
	case e.Status == store.StatusCorrected:
		item.Note = "its speaker has corrected it"
	case lapsed:
		item.Note = "a claim in it does not hold at the time asked about"
	case row.Verb == verbFeedback:
		item.Note = strings.Join(append([]string{"feedback"}, row.About...), " on ") + ", which grades nothing"
	}
	return item, claims, err
}

// intakeOf reads each row once in a recall.
func (r *recall) intakeOf(evidence *store.Element) (row intakeRow, err error) {
	row, known := r.intakes[evidence.ID]
	if !known {
		if row, err = intakeOf(r.v, evidence); err == nil {
			r.intakes[evidence.ID] = row
		}
	}
	return row, err
}

// source names in item the observation behind it.
func (r *recall) source(item *Item, evidence *store.Element) (intakeRow, error) {
	row, err := r.intakeOf(evidence)
	item.Key, item.Receipt, item.Evidence = row.key, receiptID(evidence.ID), evidence.ID.String()
	return row, err
}

// sourceAmong is source for the last Evidence among ids, if there is any.
func (r *recall) sourceAmong(item *Item, ids []store.ID) error {
	for _, id := range slices.Backward(ids) {
		if id.Kind() == store.Evidence {
			e, err := r.v.Get(id)
			if err == nil {
				_, err = r.source(item, e)
			}
			return err
		}
	}
	return nil
}

// observations adds the turns. Where no belief answers, they decide between
// Uncertain and Insufficient.
func (r *recall) observations() error {
	room, unanswered := r.Limit, r.Status == Insufficient
	for _, item := range r.Items {
		if item.Kind == KindObservation {
			room--
		}
	}
	for _, turn := range r.turns {
		if room <= 0 || slices.ContainsFunc(r.Items, func(i Item) bool {
			return i.Evidence == turn.item.ID && (i.Kind == KindObservation || r.Brief && i.Kind != KindBelief)
		}) {
			continue
		}
		room--
		if unanswered {
			var err error
			if turn.item.Bears, err = r.bears(turn); err != nil {
				return err
			} else if turn.item.Bears {
				r.Status = Uncertain
			}
		}
		r.Items = append(r.Items, turn.item)
	}
	if r.Status == Insufficient {
		r.warn("the memory does not know, which is not a no")
	}
	return nil
}

func (r *recall) bears(turn recalledTurn) (bool, error) {
	q := r.question
	if turn.Coverage < bearingCoverage || !q.Concerns(turn.item.From+" "+turn.item.Text) || q.Word != "" && q.OnlyAsks("") {
		return false, nil
	}
	m, err := r.remark(store.ID(turn.Ref))
	if err != nil || m.dismissed || m.beside || m.formed && q.Asks && len(q.Names) > 0 && !r.Brief && (!r.couldAnswer(m) || r.ofAnother(m) || q.Self && !q.Touches(m.passage.Text, "")) {
		return false, err
	}
	// If the words matched through a claim, that claim has been judged already.
	for _, a := range turn.claims {
		if t, err := readTriple(r.v, a.Proposition); err != nil || q.OnlyAsks(t.predicate) {
			return false, err
		}
	}
	return true, nil
}
