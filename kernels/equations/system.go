package equations

import (
	"cmp"
	"math"

	"github.com/orrery/orrery/kernels/formula"
)

// System is a set of differential equations with noise: dx = rate·dt + noise·dW.
type System struct {
	Graph     *formula.Graph
	Equations []Equation
	Time      int // the slot that holds the time
}

// Equation is how one variable changes.
type Equation struct {
	Name        string
	Slot        int
	Rate, Noise *formula.Node // Noise is the constant 0 where there is none
	Stream      int           // the slot that holds the exact.Stream of its noise
	Low, High   float64       // the limits between which it is held; they may be infinite
}

// Read returns a variable's equation, which lacks only its slots.
func (v *Variable) Read(s *Scope) (e Equation, err error) {
	e = Equation{Name: v.Name, Low: math.Inf(-1), High: math.Inf(1)}
	read := func(key, text string) *formula.Node {
		n, failure := s.Number(text, "variables", v.Name, key)
		err = cmp.Or(err, failure)
		return n
	}
	switch relaxes := v.Toward != ""; {
	case relaxes == (v.Rate != "") || relaxes != (v.Time != ""):
		return e, Errorf([]string{"variables", v.Name}, "the variable %s needs either a rate, or both toward and time", v.Name)
	case relaxes:
		if x, target, time := read("toward", v.Name), read("toward", v.Toward), read("time", v.Time); err == nil {
			e.Rate = target.Sub(x).Div(time)
		}
	default:
		e.Rate = read("rate", v.Rate)
	}
	e.Noise = read("noise", cmp.Or(v.Noise, "0"))
	if len(v.Range) == 2 && v.Range[0] < v.Range[1] {
		e.Low, e.High = v.Range[0], v.Range[1]
	} else if len(v.Range) > 0 {
		return e, Errorf([]string{"variables", v.Name, "range"}, "a range is two numbers with the lower first, such as [0, 1]")
	}
	return e, err
}

// Substeps returns the number of equal steps, none longer than a limit, that make up a length of time.
func Substeps(length *formula.Node, longest float64) *formula.Node {
	// The margin keeps a quotient that is a rounding above a whole number from costing another step.
	return ceil(length.Times(1/longest).Plus(-1e-9)).Clamp(1, MaxSubsteps)
}

// Step is one step of a [System].
type Step struct {
	Next []formula.Assignment
	// Stiffness is 0 if the step is short enough, and otherwise 1 plus the index of the variable that changes too fast for it.
	Stiffness *formula.Node
	// Doubt costs far less than Stiffness, and is above 0 wherever that is, but seldom elsewhere.
	Doubt *formula.Node
}

