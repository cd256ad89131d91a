package calibrate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Persistence predicts that each row repeats the one before.
func (p Problem) Persistence() []float64 {
	return append([]float64{p.Anxiety[0]}, p.Anxiety[:len(p.Anxiety)-1]...)
}

// Mean predicts the training rows' mean throughout.
func (p Problem) Mean() []float64 {
	return slices.Repeat([]float64{stat.Mean(p.Anxiety[:p.Training], nil)}, len(p.Anxiety))
}

// Autoregression predicts each row by an AR(1) fitted to the training rows. Its
// memory fades by the row, or with the time between rows if that fits them better.
func (p Problem) Autoregression() (predicted []float64, byTime bool) {
	y, n := p.Anxiety, p.Training
	predict := func(next func(i int) float64) []float64 {
		all := []float64{y[0]}
		for i := range len(y) - 1 {
			all = append(all, next(i))
		}
		return all
	}
	scored := p.Scored(0, n)
	var before, after []float64
	for _, i := range scored {
		before, after = append(before, y[i-1]), append(after, y[i])
	}
	intercept, slope := stat.LinearRegression(before, after, nil, false)
	if math.IsNaN(slope) { // the rows that it predicts from are all alike
		return p.Mean(), false
	}
	predicted = predict(func(i int) float64 { return intercept + slope*y[i] })
	least := p.rootMeanSquare(predicted, scored)

	mean, span := stat.Mean(y[:n], nil), p.Seconds[n-1]-p.Seconds[0]
	for memory := span / float64(100*n); memory < span; memory *= 1.05 {
		rival := predict(func(i int) float64 { return mean + (y[i]-mean)*math.Exp((p.Seconds[i]-p.Seconds[i+1])/memory) })
		if loss := p.rootMeanSquare(rival, scored); loss < least {
			predicted, least, byTime = rival, loss, true
		}
	}
	return predicted, byTime
}

// Errors returns the root mean squared error of predictions on the training rows
// and on the held-out rows.
func (p Problem) Errors(predicted []float64) (training, heldOut float64) {
	return p.rootMeanSquare(predicted, p.Scored(0, p.Training)), p.rootMeanSquare(predicted, p.Scored(p.Training, len(p.Anxiety)))
}

func (p Problem) rootMeanSquare(predicted []float64, rows []int) float64 {
	var sum float64
	for _, i := range rows {
		sum += (predicted[i] - p.Anxiety[i]) * (predicted[i] - p.Anxiety[i])
	}
	return math.Sqrt(sum / float64(len(rows)))
}

// Advantage is Diebold and Mariano's statistic on the held-out rows: by how many
// standard errors ours has a lower squared error than rival. Errors come in
// spells, so the standard error is Newey and West's.
func (p Problem) Advantage(ours, rival []float64) float64 {
	var gains []float64
	for _, i := range p.Scored(p.Training, len(p.Anxiety)) {
		a, b := ours[i]-p.Anxiety[i], rival[i]-p.Anxiety[i]
		gains = append(gains, b*b-a*a)
	}
	n, mean := float64(len(gains)), stat.Mean(gains, nil)
	lags := int(1.5 * math.Cbrt(n))
	var variance float64
	for lag := range lags + 1 {
		weight := 2 * (1 - float64(lag)/float64(lags+1))
		if lag == 0 {
			weight = 1
		}
		for i := lag; i < len(gains); i++ {
			variance += weight * (gains[i] - mean) * (gains[i-lag] - mean) / n
		}
	}
	if variance <= 0 {
		return 0
	}
	return mean / math.Sqrt(variance/n)
}
