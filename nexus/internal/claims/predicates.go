package claims

import "strings"

// Predicate is a relation that claims can use.
type Predicate struct {
	Name         string
	Says, Denies string // the verb phrase of a sentence, and of its denial
	Functional   bool   // a subject has one value at a time
	Happening    bool   // it tells of an occurrence, which stays true
	Cues         string // words by which a question asks for it
}

// Predicates is the vocabulary of Formation. Orrery's schema package declares the same names.
var Predicates = []Predicate{
	{"lives_in", "lives in", "does not live in", true, false, "live reside home city town based move stay address"},
	{"lived_in", "used to live in", "never lived in", false, true, "live move"},
	{"comes_from", "comes from", "does not come from", true, false, "hometown origin grow come"},
	{"born_in", "was born in", "was not born in", true, false, "born birthplace"},
	{"born_on", "has the date of birth", "does not have the date of birth", true, false, "born birthday year"},
	{"works_at", "works at", "does not work at", true, false, "work job employer employ company"},
	{"worked_at", "used to work at", "never worked at", false, true, "work job employer"},
	{"works_as", "works as", "does not work as", true, false, "work job occupation profession career"},
	{"studies", "studies", "does not study", false, false, "study learn school subject"},
	{"married_to", "is married to", "is not married to", true, false, "marry wife husband spouse partner"},
	{"aged", "is aged", "is not aged", true, false, "old age"},
	{"named", "is called", "is not called", true, false, "name call"},
	{"owns", "owns", "does not own", false, false, "own possess belong"},
	{"has", "has", "does not have", false, false, "own possess"},
	{"likes", "likes", "does not like", false, false, "like love enjoy fond hate dislike fan prefer"},
	{"prefers", "prefers", "does not prefer", false, false, "prefer like preference favorite"},
	{"allergic_to", "is allergic to", "is not allergic to", false, false, "allergy allergic eat"},
	{"speaks", "speaks", "does not speak", false, false, "speak language"},
	{"plays", "plays", "does not play", false, false, "play instrument sport game hobby"},
	{"uses", "uses", "does not use", false, false, "use"},
	{"eats", "eats", "does not eat", false, false, "eat food diet"},
	{"drinks", "drinks", "does not drink", false, false, "drink"},
	{"is", "is", "is not", false, false, ""},
	{"equals", "is", "is not", true, false, ""},
	{"located_in", "is", "is not", true, false, "place location locate"},
	{"scheduled_for", "is set for", "is not set for", true, false, "time date day schedule due"},
	{"plans_to", "plans to", "does not plan to", false, false, "plan intend"},
	{"wants", "wants", "does not want", false, false, "want wish hope goal"},
	{"bought", "bought", "did not buy", false, true, "buy purchase"},
	{"sold", "sold", "did not sell", false, true, "sell sale"},
	{"visited", "visited", "has not visited", false, true, "visit travel trip go"},
	{"holds", "holds that", "does not hold that", false, false, "believe premise"},
	{"did", "", "denies that they", false, true, ""},
}

var byName = func() map[string]Predicate {
	named := map[string]Predicate{}
	for _, p := range Predicates {
		named[p.Name] = p
	}
	return named
}()

// Lookup finds a predicate. One from another schema gets a wording made from its name.
func Lookup(name string) (Predicate, bool) {
	if p, ok := byName[name]; ok {
		return p, true
	}
	says := strings.ReplaceAll(name, "_", " ")
	return Predicate{Name: name, Says: says, Denies: "not " + says}, false
}

// Sentence words a triple, or its denial.
func Sentence(subject, predicate, object string, denied bool) string {
	p, _ := Lookup(predicate)
	verb := p.Says
	if denied {
		verb = p.Denies
	}
	return strings.Join(strings.Fields(subject+" "+verb+" "+object), " ")
}
