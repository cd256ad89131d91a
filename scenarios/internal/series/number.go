package series

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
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

func missing(cell string) bool {
	return len(cell) <= 4 && slices.Contains(blanks, strings.ToLower(cell))
}

func digits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// parseNumber reads a finite number whose decimal mark is '.' or ','.
func parseNumber(cell string, decimal byte) (float64, bool) {
	cell = strings.ReplaceAll(norm.NFKC.String(strings.TrimSpace(cell)), "−", "-")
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
	return v, err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) && !strings.ContainsAny(cell, "xX_")
}

func isNumber(cell string) bool {
	_, point := parseNumber(cell, '.')
	return point || needsDecimalComma(cell)
}

func needsDecimalComma(cell string) bool {
	if !strings.Contains(cell, ",") {
		return false
	}
	_, point := parseNumber(cell, '.')
	_, comma := parseNumber(cell, ',')
	return comma && !point
}

// numbers reads a column, with NaN for what is missing. One decimal mark holds
// for the whole column: the given one, or the only one that reads every cell.
func (t *table) numbers(column int, decimal string) ([]float64, error) {
	cells, err := t.cells(column)
	if err != nil {
		return nil, err
	}
	name := t.names[column]
	read := func(mark byte) (values []float64) {
		for _, cell := range cells {
			v, ok := parseNumber(cell, mark)
			if missing(cell) {
				v = math.NaN()
			} else if !ok {
				break
			}
			values = append(values, v)
		}
		return values
	}
	var point, comma []float64
	if decimal != "comma" {
		point = read('.')
	}
	if decimal == "comma" || decimal == "" && (t.decimalComma || slices.ContainsFunc(cells, hasComma)) {
		comma = read(',')
	}
	switch bad := max(len(point), len(comma)); {
	case bad < len(cells) && isNumber(cells[bad]):
		return nil, t.faultAt(bad, "%q in column %q has another decimal mark than the rest; use one throughout", cells[bad], name)
	case bad < len(cells):
		return nil, t.faultAt(bad, "%.60q in column %q is not a finite number; correct it, delete the row, or leave the cell empty", cells[bad], name)
	case len(comma) < len(cells):
		return point, nil
	case len(point) < len(cells):
		t.note("Column %s was read with a decimal comma.", name)
		return comma, nil
	}
	for i, cell := range cells {
		if point[i] != comma[i] && !missing(cell) {
			return nil, t.faultAt(i, "%q in column %q may be %g or %g; say which with --decimal point or --decimal comma", cell, name, point[i], comma[i])
		}
	}
	return point, nil
}

func hasComma(cell string) bool { return strings.Contains(cell, ",") }
