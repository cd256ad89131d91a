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

// NamesAnotherKind reports whether a text names a thing of the same family as one in the question: a van, for a motorbike.
func (q Question) NamesAnotherKind(said string) bool {
	return slices.ContainsFunc(text.Stems(said), func(term string) bool {
		return !slices.Contains(q.Terms, term) && slices.ContainsFunc(q.Topic(), func(asked string) bool { return overlap(kinds[asked], kinds[term]) > 0 })
	})
}
