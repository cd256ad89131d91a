package mcap

import (
	"encoding/binary"
	"errors"
)

// cursor reads numbers and texts from bytes. After a failure it gives zeros.
type cursor struct {
	data  []byte
	at    int
	order binary.ByteOrder
	align int // the most that a number is aligned to; 0 for none
	err   error
}

var errShort = errors.New("a record is shorter than its fields")

func (c *cursor) take(n uint64) []byte {
	if c.err != nil || n > uint64(len(c.data)-c.at) {
		c.err = errShort
		return nil
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at]
}

func (c *cursor) pad(size int) {
	if step := min(size, c.align); step > 1 {
		c.take(uint64(-c.at & (step - 1)))
	}
}

func (c *cursor) uint(size int) uint64 {
	c.pad(size)
	switch b := c.take(uint64(size)); len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(c.order.Uint16(b))
	case 4:
		return uint64(c.order.Uint32(b))
	case 8:
		return c.order.Uint64(b)
	}
	return 0
}

func (c *cursor) text() string { return string(c.take(c.uint(4))) }
