package sight

import (
	"image"
	"math"
	"slices"
)

// The size of a Sketch.
const columns, rows = 40, 30

// A Sketch is a picture's brightness on a coarse grid. It costs microseconds, and a sensor's noise averages out in it.
type Sketch [columns * rows]uint8

// SketchOf sketches a picture.
func SketchOf(p *image.YCbCr) (s Sketch) {
	const samples = 5 // each way, in a cell
	var across [columns * samples]int
	for i := range across {
		across[i] = (2*i + 1) * p.Rect.Dx() / (2 * len(across))
	}
	for row := range rows {
		var sums [columns]int
		for i := range samples {
			line := p.Y[(2*(row*samples+i)+1)*p.Rect.Dy()/(2*rows*samples)*p.YStride:]
			for j, x := range across {
				sums[j/samples] += int(line[x])
			}
		}
		for column, sum := range sums {
			s[row*columns+column] = uint8(sum / (samples * samples))
		}
	}
	return s
}

// light is the brightness, from 0 to 255, that a tenth of the picture exceeds. A dark coat near the lens does not move it.
func (s *Sketch) light() float64 {
	var counts [256]int
	for _, v := range s {
		counts[v]++
	}
	level := 255
	for above := counts[level]; above < len(s)/10; above += counts[level] {
		level--
	}
	return float64(level)
}

func (s *Sketch) dark() bool { return s.light() < 14 }

// gains returns the quartiles of the factor by which the cells have brightened since before.
func (s *Sketch) gains(before *Sketch) (low, middle, high float64) {
	const steps, most = 64, 8
	var counts [steps*most + 1]int
	for i, v := range s {
		counts[min(steps*most, (int(v)+2)*steps/(int(before[i])+2))]++
	}
	var quartiles [3]float64
	seen, q := 0, 0
	for step, n := range counts {
		for seen += n; q < 3 && seen*4 >= (q+1)*len(s); q++ {
			quartiles[q] = float64(step) / steps
		}
	}
	return quartiles[0], quartiles[1], quartiles[2]
}

// relit is 1 if nearly all of the picture has grown much brighter since before, -1 if much darker, and else 0.
func (s *Sketch) relit(before *Sketch) int {
	switch low, middle, high := s.gains(before); {
	case low > 1.2 && middle > 1.35:
		return 1
	case high < 1/1.2 && middle < 1/1.35:
		return -1
	}
	return 0
}

// motion marks the cells that have changed.
type motion [columns * rows]bool

// leastMotion is the fewest cells that count as a change.
const leastMotion = 5

// since compares a sketch with an earlier one, allowing for a change of light or exposure.
func (s *Sketch) since(before *Sketch) (m motion) {
	_, gain, _ := s.gains(before)
	limit := max(5, s.light()/16)
	for i, v := range s {
		m[i] = math.Abs(float64(v)-min(255, float64(before[i])*gain)) > limit
	}
	return m
}

// whole is all of a picture.
var whole = Box{Right: 1, Bottom: 1}

func cell(i int) (x, y float64) {
	return (float64(i%columns) + 0.5) / columns, (float64(i/columns) + 0.5) / rows
}

// within counts the changed cells that lie in any of the boxes.
func (m *motion) within(boxes ...Box) (n int) {
	for i, moved := range m {
		if !moved {
			continue
		}
		x, y := cell(i)
		if slices.ContainsFunc(boxes, func(b Box) bool { return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom }) {
			n++
		}
	}
	return n
}

// share is how much of a box has changed.
func (m *motion) share(b Box) float64 { return float64(m.within(b)) / max(1, area(b)*columns*rows) }

// bounds is the box around the changed cells.
func (m *motion) bounds() Box {
	b := Box{Left: 1, Top: 1}
	for i, moved := range m {
		if x, y := cell(i); moved {
			b = Box{Left: min(b.Left, x), Top: min(b.Top, y), Right: max(b.Right, x+1.0/columns), Bottom: max(b.Bottom, y+1.0/rows)}
		}
	}
	return b
}
