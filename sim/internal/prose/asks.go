package prose

import (
	"slices"
	"strings"
)

// Asks reports whether a text holds a question or, in English, a request.
func Asks(text string) bool {
	return strings.ContainsAny(text, "?？؟") || slices.ContainsFunc(Sentences(text), func(sentence string) bool {
		// "Ada, open the gate" and "New order: pack two boxes" ask in their second clause.
		return slices.ContainsFunc(strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",:;", r) }), requests)
	})
}

func requests(clause string) bool {
	words := Words(clause)
	for len(words) > 0 && openers[words[0]] {
		words = words[1:]
	}
	if len(words) == 0 {
		return false
	}
	joined := " " + strings.Join(words, " ") + " "
	wishes := slices.ContainsFunc([]string{" please ", " i need ", " we need ", " i want ", " would like ", " d like ", " need you ", " can you ", " could you "},
		func(wish string) bool { return strings.Contains(joined, wish) })
	// An unlisted verb gives itself away by the object after it: "Water the ferns".
	commands := len(words) > 1 && !stopWords[words[0]] && objects[words[1]]
	return wishes || commands || leads[words[0]]
}

var (
	openers = SetOf("and now then also just ok okay hi hello hey so next first kindly")
	objects = SetOf("the a an my our me us this that these those all some every up out off down it them his her their")
	leads   = SetOf(`
		who what when where which why how whose is are was were do does did can could will would should
		add answer arrange ask book bring build buy calculate call cancel change check choose clean close compare confirm
		copy count create delete deliver deploy describe email explain fetch file fill find finish fix get give go help
		install issue list load lock look make move name note notify open order pack pay pick plan prepare print publish
		put read recall refund remember remind remove renew repair reply report reserve reset restart restock return run
		save say schedule search send set ship show start stop submit suggest summarise summarize switch take tell
		transfer translate try turn unlock update upload use write`)
)
