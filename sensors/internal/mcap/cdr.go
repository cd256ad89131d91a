package mcap

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"
)

// decodeCDR visits the fields of a message in plain CDR, of either byte order and either version.
func decodeCDR(t *rosType, data []byte, out *fields) error {
	if len(data) < 4 || data[0] != 0 || data[1]&^1 != 0 && data[1]&^1 != 6 {
		return errors.New("it is not plain CDR")
	}
	c := &cursor{data: data[4:], order: binary.BigEndian, align: 8}
	if data[1]&1 == 1 {
		c.order = binary.LittleEndian
	}
	if data[1] >= 6 {
		c.align = 4
	}
	c.value(t, "", out)
	return c.err
}

// value reads one value, and keeps it unless out is nil.
func (c *cursor) value(t *rosType, path string, out *fields) {
	switch bits := 8 * t.size; t.class {
	case 's':
		out.addText(path, strings.ToValidUTF8(strings.TrimRight(c.text(), "\x00"), "\ufffd"))
	case 'u':
		out.addNumber(path, float64(c.uint(t.size)))
	case 'i':
		out.addNumber(path, float64(int64(c.uint(t.size))<<(64-bits)>>(64-bits)))
	case 'f':
		if raw := c.uint(t.size); t.size == 8 {
			out.addNumber(path, math.Float64frombits(raw))
		} else { // 21.3 was meant, not 21.299999237
			v, _ := strconv.ParseFloat(strconv.FormatFloat(float64(math.Float32frombits(uint32(raw))), 'g', -1, 32), 64)
			out.addNumber(path, v)
		}
	default:
		if len(t.fields) == 0 {
			c.take(1) // an empty structure has one byte
		}
		for i := 0; i < len(t.fields) && c.err == nil; i++ {
			c.field(&t.fields[i], path, out)
		}
	}
}

func (c *cursor) field(f *rosField, path string, out *fields) {
	if f.kind == "builtin_interfaces/Time" || f.kind == "std_msgs/Header" {
		out = nil // the log time stands for these
	}
	if out != nil {
		path = dotted(path, f.name)
	}
	if f.count == single {
		c.value(f.of, path, out)
		return
	}
	if c.align == 4 && f.of.size == 0 {
		c.uint(4) // version 2 gives the size of a list of strings or messages
	}
	count := uint64(f.count)
	if f.count == sequence {
		count = c.uint(4)
	}
	if count > uint64(len(c.data)-c.at) || f.count == 0 {
		c.err = errShort
	}
	if count > maxItems && out != nil {
		out.long, out = out.long+1, nil
	}
	if out == nil && f.of.size > 0 && count > 0 {
		c.pad(f.of.size)
		c.take(count * uint64(f.of.size))
		return
	}
	for i := 0; uint64(i) < count && c.err == nil; i++ {
		if out == nil {
			c.value(f.of, "", nil)
		} else {
			c.value(f.of, indexed(path, i), out)
		}
	}
}
