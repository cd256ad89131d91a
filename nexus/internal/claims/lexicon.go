package claims

import (
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/voice"
)

var (
	// attributes have one value at a time: "my birthday is ...".
	attributes = text.SetOf(`name birthday address email number phone timezone zone username password code pin budget salary
		wife husband partner boss manager doctor dentist landlord capital price rent version port size colour color owner`)

	// addressWords may lack a capital in an address.
	addressWords = text.SetOf("flat apartment apt unit suite floor upon on under")

	appointments = text.SetOf(`meeting deadline appointment flight party wedding exam interview launch release review train
		concert dinner lunch call trip demo`)

	occupations = text.SetOf(`nurse doctor teacher engineer developer programmer lawyer chef cook baker pilot driver farmer
		architect accountant designer writer journalist manager analyst consultant professor researcher student carpenter
		plumber electrician mechanic librarian banker surgeon vet waiter waitress barista firefighter officer counselor
		counsellor midwife translator photographer actor artist musician nanny cashier teller paramedic`)

	// traits are the adjectives about a person that outlast a mood.
	traits = text.SetOf(`vegetarian vegan pescatarian married single engaged divorced widowed pregnant retired unemployed
		self-employed diabetic asthmatic deaf blind colorblind colourblind left-handed right-handed sober gay lesbian
		transgender bilingual lactose gluten-free dyslexic autistic teetotal tall short`)

	// remarks make a clause small talk: "the view was amazing".
	remarks = text.SetOf(`good great awesome amazing cool nice fine wonderful fantastic beautiful lovely gorgeous cute sweet fun
		funny bad terrible awful ok okay sure sorry glad happy sad excited exciting tired proud grateful thankful lucky key
		important vital special inspiring interesting incredible stunning perfect best worth tough hard easy right wrong
		bit little lot mess blast look idea time day night one question chance feeling point clue doubt way thing things stuff`)

	// vague words cannot begin an object, since they point at something unsaid.
	vague = text.SetOf(`it that this these those them you your him me us how what when where why whatever here there so too
		much more everything something anything nothing all such to be being about very`)

	// nowhere are the bare nouns after "live in" and "work at" that name no place.
	nowhere = text.SetOf("fear hope dread denial terror sin chaos luxury poverty peace silence night nights weekends times speed pace")

	passives = text.SetOf("married based born called named engaged divorced retired employed located scheduled closed locked")

	// enders close an object, and prepositions close one that must be a bare noun.
	enders = text.SetOf(`now anymore nowadays too again currently recently lately though already still instead either
		which who where when that i we he she they it not ever today actually very lol btw fyi tbh is are was were after before until`)
	prepositions = text.SetOf("in at on for with from as to by near over than during about around without")
)

func lastWord(phrase string) string {
	return strings.ToLower(phrase[strings.LastIndexByte(phrase, ' ')+1:])
}

func isRelation(subject string) bool { return voice.Roles[lastWord(subject)] }

func isOccupation(phrase string) bool {
	word := lastWord(phrase)
	return occupations[word] || strings.HasSuffix(word, "ologist") || strings.HasSuffix(word, "apist") ||
		word == "dentist" || word == "scientist" || word == "pharmacist"
}
