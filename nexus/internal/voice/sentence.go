package voice

import (
	"unicode/utf8"

	"github.com/orrery/orrery/internal/text"
)

var (
	// A title leads to a name, and so never ends a sentence.
	titles = text.SetOf("mr mrs ms mx prof rev fr sgt capt mt vs e.g i.e")
	// Any other abbreviation may, as in "I live on Baker St. My sister does too."
	abbreviations = text.SetOf("st dr rd ave ln blvd sq ct pl cres hwy apt ste fl bldg ft inc ltd co corp bros dept univ jr sr approx ext tel")
	// These stand before a name as well as after one.
	leading = text.SetOf("st dr ft")
)

// Abbreviates reports whether word i is the full stop of an abbreviation or an initial, within a sentence.
func Abbreviates(ws []text.Word, i int) bool {
	if i == 0 || i+1 >= len(ws) || ws[i].Text != "." || ws[i-1].End != ws[i].Start || ws[i+1].Text == "\n" {
		return false
	}
	short, next := ws[i-1], ws[i+1]
	name := next.Capital && !text.Function(next.Text) && !firstPerson[next.Text] && !strangers[next.Text]
	// "Baker St." closes a name, where "in St. Ives" opens one.
	closes := i > 1 && ws[i-2].Capital && (i > 2 && !ws[i-3].EndsSentence() || !pastTense(ws[i-2].Text))
	switch {
	case titles[short.Text]:
		return true
	case short.Text == "no":
		return numeric(next) && short.Capital && i > 1 && !ws[i-2].EndsSentence()
	case initial(short):
		return initial(next) && i+2 < len(ws) && ws[i+2].Text == "." || name && i > 1 && (ws[i-2].Text == "." && i > 2 && (initial(ws[i-3]) || titles[ws[i-3].Text]) || closes && !predicates(ws, i+2))
	case !abbreviations[short.Text]:
		return false
	case !next.Capital:
		return !firstPerson[next.Text] && !strangers[next.Text]
	}
	return name && (leading[short.Text] && !closes || (leading[short.Text] || abbreviations[next.Text]) && !predicates(ws, i+2))
}

func numeric(w text.Word) bool { return w.Text[0] >= '0' && w.Text[0] <= '9' }

func initial(w text.Word) bool {
	return w.Capital && utf8.RuneCountInString(w.Text) == 1 && w.Text != "i"
}

// predicates reports whether word i is a verb or a noun, so that the name before it may open a sentence.
func predicates(ws []text.Word, i int) bool {
	return i < len(ws) && !ws[i].Capital && !ws[i].Mark() && (verbal(ws[i].Text) || adverbs[ws[i].Text] || !text.Function(ws[i].Text) && !numeric(ws[i]))
}

// sentences splits a text into the words of each sentence, with the mark that ends it.
func sentences(message string) (all [][]text.Word) {
	ws, start := text.Split(message), 0
	for i, w := range ws {
		if i == len(ws)-1 || w.EndsSentence() && !Abbreviates(ws, i) {
			if i > start || !w.Mark() {
				all = append(all, ws[start:i+1])
			}
			start = i + 1
		}
	}
	return all
}
