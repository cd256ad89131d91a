package ews

import "math"

// KendallTrend returns Kendall's τ-b between values and their order, leaving
// NaNs out. It is NaN when all the values are tied. gonum's stat.Kendall is τ-a
// and quadratic; this counts discordant pairs while it merge-sorts.
func KendallTrend(values []float64) float64 {
	sorted := make([]int64, 0, len(values))
	for _, v := range values {
		if !math.IsNaN(v) {
			sorted = append(sorted, ordered(v))
		}
	}
	discordant := sortCounting(sorted, make([]int64, len(sorted)/2))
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

// ordered turns a number into a whole one of the same order. Those can be compared without a branch.
func ordered(x float64) int64 {
	if x < 0 {
		return -int64(math.Float64bits(-x))
	}
	return int64(math.Float64bits(x) &^ (1 << 63)) // minus zero is zero
}

// shortRun is the length up to which inserting is quicker than merging.
const shortRun = 16

// sortCounting sorts x and returns how many of its pairs were out of order.
func sortCounting(x, scratch []int64) (count int64) {
	if len(x) <= shortRun {
		for i, v := range x {
			for ; i > 0 && x[i-1] > v; i-- {
				x[i], count = x[i-1], count+1
			}
			x[i] = v
		}
		return count
	}
	half := len(x) / 2
	count = sortCounting(x[:half], scratch) + sortCounting(x[half:], scratch)
	left, right := scratch[:copy(scratch, x[:half])], x[half:]
	l, r := 0, 0
	for l < len(left) && r < len(right) {
		a, b, fromRight := left[l], right[r], 0
		if b < a {
			fromRight = 1
		}
		x[l+r] = min(a, b)
		count += int64(fromRight * (len(left) - l))
		l, r = l+1-fromRight, r+fromRight
	}
	copy(x[l+r:], left[l:])
	return count
}
