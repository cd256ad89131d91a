package basin

import "math"

// vector's methods convert each product, which forbids a fused add and so keeps
// the bits the same on every processor.
type vector [dims]float64

func widen(x [dims]float32) (v vector) {
	for d := range v {
		v[d] = float64(x[d])
	}
	return v
}

func (v vector) narrow() (x [dims]float32) {
	for d := range v {
		x[d] = float32(v[d])
	}
	return x
}

// plus returns v + scale·u.
func (v vector) plus(scale float64, u vector) vector {
	for d := range v {
		v[d] += float64(scale * u[d])
	}
	return v
}

func (v vector) times(scale float64) vector { return vector{}.plus(scale, v) }

func (v vector) dot(u vector) (sum float64) {
	for d := range v {
		sum += float64(v[d] * u[d])
	}
	return sum
}

func (v vector) length() float64 { return math.Sqrt(v.dot(v)) }

// unit returns v's direction, or zero for zero.
func (v vector) unit() vector {
	if length := v.length(); length > 0 {
		return v.times(1 / length)
	}
	return vector{}
}
