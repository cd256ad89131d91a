package store_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/store"
)

// naive is projection as the manual words it, with no index and no cleverness.
type naive struct {
	claims  []naiveClaim
	sources map[store.ID][]store.ID // of Evidence
	merged  map[store.ID]store.ID
	secret  map[store.ID]bool
}

type naiveClaim struct {
	store.Element
	triple store.Triple
	cited  []store.ID
	ended  bool
}

func (n naive) clone() naive {
	return naive{slices.Clone(n.claims), maps.Clone(n.sources), maps.Clone(n.merged), maps.Clone(n.secret)}
}

func (n naive) canonical(id store.ID) store.ID {
	if into, ok := n.merged[id]; ok {
		return n.canonical(into)
	}
	return id
}

func (n naive) ancestry(cited []store.ID) (all []store.ID) {
	for _, id := range cited {
		all = append(append(all, id), n.ancestry(n.sources[id])...)
	}
	return all
}

func (n naive) roots(c naiveClaim) []store.ID {
	return slices.DeleteFunc(n.ancestry(c.cited), func(id store.ID) bool { return len(n.sources[id]) > 0 })
}

func (n naive) score(claims []naiveClaim) float64 {
	related := func(a, b naiveClaim) bool {
		return n.canonical(a.AssertedBy) == n.canonical(b.AssertedBy) ||
			slices.ContainsFunc(n.roots(a), func(id store.ID) bool { return slices.Contains(n.roots(b), id) })
	}
	doubt := 1.0
	for len(claims) > 0 {
		group, weight := []naiveClaim{claims[0]}, 0.0
		claims = claims[1:]
		for i := 0; i < len(group); i++ {
			claims = slices.DeleteFunc(claims, func(c naiveClaim) bool {
				joins := related(group[i], c)
				if joins {
					group = append(group, c)
				}
				return joins
			})
			confidence := 0.5
			if group[i].Confidence != nil {
				confidence = *group[i].Confidence
			}
			weight = max(weight, confidence)
		}
		doubt *= 1 - weight
	}
	return 1 - doubt
}

// belief projects a triple for a reader from whom hidden is hidden.
func (n naive) belief(t store.Triple, at time.Time, hidden map[store.ID]bool) (status string, support, opposition float64) {
	var pro, con []naiveClaim
	anything := false
	for _, c := range n.claims {
		if c.ended || c.Mode == store.ModePredicted || at.Before(c.ValidFrom) || !c.ValidUntil.IsZero() && !at.Before(c.ValidUntil) ||
			n.canonical(c.triple.Subject) != n.canonical(t.Subject) || c.triple.Predicate != t.Predicate ||
			hidden[c.ID] || slices.ContainsFunc(n.ancestry(c.cited), func(id store.ID) bool { return hidden[id] }) {
			continue
		}
		same := c.triple.Object == t.Object
		anything = anything || same
		if same && c.Stance == store.StanceSupport {
			pro = append(pro, c)
		} else if same && c.Stance == store.StanceReject || !same && t.Predicate == "resides" && c.Stance == store.StanceSupport {
			con, anything = append(con, c), true
		}
	}
	support, opposition = n.score(slices.Clone(pro)), n.score(slices.Clone(con))
	const slack = 1e-9
	unfounded := func(c naiveClaim) bool { return c.Mode == store.ModeInferred && c.cited == nil }
	switch strong, weak := 0.7-slack, 0.3-slack; {
	case !anything:
		status = store.Insufficient
	case n.score(slices.DeleteFunc(pro, unfounded)) >= strong && opposition < weak:
		status = store.Accepted
	case n.score(slices.DeleteFunc(con, unfounded)) >= strong && support < weak:
		status = store.Rejected
	case support >= weak && opposition >= weak:
		status = store.Contested
	default:
		status = store.Uncertain
	}
	return status, support, opposition
}

// history makes random writes to a store and to its naive twin.
type history struct {
	naive
	random           *rand.Rand
	people, evidence []store.ID
}

func pick[T any](h *history, from ...T) T { return from[h.random.IntN(len(from))] }

func (h *history) triple() store.Triple {
	return store.Triple{
		Subject: pick(h, h.people[:2]...), Predicate: pick(h, "resides", "resides", "enjoys"), Object: store.Literal(pick(h, "Rome", "Paris")),
	}
}

func (h *history) time() time.Time { return noon.AddDate(0, 0, h.random.IntN(4)) }

func (h *history) someEvidence() (some []store.ID) {
	for range min(h.random.IntN(3), len(h.evidence)) {
		some = append(some, pick(h, h.evidence...))
	}
	return some
}

func (h *history) claim(tx *store.Tx, by store.ID, t store.Triple) store.ID {
	c := naiveClaim{triple: t, cited: h.someEvidence()}
	c.AssertedBy, c.Links = by, links("evidence", c.cited...)
	c.Stance = pick(h, store.StanceSupport, store.StanceSupport, store.StanceSupport, store.StanceReject, store.StanceUncertain)
	c.Mode = pick(h, store.ModeStated, store.ModeObserved, store.ModeInferred, store.ModePredicted)
	c.Confidence = pick(h, nil, new(0.1), new(0.3), new(0.6), new(0.7), new(1.0))
	c.ValidFrom = pick(h, time.Time{}, noon.AddDate(0, 0, 1))
	c.ValidUntil = pick(h, time.Time{}, noon.AddDate(0, 0, 3))
	c.ID = claimWith(tx, t, c.Element)
	h.claims = append(h.claims, c)
	return c.ID
}

