// Package lines reads and writes Orrery's own format: one JSON event to a line.
package lines

import (
	"errors"
	"strings"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/relay"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

// Example is the advice for a file that has no events.
const Example = `write one event to a line, like {"time": "2025-03-01T09:00:00Z", "kind": "message", "from": "Ila", "text": "Hello"}`

// batch is a block of lines, the first of which have become events.
type batch struct {
	events  []event.Event
	numbers []int // of their lines
	rest    input.Block
}

// Read gives the sink every event of a file.
func Read(file *input.File, sink *gather.Sink) error {
	blocks, err := file.Blocks()
	if err != nil {
		return err
	}
	defer blocks.Close()
	p, before := newParser(file.Name, sink), sink.Count
	fill := func(b *batch) (more bool, err error) {
		b.rest, more, err = blocks.Next()
		return more, err
	}
	if err := relay.Run(fill, (*batch).readAhead, func(b *batch) error {
		for i := range b.events {
			if err := sink.Add(&b.events[i], b.numbers[i]); err != nil {
				return err
			}
		}
		for b.rest.Text != "" {
			var ended bool
			if p.number, p.line, ended = b.rest.Cut(); isBlank(p.line) {
				continue
			}
			err := p.parse()
			if !ended && sink.Count > before && errors.Is(err, errLineEnds) {
				sink.Skip(p.number, gather.CutShort)
			} else if err != nil {
				return err
			} else if err := sink.Add(&p.event, p.number); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	for _, f := range p.ignored {
		sink.Notice(f.line, "%s ignored in %s, the first here%s", f.subject, wording.Count(f.count, "event"), f.hint)
	}
	return nil
}

// readAhead stops at a line that must wait for its turn: one with a fault, a field to
// be counted as ignored, or a local time, whose place may depend on those before it.
func (b *batch) readAhead() {
	b.events, b.numbers = b.events[:0], b.numbers[:0]
	p := newParser("", nil)
	for rest := b.rest; rest.Text != ""; b.rest = rest {
		if p.number, p.line, _ = rest.Cut(); isBlank(p.line) {
			continue
		}
		if p.parse() != nil || p.ignored != nil {
			return
		}
		b.events, b.numbers = append(b.events, p.event), append(b.numbers, p.number)
	}
}

// isBlank reports whether a line is empty, or a code fence.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasPrefix(line, "```")
}
