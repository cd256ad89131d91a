package voice

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
)

// A Passage is what a speaker states, in the third person, so that it can be read apart from its conversation.
type Passage struct {
	Text    string
	Clauses []Clause
}

// A Clause is a run of words with one subject.
type Clause struct {
	Text   string
	Start  int // its first byte in the Passage
	Words  []text.Word
	About  Person
	Unsure bool // it is a supposition, a wish, a plan or hearsay
	Former bool // it says what used to be so
}

// A Person is whom a clause is about: the speaker, or someone known by a name, a role, or both.
type Person struct {
	Speaker bool
	Name    string
	Role    string // such as "brother"
}

// Roles are the words for the people and animals in someone's life.
var Roles = text.SetOf(`wife husband partner girlfriend boyfriend bf gf fiance fiancee spouse ex mother mom mum father dad parents sister brother twin
	son daughter kid child baby aunt auntie uncle cousin niece nephew grandmother grandma gran granny nan grandfather grandpa grandad grandson granddaughter
	stepmother stepfather stepson stepdaughter mother-in-law father-in-law sister-in-law brother-in-law friend mate buddy pal colleague coworker co-worker
	boss manager client customer student pupil patient neighbour neighbor roommate flatmate housemate landlord landlady doctor dentist teacher dog cat`)

var (
	elsewhere = text.SetOf("across next down up upstairs downstairs opposite over from of on")
	joiners   = text.SetOf("but so because though although while whereas")
	// supposing words put their whole sentence in doubt, and hedging words the rest of it.
	supposing = PhrasesOf("if, unless, suppose, imagine, one day, some day, someday, who knows, we'll see, apparently, supposedly, allegedly, nonsense, rumour, rumor, not sure")
	hedging   = PhrasesOf(`maybe, perhaps, probably, possibly, might, may be, would, could, id, will, wish, wishes, hope, hopes, hoping, hopefully, want, wants, wanna,
		gonna, going to, plan, plans, planning, think, thinks, thinking, thought, considering, tempted, dream, dreams, dreamt, dreamed, guess, guesses, reckon, reckons,
		believe, believes, assume, assumes, heard, said, says, told, claims, applied, applying, almost, nearly, pretend, pretends`)
	asides    = PhrasesOf("if you, if u, if that helps, if it helps")
	formerly  = PhrasesOf("used to, formerly, long ago, back then, as a kid, as a child")
	was       = PhrasesOf("was, were")
	stillSo   = PhrasesOf("born, since, is, has, are, have, diagnosed, raised")
	strangers = text.SetOf("he she he's she's hes shes his her someone somebody")
)

// Refers reports whether a clause speaks of someone or something that it does not name.
func (c Clause) Refers() bool {
	return referring.In(c.Words) || slices.ContainsFunc(c.Words, func(w text.Word) bool { return strangers[w.Text] })
}

// PassageOf rewrites what a speaker Meant, without its questions.
func PassageOf(meant, speaker string) Passage {
	var kept []string
	if foreign(text.Split(meant)) {
		return Passage{}
	}
	for _, sentence := range sentences(meant) {
		if last := sentence[len(sentence)-1]; !asks(sentence) {
			kept = append(kept, strings.TrimSpace(meant[sentence[0].Start:last.End]))
			if !last.Mark() || last.Text == "\n" {
				kept[len(kept)-1] += "."
			}
		}
	}
	p := Passage{Text: text.OneLine(ThirdPerson(strings.Join(kept, " "), speaker))}
	s := subjects{text: p.Text, speaker: text.Split(speaker), about: Person{Speaker: true}}
	for _, sentence := range sentences(p.Text) {
		unsure, former, start := supposes(sentence, s.speaker), false, 0
		for i := 0; i <= len(sentence); i++ {
			if i < len(sentence) && !s.breaksAt(sentence, i) {
				continue
			}
			if ws := sentence[start:i]; len(ws) > 0 {
				unsure = unsure || hedging.In(ws)
				former = formerly.In(ws) || !changing.In(ws) && (former && sentence[start-1].Text != "but" && !slices.ContainsFunc(ws, present) || was.In(ws) && !stillSo.In(ws))
				p.Clauses = append(p.Clauses, Clause{
					Text: p.Text[ws[0].Start:ws[len(ws)-1].End], Start: ws[0].Start, Words: ws,
					About: s.read(ws), Unsure: unsure || sentence[len(sentence)-1].Text == "?" && i >= len(sentence)-1, Former: former,
				})
			}
			start = i + 1
		}
	}
	return p
}

