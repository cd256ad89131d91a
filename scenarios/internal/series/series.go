// Package series reads a user's time series from delimited text or Parquet. What
// it assumes it says in notes, and what it cannot tell it asks.
package series

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/wording"
)

// Query says what to read. Only Path and Column are needed.
type Query struct {
	Path        string
	Column      string
	Time        string   // a column, "DATE,CLOCK" for two, or "none"; empty to detect
	Where       []string // COLUMN=VALUE, all of which must hold
	From, Until string   // the first and last time to keep: ISO dates or numbers
	Dates       string   // dmy, mdy or ymd
	Decimal     string   // point or comma
	Encoding    string   // of a text file, if it is not detected
	TimeRuns    string   // forward or backward
}

// Input is a further column to read beside the values.
type Input struct {
	Column   string
	Optional bool
	Among    []string // if set, the column is text, and reads 1 where it is one of these and 0 elsewhere
}

// Series is a column of values at strictly rising times.
type Series struct {
	Name, TimeName string
	// Times are seconds since Origin if Dated, and in the column's own unit if not.
	Times  []float64
	Dated  bool
	Origin time.Time
	Values []float64
	// Inputs are in the order asked for: nil for an optional column that the file
	// lacks, and NaN for an empty cell.
	Inputs [][]float64
	Notes  []string // each assumption and repair, as a sentence

	backward bool
}

// Read reads the series that q describes.
func Read(q Query, inputs ...Input) (*Series, error) {
	if err := cmp.Or(
		cell.CheckSpelling(q.Dates, q.Decimal),
		input.CheckEncoding(q.Encoding),
		fault.OneOf("--time-runs", q.TimeRuns, "forward", "backward"),
	); err != nil {
		return nil, err
	}
	file, err := input.Open(q.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	file.Encoding = q.Encoding
	t, err := open(file, q.Column)
	if err != nil {
		return nil, err
	}
	column, err := t.find(q.Column)
	if err != nil {
		return nil, err
	}
	for _, condition := range q.Where {
		if err := t.filter(condition); err != nil {
			return nil, err
		}
	}
	s := &Series{Name: t.Names[column], Inputs: make([][]float64, len(inputs))}
	if s.Values, err = t.observed(column, q.Decimal); err != nil {
		return nil, err
	}
	taken := []int{column}
	for i, in := range inputs {
		if found := t.Matching(in.Column); in.Optional && (found == nil || found[0] == column) {
			continue
		}
		c, err := t.find(in.Column)
		if err != nil {
			return nil, err
		}
		if s.Inputs[i], err = t.further(c, in, q.Decimal); err != nil {
			return nil, err
		}
		taken = append(taken, c)
	}
	timeColumns, err := t.timeColumns(q.Time, taken)
	if err != nil {
		return nil, err
	}
	if err := t.readTimes(s, timeColumns, q); err != nil {
		return nil, err
	}
	if err := t.refuseMixedSeries(s.Times, append(taken, timeColumns...)); err != nil {
		return nil, err
	}
	if err := t.arrange(s, q); err != nil {
		return nil, err
	}
	s.Notes = t.Notes
	return s, nil
}

func (t *sheet) further(column int, in Input, decimal string) ([]float64, error) {
	if in.Among == nil {
		return t.numbers(column, decimal)
	}
	cells, err := t.cells(column)
	flags := make([]float64, len(cells))
	for i, text := range cells {
		if slices.Contains(in.Among, text) {
			flags[i] = 1
		}
	}
	return flags, err
}

// observed reads a column and gives up the rows in which it is missing.
func (t *sheet) observed(column int, decimal string) ([]float64, error) {
	values, err := t.numbers(column, decimal)
	if err != nil {
		return nil, err
	}
	var rows []int
	for i, v := range values {
		// Squares of squares must stay finite.
		if math.Abs(v) > 1e70 {
			return nil, t.faultAt(i, "%g in column %q is too large to analyse; rescale the column, or empty the cell if it marks a missing value", v, t.Names[column])
		}
		if !math.IsNaN(v) {
			rows = append(rows, t.rows[i])
		}
	}
	if rows == nil {
		return nil, t.fault("column %q has no values", t.Names[column])
	}
	if first := slices.IndexFunc(values, math.IsNaN); first >= 0 {
		t.note("Rows left out for want of a value in %s: %d, the first at %s.", t.Names[column], len(values)-len(rows), t.place(first))
	}
	t.rows = rows
	return slices.DeleteFunc(values, math.IsNaN), nil
}

// arrange cuts the series to its span, sorts it, and averages rows of one time.
func (t *sheet) arrange(s *Series, q Query) error {
	from, until, ok := s.bounds(q)
	if !ok && s.Dated {
		return fault.Errorf("the series has dates, so --from and --until take the form 2024-03-01 or 2024-03-01T09:00")
	} else if !ok {
		return fault.Errorf("time is the number in %s, so --from and --until take numbers", s.TimeName)
	}
	var order []int
	for i, at := range s.Times {
		if at >= from && at <= until {
			order = append(order, i)
		}
	}
	if order == nil {
		return t.fault("no row lies between --from and --until")
	}
	if len(order) < len(s.Times) {
		t.note("Rows between --from and --until: %d of %d.", len(order), len(s.Times))
	}
	byTime := func(a, b int) int { return cmp.Compare(s.Times[a], s.Times[b]) }
	if !slices.IsSortedFunc(order, byTime) {
		t.note("The rows were not in order of time, and were sorted.")
		slices.SortStableFunc(order, byTime)
	}

	var moments [][]int
	for start, i := 0, 1; i <= len(order); i++ {
		if i == len(order) || byTime(order[start], order[i]) != 0 {
			moments, start = append(moments, order[start:i]), i
		}
	}
	if len(moments) < len(order) {
		t.note("Rows that share a time were averaged: %d rows became %d.", len(order), len(moments))
	}
	s.Values = average(s.Values, moments)
	for i, input := range s.Inputs {
		if input != nil {
			s.Inputs[i] = average(input, moments)
		}
	}
	times := make([]float64, len(moments))
	for i, rows := range moments {
		times[i] = s.Times[rows[0]]
	}
	s.Times = times
	return nil
}

func average(values []float64, groups [][]int) []float64 {
	means := make([]float64, len(groups))
	for i, rows := range groups {
		var sum, count float64
		for _, row := range rows {
			if !math.IsNaN(values[row]) {
				sum, count = sum+values[row], count+1
			}
		}
		means[i] = sum / count
	}
	return means
}

// Clock returns the times, as seconds since 1970 if the series is Dated.
func (s *Series) Clock() []float64 {
	times := slices.Clone(s.Times)
	if s.Dated {
		floats.AddConst(float64(s.Origin.Unix())+float64(s.Origin.Nanosecond())/1e9, times)
	}
	return times
}

// Span puts a difference of two times in words.
func (s *Series) Span(length float64) string {
	if s.Dated {
		return wording.Duration(length)
	}
	return fmt.Sprintf("%.4g", length)
}
