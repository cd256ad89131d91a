package actor

import (
	"strconv"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/num"
)

// Variables names the numbers that describe a state: the trace's columns, and
// the names that rules may use. Later versions may add to them.
func Variables() []string {
	names := []string{"stress", "support"}
	for v := range inner.Layered {
		names = append(names, v.String())
	}
	names = append(names, "omega", "omega_velocity", "strain", "physical_trouble", "systemic_trouble", "cognitive_trouble",
		"entropy", "divergence", "local_temperature", "attention_speed", "affect_intensity", "beliefs", "memories")
	emotions := affect.Names()
	names = append(names, emotions[:]...)
	for d := range num.Dims {
		names = append(names, "attention_"+strconv.Itoa(d))
	}
	return names
}

// Values appends the values of Variables, in that order.
func (s *State) Values(dst []float64) []float64 {
	a, health := &s.attention, s.health()
	dst = append(dst, s.inner.Stress(), s.inner.Support())
	dst = append(dst, s.inner[:inner.Layered]...)
	dst = append(dst, s.sentinel.Omega, s.sentinel.Velocity, s.sentinel.Strain, health.Physical, s.sentinel.Systemic, health.Cognitive,
		a.Readings.Entropy, a.Readings.Divergence, a.Readings.Temperature, a.Speed(), a.Feeling.Intensity,
		float64(len(s.space.Beliefs.Points())), float64(len(s.space.Memories.Points())))
	dst = append(dst, a.Feeling.Emotion[:]...)
	return append(dst, a.Position[:]...)
}

var variableIndex = func() map[string]int {
	index := map[string]int{}
	for i, name := range Variables() {
		index[name] = i
	}
	return index
}()

// Value returns one of Variables by name.
func (s *State) Value(name string) (value float64, ok bool) {
	i, ok := variableIndex[name]
	if !ok {
		return 0, false
	}
	return s.At(i), true
}

// At returns one of Variables by its index. Those of the inner state are read without gathering the rest.
func (s *State) At(index int) float64 {
	const first = 2 // after stress and support
	if n := index - first; n >= 0 && n < int(inner.Layered) {
		return s.inner[n]
	}
	var values [96]float64
	return s.Values(values[:0])[index]
}

// Anxiety is the variable "anxiety".
func (s *State) Anxiety() float64 { return s.inner[inner.Anxiety] }

func (s *State) facts() inner.Facts { return s.inner.Facts(&s.params().Inner) }

// Facts returns the ten computed facts, and the scenario's own.
func (s *State) Facts() map[string]bool {
	facts := map[string]bool{}
	s.facts().Each(func(name string, holds bool) { facts[name] = holds })
	for _, fact := range s.config.rules.facts {
		facts[fact.name] = s.lookup(fact.name) == true
	}
	return facts
}

// Readings returns what the instruments say in words: "severity", "firing_mode" and "awareness".
func (s *State) Readings() map[string]string {
	return map[string]string{
		"severity":    s.sentinel.Severity().String(),
		"firing_mode": s.sentinel.Firing(s.Pulsed() && s.pulse.Fresh).String(),
		"awareness":   s.attention.Readings.Awareness(s.attention.Speed()),
	}
}
