package columns

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
)

// spread is the columns that complete a time which is not in one cell.
type spread struct {
	monthAndDay []int     // if the time's own column is a year
	dayZero     time.Time // if it is a count of days
	clock       int
	digits      int    // of a clock whose leading zeros were dropped
	half        int    // AM or PM
	spans       []span // in place of a clock
}

// span is a column of numbers that add up to the time of day.
type span struct {
	column int
	unit   time.Duration
}

// findTime prefers dates under a usual name, then any dates, then a year, month and day,
// then numbers under a usual name.
func (p *plan) findTime() error {
	timed := func(c *profile) bool { return c.mostly(c.timed) }
	dates := func(c *profile) bool { return c.mostly(c.dates) }
	epochs := func(c *profile) bool { return c.mostly(c.epochs) }
	try := func(names []string, fits func(*profile) bool) {
		if p.time == absent {
			p.time = p.claim(names, fits)
		}
	}
	timelike := slices.DeleteFunc(slices.Clone(p.letters), func(letters string) bool {
		return !strings.Contains(letters, "time") && !strings.Contains(letters, "date") && !strings.Contains(letters, "datum") && !strings.Contains(letters, "stamp") && letters != "column1" && letters != "index"
	})
	try(usual["time"], timed)
	try(usual["time"], epochs)
	// 9.30.00 under "Time" could be a date too.
	try(slices.DeleteFunc(slices.Clone(usual["time"]), func(name string) bool { return slices.Contains(clockNames, name) }), dates)
	try(usual["time"], dates)
	try(p.letters, func(c *profile) bool { return timed(c) && !c.mostly(c.numbers) })
	try(p.letters, func(c *profile) bool { return dates(c) && !c.mostly(c.numbers) })
	try(timelike, epochs)
	if p.time == absent {
		p.findCalendar()
	}
	if p.time == absent && slices.ContainsFunc(p.letters, func(letters string) bool { return slices.Contains(clockNames, letters) }) {
		p.findCountedDay()
	}
	try(usual["time"], func(c *profile) bool { return c.mostly(c.numbers) || c.mostly(c.clocks) || c.mostly(c.elapsed) })
	try(usual["time"], nil)
	switch {
	case p.time == absent && p.table.Format == "json" && p.table.Nested != nil:
		return p.table.Fault(0, "no key holds the time, and %q is not read; save the table as a list with one object for each row, or as CSV", p.table.Nested[0])
	case p.time == absent:
		return p.table.Fault(0, "no column holds the time; name it with --map time=COLUMN, from %s", table.List(p.table.Names))
	case p.clock == absent && (p.monthAndDay != nil || dates(&p.profiles[p.time])):
		p.findClock()
	}
	if c := &p.profiles[p.time]; p.monthAndDay == nil && len(p.timeColumns()) > 1 && c.mostly(c.numbers) && !dates(c) {
		p.dayZero = p.countsDaysFrom(c)
	}
	if p.clock != absent {
		p.half = p.claim([]string{"ampm"}, nil)
	}
	return nil
}

// findCalendar takes a year, a month and a day, if the table has all three.
func (p *plan) findCalendar() {
	var found []int
	for _, names := range calendarNames {
		column := slices.IndexFunc(p.letters, func(letters string) bool { return slices.Contains(names, letters) })
		if column < 0 || p.taken[column] {
			return
		}
		found = append(found, column)
	}
	for _, column := range found {
		p.taken[column] = true
	}
	p.time, p.monthAndDay = found[0], found[1:]
}

// findCountedDay takes a spreadsheet's date, or the day of a study, if a time of day stands beside it.
func (p *plan) findCountedDay() {
	if p.time = p.claim(dayNames, func(c *profile) bool { return c.mostly(c.numbers) }); p.time == absent {
		return
	}
	if p.findClock(); len(p.timeColumns()) == 1 {
		p.taken[p.time], p.time = false, absent
	}
}

func (p *plan) countsDaysFrom(c *profile) time.Time {
	if !cell.LooksSerial(c.most) && p.sink.TimeUnit != "spreadsheet" {
		return p.firstDay()
	}
	p.sink.Notice(0, "column %q was read as a spreadsheet's dates", p.table.Names[p.time])
	return cell.SpreadsheetZero
}

