package ews

import "slices"

// GapSteps is how many usual steps make a gap. Two samples on either side of a
// gap are not a lag-1 pair.
const GapSteps = 3

// Sampling says how a series is spread over time.
type Sampling struct {
	Step    float64 // the median
	Longest float64
	Even    bool // every step is within 5% of the median
	Gaps    int
	// Early and Late are the mean steps of the two halves, gaps aside. Samples
	// that come closer together are more alike for that reason alone.
	Early, Late float64

	afterGap []bool
}

func describe(times []float64) Sampling {
	steps := make([]float64, len(times)-1)
	for i := range steps {
		steps[i] = times[i+1] - times[i]
	}
	sorted := slices.Sorted(slices.Values(steps))
	s := Sampling{Step: sorted[len(sorted)/2], Longest: sorted[len(sorted)-1], afterGap: make([]bool, len(times))}
	s.Even = sorted[0] >= 0.95*s.Step && s.Longest <= 1.05*s.Step
	var sum, count [2]float64
	for i, step := range steps {
		if step > GapSteps*s.Step {
			s.afterGap[i+1] = true
			s.Gaps++
			continue
		}
		half := 2 * i / len(steps)
		sum[half] += step
		count[half]++
	}
	s.Early, s.Late = sum[0]/count[0], sum[1]/count[1]
	return s
}
