// Package journal is the truth of a run: an append-only, checksummed record of
// every tick. docs/reference/formats.md describes the files.
//
// A journal is a series of segments. Each starts with a checkpoint, so that any
// tick can be reached without reading what came before, and ends with a seal
// that hashes the segment and names the one before.
package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/world"
)

// Version is the format's.
const Version = 2

// The first byte of a record's body.
const (
	headerRecord  = 'H' // JSON
	wholeRecord   = 'W' // a checkpoint, compressed
	changesRecord = 'D' // one that stands on the checkpoint before
	stepsRecord   = 'Z' // steps, compressed together
	plainRecord   = 'P' // steps as they are
	sealRecord    = 'S' // JSON

	// Version 1 has these in place of the compressed ones.
	jsonCheckpointRecord = 'C'
	stepRecord           = 'T'
)

type header struct {
	Journal   int      `json:"journal"`
	Equations int      `json:"equations"`
	Names     []string `json:"names"`
	Previous  string   `json:"previous"` // the seal of the segment before
}

type seal struct {
	Digest string `json:"digest"`
	Last   bool   `json:"last"`
}

// Step is one tick.
type Step struct {
	Tick  uint64
	Time  int64
	World world.ID
	Event Event // its Kind is empty if the tick had none
	// Digests are those of the content added in this tick, in order of handle.
	Digests [][sha256.Size]byte
	Entries []byte // as Names.Append wrote them
}

// Event is an event without its personal matter, which is under Content.
type Event struct {
	Kind            event.Kind
	ID, Name        string
	Stress, Support float64
	Value           float64
	OK              bool
	Content         uint64
}

func (n *Names) appendStep(b []byte, s *Step) []byte {
	b = binary.AppendUvarint(b, s.Tick)
	b = append(binary.LittleEndian.AppendUint64(b, uint64(s.Time)), s.World[:]...)

	e := &s.Event
	if b = n.appendName(b, string(e.Kind)); e.Kind != "" {
		b = binary.AppendUvarint(appendBytes(appendBytes(b, e.ID), e.Name), e.Content)
		switch e.Kind {
		case event.Stimulus:
			b = appendFloat(appendFloat(b, e.Stress), e.Support)
		case event.Sensor:
			b = appendFloat(b, e.Value)
		case event.Tool:
			b = appendBool(b, e.OK)
		}
	}
	b = binary.AppendUvarint(b, uint64(len(s.Digests)))
	for i := range s.Digests {
		b = append(b, s.Digests[i][:]...)
	}
	return append(b, s.Entries...)
}

func (n *Names) readStep(body []byte, s *Step) error {
	c := cursor{rest: body}
	s.Tick, s.Time, s.World = c.uvarint(), int64(c.uint64()), c.hash()

	s.Event = Event{Kind: event.Kind(n.readName(&c))}
	if e := &s.Event; e.Kind != "" {
		e.ID, e.Name, e.Content = string(c.bytes()), string(c.bytes()), c.uvarint()
		switch e.Kind {
		case event.Stimulus:
			e.Stress, e.Support = math.Float64frombits(c.uint64()), math.Float64frombits(c.uint64())
		case event.Sensor:
			e.Value = math.Float64frombits(c.uint64())
		case event.Tool:
			e.OK = c.byte() == 1
		}
	}
	s.Digests = s.Digests[:0]
	for left := c.uvarint(); left > 0 && c.err == nil; left-- {
		s.Digests = append(s.Digests, c.hash())
	}
	s.Entries = c.rest
	return c.err
}

func segmentName(tick uint64) string { return fmt.Sprintf("ticks-%012d.log", tick) }
