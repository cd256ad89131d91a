// Package cell reads names, numbers and times as people and their locales spell
// them. Where one cell can be read in two ways, the rest of its column decides.
package cell

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/fault"
)

var (
	blanks = []string{"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "-", "."}
	// grouped matches a number with marks between its thousands, by decimal mark.
	grouped = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$`),
		',': regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?$`),
	}
	ungroup = map[byte]*strings.Replacer{
		'.': strings.NewReplacer(",", "", " ", "", "'", ""),
		',': strings.NewReplacer(".", "", " ", "", "'", ""),
	}
)

// Missing reports whether a cell is empty, or has a usual mark for a missing value.
func Missing(cell string) bool {
	return len(cell) <= 4 && slices.Contains(blanks, strings.ToLower(cell))
}

// Digits reports whether a text is one or more of 0 to 9.
func Digits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
}

// Number reads a finite number whose decimal mark is '.' or ','.
func Number(cell string, decimal byte) (float64, bool) {
	if v, ok := shortNumber(cell, decimal); ok {
		return v, true
	}
	cell = plain(strings.TrimSpace(cell))
	if n := len(cell) - 1; n > 0 && cell[0] == '(' && cell[n] == ')' { // as accountants write a negative
		cell = "-" + cell[1:n]
	} else if n > 0 && cell[n] == '-' {
		cell = "-" + cell[:n]
	}
	if (decimal == ',' || strings.ContainsAny(cell, ", '")) && grouped[decimal].MatchString(cell) {
		cell = ungroup[decimal].Replace(cell)
	}
	if decimal == ',' {
		if strings.Contains(cell, ".") {
			return 0, false
		}
		cell = strings.Replace(cell, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) && !strings.ContainsAny(cell, "x_")
}

// shortNumber reads up to 15 digits with no sign. They and the power of ten are
// exact as floats, so their quotient is rounded as strconv would round it.
func shortNumber(cell string, decimal byte) (float64, bool) {
	if len(cell) == 0 || len(cell) > 15 || cell[0] == decimal {
		return 0, false
	}
	var whole int64
	places := 0
	for i := range len(cell) {
		switch c := cell[i]; {
		case c-'0' <= 9:
			whole = 10*whole + int64(c-'0')
		case c == decimal && places == 0 && i+1 < len(cell):
			places = len(cell) - i - 1
		default:
			return 0, false
		}
	}
	return float64(whole) / math.Pow10(places), true
}

// IsNumber reports whether a cell is a number with either decimal mark.
func IsNumber(cell string) bool {
	_, point := Number(cell, '.')
	return point || NeedsComma(cell)
}

// NeedsComma reports whether a cell is a number only with a decimal comma.
func NeedsComma(cell string) bool {
	if !strings.Contains(cell, ",") {
		return false
	}
	_, point := Number(cell, '.')
	_, comma := Number(cell, ',')
	return comma && !point
}

// Flag reads a word for true or false.
func Flag(cell string) (value float64, ok bool) {
	switch strings.ToLower(cell) {
	case "true", "yes", "on", "wahr", "vrai":
		return 1, true
	case "false", "no", "off", "falsch", "faux":
		return 0, true
	}
	return 0, false
}

// HasMark reports whether a cell has a point or a comma, of any script.
func HasMark(cell string) bool { return strings.ContainsAny(cell, ".,．，٫") }

// Marks works out a column's decimal mark from its cells.
type Marks struct {
	points, commas int // cells that only this mark reads

	doubt    string // the first that the marks read differently
	doubtRow int
	hasComma bool
}

// See takes one more cell into account.
func (m *Marks) See(cell string, row int) {
	if !HasMark(cell) {
		return
	}
	a, point := Number(cell, '.')
	b, comma := Number(cell, ',')
	switch {
	case point && !comma:
		m.points++
	case comma && !point:
		m.commas++
	case point && a != b:
		if m.hasComma = m.hasComma || strings.Contains(cell, ","); m.doubt == "" {
			m.doubt, m.doubtRow = strings.Clone(cell), row
		}
	}
}

// Settled reports whether some cell has shown the mark.
func (m *Marks) Settled() bool { return m.points+m.commas > 0 }

// Mark returns the decimal mark, or the cell that leaves it open.
// A column such as 1.234 is in doubt only if its table has decimal commas elsewhere.
func (m *Marks) Mark(commasElsewhere bool) (mark byte, doubt *Doubt) {
	switch {
	case m.commas > m.points:
		return ',', nil
	case m.points > 0, m.doubt == "", !m.hasComma && !commasElsewhere:
		return '.', nil
	}
	point, _ := Number(m.doubt, '.')
	comma, _ := Number(m.doubt, ',')
	return 0, &Doubt{m.doubtRow, m.doubt, fmt.Sprintf("may be %g or %g; say which with --decimal point or --decimal comma", point, comma)}
}

// MarkNamed returns the decimal mark called "point" or "comma", or else 0.
func MarkNamed(name string) byte { return map[string]byte{"point": '.', "comma": ','}[name] }

// CheckSpelling checks what the user said of dates and numbers. Either may be empty.
func CheckSpelling(dates, decimal string) error {
	return cmp.Or(fault.OneOf("--dates", dates, "dmy", "mdy", "ymd"), fault.OneOf("--decimal", decimal, "point", "comma"))
}

var totals = regexp.MustCompile(`(?i)^(grand )?(totals?|sum|summe|mean|average)\b`)

// IsTotal reports whether a cell labels a row of totals.
func IsTotal(cell string) bool { return totals.MatchString(cell) }

// units are what people type after a reading.
var units = []string{"%", "°C", "°F", "°", "ppm", "lux", "lx", "hPa", "kPa", "Pa", "dB", "bpm", "kWh", "kW", "W", "V", "kg", "km/h", "m/s", "mm", "cm"}

// WithoutUnit takes such a unit off a cell.
func WithoutUnit(text string) string {
	if text == "" || text[len(text)-1]-'0' <= 9 {
		return text
	}
	if i := slices.IndexFunc(units, func(u string) bool { return strings.HasSuffix(text, u) }); i >= 0 {
		return strings.TrimSpace(strings.TrimSuffix(text, units[i]))
	}
	return text
}
