package survey

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
)

// Missing is the numbers that the user has declared to stand for no value.
type Missing struct {
	codes    []float64
	complete bool // every other number is real
}

// parseMissing reads numbers parted by commas. The word "none" says that there are no others.
func parseMissing(text string) (m Missing, err error) {
	for word := range strings.SplitSeq(text, ",") {
		switch code, ok := cell.Number(word, '.'); {
		case ok:
			m.codes = append(m.codes, code)
		case cell.Fold(word) == "none":
			m.complete = true
		case text != "":
			return m, fault.Errorf("--missing is %q; give the numbers that stand for no value, as in --missing=-999,99, or none", text)
		}
	}
	return m, nil
}

// Has reports whether a cell is empty, has a usual mark such as NA, or is a declared code.
func (m Missing) Has(text string) bool { return cell.Missing(text) || m.Declares(text) }

// Declares reports whether a cell is a declared code, with either decimal mark.
func (m Missing) Declares(text string) bool {
	if m.codes == nil {
		return false
	}
	v, ok := cell.Number(text, '.')
	if !ok {
		v, ok = cell.Number(text, ',')
	}
	return ok && slices.Contains(m.codes, v)
}

// isUsualCode reports whether surveys or loggers commonly write a number for no value.
func isUsualCode(v float64) bool {
	switch math.Abs(v) {
	case 1, 7, 8:
		return v < 0
	case 9, 66, 77, 88, 97, 98, 99, 99.9, 99.99, 666, 777, 888, 997, 998, 999, 999.9, 999.99, 7777, 8888, 9997, 9998, 9999, 9999.9, 9999.99,
		99999, 999999, 9999999, 32767, 32768, 65535:
		return true
	}
	return false
}

// A Watcher looks at one series of numbers for undeclared missing-value codes, and for a change of unit.
type Watcher struct {
	// Scale is the two ends of the series' scale, if the user gave them.
	Scale []float64

	unit      string // the first that was typed after a number
	seen      []sighting
	others    int
	low, high float64 // of the others
	fractions bool    // among the others

	lowest, highest extremes // of the others
}

type sighting struct {
	code         float64
	first, count int
}

// extremes are the few different values at one end of a series, the outermost first.
type extremes []sighting

const keptExtremes = 4

// see counts a value at the low end if sign is -1, and at the high end if it is 1.
func (e *extremes) see(v float64, row int, sign float64) {
	at := len(*e)
	for at > 0 && sign*v >= sign*(*e)[at-1].code {
		at--
	}
	if at < len(*e) && (*e)[at].code == v {
		(*e)[at].count++
	} else if at < keptExtremes {
		*e = slices.Insert((*e)[:min(len(*e), keptExtremes-1)], at, sighting{v, row, 1})
	}
}

// apart returns the outermost values if each of them repeats exactly, and they lie farther from the rest than
// the rest spread. A measurement seldom does, so whatever their digits they may be codes. Zero is no code.
func (e extremes) apart(opposite extremes) []sighting {
	for n := 1; len(e) == keptExtremes && n < len(e) && e[n-1].count > 1 && e[n-1].code != 0; n++ {
		// The spread leaves out the other end, which may be a code too.
		if gap := math.Abs(e[n-1].code - e[n].code); gap > max(2*math.Abs(e[n].code-opposite[1].code), math.Abs(e[n-1].code)/2) {
			return e[:n]
		}
	}
	return nil
}

// Watch takes a number of the named series into account, with the cell that it was read from.
// It refuses a change of unit, as from W to kW.
func (p *Survey) Watch(c *Watcher, name string, v float64, text string, row int) error {
	c.see(v, row)
	switch unit := strings.TrimSpace(text[len(cell.WithoutUnit(text)):]); {
	case c.unit == "":
		c.unit = strings.Clone(unit)
	case unit != "" && unit != c.unit:
		return p.Table.Fault(row, "%q is in %s, and earlier values of %.40q are in %s; convert them to one unit", text, unit, name, c.unit)
	}
	return nil
}

func (c *Watcher) see(v float64, row int) {
	if !isUsualCode(v) {
		if c.others++; c.others == 1 {
			c.low, c.high = v, v
		}
		c.lowest.see(v, row, -1)
		c.highest.see(v, row, 1)
		c.low, c.high, c.fractions = min(c.low, v), max(c.high, v), c.fractions || v != math.Trunc(v)
	} else if i := slices.IndexFunc(c.seen, func(s sighting) bool { return s.code == v }); i >= 0 {
		c.seen[i].count++
	} else {
		c.seen = append(c.seen, sighting{v, row, 1})
	}
}

// standsApart reports whether a usual code cannot well be one of the series' own values.
func (c *Watcher) standsApart(code float64) bool {
	const fewest = 10 // other values that show where the series lies
	gap, size := max(c.low-code, code-c.high), math.Abs(code)
	if len(c.Scale) == 2 && c.others > 0 && c.low >= slices.Min(c.Scale) && c.high <= slices.Max(c.Scale) {
		return code < slices.Min(c.Scale) || code > slices.Max(c.Scale)
	}
	switch {
	case c.others == 0, c.others < fewest && size < 900 && code > -66, size < 10 && c.fractions:
		return false
	case code < 0 && (c.low >= 1 || c.low >= 0 && size >= 66):
		return true
	}
	return gap > max(c.high-c.low, size/2)
}

// CheckCodes refuses a series in which some numbers look like codes for a missing value. A run's own table has none.
func (p *Survey) CheckCodes(c *Watcher, name string) error {
	var codes []string
	first, count := 0, 0
	if p.settings.Missing.complete || p.Table.Version != "" {
		return nil
	}
	below, above := c.lowest.apart(c.highest), c.highest.apart(c.lowest)
	usual := slices.DeleteFunc(slices.Clone(c.seen), func(s sighting) bool { return !c.standsApart(s.code) })
	for _, s := range slices.Concat(usual, below, above) {
		codes = append(codes, strconv.FormatFloat(s.code, 'f', -1, 64))
		count += s.count
		if first == 0 {
			first = s.first
		}
	}
	if codes == nil {
		return nil
	}
	return p.Table.Fault(first, "%q has %s in %d of its cells, and otherwise %g to %g, so that looks like a code for a missing value; "+
		"declare it with --missing=%[2]s, or say that it is real with --missing=none", name, strings.Join(codes, ","), count, c.lowest[len(below)].code, c.highest[len(above)].code)
}
