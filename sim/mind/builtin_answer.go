package mind

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/text"
)

// passage is something in a briefing that might answer a question.
type passage struct {
	Item
	fit int // how many of the question's terms it has
}

const unknown = "I do not know."

// answerFrom answers a question from what the actor sees, from what its memory believes, or else by a quotation.
func answerFrom(b *Briefing, question *sentence, asker string) (sentence string, known bool) {
	if question.has("you see") || question.has("you seeing") || question.has("in view") {
		return scene(b), true
	}
	if len(question.terms) == 0 && question.has("you") && !question.has("me") && b.Identity != "" {
		return b.Identity, true
	}
	if reply := believed(b, question); reply != "" {
		return reply, true
	}
	return quotation(b, question, asker)
}

// scene tells the latest thing that the actor has seen since it woke.
func scene(b *Briefing) string {
	for _, turn := range slices.Backward(slices.Concat(b.History, []Turn{{Events: b.Events}})) {
		for _, event := range slices.Backward(turn.Events) {
			if event.Kind == "scene" {
				return "The last thing that I saw: " + event.Text
			}
		}
	}
	return "I have seen nothing lately."
}

// quotation quotes the passage that has most of a question's terms, and at least
// half of them. Among equals it takes what the Nexus believes, then the latest.
func quotation(b *Briefing, question *sentence, asker string) (sentence string, known bool) {
	terms := question.terms
	if question.has("my") || question.has("i") {
		terms = slices.Concat(terms, termsOf(asker))
	}
	until, dated := dateIn(question, b.Time)
	if dated {
		terms = slices.DeleteFunc(slices.Clone(terms), isDateTerm)
	}
	names := slices.DeleteFunc(slices.Clone(question.names), isDateTerm)

	// Where the memory has weighed what was heard and found no answer, the mind does not find one in less.
	weighed := slices.IndexFunc(b.Awareness, func(item Item) bool { return item.Text == NoBelief })
	var best []passage
	for _, item := range passages(b) {
		own := termsOf(item.From + " " + quote(&item))
		p := passage{item, text.Among(terms, own)}
		if p.fit == 0 || 2*p.fit < len(terms) || text.Among(names, own) < len(names) || dated && item.Time.After(until) || !states(&item) {
			continue
		}
		if weighed >= 0 && len(item.Steps) == 0 && !question.past && !dated &&
			(p.fit < len(terms) || item.Status == Outdated || len(terms) > len(names) &&
				(item.Kind == Memory && item.Status != Bears || item.Kind == Belief && b.Awareness[weighed].Status == "insufficient")) {
			continue
		}
		if len(best) > 0 && p.fit > best[0].fit {
			best = best[:0]
		}
		if len(best) == 0 || p.fit == best[0].fit {
			best = append(best, p)
		}
	}
	if len(best) == 0 {
		return unknown, false
	}

	// A fit by name alone says nothing of the topic, so the briefing's own order decides.
	if best[0].fit <= len(names) && best[0].fit < len(terms) {
		return quote(&best[0].Item), true
	}
	wanted := "accepted"
	if question.past {
		wanted = "ended"
	}
	if believed := withStatus(best, wanted); len(believed) > 0 && !dated {
		best = believed
	}
	byTime := func(a, b passage) int { return a.Time.Compare(b.Time) }
	chosen := slices.MaxFunc(best, byTime)
	if question.past && !dated {
		chosen = slices.MinFunc(best, byTime)
	}
	return quote(&chosen.Item), true
}

func withStatus(all []passage, status string) []passage {
	return slices.DeleteFunc(slices.Clone(all), func(p passage) bool { return p.Status != status })
}

// states reports whether an item says that something is so. Questions and requests do not.
func states(item *Item) bool {
	said := parse(item.Text)
	return len(item.Steps) > 0 || !said.Question && !said.Wish && item.Text != unknown && item.Text != NoBelief
}

// passages lists the texts of a briefing.
func passages(b *Briefing) (items []Item) {
	for _, item := range b.Awareness {
		if item.Kind != Somatic && item.Kind != Spatial {
			items = append(items, item)
		}
	}
	for _, turn := range slices.Concat(b.History, []Turn{{Time: b.Time, Events: b.Events}}) {
		for _, event := range turn.Events {
			if event.Kind != "tool" {
				items = append(items, Item{Kind: Memory, Text: event.Text, From: event.From, Time: turn.Time})
			}
		}
	}
	for line := range strings.Lines(b.Summary) {
		items = append(items, Item{Kind: Memory, Text: strings.TrimSpace(line)})
	}
	return items
}

// quote words an item as an answer.
func quote(item *Item) string {
	text := inWords(item.Text)
	if at := strings.Index(text, `{"`); at > 0 { // a summary quotes the arguments of calls
		text = text[:at] + inWords(text[at:])
	}
	if item.Kind == Memory && item.From != "" {
		text = item.From + " said: " + text
	}
	for _, step := range item.Steps {
		text += "\n" + step.describe()
	}
	return text
}

func (s *Step) describe() string {
	text := s.Name
	if args := inWords(s.Args); args != "" {
		text += " (" + args + ")"
	}
	if s.Result != "" {
		text += ": " + inWords(s.Result)
	}
	return text
}

// inWords says a JSON object or list as names and values, and leaves any other text as it is.
func inWords(data string) string {
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	var value any
	if trimmed := strings.TrimSpace(data); trimmed == "" || !strings.ContainsAny(trimmed[:1], "{[") || decoder.Decode(&value) != nil || decoder.More() {
		return data
	}
	return spoken(value)
}

func spoken(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "none"
	case []any:
		for _, item := range value {
			parts = append(parts, spoken(item))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, strings.ReplaceAll(name, "_", " ")+" "+spoken(value[name]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, ", ")
}

// dateIn finds a date such as "3 March", "March 3rd 2019" or "2019-03-03", and returns its last moment.
// Without a year it is the latest that is not in the future.
func dateIn(s *sentence, now time.Time) (end time.Time, found bool) {
	words := make([]string, len(s.words))
	for i, word := range s.words {
		if words[i] = word; word[0] >= '0' && word[0] <= '9' {
			words[i] = strings.TrimRight(word, "stndrh")
		}
	}
	for _, layout := range []string{"2006 01 02", "2 January 2006", "January 2 2006", "2 January", "January 2"} {
		n := strings.Count(layout, " ") + 1
		for i := 0; i+n <= len(words); i++ {
			day, err := time.Parse(layout, strings.Join(words[i:i+n], " "))
			if err != nil {
				continue
			}
			if day.Year() == 0 {
				if day = day.AddDate(now.Year(), 0, 0); day.After(now) {
					day = day.AddDate(-1, 0, 0)
				}
			}
			return day.Add(24*time.Hour - time.Nanosecond), true
		}
	}
	return end, false
}

var monthTerms = termsOf("january february march april june july august september october november december")

func isDateTerm(term string) bool {
	return term[0] >= '0' && term[0] <= '9' || slices.Contains(monthTerms, term)
}
