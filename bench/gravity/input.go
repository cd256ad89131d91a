package gravity

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/kernels"
)

// input is a user's table of points or queries.
type input struct {
	*trace.Table
	path string
}

func openInput(path string) (input, error) {
	table, err := trace.Open(path)
	if err == nil && table.Len() == 0 {
		_ = table.Close() // only read
		err = fault.At(path, 0, 0, "the table has no rows; give at least one")
	}
	return input{table, path}, err
}

// dims returns one more than the highest number of a column x0, x1, …
func (in input) dims() (dims int) {
	for _, name := range in.Columns() {
		if digits, ok := strings.CutPrefix(name, "x"); ok {
			if d, err := strconv.ParseUint(digits, 10, 16); err == nil {
				dims = max(dims, int(d)+1)
			}
		}
	}
	return dims
}

// each checks every row, and passes visit its coordinates and then any others.
func (in input) each(dims int, others []string, visit func(row []float32) error) error {
	var names []string
	for d := range dims {
		names = append(names, fmt.Sprint("x", d))
	}
	names = append(names, others...)
	row, number := make([]float32, len(names)), 0
	return in.Scan(trace.Selection{Floats: names}, func(block *trace.Block) error {
		for i := range block.Len {
			for c, column := range block.Floats {
				if problem := valueProblem(column[i], c >= dims); problem != "" {
					return fault.At(in.path, 0, 0, "row %d (from 0), column %s: %s; mend or drop the row", number, names[c], problem)
				}
				row[c] = float32(column[i])
			}
			if err := visit(row); err != nil {
				return err
			}
			number++
		}
		return nil
	})
}

func valueProblem(x float64, weight bool) string {
	switch {
	case math.IsNaN(x):
		return "the value is NaN or null"
	case weight && x < 0:
		return fmt.Sprintf("the weight %g is negative", float32(x))
	case weight && float32(x) > kernels.MaxWeight:
		return fmt.Sprintf("the weight %.7g is above 1e18", x)
	case !weight && math.Abs(x) > kernels.MaxCoordinate:
		return fmt.Sprintf("%.7g is not between -1e9 and 1e9", x)
	}
	return ""
}

// readFiles loads the user's points and queries.
func (b *Bench) readFiles() error {
	points, err := openInput(b.config.Points)
	if err != nil {
		return err
	}
	defer points.Close()
	queries, err := openInput(b.config.Queries)
	if err != nil {
		return err
	}
	defer queries.Close()

	if p, q := points.dims(), queries.dims(); b.config.Dims == 0 && p != q && min(p, q) > 0 {
		return fault.Errorf("the points in %s have %d dimensions, and the queries in %s have %d; give both the same columns, or choose how many to use with --dims",
			points.path, p, queries.path, q)
	}
	b.dims = cmp.Or(b.config.Dims, max(8, points.dims(), queries.dims()))
	if b.dims > kernels.MaxDims {
		return fault.Errorf("the tables have columns up to x%d, and the most is x%d; choose how many to use with --dims", b.dims-1, kernels.MaxDims-1)
	}
	b.sizes = []int{int(points.Len())}
	if err := b.checkFit(b.sizes[0], int(queries.Len())); err != nil {
		return err
	}
	w, err := b.newWorkload()
	if err != nil {
		return err
	}
	b.given = w
	if err := queries.each(b.dims, nil, func(row []float32) error {
		w.queries = append(w.queries, row...)
		return nil
	}); err != nil {
		return err
	}
	return w.weighScan(b.sizes[0], func() error {
		w.points.Grow(b.sizes[0])
		return points.each(b.dims, []string{"weight"}, func(row []float32) error { return w.points.Append(row[:b.dims], row[b.dims]) })
	})
}
