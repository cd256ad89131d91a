// Package question takes a question apart, and judges whether a belief answers
// it. The judgement is strict: a belief that is merely on the same topic does not.
package question

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/dates"
	"github.com/orrery/orrery/nexus/internal/voice"
)

// Question is what a text asks.
type Question struct {
	Terms   []string // its content words, each once, the date's aside
	Names   []string // those of its terms that were written as names
	Phrases []string // the keys under which what it names may be stored
	Period  dates.Mention

	Word     string // "where", "when", "who" and so on; empty for yes or no, and for keywords
	Past     bool
	Negative bool     // it asks what is not so, or what is disliked
	Plural   bool     // it names people joined by "and"
	Promises bool     // it asks what is owed
	Before   bool     // it asks what was so before the present state of things
	Asks     bool     // it is a question, and no statement or list of keywords
	Self     bool     // its subject is the asker
	Roles    []string // the terms by which it names someone's brother, boss or dog
	// InThirdPerson is the question with the asker's name for "I", and without its date.
	InThirdPerson string

	signs     string // those that tell C++ from C#
	subject   []string
	wantsFrom bool
	negations int
	having    bool // its verb is "have", which is no term
}

var (
	// framing words shape a question without being part of its topic.
	framing = text.SetOf(`kind type sort mention mentioned say said tell told know remember recall describe likely recently
		currently still anymore really actually please many much long earlier previously usually true
		current moment nowadays presently exactly right latest`)
	questionWords = text.SetOf("what which where when who whom whose why how")
	inverted      = text.SetOf("do does did is are was were has have had can will am")
	pastWords     = text.SetOf("did was were had used previously before earlier ever")
	promising     = text.SetOf(strings.Join(text.Stems("promise commitment commit owe due remind reminder deadline todo open pending"), " "))
	negative      = text.SetOf("not never don doesn didn isn hate hates dislike dislikes")
	self          = text.SetOf("i me my mine myself we our")

	// aboutWork matches "What does Bo do?" and "What does Bo do for a living?", which ask neither what he does nor where he lives.
	aboutWork = regexp.MustCompile(`(?i)\bwhat (?:does|do) ((?:\S+ ){0,2}\S+) do(?: for (?:a living|work|a job)\b|\W*$)`)
	earlier   = regexp.MustCompile(`(?i)\b(?:before\W*$|previous|former|(?:did \S+ use|used) to\b)`)
	signed    = regexp.MustCompile(`\pL(?:\++|#)`)
)

// Parse reads a question that asker put at now. "I" and "my" mean the asker.
func Parse(asked, asker string, now time.Time) Question {
	q := Question{InThirdPerson: voice.ThirdPerson(text.OneLine(asked), asker), signs: signsOf(asked)}
	asked = aboutWork.ReplaceAllString(asked, "what is $1 job")
	ws := text.Split(asked)
	q.negations, q.Before = negations(ws), earlier.MatchString(asked)
	q.Asks = len(ws) > 1 && (Inverts(ws[0].Text) || ws[len(ws)-1].Text == "?")
	if found := dates.Find(ws, now, dates.LeanOf(ws)); len(found) > 0 {
		q.Period = found[0]
		from := max(0, q.Period.Start-1) // with its preposition
		q.InThirdPerson = voice.ThirdPerson(strings.Trim(text.OneLine(asked[:ws[from].Start]+asked[ws[q.Period.End-1].End:]), ", "), asker)
	}
	var run []string // the content words since the last function word
	for i, w := range ws {
		word, _, _ := strings.Cut(w.Text, "'")
		q.Past = q.Past || pastWords[word]
		q.Negative = q.Negative || negative[word]
		if q.Word == "" && questionWords[word] && (i < 3 || ws[i-1].Mark()) {
			q.Word, q.Asks = word, true
		}
		if word == "long" && q.Word == "how" || (word == "year" || word == "month" || word == "date") && i == 1 {
			q.Word, word = "when", "when"
		}
		q.Plural = q.Plural || word == "and" && i > 0 && ws[i-1].Capital || word == "both"
		q.wantsFrom = q.wantsFrom || word == "from" && q.Word == "where" && (i == len(ws)-1 || ws[i+1].Mark())
		q.having = q.having || (word == "have" || word == "got") && q.subject != nil || word == "has" && q.Word == "who"
		spelled, name := w.Text, w.Capital && i > 0
		if self[word] && asker != "" {
			spelled, name, q.Self = text.Fold(asker), true, q.Self || word != "me"
			if word == "my" || word == "our" {
				spelled += "'s"
			}
		}
		terms := text.Stems(spelled)
		idiom := word == "used" && i+1 < len(ws) && ws[i+1].Text == "to" || word == "days" && i > 0 && ws[i-1].Text == "these"
		addressed := i < 2 && len(ws) > 2 && ws[1].Text == "me" // "Tell me", "Show me"
		if framing[word] || idiom || addressed || i >= q.Period.Start && i < q.Period.End {
			terms = nil
		}
		q.note(terms, name)
		if voice.Roles[word] && i > 0 && (self[ws[i-1].Text] || strings.HasSuffix(ws[i-1].Text, "'s")) {
			q.Roles = append(q.Roles, terms...)
		}
		if q.subject == nil && i > 0 && inverted[ws[i-1].Text] && (name || self[word]) && q.Word != "whose" {
			q.subject = terms
		}
		if terms == nil && (word != "of" || run == nil) {
			run = nil
			continue
		}
		run = append(run, spelled)
		for from := max(0, len(run)-4); from < len(run); from++ {
			q.phrase(strings.Join(run[from:], " "))
		}
	}
	return q
}

