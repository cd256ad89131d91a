package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/input/cell"
)

const (
	mostHeadings = 5  // rows on either side of the one that was found
	bodyRows     = 20 // that show which columns hold values
)

var (
	// unit matches a cell in brackets, a pattern for dates, and the commonest units.
	unit = regexp.MustCompile(`^(?:[(\[].*[)\]]|.*[°%/].*|.*(?:yy|hh:mm).*|deg.*|utc|ts|rn|[mμun]?[svamg]|sec(?:onds)?|min(?:utes)?|h|hours|days|ppm|lx|[hk]?pa|k?hz|k?wh?|db|bpm|volts|meters|percent)$`)
	// unnamed is what pandas calls an empty heading that it has read.
	unnamed = regexp.MustCompile(`^Unnamed: \d+_level_\d+$`)
)

// readHeadings names the columns from the record that was found and those around it, and
// returns the records that they take up. Several rows are the levels of one name if no one
// row tells the columns apart, or if pandas wrote them. Otherwise those below are units and the like.
func (t *Table) readHeadings(records []record, at int, d dialect) (top, end int) {
	top, end = at, at+1
	for !t.hints.Prose && end <= at+mostHeadings && end < len(records) && isSubheading(records[end].fields, records[min(len(records), end+1):]) {
		end++
	}
	adjacent := func() bool {
		return top > 0 && at-top < mostHeadings && records[top-1].line+1 == records[top].line && len(records[top-1].fields) == len(records[top].fields)
	}
	for adjacent() && !t.hints.Prose && t.liesBelowNames(records[top].fields, records[top-1].fields) {
		top--
	}
	// Below the levels, pandas gives the names of the index a row of their own.
	last := records[end-1].fields
	index := filled(last)
	indexed := end-top > 1 && index < len(last) && blank(last[index:]) && !areUnits(last) && areLevels(records[top:end-1], index, adjacent())
	levels := func() []record {
		if indexed {
			return records[top : end-1]
		}
		return records[top:end]
	}
	used := 1
	for adjacent() && isLevel(records[top-1].fields) && (indexed || !distinct(join(levels())) && !isPreamble(records[top-1].fields, records[top].fields) || records[top-1].fields[0] == "" && records[top].fields[0] == "") {
		top, used = top-1, used+1
	}
	for used < len(levels()) && (indexed || !distinct(join(levels()[:used])) || continues(records[top+used-1].fields, records[top+used].fields)) {
		used++
	}
	t.Names = join(levels()[:used])
	if indexed {
		copy(t.Names, last[:index])
	}
	if used > 1 {
		t.Notes = append(t.Notes, fmt.Sprintf("The header has %d levels, which were joined into names such as %.40q.", used, t.Names[len(t.Names)-1]))
	}
	if below := levels()[used:]; len(below) > 0 {
		t.units = slices.Clone(below[0].fields)
		t.Notes = append(t.Notes, fmt.Sprintf("Rows of units or labels below the header, from line %d, which were not read as data: %d.", below[0].line, len(below)))
	}
	if used == 1 && !indexed && hasRowNames(records[end:], len(t.Names), d.quotesText) {
		t.Names, t.units = slices.Insert(t.Names, 0, ""), slices.Insert(t.units, 0, "")
		t.Notes = append(t.Notes, "Each row has one field more than the header, so the first was taken for a row name, as R writes them.")
	}
	t.fitNames(records[end:])
	return top, end
}

// liesBelowNames reports whether a row is more likely the units or labels of the one above than the header itself.
// Rows of two cells may be the keys and values of a preamble.
func (t *Table) liesBelowNames(fields, above []string) bool {
	namesIndex := len(fields) > 1 && blank(fields[1:]) && above[0] == ""
	return filled(above) >= filled(fields) && !slices.ContainsFunc(above, isValue) &&
		(namesIndex || areUnits(fields) || filled(fields) > 2 && !slices.ContainsFunc(fields, t.hints.Expected))
}

