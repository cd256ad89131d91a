package columns

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
)

var timeUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "μs": time.Microsecond, "ms": time.Millisecond, "millis": time.Millisecond,
	"milliseconds": time.Millisecond, "s": time.Second, "sec": time.Second, "secs": time.Second, "seconds": time.Second,
	"min": time.Minute, "minutes": time.Minute, "h": time.Hour, "hours": time.Hour, "day": 24 * time.Hour, "days": 24 * time.Hour,
}

// CheckTimeUnit checks what the user said of times that are numbers.
func CheckTimeUnit(name string) error {
	return fault.OneOf("--time-unit", name, "ns", "us", "ms", "s", "min", "h", "days", "spreadsheet")
}

// A timeReader reads a row's time. It fails with errNoTime for a cell of another sort.
type timeReader func(row int, cells []string) (time.Time, error)

var errNoTime = errors.New("not a time")

// times chooses how to read the time column.
func (p *plan) times(numbers *numberReader) (timeReader, error) {
	switch c := &p.profiles[p.time]; {
	case c.mostly(c.dates) && p.sink.TimeUnit == "", len(p.timeColumns()) > 1:
		return p.dates()
	case c.filled > 1 && c.dateHours == c.filled && p.sink.TimeUnit == "":
		return p.dateHours(), nil
	case c.mostly(c.elapsed) && (p.sink.TimeUnit == "s" || !c.mostly(c.clocks)):
		return p.stopwatch(), nil
	case c.mostly(c.clocks):
		if c.mostly(c.elapsed) && strings.Count(c.first, ":") == 1 {
			p.sink.Notice(0, "column %q was read as hours and minutes; --time-unit s reads it as minutes and seconds", p.table.Names[p.time])
		}
		return p.clocks(), nil
	case c.mostly(c.numbers):
		return p.counts(numbers)
	}
	return p.dates()
}

// dates reads as many rows as it takes to learn the order of day and month.
func (p *plan) dates() (timeReader, error) {
	column, name := cell.Dates{Given: p.sink.Dates, Era: cell.Recent}, p.table.Names[p.time]
	wanted := make([]bool, len(p.taken))
	for _, part := range p.timeColumns() {
		wanted[part] = true
	}
	if p.monthAndDay != nil {
		column.Given = "ymd"
	}
	seen := false
	if err := p.table.Scan(wanted, func(row int, cells []string) error {
		s, ok := p.stamp(cells)
		if !ok {
			return nil // the reading of the rows sees to it
		}
		if doubt := column.See(&s, p.ofTime(cells, " "), row); doubt != nil {
			return p.table.Fault(row, "%s", doubt.In(name))
		}
		if seen = true; column.Settled() {
			return table.Stop
		}
		return nil
	}); err != nil {
		return nil, err
	}
	order, doubt := column.Order()
	if doubt != nil {
		return nil, p.table.Fault(doubt.Row, "%s", doubt.In(name))
	}
	if seen && !column.Evident() && column.Given == "" {
		p.sink.Notice(0, "dates were read as %s; --dates names another order", order.Words())
	}
	zone, _ := cell.Zone(namedZone.FindString(cell.Fold(name + " " + p.table.Unit(p.time)))) // nil unless the name has a good one
	lone := len(p.timeColumns()) == 1
	return func(row int, cells []string) (time.Time, error) {
		if at, zoned, ok := cell.ISO(cells[p.time]); ok && lone && zoned {
			return at, nil
		} else if ok && lone && zone == nil {
			return p.sink.Local(at, row), nil
		}
		s, ok := p.stamp(cells)
		if !ok {
			return time.Time{}, errNoTime
		}
		day, ok := s.Day(order, cell.Recent)
		if !ok && s.YearFirst() {
			day, ok = s.Day("ymd", cell.Recent)
		}
		if !ok || s.Unknown != "" {
			return day, p.table.Fault(row, "%q in column %q is not a date in the form %s; correct it or delete the row", p.ofTime(cells, " "), name, order.Words())
		}
		if zone != nil && !s.Zoned {
			_, seconds := day.In(zone).Zone()
			s.Zoned, s.Offset = true, time.Duration(seconds)*time.Second
		}
		return p.sink.Moment(day, &s, row), nil
	}, nil
}

func parseDateHour(text string) (time.Time, bool) {
	const layout = "2006010215"
	if len(text) != len(layout) || text < "19" || text > "21" {
		return time.Time{}, false
	}
	at, err := time.Parse(layout, text)
	return at, err == nil
}

