package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/input/cell"
)

// openText reads delimited text as spreadsheets, R and people save it, or JSON records.
func (t *Table) openText(expected func(string) bool) error {
	start, err := t.File.Start()
	if err != nil {
		return err
	}
	if StartsAsJSON(start) {
		return t.openRecords()
	}
	separator, records, at := findHeader(string(start), expected)
	if len(records) == 0 {
		// Either there is nothing, or the first row has a fault, which a scan will name.
		if err := t.split(separator, func(int, []string) error { return nil }); err != nil {
			return err
		}
		return t.Fault(0, "the file is empty")
	}
	if t.Format = "csv"; separator == '\t' {
		t.Format = "tsv"
	}
	header, from := records[at], records[at].line+1
	if at > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The header is on line %d; what is above it was skipped.", header.line))
	}
	for _, name := range header.fields {
		t.Names = append(t.Names, strings.TrimSpace(strings.TrimPrefix(name, "# ")))
	}
	for len(t.Names) > 1 && t.Names[len(t.Names)-1] == "" {
		t.Names = t.Names[:len(t.Names)-1]
	}
	if slices.ContainsFunc(header.fields, isTime) {
		t.Names, from = make([]string, len(header.fields)), header.line
		for i := range t.Names {
			t.Names[i] = fmt.Sprint("column", i+1)
		}
		t.Notes = append(t.Notes, "The file has no header, so its columns are named column1, column2 and so on.")
	} else if hasRowNames(records[at+1:], len(t.Names)) {
		t.Names = slices.Insert(t.Names, 0, "")
		t.Notes = append(t.Notes, "Each row has one field more than the header, so the first was taken for a row name, as R writes them.")
	}
	t.scan = func(_ []bool, visit func(int, []string) error) error {
		t.Aside = 0
		width, lacking := len(t.Names), gaps(0)
		return t.split(separator, func(line int, fields []string) error {
			switch {
			case line < from:
				return nil
			case len(fields) < width && strings.HasPrefix(fields[0], "#"), from > header.line && slices.Equal(fields, header.fields):
				t.Aside++
				return nil
			case len(fields) > width && !blank(fields[width:]):
				return t.Fault(line, "the row has %d fields and the header %d; put a value that contains %q in quotes", len(fields), width, separator)
			}
			if err := lacking.add(t, line, width-len(fields)); err != nil {
				return err
			}
			for len(fields) < width {
				fields = append(fields, "")
			}
			return visit(line, fields[:width])
		})
	}
	return nil
}

// split visits the file's records.
func (t *Table) split(separator byte, visit func(line int, fields []string) error) error {
	s := splitter{separator: separator}
	err := t.File.Lines(func(number int, line []byte) error {
		done, err := s.add(number, string(line))
		if err != nil {
			return t.Fault(s.start, "%v", err)
		}
		if !done || ignorable(s.fields) {
			return nil
		}
		return visit(s.start, s.fields)
	})
	if err == nil && s.open {
		return t.Fault(s.start, "%v", errQuote)
	}
	return err
}

// ignorable reports whether a record is blank, a code fence, or Excel's line for the separator.
func ignorable(fields []string) bool {
	return blank(fields) || len(fields) <= 2 && (strings.HasPrefix(fields[0], "```") || strings.HasPrefix(fields[0], "sep=") && len(fields[0]) <= 5)
}

func blank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(f string) bool { return strings.TrimSpace(f) != "" })
}

func isTime(field string) bool {
	_, epoch := cell.Epoch(field)
	return epoch || cell.IsDate(field)
}
