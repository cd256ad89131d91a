// Package dynlib calls C libraries that are found at run time, without cgo.
package dynlib

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// Library is a loaded library. It stays loaded, as drivers keep threads of
// their own. It serves one goroutine at a time.
type Library struct {
	path    string
	handle  uintptr
	missing []error
	pinned  runtime.Pinner
	args    [16]uintptr
}

// Func is a function of a Library whose arguments are integers or pointers.
type Func struct {
	Name    string
	address uintptr
	library *Library
}

// Open loads the first of the libraries that can be loaded.
func Open(paths ...string) (*Library, error) {
	// The reason for a failure is kept by the thread that met it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var first error
	for _, path := range paths {
		handle, err := open(path)
		if err == nil {
			return &Library{path: path, handle: handle}, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// Func looks a function up. Check Missing before calling any.
func (l *Library) Func(name string) Func {
	address, err := lookup(l.handle, name)
	if err != nil {
		l.missing = append(l.missing, fmt.Errorf("%s has no function %s", l.path, name))
	}
	return Func{name, address, l}
}

// Missing names the functions that Func did not find.
func (l *Library) Missing() error { return errors.Join(l.missing...) }

// Pointer returns p as an argument that is good until the library's next call returns.
func Pointer[T any](l *Library, p *T) uintptr {
	l.pinned.Pin(p)
	return uintptr(unsafe.Pointer(p))
}

// String returns s as a C string that is good until the library's next call returns.
func String(l *Library, s string) uintptr {
	return Pointer(l, &append([]byte(s), 0)[0])
}

// Text reads a C string from a buffer.
func Text(buffer []byte) string {
	for i, b := range buffer {
		if b == 0 {
			return string(buffer[:i])
		}
	}
	return string(buffer)
}

// Call calls f, and allocates nothing.
func (f Func) Call(args ...uintptr) uintptr {
	l := f.library
	result := call(f.address, l.args[:copy(l.args[:], args)])
	l.pinned.Unpin()
	return result
}

// Status calls a function that returns a C int.
func (f Func) Status(args ...uintptr) int32 { return int32(f.Call(args...)) }
