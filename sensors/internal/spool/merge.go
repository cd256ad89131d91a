package spool

import (
	"bufio"
	"container/heap"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/orrery/orrery/sim/event"
)

// Source starts a pass over a sealed spool.
func (s *Spool) Source() event.Source {
	p := &pass{}
	for i, r := range s.runs {
		c := &cursor{run: i, in: bufio.NewReaderSize(io.NewSectionReader(s.store, r.start, r.end-r.start), 32<<10)}
		if err := c.advance(); err != nil {
			p.err = lost(err)
			break
		}
		heap.Push(&p.cursors, c)
	}
	return p
}

type pass struct {
	cursors cursors
	err     error
}

func (p *pass) Next() (event.Event, error) {
	if p.err != nil {
		return event.Event{}, p.err
	}
	if len(p.cursors) == 0 {
		return event.Event{}, io.EOF
	}
	c := p.cursors[0]
	e := decodeRecord(c.record)
	switch err := c.advance(); {
	case err == nil:
		heap.Fix(&p.cursors, 0)
	case errors.Is(err, io.EOF):
		heap.Pop(&p.cursors)
	default:
		p.err = lost(err)
	}
	return e, nil
}

// lost does not wrap its cause, which must never be taken for the trace's end.
func lost(cause error) error {
	return fmt.Errorf("cannot read back the trace's temporary file: %s", cause.Error())
}

// cursor is at one record of a run.
type cursor struct {
	run    int
	in     *bufio.Reader
	length [lengthBytes]byte
	record []byte
}

func (c *cursor) advance() error {
	if _, err := io.ReadFull(c.in, c.length[:]); err != nil {
		return err
	}
	n := int(binary.LittleEndian.Uint32(c.length[:]))
	c.record = slices.Grow(c.record[:0], n)[:n]
	_, err := io.ReadFull(c.in, c.record)
	return err
}

// cursors is a heap with the earliest record on top; of equals, the earlier run's.
type cursors []*cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)   { *h = append(*h, c.(*cursor)) }

func (h cursors) Less(i, j int) bool {
	a, b := recordTime(h[i].record), recordTime(h[j].record)
	return a < b || (a == b && h[i].run < h[j].run)
}

func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
