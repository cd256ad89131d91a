package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/input/cell"
)

const (
	headerRows = 100 // how far down the header is looked for
	sampleRows = 300
)

type record struct {
	line   int
	fields []string

	unended bool // it is the file's last, and has no line end
	open    bool // and it ends within quotes
}

// sample splits the first records. A wrong separator may trip over quotes; the
// records before that still count.
func sample(text string, separator byte) (records []record) {
	s, number := splitter{separator: separator}, 0
	for line := range strings.Lines(text) {
		number++
		done, err := s.add(number, strings.TrimSuffix(line, "\n"))
		if errors.Is(err, errWide) { // so that the limit is named
			return append(records, record{line: s.start, fields: s.fields})
		} else if err != nil || len(records) == sampleRows {
			break
		}
		if done && !ignorable(s.fields) {
			records = append(records, record{line: s.start, fields: slices.Clone(s.fields)})
		}
	}
	return records
}

// findHeader picks the separator and the record that has an expected name among the
// most others. Failing that it takes the widest early record of words, or of data.
func findHeader(text string, expected func(string) bool) (separator byte, records []record, at int) {
	const named, worded = 1 << 20, 1 << 16
	best := -1
	// Tab comes first so that a lone column is not split at its decimal commas.
	for _, candidate := range []byte("\t,;| ") {
		found, widest, begun := sample(text, candidate), 0, false
		for i, r := range found[:min(len(found), headerRows)] {
			filled := filled(r.fields)
			followed := i+1 < len(found) && len(found[i+1].fields) == len(r.fields)
			// What stands above the first row of data is more likely its header than a line of the preamble is.
			begun = begun || opensData(r)
			above := followed && !begun && opensData(found[i+1])
			if above && r.fields[0] == "" && filled > 0 {
				filled++ // pandas gives its index no name
			}
			score, data := filled, slices.ContainsFunc(r.fields, isTime)
			switch known := !data && slices.ContainsFunc(r.fields, expected); {
			case candidate == ' ' && (!known || !followed):
				continue
			case known && candidate == ' ':
				score += named
			case known && (filled > 1 || candidate == '\t'):
				score += 2 * named
			case data:
			case i > 0 && slices.ContainsFunc(r.fields, cell.IsNumber):
				continue
			case filled > 1 && i+1 < len(found) && len(found[i+1].fields) >= filled:
				score += worded
			}
			// A lone "Date" may be a title, or the start of a header that another separator splits.
			if score > named && filled == 1 && (i+1 == len(found) || slices.ContainsFunc(found[i+1:min(i+4, len(found))], func(r record) bool { return len(r.fields) > 1 })) {
				score = filled
			}
			if score *= 2; above {
				score++
			}
			if score > best {
				best, separator, records, at = score, candidate, found, i
			}
			if widest = max(widest, filled); data && followed && filled >= widest && filled > 2 {
				break // the rows have begun
			}
		}
	}
	if best < 0 {
		return ',', nil, 0
	}
	return separator, records, at
}

func opensData(r record) bool { return isTime(r.fields[0]) || cell.IsNumber(r.fields[0]) }

// hasRowNames reports whether each row starts with a number of its own that the
// header has no name for. Numbers split at their decimal commas also make one
// field too many, but leave no decimal point and end the row in bare digits.
func hasRowNames(body []record, names int) bool {
	seen, filled, split := map[int]bool{}, false, true
	// The last record may be cut by the end of the sample, or be one of totals.
	for _, r := range body[:max(min(2, len(body)), len(body)-1)] {
		number, err := strconv.Atoi(r.fields[0])
		if len(r.fields) <= names || !blank(r.fields[names+1:]) || err != nil || seen[number] {
			return false
		}
		seen[number] = true
		filled = filled || r.fields[names] != ""
		split = split && cell.Digits(r.fields[names]) && !strings.Contains(strings.Join(r.fields, ""), ".") && !isTime(r.fields[1])
	}
	return filled && !split
}
