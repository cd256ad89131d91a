package cell

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Stamp is a date, a time of day or both, taken apart but not yet read: which of
// the date's parts is the day may be known only from other dates.
type Stamp struct {
	HasDate, HasClock, Zoned bool
	Clock                    time.Duration // since midnight, as written
	Offset                   time.Duration // from UTC, if Zoned
	Unknown                  string        // a word that was not understood
	Separator                byte          // between the date's first two parts

	parts     [3]part
	yearFirst bool
}

type part struct {
	value, digits int // a month's name has no digits
}

const longestStamp = 200 // in bytes

var (
	// The clock is taken out first. Its marks may be dots only where a date stands apart from it.
	colonClock = regexp.MustCompile(`(?:^|\D)((\d{1,2})(?::| ?h ?|[時时시] ?)(\d\d)(?:(?::| min |[分분] ?)(\d\d)(?:[.,:](\d+))?)?[分분秒초]?)(?:\D|$)`)
	dotClock   = regexp.MustCompile(`[^\d.]((\d{1,2})\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?)(?:[^\d.]|$)`)
	offset     = regexp.MustCompile(`^( ?(?:[ap]m)?) ?(?:z|utc|gmt)? ?([+-])(\d\d?):?(\d\d)?(?:\[[^\]]*\]| ?\([^)]*\)| [a-z]{3,4}\b)?`)
	// Monthly series have no day, and some programs write dates without marks.
	yearMonth = regexp.MustCompile(`^\d{4}-\d\d$`)
	compact   = regexp.MustCompile(`^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[t_ -]?([0-2]\d)([0-5]\d)([0-5]\d)?(z|[+-]\d{4})?)?$`)
	dotted    = strings.NewReplacer("a. m", "am", "p. m", "pm", "a.m", "am", "p.m", "pm", "π.μ", "πμ", "μ.μ", "μμ", "ق.ظ", "قظ", "ب.ظ", "بظ", "״", "", "ö.ö", "öö", "ö.s", "ös",
		" de. ", " am ", " du. ", " pm ") // Hungarian; without their dots, these are fillers
)

// ParseStamp takes apart a date or time in any usual spelling, digits and language.
func ParseStamp(text string) (s Stamp, ok bool) {
	if s, ok := isoStamp(text); ok || len(text) > longestStamp || !strings.ContainsFunc(text, unicode.IsDigit) {
		return s, ok
	}
	text = dotted.Replace(strings.TrimSpace(plain(text)))
	if yearMonth.MatchString(text) {
		text += "-01"
	}
	if m := compact.FindStringSubmatch(text); m != nil {
		if text = m[1] + "-" + m[2] + "-" + m[3]; m[4] != "" {
			text += strings.TrimSuffix(" "+m[4]+":"+m[5]+":"+m[6], ":") + m[7]
		}
	}
	// Starting just before a colon spares the pattern most of its work.
	skipped := text[:max(0, strings.IndexByte(text, ':')-3)]
	text = text[len(skipped):]
	at := colonClock.FindStringSubmatchIndex(text)
	if at == nil {
		at = dotClock.FindStringSubmatchIndex(text)
	}
	hour := 0
	if s.HasClock = at != nil; s.HasClock {
		group := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		minute, second := whole(group(3)), whole(group(4))
		if hour = whole(group(2)); hour > 24 || minute > 59 || second > 60 {
			return s, false
		}
		s.Clock = time.Duration(60*minute+second)*time.Second + time.Duration(whole((group(5) + "000000000")[:9]))
		before, after := text[:at[2]], text[at[3]:]
		if m := offset.FindStringSubmatch(after); m != nil {
			s.Zoned, s.Offset = true, time.Duration(60*whole(m[3])+whole(m[4]))*time.Minute
			if after = m[1] + after[len(m[0]):]; m[2] == "-" {
				s.Offset = -s.Offset
			}
		}
		text = before + " " + after
	}
	dayPart, ok := s.readRest(skipped + text)
	s.Clock += time.Duration(dayPart.hour(hour)) * time.Hour
	return s, ok && (s.HasDate || s.HasClock) && (s.HasClock || dayPart == 0) && s.Offset.Abs() <= 18*time.Hour
}

