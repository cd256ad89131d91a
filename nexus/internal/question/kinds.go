package question

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
)

// kinds maps a term to the more general ones by which people ask for it, so that
// "a canoe" answers "What boat?". A list and not an embedding, which also puts
// a bicycle close to a car. general holds those general terms.
var kinds, general = func() (map[string][]string, text.Set) {
	const table = `pet animal: dog cat puppy kitten rabbit hamster parrot turtle horse goldfish
		boat: canoe kayak yacht dinghy sailboat
		vehicle: car bike bicycle motorbike motorcycle scooter van truck
		car: Toyota Volvo Honda Ford Tesla Fiat Audi BMW Volkswagen Subaru
		bike: bicycle
		bicycle: bike
		instrument: violin piano guitar cello flute clarinet drums trumpet saxophone harp
		sport: football soccer tennis basketball golf rugby cricket hockey swimming running cycling skiing
		music: jazz rock pop blues opera folk techno
		drink beverage: tea coffee wine beer juice milk
		food: pizza pasta sushi cake cheese curry chocolate fish meat bread soup peanuts
		diet: vegetarian vegan pescatarian
		kid child: son daughter child kid
		sibling: brother sister`
	kinds, general := map[string][]string{}, text.Set{}
	for row := range strings.Lines(table) {
		heads, members, _ := strings.Cut(row, ":")
		for _, head := range text.Stems(heads) {
			general[head] = true
			for _, member := range text.Stems(members) {
				kinds[member] = append(kinds[member], head)
			}
		}
	}
	return kinds, general
}()

func withKinds(terms []string) []string {
	all := terms
	for _, term := range terms {
		all = append(all, kinds[term]...)
	}
	return all
}

// namesAnotherKind reports whether a text names a thing of the same family as one in the question: a van, for a motorbike.
func (q Question) namesAnotherKind(said string) bool {
	return slices.ContainsFunc(text.Stems(said), func(term string) bool {
		return !slices.Contains(q.Terms, term) && slices.ContainsFunc(q.Topic(), func(asked string) bool { return overlap(kinds[asked], kinds[term]) > 0 })
	})
}

// details are the things by which someone is reached or let in, each with the words for it. One is easily read as another.
var details = func() (all [][]string) {
	for words := range strings.SplitSeq("address postcode zip, phone mobile telephone landline cell number, email e-mail, password passcode pin code, username handle", ",") {
		all = append(all, text.Stems(words))
	}
	return all
}()

// namesAnotherDetail reports whether the question asks for one detail, and a text names only others.
func (q Question) namesAnotherDetail(said string) bool {
	terms, asked, other := text.Stems(said), false, false
	for _, words := range details {
		wanted, named := overlap(words, q.Terms) > 0, overlap(words, terms) > 0
		if wanted && named {
			return false
		}
		asked, other = asked || wanted, other || named
	}
	return asked && other
}

// Strays reports whether a text is on a neighbouring matter, so that what looks like an answer in it is none:
// a van for a motorbike, a phone number for an address, or a home for a place of work.
func (q Question) Strays(said string) bool {
	return !q.Grounds(said) && (q.namesAnotherKind(said) || q.namesAnotherDetail(said) || q.Plain() && q.tellsOfOther(said))
}

// contraries maps the term for a way of living to those for what it rules out.
var contraries = func() map[string][]string {
	const table = `vegetarian veggie vegan pescatarian: meat chicken beef pork lamb turkey bacon ham steak sausage
		vegetarian veggie vegan: fish salmon tuna prawn seafood
		vegan: cheese egg dairy honey
		teetotal sober: alcohol wine beer pint cider whisky gin vodka drunk hangover
		single: girlfriend boyfriend wife husband dating engaged married
		married engaged: divorce widowed separated
		unemployed retired: hired shift boss employer
		unemployed: started joined
		pregnant: birth newborn
		student: graduated`
	contraries := map[string][]string{}
	for row := range strings.Lines(table) {
		ways, ruledOut, _ := strings.Cut(row, ":")
		for _, way := range text.Stems(ways) {
			contraries[way] = append(contraries[way], text.Stems(ruledOut)...)
		}
	}
	return contraries
}()

// Contraries lists the terms for what a value rules out: meat and fish, for "a vegetarian".
func Contraries(value string) (terms []string) {
	for _, term := range text.Stems(value) {
		terms = append(terms, contraries[term]...)
	}
	return terms
}
