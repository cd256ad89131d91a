package mind

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
)

// mostBeliefsSaid bounds an answer such as that to "What do you remember of Bo?".
const mostBeliefsSaid = 5

var yesOrNoOpeners = text.SetOf("do does did is are am was were has have can will")

// believed words the beliefs with which the memory has answered a question. It is empty if there are none.
func believed(b *Briefing, question *sentence) string {
	var beliefs, later []Item
	for _, item := range b.Awareness {
		switch {
		case !answers(b, &item, question):
		case item.Status == Later:
			later = append(later, item)
		case item.Kind == Belief && item.Status != "" && item.Text != NoBelief:
			beliefs = append(beliefs, item)
		}
	}
	with := func(statuses ...string) []Item {
		return slices.DeleteFunc(slices.Clone(beliefs), func(item Item) bool { return !slices.Contains(statuses, item.Status) })
	}
	sure := with("accepted", "ended", "a commitment")
	if ended := with("ended"); question.past && len(ended) > 0 {
		sure = ended
	}
	var since string
	if len(later) > 0 {
		since = " Later, " + quote(&later[0])
	}
	switch contested, denied := with("contested"), with(No); {
	case len(contested) > 0:
		return "That is contested. " + list(contested, true) + since
	case len(later) > 0 && len(sure) < 2:
		return strings.TrimSpace("I am not sure, since that may have changed. "+list(beliefs, true)) + since
	case len(later) > 0 && len(with("uncertain")) > 0:
		return list(sure, false) + " This may have changed: " + list(with("uncertain"), true) + since
	case len(sure) > 0 && yesOrNo(question):
		return "Yes. " + list(sure, false)
	case len(sure) > 0:
		return list(sure, false)
	case len(denied) > 0:
		return "No. " + list(denied, false)
	case len(beliefs) > 0:
		return "I am not sure. " + list(beliefs, true)
	}
	return ""
}

// yesOrNo reports whether a question asks whether something is so. "Do you know where Bo lives?" does not.
func yesOrNo(question *sentence) bool {
	return len(question.words) > 1 && yesOrNoOpeners[question.words[0]] && !slices.Contains([]string{"know", "remember", "tell"}, question.words[min(2, len(question.words)-1)])
}

// answers reports whether an item may have been brought up for a question. One that the Nexus gave for the
// pulse's only question was. For any other, its words or those of the memory that it rests on must show it.
func answers(b *Briefing, item *Item, question *sentence) bool {
	questions := 0
	for _, event := range b.Events {
		if event.Step == nil && parse(event.Text).Question {
			questions++
		}
	}
	if questions == 1 && question.Question && (item.Via == "nexus" || item.Via == "lexicon") {
		return true
	}
	words := item.From + " " + item.Text
	for _, other := range b.Awareness {
		if other.Kind == Memory && other.Source == item.Source && item.Source != "" {
			words += " " + other.Text
		}
	}
	return share(question.terms, termsOf(words)) > 0.5
}

// list says each belief as a sentence. A bare value, or any belief if attributed is set, is said with its speaker.
func list(beliefs []Item, attributed bool) string {
	var sentences []string
	for _, item := range beliefs[:min(len(beliefs), mostBeliefsSaid)] {
		said := strings.TrimRight(item.Text, ". ")
		if item.From != "" && (attributed || len(strings.Fields(said)) < 3) {
			said += ", according to " + item.From
		}
		if item.Status == "ended" {
			said = "At the time: " + said
		}
		sentences = append(sentences, said+".")
	}
	return strings.Join(sentences, " ")
}
