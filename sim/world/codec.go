package world

import (
	"encoding/binary"
	"errors"
	"reflect"
	"sync"
	"unsafe"
)

// Codec gives values of T a canonical binary form: fields in order, numbers
// little-endian at their full width, strings and slices after their length.
// T may hold booleans, sized numbers, strings, arrays, slices and structs. Maps
// and pointers have no canonical form, and int has no fixed width.
type Codec[T any] struct{ layout layout }

// NewCodec returns the codec of T. It panics if T has no canonical form.
func NewCodec[T any]() Codec[T] {
	t := reflect.TypeFor[T]()
	l, ok := layouts.Load(t)
	if !ok {
		l, _ = layouts.LoadOrStore(t, layout(nil).add(t, 0))
	}
	return Codec[T]{l.(layout)}
}

var layouts sync.Map

// Marshal returns the canonical form of a value.
func Marshal[T any](v T) []byte { return NewCodec[T]().encode(&v) }

// encode allocates once, unless the form is long.
func (c Codec[T]) encode(v *T) []byte {
	var room [2048]byte
	return append([]byte(nil), c.Append(room[:0], v)...)
}

// Append adds the canonical form of *v to dst.
func (c Codec[T]) Append(dst []byte, v *T) []byte { return c.layout.write(dst, unsafe.Pointer(v)) }

// Decode reads one whole value.
func (c Codec[T]) Decode(data []byte) (T, error) {
	var v T
	if rest, ok := c.layout.read(data, unsafe.Pointer(&v), &texts{}); !ok || len(rest) > 0 {
		var zero T
		return zero, errors.New("the input does not have the form of " + reflect.TypeFor[T]().String())
	}
	return v, nil
}

// layout lists a type's fields by offset. It is worked out once, because the
// state is encoded on every tick and reflection would cost more than the hash.
type layout []run

// run is count fields of one shape that lie side by side.
type run struct {
	offset, count uintptr
	width         uintptr // of a number or boolean; zero for a string or slice
	boolean       bool
	slice         reflect.Type // nil for a string
	element       layout
	size          uintptr // of an element
}

func (l layout) add(t reflect.Type, offset uintptr) layout {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			l = l.add(t.Field(i).Type, offset+t.Field(i).Offset)
		}
		return l
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			l = l.add(t.Elem(), offset+i*t.Elem().Size())
		}
		return l
	case reflect.String:
		return append(l, run{offset: offset})
	case reflect.Slice:
		return append(l, run{offset: offset, slice: t, element: layout(nil).add(t.Elem(), 0), size: t.Elem().Size()})
	case reflect.Bool:
		return append(l, run{offset: offset, count: 1, width: 1, boolean: true})
	case reflect.Int8, reflect.Uint8, reflect.Int32, reflect.Uint32, reflect.Int64, reflect.Uint64,
		reflect.Float32, reflect.Float64:
		if n := len(l) - 1; n >= 0 && !l[n].boolean && l[n].width == t.Size() && l[n].offset+l[n].count*l[n].width == offset {
			l[n].count++
			return l
		}
		return append(l, run{offset: offset, count: 1, width: t.Size()})
	}
	panic("world: " + t.String() + " has no canonical form")
}

// bytes is the memory of a run of numbers.
func (r *run) bytes(base unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(base, r.offset)), r.count*r.width)
}

// packed returns a slice of n elements as one run, if they are plain numbers with no gap between them.
func (r *run) packed(n int) (run, bool) {
	if n == 0 || len(r.element) != 1 {
		return run{}, false
	}
	each := r.element[0]
	return run{count: each.count * uintptr(n), width: each.width}, !each.boolean && each.width > 0 && each.count*each.width == r.size
}

func (l layout) write(dst []byte, base unsafe.Pointer) []byte {
	for i := range l {
		switch r := &l[i]; {
		case r.width > 0:
			dst = append(dst, r.bytes(base)...)
			toLittleEndian(dst[len(dst)-int(r.count*r.width):], int(r.width))
		case r.slice == nil:
			s := *(*string)(unsafe.Add(base, r.offset))
			dst = append(binary.AppendUvarint(dst, uint64(len(s))), s...)
		default:
			// Every slice header has one shape, whatever its elements.
			header := *(*[]struct{})(unsafe.Add(base, r.offset))
			dst = binary.AppendUvarint(dst, uint64(len(header)))
			if numbers, ok := r.packed(len(header)); ok {
				dst = layout{numbers}.write(dst, unsafe.Pointer(unsafe.SliceData(header)))
				continue
			}
			for j := range uintptr(len(header)) {
				dst = r.element.write(dst, unsafe.Add(unsafe.Pointer(unsafe.SliceData(header)), j*r.size))
			}
		}
	}
	return dst
}

// texts lets short strings that lie close together in an input share one allocation.
type texts struct {
	copied string // a stretch of the input
	left   int    // the length of the input from where that starts
}

// cut returns the first n bytes of what is left of the input.
func (t *texts) cut(rest []byte, n int) string {
	const stretch = 256
	if n == 0 {
		return ""
	}
	if t.left == 0 || t.left-len(rest)+n > len(t.copied) {
		t.copied, t.left = string(rest[:max(n, min(stretch, len(rest)))]), len(rest)
	}
	return t.copied[t.left-len(rest):][:n]
}

func (l layout) read(data []byte, base unsafe.Pointer, t *texts) (rest []byte, ok bool) {
	for i := range l {
		r := &l[i]
		if r.width > 0 {
			field := r.bytes(base)
			if len(data) < len(field) || r.boolean && data[0] > 1 {
				return nil, false
			}
			data = data[copy(field, data):]
			toLittleEndian(field, int(r.width))
			continue
		}
		n, used := binary.Uvarint(data)
		if used <= 0 || n > uint64(len(data)-used) {
			return nil, false
		}
		data = data[used:]
		if r.slice == nil {
			*(*string)(unsafe.Add(base, r.offset)), data = t.cut(data, int(n)), data[n:]
			continue
		}
		if n == 0 {
			continue
		}
		elements := reflect.MakeSlice(r.slice, int(n), int(n))
		element, count := r.element, uintptr(n)
		if numbers, ok := r.packed(int(n)); ok {
			element, count = layout{numbers}, 1
		}
		for j := range count {
			if data, ok = element.read(data, unsafe.Add(elements.UnsafePointer(), j*r.size), t); !ok {
				return nil, false
			}
		}
		*(*[]struct{})(unsafe.Add(base, r.offset)) = unsafe.Slice((*struct{})(elements.UnsafePointer()), n)
	}
	return data, true
}

// toLittleEndian turns numbers from the machine's order or back, in place.
func toLittleEndian(numbers []byte, width int) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return
	}
	for ; len(numbers) > 0; numbers = numbers[width:] {
		for i, j := 0, width-1; i < j; i, j = i+1, j-1 {
			numbers[i], numbers[j] = numbers[j], numbers[i]
		}
	}
}
