package exact_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/orrery/orrery/kernels/exact"
)

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	draws := exact.NewStream(1, "test")
	for n := range uint64(100_000) {
		u := draws.Float64(n) - 0.5
		for _, x := range []float64{u, u * 1400} {
			if got, want := exact.Exp(x), math.Exp(x); math.Abs(got-want) > 6e-16*want {
				t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
			}
			y := math.Exp(x)
			if got, want := exact.Log(y), math.Log(y); math.Abs(got-want) > 6e-16*math.Abs(want) {
				t.Fatalf("Log(%v) = %v, want %v", y, got, want)
			}
			if got, want := exact.Cos(x), math.Cos(x); math.Abs(got-want) > 5e-16*(1+math.Abs(x)) {
				t.Fatalf("Cos(%v) = %v, want %v", x, got, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string][2]float64{
		"Exp(0)":        {exact.Exp(0), 1},
		"Exp(-Inf)":     {exact.Exp(-inf), 0},
		"Exp(710)":      {exact.Exp(710), inf},
		"Exp(-745)":     {exact.Exp(-745), math.SmallestNonzeroFloat64},
		"Log(1)":        {exact.Log(1), 0},
		"Log(0)":        {exact.Log(0), -inf},
		"Pow(0, 0.6)":   {exact.Pow(0, 0.6), 0},
		"Sigmoid(-1e9)": {exact.Sigmoid(-1e9), 0},
	} {
		if c[0] != c[1] {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}

func TestNormalDrawsAreStandardAndStreamsUnrelated(t *testing.T) {
	const n = 200_000
	a, b := exact.NewStream(7, "a"), exact.NewStream(8, "a")
	var mean, variance, fourth, lagged, crossed float64
	for i := range uint64(n) {
		x := a.Normal(i)
		mean += x / n
		variance += x * x / n
		fourth += x * x * x * x / n
		lagged += x * a.Normal(i+1) / n
		crossed += x * b.Normal(i) / n
	}
	if max(math.Abs(mean), math.Abs(variance-1), math.Abs(fourth-3)/8, math.Abs(lagged), math.Abs(crossed)) > 0.01 {
		t.Errorf("mean %v, variance %v, fourth moment %v, lag-1 %v, cross %v", mean, variance, fourth, lagged, crossed)
	}
}

// The output is the same on every processor.
func Example() {
	noise := exact.NewStream(42, "noise")
	var sum uint64
	for tick := range uint64(1000) {
		x := noise.Normal(tick)
		sum = sum*31 + math.Float64bits(exact.Exp(x)+exact.Cos(x)+exact.Pow(math.Abs(x), 0.6))
	}
	fmt.Printf("%x\n", sum)
	// Output: 95b0387744eabe84
}
