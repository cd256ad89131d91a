package claims

import (
	"strings"

	"github.com/orrery/orrery/internal/text"
)

type tense int

const (
	base tense = iota // "live" and "lives"
	pastTense
	progressive
)

type verbForm struct {
	lemma string
	tense tense
}

// states are verbs for what goes on being true.
var states = text.SetOf(`live reside work study own like love enjoy adore hate dislike detest loathe prefer speak play use
	eat drink want drive stand bear abide`)

// milestones are worth a claim in the past tense even without a date.
var milestones = text.SetOf(`adopt graduate win finish complete launch open publish join start marry divorce retire pass fail
	break lose found enroll sign apply accept build donate attend die`)

var verbForms = func() map[string]verbForm {
	const others = `move relocate settle buy purchase sell get give quit resign leave stop visit go travel come grow plan intend
		hope decide promise swear need remind say tell mention claim hear think guess believe suspect reckon become turn
		switch learn take make meet run write see do`
	forms := map[string]verbForm{}
	for _, set := range []text.Set{states, milestones, text.SetOf(others)} {
		for lemma := range set {
			stem, doubled := strings.TrimSuffix(lemma, "e"), lemma+lemma[len(lemma)-1:]
			forms[lemma], forms[lemma+"s"] = verbForm{lemma, base}, verbForm{lemma, base}
			forms[stem+"ed"], forms[doubled+"ed"] = verbForm{lemma, pastTense}, verbForm{lemma, pastTense}
			forms[stem+"ing"], forms[doubled+"ing"] = verbForm{lemma, progressive}, verbForm{lemma, progressive}
			if root, ok := strings.CutSuffix(lemma, "y"); ok {
				forms[root+"ies"], forms[root+"ied"] = verbForm{lemma, base}, verbForm{lemma, pastTense}
			}
		}
	}
	forms["quit"], forms["goes"] = verbForm{"quit", pastTense}, verbForm{"go", base}
	return forms
}()

// irregularNouns are in the table of irregular forms without being verbs.
var irregularNouns = text.SetOf("child person man woman foot tooth mouse wife favorite color")

// verbOf recognises the listed verbs in all their forms, and any verb in the past tense.
func verbOf(word string) (verbForm, bool) {
	if lemma := text.Base(word); lemma != word && word != "goes" && !irregularNouns[lemma] {
		return verbForm{lemma, pastTense}, true
	}
	if form, ok := verbForms[word]; ok {
		return form, true
	}
	if (len(word) > 5 || strings.HasSuffix(word, "ied")) && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") {
		return verbForm{word, pastTense}, true
	}
	return verbForm{lemma: word}, false
}
