package detr

import (
	"image"
	"image/color"
	"io"
	"math"
	"testing"
)

// What testdata/reference.py prints, with transformers 5.27: a label, its score and its box.
var reference = []struct {
	label   string
	numbers [5]float64
}{
	{"parking meter", [5]float64{0.24923, 0.21798, 0.28273, 0.58037, 0.77684}},
	{"stop sign", [5]float64{0.01290, 0.22828, 0.28530, 0.57552, 0.65064}},
	{"sports ball", [5]float64{0.01005, -0.00002, 0.01092, 0.08557, 0.14019}},
}

func TestTheGraphAgreesWithTransformers(t *testing.T) {
	if _, err := Weights().Get(t.Context(), io.Discard); err != nil {
		t.Skipf("missing: %v", err)
	}
	d, err := Load(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	// An orange disc on a gradient. Neither side is a multiple of the backbone's stride.
	picture := image.NewRGBA(image.Rect(0, 0, 230, 150))
	for y := range 150 {
		for x := range 230 {
			picture.SetRGBA(x, y, color.RGBA{uint8(x), uint8(y), 90, 255})
			if (x-90)*(x-90)+(y-70)*(y-70) < 40*40 {
				picture.SetRGBA(x, y, color.RGBA{250, uint8(130 + x*y%16), 10, 255})
			}
		}
	}
	objects, err := d.Detect(picture, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range reference {
		o := objects[i]
		for j, got := range []float64{o.Score, o.Box.Left, o.Box.Top, o.Box.Right, o.Box.Bottom} {
			if o.Label != want.label || math.Abs(got-want.numbers[j]) > 2e-4 {
				t.Fatalf("got %+v, want %+v", o, want)
			}
		}
	}
}