// findClock takes the time of day for dates that have none, or only the midnight that a spreadsheet adds.
func (p *plan) findClock() {
	date, names := &p.profiles[p.time], slices.Concat(clockNames, usual["time"])
	if date.timed > date.midnights {
		return
	} else if date.timed == 0 {
		names = append(names, p.letters...)
	}
	if p.clock = p.claim(names, func(c *profile) bool { return c.mostly(c.clocks) }); p.clock == absent {
		p.clock = p.claim(clockNames, func(c *profile) bool { return c.filled > 0 && c.bareClocks == c.filled })
	}
	if p.clock != absent || p.findPaddedClock() {
		return
	}
	if cell.LooksSerial(date.most) {
		if column := p.claim(clockNames, func(c *profile) bool { return c.filled > 0 && c.shares == c.filled }); column != absent {
			p.spans = []span{{column, 24 * time.Hour}}
			return
		}
	}
	for i, unit := range [...]time.Duration{time.Hour, time.Minute, time.Second} {
		column := p.claim(hourNames[i], func(c *profile) bool { return c.mostly(c.numbers) && c.most <= [...]float64{24, 59, 60}[i] })
		if column == absent {
			return
		}
		p.spans = append(p.spans, span{column, unit})
	}
}

// clockDigits are the lengths of a time of day without colons: hhmm and hhmmss.
var clockDigits = [...]int{4, 6}

// findPaddedClock takes times of day that a spreadsheet has made numbers of, as 930 for 0930.
func (p *plan) findPaddedClock() bool {
	for i, digits := range clockDigits {
		if p.clock = p.claim(clockNames, func(c *profile) bool { return c.most >= 100 && c.padded[i] == c.filled }); p.clock != absent {
			p.digits = digits
			p.sink.Notice(0, "column %q was read as %s without leading zeros", p.table.Names[p.clock], "hhmmss"[:digits])
			return true
		}
	}
	return false
}

func withZeros(text string, digits int) string {
	if text == "" {
		return ""
	}
	return strings.Repeat("0", max(0, digits-len(text))) + text
}

// timeColumns lists all that the time is read from.
func (p *plan) timeColumns() []int {
	columns := slices.Concat([]int{p.time}, p.monthAndDay, []int{p.clock, p.half})
	for _, s := range p.spans {
		columns = append(columns, s.column)
	}
	return slices.DeleteFunc(columns, func(column int) bool { return column == absent })
}

// ofTime joins what a row, or the header, has in the time's columns.
func (p *plan) ofTime(cells []string, between string) string {
	var texts []string
	for _, column := range p.timeColumns() {
		texts = append(texts, cells[column])
	}
	return strings.Join(texts, between)
}

// stamp reads a date, with the time of day from its own columns if it has any.
func (p *plan) stamp(cells []string) (cell.Stamp, bool) {
	date := cells[p.time]
	for _, column := range p.monthAndDay { // pandas writes 5.0 in a column with gaps
		date = strings.TrimSuffix(date, ".0") + "-" + strings.TrimSuffix(cells[column], ".0")
	}
	if !p.dayZero.IsZero() {
		if days, ok := cell.Span(date, 24*time.Hour); ok {
			date = p.dayZero.Add(days).Format(time.DateOnly)
		}
	}
	s, ok := cell.ParseStamp(date)
	if p.clock != absent && ok {
		text := withZeros(cells[p.clock], p.digits)
		if p.half != absent {
			text += " " + cells[p.half]
		}
		var clock cell.Stamp
		clock, ok = cell.ParseClock(text)
		s.Clock, s.Zoned, s.Offset, s.Unknown = clock.Clock, clock.Zoned, clock.Offset, cmp.Or(s.Unknown, clock.Unknown)
	}
	for _, part := range p.spans {
		length, number := cell.Span(strings.Replace(cells[part.column], ",", ".", 1), part.unit)
		s.Clock, ok = s.Clock+length.Round(time.Millisecond), ok && number && length >= 0 && length <= 24*time.Hour
	}
	return s, ok && s.HasDate
}
