package mind

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/stem"
	"github.com/orrery/orrery/sim/internal/prose"
)

var (
	greetings = prose.SetOf("hello hi hey greetings")
	pastWords = prose.SetOf("before previously formerly earlier originally used previous former")
	// functionWords carry no topic. Negations are left out, since they do.
	functionWords = prose.SetOf(`a an the this that these those some any i me my mine myself you your yours we us our he him his she her
		it its they them their am is are was were be been being do does did done have has had will would shall should can could may
		might must to of in on at for from by with about into as and or but if so then than there here now just please kindly also
		again too very s t d ll m re ve tell say said know remember recall remind currently today still ok okay thanks thank
		what who whom whose where when why how which before previously formerly earlier originally used previous former`)
)

// sentence is a message, taken apart.
type sentence struct {
	text    string
	words   []string // in lower case
	terms   []string // the stems of those that carry its topic
	names   []string // the stems of those capitalised in mid-sentence
	openers []string // the stem of each clause's first word, where a command has its verb

	prose.Mood
	greets, past bool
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
	s := sentence{text: text, words: prose.Words(text)}
	s.Mood, s.greets = prose.MoodOf(text, s.words), len(s.words) > 0 && greetings[s.words[0]]
	return s
}

// study finds what the sentence is about, which matters only to an answer or a tool.
func (s *sentence) study() {
	s.terms = termsOf(s.text)
	for clause := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return strings.ContainsRune(".!?,;:\n", r) }) {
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
	s.past = slices.ContainsFunc(s.words, func(w string) bool { return pastWords[w] })
}

func (s *sentence) has(phrase string) bool { return containsPhrase(s.words, phrase) }

func containsPhrase(words []string, phrase string) bool {
	return prose.HasRun(words, prose.Words(phrase))
}

// share is how much of a is in b, from 0 to 1.
func share(a, b []string) float64 { return float64(prose.Among(a, b)) / float64(max(1, len(a))) }
