package ffmpeg

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Follow drains a live stream until ctx ends, and starts it again whenever it
// breaks. It tells changed of each loss and each return, and stops if that fails.
func (s *Stream) Follow(ctx context.Context, output []string, log io.Writer, consume func(*Stream) error, changed func(lost bool) error) error {
	const soonest, latest = 250 * time.Millisecond, 4 * time.Second
	in, pause := s.in, soonest
	for {
		began := time.Now()
		cause := s.Drain(ctx, log, consume)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintf(log, "Lost the %s, and trying again: %v\n", in.Medium, cause)
		if err := changed(true); err != nil {
			return err
		}
		// A source that breaks as soon as it is opened is not tried any faster for that.
		if time.Since(began) > latest {
			pause = soonest
		}
		for s = nil; s == nil; pause = min(2*pause, latest) {
			if err := Until(ctx, time.Now().Add(pause)); err != nil {
				return err
			}
			s, _ = in.Start(ctx, output) // the loss has been told once
		}
		fmt.Fprintf(log, "The %s is back.\n", in.Medium)
		if err := changed(false); err != nil {
			s.Close()
			return err
		}
	}
}

// Until waits for a moment to come, or for ctx to end.
func Until(ctx context.Context, moment time.Time) error {
	select {
	case <-time.After(time.Until(moment)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
