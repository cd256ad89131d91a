package detr

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/internal/models/onnxgraph"
)

// DETR's dimensions (Carion et al., 2020).
const (
	width   = 256
	heads   = 8
	depth   = 6
	queries = 100
	classes = 92 // the last is "no object"
	stride  = 32 // pixels to a cell of the backbone's output
	epsilon = 1e-5
)

type (
	value = onnxgraph.Value
	attrs = onnxgraph.Attrs
)

type network struct{ *onnxgraph.Graph }

// build writes the model: a ResNet-50, then a transformer whose queries each answer with a class and a box.
func build(weights onnxgraph.Weights) ([]byte, error) {
	n := network{onnxgraph.New(weights)}
	pixels := n.Input("pixels", onnxgraph.Float32, 1, 3, onnxgraph.Any, onnxgraph.Any)
	places := n.Input("places", onnxgraph.Float32, 1, onnxgraph.Any, width)

	cells := n.Op("Conv", n.resnet(pixels), n.Weight("model.input_projection.weight"), n.Weight("model.input_projection.bias"))
	cells = n.OpWith("Transpose", attrs{"perm": []int{0, 2, 1}}, n.Op("Reshape", cells, n.Ints(1, width, -1)))
	for i := range depth {
		layer := fmt.Sprintf("model.encoder.layers.%d.", i)
		cells = n.feedForward(n.attend(layer+"self_attn", cells, places, cells, places), layer)
	}

	asked := n.Weight("model.query_position_embeddings.weight")
	answers := n.Floats(make([]float32, queries*width), 1, queries, width)
	for i := range depth {
		layer := fmt.Sprintf("model.decoder.layers.%d.", i)
		answers = n.attend(layer+"self_attn", answers, asked, answers, asked)
		answers = n.feedForward(n.attend(layer+"encoder_attn", answers, asked, cells, places), layer)
	}
	answers = n.LayerNorm(answers, "model.decoder.layernorm", epsilon)

	n.Output("scores", n.Op("Softmax", n.Linear(answers, "class_labels_classifier")))
	boxes := n.Op("Relu", n.Linear(answers, "bbox_predictor.layers.0"))
	boxes = n.Op("Relu", n.Linear(boxes, "bbox_predictor.layers.1"))
	n.Output("boxes", n.Op("Sigmoid", n.Linear(boxes, "bbox_predictor.layers.2")))
	return n.Bytes()
}

func (n network) resnet(x value) value {
	const root = "model.backbone.conv_encoder.model."
	x = n.Op("Relu", n.convolve(x, root+"conv1", root+"bn1", 2, 3))
	x = n.OpWith("MaxPool", attrs{"kernel_shape": []int{3, 3}, "strides": []int{2, 2}, "pads": []int{1, 1, 1, 1}}, x)
	for stage, blocks := range []int{3, 4, 6, 3} {
		for i := range blocks {
			block := fmt.Sprintf("%slayer%d.%d.", root, stage+1, i)
			step, shortcut := 1, x
			if i == 0 {
				step = min(2, stage+1)
				shortcut = n.convolve(x, block+"downsample.0", block+"downsample.1", step, 0)
			}
			x = n.Op("Relu", n.convolve(x, block+"conv1", block+"bn1", 1, 0))
			x = n.Op("Relu", n.convolve(x, block+"conv2", block+"bn2", step, 1))
			x = n.Op("Relu", n.Op("Add", n.convolve(x, block+"conv3", block+"bn3", 1, 0), shortcut))
		}
	}
	return x
}

// convolve is a convolution and its batch normalisation, which the runtime folds into one.
func (n network) convolve(x value, conv, norm string, step, pad int) value {
	x = n.OpWith("Conv", attrs{"strides": []int{step, step}, "pads": []int{pad, pad, pad, pad}}, x, n.Weight(conv+".weight"))
	return n.Op("BatchNormalization", x, n.Weight(norm+".weight"), n.Weight(norm+".bias"),
		n.Weight(norm+".running_mean"), n.Weight(norm+".running_var"))
}

// attend lets x read source. Positions go into the queries and keys, and not the values.
func (n network) attend(name string, x, xPlaces, source, sourcePlaces value) value {
	read := n.Attention(
		n.Linear(n.Op("Add", x, xPlaces), name+".q_proj"),
		n.Linear(n.Op("Add", source, sourcePlaces), name+".k_proj"),
		n.Linear(source, name+".v_proj"), heads, width/heads)
	return n.LayerNorm(n.Op("Add", x, n.Linear(read, name+".out_proj")), name+"_layer_norm", epsilon)
}

func (n network) feedForward(x value, layer string) value {
	y := n.Linear(n.Op("Relu", n.Linear(x, layer+"fc1")), layer+"fc2")
	return n.LayerNorm(n.Op("Add", x, y), layer+"final_layer_norm", epsilon)
}

// places returns each cell's position code: sines and cosines of its row, then of its column.
func places(columns, rows int) []float32 {
	axis := func(length int) [][]float32 {
		codes := make([][]float32, length)
		for at := range codes {
			turn := 2 * math.Pi * float64(at+1) / (float64(length) + 1e-6)
			for i := 0; i < width/2; i += 2 {
				sin, cos := math.Sincos(turn / math.Pow(10000, float64(i)/(width/2)))
				codes[at] = append(codes[at], float32(sin), float32(cos))
			}
		}
		return codes
	}
	codes, across := make([]float32, 0, rows*columns*width), axis(columns)
	for _, row := range axis(rows) {
		for _, column := range across {
			codes = append(append(codes, row...), column...)
		}
	}
	return codes
}
