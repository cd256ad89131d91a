package input

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
)

const blockBytes = 128 << 10

// Block is some whole lines of a text. Only a file's last line may lack its end.
type Block struct {
	Line int // the number of the first
	Text string
}

// Cut takes the first line off the block. A part of the line that is kept keeps the whole block in memory.
func (b *Block) Cut() (number int, line string, ended bool) {
	end := strings.IndexByte(b.Text, '\n')
	if ended = end >= 0; ended {
		line, b.Text = b.Text[:end], b.Text[end+1:]
	} else {
		line, b.Text = b.Text, ""
	}
	b.Line++
	return b.Line - 1, strings.TrimPrefix(line, bom), ended // where files were joined
}

// Blocks is a pass over a text.
type Blocks struct {
	io.Closer
	name   string
	text   io.Reader
	line   int
	buffer []byte // starts with what is read of the next line
}

// Blocks starts a pass over the lines of Text. Close it when done.
func (f *File) Blocks() (*Blocks, error) {
	r, err := f.Text()
	return &Blocks{Closer: r, name: f.Name, text: r, line: 1, buffer: make([]byte, 0, min(blockBytes, 32*len(f.head)+16))}, err
}

// Next returns the next block, and whether another may follow. With an error, it has the lines before that.
func (b *Blocks) Next() (block Block, more bool, err error) {
	end := 0
	for end == 0 && err == nil {
		if len(b.buffer) >= MaxLine {
			return block, false, fault.At(b.name, b.line, 0, "the line is longer than %d MiB, which is the limit; check that the file has line ends", MaxLine>>20)
		}
		b.buffer = slices.Grow(b.buffer, 1)
		start, n := len(b.buffer), 0
		n, err = b.text.Read(b.buffer[start:min(cap(b.buffer), start+blockBytes, MaxLine)])
		b.buffer = b.buffer[:start+n]
		if last := bytes.LastIndexByte(b.buffer[start:], '\n'); last >= 0 {
			end = start + last + 1
		}
	}
	// A line that a failed read has cut is left out, since the failure is the cause.
	if errors.Is(err, io.EOF) {
		end = len(b.buffer)
	}
	block = Block{b.line, string(b.buffer[:end])}
	b.line += strings.Count(block.Text, "\n")
	b.buffer = append(b.buffer[:0], b.buffer[end:]...)
	if err == nil || errors.Is(err, io.EOF) {
		return block, err == nil, nil
	}
	return block, false, Unreadable(b.name, b.line, err)
}

// Lines visits each line, without its end.
func (f *File) Lines(visit func(number int, line string) error) error {
	blocks, err := f.Blocks()
	if err != nil {
		return err
	}
	defer blocks.Close()
	for more := true; more; {
		var block Block
		for block, more, err = blocks.Next(); block.Text != ""; {
			number, line, _ := block.Cut()
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	return err
}
