package series

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// ratings writes a header and n rows.
func ratings(header string, n int, row func(i int) string) string {
	for i := range n {
		header += "\n" + row(i)
	}
	return header + "\n"
}

func TestPeopleAreNotPooledUnlessAskedFor(t *testing.T) {
	for name, label := range map[string]func(i int) string{
		"participant": func(i int) string { return []string{"Ila", "Bo", "Cy"}[i/10] },
		"Subject ID":  func(i int) string { return fmt.Sprint(1 + i%3) },
		"id":          func(i int) string { return fmt.Sprint(1 + i/10) },
		"wer":         func(i int) string { return []string{"Ila", "Bo", "Cy"}[i/10] },
		"kenmerk":     func(i int) string { return fmt.Sprint("S-0", i/10) },
	} {
		text := ratings(name+",date,mood", 30, func(i int) string { return fmt.Sprintf("%s,2024-05-%02d,%d", label(i), i+1, 1+i%7) })
		if _, err := readText(t, text, Query{}); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("3 series, told apart by column %q", name)) {
			t.Errorf("%s: %v", name, err)
		}
		if s, err := readText(t, text, Query{Where: []string{name + "=" + label(0)}}); err != nil || len(s.Values) != 10 {
			t.Errorf("one of %s: %+v, %v", name, s, err)
		}
		if s, err := readText(t, text, Query{Pool: true}); err != nil || len(s.Values) != 30 {
			t.Errorf("all of %s: %+v, %v", name, s, err)
		}
	}
	alone := ratings("id,participant,phase,date,mood", 30, func(i int) string {
		return fmt.Sprintf("%d,p01,%s,2024-05-%02d,3", i, []string{"before", "after"}[i/15], i+1)
	})
	if _, err := readText(t, alone, Query{}); err != nil {
		t.Errorf("one person's numbered rows: %v", err)
	}
}

func TestCodesForMissingValuesAreNotData(t *testing.T) {
	with := func(code string, step int) string {
		return ratings("day,mood", 30, func(i int) string {
			if i%10 == 4 {
				return fmt.Sprint(i, ",", code)
			}
			return fmt.Sprint(i, ",", 1+i%7*step)
		})
	}
	for code, q := range map[string]Query{"-999": {}, "99": {}, "-1": {}, "-9": {}, "555": {}, "-127": {}, "9999": {}, "9": Query{}.OnScale([]float64{1, 7})} {
		if _, err := readText(t, with(code, 1), q); err == nil || !strings.Contains(err.Error(), `s.csv:6: "mood" has `+code+" in 3 of") {
			t.Errorf("%s: %v", code, err)
		}
		q.Missing = []string{code}
		if s, err := readText(t, with(code, 1), q); err != nil || len(s.Values) != 27 || slices.Max(s.Values) != 7 || slices.Min(s.Values) != 1 {
			t.Errorf("%s, declared: %+v, %v", code, s, err)
		}
		q.Missing = []string{"none"}
		if s, err := readText(t, with(code, 1), q); err != nil || len(s.Values) != 30 {
			t.Errorf("%s, said to be real: %+v, %v", code, s, err)
		}
	}
	if _, err := readText(t, with("99", 15), Query{}); err != nil {
		t.Errorf("99 on a slider: %v", err)
	}
	if _, err := readText(t, with("-998", 1), Query{Missing: []string{"-999"}}); err == nil {
		t.Error("declaring one code let another through")
	}
}

func TestFromAndUntilGoByTheFilesOwnDay(t *testing.T) {
	for _, c := range []struct {
		offset string
		q      Query
		want   []float64
	}{
		{"-08:00", Query{From: "2024-01-02", Until: "2024-01-02"}, []float64{2, 3}},
		{"+09:00", Query{From: "2024-01-02", Until: "2024-01-02"}, []float64{2, 3}},
		{"-08:00", Query{Until: "2024-01-02T01:00"}, []float64{0, 1, 2}},
		{"-08:00", Query{Until: "2024-01-02T01:00Z"}, []float64{0}},
		{"Z", Query{Until: "2024-01-01", Timezone: "America/Denver"}, []float64{0, 1, 2}},
	} {
		text := ratings("time,mood", 6, func(i int) string { return fmt.Sprintf("2024-01-%02dT%02d:00:00%s,%d", 1+i/2, 1+i%2*22, c.offset, i) })
		if s, err := readText(t, text, c.q); err != nil || !slices.Equal(s.Values, c.want) {
			t.Errorf("%s, %+v: %+v, %v", c.offset, c.q, s, err)
		}
	}
}
