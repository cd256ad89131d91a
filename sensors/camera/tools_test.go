package camera

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/sensors/internal/sight"
	"github.com/orrery/orrery/sensors/internal/uvc"
)

func TestToolsLookThroughADigitalCrop(t *testing.T) {
	t.Parallel()
	path := film(t, "halves.avi", "-f", "lavfi", "-i", "color=white:s=128x96:r=1:d=120,drawbox=w=64:c=black:t=fill")
	c, r := watching(t, Options{Source: path, Vision: model(func(prompt string, data []byte) (string, error) {
		width, grey := shade(t, data)
		return fmt.Sprint(width, " wide, white ", grey > 128, ", focused ", strings.Contains(prompt, "the door")), nil
	})})
	eventually(t, "a first scene", func() bool { return len(r.scenes()) > 0 })
	for _, step := range [][3]string{
		{"look", `{"focus":"the door"}`, "128 wide, white false, focused true"},
		{"ptz_look", `{"direction":"right"}`, "Turned right by a digital crop. 64 wide, white true"},
		{"look", "", "64 wide, white true, focused false"},
		{"ptz_look", `{"direction":"right"}`, "no further right"},
		{"ptz_look", `{"direction":"in"}`, "32 wide"},
		{"ptz_look", `{"direction":"Center"}`, "128 wide"},
		{"ptz_look", `{"direction":"aside"}`, "failed: the direction is left"},
		{"camera_auto_track", `{"enabled":"yes"}`, "failed: the arguments"},
		{"camera_auto_track", `{}`, "failed: say whether"},
		{"camera_auto_track", `{"enabled":true}`, "Tracking is on"},
	} {
		var got string
		for _, tool := range c.Tools() {
			if tool.Name == step[0] && tool.Outside {
				var err error
				if got, err = tool.Run(t.Context(), time.Now(), step[1]); err != nil {
					got = "failed: " + err.Error()
				}
			}
		}
		if !strings.Contains(got, step[2]) {
			t.Errorf("%s %s: %q", step[0], step[1], got)
		}
	}
	if err := c.head.follow(&sight.Box{Left: 0.8, Right: 0.9, Bottom: 1}); err != nil {
		t.Fatal(err)
	}
	if width, grey := shade(t, c.JPEG()); width != 64 || grey < 128 {
		t.Errorf("tracking someone on the right shows %d pixels, of shade %d", width, grey)
	}
}

type gimbal map[uvc.Axis]uvc.Control

func (g gimbal) Read(axis uvc.Axis) (uvc.Control, bool) {
	c, ok := g[axis]
	return c, ok
}

func (g gimbal) Set(axis uvc.Axis, value int32) error {
	c := g[axis]
	if value < c.Least || value > c.Most || value%c.Step != 0 {
		return fmt.Errorf("%d is out of range", value)
	}
	c.Now = value
	g[axis] = c
	return nil
}

func TestAnAxisWithAMotorUsesIt(t *testing.T) {
	const degree = 3600
	g := gimbal{uvc.Pan: {Least: -50 * degree, Most: 50 * degree, Step: degree}}
	h := head{motors: g, view: wholeView}
	for _, want := range []int32{-20, -40, -50, -50} {
		before := g[uvc.Pan].Now
		if motor, moved, err := h.turn(uvc.Pan, -1); err != nil || !motor || moved != (before != want*degree) || g[uvc.Pan].Now != want*degree || h.view != wholeView {
			t.Fatalf("at %d°: %v %v %v", g[uvc.Pan].Now/degree, motor, moved, err)
		}
	}
	if motor, _, _ := h.turn(uvc.Zoom, 1); motor || h.view.zoom != 2 {
		t.Errorf("with no zoom of its own: %+v", h.view)
	}
	if motor, err := h.home(); !motor || err != nil || g[uvc.Pan].Now != 0 || h.view != wholeView {
		t.Errorf("home: %+v, %v", g, err)
	}
	h.track(true)
	if err := h.follow(&sight.Box{Left: 0.8, Right: 1, Bottom: 1}); err != nil || g[uvc.Pan].Now <= 0 {
		t.Errorf("following to the right: %+v, %v", g, err)
	}
}
