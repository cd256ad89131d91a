package series

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
)

// A sheet is a table's columns in memory, with the rows that are still in use.
type sheet struct {
	*table.Table
	// Names has the table's columns, and after them any that were made of those.
	Names   []string
	columns [][]string // nil until loaded
	places  []int      // each row's line or number
	// decimalComma is set when some cell can only be a number with a decimal comma.
	decimalComma bool

	rows []int
}

// open reads a table. The name of one column helps to find a text file's header.
func open(file *input.File, column string) (*sheet, error) {
	source, err := table.Open(file, table.Hints{Expected: func(name string) bool { return column != "" && cell.Fold(name) == cell.Fold(column) }})
	if err != nil {
		return nil, err
	}
	t := &sheet{Table: source, Names: source.Names, columns: make([][]string, len(source.Names))}
	// A binary table may be wide, and its columns can be read one by one.
	if err := t.Scan(make([]bool, len(t.Names)), func(place int, cells []string) error {
		t.rows, t.places = append(t.rows, len(t.rows)), append(t.places, place)
		for i := 0; i < len(cells) && !t.Typed; i++ {
			t.columns[i] = append(t.columns[i], cells[i])
			t.decimalComma = t.decimalComma || cell.NeedsComma(cells[i])
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if t.rows == nil {
		return nil, t.fault("the file has a header but no rows")
	}
	if assumed := file.Assumed(); assumed != "" {
		t.note("%s%s.", strings.ToUpper(assumed[:1]), assumed[1:])
	}
	if t.Left.Comments > 0 {
		t.note("Comments and repeated headers left out: %d.", t.Left.Comments)
	}
	if t.Left.Cut > 0 {
		t.note("The last row, on line %d, is cut short, and was left out.", t.Left.Cut)
	} else if t.Left.Doubtful > 0 {
		t.note("On line %d, %s.", t.Left.Doubtful, table.MayBeCut)
	}
	return t, nil
}

func (t *sheet) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// cells returns a column's text in the rows that are still in use.
func (t *sheet) cells(column int) ([]string, error) {
	if t.columns[column] == nil {
		wanted := make([]bool, len(t.Names))
		wanted[column] = true
		var all []string
		if err := t.Scan(wanted, func(_ int, cells []string) error {
			all = append(all, cells[column])
			return nil
		}); err != nil {
			return nil, err
		}
		t.columns[column] = all
	}
	cells := make([]string, len(t.rows))
	for i, row := range t.rows {
		cells[i] = strings.TrimSpace(t.columns[column][row])
	}
	return cells, nil
}

// place names the i-th row in use.
func (t *sheet) place(i int) string { return t.Place(t.places[t.rows[i]]) }

// faultAt blames the i-th row in use.
func (t *sheet) faultAt(i int, format string, args ...any) error {
	return t.Fault(t.places[t.rows[i]], format, args...)
}

func (t *sheet) fault(format string, args ...any) error { return t.Fault(0, format, args...) }

func (t *sheet) find(name string) (int, error) {
	if name == "" {
		return 0, t.fault("name the column with --column; the file has %s", table.List(t.Names))
	}
	return t.Find(name)
}

// filter keeps the rows for which a condition COLUMN=VALUE holds.
func (t *sheet) filter(condition string) error {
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
	folded := cell.Fold(want)
	number, isNumber := cell.Number(want, '.')
	// An exact match wins, so that groups "a" and "A", or "1.1" and "1.10", stay apart.
	exact := slices.Contains(cells, want)
	var kept []int
	for i, text := range cells {
		match := text == want
		if !exact {
			v, ok := cell.Number(text, '.')
			match = cell.Fold(text) == folded || isNumber && ok && v == number
		}
		if match {
			kept = append(kept, t.rows[i])
		}
	}
	if kept == nil {
		values := distinct(cells)
		return t.fault("no row has %s = %q; the values are %s%s", t.Names[column], want, table.List(values), fault.Suggest(want, values))
	}
	t.note("Rows with %s = %s: %d of %d.", t.Names[column], want, len(kept), len(t.rows))
	t.rows = kept
	return nil
}

func distinct(cells []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(cells), func(text string) bool {
		defer func() { seen[text] = true }()
		return seen[text]
	})
}
