package cell

import (
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestPersianNewYears(t *testing.T) {
	for date, want := range map[string]string{"1399/12/30": "2021-03-20", "1400/1/1": "2021-03-21", "1403/1/1": "2024-03-20", "1404/1/1": "2025-03-21", "1404/7/1": "2025-09-23"} {
		stamp, _ := ParseStamp(date)
		if day, ok := stamp.Day("ymd", Recent); !ok || day.Format(time.DateOnly) != want {
			t.Errorf("%s is %v, want %s", date, day, want)
		}
	}
}

func TestNoPeriodIsAlsoAnotherWord(t *testing.T) {
	for word := range periods {
		if _, zone := zoneHours[word]; zone || fillers[word] || months[word] != 0 || word != plain(word) {
			t.Errorf("%q has two meanings, or can never match", word)
		}
	}
}

func TestListsInCells(t *testing.T) {
	for text, want := range map[string][]string{
		`["a, b", "it's \"so\"", 7, null]`: {"a, b", `it's "so"`, "7"}, `['a, b', "it's", 'l\'été "x"']`: {"a, b", "it's", `l'été "x"`}, "['a'\n 'b']": {"a", "b"},
		"[m1, two words]": {"m1", "two words"}, `c("a", "b")`: {"a", "b"}, "[]": nil, "a, b": {"a, b"}, "[1] is first": {"[1] is first"},
		"['a',\u00a0'b',\u3000]": {"a", "b"},
	} {
		if got := Items(text); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", text, got)
		}
	}
}

// The quick readings of times and numbers must agree with the standard library's.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"2025-03-01T09:00:00.123456789-03:30", "14.3.2024 klo 15.05", "3/14/24, 12:05 AM", "0.1234567890123", "1.7e9", "2023-02-29 09:00:00+01", `['a', "b", c]`, "1,234.5", "١٤/٣/٢٠٢٤"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stamp, ok := ParseStamp(text)
		day, valid := stamp.Day("ymd", Historic)
		if want, err := time.Parse(time.RFC3339Nano, text); err == nil && ok && valid && !day.Add(stamp.Clock-stamp.Offset).Equal(want) {
			t.Fatalf("%q is %v, want %v", text, day.Add(stamp.Clock-stamp.Offset), want)
		}
		if got, _, quick := ISO(text); quick && (!ok || !valid || !got.Equal(day.Add(stamp.Clock-stamp.Offset))) {
			t.Fatalf("%q is %v by the short cut", text, got)
		}
		Items(text)
		if got, ok := shortNumber(text, '.'); ok {
			if want, err := strconv.ParseFloat(text, 64); err != nil || got != want {
				t.Fatalf("%q is %v, want %v", text, got, want)
			}
		}
		if at, ok := Epoch(text); ok && at.Year() < 1973 {
			t.Fatalf("%q is %v", text, at)
		}
	})
}