func (h *history) step(tx *store.Tx) {
	i := h.random.IntN(len(h.claims) + 1)
	live := i < len(h.claims) && !h.claims[i].ended
	switch move := h.random.IntN(20); {
	case move < 4:
		sources := h.someEvidence()
		var id store.ID
		if len(sources) == 1 {
			id = evidence(tx, "a summary")
			activity(tx, sources[0], id)
		} else {
			id = evidence(tx, "a message", sources...)
		}
		h.sources[id], h.evidence = sources, append(h.evidence, id)
	case move == 4 && live:
		check(pick(h, tx.Retract, tx.Archive, tx.Tombstone)(h.claims[i].ID))
		h.claims[i].ended = true
	case move == 5 && live:
		t := h.claims[i].triple
		t.Object = h.triple().Object
		check(tx.Supersede(h.claims[i].ID, h.claim(tx, h.claims[i].AssertedBy, t)))
		h.claims[i].ended = true
	case move == 6:
		if a, b := h.canonical(pick(h, h.people...)), h.canonical(pick(h, h.people...)); a != b {
			check(tx.Merge(a, b))
			h.merged[a] = b
		}
	case move < 9 && live:
		id := pick(h, append(h.someEvidence(), h.claims[i].ID)...)
		if len(h.secret) > 0 && h.random.IntN(2) == 0 {
			id = pick(h, slices.Sorted(maps.Keys(h.secret))...)
		}
		h.secret[id] = !h.secret[id]
		check(tx.Classify(id, map[bool]string{true: "secret"}[h.secret[id]]))
	default:
		h.claim(tx, pick(h, h.people...), h.triple())
	}
}

func newHistory(w *world, seed uint64) *history {
	h := &history{random: rand.New(rand.NewPCG(seed, 1)), people: []store.ID{w.alice, w.bob, w.carol}}
	h.naive = naive{nil, map[store.ID][]store.ID{}, map[store.ID]store.ID{}, map[store.ID]bool{}}
	w.do(func(tx *store.Tx) { h.people = append(h.people, person(tx, "Dan"), person(tx, "Eve")) })
	return h
}

func (h *history) commit(w *world) int64 {
	return w.do(func(tx *store.Tx) {
		for range 1 + h.random.IntN(3) {
			h.step(tx)
		}
		// A transaction reads its own writes by other means than later readers do.
		triple := h.triple()
		if len(h.claims) > 0 {
			triple = h.claims[len(h.claims)-1].triple
		}
		status, support, opposition := h.belief(triple, noon, nil)
		if b := must(tx.Belief(triple, atNoon)); b.Status != status || math.Abs(b.Support.Score-support)+math.Abs(b.Opposition.Score-opposition) > 1e-9 {
			w.t.Fatalf("in a transaction got %+v, want %s at %v against %v", b, status, support, opposition)
		}
	}).Seq
}

func TestProjectionMatchesANaiveModel(t *testing.T) {
	statuses := map[string]int{}
	for seed := range uint64(testenv.Size(25, 300)) {
		w := newWorld(t, store.Options{})
		guest := w.as("guest", store.PermitRead, store.PermitProject, store.PermitReadHistory)
		h := newHistory(w, seed)
		past := map[int64]naive{}
		for range 25 {
			seq := h.commit(w)
			past[seq] = h.clone()
		}
		for _, seq := range slices.Sorted(maps.Keys(past)) {
			triple, at := h.triple(), h.time()
			for reader, hidden := range map[*world]map[store.ID]bool{w: nil, guest: h.secret} { // today's secrets, in any past
				reader.see(func(v *store.View) {
					got := must(must(v.AsOf(seq)).Belief(triple, store.Projection{ValidAt: at}))
					status, support, opposition := past[seq].belief(triple, at, hidden)
					statuses[status]++
					if got.Status != status || math.Abs(got.Support.Score-support)+math.Abs(got.Opposition.Score-opposition) > 1e-9 {
						t.Fatalf("seed %d, %s, %v as of %d: got %+v, want %s at %v against %v", seed, v.Principal(), triple, seq, got, status, support, opposition)
					}
				})
			}
		}
	}
	if len(statuses) != 5 {
		t.Errorf("the histories reached only %v", statuses)
	}
}

func TestAForkCarriesOnAsItsParentDid(t *testing.T) {
	for seed := range uint64(testenv.Size(3, 30)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			const before, after = 12, 12
			parent, twin := newWorld(t, store.Options{Dir: t.TempDir(), NoSync: true}), newWorld(t, store.Options{})
			h, again := newHistory(parent, seed), newHistory(twin, seed)
			var seq int64
			for range before {
				seq = h.commit(parent)
				again.commit(twin)
			}
			for range after {
				h.commit(parent)
			}
			fork := parent.on(must(parent.store.Fork(t.Context(), store.DefaultSpace, seq, "")))
			parent.see(func(v *store.View) {
				if then := must(must(v.AsOf(seq)).Digest()); fork.digest() != then || twin.digest() != then || parent.digest() == then {
					t.Error("the fork, a rerun and the parent's past should have one digest, and its present another")
				}
			})
			for range after {
				again.commit(fork)
			}
			if fork.digest() != parent.digest() {
				t.Error("the same calls gave the fork another digest")
			}
		})
	}
}
