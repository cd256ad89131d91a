package spool

import (
	"cmp"
	"container/heap"
	"fmt"
	"io"
	"slices"

	"github.com/orrery/orrery/internal/relay"
	"github.com/orrery/orrery/sim/event"
)

const readBytes = 32 << 10

// Source starts a pass over a sealed spool.
func (s *Spool) Source() event.Source { return s.pass() }

// Encode writes a sealed spool's events in order, as encode appends them. That is called for several at once.
func (s *Spool) Encode(w io.Writer, encode func([]byte, *event.Event) []byte) (written int64, err error) {
	type batch struct{ records, encoded []byte }
	p := s.pass()
	err = relay.Run(func(b *batch) (bool, error) {
		for b.records = b.records[:0]; len(b.records) < 4*readBytes && p.more(); p.advance() {
			b.records = append(b.records, p.cursors[0].record...)
		}
		return p.more(), p.err
	}, func(b *batch) {
		var e event.Event
		text, out := string(b.records), b.encoded[:0]
		for at := 0; at < len(text); at += recordLength(b.records[at:]) {
			decodeRecord(b.records[at:], text[at:], &e)
			out = encode(out, &e)
		}
		b.encoded = out
	}, func(b *batch) error {
		n, err := w.Write(b.encoded)
		written += int64(n)
		return err
	})
	return written, err
}

type pass struct {
	cursors cursors
	err     error
}

func (s *Spool) pass() *pass {
	p := &pass{}
	for i, r := range s.runs {
		c := &cursor{run: i, store: s.store, at: r.start, end: r.end}
		if p.err = c.advance(); p.err != nil {
			break
		}
		heap.Push(&p.cursors, c)
	}
	return p
}

func (p *pass) more() bool { return p.err == nil && len(p.cursors) > 0 }

func (p *pass) Next() (e event.Event, err error) {
	if !p.more() {
		return e, cmp.Or(p.err, io.EOF)
	}
	record := p.cursors[0].record
	decodeRecord(record, string(record), &e)
	p.advance()
	return e, nil
}

func (p *pass) advance() {
	if c := p.cursors[0]; len(c.ahead) == 0 && c.at == c.end {
		heap.Pop(&p.cursors)
	} else if p.err = c.advance(); p.err == nil && len(p.cursors) > 1 {
		heap.Fix(&p.cursors, 0)
	}
}

// lost does not wrap its cause, which must never be taken for the trace's end.
func lost(cause error) error {
	return fmt.Errorf("cannot read back the trace's temporary file: %s", cause.Error())
}

// cursor is at one record of a run.
type cursor struct {
	run     int
	store   io.ReaderAt
	at, end int64 // of what is not yet read

	buffer, record, ahead []byte
}

func (c *cursor) advance() error {
	for len(c.ahead) < headBytes || len(c.ahead) < recordLength(c.ahead) {
		kept, size := len(c.ahead), int(min(c.end-c.at, int64(max(readBytes, len(c.ahead)))))
		c.buffer = slices.Grow(append(c.buffer[:0], c.ahead...), size)[:kept+size]
		if n, err := c.store.ReadAt(c.buffer[kept:], c.at); n < max(size, 1) {
			return lost(cmp.Or(err, io.ErrUnexpectedEOF))
		}
		c.ahead, c.at = c.buffer, c.at+int64(size)
	}
	length := recordLength(c.ahead)
	c.record, c.ahead = c.ahead[:length], c.ahead[length:]
	return nil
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
