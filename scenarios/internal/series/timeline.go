package series

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input/cell"
)

var (
	// timeNames are tried in order, against the start of a column's name.
	timeNames = []string{
		"timestamp", "datetime", "date", "time", "t", "seconds", "minutes", "minute", "hours", "hour",
		"days", "day", "weeks", "week", "years", "year", "age", "tick", "step",
	}
	unitSuffix = regexp.MustCompile(`^ ?(\(.*\)|\[.*\]|s|ms|sec|min|h|d|utc|bp|ka|ma)?$`)
	epochName  = regexp.MustCompile(`time|date|epoch|unix|^ts?$|^index$| at$`)
	ageName    = regexp.MustCompile(`\b(age|bp|ago|ka|ma|depth)\b`)
)

// timeColumns returns the columns that hold the time: none, one, or a date and
// a time of day.
func (t *sheet) timeColumns(named string, taken []int) ([]int, error) {
	if named == "none" && t.Matching(named) == nil {
		return nil, nil
	}
	if named != "" {
		names := []string{named}
		if t.Matching(named) == nil {
			names = strings.SplitN(named, ",", 2)
		}
		var columns []int
		for _, name := range names {
			column, err := t.find(name)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
		return columns, nil
	}
	return t.detectTime(taken), nil
}

// detectTime prefers a column of dates to a column with a name like "time".
func (t *sheet) detectTime(taken []int) []int {
	date, timeOfDay, byName, rank := -1, -1, -1, len(timeNames)
	var wholeDays, daysRepeat bool
	for column, name := range t.Names {
		r := slices.IndexFunc(timeNames, func(word string) bool {
			rest, ok := strings.CutPrefix(cell.Fold(name), word)
			return ok && unitSuffix.MatchString(rest) && (rest == "" || len(word) > 1 || rest[0] == ' ' || rest == "s")
		})
		if slices.Contains(taken, column) {
			continue
		}
		cells, err := t.cells(column)
		if err != nil {
			continue // a column that nobody asked for need not be readable
		}
		cells = slices.DeleteFunc(cells, cell.Missing)
		if len(cells) == 0 {
			continue
		}
		middle := cells[len(cells)/2]
		_, isClock := parseClock(middle)
		switch stamp, isDate := parseDate(middle); {
		case isDate && (r >= 0 || !cell.IsNumber(middle)) && date < 0:
			date, wholeDays, daysRepeat = column, !stamp.HasClock, len(distinct(cells)) < len(cells)
		case isClock && timeOfDay < 0:
			timeOfDay = column
		}
		if cell.Fold(name) == "index" && areEpochs(cells) { // pandas' JSON
			r = slices.Index(timeNames, "date")
		}
		if r >= 0 && r < rank {
			byName, rank = column, r
		}
	}
	switch {
	case wholeDays && timeOfDay >= 0 && (daysRepeat || cell.Fold(t.Names[timeOfDay]) == "time"):
		return []int{date, timeOfDay}
	case date >= 0:
		return []int{date}
	}
	if joined := t.joinCalendar(); joined >= 0 {
		return []int{joined}
	} else if byName >= 0 {
		return []int{byName}
	}
	return nil
}

// readTimes fills in s.Times for the rows in use.
func (t *sheet) readTimes(s *Series, columns []int, q Query) error {
	if columns == nil {
		return t.countRows(s)
	}
	s.TimeName = t.Names[columns[0]]
	cells, err := t.cells(columns[0])
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(cells, cell.Missing); i >= 0 {
		return t.faultAt(i, "the row has a value but no time in column %q; fill it in or delete the row", s.TimeName)
	}
	middle := cells[len(cells)/2]
	if _, isClock := parseClock(middle); isClock {
		t.note("Time is column %s, a time of day, in seconds.", s.TimeName)
		s.TimeName += " (s)"
		return t.addClocks(s, columns[0])
	}
	if _, isDate := parseDate(middle); !isDate && q.TimeRuns == "" && epochName.MatchString(cell.Fold(s.TimeName)) && areEpochs(cells) {
		t.note("Column %s counts from 1970.", s.TimeName)
		cells = spellEpochs(cells)
	} else if serials, ok := t.spellSerials(columns[0], q.Decimal); !isDate && q.TimeRuns == "" && ok {
		t.note("Column %s was read as a spreadsheet's dates.", s.TimeName)
		cells = serials
	} else if !isDate {
		if !cell.IsNumber(middle) || len(columns) > 1 {
			return t.faultAt(len(cells)/2, "%.60q in column %q is neither a date nor a lone number; name the time column with --time, or count rows with --time none",
				middle, s.TimeName)
		}
		t.note("Time is column %s.", s.TimeName)
		if s.Times, err = t.numbers(columns[0], q.Decimal); err != nil {
			return err
		}
		return t.orient(s, q.TimeRuns)
	}

	dates, err := t.dates(cells, s.TimeName, q.Dates)
	if err != nil {
		return err
	}
	s.Dated, s.Origin = true, slices.MinFunc(dates, time.Time.Compare)
	for _, date := range dates {
		// Not Sub, which stops at 292 years.
		s.Times = append(s.Times, float64(date.Unix()-s.Origin.Unix())+float64(date.Nanosecond()-s.Origin.Nanosecond())/1e9)
	}
	if len(columns) == 1 {
		t.note("Time is column %s, in UTC where it names no zone.", s.TimeName)
		return nil
	}
	t.note("Time is column %s with the time of day from %s, in UTC where it names no zone.", s.TimeName, t.Names[columns[1]])
	return t.addClocks(s, columns[1])
}

func (t *sheet) countRows(s *Series) error {
	s.TimeName = "row"
	t.note("No time column is in use, so rows count as evenly spaced, in the file's order; --time names one.")
	for _, row := range t.rows {
		s.Times = append(s.Times, float64(row+1))
	}
	// With a time column, a row of totals fails for want of a time.
	if cells, err := t.cells(0); err == nil && cell.IsTotal(cells[len(cells)-1]) && !cell.IsTotal(cells[0]) {
		return t.faultAt(len(cells)-1, "%q looks like a row of totals; delete it", cells[len(cells)-1])
	}
	return nil
}

func (t *sheet) addClocks(s *Series, column int) error {
	cells, err := t.cells(column)
	if err != nil {
		return err
	}
	if s.Times == nil {
		s.Times = make([]float64, len(cells))
	}
	for i, text := range cells {
		since, ok := parseClock(text)
		if !ok {
			return t.faultAt(i, "%.60q in column %q is not a time of day; correct it, or name other columns with --time", text, t.Names[column])
		}
		s.Times[i] += since.Seconds()
	}
	return nil
}

// orient negates an age before the present. Read the wrong way round, a series
// has every trend reversed, so a doubtful case is put to the user.
func (t *sheet) orient(s *Series, runs string) error {
	if runs == "" && ageName.MatchString(cell.Fold(s.TimeName)) {
		if s.Times[0] <= s.Times[len(s.Times)-1] {
			return t.fault("column %q may count forward, like a person's age, or back from the present, like a sediment's; say which with --time-runs forward or --time-runs backward",
				s.TimeName)
		}
		runs = "backward"
	}
	if runs == "backward" {
		t.note("%s counts back from the present, so time is its negative; --time-runs forward undoes this.", s.TimeName)
		s.TimeName, s.backward = "−"+s.TimeName, true
		for i := range s.Times {
			s.Times[i] = -s.Times[i]
		}
	}
	return nil
}

// refuseMixedSeries fails if the times repeat or restart, and some column splits
// the rows into series in which they run one way.
func (t *sheet) refuseMixedSeries(times []float64, taken []int) error {
	rises, falls, repeats := turns(times)
	if repeats == 0 && min(rises, falls) == 0 {
		return nil
	}
	for column, name := range t.Names {
		cells, err := t.cells(column)
		if err != nil || slices.Contains(taken, column) {
			continue
		}
		groups := distinct(cells)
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
			return t.fault("the table holds %d series, told apart by column %q; choose one, as in --where %q", len(groups), name, name+"="+groups[0])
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

// bounds returns the times between which --from and --until keep the series.
func (s *Series) bounds(q Query) (from, until float64, ok bool) {
	bound := func(text string, absent float64) (v float64, wholeDay, ok bool) {
		switch stamp, isDate := parseDate(text); {
		case text == "":
			return absent, false, true
		case s.Dated:
			date, ok := instant(&stamp, "ymd")
			ok = ok && isDate && stamp.YearFirst()
			return float64(date.Unix()-s.Origin.Unix()) + float64(date.Nanosecond()-s.Origin.Nanosecond())/1e9, ok && !stamp.HasClock, ok
		}
		if v, ok = cell.Number(text, '.'); s.backward {
			v = -v
		}
		return v, false, ok
	}
	from, _, fromOK := bound(q.From, math.Inf(-1))
	until, wholeDay, untilOK := bound(q.Until, math.Inf(1))
	if wholeDay {
		until = math.Nextafter(until+86400, until)
	}
	return from, until, fromOK && untilOK
}
