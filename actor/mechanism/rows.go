package mechanism

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Columns holds the rows of collections field by field, each field under a name such as
// "manifold.memories/Encoded/Omega". A later build can so read them after a row has gained
// or lost a field. Numbers lie side by side, little-endian, and any other field is a list in JSON.
type Columns map[string][]byte

// field is one column of a type of row.
type field struct {
	name   string
	typ    reflect.Type
	offset uintptr
	width  int // of each of its numbers, or zero if it holds anything else
}

func fieldsOf(name string, t reflect.Type, offset uintptr) (fields []field) {
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		return []field{{name, t, offset, numberWidth(t)}}
	}
	for f := range t.Fields() {
		fields = append(fields, fieldsOf(name+"/"+f.Name, f.Type, offset+f.Offset)...)
	}
	return fields
}

func numberWidth(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Array:
		return numberWidth(t.Elem())
	case reflect.Bool, reflect.Int8, reflect.Uint8, reflect.Int16, reflect.Uint16, reflect.Int32, reflect.Uint32,
		reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return int(t.Size())
	}
	return 0
}

func fieldIn[R any](row *R, f *field) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(row), f.offset)
}

// putRows adds a collection's columns, and its number of rows.
func putRows[R any](c Columns, name string, rows []R) (err error) {
	c[name+"#"] = binary.AppendUvarint(nil, uint64(len(rows)))
	for _, f := range fieldsOf(name, reflect.TypeFor[R](), 0) {
		if f.width == 0 {
			values := make([]any, len(rows))
			for i := range rows {
				values[i] = reflect.NewAt(f.typ, fieldIn(&rows[i], &f)).Interface()
			}
			if c[f.name], err = json.Marshal(values); err != nil {
				return err
			}
			continue
		}
		size := int(f.typ.Size())
		column := make([]byte, size*len(rows))
		for i := range rows {
			copy(column[i*size:], unsafe.Slice((*byte)(fieldIn(&rows[i], &f)), size))
		}
		c[f.name] = littleEndian(column, f.width)
	}
	return nil
}

// getRows reads a collection's rows. A field that has no column is left at zero.
func getRows[R any](c Columns, name string) ([]R, error) {
	count, _ := binary.Uvarint(c[name+"#"])
	fields := slices.DeleteFunc(fieldsOf(name, reflect.TypeFor[R](), 0), func(f field) bool { return len(c[f.name]) == 0 })
	if count == 0 {
		return nil, nil
	} else if len(fields) == 0 || count > uint64(len(c[fields[0].name])) {
		return nil, fmt.Errorf("%s lacks some of its %d rows", name, count)
	}
	rows := make([]R, count)
	for _, f := range fields {
		column, size := c[f.name], int(f.typ.Size())
		if f.width == 0 {
			values := make([]any, len(rows))
			for i := range rows {
				values[i] = reflect.NewAt(f.typ, fieldIn(&rows[i], &f)).Interface()
			}
			if err := json.Unmarshal(column, &values); err != nil {
				return nil, fmt.Errorf("%s: %w", f.name, err)
			}
			continue
		}
		if len(column) != size*len(rows) {
			return nil, fmt.Errorf("%s has %d bytes, where %d rows of %v take %d", f.name, len(column), len(rows), f.typ, size*len(rows))
		}
		column = littleEndian(column, f.width)
		for i := range rows {
			copy(unsafe.Slice((*byte)(fieldIn(&rows[i], &f)), size), column[i*size:])
		}
	}
	return rows, nil
}

// littleEndian turns numbers from the machine's order, or back.
func littleEndian(numbers []byte, width int) []byte {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return numbers
	}
	numbers = slices.Clone(numbers)
	for number := range slices.Chunk(numbers, width) {
		slices.Reverse(number)
	}
	return numbers
}
