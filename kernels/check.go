package kernels

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// The limits on input. Within them no step of any kernel overflows float32.
const (
	MaxDims       = simd.MaxDims // of Points and Index
	MaxCoordinate = 1e9          // in magnitude
	MaxWeight     = 1e18
	MinSoftening  = 1e-12
	MaxSoftening  = 1e18
	MaxID         = math.MaxInt32 - 1
)

// InputError is the type of every error that the caller can mend. The call that
// returns one has changed nothing.
type InputError struct{ text string }

func (e *InputError) Error() string { return e.text }

// BadInput reports true.
func (e *InputError) BadInput() bool { return true }

func badInput(format string, args ...any) error {
	return &InputError{fmt.Sprintf(format, args...)}
}

func checkDims(dims, most int) error {
	if dims < 1 || dims > most {
		return badInput("%d dimensions; give 1 to %d", dims, most)
	}
	return nil
}

// firstWild returns the place of the first value that is NaN or too large, or −1.
func firstWild(values []float32) int {
	for i, x := range values {
		if !(x >= -MaxCoordinate && x <= MaxCoordinate) {
			return i
		}
	}
	return -1
}

const coordinateRule = "coordinates must be finite, and between -1e9 and 1e9"

func checkPosition(position []float32, dims int) error {
	if len(position) != dims {
		return badInput("%d coordinates where %d are needed", len(position), dims)
	}
	if i := firstWild(position); i >= 0 {
		return badInput("coordinate %d is %v; %s", i, position[i], coordinateRule)
	}
	return nil
}

func checkQueries(queries []float32, dims int) error {
	if len(queries)%dims != 0 {
		return badInput("%d numbers do not make whole queries of %d dimensions", len(queries), dims)
	}
	if i := firstWild(queries); i >= 0 {
		return badInput("query %d: coordinate %d is %v; %s", i/dims, i%dims, queries[i], coordinateRule)
	}
	return nil
}

// checkWeight returns w with −0 made +0, which would rank and hash apart.
func checkWeight(w float32) (float32, error) {
	if !(w >= 0 && w <= MaxWeight) {
		return 0, badInput("the weight is %v; weights must be finite, and between 0 and 1e18", w)
	}
	return max(w, 0), nil
}

func checkSoftening(eps float32) error {
	if !(eps >= MinSoftening && eps <= MaxSoftening) {
		return badInput("the softening is %v; it must be between 1e-12 and 1e18", eps)
	}
	return nil
}

func checkK(k int) error {
	if k < 0 {
		return badInput("k is %d; it cannot be negative", k)
	}
	return nil
}

func checkID(id int) error {
	if id < 0 || id > MaxID {
		return badInput("the id is %d; ids run from 0 to %d", id, MaxID)
	}
	return nil
}
