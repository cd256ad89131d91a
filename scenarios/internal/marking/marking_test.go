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
		has         bool
	}{
		{"The CAFÉ.", "cafe\u0301", 1, 1, true},
		{"Ila lives in Oslo", "Oslo", 0, 0.4, true},
		{"tea tea tea", "tea", 0, 0.5, true},
		{"Romeo", "Rome", 0, 0, false},
		{"", "A", 0, 0, false},
		{"", "👍", 0, 0, true},
		{"1,000 km.", "1000 km", 1, 1, false},
		{"The U.S.", "US", 1, 1, false},
		{"5.3", "3.5", 0, 0, false},
		{"-5", "5", 0, 0, true},
		{"7 May, 2023", "7-May-2023", 1, 1, true},
		{"在北京", "北京", 0, 0.8, true},
	} {
		if exact, f1, has := Exact(c.answer, c.key), F1(c.answer, c.key), Mentions(c.answer, c.key); exact != c.exact || f1 != c.f1 || has != c.has {
			t.Errorf("%q for %q: exact %v, F1 %v, mentioned %v", c.answer, c.key, exact, f1, has)
		}
	}
}

func TestAJudgesDenialIsNeverTakenForApproval(t *testing.T) {
	for text, want := range map[string][2]bool{
		"Yes, no doubt.": {true, true}, "Correct.": {true, true}, "On balance I would say yes, it does.": {true, true},
		"No.": {false, true}, "Not true.": {false, true}, "The reply isn't correct.": {false, true},
		"False. The right answer is yes.": {false, true}, "True, there is no difference here.": {true, true},
		"Correct: Oslo. Given: Turin. Verdict: no":         {false, true},
		"The correct answer is Oslo, and this says Turin.": {false, false}, "Perhaps.": {false, false},
	} {
		if right, decided := Verdict(text); [2]bool{right, decided} != want {
			t.Errorf("%q: %v, %v", text, right, decided)
		}
	}
}
