package retrieve

import (
	"bufio"
	"encoding/gob"
	"io"
	"unsafe"

	"github.com/orrery/orrery/kernels"
)

// SavedFormat numbers the layout that Save writes. Raise it with any change to a turn, a posting or a sketch.
const SavedFormat = 1

// savedHead is the small parts of an Index, and the sizes of the large ones that follow it as plain bytes.
type savedHead struct {
	Turns, Dims                     int
	Postings                        []int32
	Traces, Debuts                  []int32
	Terms, Speakers, Tasks, Threads map[string]int32
	Names                           map[string][]int32
	Tails                           map[[2]int32]int32
	Latest                          int64
}

// bytesOf is for types without pointers. Every processor that Orrery runs on lays them out alike.
func bytesOf[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// Save writes the index without its vectors, which are most of it and of which a search needs few.
func (x *Index) Save(w io.Writer) error {
	head := savedHead{
		Turns: len(x.turns), Dims: x.dims, Traces: x.traces, Debuts: x.debuts, Terms: x.terms, Speakers: x.speakers,
		Tasks: x.tasks, Threads: x.threads, Names: x.names, Tails: x.tails, Latest: x.latest,
	}
	parts := [][]byte{bytesOf(x.turns), bytesOf(x.gists)}
	for _, list := range x.postings {
		head.Postings, parts = append(head.Postings, int32(len(list))), append(parts, bytesOf(list))
	}
	err := gob.NewEncoder(w).Encode(head)
	for i := 0; i < len(parts) && err == nil; i++ {
		_, err = w.Write(parts[i])
	}
	if err == nil && x.vectors != nil {
		err = x.vectors.WriteSketches(w)
	}
	return err
}

// Restore fills an empty index from what Save wrote. Set Fetch before a search.
func (x *Index) Restore(saved io.Reader) error {
	r := bufio.NewReader(saved) // or gob would read past its own part
	head := savedHead{Terms: x.terms, Speakers: x.speakers, Tasks: x.tasks, Threads: x.threads, Names: x.names, Tails: x.tails}
	if err := gob.NewDecoder(r).Decode(&head); err != nil {
		return err
	}
	x.dims, x.traces, x.debuts, x.latest = head.Dims, head.Traces, head.Debuts, head.Latest
	total, room := 0, head.Turns+head.Turns/8 // so that the next turn does not move them all
	for _, n := range head.Postings {
		total += int(n)
	}
	x.turns, x.gists = make([]turn, head.Turns, room), make([]turnSummary, head.Turns, room)
	all := make([]posting, total)
	for _, part := range [][]byte{bytesOf(x.turns), bytesOf(x.gists), bytesOf(all)} {
		if _, err := io.ReadFull(r, part); err != nil {
			return err
		}
	}
	for _, n := range head.Postings {
		x.postings, all = append(x.postings, all[:n:n]), all[n:]
	}
	x.recount()
	if x.dims == 0 {
		return nil
	}
	x.restored, x.fetched.slots = int32(head.Turns), map[int32]int32{}
	var err error
	if x.fetched.Directions, err = kernels.NewDirections(x.dims, x.kernels); err != nil {
		return err
	}
	if x.vectors, err = kernels.NewDirections(x.dims, x.kernels); err != nil {
		return err
	}
	return x.vectors.ReadSketches(r)
}

// recount makes the tallies, a run of turns of one class at a time.
func (x *Index) recount() {
	for i := 0; i < len(x.turns); {
		c := class{x.turns[i].task, x.gists[i].kinds}
		sum := x.tallies[c]
		for ; i < len(x.turns) && c == (class{x.turns[i].task, x.gists[i].kinds}); i++ {
			sum = tally{sum.turns + 1, sum.length + int(x.gists[i].length)}
		}
		if c.kinds&removedTurn == 0 {
			x.tallies[c] = sum
		}
	}
}
