package cell

import (
	"regexp"
	"slices"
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

const (
	longestStamp = 200 // in bytes
	mostWords    = 10
)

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
	if t := (iso{}); t.read(text) {
		return t.stamp(), true
	} else if len(text) > longestStamp || !strings.ContainsFunc(text, unicode.IsDigit) {
		return s, false
	}
	if whole, _, _ := strings.Cut(text, "."); len(whole) > 8 && Digits(whole) && len(whole) != 12 && len(whole) != 14 {
		return s, false // a time since 1970, spared the patterns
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
	s.Clock += dayPart.clock(hour)
	return s, ok && (s.HasDate || s.HasClock) && (s.HasClock || dayPart == 0) && s.Offset.Abs() <= 18*time.Hour
}

// readRest reads the numbers and words that are left when the clock is taken out.
func (s *Stamp) readRest(text string) (dayPart period, ok bool) {
	count, words := 0, make([]string, 0, mostWords)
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
			if rest, ok := strings.CutPrefix(token, "日"); ok && rest != "" {
				token = rest
			}
			if words = append(words, token); len(words) > mostWords {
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
	dayPart, start, end := findPeriod(words)
	for i, word := range words {
		if s.yearFirst = s.yearFirst || yearFirst[word]; (i < start || i >= end) && !s.readWord(word) {
			return 0, false
		}
	}
	s.HasDate = count == len(s.parts)
	return dayPart, s.HasDate || count == 0
}

func (s *Stamp) readWord(word string) bool {
	switch hours, isZone := zoneHours[word]; {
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

// YearFirst reports whether the date can only start with its year.
func (s *Stamp) YearFirst() bool {
	return s.parts[0].digits > 2 || s.yearFirst && s.parts[2].digits <= 2
}

// IsTimeOfDay reports whether a stamp has no date, or only the last days of 1899, on which spreadsheets put a bare time.
func (s *Stamp) IsTimeOfDay() bool {
	has := func(values ...int) bool {
		return slices.ContainsFunc(s.parts[:], func(p part) bool { return slices.Contains(values, p.value) })
	}
	return !s.HasDate || s.HasClock && has(1899) && has(12) && has(30, 31)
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
