package series

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

const clockPattern = `(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(am|pm)? ?(?:z|utc|gmt)? ?(?:([+-]\d\d):?(\d\d)?)?`

var (
	clock = regexp.MustCompile(`^` + clockPattern + `$`)
	// dateTime is three parts, of which a month may be spelled, and perhaps a clock.
	dateTime = regexp.MustCompile(`^(\d{1,4}|[a-z]{3,9})[-/., ]+(\d{1,2}|[a-z]{3,9})[-/., ]+(\d{1,4})(?:(?:t|,? +)(.+))?$`)
	// Monthly series have no day, and some programs write dates without marks.
	yearMonth = regexp.MustCompile(`^\d{4}-\d\d$`)
	compact   = regexp.MustCompile(`^((?:19|20)\d\d)([01]\d)([0-3]\d)$`)

	orders = map[string]string{"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}
)

func plain(cell string) string { return strings.ToLower(norm.NFKC.String(cell)) }

// dateParts returns a date's three parts and its clock, or nil.
func dateParts(cell string) []string {
	cell = plain(cell)
	if yearMonth.MatchString(cell) {
		cell += "-01"
	}
	if m := compact.FindStringSubmatch(cell); m != nil {
		return append(m[1:], "")
	}
	if m := dateTime.FindStringSubmatch(cell); m != nil {
		return m[1:]
	}
	return nil
}

// parseClock returns the time since midnight UTC.
func parseClock(cell string) (time.Duration, bool) {
	m := clock.FindStringSubmatch(plain(cell))
	if m == nil {
		return 0, false
	}
	hour, minute := whole(m[1]), whole(m[2])
	seconds, err := time.ParseDuration(strings.Replace(cmp.Or(m[3], "0"), ",", ".", 1) + "s")
	if err != nil || hour > 24 || minute > 59 || seconds >= 61*time.Second || m[4] != "" && hour > 12 {
		return 0, false
	}
	switch m[4] {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	offset := whole(m[6])
	if strings.HasPrefix(m[5], "-") {
		offset = -offset
	}
	return time.Duration(hour-whole(m[5]))*time.Hour + time.Duration(minute-offset)*time.Minute + seconds, true
}

// whole reads digits that a pattern has matched; an absent part is zero.
func whole(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

// parseDate reads the parts of a date in an order such as "dmy".
func parseDate(parts []string, order string) (time.Time, bool) {
	if parts == nil {
		return time.Time{}, false
	}
	y, m, d := parts[strings.Index(order, "y")], parts[strings.Index(order, "m")], parts[strings.Index(order, "d")]
	if !digits(y) || !digits(d) || len(d) > 2 || len(y) != 2 && len(y) != 4 {
		return time.Time{}, false
	}
	year, month := whole(y), time.Month(whole(m))
	if len(y) == 2 { // 1969 to 2068, as POSIX has it
		year = 1969 + (year+31)%100
	}
	for named := time.January; named <= time.December && !digits(m); named++ {
		if strings.HasPrefix(strings.ToLower(named.String()), m) {
			month = named
		}
	}
	date := time.Date(year, month, whole(d), 0, 0, 0, 0, time.UTC)
	if date.Month() != month || date.Day() != whole(d) {
		return date, false
	}
	if parts[3] == "" {
		return date, true
	}
	since, ok := parseClock(parts[3])
	return date.Add(since), ok
}

// dates reads a column of dates in the given order, or in the only one that fits
// every cell.
func (t *table) dates(cells []string, name, order string) ([]time.Time, error) {
	parts := make([][]string, len(cells))
	for i, cell := range cells {
		parts[i] = dateParts(cell)
	}
	var fitting []string
	readings, furthest := map[string][]time.Time{}, 0
	for _, o := range []string{"dmy", "mdy", "ymd"} {
		if order != "" && o != order {
			continue
		}
		for _, p := range parts {
			date, ok := parseDate(p, o)
			if !ok {
				break
			}
			readings[o] = append(readings[o], date)
		}
		if furthest = max(furthest, len(readings[o])); len(readings[o]) == len(cells) {
			fitting = append(fitting, o)
		}
	}
	if fitting == nil {
		return nil, t.faultAt(furthest, "%.60q in column %q is not a date in the form %s; correct it or delete the row",
			cells[furthest], name, cmp.Or(orders[order], "of the rows above"))
	}
	// Nearly every 13/08/12 could start with its year. Few files do, so that
	// reading is a rival only if it keeps the rows in order.
	if last := len(fitting) - 1; last > 0 && fitting[last] == "ymd" && !slices.IsSortedFunc(readings["ymd"], time.Time.Compare) {
		fitting = fitting[:last]
	}
	chosen := readings[fitting[0]]
	for _, rival := range fitting[1:] {
		for i, other := range readings[rival] {
			if !other.Equal(chosen[i]) {
				return nil, t.faultAt(i, "%q in column %q may be %s or %s, and no row settles it; say which with --dates %s or --dates %s",
					cells[i], name, chosen[i].Format("2 January 2006"), other.Format("2 January 2006"), fitting[0], rival)
			}
		}
	}
	if len(parts[0][0]) != 4 {
		t.note("Dates were read as %s.", orders[fitting[0]])
	}
	return chosen, nil
}
