package table

import (
	"encoding/binary"
	"errors"
	"io"
)

// checkArrowSchema walks the lists in a file's schema. The library allocates by their
// stated lengths, so one damaged byte there would end the process for want of memory.
// An offset that is out of range panics, which the caller turns into an error.
func checkArrowSchema(data *io.SectionReader, isFile bool) error {
	// A stream starts with a marker and its first message's length. A file ends with its footer's, and a mark.
	lengthAt, schemaSlot := int64(4), 2
	if isFile {
		lengthAt, schemaSlot = data.Size()-int64(4+len("ARROW1")), 1
	}
	length := make(flat, 4)
	if _, err := data.ReadAt(length, lengthAt); err != nil || int64(length.number(0)) > data.Size() {
		return errArrowSchema
	}
	f, start := make(flat, length.number(0)), lengthAt+4
	if isFile {
		start = lengthAt - int64(len(f))
	}
	if _, err := data.ReadAt(f, start); err != nil {
		return errArrowSchema
	}
	const schemaFields, schemaNotes, fieldChildren, fieldNotes = 1, 2, 5, 6
	budget := len(f) // of entries, so that a loop ends
	var check func(table, children, notes, depth int) bool
	check = func(table, children, notes, depth int) bool {
		list, count := f.list(table, children)
		_, noteCount := f.list(table, notes)
		budget -= count + noteCount
		ok := budget >= 0 && depth <= 64
		for i := 0; ok && i < count; i++ {
			ok = check(f.follow(list+4*i), fieldChildren, fieldNotes, depth+1)
		}
		return ok
	}
	if !check(f.field(f.follow(0), schemaSlot), schemaFields, schemaNotes, 0) {
		return errArrowSchema
	}
	return nil
}

var errArrowSchema = errors.New("its schema is damaged or cut short")

// flat is a FlatBuffer, in which a table is known by its offset.
type flat []byte

func (f flat) number(at int) int { return int(binary.LittleEndian.Uint32(f[at:])) }
func (f flat) follow(at int) int { return at + f.number(at) }

// field returns what a table's slot points at, or 0.
func (f flat) field(table, slot int) int {
	slots := f[table-int(int32(f.number(table))):]
	if 4+2*slot >= int(binary.LittleEndian.Uint16(slots)) {
		return 0
	}
	offset := int(binary.LittleEndian.Uint16(slots[4+2*slot:]))
	if offset == 0 {
		return 0
	}
	return f.follow(table + offset)
}

func (f flat) list(table, slot int) (first, count int) {
	at := f.field(table, slot)
	if at == 0 {
		return 0, 0
	}
	return at + 4, f.number(at)
}