func present(w text.Word) bool { return w.Text == "is" || w.Text == "has" }

func supposes(sentence, speaker []text.Word) bool {
	for i := range sentence {
		honest := slices.ContainsFunc(sentence[i:min(len(sentence), i+len(speaker)+4)], func(w text.Word) bool { return w.Text == "honest" })
		if supposing.At(sentence, i) > 0 && asides.At(sentence, i) == 0 && !honest {
			return true
		}
	}
	return false
}

// A Phrase is some words of a Clause.
type Phrase struct {
	Clause
	Before, After []text.Word // the rest of the Clause
}

// Find returns a phrase of the passage, if it lies within one clause. A comma in a date or an address does not part it.
func (p Passage) Find(phrase string) (found Phrase, ok bool) {
	at := strings.Index(p.Text, phrase)
	for _, c := range slices.Backward(p.Clauses) {
		if at < 0 || c.Start > at {
			continue
		}
		found.Clause = c
		for _, w := range c.Words {
			if w.End <= at {
				found.Before = append(found.Before, w)
			} else if w.Start >= at+len(phrase) {
				found.After = append(found.After, w)
			}
		}
		beyond := text.Split(p.Text[min(at+len(phrase), c.Start+len(c.Text)) : at+len(phrase)])
		return found, !slices.ContainsFunc(beyond, func(w text.Word) bool { return w.Text != "," && !w.Capital && strings.Trim(w.Text, "0123456789") != "" })
	}
	return found, false
}

var (
	leaving = PhrasesOf(`quit, left, leaving, cancelled, canceled, sold, rid of, off, ditched, dropped, stopped, gave up, given up, give up, gave, lost, notice at,
		instead of, rather than, traded, swapped, replaced, finished, out of, former, old, ex`)
	departing = PhrasesOf("retired, left, closed, shut, died, passed away, emigrated, resigned, quit, gone, anymore, any more, no more, fell through, cancelled, stolen")
	ending    = PhrasesOf("quit, sold, rid of, gave up, given up, give up, gave away, stopped, sacked from, fired from, resigned from, no more")
	moving    = PhrasesOf("moved, switched, changed, transferred, migrated, pushed, went, upgraded")
)

// Ended reports whether the clause says in so many words that its subject no longer has or does what the phrase names.
func (p Phrase) Ended() bool {
	near := p.Before[max(0, len(p.Before)-3):]
	given := len(p.After) > 0 && (p.After[0].Text == "to" || p.After[0].Text == "away") && slices.ContainsFunc(near, func(w text.Word) bool { return w.Text == "gave" })
	return !p.Unsure && (given || ending.In(near)) && (Denials(p.Before) == 0 || near[0].Text == "no")
}

// Gone reports whether the clause says that what the phrase names has been left, or is over.
func (p Phrase) Gone() bool {
	near := p.Before[max(0, len(p.Before)-3):]
	onward := slices.ContainsFunc(near, func(w text.Word) bool {
		return w.Text == "to" || w.Text == "onto" || w.Text == "for" || w.Text == "and"
	})
	from := len(near) > 0 && near[len(near)-1].Text == "from" && moving.In(p.Before)
	return from || leaving.In(near) && !onward || departing.In(p.After[:min(len(p.After), 3)])
}

// Denials counts the words of denial.
func Denials(ws []text.Word) (n int) {
	for _, w := range ws {
		if negations[w.Text] {
			n++
		}
	}
	return n
}

// subjects follows who is being spoken of from clause to clause.
type subjects struct {
	text         string
	speaker      []text.Word
	about, other Person // other is whom "he" or "she" means
}

