package cell

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

var (
	bareClock = regexp.MustCompile(`^(?:([01]\d|2[0-4])([0-5]\d)([0-5]\d)?|([01]?\d|2[0-4])\.([0-5]\d)(?:\.([0-5]\d))?)$`)
	stopwatch = regexp.MustCompile(`^(?:(\d{1,4}) days?,? )?(?:(\d{1,5}):)?(\d{1,5}):([0-5]\d(?:[.,]\d+)?)$`)
)

// IsBareClock reports whether a cell could be a time of day without colons, as 0930 and 9.30.00 are.
func IsBareClock(text string) bool { return bareClock.MatchString(text) }

// ParseClock is ParseStamp for a cell that is known to hold a time of day, and so needs no colons.
func ParseClock(text string) (Stamp, bool) {
	if m := bareClock.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		text = m[1] + m[4] + ":" + m[2] + m[5] + ":" + cmp.Or(m[3], m[6], "00")
	}
	s, ok := ParseStamp(text)
	return s, ok && s.HasClock
}

// Elapsed reads a stopwatch: 12:03.5, 25:00:00 or, as pandas writes it, "1 days 01:00:00".
func Elapsed(text string) (time.Duration, bool) {
	m := stopwatch.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return 0, false
	}
	seconds, ok := Span(strings.Replace(m[4], ",", ".", 1), time.Second)
	return time.Duration(60*(24*whole(m[1])+whole(m[2]))+whole(m[3]))*time.Minute + seconds, ok
}
