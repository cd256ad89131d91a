package exact

import "math"

// ln 2 in two parts. The first has few enough bits that a multiple of it by any
// exponent is exact.
const (
	ln2Head = 0x1.62e42feep-1
	ln2Tail = math.Ln2 - ln2Head
)

// Exp returns e**x.
func Exp(x float64) float64 {
	// Near zero, as for any short time step, there is no power of two to take out.
	k, r := 0.0, x
	switch {
	case x >= -0.34 && x <= 0.34:
	case x != x:
		return x
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	default:
		k = math.Floor(float64(x*math.Log2E) + 0.5)
		r = x - float64(k*ln2Head) - float64(k*ln2Tail)
	}

	// Taylor's series on |r| ≤ ln 2 / 2, in pairs of terms so that they overlap in the pipeline.
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	low := line(line(1.0/2, 1.0/6, r), line(1.0/24, 1.0/120, r), r2)
	mid := line(line(1.0/720, 1.0/5040, r), line(1.0/40320, 1.0/362880, r), r2)
	high := line(line(1.0/3628800, 1.0/39916800, r), line(1.0/479001600, 1.0/6227020800, r), r2)
	y := 1 + line(r, line(low, line(mid, high, r4), r4), r2)

	switch {
	case k == 0:
		return y
	case k < -1021 || k > 1023:
		return math.Ldexp(y, int(k))
	}
	return float64(y * math.Float64frombits(uint64(int64(k)+1023)<<52))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case x != x || x > math.MaxFloat64:
		return x
	case x < 0:
		return math.NaN()
	case x == 0:
		return math.Inf(-1)
	}
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	// ln m = 2 artanh s, and |s| < 0.172.
	s := (m - 1) / (m + 1)
	z := float64(s * s)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	low := line(line(2.0/3, 2.0/5, z), line(2.0/7, 2.0/9, z), z2)
	mid := line(line(2.0/11, 2.0/13, z), line(2.0/15, 2.0/17, z), z2)
	series := line(low, line(mid, line(2.0/19, 2.0/21, z), z4), z4)
	k := float64(e)
	return float64(k*ln2Head) + (line(s+s, float64(s*z), series) + float64(k*ln2Tail))
}

// Pow returns x**y for x ≥ 0. Its relative error grows with |y ln x|.
func Pow(x, y float64) float64 {
	if y == 0 {
		return 1
	}
	return Exp(float64(y * Log(x)))
}

// Sigmoid returns 1 / (1 + e**−x).
func Sigmoid(x float64) float64 { return 1 / (1 + Exp(-x)) }

// Cos returns the cosine of x radians, with an absolute error near 1e-16·(1+|x|).
func Cos(x float64) float64 { return cosTurns(x / (2 * math.Pi)) }

// cosTurns returns cos 2πt. Whole turns drop out without rounding.
func cosTurns(t float64) float64 {
	// cos 2πt = sin a, with |a| ≤ π/2.
	a := float64((0.25 - math.Abs(t-math.Floor(t+0.5))) * (2 * math.Pi))
	z := float64(a * a)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	low := line(line(-1.0/6, 1.0/120, z), line(-1.0/5040, 1.0/362880, z), z2)
	mid := line(line(-1.0/39916800, 1.0/6227020800, z), line(-1.0/1307674368000, 1.0/355687428096000, z), z2)
	high := line(-1.0/121645100408832000, 1.0/51090942171709440000, z)
	return line(a, float64(a*z), line(low, line(mid, high, z4), z4))
}

// line returns a + b·x with the product rounded.
func line(a, b, x float64) float64 { return a + float64(b*x) }