// dateHours reads ten digits as weather services write them. Seconds since 1970 are seldom all such.
func (p *plan) dateHours() timeReader {
	p.sink.Notice(0, "column %q was read as year, month, day and hour; --time-unit s reads it as seconds since 1970", p.table.Names[p.time])
	return func(row int, cells []string) (time.Time, error) {
		at, ok := parseDateHour(strings.TrimSpace(cells[p.time]))
		if !ok {
			return at, errNoTime
		}
		return p.sink.Local(at, row), nil
	}
}

// firstDay is the local date on which a table without dates starts, as midnight UTC.
func (p *plan) firstDay() time.Time {
	year, month, date := p.sink.Origin().In(cmp.Or(p.sink.Zone, time.UTC)).Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}

// clocks reads times of day. One that goes back by more than half a day is past midnight.
func (p *plan) clocks() timeReader {
	day, last := p.firstDay(), time.Duration(0)
	return func(row int, cells []string) (time.Time, error) {
		s, ok := cell.ParseStamp(cells[p.time])
		if !ok || !s.IsTimeOfDay() || s.Unknown != "" {
			return time.Time{}, errNoTime
		}
		if s.Clock < last-12*time.Hour {
			day = day.AddDate(0, 0, 1)
		}
		last = s.Clock
		return p.sink.Moment(day, &s, row), nil
	}
}

// stopwatch reads hours, minutes and seconds since the start.
func (p *plan) stopwatch() timeReader {
	origin := p.sink.Origin()
	return func(_ int, cells []string) (time.Time, error) {
		span, ok := cell.Elapsed(cells[p.time])
		if !ok {
			return origin, errNoTime
		}
		return origin.Add(span), nil
	}
}

// counts reads numbers: times since 1970, a spreadsheet's days since 1900, or times since the start.
func (p *plan) counts(numbers *numberReader) (timeReader, error) {
	c, name := &p.profiles[p.time], p.table.Names[p.time]
	letters, suffix := key(name)
	unit := cmp.Or(timeUnits[p.sink.TimeUnit], timeUnits[suffix], timeUnits[cell.Fold(p.table.Unit(p.time))], timeUnits[letters])
	first, _ := cell.Number(strings.Replace(c.first, ",", ".", 1), '.')
	serial := p.sink.TimeUnit == "spreadsheet"
	if likely := unit == 0 && cell.LooksSerial(first) && !serial; likely && !strings.Contains(letters, "dat") {
		return nil, p.table.Fault(0, "%q in column %q may be a spreadsheet's date or a count of seconds; say which with --time-unit spreadsheet or --time-unit s", c.first, name)
	} else if likely {
		serial = true
		p.sink.Notice(0, "column %q was read as a spreadsheet's dates; --time-unit names another unit", name)
	}
	// A logger's milliseconds since it was switched on pass 1e8 within two days.
	since1970 := !serial && c.mostly(c.epochs) && (unit == 0 || unit == cell.EpochUnit(first) || p.sink.TimeUnit == "" && first >= 1e9)
	origin := time.Unix(0, 0).UTC()
	switch {
	case since1970 && p.sink.Zone != nil:
		p.sink.Notice(0, "column %q counts from 1970 in UTC, so --timezone does not apply to it; pandas writes local times so, unless given date_format=\"iso\"", name)
	case serial:
		unit = 24 * time.Hour
	case !since1970 && unit == 0:
		p.sink.Notice(0, "column %q was read as seconds since the start; --time-unit names another unit", name)
		unit = time.Second
		fallthrough
	case !since1970:
		origin = p.sink.Origin()
	}
	return func(row int, cells []string) (time.Time, error) {
		text := strings.TrimSpace(cells[p.time])
		v, ok, err := numbers.read(p.time, text)
		if err != nil || !ok {
			return origin, cmp.Or(err, errNoTime)
		}
		if numbers.marks[p.time] == ',' {
			text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
		}
		if since1970 {
			if unit = cell.EpochUnit(v); strings.Index(text, "E+") <= len("1.71032") && strings.Contains(text, "E+") {
				p.sink.Tally(row, 1, "times that a spreadsheet has rounded to six digits, and so by hours (import the original file if you have it)")
			}
		}
		span, ok := cell.Span(text, unit)
		switch {
		case !ok:
			return origin, errNoTime
		case serial: // a float's days are good to a microsecond at best
			return p.sink.Moment(cell.SpreadsheetZero, &cell.Stamp{Clock: span.Round(time.Millisecond)}, row), nil
		}
		return origin.Add(span), nil
	}, nil
}
