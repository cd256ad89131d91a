package manifold

import (
	"math"

	"github.com/orrery/orrery/actor/num"
)

// Attention is the one centre from which both fields are seen.
type Attention struct{ Position, Velocity num.Vec }

// Spring pulls attention toward a place.
type Spring struct {
	To        num.Vec
	Stiffness float64
}

// Step moves attention by one pulse. The springs are evaluated where the step
// ends, not where it starts. That makes it stable at any stiffness, and lets
// attention settle on a steady topic despite its inertia.
func (a *Attention) Step(p *Params, springs ...Spring) {
	resistance, v, x := 1.0, &a.Velocity, &a.Position
	for d := range v {
		v[d] = num.Mul(p.Inertia, v[d]) + 0 // the sum turns −0 into 0
	}
	for i := range springs {
		s := &springs[i]
		for d := range v {
			v[d] += num.Mul(s.Stiffness, s.To[d]-x[d])
		}
		resistance += s.Stiffness
	}
	yield, squares := 1/resistance, 0.0
	for d := range v {
		v[d] = num.Mul(yield, v[d]) + 0
		squares += num.Mul(v[d], v[d])
	}
	if squares < 1e-30 {
		*v = num.Vec{}
	}
	for d := range x {
		x[d] += v[d]
	}
}

// Reinstate draws attention back toward where a recalled memory lies.
func (a *Attention) Reinstate(p *Params, memory num.Vec) {
	for d, x := range &a.Position {
		a.Position[d] = x + num.Mul(p.Reinstate, memory[d]-x)
	}
}

// InContext returns where a memory lies, given its meaning and where attention was just before it.
func (p *Params) InContext(meaning, before num.Vec) num.Vec {
	for d, x := range &meaning {
		meaning[d] = x + num.Mul(p.Context, before[d]-x)
	}
	return meaning
}

// Speed is the length of attention's last step.
func (a *Attention) Speed() float64 { return math.Sqrt(a.Velocity.Dot(a.Velocity)) }

// Gravity returns the inverse-square pulls on a place as one spring: each is
// (x − at)·w/r^1.5, so their sum points at a weighted centre. Its stiffness is
// bounded, or a dense cluster would hold attention against any new topic.
func Gravity(p *Params, at num.Vec, pulls []Pull) Spring {
	var centre mean
	for _, pull := range pulls {
		centre.add(pull.Point, pull.Score/math.Sqrt(softened(p, pull.Point, at)))
	}
	if centre.weight == 0 {
		return Spring{}
	}
	return Spring{centre.value(), min(centre.weight, p.GravityPull)}
}

func softened(p *Params, point *Point, at num.Vec) float64 {
	offset := num.Widen(point.Position).Minus(at)
	return offset.Dot(offset) + p.Softening
}
