package camera

import (
	"fmt"
	"math"
	"sync"

	"github.com/orrery/orrery/sensors/internal/sight"
	"github.com/orrery/orrery/sensors/internal/uvc"
)

// motors are a camera's own pan, tilt and zoom.
type motors interface {
	Read(uvc.Axis) (uvc.Control, bool)
	Set(uvc.Axis, int32) error
}

// A view is a digital crop: its centre, in shares of the frame, and its zoom.
type view struct{ x, y, zoom float64 }

var wholeView = view{0.5, 0.5, 1}

const mostZoom = 4

// inside keeps a view within the frame.
func (v view) inside() view {
	v.zoom = max(1, min(mostZoom, v.zoom))
	half := 0.5 / v.zoom
	return view{max(half, min(1-half, v.x)), max(half, min(1-half, v.y)), v.zoom}
}

// head points a camera: each axis by its motor if it has one, and by a crop if not.
// The crop frames the actor's looks. The watch for visitors keeps the whole frame.
type head struct {
	mu       sync.Mutex
	motors   motors // nil for a file or a stream
	view     view
	tracking bool
}

func (h *head) crop() sight.Box {
	h.mu.Lock()
	defer h.mu.Unlock()
	half := 0.5 / h.view.zoom
	return sight.Box{Left: h.view.x - half, Top: h.view.y - half, Right: h.view.x + half, Bottom: h.view.y + half}
}

func (h *head) control(axis uvc.Axis) (uvc.Control, bool) {
	if h.motors == nil {
		return uvc.Control{}, false
	}
	return h.motors.Read(axis)
}

// drive moves a motor by steps, and reports whether the camera has it, and whether it was free to move.
func (h *head) drive(axis uvc.Axis, steps float64) (has, moved bool, err error) {
	c, has := h.control(axis)
	if !has {
		return false, false, nil
	}
	// Pan and tilt are in seconds of arc, and 20° is about a quarter of what a webcam sees.
	stride, notch := (float64(c.Most)-float64(c.Least))/4, float64(max(1, c.Step))
	if axis != uvc.Zoom {
		stride = min(stride, 20*3600)
	}
	notches := math.Copysign(max(1, math.Round(math.Abs(steps)*stride/notch)), steps)
	to := int32(max(float64(c.Least), min(float64(c.Most), float64(c.Now)+notches*notch)))
	return true, to != c.Now, motorError(h.motors.Set(axis, to))
}

func motorError(err error) error {
	if err != nil {
		return fmt.Errorf("the camera would not move: %w", err)
	}
	return nil
}

// turn takes one step, which ends any tracking. It reports whether a motor took it, and whether the view changed.
func (h *head) turn(axis uvc.Axis, way float64) (motor, moved bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tracking = false
	if motor, moved, err = h.drive(axis, way); motor {
		return motor, moved, err
	}
	v := h.view
	switch axis {
	case uvc.Zoom:
		v.zoom *= math.Pow(2, way)
	case uvc.Pan:
		v.zoom = max(2, v.zoom) // the whole frame has nowhere to go
		v.x += way / 2 / v.zoom
	case uvc.Tilt:
		v.zoom = max(2, v.zoom)
		v.y -= way / 2 / v.zoom
	}
	v = v.inside()
	moved, h.view = v != h.view, v
	return false, moved, nil
}

// home returns every axis to where it began, and reports whether any has a motor.
func (h *head) home() (motor bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.view, h.tracking = wholeView, false
	for _, axis := range []uvc.Axis{uvc.Pan, uvc.Tilt, uvc.Zoom} {
		if c, has := h.control(axis); has && err == nil {
			motor, err = true, h.motors.Set(axis, c.Home)
		}
	}
	return motor, motorError(err)
}

// track switches tracking, and reports whether a motor will do it.
func (h *head) track(on bool) (motor bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tracking, h.view = on, wholeView
	_, motor = h.control(uvc.Pan)
	return motor
}

func (h *head) isTracking() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.tracking
}

// follow turns toward a subject, if tracking is on. A motor that fails ends it.
func (h *head) follow(subject *sight.Box) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.tracking {
		return nil
	}
	if h.view = wholeView; subject == nil {
		return nil
	}
	// A face is near the top of a body.
	x, y := (subject.Left+subject.Right)/2, subject.Top+(subject.Bottom-subject.Top)/4
	if _, motor := h.control(uvc.Pan); !motor {
		h.view = view{x, y, min(2, 1/max(0.01, subject.Right-subject.Left))}.inside()
		return nil
	}
	const slack = 0.15 // or the camera would never rest
	if math.Abs(x-0.5) > slack {
		_, _, err = h.drive(uvc.Pan, 2*(x-0.5))
	}
	if math.Abs(y-0.4) > slack && err == nil {
		_, _, err = h.drive(uvc.Tilt, 0.4-y)
	}
	h.tracking = err == nil
	return err
}
