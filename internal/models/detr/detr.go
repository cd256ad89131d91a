// Package detr finds people and everyday things in a picture, with DETR on ONNX Runtime.
package detr

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/asset"
	"github.com/orrery/orrery/internal/models/onnx"
	"github.com/orrery/orrery/internal/models/onnxgraph"
)

// Name is the model's name at its makers' hub.
const Name = "facebook/detr-resnet-50"

// Weights is the makers' own file.
func Weights() asset.Asset {
	const (
		hub    = "https://huggingface.co"
		place  = "/" + Name + "/resolve/1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b/model.safetensors"
		sha256 = "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81"
	)
	endpoint := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), hub), "/")
	return asset.Asset{
		Name:    "DETR ResNet-50",
		File:    "detr-resnet-50/model.safetensors",
		Setting: "ORRERY_DETR",
		Sources: []asset.Source{asset.URL(endpoint+place, "", sha256)},
		HowTo:   "Set HF_ENDPOINT to a mirror. Or download this on any machine, and set ORRERY_DETR to it:\n  " + hub + place,
	}
}

// An Object is something found.
type Object struct {
	Label string  // one of COCO's, such as "person"
	Score float64 // the model's probability for that label
	Box   Box
}

// A Box is part of a picture, in shares of its width and height from the top left.
type Box struct{ Left, Top, Right, Bottom float64 }

// A Detector is the model, loaded. Detect is safe for concurrent use.
type Detector struct{ session *onnx.Session }

// Load loads the model, fetching it first if need be. Progress goes to log.
func Load(ctx context.Context, log io.Writer) (*Detector, error) {
	runtime, err := onnx.Load(ctx, log)
	if err != nil {
		return nil, err
	}
	found, err := Weights().Get(ctx, log)
	if err != nil {
		return nil, err
	}
	defer debug.FreeOSMemory() // two copies of the weights, and a quiet process seldom collects
	weights, err := onnxgraph.ReadWeights(found.Path)
	if err != nil {
		return nil, err
	}
	model, err := build(weights)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", found.Path, err)
	}
	session, err := runtime.NewSession(model, []string{"pixels", "places"}, []string{"scores", "boxes"})
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", Name, err)
	}
	return &Detector{session}, nil
}

// ImageNet's channel statistics, on which the backbone was trained.
var mean, spread = [3]float32{0.485, 0.456, 0.406}, [3]float32{0.229, 0.224, 0.225}

// Detect returns the objects that score at least least, best first. The picture
// is taken at its own size, and the time taken is in proportion to its area.
func (d *Detector) Detect(picture *image.RGBA, least float64) ([]Object, error) {
	w, h := picture.Rect.Dx(), picture.Rect.Dy()
	pixels := make([]float32, 0, 3*w*h)
	for c := range 3 {
		for y := range h {
			for x := range w {
				pixels = append(pixels, (float32(picture.Pix[y*picture.Stride+4*x+c])/255-mean[c])/spread[c])
			}
		}
	}
	columns, rows := (w+stride-1)/stride, (h+stride-1)/stride
	out, err := d.session.Run(
		onnx.Tensor{Shape: []int64{1, 3, int64(h), int64(w)}, Floats: pixels},
		onnx.Tensor{Shape: []int64{1, int64(columns * rows), width}, Floats: places(columns, rows)})
	if err != nil {
		return nil, fmt.Errorf("running %s: %w", Name, err)
	}
	var objects []Object
	for q := range queries {
		scores, box := out[0].Floats[q*classes:][:len(labels)], out[1].Floats[q*4:]
		best := slices.Index(scores, slices.Max(scores))
		if best < 0 || float64(scores[best]) < least || labels[best] == "" {
			continue
		}
		x, y, dx, dy := float64(box[0]), float64(box[1]), float64(box[2])/2, float64(box[3])/2
		objects = append(objects, Object{labels[best], float64(scores[best]), Box{x - dx, y - dy, x + dx, y + dy}})
	}
	slices.SortStableFunc(objects, func(a, b Object) int { return cmp.Compare(b.Score, a.Score) })
	return objects, nil
}

// Close frees the model. No Detect may be under way.
func (d *Detector) Close() error { return d.session.Close() }

// labels are COCO's 80 classes by their numbers. The gaps are classes that were never labelled.
var labels = strings.Split(",person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,,"+
	"stop sign,parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,,backpack,umbrella,,,"+
	"handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,baseball glove,skateboard,surfboard,"+
	"tennis racket,bottle,,wine glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,orange,broccoli,carrot,hot dog,"+
	"pizza,donut,cake,chair,couch,potted plant,bed,,dining table,,,toilet,,tv,laptop,mouse,remote,keyboard,cell phone,"+
	"microwave,oven,toaster,sink,refrigerator,,book,clock,vase,scissors,teddy bear,hair drier,toothbrush", ",")
