package series

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orrery/orrery/internal/fault"
)

// headerRows is how far down the header is looked for.
const headerRows = 50

type record struct {
	line   int
	fields []string
}

// parseText reads delimited text as spreadsheets, R and people save it.
func parseText(path string, data []byte, column string) (*table, error) {
	t := &table{path: path}
	text, err := t.decode(data)
	if err != nil {
		return nil, err
	}
	separator, headerAt := findHeader(text, column)
	records, err := split(text, separator, -1)
	if malformed := new(csv.ParseError); errors.As(err, &malformed) {
		return nil, fault.At(path, malformed.StartLine, 0, "%v; close the quote, or double the quotes inside the field", malformed.Err)
	}
	if len(records) == 0 {
		return nil, t.fault("the file is empty")
	}
	header, body := records[headerAt], records[headerAt+1:]
	if headerAt > 0 {
		t.note("The header is on line %d; what is above it was skipped.", header.line)
	}
	if len(body) == 0 {
		return nil, t.fault("the file has a header but no rows")
	}
	for _, name := range header.fields {
		t.names = append(t.names, strings.TrimSpace(name))
	}
	if hasRowNames(body, len(t.names)) {
		t.names = slices.Insert(t.names, 0, "")
		t.note("Each row has one field more than the header, so the first was taken for a row name, as R writes them.")
	}
	for _, r := range body {
		if len(r.fields) > len(t.names) && !blank(r.fields[len(t.names):]) {
			return nil, fault.At(path, r.line, 0, "the row has %d fields and the header %d; put a value that contains %q in quotes",
				len(r.fields), len(t.names), separator)
		}
		t.lines = append(t.lines, r.line)
		t.decimalComma = t.decimalComma || slices.ContainsFunc(r.fields, needsDecimalComma)
	}
	t.setRowCount(len(body))
	t.load = func(column int) ([]string, error) {
		cells := make([]string, len(body))
		for i, r := range body {
			if column < len(r.fields) {
				cells[i] = r.fields[column]
			}
		}
		return cells, nil
	}
	return t, nil
}

func (t *table) decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err == nil && !utf8.Valid(data) {
		t.note("The file is not UTF-8, and was read as Windows-1252.")
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	if err != nil || bytes.Count(data, []byte{0}) > len(data)/100+1 {
		return "", t.fault("this is neither text nor Parquet; save the table as CSV in UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// findHeader picks the separator and the record that name column among the most
// others. If none names it, the widest early record serves to list the columns.
func findHeader(text, column string) (separator rune, headerAt int) {
	best := -1
	// Tab comes first so that a lone column is not split at its decimal commas.
	for _, candidate := range "\t,;| " {
		// A wrong separator may trip over quotes; the records before that still count.
		records, _ := split(text, candidate, headerRows)
		for i, r := range records {
			named := slices.ContainsFunc(r.fields, func(f string) bool { return column != "" && fold(f) == fold(column) })
			score := len(r.fields)
			switch {
			case candidate == ' ' && (!named || i+1 == len(records) || len(records[i+1].fields) != score):
				continue
			case named && candidate != ' ':
				score += 2 << 20
			case named:
				score += 1 << 20
			case slices.ContainsFunc(r.fields, isNumber) && i > 0:
				continue
			}
			if score > best {
				best, separator, headerAt = score, candidate, i
			}
		}
	}
	if best < 0 {
		return ',', 0
	}
	return separator, headerAt
}

// split returns up to limit records, or all for −1, without blank ones, comments
// and code fences.
func split(text string, separator rune, limit int) ([]record, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	// Tab-separated files are seldom quoted, and so hold bare quotes.
	reader.LazyQuotes = separator == '\t'
	var records []record
	for len(records) != limit {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return records, err
		}
		if blank(fields) || len(fields) == 1 && (strings.HasPrefix(fields[0], "```") || strings.HasPrefix(fields[0], "# ")) {
			continue
		}
		line, _ := reader.FieldPos(0)
		records = append(records, record{line, fields})
	}
	return records, nil
}

func blank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(f string) bool { return strings.TrimSpace(f) != "" })
}

// hasRowNames reports whether every row starts with a rising row number that the
// header has no name for. Numbers split at their decimal commas also make one
// field too many, but leave no decimal point and end the row in bare digits.
func hasRowNames(body []record, names int) bool {
	last, filled, split := -1, false, true
	for _, r := range body {
		if len(r.fields) != names+1 || !digits(r.fields[0]) || whole(r.fields[0]) <= last {
			return false
		}
		last = whole(r.fields[0])
		filled = filled || r.fields[names] != ""
		split = split && digits(r.fields[names]) && !strings.Contains(strings.Join(r.fields, ""), ".")
	}
	return filled && !split
}
