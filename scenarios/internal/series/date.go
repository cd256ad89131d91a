package series

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input/cell"
)

// parseDate takes apart a date, which may have a time of day.
func parseDate(text string) (cell.Stamp, bool) {
	stamp, ok := cell.ParseStamp(text)
	return stamp, ok && stamp.HasDate
}

// parseClock returns the time since midnight UTC.
func parseClock(text string) (time.Duration, bool) {
	stamp, ok := cell.ParseStamp(text)
	return stamp.Clock - stamp.Offset, ok && !stamp.HasDate && stamp.Unknown == ""
}

func instant(stamp *cell.Stamp, order cell.Order) (time.Time, bool) {
	day, ok := stamp.Day(order, cell.Historic)
	return day.Add(stamp.Clock - stamp.Offset), ok
}

// dates reads a column of dates in the given order, or in the one that its cells show.
func (t *sheet) dates(cells []string, name, given string) ([]time.Time, error) {
	column, stamps := cell.Dates{Given: cell.Order(given)}, make([]cell.Stamp, len(cells))
	for i, text := range cells {
		var ok bool
		stamps[i], ok = parseDate(text)
		stamps[i].HasDate = ok
		if doubt := column.See(&stamps[i], text, i); doubt != nil {
			return nil, t.faultAt(i, "%s", doubt.In(name))
		}
	}
	order, doubt := column.Order()
	if doubt != nil {
		return nil, t.faultAt(doubt.Row, "%s", doubt.In(name))
	}
	if !column.Evident() {
		t.note("Dates were read as %s.", order.Words())
	}
	dates := make([]time.Time, len(cells))
	for i := range stamps {
		dates[i], _ = instant(&stamps[i], order) // the order fits them all
	}
	return dates, nil
}

// areEpochs reports whether all cells are times since 1970 from 2001 on, and so too large for a count of anything else.
func areEpochs(cells []string) bool {
	return !slices.ContainsFunc(cells, func(text string) bool {
		at, ok := cell.Epoch(text)
		return !ok || at.Year() < 2001 || at.Year() > 2100
	})
}

func spellEpochs(cells []string) []string {
	dates := make([]string, len(cells))
	for i, text := range cells {
		at, _ := cell.Epoch(text) // areEpochs has seen them
		dates[i] = at.Format(time.RFC3339Nano)
	}
	return dates
}

// spellSerials reads a column that is named for dates and holds a spreadsheet's numbers for them.
func (t *sheet) spellSerials(column int, decimal string) (dates []string, ok bool) {
	if name := cell.Fold(t.Names[column]); !slices.Contains([]string{"date", "datetime", "date time", "datum"}, name) {
		return nil, false
	}
	notes := len(t.Notes)
	days, err := t.numbers(column, decimal)
	if t.Notes = t.Notes[:notes]; err != nil || slices.ContainsFunc(days, func(day float64) bool { return !cell.LooksSerial(day) }) {
		return nil, false
	}
	for _, day := range days {
		dates = append(dates, cell.SpreadsheetZero.Add(time.Duration(day*float64(24*time.Hour)).Round(time.Millisecond)).Format(time.RFC3339Nano))
	}
	return dates, true
}

// joinCalendar adds a column of dates if the table has columns for the year and the month, and
// perhaps the day, hour and minute. It returns that column, or -1.
func (t *sheet) joinCalendar() int {
	var names []string
	parts := [][]string{nil, nil, {"1"}, {"0"}, {"0"}}
	for i, name := range []string{"year", "month", "day", "hour", "minute"} {
		found := t.Matching(name)
		if len(found) != 1 {
			break
		}
		cells, err := t.cells(found[0])
		if err != nil {
			return -1
		}
		names, parts[i] = append(names, t.Names[found[0]]), cells
	}
	if len(names) < 2 {
		return -1
	}
	dates := make([]string, len(t.places))
	for i, row := range t.rows {
		part := func(n int) string { return strings.TrimSuffix(parts[n][min(i, len(parts[n])-1)], ".0") }
		dates[row] = fmt.Sprintf("%s-%s-%s %s:%02s", part(0), part(1), part(2), part(3), part(4))
	}
	if !cell.IsDate(dates[t.rows[len(t.rows)/2]]) { // the years of a model, say
		return -1
	}
	t.Names, t.columns = append(slices.Clip(t.Names), strings.Join(names, "+")), append(t.columns, dates)
	return len(t.Names) - 1
}
