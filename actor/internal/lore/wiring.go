package lore

import "slices"

// Wiring counts how often two beliefs were shown together. A belief paired with itself counts its showings.
type Wiring = Table[float64]

const (
	maxPairs = 8192 // beyond it, no new pair is counted until the night has dropped some
	maxShown = 12   // of one pulse
	decay    = 0.95 // each night
	faint    = 0.5  // a smaller count is dropped
	often    = 3    // showings together that wire two beliefs
	loyal    = 0.5  // as a share of the showings of either
	smallest = 3    // cluster
)

// Wire counts one showing of some beliefs.
func Wire(w *Wiring, shown []uint64) {
	shown = slices.Compact(slices.Sorted(slices.Values(shown[:min(len(shown), maxShown)])))
	for i, a := range shown {
		for _, b := range shown[i:] {
			if count := w.Get(Key{a, b}); count > 0 || w.Len() < maxPairs {
				w.Put(Key{a, b}, count+1)
			}
		}
	}
}

// Fade is a night's decay.
func Fade(w *Wiring) {
	for _, row := range w.Rows() {
		if row.Value *= decay; row.Value < faint {
			row.Value = 0
		}
		w.Put(row.Key, row.Value)
	}
}

// Clusters returns the groups of beliefs that are wired together. A pair must
// account for half the showings of either, or one belief that is always on the
// actor's mind would join all others into a single group.
func Clusters(w *Wiring) (clusters [][]uint64) {
	wired := map[uint64][]uint64{}
	var firsts []uint64 // in order, as the rows are
	for _, row := range w.Rows() {
		a, b := row.Key[0], row.Key[1]
		either := w.Get(Key{a, a}) + w.Get(Key{b, b}) - row.Value
		if a != b && row.Value >= often && row.Value >= loyal*either {
			wired[a], wired[b] = append(wired[a], b), append(wired[b], a)
			firsts = append(firsts, a)
		}
	}
	seen := map[uint64]bool{}
	for _, first := range firsts {
		var cluster []uint64
		for next := []uint64{first}; len(next) > 0; next = next[1:] {
			if belief := next[0]; !seen[belief] {
				seen[belief], cluster, next = true, append(cluster, belief), append(next, wired[belief]...)
			}
		}
		if len(cluster) >= smallest {
			slices.Sort(cluster)
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}
