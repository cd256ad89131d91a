// Package uvc pans, tilts and zooms a USB camera, through Linux's V4L2 controls.
package uvc

// An Axis is a way in which a camera may move. Its value is V4L2's number for the control.
type Axis uint32

// The axes. Positive is right, up and in.
const (
	Pan  Axis = 0x009a0908
	Tilt Axis = 0x009a0909
	Zoom Axis = 0x009a090d
)

// A Control is the range of an axis, and where it stands.
type Control struct{ Least, Most, Step, Home, Now int32 }

// Device is the path of a camera. It is opened for each call, and so may be unplugged between them.
type Device string
