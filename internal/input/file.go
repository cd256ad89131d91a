// Package input opens the files that users bring, as they saved them: gzipped or
// not, in any usual encoding, with any line ends. Its subpackages read their
// tables, dates and numbers. Every reader of such files starts here.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/orrery/orrery/internal/fault"
)

const (
	// MaxLine bounds a line of text, a row of a table and a chat message.
	MaxLine = 16 << 20

	// Packed data may grow to freeBytes, and beyond that to maxRatio times its size.
	freeBytes = 64 << 20
	maxRatio  = 500

	inMemory  = 4 << 20 // a copy that is larger goes to a temporary file
	headBytes = 1 << 20
)

// File is a user's file, which can be read any number of times.
type File struct {
	Name     string // for messages
	Encoding string // of its text, if the user named one

	assumed atomic.Value // passes may run at the same time
	open    func() (io.ReadCloser, error)
	whole   *io.SectionReader // nil until the content can be read at random
	head    []byte
	cleanup []func() error
}

// Open opens a file or a pipe. Close it when done.
func Open(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, 0, err)
	}
	info, err := source.Stat()
	if err != nil || !info.Mode().IsRegular() {
		defer source.Close()
		return FromReader(path, source)
	}
	f := &File{Name: path, cleanup: []func() error{source.Close}}
	f.hold(io.NewSectionReader(source, 0, info.Size()))
	return f.unpack(info.Size())
}

// FromReader is Open for bytes from elsewhere. It reads them all.
func FromReader(name string, r io.Reader) (*File, error) {
	f := &File{Name: name}
	if err := f.keep(r); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f.unpack(f.whole.Size())
}

// Member is Open for a member of an archive or a folder, which takes up so many bytes there.
func Member(name string, stored int64, open func() (io.ReadCloser, error)) (*File, error) {
	f := &File{Name: name, open: func() (io.ReadCloser, error) {
		r, err := open()
		return &swelling{ReadCloser: r, stored: func() int64 { return stored }}, err
	}}
	return f.unpack(stored)
}

func (f *File) hold(whole *io.SectionReader) {
	f.whole = whole
	f.open = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(whole, 0, whole.Size())), nil }
}

// keep copies a stream to where it can be read again.
func (f *File) keep(r io.Reader) error {
	start, err := io.ReadAll(io.LimitReader(r, inMemory))
	if err != nil {
		return Unreadable(f.Name, 0, err)
	}
	if len(start) < inMemory {
		f.hold(io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))))
		return nil
	}
	copied, err := os.CreateTemp("", "orrery-input-")
	if err != nil {
		return fmt.Errorf("%s needs a temporary file: %w; point TMPDIR at a folder with room", f.Name, err)
	}
	f.cleanup = append(f.cleanup, copied.Close)
	if os.Remove(copied.Name()) != nil { // Windows removes no open file
		f.cleanup = append(f.cleanup, func() error { return os.Remove(copied.Name()) })
	}
	size, err := io.Copy(copied, io.MultiReader(bytes.NewReader(start), r))
	if err != nil {
		return Unreadable(f.Name, 0, err)
	}
	f.hold(io.NewSectionReader(copied, 0, size))
	return nil
}

// unpack reads the head, through gzip if need be.
func (f *File) unpack(stored int64) (*File, error) {
	err := f.readHead()
	if packed := f.open; err == nil && bytes.HasPrefix(f.head, []byte{0x1f, 0x8b}) {
		f.whole, f.open = nil, func() (io.ReadCloser, error) {
			r, err := packed()
			if err != nil {
				return nil, err
			}
			taken := &swelling{ReadCloser: r, stored: func() int64 { return stored }}
			unpacked, err := gzip.NewReader(bufio.NewReaderSize(taken, 16<<10))
			if err != nil {
				return nil, errors.Join(err, r.Close())
			}
			return &swelling{ReadCloser: readCloser{unpacked, r}, stored: func() int64 { return min(taken.read, stored) }}, nil
		}
		err = f.readHead()
	}
	if err != nil {
		return nil, errors.Join(Unreadable(f.Name, 0, err), f.Close())
	}
	return f, nil
}

func (f *File) readHead() error {
	r, err := f.open()
	if err != nil {
		return err
	}
	defer r.Close()
	f.head, err = io.ReadAll(io.LimitReader(r, 4096))
	return err
}

// Head returns the first 4 KiB of the content.
func (f *File) Head() []byte { return f.head }

// HasPrefix reports whether the content starts with a format's mark.
func (f *File) HasPrefix(mark string) bool { return bytes.HasPrefix(f.head, []byte(mark)) }

// Random gives the content for reading at any place. If it is packed, that takes a copy.
func (f *File) Random() (*io.SectionReader, error) {
	if f.whole == nil {
		r, err := f.open()
		if err != nil {
			return nil, Unreadable(f.Name, 0, err)
		}
		defer r.Close()
		if err := f.keep(r); err != nil {
			return nil, err
		}
	}
	return io.NewSectionReader(f.whole, 0, f.whole.Size()), nil
}

// Close frees the file and any copy of it.
func (f *File) Close() (err error) {
	for _, step := range f.cleanup {
		err = errors.Join(err, step())
	}
	f.cleanup = nil
	return err
}

type readCloser struct {
	io.Reader
	io.Closer
}

var errSwells = fault.Errorf("it unpacks to over %d times its size, which is the limit; if it is real data, unpack it first", maxRatio)

// swelling fails once its stream has grown out of all proportion to what is stored.
type swelling struct {
	io.ReadCloser
	read   int64
	stored func() int64
}

func (s *swelling) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	if s.read += int64(n); s.read > freeBytes+maxRatio*s.stored() {
		return n, errSwells
	}
	return n, err
}

// Unreadable blames a failed read on a file, at a line if that is known.
func Unreadable(name string, line int, err error) error {
	if own, ok := errors.AsType[*fault.Input](err); ok {
		if own.File != "" {
			return own
		}
		return fault.At(name, line, 0, "%w", own.Err)
	}
	advice := "it may be damaged or cut short"
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err, advice = cause.Err, "check the path"
	}
	// Not wrapped: an early end must never pass for the proper one.
	return fault.At(name, line, 0, "cannot read it: %s; %s", err.Error(), advice)
}
