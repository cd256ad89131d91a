package series

import (
	"cmp"
	"slices"
	"strings"
)

// refuseMixedSeries fails if the times repeat or restart, and some column splits
// the rows into series in which they run one way.
func (t *sheet) refuseMixedSeries(times []float64) error {
	rises, falls, repeats := turns(times)
	if repeats == 0 && min(rises, falls) == 0 {
		return nil
	}
	columns := make([][]string, len(t.Taken))
	if err := t.Table.Scan(nil, func(_ int, cells []string) error {
		for i, text := range cells {
			if !t.Taken[i] {
				columns[i] = append(columns[i], strings.TrimSpace(text))
			}
		}
		return nil
	}); err != nil {
		return err
	}
	for column, name := range t.Table.Names {
		cells := columns[column]
		groups := slices.Compact(slices.Sorted(slices.Values(cells)))
		if len(groups) < 2 || len(groups) > len(cells)/5 {
			continue
		}
		members := map[string][]float64{}
		for i, text := range cells {
			members[text] = append(members[text], times[i])
		}
		var against, repeated int
		for _, member := range members {
			r, f, same := turns(member)
			against, repeated = against+min(r, f), repeated+same
		}
		// Rows that are in order already stay so under any split; there, only a
		// column that labels each time's rows alike tells series apart.
		inOrder := min(rises, falls) == 0
		if against == 0 && (!inOrder || repeated == 0 && 2*(rises+falls+1)*len(groups) <= 3*len(cells)) {
			return t.Table.Fault(0, "the table holds %d series, told apart by column %q; choose one, as in --where %q, take each by itself with --by, or give --pool to read them as one",
				len(groups), name, name+"="+cells[0])
		}
	}
	return nil
}

func turns(times []float64) (rises, falls, repeats int) {
	for i := 1; i < len(times); i++ {
		switch cmp.Compare(times[i], times[i-1]) {
		case 1:
			rises++
		case -1:
			falls++
		default:
			repeats++
		}
	}
	return rises, falls, repeats
}
