package mind

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/stem"
	"github.com/orrery/orrery/sim/internal/prose"
)

var (
	questionWords = prose.SetOf("what who whom whose where when why how which")
	greetings     = prose.SetOf("hello hi hey greetings")
	pastWords     = prose.SetOf("before previously formerly earlier originally used previous former")
	// functionWords carry no topic. Negations are left out, since they do.
	functionWords = prose.SetOf(`a an the this that these those some any i me my mine myself you your yours we us our he him his she her
		it its they them their am is are was were be been being do does did done have has had will would shall should can could may
		might must to of in on at for from by with about into as and or but if so then than there here now just please kindly also
		again too very s t d ll m re ve tell say said know remember recall remind currently today still ok okay thanks thank
		what who whom whose where when why how which before previously formerly earlier originally used previous former`)
	wishPhrases = []string{
		"please", "kindly", "can you", "could you", "would you", "will you", "i need", "we need", "i want you",
		"i d like", "i would like", "your task", "your job", "time to", "let s", "make sure", "go ahead",
	}
)

// sentence is a message, taken apart.
type sentence struct {
	text    string
	words   []string // in lower case
	terms   []string // the stems of those that carry its topic
	names   []string // the stems of those capitalised in mid-sentence
	openers []string // the stem of each clause's first word, where a command has its verb

	asks, wishes, greets, past bool
}

func termsOf(text string) (terms []string) {
	for _, word := range prose.Words(text) {
		if !functionWords[word] {
			terms = append(terms, stem.Of(word))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func parse(text string) sentence {
	s := sentence{text: text, words: prose.Words(text), terms: termsOf(text), asks: strings.ContainsAny(text, "?？؟")}
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(".!?,;:\n", r) }) {
		opened := false
		for i, word := range prose.AsWritten(clause) {
			lower := strings.ToLower(word)
			if !opened && lower != "now" && lower != "then" {
				s.openers, opened = append(s.openers, stem.Of(lower)), true
			}
			if i > 0 && lower != word && !functionWords[lower] {
				s.names = append(s.names, stem.Of(lower))
			}
		}
	}
	if len(s.words) > 0 {
		s.asks = s.asks || questionWords[s.words[0]] && !strings.ContainsAny(text, ".!") || s.has("tell me") || s.has("remind me")
		s.greets = greetings[s.words[0]]
	}
	// "Could you tell me where…" is a question, however politely put.
	s.wishes = slices.ContainsFunc(wishPhrases, s.has) && !(s.asks && slices.ContainsFunc(s.words, func(w string) bool { return questionWords[w] }))
	// "Please remember that…" tells something, and wants nothing done.
	s.wishes = s.wishes && !slices.ContainsFunc([]string{"remember", "note that", "keep in mind"}, s.has)
	s.past = slices.ContainsFunc(s.words, func(w string) bool { return pastWords[w] })
	return s
}

func (s *sentence) has(phrase string) bool { return containsPhrase(s.words, phrase) }

func containsPhrase(words []string, phrase string) bool {
	want := prose.Words(phrase)
	for i := 0; len(want) > 0 && i+len(want) <= len(words); i++ {
		if slices.Equal(words[i:i+len(want)], want) {
			return true
		}
	}
	return false
}

// share is how much of a is in b, from 0 to 1.
func share(a, b []string) float64 { return float64(prose.Among(a, b)) / float64(max(1, len(a))) }
