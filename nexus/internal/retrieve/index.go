// Package retrieve ranks observations for a question by their words, their
// vectors, who spoke, when, and the turns around them. The index lives in
// memory, where a common word costs little, and is built from stored Entries.
package retrieve

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/kernels"
)

// turn is what ranking needs of a Turn. It holds no pointer, so that a million
// of them cost the collector nothing.
type turn struct {
	ref, seq, at      int64 // at is in Unix seconds
	speaker, task     int32
	thread            int32
	previous, next    int32 // in its thread and task; -1 at the ends
	episode           int32 // names its conversation
	fromDay, untilDay int32 // the first period that the text names, in Unix days
	own               uint8 // how far it is about the speaker and not the listener, out of 255
	asks, dated       bool
}

// turnSummary is what a search reads of every turn that it passes, kept apart so that it lies dense.
type turnSummary struct {
	length uint16
	kinds  uint8
}

// The kinds of turn, as bits.
const (
	saidTurn = 1 << iota
	traceTurn
	taskTurn
	removedTurn
)

// A class is turns that any query admits or bars together, but for AsOf.
type class struct {
	task  int32
	kinds uint8
}

type tally struct{ turns, length int }

// A posting is a turn's position above a count of occurrences.
type posting uint32

const (
	countBits = 4
	maxCount  = 1<<countBits - 1
	maxTurns  = 1 << (32 - countBits)
)

func (p posting) turn() int32    { return int32(p >> countBits) }
func (p posting) count() float32 { return float32(p & maxCount) }

// Index holds turns. It is not safe for concurrent use.
type Index struct {
	turns    []turn
	gists    []turnSummary
	traces   []int32
	tallies  map[class]tally
	postings [][]posting
	terms    map[string]int32
	vectors  *kernels.Directions // nil until a turn brings one
	kernels  kernels.Options
	speakers map[string]int32
	debuts   []int32            // each speaker's first turn
	names    map[string][]int32 // the speakers that a word may mean
	tasks    map[string]int32
	tails    map[[2]int32]int32 // the last turn of each thread and task
	threads  map[string]int32
	latest   int64
	breadth  int // hopefuls for each place on a shortlist

	// Fetch gives the vectors of some turns, in ascending order, to put. An index that was Restored calls it when it first needs them.
	Fetch    func(refs []int64, put func(ref int64, vector []float32) error) error
	dims     int
	restored int32 // the turns before this position have only their sketches in vectors
	fetched  fetched

	lexical, cosines []float32 // scratch for Search
}

// New returns an empty index.
func New(opts kernels.Options) *Index {
	return &Index{
		kernels: opts, breadth: hopefulsEach, terms: map[string]int32{}, threads: map[string]int32{}, speakers: map[string]int32{},
		names: map[string][]int32{}, tasks: map[string]int32{"": 0}, tails: map[[2]int32]int32{}, tallies: map[class]tally{},
	}
}

// Latest returns a time just after the newest turn.
func (x *Index) Latest() time.Time { return time.Unix(x.latest+1, 0).UTC() }

// Add indexes a turn under the caller's id, which must be greater than all before
// it. seq is the commit that recorded it, which is no earlier than the last one's,
// and vector is a unit vector or empty.
func (x *Index) Add(ref, seq int64, entry Entry, vector []float32) error {
	position := int32(len(x.turns))
	if position == maxTurns {
		return fmt.Errorf("recall indexes at most %d observations", maxTurns)
	}
	t, g, names, terms, err := entry.decode()
	if err := cmp.Or(err, x.addVector(position, vector)); err != nil {
		return err
	}
	t.ref, t.seq, t.speaker, t.task = ref, seq, x.speaker(names[0]), intern(x.tasks, names[2])
	t.thread, t.previous, t.next, t.episode = intern(x.threads, names[1]), -1, -1, position
	if t.task != 0 {
		g.kinds |= taskTurn
	}
	for term := range bytes.FieldsSeq(terms) {
		x.post(intern(x.terms, term), position)
	}
	x.turns, x.gists, x.latest = append(x.turns, t), append(x.gists, g), max(x.latest, t.at)
	if x.count(position, 1); g.kinds&traceTurn != 0 {
		x.traces = append(x.traces, position)
	} else {
		x.link(position)
	}
	return nil
}

// count adds a turn to its class's tally, so many times.
func (x *Index) count(position int32, times int) {
	g := x.gists[position]
	c := class{x.turns[position].task, g.kinds}
	x.tallies[c] = tally{x.tallies[c].turns + times, x.tallies[c].length + times*int(g.length)}
}

func (x *Index) addVector(position int32, vector []float32) (err error) {
	if len(vector) == 0 {
		return nil
	}
	if x.vectors == nil {
		x.dims = len(vector)
		if x.vectors, err = kernels.NewDirections(len(vector), x.kernels); err != nil {
			return err
		}
	}
	return x.vectors.Set(int(position), vector)
}

func (x *Index) post(term, position int32) {
	if int(term) == len(x.postings) {
		x.postings = append(x.postings, nil)
	}
	list := x.postings[term]
	if last := len(list) - 1; last < 0 || list[last].turn() != position {
		x.postings[term] = append(list, posting(position)<<countBits|1)
	} else if list[last].count() < maxCount {
		list[last]++
	}
}

func (x *Index) speaker(name []byte) int32 {
	known := len(x.speakers)
	id := intern(x.speakers, name)
	if len(x.speakers) > known {
		x.debuts = append(x.debuts, int32(len(x.turns)))
		for _, term := range text.Stems(string(name)) {
			x.names[term] = append(x.names[term], id)
		}
	}
	return id
}

func intern(ids map[string]int32, name []byte) int32 {
	id, ok := ids[string(name)]
	if !ok {
		id = int32(len(ids))
		ids[string(name)] = id
	}
	return id
}

// Remove takes a turn out of every ranking and count, if it is indexed.
func (x *Index) Remove(ref int64) {
	if !x.Has(ref) {
		return
	}
	i, _ := x.find(ref)
	if x.count(int32(i), -1); x.gists[i].kinds&saidTurn != 0 {
		x.unlink(int32(i))
	}
	if x.gists[i].kinds |= removedTurn; x.vectors != nil {
		x.vectors.Remove(i)
	}
	if slot, ok := x.fetched.slots[int32(i)]; ok {
		x.fetched.Remove(int(slot))
	}
}

// Has reports whether a turn is indexed.
func (x *Index) Has(ref int64) bool {
	i, found := x.find(ref)
	return found && x.gists[i].kinds&removedTurn == 0
}

func (x *Index) find(ref int64) (int, bool) {
	return slices.BinarySearchFunc(x.turns, ref, func(t turn, ref int64) int { return cmp.Compare(t.ref, ref) })
}
