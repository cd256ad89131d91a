package cell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Order is that of a date's parts: "dmy", "mdy" or "ymd".
type Order string

var allOrders = [...]Order{"dmy", "mdy", "ymd"}

// Words spells the order out, or is empty if there is none.
func (o Order) Words() string {
	return map[Order]string{"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}[o]
}

// Era says which years a file may hold, and so which calendar a year belongs to.
type Era uint8

// The eras.
const (
	Historic Era = iota // any year, as written
	Recent              // years such as 2567, 1403 and 113 are Thai, Persian and Taiwanese
	Chats               // as Recent, from 2009 on; so 67 is Thai too
)

// Day returns midnight UTC of the stamp's date, if it has one in that order.
func (s *Stamp) Day(order Order, era Era) (time.Time, bool) {
	var y, m, d part
	switch order {
	case "dmy":
		d, m, y = s.parts[0], s.parts[1], s.parts[2]
	case "mdy":
		m, d, y = s.parts[0], s.parts[1], s.parts[2]
	default:
		y, m, d = s.parts[0], s.parts[1], s.parts[2]
	}
	if !s.HasDate || d.digits == 0 || d.digits > 2 || m.digits > 2 || y.digits < 2 || m.value < 1 || m.value > 12 || d.value < 1 ||
		order != "ymd" && s.YearFirst() {
		return time.Time{}, false
	}
	year := y.value
	switch {
	case y.digits == 2 && era == Chats && year >= 52:
		year += 2500 - 543
	case y.digits == 2: // 1969 to 2068, as POSIX has it
		year = 1969 + (year+31)%100
	case y.digits == 3 && (era == Historic || year < 90 || year > 150):
		return time.Time{}, false
	case era == Historic:
	case y.digits == 3:
		year += 1911
	case year >= 2500 && year < 2650:
		year -= 543
	case year >= 1370 && year < 1425: // the lunar calendar's years begin above these
		return persian(year, m.value, d.value)
	}
	date := time.Date(year, time.Month(m.value), d.value, 0, 0, 0, 0, time.UTC)
	return date, (d.value <= 28 || date.Day() == d.value) && (era != Chats || year >= 2009)
}

// persian converts a Solar Hijri date by the cycle of 33 years.
func persian(year, month, day int) (time.Time, bool) {
	newYear := func(y int) int { return 365*(y-1) + (8*y+21)/33 }
	dayOfYear := 30*(month-1) + min(month-1, 6) + day - 1
	date := time.Date(2024, time.March, 20+newYear(year)-newYear(1403)+dayOfYear, 0, 0, 0, 0, time.UTC)
	return date, day <= 31 && (day <= 30 || month <= 6) && dayOfYear < newYear(year+1)-newYear(year)
}

// Dates works out the order of a column's dates from all of them.
type Dates struct {
	Given Order // by the user; empty to work it out
	Era   Era
	// Sorted says that the file is known to be in order of time, which is then evidence.
	Sorted bool

	seen     int
	readings [len(allOrders)]reading
	differ   [len(allOrders)]*Doubt // by the order that is not one of the two
	notDots  bool
	first    Stamp
	unknown  map[string]*Doubt // nil once the word is seen beside an hour past 12
}

// reading is how the dates so far look in one order.
type reading struct {
	failed          bool
	last, low, high time.Time
	falls           int
}

// See takes one more date into account. It objects if no order reads them all.
func (d *Dates) See(s *Stamp, text string, row int) *Doubt {
	if d.seen++; d.seen == 1 {
		d.first = *s
	}
	d.notDots = d.notDots || s.Separator != '.'
	fits := false
	for i, order := range allOrders {
		r := &d.readings[i]
		day, ok := s.Day(order, d.Era)
		// An ISO date is never in doubt, so a given order is for the others.
		given := d.Given == "" || order == d.Given && !d.first.YearFirst() || order == "ymd" && d.first.YearFirst()
		if r.failed = r.failed || !ok || !given; r.failed {
			continue
		}
		if d.seen == 1 || day.Before(r.low) {
			r.low = day
		}
		if d.seen == 1 || day.After(r.high) {
			r.high = day
		}
		if d.seen > 1 && day.Before(r.last) {
			r.falls++
		}
		r.last, fits = day, true
	}
	if !fits {
		return d.Misfit(text, row)
	}
	for _, pair := range [...][2]int{{0, 1}, {0, 2}, {1, 2}} {
		a, b, slot := &d.readings[pair[0]], &d.readings[pair[1]], &d.differ[3-pair[0]-pair[1]]
		if *slot == nil && !a.failed && !b.failed && !a.last.Equal(b.last) {
			*slot = &Doubt{row, strings.Clone(text), fmt.Sprintf("may be %s or %s, and no other date settles it; say which with --dates %s or --dates %s",
				a.last.Format("2 January 2006"), b.last.Format("2 January 2006"), allOrders[pair[0]], allOrders[pair[1]])}
		}
	}
	d.seeWord(s, text, row)
	return nil
}

// Misfit is the objection to a cell that is not a date like the others.
func (d *Dates) Misfit(text string, row int) *Doubt {
	if d.Given == "" && d.seen <= 1 {
		return &Doubt{row, strings.Clone(text), "is not a date in a calendar and form that is known; write it like 2025-03-01 09:00"}
	}
	return &Doubt{row, strings.Clone(text), fmt.Sprintf("is not a date in the form %s; correct it or delete the row", cmp.Or(d.Given.Words(), "of the rows above"))}
}

// seeWord keeps an unknown word in doubt, since it may mean "in the afternoon".
func (d *Dates) seeWord(s *Stamp, text string, row int) {
	if s.Unknown == "" || len(d.unknown) > 100 {
		return
	}
	if d.unknown == nil {
		d.unknown = map[string]*Doubt{}
	}
	// In a table, three or four letters may also name a zone.
	if _, known := d.unknown[s.Unknown]; s.Clock >= 13*time.Hour && d.Era == Chats {
		d.unknown[s.Unknown] = nil
	} else if !known {
		d.unknown[s.Unknown] = &Doubt{row, strings.Clone(text), fmt.Sprintf(
			"has the word %q, which is not known as a part of the day or as one zone; replace it with AM, PM or an offset such as +05:30", s.Unknown)}
	}
}

// Settled reports whether only one order is left, so that more dates cannot change it.
func (d *Dates) Settled() bool { return d.seen > 0 && len(d.fitting()) == 1 }

func (d *Dates) fitting() (fits []int) {
	for i, r := range d.readings {
		if !r.failed {
			fits = append(fits, i)
		}
	}
	return fits
}

// Order returns the order of the dates that were seen, or the one that leaves it open.
func (d *Dates) Order() (Order, *Doubt) {
	const dmy, mdy, ymd = 0, 1, 2
	for _, word := range slices.Sorted(maps.Keys(d.unknown)) {
		if doubt := d.unknown[word]; doubt != nil {
			return "", doubt
		}
	}
	fits := d.fitting()
	drop := func(test func(order int) bool) {
		if kept := slices.DeleteFunc(slices.Clone(fits), test); len(kept) > 0 {
			fits = kept
		}
	}
	span := func(order int) time.Duration { return d.readings[order].high.Sub(d.readings[order].low) }
	drop(func(order int) bool { return d.Sorted && d.readings[order].falls > 0 })
	// Nearly every 13/08/12 could start with its year. Few files do, so that reading
	// is a rival only if it keeps the rows in order, and closer together.
	drop(func(order int) bool { return order == ymd && (d.readings[ymd].falls > 0 || span(ymd) >= span(fits[0])) })
	// No locale writes month.day.year.
	drop(func(order int) bool { return order == mdy && !d.notDots })
	if len(fits) == 0 {
		return "", d.Misfit("", 0)
	}
	for _, rival := range fits[1:] {
		if doubt := d.differ[dmy+mdy+ymd-fits[0]-rival]; doubt != nil {
			return "", doubt
		}
	}
	return allOrders[fits[0]], nil
}

// Evident reports whether the dates show their order, as 2025-03-01 and 1 March 2025 do.
func (d *Dates) Evident() bool {
	return d.first.YearFirst() || d.first.parts[0].digits == 0 || d.first.parts[1].digits == 0
}
