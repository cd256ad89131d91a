package mind

import "testing"

func TestABeliefThatMayHaveBeenOvertakenIsStillSaid(t *testing.T) {
	belief := func(text, from, status string) Item {
		return Item{Kind: Belief, Text: text, From: from, Status: status, Via: "nexus"}
	}
	later := Item{Kind: Memory, Text: "Packing boxes all day.", From: "Vi", Status: Later, Via: "nexus"}
	const asked, since = "Where does Vi live?", " Later, Vi said: Packing boxes all day."
	for want, beliefs := range map[string][]Item{
		"I am not sure, since that may have changed. Vi lives in Perth, according to Vi.": {belief("Vi lives in Perth", "Vi", "uncertain")},
		"That is contested. Vi lives in Perth, according to Vi. Vi lives in Hull, according to Bo.": {
			belief("Vi lives in Perth", "Vi", "contested"), belief("Vi lives in Hull", "Bo", "contested"),
		},
		"Vi lives in Scotland. Vi lives in Britain. This may have changed: Vi lives in Perth, according to Vi.": {
			belief("Vi lives in Scotland", "Vi", "accepted"), belief("Vi lives in Britain", "Vi", "accepted"), belief("Vi lives in Perth", "Vi", "uncertain"),
		},
	} {
		b := &Briefing{Awareness: append(beliefs, later), Events: []Event{{Text: asked}}}
		if got := believed(b, new(parse(asked))); got != want+since {
			t.Errorf("got  %q\nwant %q", got, want+since)
		}
	}
}
