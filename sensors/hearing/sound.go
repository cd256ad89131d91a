package hearing

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/orrery/orrery/sensors/internal/voice"
)

func soundOptions(recorded bool) []string {
	options := []string{"-map", "0:a:0", "-ac", "1", "-ar", strconv.Itoa(voice.Rate), "-f", "s16le"}
	if recorded {
		// Samples are counted to tell a recording's time, so gaps in it are filled.
		options = append(options, "-af", "aresample=async=1:first_pts=0")
	}
	return options
}

// readUtterances gives take each utterance in a stream, and tells pace how far it has read, ten times a second.
func readUtterances(stream io.Reader, pace func(time.Duration) error, take func(*voice.Utterance) error) error {
	const frames = 5
	var detector voice.Detector
	raw, samples := make([]byte, 2*frames*voice.Frame), make([]int16, voice.Frame)
	for at := frames * voice.FrameTime; ; at += frames * voice.FrameTime {
		n, end := io.ReadFull(stream, raw)
		if err := pace(at); err != nil {
			return err
		}
		for rest := raw[:n]; len(rest) >= 2*voice.Frame; rest = rest[2*voice.Frame:] {
			for i := range samples {
				samples[i] = int16(binary.LittleEndian.Uint16(rest[2*i:]))
			}
			if u := detector.Push(samples); u != nil {
				if err := take(u); err != nil {
					return err
				}
			}
		}
		if end == nil {
			continue
		}
		if u := detector.Flush(); u != nil {
			if err := take(u); err != nil {
				return err
			}
		}
		if errors.Is(end, io.ErrUnexpectedEOF) {
			return io.EOF
		}
		return end
	}
}

// wav encodes samples, padded with silence to the second that whisper.cpp asks for.
func wav(samples []int16) []byte {
	size := uint32(2 * max(len(samples), voice.Rate*11/10))
	var file []byte
	for _, part := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16),
		[]uint16{1, 1}, []uint32{voice.Rate, 2 * voice.Rate}, []uint16{2, 16}, // mono PCM, its rates, its sample's size
		[]byte("data"), size, samples, make([]byte, int(size)-2*len(samples)),
	} {
		file, _ = binary.Append(file, binary.LittleEndian, part) // each part has a fixed size
	}
	return file
}
