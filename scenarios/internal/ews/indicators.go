package ews

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
)

// smooth is ewstools' Gaussian filter: the kernel's quartiles lie a quarter of
// the bandwidth either side, it is cut at four sigma, and the series is mirrored
// at its ends. The kernel may be as long as the series, hence the FFT.
func smooth(values []float64, bandwidth float64) []float64 {
	n, sigma := len(values), bandwidth*0.25/0.675
	radius := int(4*sigma + 0.5)
	size := 1 << bits.Len(uint(n+2*radius))

	padded, kernel := make([]float64, size), make([]float64, size)
	for i := range n + 2*radius {
		j := ((i-radius)%(2*n) + 2*n) % (2 * n)
		// Measured from the first value, a constant series is its own trend exactly.
		padded[i] = values[min(j, 2*n-1-j)] - values[0]
	}
	var total float64
	for k := -radius; k <= radius; k++ {
		weight := math.Exp(-0.5 * float64(k) * float64(k) / (sigma * sigma))
		kernel[(k+size)%size] = weight
		total += weight
	}
	fft := fourier.NewFFT(size)
	spectrum := fft.Coefficients(nil, padded)
	for i, gain := range fft.Coefficients(nil, kernel) {
		spectrum[i] *= gain
	}
	trend := fft.Sequence(nil, spectrum)[radius : radius+n]
	for i := range trend {
		trend[i] = values[0] + trend[i]/(total*float64(size))
	}
	return trend
}

// moments are running sums over pairs (x, y).
type moments struct{ n, x, y, xx, yy, xy float64 }

func (m *moments) add(x, y, weight float64) {
	m.n += weight
	m.x += weight * x
	m.y += weight * y
	m.xx += weight * x * x
	m.yy += weight * y * y
	m.xy += weight * x * y
}

// rolling returns the sample variance and the Pearson correlation at lag 1 over
// trailing windows, in one pass.
func rolling(x []float64, afterGap []bool, window int) (variance, autocorrelation []float64) {
	variance, autocorrelation = make([]float64, len(x)), make([]float64, len(x))
	// Sums of squares below this are what rounding leaves of a flat stretch.
	var flat float64
	for _, v := range x {
		flat += 1e-14 * v * v
	}
	var all, pairs moments
	for i, v := range x {
		all.add(v, 0, 1)
		if i > 0 && !afterGap[i] {
			pairs.add(x[i-1], v, 1)
		}
		if old := i - window; old >= 0 {
			all.add(x[old], 0, -1)
			if !afterGap[old+1] {
				pairs.add(x[old], x[old+1], -1)
			}
		}
		variance[i], autocorrelation[i] = math.NaN(), math.NaN()
		if i < window-1 {
			continue
		}
		variance[i] = 0
		if squares := all.xx - all.x*all.x/all.n; squares > flat {
			variance[i] = squares / (all.n - 1)
		}
		xx, yy := pairs.xx-pairs.x*pairs.x/pairs.n, pairs.yy-pairs.y*pairs.y/pairs.n
		if pairs.n >= 3 && xx > flat && yy > flat {
			autocorrelation[i] = (pairs.xy - pairs.x*pairs.y/pairs.n) / (math.Sqrt(xx) * math.Sqrt(yy))
		}
	}
	return variance, autocorrelation
}
