package spool

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/sim/event"
)

// A record is its length, the time, the kind, a bit for each field that is not
// zero, and those fields. Only this process reads it, so it needs no version.
const (
	lengthBytes = 4
	okBit       = 1 << 8
)

var kinds = []event.Kind{event.Stimulus, event.Message, event.Sensor, event.Scene, event.Speech, event.Tool}

func appendRecord(out []byte, e *event.Event) []byte {
	start := len(out)
	out = binary.LittleEndian.AppendUint64(append(out, 0, 0, 0, 0), uint64(e.Time.UnixNano()))
	out = append(out, byte(slices.Index(kinds, e.Kind)), 0, 0)
	flags, present := len(out)-2, uint16(0)
	for i, v := range [...]float64{e.Stress, e.Support, e.Value} {
		if bits := math.Float64bits(v); bits != 0 {
			present |= 1 << i
			out = binary.LittleEndian.AppendUint64(out, bits)
		}
	}
	for i, text := range [...]string{e.ID, e.From, e.Text, e.Name, e.Args} {
		if text != "" {
			present |= 8 << i
			out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
		}
	}
	if e.OK {
		present |= okBit
	}
	binary.LittleEndian.PutUint16(out[flags:], present)
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-lengthBytes))
	return out
}

// recordTime and decodeRecord take a record without its length.
func recordTime(record []byte) int64 { return int64(binary.LittleEndian.Uint64(record)) }

func decodeRecord(record []byte) event.Event {
	present, rest := binary.LittleEndian.Uint16(record[9:]), record[11:]
	var numbers [3]float64
	for i := range numbers {
		if present&(1<<i) != 0 {
			numbers[i], rest = math.Float64frombits(binary.LittleEndian.Uint64(rest)), rest[8:]
		}
	}
	var texts [5]string
	all := string(rest) // one allocation serves them all
	for i := range texts {
		if present&(8<<i) != 0 {
			n, width := binary.Uvarint(rest)
			texts[i], rest = all[len(all)-len(rest)+width:][:n], rest[width:][n:]
		}
	}
	return event.Event{
		Time: time.Unix(0, recordTime(record)).UTC(), Kind: kinds[record[8]], OK: present&okBit != 0,
		Stress: numbers[0], Support: numbers[1], Value: numbers[2],
		ID: texts[0], From: texts[1], Text: texts[2], Name: texts[3], Args: texts[4],
	}
}