// Step returns one step of some length from a given time, where the rates are per some unit of
// that time. It is the classical Runge–Kutta method for the rates, and then Euler and
// Maruyama's for the noise, with a draw of the given number.
func (s *System) Step(time, length *formula.Node, unit float64, draw *formula.Node) (step Step) {
	g := s.Graph
	h := length.Div(g.Number(unit))
	// ahead moves a formula to a share of the way through the step, along some slopes.
	ahead := func(slopes []*formula.Node, share *formula.Node) func(*formula.Node) *formula.Node {
		at := map[int]*formula.Node{s.Time: time}
		for i, slope := range slopes {
			e := &s.Equations[i]
			at[e.Slot], at[s.Time] = e.hold(g.Slot(e.Slot).Add(h.Mul(share).Mul(slope))), time.Add(length.Mul(share))
		}
		return g.Substituter(at)
	}
	now := ahead(nil, nil)
	k1 := s.rates(now)
	k2 := s.rates(ahead(k1, g.Number(0.5)))
	k3 := s.rates(ahead(k2, g.Number(0.5)))
	k4 := s.rates(ahead(k3, g.Number(1)))

	var mean []*formula.Node
	for i, e := range s.Equations {
		middle := k2[i].Add(k3[i])
		sum := k1[i].Add(k4[i]).Add(middle.Add(middle))
		x := g.Slot(e.Slot).Add(h.Div(g.Number(6)).Mul(sum))
		mean = append(mean, sum.Times(1.0/6))
		// Noise of zero must leave x alone, so that the draw can be left out where a parameter is known to be zero.
		noise := now(e.Noise)
		kick := noise.Mul(h.Unary(formula.Sqrt)).Mul(g.Slot(e.Stream).Binary(formula.Normal, draw))
		x = noise.Binary(formula.Equal, g.Number(0)).Select(x, x.Add(kick))
		if held := e.hold(x); held != x {
			x = held.Add(x.Sub(x)) // a range must not hide an infinity
		}
		step.Next = append(step.Next, formula.Assignment{Slot: e.Slot, Value: x})
	}
	step.Stiffness, step.Doubt = s.stiffness(h, k1, k2, k3, k4)

	// A step can leap over a narrow pole with four slopes that agree, so look where a divisor passes zero.
	// A quotient that stays finite there, as in Hodgkin and Huxley's rates, is no pole.
	share, end := g.Number(0), ahead(mean, g.Number(1))
	for _, divisor := range s.divisors() {
		if before, after := now(divisor), end(divisor); before != after {
			product := before.Mul(after)
			share = product.Less(g.Number(0)).Select(before.Div(before.Sub(after)).Times(1-1e-9), share)
			step.Doubt = product.Unary(formula.Neg).Binary(formula.Max, step.Doubt)
		}
	}
	if !share.Is(0) {
		for i, rate := range s.rates(ahead(mean, share)) {
			usual := k1[i].Unary(formula.Abs).Add(k4[i].Unary(formula.Abs))
			step.Stiffness = usual.Times(1000).Plus(1e-12).Less(rate.Unary(formula.Abs)).Select(g.Number(float64(i+1)), step.Stiffness)
		}
	}
	return step
}

func (s *System) rates(at func(*formula.Node) *formula.Node) (rates []*formula.Node) {
	for _, e := range s.Equations {
		rates = append(rates, at(e.Rate))
	}
	return rates
}

// divisors lists whatever the rates divide by.
func (s *System) divisors() (divisors []*formula.Node) {
	var rates []*formula.Node
	for _, e := range s.Equations {
		rates = append(rates, e.Rate)
	}
	for _, n := range formula.Order(rates...) {
		if n.Op == formula.Div {
			divisors = append(divisors, n.Args[1])
		}
	}
	return divisors
}

func (e *Equation) hold(x *formula.Node) *formula.Node {
	if math.IsInf(e.Low, -1) && math.IsInf(e.High, 1) {
		return x
	}
	return x.Clamp(e.Low, e.High)
}

// stiffness compares the four slopes of a step. With a fastest rate of λ, the second difference
// is |hλ|/2 times the first, and the third is larger again; a single jump in a rate gives no
// such growth. The method is unstable from |hλ| = 2.8, and far from accurate at the 1.5 that is allowed.
func (s *System) stiffness(h *formula.Node, k1, k2, k3, k4 []*formula.Node) (stiffness, doubt *formula.Node) {
	g := s.Graph
	zero := g.Number(0)
	first, second, third, size, speed, worst := zero, zero, zero, zero, zero, zero
	larger := func(most, x *formula.Node) *formula.Node {
		if most == zero {
			return x.Unary(formula.Abs)
		}
		return most.Binary(formula.Max, x.Unary(formula.Abs))
	}
	for i, e := range s.Equations {
		gap := k3[i].Sub(k2[i])
		worst = second.Less(gap.Unary(formula.Abs)).Select(g.Number(float64(i+1)), worst)
		first, second, third = larger(first, k2[i].Sub(k1[i])), larger(second, gap), larger(third, k4[i].Sub(k3[i]))
		size, speed = larger(size, g.Slot(e.Slot)), larger(speed, k1[i])
	}
	// At an inflection the first difference vanishes too, but there the second is tiny beside the slopes.
	matters := size.Times(1e-6).Plus(1e-12).Less(second.Mul(h)).And(speed.Times(0.02).Less(second))
	stiffness = first.Times(0.75).Less(second).And(second.Times(1.2).Less(third)).And(matters).Select(worst, zero)
	// The doubt is the first of those conditions, with a floor that lies below what matters.
	return stiffness, second.Sub(first.Times(0.75).Binary(formula.Max, g.Number(0.5e-12).Div(h)))
}
