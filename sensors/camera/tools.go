package camera

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/orrery/orrery/sensors/internal/ffmpeg"
	"github.com/orrery/orrery/sensors/internal/sight"
	"github.com/orrery/orrery/sensors/internal/uvc"
	"github.com/orrery/orrery/sim/mind"
)

// settling is how long a motor is given to arrive.
const settling = time.Second

// Tools returns look, ptz_look and camera_auto_track. Each acts outside the simulation, and so needs a grant.
func (c *Camera) Tools() []mind.Tool {
	return []mind.Tool{
		tool("look", "Look through the camera now, and describe what you see: who or what is in the room.",
			`{"type":"object","properties":{"focus":{"type":"string","description":"what to attend to"}}}`,
			func(ctx context.Context, a struct{ Focus string }) (string, error) { return c.look(ctx, a.Focus) }),
		tool("ptz_look", "Turn or zoom the camera one step in a direction, and describe what is there.",
			`{"type":"object","properties":{"direction":{"type":"string","enum":["left","right","up","down","in","out","center"]}},"required":["direction"]}`,
			func(ctx context.Context, a struct{ Direction string }) (string, error) {
				return c.turn(ctx, a.Direction)
			}),
		tool("camera_auto_track", "Switch on or off the camera's tracking, by which it follows a person.",
			`{"type":"object","properties":{"enabled":{"type":"boolean"}},"required":["enabled"]}`,
			func(_ context.Context, a struct{ Enabled *bool }) (string, error) { return c.track(a.Enabled) }),
	}
}

func tool[Args any](name, description, schema string, run func(context.Context, Args) (string, error)) mind.Tool {
	return mind.Tool{
		Offer:   mind.Offer{Name: name, Description: description, Parameters: schema},
		Outside: true,
		Run: func(ctx context.Context, _ time.Time, text string) (string, error) {
			var args Args
			if json.Unmarshal([]byte(cmp.Or(text, "{}")), &args) != nil {
				return "", fmt.Errorf("the arguments of %s must fit %s", name, schema)
			}
			return run(ctx, args)
		},
	}
}

func (c *Camera) look(ctx context.Context, focus string) (string, error) {
	c.inUse.RLock()
	defer c.inUse.RUnlock()
	frame, status := c.snapshot()
	switch {
	case status.Ended:
		return "", errors.New("the video has ended, so there is nothing to see")
	case c.closed || frame.Picture == nil:
		return "", errors.New("the camera is sending no pictures")
	}
	return c.eye.Describe(ctx, sight.Crop(frame.Picture, c.head.crop()), focus)
}

var directions = map[string]struct {
	axis uvc.Axis
	way  float64
	done string
}{
	"left": {uvc.Pan, -1, "Turned left"}, "right": {uvc.Pan, 1, "Turned right"},
	"up": {uvc.Tilt, 1, "Turned up"}, "down": {uvc.Tilt, -1, "Turned down"},
	"in": {uvc.Zoom, 1, "Zoomed in"}, "out": {uvc.Zoom, -1, "Zoomed out"},
}

func means(motor bool) string {
	if motor {
		return "by the camera's own controls"
	}
	return "by a digital crop"
}

func (c *Camera) turn(ctx context.Context, direction string) (_ string, err error) {
	direction = strings.ToLower(strings.TrimSpace(direction))
	step, known := directions[direction]
	motor, moved := false, true
	switch {
	case known:
		motor, moved, err = c.head.turn(step.axis, step.way)
	case direction == "center" || direction == "centre":
		step.done = "Centred"
		motor, err = c.head.home()
	default:
		return "", fmt.Errorf("the direction is left, right, up, down, in, out or center, not %q", direction)
	}
	if err == nil && motor && moved {
		err = ffmpeg.Until(ctx, time.Now().Add(settling))
	}
	if err != nil {
		return "", err
	}
	seen, err := c.look(ctx, "")
	switch {
	case err != nil:
		return "", err
	case !moved:
		return fmt.Sprintf("The camera goes no further %s. %s", direction, seen), nil
	}
	return fmt.Sprintf("%s %s. %s", step.done, means(motor), seen), nil
}

func (c *Camera) track(enabled *bool) (string, error) {
	if enabled == nil {
		return "", errors.New("say whether tracking is enabled: true or false")
	}
	motor := c.head.track(*enabled)
	switch {
	case !*enabled:
		return "Tracking is off.", nil
	case c.options.Vision != nil:
		return "Tracking is on: movement is followed " + means(motor) + ".", nil
	}
	return "Tracking is on: a person is followed " + means(motor) + ".", nil
}
