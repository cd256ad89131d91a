package question

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/voice"
)

var places = text.SetOf("lives_in lived_in comes_from born_in works_at worked_at studies located_in visited")

// Fit says how a belief bears on a question.
type Fit int

// The degrees of fit.
const (
	Unrelated Fit = iota
	Fills         // it supplies what the question leaves open
	Settles       // the question states all of it, and asks whether it is so
)

// Judge says how a triple bears on the question. Every content word of the
// question must be accounted for.
func (q Question) Judge(subject, predicate, object string) Fit {
	subjectTerms, objectTerms := text.Stems(subject), withKinds(text.Stems(object))
	known := slices.Concat(subjectTerms, objectTerms, cuesOf(predicate))
	inSubject, inObject := overlap(subjectTerms, q.Terms), overlap(objectTerms, q.Terms)
	cued := q.Cues(predicate)
	// The question names the very attribute that the subject is: "Ila's shoe size", "Ila banks with".
	attribute := (predicate == claims.Open || predicate == "equals") && len(subjectTerms) > 1 && inSubject == len(subjectTerms)
	qualifies := inObject > 0 && len(head(object)) > 0 && overlap(head(object), q.Terms) == 0
	switch {
	case overlap(q.Terms, known) < len(q.Terms), inSubject+inObject == 0:
	case overlap(q.subject, subjectTerms) < len(q.subject) && (cued || inSubject == 0 && q.Word == ""):
		// "Whom does Ila like?" is not answered by "Bo likes Ila".
	case inSubject > 0 && inSubject < len(subjectTerms) && strings.Contains(subject, "'s ") && overlap(q.Terms, subjectTerms[1:]) == 0 && cued:
		// Nor is "Where does Ila live?" by "Ila's brother lives in Rome".
	case len(q.Topic()) > 0 && inSubject > 0 && slices.ContainsFunc(text.Words(subject), func(word string) bool { return voice.Roles[word] && !q.Whole(word) }):
		// Nor "What is Ila's blood type?" by that of Ila's father.
	case inObject > 0 && q.signs != signsOf(subject+" "+object), qualifies && (predicate == "has" || predicate == "owns"):
	case (predicate == "lived_in" || predicate == "worked_at") && cued && !q.Past && !q.Before:
	case q.Word == "who" && q.Roles != nil && len(q.Topic()) == len(q.Roles) && !cued && predicate != "named" && predicate != "equals" && predicate != claims.Open:
		// "Who is Ila's brother?" asks for his name, and not for where he lives.
	case attribute && q.Word != "" && q.Word != "why":
		return Fills
	case q.having && !cued && !attribute:
	case q.wantsFrom && predicate != "comes_from" && predicate != "born_in":
	case q.Word == "where" && predicate != "located_in" && (!places[predicate] || !cued && !q.wantsFrom):
	case q.Word == "when" && inObject == 0 && !cued && predicate != "scheduled_for" && predicate != "equals":
	case q.Word == "when" && predicate == "born_in":
	case q.Word == "why" || q.Word == "how" && predicate != "aged" && predicate != "has":
	case inSubject > 0 && inObject > 0 && q.Word == "":
		return Settles
	default:
		return Fills
	}
	return Unrelated
}

// head returns the term that says what a phrase is: "book" for "lots of kids' books", and "cat" for "a cat named Milo".
func head(phrase string) []string {
	ws := text.Split(phrase)
	if end := slices.IndexFunc(ws, func(w text.Word) bool { return w.Text == "named" || w.Text == "called" }); end > 0 {
		ws = ws[:end]
	}
	if len(ws) == 0 || ws[len(ws)-1].Capital {
		return nil // a name goes by any of its words
	}
	return withKinds(text.Stems(ws[len(ws)-1].Text))
}

// Whole reports whether the question has every word of a phrase. "No green tea" does not answer "Does she like tea?".
func (q Question) Whole(phrase string) bool {
	terms := text.Stems(phrase)
	return overlap(terms, q.Terms) == len(terms)
}

