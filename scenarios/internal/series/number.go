package series

import (
	"math"

	"github.com/orrery/orrery/internal/input/cell"
)

// numbers reads a column, with NaN for what is missing. One decimal mark holds
// for the whole column: the given one, or the one that its cells show.
func (t *sheet) numbers(column int, decimal string) ([]float64, error) {
	cells, err := t.cells(column)
	if err != nil {
		return nil, err
	}
	name, mark := t.Names[column], cell.MarkNamed(decimal)
	if mark == 0 {
		var marks cell.Marks
		for i, text := range cells {
			marks.See(text, i)
		}
		var doubt *cell.Doubt
		if mark, doubt = marks.Mark(t.decimalComma); doubt != nil {
			return nil, t.faultAt(doubt.Row, "%s", doubt.In(name))
		}
		if mark == ',' {
			t.note("Column %s was read with a decimal comma.", name)
		}
	}
	values := make([]float64, len(cells))
	for i, text := range cells {
		v, ok := cell.Number(text, mark)
		switch {
		case cell.Missing(text):
			v = math.NaN()
		case !ok && cell.IsNumber(text):
			return nil, t.faultAt(i, "%q in column %q has another decimal mark than the rest; use one throughout", text, name)
		case !ok:
			return nil, t.faultAt(i, "%.60q in column %q is not a finite number; correct it, delete the row, or leave the cell empty", text, name)
		}
		values[i] = v
	}
	return values, nil
}
