package uvc

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// The requests and structures of linux/videodev2.h.
const (
	queryControl = 0xc0445624
	getControl   = 0xc008561b
	setControl   = 0xc008561c
	disabled     = 0x1
)

type query struct {
	id                      Axis
	_                       [36]byte // its type and name
	least, most, step, home int32
	flags                   uint32
	_                       [2]uint32
}

type setting struct {
	id    Axis
	value int32
}

func (d Device) request(number uintptr, argument unsafe.Pointer) error {
	fd, err := unix.Open(string(d), unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), number, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

// Read returns an axis, and false if the camera lacks it.
func (d Device) Read(axis Axis) (Control, bool) {
	q, s := query{id: axis}, setting{id: axis}
	if d.request(queryControl, unsafe.Pointer(&q)) != nil || d.request(getControl, unsafe.Pointer(&s)) != nil {
		return Control{}, false
	}
	return Control{q.least, q.most, q.step, q.home, s.value}, q.flags&disabled == 0 && q.most > q.least
}

// Set moves an axis.
func (d Device) Set(axis Axis, value int32) error {
	return d.request(setControl, unsafe.Pointer(&setting{axis, value}))
}