// readRest reads the numbers and words that are left when the clock is taken out.
func (s *Stamp) readRest(text string) (dayPart period, ok bool) {
	count := 0
	for text != "" {
		var token string
		var next part
		if token, text = lead(text, unicode.IsDigit); token != "" {
			if next = (part{whole(token), len(token)}); count == 0 && text != "" {
				s.Separator = text[0]
			}
		} else if token, text = lead(text, isLetter); token == "" {
			if !strings.ContainsRune(" ,./-_'’", []rune(text[:min(len(text), 4)])[0]) {
				return 0, false
			}
			_, text = lead(text, func(r rune) bool { return strings.ContainsRune(" ,./-_'’", r) })
			continue
		} else if next.value = int(months[token]); next.value == 0 {
			if !s.readWord(token, &dayPart) {
				return 0, false
			}
			continue
		}
		if count == len(s.parts) || next.digits > 4 {
			return 0, false
		}
		s.parts[count] = next
		count++
	}
	s.HasDate = count == len(s.parts)
	return dayPart, s.HasDate || count == 0
}

func (s *Stamp) readWord(word string, dayPart *period) bool {
	if rest, ok := strings.CutPrefix(word, "日"); ok && rest != "" {
		word = rest
	}
	s.yearFirst = s.yearFirst || yearFirst[word]
	hours, isZone := zoneHours[word]
	switch p := periods[word]; {
	case p != 0:
		*dayPart = p
	case isZone && !s.Zoned:
		s.Zoned, s.Offset = true, time.Duration(hours)*time.Hour
	case isZone, fillers[word], yearFirst[word]:
	case s.Unknown == "" && s.HasClock:
		s.Unknown = word
	default:
		return false
	}
	return true
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

// lead splits off the runes that a text starts with and that pass a test.
func lead(text string, test func(rune) bool) (token, rest string) {
	rest = strings.TrimLeftFunc(text, test)
	return text[:len(text)-len(rest)], rest
}

// whole reads digits that a pattern has matched; an absent part is zero.
func whole(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

// isoStamp is ParseStamp for 2025-03-01T09:00:00.5Z and its near forms, which
// long logs are made of, at a twentieth of the cost.
func isoStamp(t string) (s Stamp, ok bool) {
	const layout = "0000-00-00T00:00:00"
	if len(t) < len(layout) || t[4] != '-' || t[7] != '-' || t[10] != 'T' && t[10] != ' ' || t[13] != ':' || t[16] != ':' {
		return s, false
	}
	ok = true
	two := func(i int) int {
		a, b := t[i]-'0', t[i+1]-'0'
		ok = ok && a <= 9 && b <= 9
		return int(10*a + b)
	}
	hour, minute, second := two(11), two(14), two(17)
	s = Stamp{HasDate: true, HasClock: true, Separator: '-', parts: [3]part{{100*two(0) + two(2), 4}, {two(5), 2}, {two(8), 2}}}
	s.Clock = time.Duration(3600*hour+60*minute+second) * time.Second
	i := len(layout)
	if i+1 < len(t) && t[i] == '.' && t[i+1]-'0' <= 9 {
		i++
		for unit := time.Second / 10; i < len(t) && t[i]-'0' <= 9; i, unit = i+1, unit/10 {
			s.Clock += time.Duration(t[i]-'0') * unit
		}
	}
	switch s.Zoned = i < len(t); {
	case !s.Zoned, t[i:] == "Z":
	case len(t) == i+6 && t[i] == '+' && t[i+3] == ':':
		s.Offset = time.Duration(60*two(i+1)+two(i+4)) * time.Minute
	case len(t) == i+6 && t[i] == '-' && t[i+3] == ':':
		s.Offset = -time.Duration(60*two(i+1)+two(i+4)) * time.Minute
	default:
		ok = false
	}
	return s, ok && hour <= 24 && minute <= 59 && second <= 60 && s.Offset.Abs() <= 18*time.Hour
}

// YearFirst reports whether the date can only start with its year.
func (s *Stamp) YearFirst() bool {
	return s.parts[0].digits > 2 || s.yearFirst && s.parts[2].digits <= 2
}

// IsDate reports whether a cell is a date, with or without a time of day.
func IsDate(text string) bool {
	s, ok := ParseStamp(text)
	if !ok || !s.HasDate {
		return false
	}
	for _, order := range allOrders {
		if _, ok := s.Day(order, Recent); ok {
			return true
		}
	}
	return false
}
