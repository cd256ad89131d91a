// Package frame is the checksummed record of which every journal file is made:
//
//	length (4 bytes) | CRC-32C of length (4) | CRC-32C of body (4) | body
//
// The length has a checksum of its own, so that damage to it is never mistaken
// for a write that was cut short.
package frame

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
)

// Header is the number of bytes before a record's body.
const Header = 12

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Begin starts a record at the end of dst. Append its body, then call End with
// the length that dst had before.
func Begin(dst []byte) []byte { return append(dst, make([]byte, Header)...) }

// End fills in the header of the record that runs from start to the end of dst.
func End(dst []byte, start int) {
	header, body := dst[start:start+Header], dst[start+Header:]
	binary.LittleEndian.PutUint32(header, uint32(len(body)))
	binary.LittleEndian.PutUint32(header[4:], crc32.Checksum(header[:4], castagnoli))
	binary.LittleEndian.PutUint32(header[8:], crc32.Checksum(body, castagnoli))
}

// Append adds a whole record to dst.
func Append(dst, body []byte) []byte {
	start := len(dst)
	dst = append(Begin(dst), body...)
	End(dst, start)
	return dst
}

// ErrTorn means that a file ends in part of a record, as a crash leaves it.
var ErrTorn = errors.New("the file ends in the middle of a record")

// Reader reads a file's records in order.
type Reader struct {
	Record int    // the number of the latest record, from 1
	Offset int64  // where it starts
	Raw    []byte // all of it, header included

	file *os.File
	in   *bufio.Reader
	size int64
}

// Open opens a file of records.
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Reader{file: file, in: bufio.NewReaderSize(file, 1<<16), size: info.Size()}, nil
}

// Size is that of the file when it was opened.
func (r *Reader) Size() int64 { return r.size }

// Limit makes the file end where it did at an earlier time.
func (r *Reader) Limit(size int64) { r.size = min(r.size, size) }

// Skip makes the next record the one at an offset, which has so many before it.
func (r *Reader) Skip(offset int64, records int) error {
	r.Record, r.Offset, r.Raw = records, offset, r.Raw[:0]
	_, err := r.file.Seek(offset, io.SeekStart)
	r.in.Reset(r.file)
	return err
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Next returns the next body, which is valid until the next call. After the last
// it returns io.EOF, or ErrTorn.
func (r *Reader) Next() ([]byte, error) {
	r.Record, r.Offset = r.Record+1, r.Offset+int64(len(r.Raw))
	r.Raw = slices.Grow(r.Raw[:0], Header)[:Header]
	switch left := r.size - r.Offset; {
	case left == 0:
		return nil, io.EOF
	case left < Header:
		return nil, ErrTorn
	}
	if _, err := io.ReadFull(r.in, r.Raw); err != nil {
		return nil, err
	}
	if crc32.Checksum(r.Raw[:4], castagnoli) != binary.LittleEndian.Uint32(r.Raw[4:]) {
		if r.onlyZerosLeft() {
			return nil, ErrTorn
		}
		return nil, r.Damage("its length fails its checksum")
	}
	length := int64(binary.LittleEndian.Uint32(r.Raw))
	if r.Offset+Header+length > r.size {
		return nil, ErrTorn
	}
	r.Raw = slices.Grow(r.Raw, int(length))[:Header+length]
	if _, err := io.ReadFull(r.in, r.Raw[Header:]); err != nil {
		return nil, err
	}
	if crc32.Checksum(r.Raw[Header:], castagnoli) != binary.LittleEndian.Uint32(r.Raw[8:]) {
		return nil, r.Damage("it fails its checksum")
	}
	return r.Raw[Header:], nil
}

// onlyZerosLeft recognises space that a file system gave a file but lost power before filling.
func (r *Reader) onlyZerosLeft() bool {
	if slices.Max(r.Raw) != 0 {
		return false
	}
	for {
		if b, err := r.in.ReadByte(); err != nil || b != 0 {
			return errors.Is(err, io.EOF)
		}
	}
}

// Damage returns an error that names the latest record.
func (r *Reader) Damage(format string, args ...any) error {
	return fmt.Errorf("%s: record %d, at byte %d, is damaged: %s", r.file.Name(), r.Record, r.Offset, fmt.Sprintf(format, args...))
}
