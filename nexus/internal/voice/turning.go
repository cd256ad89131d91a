package voice

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/text"
)

// Turning says in which ways a message may go back on something said before.
type Turning struct {
	Corrects bool // it says that its speaker was wrong, or was joking
	Retracts bool // it takes back the last thing said, whole: "just kidding", "no I don't"
	Demurs   bool // it opens as a correction might: "no", "wait", "sorry"
	Changes  bool // it says that something has begun, ended or become different
	Denies   bool
	Dislikes bool
	Refers   bool // it speaks of "it" or "them", and so may go on from the turn before
	Narrates bool // it tells of something that happened
}

var (
	correcting = PhrasesOf(`typo, correction, i meant, meant to, misspoke, mistake, my bad, wrong, misread, mixed, muddled, confused, scratch that,
		ignore that, ignore what, forget that, forget what, never mind, nevermind, should be, should have been, should've been, should read, make that,
		oops, whoops, kidding, joking, jk, j/k, joke, lied, a lie, not true, untrue, made that up, made it up, take that back, take it back,
		not really, turns out, turned out, messing, teasing, sike, autocorrect, other way round, other way around, disregard, rather`)
	demurring = PhrasesOf("sorry, no, nope, nah, wait, actually, hang on, hold on, haha, lol, ah, oh, um, er, erm, hmm, well, ok, i mean, or, *")
	changing  = PhrasesOf(`now, nowadays, these days, anymore, any more, no longer, no more, instead, new, current, currently, finally, officially, used to,
		former, ex, old one, actually, after all, moved, moving, relocated, switched, switching, migrated, shifted, rebooked, rearranged, no more, swapped, changed, change, replaced, traded, upgraded, transferred, promoted,
		quit, left, leaving, resigned, retired, fired, sacked, laid off, let go, redundant, notice, last day, first day, started, starting, joined, became, turned,
		stopped, gave up, given up, give up, gave away, got rid, rid of, sold, lost, stolen, gone, died, dead, passed away, put down, rehomed, broke up, split up,
		divorced, separated, cancelled, canceled, postponed, rescheduled, pushed, delayed, brought forward, called off, dropped, ditched, closed, shut, ended,
		finished, expired, graduated, me off, gone off, went off, outgrown, grown out, back to, back on, took up, taken up`)
	disliking  = PhrasesOf("hate, loathe, detest, dislike, sick of, tired of, fed up, me sick, awful, disgusting, vile, revolting, unbearable, horrible, gross")
	referring  = PhrasesOf("it, it's, them, that, the stuff")
	bareDenial = regexp.MustCompile(`^(?:\W*(?:haha|lol|no|nah|nope|ok|actually|well)\b)+\W*(?:i (?:don'?t|haven'?t|can'?t|do not)|i'?m not|not really)(?: really)?\s*(?:[,.!]|$)`)
	negations  = text.SetOf(`no not never none neither nor cannot cant dont doesnt didnt isnt arent havent hasnt wont without
		can't don't doesn't didn't isn't aren't haven't hasn't won't wasn't weren't`)
)

// TurningOf reads a message's Own words. A question goes back on nothing, and words in another language may change anything.
func TurningOf(own string) (t Turning) {
	var ws []text.Word
	for _, sentence := range sentences(own) {
		if !asks(sentence) {
			ws = append(ws, sentence...)
		}
	}
	if len(ws) == 0 {
		return t
	}
	return Turning{
		Corrects: correcting.In(ws), Retracts: jokes.In(ws) && !slices.ContainsFunc(ws, func(w text.Word) bool { return w.Text == "not" }) || bareDenial.MatchString(text.Lower(own)), Changes: changing.In(ws) || foreign(ws), Demurs: demurring.At(ws, 0) > 0 || ws[len(ws)-1].Text == "*",
		Denies:   slices.ContainsFunc(ws, func(w text.Word) bool { return negations[w.Text] }),
		Dislikes: disliking.In(ws), Refers: referring.In(ws),
		Narrates: slices.ContainsFunc(ws, func(w text.Word) bool { return pastTense(w.Text) }),
	}
}

var (
	auxiliaries = text.SetOf("am is are was were has have had do does did can could will would should might may must")
	notVerbs    = text.SetOf("children people men women feet teeth mice wives favourite favourites colour colours goes")
	askers      = text.SetOf("what what's whats where who whom whose why how which do does did is are can could would should")
)

// foreignWords are among the commonest of Spanish, Portuguese, French, Italian, German and Dutch, and rare in English.
var foreignWords = text.SetOf(`y en el la los las de del que soy mi se es un una como por para con pero eu não em um uma meu je j'ai j'habite suis et le les une est pas mon
	à il di che sono non ich und ist nicht ein eine mein meine der das bin ik het een niet`)

func foreign(ws []text.Word) bool {
	english, other := 0, 0
	for _, w := range ws {
		if first, _ := utf8.DecodeRuneInString(w.Text); foreignWords[w.Text] && !w.Capital || !w.Mark() && first > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, first) {
			other++
		} else if word, _, _ := strings.Cut(w.Text, "'"); text.Function(word) && word != "a" && word != "me" {
			english++
		}
	}
	return other > english
}

func pastTense(word string) bool {
	return text.Base(word) != word && !notVerbs[word] || len(word) > 3 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
}

func verbal(word string) bool {
	return auxiliaries[word] || word == "lives" || word == "works" || strings.HasSuffix(word, "n't")
}

// asks reports whether a sentence is a question from its first word to its last.
func asks(sentence []text.Word) bool {
	comma := slices.ContainsFunc(sentence, func(w text.Word) bool { return w.Text == "," })
	return askers[sentence[0].Text] || sentence[len(sentence)-1].Text == "?" && !comma
}
