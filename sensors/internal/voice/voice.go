// Package voice cuts a stream of sound into utterances. It takes for speech
// what is louder than the recent quiet, rises and falls, and has a pitch.
package voice

import (
	"math"
	"slices"
	"time"
)

// The sound that a Detector takes: mono, in frames of 20 ms.
const (
	Rate      = 16000
	Frame     = 320 // samples
	FrameTime = 20 * time.Millisecond
)

// Lengths, in frames.
const (
	memory      = 100  // over which the noise floor is the quietest level
	onset       = 3    // of loud frames in a row, to begin an utterance
	lead        = 15   // kept before it
	pause       = 60   // of quiet, to end it
	tail        = 15   // of that quiet, kept
	longest     = 1250 // Whisper takes 30 s at a time
	leastVoiced = 5
)

// Levels, in decibels of full scale.
const (
	silence = -62
	margin  = 7 // above the floor
)

// An Utterance is a stretch that may hold speech.
type Utterance struct {
	Start   time.Duration // in the stream
	Samples []int16
}

// A Detector follows one stream. Its zero value is ready.
type Detector struct {
	frames int       // so far
	recent []float64 // the levels of the last frames

	samples []int16   // the utterance under way, or else the lead to the next
	levels  []float64 // a level for each of its frames
	open    bool
	loud    int // frames in a row
	quiet   int // likewise

	lastIn, lastOut float64 // of the filter
}

// level measures a frame, less the rumble and mains hum below about 200 Hz.
func (d *Detector) level(frame []int16) float64 {
	power := 0.0
	for _, sample := range frame {
		in := float64(sample) / 32768
		d.lastIn, d.lastOut = in, 0.93*(d.lastOut+in-d.lastIn)
		power += d.lastOut * d.lastOut
	}
	if math.Abs(d.lastOut) < 1e-12 {
		d.lastOut = 0 // denormal numbers are slow
	}
	return 10 * math.Log10(power/Frame+1e-10)
}

// Push takes one frame, and returns the utterance that it ends, if any.
func (d *Detector) Push(frame []int16) *Utterance {
	level := d.level(frame)
	d.frames++
	d.recent = append(d.recent[max(0, len(d.recent)+1-memory):], level)
	d.samples, d.levels = append(d.samples, frame...), append(d.levels, level)
	threshold := max(silence, slices.Min(d.recent)+margin)
	if level > threshold {
		d.loud, d.quiet = d.loud+1, 0
	} else {
		d.loud, d.quiet = 0, d.quiet+1
	}

	switch {
	case d.open && d.quiet >= pause:
		return d.Flush()
	case d.open && len(d.levels) >= longest:
		// Cut between words: at the quietest moment of the last three seconds.
		last := d.levels[longest-150:]
		return d.cut(longest - 150 + slices.Index(last, slices.Min(last)))
	case !d.open && d.loud >= onset:
		d.open = true
		d.drop(max(0, slices.IndexFunc(d.levels, func(l float64) bool { return l > threshold })-lead))
	case !d.open && d.frames > memory && len(d.levels) > lead:
		// At first all is kept: speech from the very start shows only by its first pause.
		d.drop(len(d.levels) - lead)
	}
	return nil
}

// Flush ends the utterance under way, as at the end of a stream.
func (d *Detector) Flush() *Utterance {
	if !d.open {
		return nil
	}
	d.open = false
	return d.cut(len(d.levels) - max(0, d.quiet-tail))
}

func (d *Detector) drop(frames int) {
	d.samples, d.levels = d.samples[frames*Frame:], d.levels[frames:]
}

func (d *Detector) cut(frames int) *Utterance {
	frames = max(0, frames)
	u := &Utterance{Start: time.Duration(d.frames-len(d.levels)) * FrameTime, Samples: slices.Clone(d.samples[:frames*Frame])}
	levels := d.levels[:frames]
	if d.drop(frames); !spoken(u.Samples, levels) {
		return nil
	}
	return u
}

// spoken reports whether enough frames have a pitch while their loudness moves, as a vowel's does.
// Whisper makes up words for anything else: a fan that starts, a slammed door, a beep.
func spoken(samples []int16, levels []float64) bool {
	const span = 8 // frames either side
	voiced := 0
	for i := 1; i+2 < len(levels) && voiced < leastVoiced; i++ {
		around := levels[max(0, i-span):min(len(levels), i+span)]
		steady := math.Abs(levels[i+1]-levels[i]) < 0.3 && math.Abs(levels[i]-levels[i-1]) < 0.3
		if !steady && levels[i] > max(silence, slices.Min(around)+margin) && pitched(samples[i*Frame:(i+3)*Frame]) {
			voiced++
		}
	}
	return voiced >= leastVoiced
}

// pitched reports whether sound repeats itself at the rate of a voice, 70 to 400 times a second.
func pitched(samples []int16) bool {
	// Halving the rate spares work, and the difference keeps deep noise from resembling itself.
	x := make([]float64, len(samples)/2-1)
	for i := range x {
		x[i] = float64(samples[2*i+2]) + float64(samples[2*i+3]) - 0.9*(float64(samples[2*i])+float64(samples[2*i+1]))
	}
	const window = 240
	for lag := Rate / 2 / 400; lag <= Rate/2/70; lag++ {
		var ab, aa, bb float64
		for i, a := range x[:window] {
			b := x[i+lag]
			ab, aa, bb = ab+a*b, aa+a*a, bb+b*b
		}
		if ab > 0.5*math.Sqrt(aa*bb) {
			return true
		}
	}
	return false
}
