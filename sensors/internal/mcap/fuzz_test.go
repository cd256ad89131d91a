package mcap

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/sensors/internal/gather"
)

// recorded wraps one message in a recording, with its schema and channel.
func recorded(encoding, definition string, message []byte) []byte {
	le := binary.LittleEndian
	texts := func(out []byte, texts ...string) []byte {
		for _, text := range texts {
			out = append(le.AppendUint32(out, uint32(len(text))), text...)
		}
		return out
	}
	record := func(out []byte, op byte, body []byte) []byte {
		return append(le.AppendUint64(append(out, op), uint64(len(body))), body...)
	}
	inner := record(nil, opSchema, texts([]byte{1, 0}, "lab/msg/Sample", "ros2msg", definition))
	inner = record(inner, opChannel, texts([]byte{1, 0, 1, 0}, "/s", encoding, ""))
	inner = record(inner, opMessage, append(append([]byte{1, 0}, make([]byte, 20)...), message...))
	chunk := le.AppendUint64(append(le.AppendUint64(make([]byte, 16), uint64(len(inner))), make([]byte, 8)...), uint64(len(inner)))
	return record(record([]byte(Magic+"0\r\n"), opChunk, append(chunk, inner...)), opDataEnd, make([]byte, 4))
}

func readBytes(t *testing.T, data []byte) *gather.Sink {
	file, err := input.FromReader("t", bytes.NewReader(data))
	sink := gather.New(gather.Settings{})
	defer sink.Events.Close()
	if err == nil {
		defer file.Close()
		err = Read(file, sink)
	}
	if err != nil && !fault.Is(err) {
		t.Fatalf("not a fault: %v", err)
	}
	return sink
}

func TestEitherByteOrderAndEitherVersionOfCDR(t *testing.T) {
	for _, message := range []string{
		"\x00\x01\x00\x00\xfe\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf8\x3f",
		"\x00\x00\x00\x00\xfe\x00\x00\x00\x00\x00\x00\x00\x3f\xf8\x00\x00\x00\x00\x00\x00",
		"\x00\x07\x00\x00\xfe\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf8\x3f",
	} {
		sample, err := parseROS("lab/msg/Sample", "int8 a\nfloat64 b")
		var got fields
		if err != nil || decodeCDR(sample, []byte(message), &got) != nil || got.numbers[0].value != -2 || got.numbers[1].value != 1.5 {
			t.Errorf("%q: %+v, %v", message, got, err)
		}
		if sink := readBytes(t, recorded("cdr", "int8 a\nfloat64 b", []byte(message))); sink.Count != 2 {
			t.Errorf("%q gives %d events", message, sink.Count)
		}
	}
}

func TestAClockThatStartsAtZeroCountsFromTheGivenStart(t *testing.T) {
	file, err := input.FromReader("t", bytes.NewReader(recorded("json", "", []byte("1"))))
	sink := gather.New(gather.Settings{Start: time.Date(2024, 3, 14, 8, 0, 0, 0, time.UTC)})
	if err != nil || Read(file, sink) != nil || !sink.First.Equal(sink.Start) {
		t.Errorf("it starts at %v: %v", sink.First, err)
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(recorded("json", "", []byte(`{"a": [1, {"b": true}], "text": "c"}`)))
	f.Add(recorded("cdr", "string data", []byte("\x00\x01\x00\x00\x02\x00\x00\x00a\x00")))
	f.Fuzz(func(t *testing.T, data []byte) { readBytes(t, data) })
}

// Whatever its schema and bytes, a message is read or counted.
func FuzzMessage(f *testing.F) {
	f.Add("Header h\nPair[<=2] p\nfloat32[3] v\n===\nMSG: lab/Pair\nstring s\nPair[] again", []byte("\x00\x01\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00"))
	f.Add("int16[] a\nE[2] e\n===\nMSG: lab/E\n", []byte("\x00\x01\x00\x00\x01\x00\x00\x00\x07\x00\x00\x00"))
	f.Add("", []byte(`{"kind": "tool", "name": "a", "args": {}, "ok": true}`))
	f.Fuzz(func(t *testing.T, definition string, message []byte) {
		for _, encoding := range []string{"cdr", "json"} {
			if sink := readBytes(t, recorded(encoding, definition, message)); sink.Count+sink.Skipped == 0 {
				t.Fatalf("the %s message was lost", encoding)
			}
		}
	})
}
