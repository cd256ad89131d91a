package calibrate

import (
	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
)

// Param indexes Params.
type Param int

// The parameters of anxiety's equation, and then the observer's.
const (
	Bias Param = iota
	StressGain
	SupportGain
	FeedbackGain
	AnxietyTime
	// Trust is the share of the way that the model moves to each observation once
	// it has predicted it. At 1 all error is taken for noise in the dynamics, and
	// at 0 for noise in the measuring. Fixing it at either biases the rest when
	// the truth is the other.
	Trust

	paramCount
	equationParams = int(Trust)
)

// Params is a value for each Param.
type Params [paramCount]float64

// Paths names the equation's parameters as a scenario does.
var Paths = [equationParams]string{"inner.bias", "inner.stress_gain", "inner.support_gain", "inner.feedback_gain", "inner.anxiety_time"}

// Of returns an actor's parameters.
func Of(a actor.Params) Params {
	in := a.Inner
	return Params{in.Bias, in.StressGain, in.SupportGain, in.FeedbackGain, in.AnxietyTime}
}

// Into returns the actor with these parameters.
func (p Params) Into(a actor.Params) actor.Params {
	in := &a.Inner
	in.Bias, in.StressGain, in.SupportGain, in.FeedbackGain, in.AnxietyTime = p[Bias], p[StressGain], p[SupportGain], p[FeedbackGain], p[AnxietyTime]
	return a
}

// lowest and highest are the ranges that the actor declares.
var lowest, highest = func() (low, high Params) {
	for _, declared := range params.List[actor.Params]() {
		for i, path := range Paths {
			if declared.Path == path {
				low[i], high[i] = declared.Min, declared.Max
			}
		}
	}
	high[Trust] = 1
	return low, high
}()
