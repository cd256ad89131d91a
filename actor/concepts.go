package actor

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxConcepts is how many key words a text leaves pheromone on.
const maxConcepts = 5

// KeyWords returns the words of a text that are most likely to name its
// concepts: the longest that are not common English function words, in lower case.
// It is for the Host to call; the state holds only their handles.
func KeyWords(text string) []string {
	var words []string
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) && r != '\'' && r != '’'
	}) {
		word = strings.Trim(strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"), "'’")
		if n := utf8.RuneCountInString(word); n >= 4 && n <= 40 && !strings.ContainsAny(word, "'’") && !seen[word] && !commonWords[word] {
			words, seen[word] = append(words, word), true
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return words[:min(len(words), maxConcepts)]
}

var commonWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		about above absolutely actually after afterwards again against almost along already also although always amazing
		another anybody anyone anything anyway around awesome away back because been before behind being
		below between both came cannot come comes coming completely cool could definitely does doing done down
		during each either else enough especially even ever every everybody everyone everything exactly
		feel feels from gave gets getting give glad goes going gone gonna good great have having hello
		here herself himself however into itself just keep kind know last later less like little look looks
		made make makes making many maybe mean might more most much must myself need never next nice nobody
		none nothing often okay once only other others ourselves over perhaps please pretty probably quite rather
		really right said same seems shall should since some somebody someone something sometimes sounds
		still such sure take tell than thank thanks that their them themselves then there these they thing
		things think this those though through today together tomorrow totally toward under until upon very
		want wanted well went were what whatever when where whether which while whose will with within
		without would yeah yesterday your yours yourself`) {
		set[word] = true
	}
	return set
}()
