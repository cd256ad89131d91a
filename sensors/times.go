package sensors

import (
	"strings"
	"time"
)

const timeExample = `a date and time such as "2025-03-01T09:00:00Z"`

// parseTime reads a JSON string as RFC 3339 or a near form of ISO 8601. If it
// cannot, it returns what the time must be instead.
func parseTime(quoted []byte) (t time.Time, want string) {
	if t.UnmarshalJSON(quoted) != nil {
		if t, want = parseLooseTime(unquote(quoted)); want != "" {
			return t, want
		}
	}
	return t.UTC(), checkYear(t)
}

func parseLooseTime(text string) (time.Time, string) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if n := len(time.DateOnly); len(text) > n && text[n] == ' ' {
		text = text[:n] + "T" + text[n+1:]
	}
	text = strings.Replace(strings.ReplaceAll(text, " ", ""), "UTC", "Z", 1)
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(clock+zone, text); err == nil {
				return t, ""
			}
		}
		if _, err := time.Parse(clock, text); err == nil {
			return time.Time{}, "followed by its time zone: Z for UTC, or an offset such as +01:00"
		}
	}
	return time.Time{}, timeExample
}

// checkYear keeps times within what int64 nanoseconds can count.
func checkYear(t time.Time) (want string) {
	const from1678, until2262 = -9214560000, 9214646400
	if s := t.Unix(); s < from1678 || s >= until2262 {
		return "within the years 1678 to 2261"
	}
	return ""
}
