package camera

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/orrery/orrery/sensors/internal/ffmpeg"
	"github.com/orrery/orrery/sensors/internal/sight"
	"github.com/orrery/orrery/sim/event"
)

// Media is what a file holds.
type Media struct {
	Video, Audio bool
	Duration     time.Duration // zero if it does not say
	Created      time.Time     // zero if it does not say
}

// Probe says what a video or audio file holds.
func Probe(ctx context.Context, path string) (Media, error) {
	media, err := ffmpeg.Probe(ctx, path)
	return Media(media), err
}

// ReadFile watches the video file options.Source as fast as it can, and drops no
// frame. Events are timed from start by the video's own clock. It returns what
// described the pictures. Progress may be nil.
func ReadFile(ctx context.Context, options Options, start time.Time, progress func(done, total time.Duration), emit func(event.Event) error) (string, error) {
	input, err := ffmpeg.File(ctx, ffmpeg.Video, options.Source)
	if err != nil {
		return "", err
	}
	c, err := open(ctx, input, options)
	if err != nil {
		return "", err
	}
	defer c.Close()
	var at time.Duration
	take := func(picture *image.YCbCr) error {
		frame := &sight.Frame{Picture: picture, Sketch: sight.SketchOf(picture), At: at}
		if at += frameTime; progress != nil {
			progress(at, input.Duration)
		}
		if !c.eye.Wants(frame) {
			return nil
		}
		sighting, err := c.eye.See(ctx, frame)
		if err != nil {
			return fmt.Errorf("%s at %v: %w", input.Name, frame.At, err)
		}
		return c.tell(sighting, frame, start.Add(frame.At), emit)
	}
	return c.status.Sight, c.stream.Drain(ctx, c.options.Log, func(s *ffmpeg.Stream) error { return readFrames(s, take) })
}