func (s *subjects) breaksAt(ws []text.Word, i int) bool {
	w := ws[i]
	if w.Text == "and" && i+2 < len(ws) { // before a new subject, but not in "Ana and Bo live"
		next := ws[i+1]
		return i > 2 && (strangers[next.Text] || s.speakerAt(ws, i+1) > 0 || next.Capital && verbal(ws[i+2].Text))
	}
	return joiners[w.Text] || w.EndsSentence() && i == len(ws)-1 || len(w.Text) <= 3 && strings.Trim(w.Text, ",;:—–-") == ""
}

// speakerAt returns the length of the speaker's name, if it stands at word i.
func (s *subjects) speakerAt(ws []text.Word, i int) int {
	same := func(name, w text.Word) bool { return name.Text == strings.TrimSuffix(w.Text, "'s") }
	if slices.EqualFunc(s.speaker, ws[i:min(len(ws), i+len(s.speaker))], same) {
		return len(s.speaker)
	}
	return 0
}

// read finds the subject of a clause. One that names none goes on with the last.
func (s *subjects) read(ws []text.Word) Person {
	for i, w := range ws {
		if n := s.speakerAt(ws, i); n > 0 {
			s.about = Person{Speaker: true}
			if strings.HasSuffix(ws[i+n-1].Text, "'s") {
				s.possessed(ws[i+n:])
			} else if role := slices.IndexFunc(ws[i+n:], func(w text.Word) bool { return Roles[w.Text] }); role >= 0 {
				s.other = Person{Role: ws[i+n+role].Text} // "has a dog, and he is old"
			}
			break
		}
		if strangers[w.Text] {
			s.about = s.other
			break
		}
		if name := s.nameAt(ws, i); name != "" && (i+1 == len(ws) || s.acts(ws, i)) && len(ws) > 1 {
			s.about = Person{Name: name}
			s.other = s.about
			if strings.HasSuffix(w.Text, "'s") {
				s.possessed(ws[i+1:])
			}
			break
		}
		if Roles[strings.TrimSuffix(w.Text, "'s")] && i < 3 { // "a friend lives there"
			if s.possessed(ws[i:]); i+1 < len(ws) && elsewhere[ws[i+1].Text] { // "the dog across the road" is nobody's
				s.about, s.other = Person{}, Person{}
			}
			break
		}
		if !text.Stop(w.Text) && !adverbs[w.Text] && !w.Mark() && demurring.At(ws, i) == 0 {
			break
		}
	}
	return s.about
}

// possessed makes the subject a person, if the words after a possessive name one: "old friend Bo".
func (s *subjects) possessed(ws []text.Word) {
	for i, w := range ws[:min(len(ws), 3)] {
		role := strings.TrimSuffix(w.Text, "'s")
		name := s.nameAt(ws, i+1)
		switch {
		case text.Function(w.Text):
			return
		case Roles[role] || Roles[strings.TrimSuffix(role, "s")] || name != "" && !w.Capital && !pastTense(role) && s.acts(ws, i+1):
			s.about = Person{Role: role, Name: name}
			s.other = s.about
			return
		}
	}
}

func (s *subjects) nameAt(ws []text.Word, i int) string {
	if i >= len(ws) || !ws[i].Capital || text.Stop(strings.TrimSuffix(ws[i].Text, "'s")) || pastTense(ws[i].Text) || adverbs[ws[i].Text] || demurring.At(ws, i) > 0 {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(s.text[ws[i].Start:ws[i].End], "'s"), "’s")
}

// acts reports whether the name at word i is a subject or an owner, and so no mere first word of a sentence.
func (s *subjects) acts(ws []text.Word, i int) bool {
	if i+2 < len(ws) && ws[i+1].Text == "and" && s.speakerAt(ws, i+2) == 0 {
		return true
	}
	for i+1 < len(ws) && (ws[i+1].Capital || ws[i+1].Text == "and" || adverbs[ws[i+1].Text]) && !strings.HasSuffix(ws[i].Text, "'s") {
		i++
	}
	if strings.HasSuffix(ws[i].Text, "'s") {
		return true
	}
	if i+1 == len(ws) {
		return false
	}
	next := ws[i+1].Text
	return verbal(next) || pastTense(next) || strings.HasSuffix(next, "s") && !text.Function(strings.TrimSuffix(next, "'s"))
}
