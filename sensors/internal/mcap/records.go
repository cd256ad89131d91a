// Package mcap reads MCAP recordings: their JSON messages, and ROS 2 messages in CDR.
//
// It reads the data section from start to end and ignores the indexes, so a
// recording that was cut off gives all that it holds.
package mcap

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/sensors/internal/gather"
)

// Magic starts a recording. The major version follows it.
const Magic = "\x89MCAP"

const (
	opFooter  = 0x02
	opSchema  = 0x03
	opChannel = 0x04
	opMessage = 0x05
	opChunk   = 0x06
	opDataEnd = 0x0f

	maxRecord = 64 << 20
	// The chunks may unpack to freeBytes, and beyond that to maxRatio times the file.
	freeBytes = 256 << 20
	maxRatio  = 1000
)

var errDataEnd = errors.New("the data section has ended")

type recording struct {
	sink     *gather.Sink
	schemas  map[uint16]schema
	channels map[uint16]*channel

	budget   int64 // what may still be unpacked
	body     []byte
	zstd     *zstd.Decoder
	messages int
}

// Read gives the sink the events of a recording, at their log times.
func Read(file *input.File, sink *gather.Sink) error {
	data, err := file.Random()
	if err != nil {
		return err
	}
	if head := file.Head(); len(head) > len(Magic) && head[len(Magic)] != '0' {
		return sink.Fault(0, "the recording has MCAP version %q, and this build reads version 0; use a newer orrery", head[len(Magic)])
	}
	r := &recording{sink: sink, schemas: map[uint16]schema{}, channels: map[uint16]*channel{}, budget: freeBytes + maxRatio*data.Size()}
	if r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err != nil {
		return err
	}
	defer r.zstd.Close()
	sink.Interleaved = true
	start := int64(len(Magic) + len("0\r\n"))
	err = r.records(bufio.NewReader(io.NewSectionReader(data, start, data.Size())), data.Size()-start, true)
	switch {
	case errors.Is(err, errDataEnd):
		return nil
	case (err == nil || errors.Is(err, errCut)) && r.messages > 0:
		sink.Notice(0, "the recording is cut short; the %d messages before the cut were read", r.messages)
		return nil
	case err == nil:
		err = errCut
	case fault.Is(err):
		return err
	}
	return sink.Fault(0, "the recording is damaged after message %d: %v; 'mcap recover' may save the rest", r.messages, err)
}

var errCut = errors.New("it is cut short")

// records reads those of the file, or of a chunk.
func (r *recording) records(in io.Reader, left int64, top bool) error {
	var head [9]byte
	for left > 0 {
		_, err := io.ReadFull(in, head[:])
		op, size := head[0], int64(binary.LittleEndian.Uint64(head[1:]))
		left -= int64(len(head))
		switch {
		case top && (err != nil || size > left || op == 0):
			return errCut
		case err != nil:
			return err
		case size < 0 || size > left || op == 0:
			return errors.New("a record runs past the end of its chunk")
		case top && (op == opDataEnd || op == opFooter):
			return errDataEnd
		}
		left -= size
		body := &io.LimitedReader{R: in, N: size}
		switch {
		case op == opChunk && top:
			err = r.chunk(body)
		case op == opMessage && size > maxRecord:
			r.sink.Skip(0, "messages of over 64 MiB")
		case (op == opSchema || op == opChannel || op == opMessage) && size <= maxRecord:
			err = r.record(op, body)
		}
		if err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, body, body.N); err != nil {
			return err
		}
	}
	return nil
}

func (r *recording) chunk(in io.Reader) error {
	var head struct {
		Start, End, Size uint64
		CRC, NameLength  uint32
	}
	if err := binary.Read(in, binary.LittleEndian, &head); err != nil {
		return err
	}
	name := make([]byte, min(head.NameLength, 32)+8) // and the length of what follows, which the record's gives too
	if _, err := io.ReadFull(in, name); err != nil {
		return err
	}
	if head.Size > uint64(r.budget) {
		return r.sink.Fault(0, "its chunks unpack to over %d times its size, which is the limit; if it is real data, write it without compression", maxRatio)
	}
	r.budget -= int64(head.Size)
	in = io.LimitReader(in, int64(binary.LittleEndian.Uint64(name[len(name)-8:])))
	switch compression := string(name[:len(name)-8]); compression {
	case "":
	case "lz4":
		in = lz4.NewReader(in)
	case "zstd":
		if err := r.zstd.Reset(in); err != nil {
			return err
		}
		in = r.zstd
	default:
		return r.sink.Fault(0, "a chunk is compressed with %q, and only zstd and lz4 are read; convert it with 'mcap compress'", compression)
	}
	sum := crc32.NewIEEE()
	if err := r.records(bufio.NewReader(io.TeeReader(io.LimitReader(in, int64(head.Size)), sum)), int64(head.Size), false); err != nil {
		return err
	}
	if head.CRC != 0 && head.CRC != sum.Sum32() {
		return errors.New("a chunk fails its checksum")
	}
	return nil
}

func (r *recording) record(op byte, in *io.LimitedReader) error {
	if int64(cap(r.body)) < in.N {
		r.body = make([]byte, in.N)
	}
	c := cursor{data: r.body[:in.N], order: binary.LittleEndian}
	if _, err := io.ReadFull(in, c.data); err != nil {
		return err
	}
	id := uint16(c.uint(2))
	switch _, known := r.channels[id]; {
	case op == opSchema:
		r.schemas[id] = schema{c.text(), c.text(), c.text()}
	case op == opChannel && !known:
		described := r.schemas[uint16(c.uint(2))]
		r.channels[id] = newChannel(described, c.text(), c.text())
	case op == opMessage && !known:
		return fmt.Errorf("a message is on channel %d, which was not declared", id)
	case op == opMessage:
		c.take(4) // the sequence number
		logged := c.uint(8)
		if c.take(8); c.err == nil { // the time of publishing
			r.messages++
			return r.channels[id].read(r.sink, logged, c.data[c.at:])
		}
	}
	return c.err
}
