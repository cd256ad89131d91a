package wording

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Count(1, "reply"), "1 reply"}, {Count(0, "reply"), "0 replies"}, {Count(2, "day"), "2 days"}, {Count(2, "crisis"), "2 crises"},
		{Subject(1, "column", "was", "were"), "1 column was"}, {Subject(3, "column", "was", "were"), "3 columns were"},
		{Whole(999), "999"}, {Whole(-100_000), "-100,000"}, {Whole(1_002_003), "1,002,003"},
		{Clip("Zoë", 3), "Zoë"}, {Clip("Zoë is", 4), "Zoë…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