// Topic returns the question's terms other than names.
func (q Question) Topic() []string {
	return slices.DeleteFunc(slices.Clone(q.Terms), func(term string) bool { return slices.Contains(q.Names, term) })
}

// Touches reports whether a text has a word of the question's topic, or one that goes with a predicate.
func (q Question) Touches(said, predicate string) bool {
	return overlap(text.Stems(said), q.Matter(predicate)) > 0
}

// Matter lists the words of the question's topic, and those that go with a predicate.
func (q Question) Matter(predicate string) []string {
	return slices.Concat(q.Topic(), cues[predicate], goesWith[predicate])
}

// Grounds reports whether a text has a word of the question's topic, or another for a predicate that the question asks for.
func (q Question) Grounds(said string) bool {
	terms, topic := text.Stems(said), q.Topic()
	for _, term := range terms {
		const root = 5 // letters that "allergy" and "allergic" share
		if slices.ContainsFunc(topic, func(asked string) bool {
			return !light[asked] && (asked == term || min(len(asked), len(term)) >= root && asked[:root] == term[:root] || slices.Contains(kinds[term], asked))
		}) {
			return true
		}
	}
	return len(topic) == 0 && !q.wantsFrom || q.wantsFrom && slices.Contains(text.Words(said), "from") || slices.ContainsFunc(claims.Predicates, func(p claims.Predicate) bool {
		return (p.Functional || p.Name == "likes") && p.Name != "named" && q.Cues(p.Name) && overlap(terms, slices.Concat(cues[p.Name], goesWith[p.Name])) > 0
	})
}

// goesWith has further words by which people tell of a predicate, though they do not ask for it by them.
var goesWith = map[string][]string{
	"lives_in": text.Stems("house flat apartment rent relocate settle keys emigrate posted"),
	"works_at": text.Stems("hired notice shift office contract join"),
	"aged":     text.Stems("turn"),
	"likes":    text.Stems("stand abide loathe detest adore"),
}

// Plain reports whether the question asks for one of Formation's predicates by its very verb, as "Where does Bo live?" does.
func (q Question) Plain() bool {
	return q.wantsFrom || slices.ContainsFunc(claims.Predicates, func(p claims.Predicate) bool {
		return p.Functional && overlap(q.Terms, text.Stems(p.Says)) > 0 && p.Name != "named"
	})
}

// light terms are in too many sentences to show that one is on a question's topic.
var light = text.SetOf(strings.Join(text.Stems("go get own name call day favourite number use make thing"), " "))

// AsksForOther reports whether the question asks for one of Formation's predicates, and this is another of them.
func (q Question) AsksForOther(predicate string) bool {
	return len(cues[predicate]) > 0 && !q.Cues(predicate) && q.Plain()
}

// About reports whether someone whom a speaker talks of can be the one whom the question is about.
func (q Question) About(who voice.Person, speaker, asker string) bool {
	bySpeaker := overlap(text.Stems(speaker), q.Terms) > 0
	switch {
	case q.Self && text.Fold(speaker) != text.Fold(asker):
		return text.Fold(who.Name) == text.Fold(asker) && who.Role == ""
	case who.Speaker:
		return true
	case overlap(text.Stems(who.Name), q.Terms) > 0:
		return true
	}
	return overlap(text.Stems(who.Role), q.Terms) > 0 || !bySpeaker && len(q.Names) == 0 && who.Role == ""
}

var (
	// incidental words leave a clause's claim as it is.
	incidental = text.SetOf(strings.Join(text.Stems(`really actually still anymore never ever even longer got own honestly btw lol haha oh yes yeah nope
		dont doesnt isnt havent cant currently`), " "))
	ceasing = voice.PhrasesOf("quit, stopped, gave up, given up, had to give up, sold, got rid of")
	owning  = text.SetOf("have has got own owns haven't hasn't havent")
)

