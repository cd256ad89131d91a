package marking

import "testing"

func TestOneHitIsNotFullRecall(t *testing.T) {
	found, evidence := []string{"1", "5", "5"}, []string{"2", "5", "8", "9"}
	if recall, hit := Recall(found, evidence), Hit(found, evidence); recall != 0.25 || hit != 1 {
		t.Errorf("recall %v, hit %v", recall, hit)
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		answer, key string
		exact, f1   float64
		at          int
	}{
		{"The CAFÉ.", "cafe\u0301", 1, 1, 1},
		{"Ila lives in Oslo", "Oslo", 0, 0.4, 3},
		{"tea tea tea", "tea", 0, 0.5, 0},
		{"Romeo", "Rome", 0, 0, -1},
		{"", "A", 0, 0, -1},
		{"在北京", "北京", 0, 0.8, 1},
	} {
		if exact, f1, at := Exact(c.answer, c.key), F1(c.answer, c.key), Find(c.answer, c.key); exact != c.exact || f1 != c.f1 || at != c.at {
			t.Errorf("%q for %q: exact %v, F1 %v, at %d", c.answer, c.key, exact, f1, at)
		}
	}
}