// fitNames makes the names fit the rows. Only pandas' index, which comes first, stays without one.
func (t *Table) fitNames(body []record) {
	for len(t.Names) > 1 && t.Names[len(t.Names)-1] == "" {
		t.Names = t.Names[:len(t.Names)-1]
	}
	for i := 1; i < len(t.Names); i++ {
		if t.Names[i] == "" && slices.ContainsFunc(body, func(r record) bool { return i < len(r.fields) && r.fields[i] != "" }) {
			t.Names[i] = fmt.Sprint("column", i+1)
		}
	}
}

// isSubheading reports whether a row has words, and nothing else, where the rows below have values.
func isSubheading(fields []string, below []record) bool {
	below = below[:min(len(below), bodyRows)]
	columns, words := 0, 0
	for i, field := range fields {
		values := 0
		for _, r := range below {
			if i < len(r.fields) && isValue(r.fields[i]) {
				values++
			}
		}
		switch {
		case values == 0:
			continue
		case isValue(field) && (field != "1" || words == 0): // the unit of a ratio
			return false
		case !cell.Missing(field):
			words++
		}
		columns++
	}
	// One word among a row's text is more likely a fault in its time.
	return words > 0 && (columns > 1 || len(fields) == 1 && areUnits(fields))
}

func isValue(field string) bool {
	if field = cell.WithoutUnit(field); cell.IsNumber(field) {
		return true
	}
	_, flag := cell.Flag(field)
	_, elapsed := cell.Elapsed(field)
	stamp, stamped := cell.ParseStamp(field)
	return flag || elapsed || stamped && stamp.Unknown == ""
}

// areUnits reports whether most of a row's words are units.
func areUnits(fields []string) bool {
	units := 0
	for _, field := range fields {
		if unit.MatchString(strings.ToLower(cell.Fold(field))) {
			units++
		}
	}
	return 2*units > filled(fields)
}

// areLevels reports whether rows name every column after those of the index, and are, or may be, several.
func areLevels(rows []record, index int, moreAbove bool) bool {
	first := rows[0].fields
	return index < len(first) && !slices.Contains(first[index:], "") && (len(rows) > 1 || moreAbove || first[0] == "")
}

// isLevel tells a row of groups from a title, which fills only the first cell.
func isLevel(fields []string) bool {
	return !blank(fields[1:]) && !slices.ContainsFunc(fields, isTime)
}

// isPreamble reports whether a row is a key and its value, which a spreadsheet has padded to the width
// of the header. Above names that repeat, a word there is rather the name of their group.
func isPreamble(fields, below []string) bool {
	return fields[0] != "" && below[0] != "" && blank(fields[2:]) && (isValue(fields[1]) || slices.Contains(below, ""))
}

// continues reports whether a row is a further level of one whose names already differ: both leave
// the index unnamed, or it names the last column, which a merged cell above spans.
func continues(fields, below []string) bool {
	last := len(fields) - 1
	return below[0] == "" && !areUnits(below) && (fields[0] == "" || len(below) == len(fields) && fields[last] == "" && below[last] != "")
}

// join puts each column's levels together. A spreadsheet leaves the rest of a merged cell empty.
func join(levels []record) []string {
	names := make([]string, len(levels[len(levels)-1].fields))
	for depth, level := range levels {
		group := ""
		for i, field := range level.fields[:min(len(names), len(level.fields))] {
			if field = strings.TrimSpace(strings.TrimPrefix(field, "# ")); unnamed.MatchString(field) {
				continue
			}
			if i > 0 && depth < len(levels)-1 {
				group = cmp.Or(field, group)
				field = group
			}
			if names[i] != "" && field != "" {
				names[i] += "."
			}
			names[i] += field
		}
	}
	return names
}

// distinct reports whether no two columns share a name, and none between others lacks one.
func distinct(names []string) bool {
	seen, gap := map[string]bool{}, false
	for _, name := range names {
		switch {
		case name == "":
			gap = len(seen) > 0
		case gap || seen[name]:
			return false
		default:
			seen[name] = true
		}
	}
	return true
}

func filled(fields []string) (count int) {
	for _, field := range fields {
		if field != "" {
			count++
		}
	}
	return count
}
