// Package sight turns pictures into words, by a vision model or by a local
// detector. It reads no clock: time is the frames' own, so a file read at full
// speed is seen as it would be live.
package sight

import (
	"context"
	"image"
	"time"
)

// A Frame is a picture, and when it was taken.
type Frame struct {
	Picture *image.YCbCr
	Sketch  Sketch
	At      time.Duration // since the first frame
}

// An Eye watches a run of frames. Only Describe may be called beside another method.
type Eye interface {
	// Wants is the change gate: it says, cheaply, whether a frame is worth a look.
	Wants(*Frame) bool
	// See looks at a frame, and says what is new.
	See(context.Context, *Frame) (Sighting, error)
	// Describe says what a picture shows, new or not. The focus may be empty.
	Describe(ctx context.Context, picture *image.YCbCr, focus string) (string, error)
}

// Uncounted is a Sighting's People where the eye does not count them.
const Uncounted = -1

// A Sighting is what came of a look.
type Sighting struct {
	Scene   string // empty if nothing is new
	People  int
	Subject *Box // what a camera should follow, if anything
}
