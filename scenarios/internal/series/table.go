package series

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/orrery/orrery/internal/fault"
)

// A table is a file's cells as text, whatever its format.
type table struct {
	path  string
	names []string
	load  func(column int) ([]string, error)
	// lines has each row's line in a text file. Parquet has none.
	lines []int
	// decimalComma is set when some cell can only be a number with a decimal comma.
	decimalComma bool

	rows  []int // those still in use
	notes []string
}

// open reads a table. The name of one column helps to find a text file's header.
func open(path, column string) (*table, error) {
	data, err := os.ReadFile(path)
	var failed *fs.PathError
	switch {
	case errors.As(err, &failed):
		return nil, fault.At(path, 0, 0, "cannot read the series: %w", failed.Err)
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, []byte("PAR1")):
		return parseParquet(path, data)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, fault.At(path, 0, 0, "this is a spreadsheet or an archive; save the table as CSV or Parquet")
	}
	return parseText(path, data, column)
}

func (t *table) setRowCount(n int) {
	t.rows = make([]int, n)
	for i := range t.rows {
		t.rows[i] = i
	}
}

func (t *table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

// cells returns a column's text in the rows that are still in use.
func (t *table) cells(column int) ([]string, error) {
	all, err := t.load(column)
	if err != nil {
		return nil, err
	}
	cells := make([]string, len(t.rows))
	for i, row := range t.rows {
		cells[i] = strings.TrimSpace(all[row])
	}
	return cells, nil
}

// place names the i-th row in use.
func (t *table) place(i int) string {
	if t.lines == nil {
		return fmt.Sprintf("row %d", t.rows[i]+1)
	}
	return fmt.Sprintf("line %d", t.lines[t.rows[i]])
}

// faultAt blames the i-th row in use.
func (t *table) faultAt(i int, format string, args ...any) error {
	if t.lines == nil {
		return t.fault("%s: %s", t.place(i), fmt.Sprintf(format, args...))
	}
	return fault.At(t.path, t.lines[t.rows[i]], 0, format, args...)
}

func (t *table) fault(format string, args ...any) error {
	return fault.At(t.path, 0, 0, format, args...)
}

// fold makes names that differ only in case, spacing or Unicode form equal.
func fold(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return r == ' ' || r == '_' || r == '\t'
	}), " ")
}

// matching returns the columns with exactly this name, or else with nearly it.
func (t *table) matching(name string) []int {
	var exact, near []int
	for i, n := range t.names {
		if n == name {
			exact = append(exact, i)
		} else if fold(n) == fold(name) {
			near = append(near, i)
		}
	}
	if exact != nil {
		return exact
	}
	return near
}

func (t *table) find(name string) (int, error) {
	switch found := t.matching(name); {
	case name == "":
		return 0, t.fault("name the column with --column; the file has %s", list(t.names))
	case len(found) == 0:
		return 0, t.fault("no column %q among %s%s", name, list(t.names), fault.Suggest(name, t.names))
	case len(found) > 1:
		return 0, t.fault("columns %d and %d are both named %q; rename one", found[0]+1, found[1]+1, name)
	default:
		return found[0], nil
	}
}

// filter keeps the rows for which a condition COLUMN=VALUE holds.
func (t *table) filter(condition string) error {
	name, want, ok := strings.Cut(condition, "=")
	if !ok || name == "" {
		return fault.Errorf("--where %q is not of the form COLUMN=VALUE", condition)
	}
	column, err := t.find(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	cells, err := t.cells(column)
	if err != nil {
		return err
	}
	want = strings.TrimSpace(want)
	folded := fold(want)
	number, isNumber := parseNumber(want, '.')
	// An exact match wins, so that groups "a" and "A", or "1.1" and "1.10", stay apart.
	exact := slices.Contains(cells, want)
	var kept []int
	for i, cell := range cells {
		match := cell == want
		if !exact {
			v, ok := parseNumber(cell, '.')
			match = fold(cell) == folded || isNumber && ok && v == number
		}
		if match {
			kept = append(kept, t.rows[i])
		}
	}
	if kept == nil {
		values := distinct(cells)
		return t.fault("no row has %s = %q; the values are %s%s", t.names[column], want, list(values), fault.Suggest(want, values))
	}
	t.note("Rows with %s = %s: %d of %d.", t.names[column], want, len(kept), len(t.rows))
	t.rows = kept
	return nil
}

func distinct(cells []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool {
		defer func() { seen[cell] = true }()
		return seen[cell]
	})
}

func list(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
