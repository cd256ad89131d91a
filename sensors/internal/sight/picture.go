package sight

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"

	"golang.org/x/image/draw"

	"github.com/orrery/orrery/internal/models/detr"
)

// A Box is part of a picture, in shares of its width and height.
type Box = detr.Box

func area(b Box) float64 { return max(0, b.Right-b.Left) * max(0, b.Bottom-b.Top) }

func common(a, b Box) Box {
	return Box{Left: max(a.Left, b.Left), Top: max(a.Top, b.Top), Right: min(a.Right, b.Right), Bottom: min(a.Bottom, b.Bottom)}
}

// overlap is the share of the smaller box that lies in the other.
func overlap(a, b Box) float64 { return area(common(a, b)) / max(1e-9, min(area(a), area(b))) }

// Clone copies a picture.
func Clone(p *image.YCbCr) *image.YCbCr {
	c := *p
	c.Y, c.Cb, c.Cr = slices.Clone(p.Y), slices.Clone(p.Cb), slices.Clone(p.Cr)
	return &c
}

// Crop returns part of a whole picture, sharing its pixels.
func Crop(p *image.YCbCr, b Box) *image.YCbCr {
	w, h := float64(p.Rect.Dx()), float64(p.Rect.Dy())
	part := image.Rect(int(b.Left*w), int(b.Top*h), int(math.Ceil(b.Right*w)), int(math.Ceil(b.Bottom*h)))
	return p.SubImage(part).(*image.YCbCr)
}

// JPEG encodes a picture.
func JPEG(p *image.YCbCr) []byte {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, p, &jpeg.Options{Quality: 80}) // it fails only on a side of over 65,535 pixels
	return out.Bytes()
}

// detectorPixels is the area at which the detector looks. It takes time in
// proportion, and at this size still finds a person a quarter of the picture high.
const detectorPixels = 340 * 192

// forDetector scales a picture to detectorPixels, and brightens a dim one.
func forDetector(p *image.YCbCr, light float64) *image.RGBA {
	w, h := float64(p.Rect.Dx()), float64(p.Rect.Dy())
	scale := math.Sqrt(detectorPixels / (w * h))
	out := image.NewRGBA(image.Rect(0, 0, max(32, int(w*scale)), max(32, int(h*scale))))
	draw.BiLinear.Scale(out, out.Rect, p, p.Rect, draw.Src, nil)
	if gain := min(6, 150/max(1, light)); gain > 1 {
		for i, v := range out.Pix {
			out.Pix[i] = uint8(min(255, float64(v)*gain))
		}
	}
	return out
}
