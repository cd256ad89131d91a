package prose

import "testing"

func TestAShortSecretIsFoundWhereItIsQuoted(t *testing.T) {
	for _, c := range []struct{ secret, others, quotes, innocent string }{
		{"I have HIV.", "I have a cat.", "She has HIV, she said.", "I have a cat too."},
		{"It is 42.", "What is it?", "The answer was 42.", "It is late."},
		{"我有癌症", "我有一只猫", "她昨天说得了癌症了", "我有一只狗"},
		{"密码是QX7741", "密码是什么", "It was QX7741.", "密码是对的"},
		{"Ann loves Bo.", "Bo loves soup, and Ann does not.", "I heard that Ann loves Bo!", "Bo loves soup."},
	} {
		var marks Marks
		marks.Add(c.secret)
		marks.Remove(c.others)
		if !marks.In(c.quotes) || marks.In(c.innocent) {
			t.Errorf("%q: found in %q is %v, and in %q %v", c.secret, c.quotes, marks.In(c.quotes), c.innocent, marks.In(c.innocent))
		}
	}
}
