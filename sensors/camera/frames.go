package camera

import (
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/orrery/orrery/sensors/internal/ffmpeg"
)

const (
	frameTime = time.Second / 10
	longest   = 960 // pixels, on either side
)

// frameOptions has ffmpeg write ten upright frames a second, in JPEG's own colours, as YUV4MPEG.
func frameOptions(recorded bool) []string {
	// A recording's frames are counted to tell its time, so gaps in it are filled.
	thin := "fps=10:round=up:eof_action=pass"
	if !recorded {
		// A live stream's own times may be false or absent.
		thin = "settb=AVTB,setpts=RTCTIME-RTCSTART,select='isnan(prev_selected_t)+lt(t,prev_selected_t)+gte(t-prev_selected_t,0.09)',setpts=N/10/TB"
	}
	fit := fmt.Sprintf("min(1,%d/max(iw*sar,ih))", longest)
	scale := fmt.Sprintf("scale=w='2*ceil(iw*sar*%s/2)':h='2*ceil(ih*%s/2)':flags=bilinear:out_range=pc:out_color_matrix=bt601", fit, fit)
	return []string{"-map", "0:V:0", "-filter_threads", "1", "-vf", thin + "," + scale, "-r", "10", "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe"}
}

// readFrames gives each frame to take, which may keep it until it returns from the next.
func readFrames(stream *ffmpeg.Stream, take func(*image.YCbCr) error) error {
	header, err := stream.ReadSlice('\n')
	if err != nil {
		return err
	}
	var w, h int
	if _, err := fmt.Sscanf(string(header), "YUV4MPEG2 W%d H%d", &w, &h); err != nil || min(w, h) < 1 || max(w, h) > 2*longest {
		return fmt.Errorf("ffmpeg began with %.40q where frames were expected; check that 'ffmpeg' on PATH is the real program", header)
	}
	size := image.Rect(0, 0, w, h)
	next, spare := image.NewYCbCr(size, image.YCbCrSubsampleRatio420), image.NewYCbCr(size, image.YCbCrSubsampleRatio420)
	for ; ; next, spare = spare, next {
		if _, err := stream.ReadSlice('\n'); err != nil {
			return err
		}
		for _, plane := range [][]byte{next.Y, next.Cb, next.Cr} {
			if _, err := io.ReadFull(stream, plane); errors.Is(err, io.ErrUnexpectedEOF) {
				return io.EOF
			} else if err != nil {
				return err
			}
		}
		if err := take(next); err != nil {
			return err
		}
	}
}
