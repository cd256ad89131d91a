package tasks

import "strings"

var people = strings.Fields(`Ila Bo Kit Noor Tomas Yara Emeka Sanna Ravi Lucia Anders Mei
	Farid Greta Hugo Imani Joao Keiko Leif Mara Nils Oona Pavel Rosa`)

// topic is something true of a person, with the ways to tell it and to ask for it.
// Some wordings are plain, and some share no word with the others.
type topic struct {
	values      []string
	own, others []string // told by the person, and by someone else
	near        []string // by the person, naming a value that is not theirs
	ask         []string

	// For what can change:
	changed, missed  []string // told by the person: the new value, and later the old one again
	askBefore, askOn []string
}

var changeable = []topic{
	{
		values:    strings.Fields("Oslo Turin Porto Leeds Graz Lyon Ghent Malmo Tartu Bilbao"),
		own:       []string{"I live in {v}.", "I'm living in {v}, near the station.", "Home for me is {v}.", "My flat is in {v}, on the third floor."},
		others:    []string{"{p} lives in {v}.", "As you may know, {p} lives in {v}.", "{p} is based in {v}.", "{p} has settled in {v}."},
		near:      []string{"I visited {v} last summer.", "My cousin lives in {v}.", "I would never live in {v}."},
		ask:       []string{"Where does {p} live?", "Which city does {p} live in?", "What is {p}'s home town these days?"},
		changed:   []string{"I have moved to {v}.", "I live in {v} now.", "We packed up and relocated to {v}."},
		missed:    []string{"I used to live in {v}, and I miss it.", "Living in {v} was good while it lasted."},
		askBefore: []string{"Where did {p} live before?", "Which city did {p} use to live in?"},
		askOn:     []string{"Where did {p} live on {x}?", "On {x}, which city was {p} living in?"},
	},
	{
		values:    strings.Fields("Northmill Brightfold Calder Dunmore Elmstead Farrow Greyling Harlow Ironside Juniper"),
		own:       []string{"I work at {v}.", "I work for {v}, in the main office.", "My employer is {v}.", "I'm on the staff of {v}."},
		others:    []string{"{p} works at {v}.", "{p} works for {v}, as far as the office goes.", "{p} is employed by {v}.", "{p} has a post at {v}."},
		near:      []string{"I had an interview at {v} once.", "My neighbour works at {v}.", "I would hate to work at {v}."},
		ask:       []string{"Where does {p} work?", "Which company does {p} work for?", "Who is {p}'s employer?"},
		changed:   []string{"I got a new job at {v}.", "I work at {v} now.", "I handed in my notice and joined {v}."},
		missed:    []string{"I used to work at {v}, and I miss the people.", "Working at {v} taught me a lot back then."},
		askBefore: []string{"Where did {p} work before?", "Which company did {p} use to work for?"},
		askOn:     []string{"Where did {p} work on {x}?", "On {x}, which company was {p} working for?"},
	},
	{
		values:    strings.Fields("nurse welder baker teacher pilot florist plumber lawyer vet carpenter"),
		own:       []string{"I work as a {v}.", "I'm a {v}.", "My job is being a {v}.", "I earn my living as a {v}."},
		others:    []string{"{p} works as a {v}.", "{p} is a {v}.", "{p} is a {v} by trade.", "{p} earns a living as a {v}."},
		near:      []string{"I had to call a {v} last week.", "My uncle works as a {v}.", "As a child I dreamed of a job as a {v}."},
		ask:       []string{"What does {p} work as?", "What is {p}'s job?", "What does {p} do for a living?"},
		changed:   []string{"I work as a {v} now.", "I'm a {v} now.", "I have retrained and become a {v}."},
		missed:    []string{"I used to work as a {v}, and I miss it.", "My job as a {v} feels long ago."},
		askBefore: []string{"What did {p} work as before?", "What was {p}'s previous job?"},
		askOn:     []string{"What did {p} work as on {x}?", "What was {p}'s job on {x}?"},
	},
}

var lasting = []topic{
	{
		values: strings.Fields("cello flute oboe banjo harp trumpet violin clarinet accordion trombone"),
		own:    []string{"I play the {v}.", "My instrument is the {v}.", "I practise the {v} every evening."},
		others: []string{"{p} plays the {v}.", "{p} is rather good on the {v}.", "{p}'s instrument is the {v}."},
		near:   []string{"Someone next door plays the {v} all night.", "I never learned to play the {v}."},
		ask:    []string{"What does {p} play?", "Which instrument does {p} play?", "What is {p}'s instrument?"},
	},
	{
		values: strings.Fields("peanuts shellfish pollen latex penicillin sesame eggs mustard celery kiwis"),
		own:    []string{"I'm allergic to {v}.", "I have an allergy to {v}.", "Keep {v} away from me, or I come out in a rash."},
		others: []string{"{p} is allergic to {v}.", "{p} has an allergy to {v}.", "{p} reacts badly to {v}."},
		near:   []string{"My sister is allergic to {v}.", "Luckily I am not allergic to {v}."},
		ask:    []string{"What is {p} allergic to?", "Which allergy does {p} have?", "What gives {p} an allergic reaction?"},
	},
	{
		values: strings.Fields("Pepper Biscuit Mango Comet Pickle Juno Waffle Ziggy Clover Tofu"),
		own:    []string{"My dog is called {v}.", "I have a dog named {v}.", "Every morning I walk {v}, my old terrier."},
		others: []string{"{p}'s dog is called {v}.", "{p} has a dog named {v}.", "{p} owns a terrier, {v}."},
		near:   []string{"My cat is called {v}.", "The dog across the road is called {v}."},
		ask:    []string{"What is {p}'s dog called?", "What is the name of {p}'s dog?", "What did {p} name the dog?"},
	},
}

var chatter = []string{
	"The ferry was late again this morning.", "It has rained all week.", "Somebody left an umbrella in the hall.",
	"The bakery on the corner has a new sign.", "I finally finished that long novel.", "The lift is making a strange noise.",
	"We lost the quiz by one point.", "There is a market in the square on Saturdays.", "I slept badly, and the coffee is not helping.",
	"The geese are back on the pond.", "That film was better than its reviews.", "The roadworks should be over by May.",
	"My phone is nearly out of battery.", "The soup today was too salty.", "They have repainted the town hall.",
	"I saw a fox by the bins last night.", "The trains are on a holiday timetable.", "Work has been very busy lately.",
	"I am worried about the storm they forecast.", "What a lovely afternoon it turned out to be!", "The library closes early on Fridays.",
	"I keep losing my gloves.", "Nobody seems to live in the house opposite.", "The orchestra played beautifully on Sunday.",
}
