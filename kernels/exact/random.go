package exact

import "math"

// Stream is a named sequence of random numbers in which any draw can be had
// directly by its counter. It has no state to advance, so switching one user of
// randomness off never shifts another's draws.
type Stream uint64

// NewStream returns the stream that a seed and a name select.
func NewStream(seed uint64, name string) Stream {
	key := mix(seed + goldenGamma)
	for i := range len(name) {
		key = mix(key + goldenGamma + uint64(name[i]))
	}
	return Stream(key)
}

// Uint64 returns draw number n.
func (s Stream) Uint64(n uint64) uint64 {
	// Two rounds with the key between them, so that no stream is a shifted copy of another.
	return mix(mix(uint64(s)+n*goldenGamma) ^ uint64(s))
}

// Float64 returns draw number n as a uniform number in [0, 1).
func (s Stream) Float64(n uint64) float64 { return unit(s.Uint64(n)) }

// Normal returns draw number n as a standard normal number (Box and Muller).
func (s Stream) Normal(n uint64) float64 {
	bits := s.Uint64(n)
	radius := math.Sqrt(-2 * Log(1-unit(bits)))
	return float64(radius * cosTurns(unit(mix(bits+goldenGamma))))
}

func unit(bits uint64) float64 { return float64(float64(int64(bits>>11)) * 0x1p-53) }

const goldenGamma = 0x9e3779b97f4a7c15

// mix is SplitMix64's finaliser (Steele, Lea and Flood, 2014).
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
