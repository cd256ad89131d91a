package chart

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"sort"
)

// Heat colours a grid of cells.
type Heat struct {
	Title    string    // of the values, with the unit
	X, Y     []float64 // the cells' centres, rising; they need not be evenly spaced
	Values   []float64 // Values[j*len(X)+i] is at X[i], Y[j]; NaN stays blank
	Min, Max float64   // of the colour scale; both zero to fit the values
	Classes  []string  // if set, the value i is the class Classes[i], with a colour of its own
}

func (h *Heat) check(x, y Axis) error {
	if len(h.Values) == 0 || len(h.Values) != len(h.X)*len(h.Y) {
		return errors.New("a heat map needs len(X)*len(Y) values, and at least one")
	}
	rising := func(centres []float64, a Axis) bool {
		for i, v := range centres {
			if !a.shows(v) || (i > 0 && v <= centres[i-1]) {
				return false
			}
		}
		return a.Categories == nil || len(a.Categories) == len(centres)
	}
	if !rising(h.X, x) || !rising(h.Y, y) {
		return errors.New("a heat map's X and Y must rise, and have a place on their axes")
	}
	return nil
}

// edges returns the outer edges of the first and last cell.
func edges(centres []float64, a Axis) (low, high float64) {
	n := len(centres)
	first, last := centres[0], centres[n-1]
	switch {
	case n == 1 && a.Log:
		return first / 2, first * 2
	case n == 1:
		return first - 0.5, first + 0.5
	case a.Log:
		return first / math.Sqrt(centres[1]/first), last * math.Sqrt(last/centres[n-2])
	}
	return first - (centres[1]-first)/2, last + (last-centres[n-2])/2
}

func (h *Heat) scale() (low, high float64) {
	if h.Min < h.Max {
		return h.Min, h.Max
	}
	values := slices.DeleteFunc(slices.Clone(h.Values), func(v float64) bool { return !finite(v) })
	if len(values) == 0 {
		return 0, 1
	}
	low = slices.Min(values)
	high = slices.Max(values)
	if low == high {
		high = low + max(1, math.Abs(low))
	}
	return low, high
}

// classColor goes through the Palette, and then through it again, paler each time.
func classColor(class int) color.NRGBA {
	c, white := rgba(Palette[class%len(Palette)], 1), 1-math.Pow(0.55, float64(class/len(Palette)))
	pale := func(v uint8) uint8 { return v + uint8(white*float64(255-v)) }
	return color.NRGBA{pale(c.R), pale(c.G), pale(c.B), 255}
}

// picture paints the cells over the whole of two settled axes. As one image, a
// map of a million cells is as light in a page or an SVG as one of a hundred.
func (h *Heat) picture(x, y Axis) *image.NRGBA {
	columns, rows := cellsUnderPixels(h.X, x), cellsUnderPixels(h.Y, y)
	picture := image.NewNRGBA(image.Rect(0, 0, len(columns), len(rows)))
	low, high := h.scale()
	for py, j := range rows {
		if at := picture.PixOffset(0, len(rows)-1-py); py > 0 && j == rows[py-1] {
			copy(picture.Pix[at:][:picture.Stride], picture.Pix[at+picture.Stride:])
			continue
		}
		var c color.NRGBA
		for px, i := range columns {
			switch v := h.Values[j*len(h.X)+i]; {
			case px > 0 && i == columns[px-1]:
			case !finite(v):
				c = color.NRGBA{}
			case h.Classes == nil:
				c = shade((v - low) / (high - low))
			case v >= 0 && v < float64(len(h.Classes)):
				c = classColor(int(v))
			default:
				c = color.NRGBA{}
			}
			picture.SetNRGBA(px, len(rows)-1-py, c)
		}
	}
	return picture
}

// cellsUnderPixels gives each of about a thousand pixels its nearest cell.
func cellsUnderPixels(centres []float64, a Axis) []int {
	n := len(centres)
	cells := make([]int, n*max(1, 1024/n))
	for pixel := range cells {
		at := (float64(pixel) + 0.5) / float64(len(cells))
		cells[pixel] = sort.Search(n-1, func(i int) bool { return at < (a.place(centres[i])+a.place(centres[i+1]))/2 })
	}
	return cells
}

// maxLegendClasses keeps a legend from crowding out its map.
const maxLegendClasses = 18