// Inverts reports whether a word in lower case can open a question of yes or no.
func Inverts(word string) bool { return inverted[word] || inverted[strings.TrimSuffix(word, "n't")] }

func signsOf(phrase string) string {
	return strings.ToLower(strings.Join(signed.FindAllString(phrase, -1), " "))
}

// negations counts the words that turn a question round. One that opens a clause
// does not: "Doesn't Bo ski?" and "Bo skis, doesn't he?" ask whether he does.
func negations(ws []text.Word) (n int) {
	for i, w := range ws {
		word, _, contracted := strings.Cut(w.Text, "'")
		if negative[word] && (!contracted || i > 0 && !ws[i-1].Mark()) {
			n++
		}
	}
	return n
}

// Denies reports whether a question of yes or no states the denial of a triple.
// A negation within the triple's own words is not the question's.
func (q Question) Denies(subject, object string) bool {
	return max(0, q.negations-negations(text.Split(subject+" "+object)))%2 == 1
}

func (q *Question) note(terms []string, name bool) {
	for _, term := range terms {
		q.Promises = q.Promises || promising[term] && term != "open"
		if !slices.Contains(q.Terms, term) {
			q.Terms = append(q.Terms, term)
			if name {
				q.Names = append(q.Names, term)
			}
		}
	}
}

const mostPhrases = 64

func (q *Question) phrase(key string) {
	if key = text.Fold(strings.TrimSuffix(key, "'s")); len(q.Phrases) < mostPhrases && !slices.Contains(q.Phrases, key) {
		q.Phrases = append(q.Phrases, key)
	}
}

// Dated reports whether the question names a period.
func (q Question) Dated() bool { return !q.Period.From.IsZero() }

// cues holds the terms by which a question asks for each of Formation's predicates.
var cues = func() map[string][]string {
	byName := map[string][]string{}
	for _, p := range claims.Predicates {
		byName[p.Name] = text.Stems(p.Says + " " + p.Cues)
	}
	return byName
}()

func cuesOf(predicate string) []string {
	if terms, ok := cues[predicate]; ok {
		return terms
	}
	return text.Stems(predicate)
}

// Cues reports whether the question has a word that asks for the predicate.
func (q Question) Cues(predicate string) bool {
	return overlap(q.Terms, cuesOf(predicate)) > 0 || q.wantsFrom && predicate == "comes_from" ||
		q.having && (predicate == "has" || predicate == "owns")
}

// Share returns the share of the question's terms that a text holds.
func (q Question) Share(asked string) float64 {
	return float64(overlap(q.Terms, text.Stems(asked))) / float64(max(1, len(q.Terms)))
}

// Resembles is Share, or the share of the text's terms that the question holds
// if that is more: a goal is like an action that only adds detail to it.
func (q Question) Resembles(asked string) float64 {
	terms := text.Stems(asked)
	return max(q.Share(asked), float64(overlap(terms, q.Terms))/float64(max(1, len(terms))))
}

// Exhausts reports whether some names and predicates leave no word of the question
// over, other than words for a kind of thing ("What boat?").
func (q Question) Exhausts(names string, predicates []string) bool {
	known := text.Stems(names)
	for _, predicate := range predicates {
		known = append(known, cuesOf(predicate)...)
	}
	return !slices.ContainsFunc(q.Terms, func(term string) bool { return !slices.Contains(known, term) && !general[term] })
}

// OnlyAsks reports whether the question is just names and the words for a predicate.
func (q Question) OnlyAsks(predicate string) bool {
	return overlap(q.Terms, slices.Concat(q.Names, cuesOf(predicate))) == len(q.Terms)
}

// AsksForPromise reports whether the question asks for promises, and this one fits the rest of it.
func (q Question) AsksForPromise(asked string) bool {
	terms := text.Stems(asked)
	return q.Promises && !slices.ContainsFunc(q.Terms, func(t string) bool { return !promising[t] && !slices.Contains(terms, t) })
}

// Concerns reports whether a text holds every name in the question.
func (q Question) Concerns(asked string) bool {
	return overlap(q.Names, text.Stems(asked)) == len(q.Names)
}

// overlap counts the terms of a that b has too.
func overlap(a, b []string) (n int) {
	for _, term := range a {
		if slices.Contains(b, term) {
			n++
		}
	}
	return n
}

// PutTo words a question as it would be put to the people whom it names: "What is Ila's job?" as "What is your job?".
func PutTo(asked string, names func(term string) bool) string {
	var b strings.Builder
	copied, ws := 0, text.Split(asked)
	named := func(i int) bool {
		return i < len(ws) && slices.ContainsFunc(text.Stems(ws[i].Text), names)
	}
	for i, w := range ws {
		if !named(i) {
			continue
		}
		b.WriteString(asked[copied:w.Start])
		switch copied = w.End; {
		case strings.HasSuffix(w.Text, "'s"):
			b.WriteString("your")
		case !named(i + 1): // or a surname follows
			b.WriteString("you")
		}
	}
	return b.String() + asked[copied:]
}
