package columns

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/input/cell"
)

// numberReader reads each column with one decimal mark. It looks through the whole
// table for that mark only when it meets a cell that depends on it.
type numberReader struct {
	plan     *plan
	marks    []byte // 0 while unknown
	surveyed []cell.Marks
	commas   bool // some column has decimal commas
}

func newNumberReader(p *plan) *numberReader {
	n := &numberReader{plan: p, marks: make([]byte, len(p.profiles))}
	for i := range p.profiles {
		if n.marks[i] = p.sink.Decimal; p.table.Typed && !p.profiles[i].commaOnly && p.sink.Decimal == 0 {
			n.marks[i] = '.'
		}
		n.commas = n.commas || p.profiles[i].commaOnly
	}
	return n
}

func (n *numberReader) read(column int, text string) (v float64, ok bool, err error) {
	text = cell.WithoutUnit(text)
	if n.marks[column] == 0 && cell.HasMark(text) && cell.IsNumber(text) {
		if n.marks[column], err = n.settle(column); err != nil {
			return 0, false, err
		}
	}
	if v, ok = cell.Number(text, max(n.marks[column], ',')); !ok {
		v, ok = cell.Flag(text)
	}
	return v, ok, nil
}

func (n *numberReader) settle(column int) (byte, error) {
	t, marks := n.plan.table, &n.plan.profiles[column].marks
	if !marks.Settled() {
		if n.surveyed == nil {
			n.surveyed = make([]cell.Marks, len(n.marks))
			if err := t.Scan(nil, func(row int, cells []string) error {
				for i, text := range cells {
					n.surveyed[i].See(cell.WithoutUnit(strings.TrimSpace(text)), row)
				}
				return nil
			}); err != nil {
				return 0, err
			}
			n.commas = n.commas || slices.ContainsFunc(n.surveyed, func(m cell.Marks) bool { mark, _ := m.Mark(false); return mark == ',' })
		}
		marks = &n.surveyed[column]
	}
	mark, doubt := marks.Mark(n.commas)
	if doubt != nil {
		return 0, t.Fault(doubt.Row, "%s", doubt.In(t.Names[column]))
	}
	if mark == ',' {
		n.plan.sink.Tally(0, 1, "columns read with a decimal comma")
	}
	return mark, nil
}