// Settled reports whether a clause answers a question of yes or no by stating just what it asks, or
// its denial, and which. The clause must have every word of the question's topic and no other.
func (q Question) Settled(c voice.Clause, speaker string) (yes, settled bool) {
	ws, denials := c.Words, voice.Denials(c.Words)
	var said []string
	owns := false
	for i := 0; i < len(ws); i++ {
		if n := ceasing.At(ws, i); n > 0 && denials == 0 {
			denials, owns, i = 1, true, i+n-1
			continue
		}
		if base := text.Base(ws[i].Text); !q.Past && (base != ws[i].Text && base != "get" && !q.Whole(base) || pastWords[strings.TrimSuffix(base, "n't")]) {
			return false, false
		}
		said, owns = append(said, text.Stems(ws[i].Text)...), owns || owning[ws[i].Text]
	}
	topic := slices.DeleteFunc(q.Topic(), func(term string) bool { return incidental[term] })
	known := slices.Concat(q.Terms, text.Stems(speaker+" "+c.About.Name+" "+c.About.Role))
	extra := slices.ContainsFunc(said, func(term string) bool { return !slices.Contains(known, term) && !incidental[term] })
	names := slices.Concat(said, text.Stems(speaker+" "+c.About.Name))
	if extra || len(topic) == 0 && len(q.Names) < 2 || overlap(topic, slices.Concat(said, text.Stems(c.About.Role))) < len(topic) || overlap(q.Names, names) < len(q.Names) ||
		(q.having || slices.Contains(q.Terms, "own")) && !owns || q.signs != signsOf(c.Text) || denials > 1 || q.negations > 0 ||
		overlap(q.subject, text.Stems(c.About.Name+" "+c.About.Role)) == 0 && overlap(q.subject, text.Stems(speaker)) < len(q.subject) {
		return false, false
	}
	return denials == 0, true
}

// Statement turns a question of yes or no into what it asks about: "Can Bo swim?" into "Bo can swim".
func (q Question) Statement() string {
	words := strings.Fields(strings.TrimRight(q.InThirdPerson, "?!. "))
	if len(words) < 3 || !Inverts(strings.ToLower(words[0])) {
		return strings.Join(words, " ")
	}
	end := 2
	for end < len(words)-1 && (strings.HasSuffix(words[end-1], "'s") || strings.EqualFold(words[end-1], "the")) {
		end++
	}
	return strings.Join(slices.Concat(words[1:end], []string{strings.ToLower(words[0])}, words[end:]), " ")
}

// Holds reports whether a text has every word of the question's topic.
func (q Question) Holds(said string) bool {
	topic := q.Topic()
	return len(topic) > 0 && overlap(topic, text.Stems(said)) == len(topic)
}

// tellsOfOther reports whether a text has a word for one of Formation's predicates that the question does not ask for.
func (q Question) tellsOfOther(said string) bool {
	terms := text.Stems(said)
	return slices.ContainsFunc(claims.Predicates, func(p claims.Predicate) bool {
		return places[p.Name] && p.Functional && !q.Cues(p.Name) && (overlap(terms, cues[p.Name]) > 0 || OnlyTellsOf(said, p.Name))
	})
}

// Complement reports whether two of Formation's predicates answer one question side by side, as a trade and an employer do.
func Complement(a, b string) bool { return a != b && overlap(cues[a], cues[b]) > 0 }

// OnlyTellsOf reports whether a text has a word for a predicate that could be of no other. One may move house, or move to another firm.
func OnlyTellsOf(said, predicate string) bool {
	terms := slices.DeleteFunc(text.Stems(said), func(term string) bool { return loose[term] })
	return overlap(terms, slices.Concat(cues[predicate], goesWith[predicate])) > 0
}

var loose = text.SetOf(strings.Join(text.Stems("move stay based settle posted relocate"), " "))
