package series

import (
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
