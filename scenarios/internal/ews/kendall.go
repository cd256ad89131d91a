package ews

import "math"

// KendallTrend returns Kendall's τ-b between values and their order, leaving
// NaNs out. It is NaN when all the values are tied. gonum's stat.Kendall is τ-a
// and quadratic; this counts discordant pairs while it merge-sorts.
func KendallTrend(values []float64) float64 {
	sorted := make([]float64, 0, len(values))
	for _, v := range values {
		if !math.IsNaN(v) {
			sorted = append(sorted, v)
		}
	}
	discordant := sortCounting(sorted, make([]float64, len(sorted)/2))
	var tied, run float64
	for i := 1; i < len(sorted); i++ {
		if run++; sorted[i] != sorted[i-1] {
			run = 0
		}
		tied += run
	}
	n := float64(len(sorted))
	pairs := n * (n - 1) / 2
	if tied == pairs {
		return math.NaN()
	}
	return (pairs - tied - 2*float64(discordant)) / math.Sqrt(pairs*(pairs-tied))
}

// sortCounting sorts x and returns how many of its pairs were out of order.
func sortCounting(x, scratch []float64) int64 {
	if len(x) < 2 {
		return 0
	}
	half := len(x) / 2
	count := sortCounting(x[:half], scratch) + sortCounting(x[half:], scratch)
	left, right := scratch[:copy(scratch, x[:half])], x[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0] < left[0] {
			x[i], right = right[0], right[1:]
			count += int64(len(left))
		} else {
			x[i], left = left[0], left[1:]
		}
	}
	return count
}
