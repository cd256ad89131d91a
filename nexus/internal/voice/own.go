// Package voice works out, for a message in English, which words its speaker
// puts forward as true, whom they are about, and whether they take something back.
package voice

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
)

var (
	// setApart matches what a mail program or Markdown marks as another's words.
	setApart  = regexp.MustCompile("(?is)```.*?(?:```|$)|(?m:^[ \t]*>[^\n]*)|(?:\\b(?:forwarded|original) message\\b|(?m:^\\W*(?:fwd?|forwarded)\\b)).*")
	quotation = regexp.MustCompile(`"[^"]*(?:"|$)|“[^”]*(?:”|$)|„[^“”]*[“”]|«[^»]*»|(?:^|\s)['‘](?:[^'’]|['’]\pL)+['’]`)

	// relaying words hand on the text that follows their colon.
	relaying = PhrasesOf(`sent, wrote, writes, write, written, said, says, say, texted, emailed, messaged, posted, replied, asks, asked,
		reads, forwarded, fwd, pasted, paste, copied, quote, draft, example, story, novel, essay, poem, lyrics, line, sentence, review,
		this, the following, message from, email from, text from, note from, letter from, from my, from a, from the, grammar, translation`)
	keeping = PhrasesOf("remember, note this, know this, get this, keep in mind, should have said, meant to say, this is, this morning, this week, this year")
	// editing words ask for work on the text that follows them.
	editing = regexp.MustCompile(`(?i)\b(?:translate|proofread|rewrite|rephrase|reword|paraphrase|summari[sz]e|spellcheck|how (?:do|would) (?:you|i) say|role-?play|pretend)\b`)
	orders  = text.SetOf("please pls you u and now just also to me can could ok")

	firstPerson = text.SetOf("i i'm im i've ive i'll i'd my me we we're we've our")
	sarcasm     = PhrasesOf("said no one, said nobody, yeah right, oh great, oh good, oh joy, oh wonderful, oh brilliant, oh lovely, oh fantastic, oh perfect, / s, as if")
	jokes       = PhrasesOf("kidding, joking, jk, j/k, just a joke, was a joke, just messing, only messing")
)

// Own returns a message without what its speaker only passes on: quoted, pasted and forwarded
// words, and a text to be translated or edited. A title in quotation marks stays, without them.
func Own(message string) string {
	// The patterns are slow, and few messages have what they need.
	lower := strings.ToLower(message)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	if has("```", ">", "fw", "forwarded", "original") {
		message = setApart.ReplaceAllString(message, "\n")
	}
	if strings.ContainsAny(message, `"“„«‘`) || strings.Count(message, "'")+strings.Count(message, "’") > 1 {
		message = quotation.ReplaceAllStringFunc(message, titleOrNothing)
	}
	if has("translate", "proofread", "rewrite", "phrase", "reword", "summari", "spellcheck", " say", "role", "pretend") {
		message = beforeEditing(message)
	}
	ws, start := text.Split(message), 0
	for i, w := range ws {
		lead := ws[start:i]
		if (w.Text == ":" || w.Text == "\n" && pointsBelow(lead)) && relaying.In(lead) && !keeping.In(lead) {
			return message[:w.Start]
		}
		if w.EndsSentence() && !Abbreviates(ws, i) || w.Text == ":" {
			start = i + 1
		}
	}
	return message
}

func titleOrNothing(quoted string) string {
	inner := strings.Trim(quoted, "\"“”„«»'‘’ \t\n")
	ws := text.Split(inner)
	if len(ws) > 5 || slices.ContainsFunc(ws, func(w text.Word) bool { return firstPerson[w.Text] || verbal(w.Text) }) {
		return "\n"
	}
	return quoted[:len(quoted)-len(strings.TrimLeft(quoted, " \t\n"))] + inner
}

func beforeEditing(message string) string {
	for _, found := range editing.FindAllStringIndex(message, -1) {
		// "I translate contracts" asks for nothing.
		if before := text.Split(message[max(0, found[0]-24):found[0]]); len(before) == 0 || before[len(before)-1].Mark() || orders[before[len(before)-1].Text] {
			return message[:found[0]]
		}
	}
	return message
}

func pointsBelow(line []text.Word) bool {
	return len(line) > 0 && slices.Contains([]string{"this", "following", "wrote", "below"}, line[len(line)-1].Text)
}

// Meant is Own, less what the speaker marks as a joke or as sarcasm.
func Meant(message string) string { return Earnest(Own(message)) }

// Earnest is Meant for a message that has been through Own.
func Earnest(message string) string {
	ws := text.Split(message)
	if sarcasm.In(ws) {
		return ""
	}
	for i := len(ws) - 1; i >= 0; i-- {
		if n := jokes.At(ws, i); n > 0 && (i == 0 || !negations[ws[i-1].Text]) {
			return message[ws[i+n-1].End:]
		}
	}
	return message
}

// Phrases are runs of words, by their first.
type Phrases map[string][][]string

// PhrasesOf reads a list with commas between its phrases.
func PhrasesOf(list string) Phrases {
	p := Phrases{}
	for phrase := range strings.SplitSeq(list, ",") {
		words := strings.Fields(phrase)
		p[words[0]] = append(p[words[0]], words)
	}
	return p
}

// At returns the length of a phrase that starts at word i, or 0 if none does.
func (p Phrases) At(ws []text.Word, i int) int {
	for _, phrase := range p[ws[i].Text] {
		if slices.EqualFunc(phrase, ws[i:min(len(ws), i+len(phrase))], func(word string, w text.Word) bool { return word == w.Text }) {
			return len(phrase)
		}
	}
	return 0
}

// In reports whether some words hold any of the phrases.
func (p Phrases) In(ws []text.Word) bool {
	for i := range ws {
		if p.At(ws, i) > 0 {
			return true
		}
	}
	return false
}
