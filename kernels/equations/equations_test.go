package equations_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

func newScope() (*formula.Graph, *equations.Scope) {
	g := &formula.Graph{}
	s := equations.NewScope(g)
	s.Bind("x", g.Slot(0))
	s.Bind("time", g.Slot(1))
	return g, s
}

func evaluate(t *testing.T, slots []float64, nodes ...*formula.Node) []float64 {
	t.Helper()
	f, err := lanes.NewFunction(nodes, len(slots), kernels.Auto)
	if err != nil {
		t.Fatal(err)
	}
	return f.At(nil, slots)
}

func TestExpressionsMeanWhatTheySay(t *testing.T) {
	_, s := newScope()
	s.Define(equations.Definition{Name: "gain", Text: "2 * later"})
	s.Define(equations.Definition{Name: "later", Text: "x + 1"})
	s.Define(equations.Definition{Name: "gain", Text: "gain + 100"})
	const x = -1.5
	for text, want := range map[string]float64{
		"1/2": 0.5, "-x^2": -2.25, "x^3": x * x * x, "x^-2": 1 / 2.25, "2^3^2": 512, "x^(x - 1.5)": math.Pow(x, -3), "2**x": math.Pow(2, x),
		"sin(x)": math.Sin(x), "cos(pi * x)": math.Cos(math.Pi * x), "tanh(x)": math.Tanh(x), "1e9 * tanh(x / 1e9)": x, "50 * tanh(x / 50)": 50 * math.Tanh(x/50),
		"sigmoid(x)": 1 / (1 + math.Exp(-x)), "log(abs(x))": math.Log(1.5), "ceil(x) + 10*floor(x)": -21, "min(3, x, 0) + max(x, 1)": -0.5,
		"x < 0 && !(x <= -2) ? 4 : 5": 4, "-2 < x < -1": 1, "(x > 0) * 3": 0, "2 × x − 1": -4, "gain": 99,
		"toward(1, 3, 0.25)": 1.5, "either(0.5, 0.5)": 0.75, "unit(x) + unit(-x)": 1, "share(2, 4)": 1 - math.Exp(-0.5),
	} {
		n, err := s.Number(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := evaluate(t, []float64{x, 0}, n)[0]; !(math.Abs(got-want) < 4e-15*(1+math.Abs(want))) {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestMistakesAreNamedAndPlaced(t *testing.T) {
	_, s := newScope()
	s.Define(equations.Definition{Name: "a", Text: "b"})
	s.Define(equations.Definition{Name: "b", Text: "1 + a"})
	for _, c := range []struct {
		text, want string
		offset     int
	}{
		{"1 + tme", `did you mean "time"`, 4},
		{"x * (1 - x", "check the brackets", 9},
		{"2 + x(1 - x)", "write a product with *", 4},
		{"1 + exp(x, 2)", "write exp(x)", 4},
		{"x % 2", "no operator %", 2},
		{`x + "a"`, "not arithmetic", 4},
		{"a", "depends on itself", -1},
		{strings.Repeat("x+", 3000) + "x", "the most is 4000", -1},
	} {
		_, err := s.Number(c.text)
		var wrong *equations.Error
		if !errors.As(err, &wrong) || !strings.Contains(err.Error(), c.want) || wrong.Offset != c.offset {
			t.Errorf("%.20s gives %+v; want %q at %d", c.text, wrong, c.want, c.offset)
		}
	}
}

// step returns x after one step, and the step's stiffness.
func step(t *testing.T, rate string, x, h float64) (next, stiffness float64) {
	t.Helper()
	g, s := newScope()
	e, err := (&equations.Variable{Name: "x", Rate: rate}).Read(s)
	if err != nil {
		t.Fatal(err)
	}
	system := equations.System{Graph: g, Equations: []equations.Equation{e}, Time: 1}
	taken := system.Step(g.Slot(1), g.Number(h), 1, g.Number(0))
	out := evaluate(t, []float64{x, 0}, taken.Next[0].Value, taken.Stiffness, taken.Doubt)
	if out[1] != 0 && !(out[2] > 0) {
		t.Errorf("a step of %v under the rate %s is stiff at %v, and yet its doubt is %v", h, rate, x, out[2])
	}
	return out[0], out[1]
}

func TestAStepIsOfFourthOrder(t *testing.T) {
	miss := func(h float64) float64 {
		x, _ := step(t, "x * cos(time)", 1, h)
		return math.Abs(x - math.Exp(math.Sin(h)))
	}
	if ratio := miss(0.1) / miss(0.05); ratio < 28 || ratio > 70 {
		t.Errorf("half the step has 1/%v of the error, and should have 1/32 or less", ratio)
	}
}

func TestStiffnessIsFoundAndAJumpIsNotTakenForIt(t *testing.T) {
	for rate, want := range map[string]float64{"-100*x": 0, "-200*x": 1, "-5000*x": 1, "x > 0.9948 ? -1 - 10*(1 - x) : 3": 0, "0": 0,
		"-2*(x - 0.99)/(x - 0.98999)": 1, "-2*(x - 0.99)/(exp(x - 0.99) - 1)": 0} {
		if _, got := step(t, rate, 1, 0.01); got != want {
			t.Errorf("%s has the stiffness %v, want %v", rate, got, want)
		}
	}
}

func TestNoStiffStepIsBeyondDoubt(t *testing.T) {
	r, stiff := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		rate := fmt.Sprintf([]string{"%g*x + %g*x^3", "%g*sin(9*x + time) + %g", "%g + %g/(x - 0.1)"}[r.IntN(3)], 30*r.NormFloat64(), r.NormFloat64())
		if _, found := step(t, rate, r.NormFloat64(), 0.1*r.Float64()); found != 0 {
			stiff++
		}
	}
	if stiff < 30 {
		t.Errorf("only %d of the steps were stiff", stiff)
	}
}
