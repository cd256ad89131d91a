// Package retrieve ranks observations for a question by their words, their
// vectors, who spoke, when, and the turns around them. The index lives in
// memory and is rebuilt from the store, so it leaves no bytes to erase.
package retrieve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/nexus/internal/dates"
	"github.com/orrery/orrery/nexus/internal/words"
)

// Turns further apart than this belong to different conversations.
const episodeGap = 30 * time.Minute

// Turn is one observation to index.
type Turn struct {
	Ref, Seq              int64 // the caller's id, ascending, and the commit that recorded it
	Speaker, Thread, Task string
	Time                  time.Time
	Text                  string
	Vector                []float32 // of unit length, or nil
	Trace                 bool      // it records an Experience and is no part of a conversation
}

// turn is what ranking needs of a Turn. It holds no pointer, so that a million
// of them cost the collector nothing.
type turn struct {
	ref, seq, at       int64 // at is in Unix seconds
	speaker, task      int32
	previous, next     int32 // -1 at the ends of an episode
	episode            int32
	fromDay, untilDay  int32 // the first period that the text names, in Unix days
	length             uint16
	own                uint8 // how far it is about the speaker and not the listener, out of 255
	asks, dated, trace bool
	removed            bool
}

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
	postings [][]posting
	terms    map[string]int32
	stems    map[string][]int32 // a word's terms, since stemming is most of the cost of indexing
	vectors  *kernels.Vectors   // nil until a turn brings one
	kernels  kernels.Options
	speakers map[string]int32
	names    map[string][]int32 // the speakers that a word may mean
	tasks    map[string]int32
	tails    map[[2]string]int32 // the last turn of each thread and task
	latest   time.Time

	lexical, dots []float32 // scratch for Search
	eligible      []bool
}

// New returns an empty index.
func New(opts kernels.Options) *Index {
	return &Index{
		kernels: opts, terms: map[string]int32{}, stems: map[string][]int32{}, speakers: map[string]int32{},
		names: map[string][]int32{}, tasks: map[string]int32{"": 0}, tails: map[[2]string]int32{},
	}
}

// Latest returns the time of the newest turn.
func (x *Index) Latest() time.Time { return x.latest }

var (
	firstPerson  = words.NewSet("i i'm i've i'll i'd my me we we're we've our")
	secondPerson = words.NewSet("you you're you've you'll you'd your")
)

// Add indexes a turn, which must come after all before it.
func (x *Index) Add(t Turn) error {
	position := int32(len(x.turns))
	if position == maxTurns {
		return fmt.Errorf("recall indexes at most %d observations", maxTurns)
	}
	if err := x.addVector(position, t.Vector); err != nil {
		return err
	}
	entry := turn{
		ref: t.Ref, seq: t.Seq, at: t.Time.Unix(), speaker: x.speaker(t.Speaker), task: intern(x.tasks, t.Task),
		previous: -1, next: -1, episode: position, trace: t.Trace,
	}
	ws := words.Split(t.Text)
	mine, yours, length := 0, 0, 0
	for i, w := range ws {
		switch {
		case firstPerson[w.Text]:
			mine++
		case secondPerson[w.Text]:
			yours++
		case w.Text == "?":
			entry.asks = true
		case w.Text == "for":
			_, _, end := dates.Length(ws, i+1)
			entry.dated = entry.dated || end > i+1
		}
		for _, term := range x.termsOf(w.Text) {
			x.post(term, position)
			length++
		}
	}
	entry.length = uint16(min(length, math.MaxUint16))
	entry.own = uint8(255 * (2*mine + 1) / (2 * (mine + yours + 1)))
	if found := dates.FindAll(ws, t.Time); len(found) > 0 {
		entry.dated, entry.fromDay, entry.untilDay = true, day(found[0].From), day(found[0].Until.Add(-1))+1
	}
	if !t.Trace {
		x.link(&entry, position, [2]string{t.Thread, t.Task})
	}
	x.turns = append(x.turns, entry)
	if t.Time.After(x.latest) {
		x.latest = t.Time
	}
	return nil
}

func day(t time.Time) int32 { return int32(math.Floor(float64(t.Unix()) / 86400)) }

func (x *Index) addVector(position int32, vector []float32) (err error) {
	if vector == nil {
		return nil
	}
	if x.vectors == nil {
		if x.vectors, err = kernels.NewVectors(len(vector), x.kernels); err != nil {
			return err
		}
	}
	return x.vectors.Set(int(position), vector)
}

func (x *Index) link(entry *turn, position int32, thread [2]string) {
	if tail, ok := x.tails[thread]; ok {
		before := &x.turns[tail]
		if gap := entry.at - before.at; max(gap, -gap) <= int64(episodeGap/time.Second) {
			entry.previous, entry.episode, before.next = tail, before.episode, position
		}
	}
	x.tails[thread] = position
}

func (x *Index) post(term, position int32) {
	list := x.postings[term]
	if last := len(list) - 1; last < 0 || list[last].turn() != position {
		x.postings[term] = append(list, posting(position)<<countBits|1)
	} else if list[last].count() < maxCount {
		list[last]++
	}
}

func (x *Index) termsOf(word string) []int32 {
	ids, ok := x.stems[word]
	if !ok {
		for _, term := range words.Terms(word) {
			ids = append(ids, intern(x.terms, term))
			if len(x.postings) < len(x.terms) {
				x.postings = append(x.postings, nil)
			}
		}
		x.stems[strings.Clone(word)] = ids
	}
	return ids
}

func (x *Index) speaker(name string) int32 {
	known := len(x.speakers)
	id := intern(x.speakers, name)
	if len(x.speakers) > known {
		for _, term := range words.Terms(name) {
			x.names[term] = append(x.names[term], id)
		}
	}
	return id
}

func intern(ids map[string]int32, name string) int32 {
	id, ok := ids[name]
	if !ok {
		id = int32(len(ids))
		ids[strings.Clone(name)] = id
	}
	return id
}

// Remove takes a turn out of every ranking and count, and reports whether it was indexed.
func (x *Index) Remove(ref int64) bool {
	i, found := x.find(ref)
	if found {
		x.turns[i].removed = true
		if x.vectors != nil {
			x.vectors.Remove(i)
		}
	}
	return found
}

// Has reports whether a turn is indexed.
func (x *Index) Has(ref int64) bool {
	i, found := x.find(ref)
	return found && !x.turns[i].removed
}

func (x *Index) find(ref int64) (int, bool) {
	return slices.BinarySearchFunc(x.turns, ref, func(t turn, ref int64) int { return cmp.Compare(t.ref, ref) })
}
