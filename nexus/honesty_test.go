package nexus_test

import (
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
)

// A story is what Nora says, a message a minute, and what the memory then answers her.
type story struct {
	said    []string
	answers map[string]string
}

func (s story) check(t *testing.T, opts nexus.Options) {
	b := openBrain(t, opts)
	for i, text := range s.said {
		succeed(b.Observe(t.Context(), nexus.Observation{From: "Nora", Text: text, Time: onDay(1).Add(time.Duration(i) * time.Minute)}))(t)
	}
	for question, want := range s.answers {
		b.expect(nexus.Query{Text: question, From: "Nora"}, want)
	}
}

type answers = map[string]string

func TestWhoseWordsAndAboutWhom(t *testing.T) {
	for name, s := range map[string]story{
		"a later denial": {[]string{"I like eating herring.", "I do not like herring anymore."}, answers{"Do I like herring?": "rejected: Nora likes herring"}},
		"a new value": {
			[]string{"My favourite composer is Sibelius.", "My current favourite composer is Ravel."},
			answers{"Who is my favourite composer?": "accepted: Nora's favourite composer is Ravel"},
		},
		"words passed on": {
			[]string{"Piet sent me this: I am allergic to sesame.", "Translate into French: I work at Nokia.", "Fwd: hello\nI live in Graz.", "> I own a boat\nLucky him"},
			answers{"Am I allergic to sesame?": "insufficient", "Where do I work?": "insufficient", "Where do I live?": "insufficient", "Do I own a boat?": "insufficient"},
		},
		"namesakes": {
			[]string{"My brother Tom lives in Leeds.", "My colleague Tom lives in Cork.", "Tom moved to Rome."},
			answers{"Where does my colleague Tom live?": "uncertain: Tom lives in Cork"},
		},
		"namesakes who stay": {
			[]string{"My brother Tom lives in Leeds.", "My colleague Tom lives in Cork."},
			answers{
				"Where does my brother Tom live?": "accepted: Tom lives in Leeds",
				"Where does Tom live?":            "uncertain: Tom lives in Cork (Nora's colleague); Tom lives in Leeds (Nora's brother)",
			},
		},
		"signs": {[]string{"I like C++.", "I hate C#."}, answers{"Do I like C++?": "accepted: Nora likes C++", "Do I like C#?": "rejected: Nora likes C#"}},
		"a firm's short name": {
			[]string{"I work at Northgate Hospital.", "I quit Northgate."},
			answers{"Do I work at Northgate Hospital?": "rejected: Nora works at Northgate Hospital", "Where do I work?": "insufficient"},
		},
		"a corrected name": {
			[]string{"I have a cat named Milo.", "Sorry, my cat is named Otto, not Milo."},
			answers{"What is my cat's name?": "accepted: Nora's cat is called Otto"},
		},
		"another's opinion": {[]string{"Dana thinks I hate mushrooms but actually I love them."}, answers{"Do I like mushrooms?": "accepted: Nora likes mushrooms"}},
		"figures of speech": {
			[]string{"I've got lots of kids' books.", "I live in fear of my inbox.", "I've got butterflies in my stomach."},
			answers{"Do I have kids?": "uncertain", "Where do I live?": "uncertain", "What do I have?": "accepted: Nora has lots of kids' books"},
		},
		"next week": {[]string{"The review is on Friday next week."}, answers{"When is the review?": "accepted: the review is set for 2019-03-08"}},
		"a living":  {[]string{"My husband Tom is a plumber. He lives in Hull."}, answers{"What does Tom do for a living?": "accepted: Tom works as a plumber"}},
		"a denial on any relation": {
			[]string{"i cant swim, so no kayaks", "I don't like green tea."},
			answers{"Can I swim?": "rejected: Nora can swim", "Do I like tea?": "uncertain"},
		},
		"a longer correction": {
			[]string{"My son Abe is 3.", "wait, he's 4, his party was only last month, silly me"},
			answers{"How old is Abe?": "uncertain: Abe is aged 3"},
		},
		"a dislike of it": {
			[]string{"I love marzipan.", "I like jazz.", "I like tea.", "The bus was late.", "We had marzipan at work.", "I can't bear it", "Jazz is awful."},
			answers{"Do I like marzipan?": "uncertain: Nora likes marzipan", "Do I like jazz?": "uncertain: Nora likes jazz"},
		},
		"who someone is": {[]string{"My brother Tom lives in Leeds.", "My brother is a plumber."}, answers{"Who is my brother?": "uncertain"}},
		"a title":        {[]string{"my uncle Abe lives in Hull", "Uncle Abe has moved to York"}, answers{"Where does Abe live?": "accepted: Abe lives in York"}},
		"a lack":         {[]string{"i havent got a credit card so debit only"}, answers{"Does Nora have a credit card?": "rejected: Nora has a credit card"}},
		"a date due":     {[]string{"My renewal is due on 4 April."}, answers{"When is my renewal due?": "accepted: Nora's renewal is set for 2019-04-04"}},
		"abbreviations": {
			[]string{"My address is 9A St. Olave's Rd., Apt. 2, York YO30 7AL. My boss is Mr. T. K. Amis.", "I work at Holt Bros. and I like tea."},
			answers{
				"What is my address?": "accepted: Nora's address is 9A St. Olave's Rd., Apt. 2, York YO30 7AL",
				"Who is my boss?":     "accepted: Nora's boss is Mr. T. K. Amis", "Where do I work?": "accepted: Nora works at Holt Bros.",
			},
		},
		"an abbreviation that ends a sentence": {
			[]string{"My address is 4 Dock St. Piet lives in St. Albans.", "I work at Holt Ltd. I like tea."},
			answers{
				"What is my address?": "accepted: Nora's address is 4 Dock St", "Where does Piet live?": "accepted: Piet lives in St. Albans",
				"Where do I work?": "accepted: Nora works at Holt Ltd",
			},
		},
		"what a way of living rules out": {
			[]string{"I'm vegan.", "I'm teetotal.", "Back on cheese these days.", "My brother had too much wine.", "I never touch beer."},
			answers{"Am I vegan?": "uncertain: Nora is vegan", "Am I teetotal?": "accepted: Nora is teetotal"},
		},
		"a correction of someone else": {
			[]string{"My aunt Vi lives in Perth.", "Whoops, my mistake before, Abe turned 5 in June."},
			answers{"Where does Vi live?": "accepted: Vi lives in Perth"},
		},
		"a correction that opens with the new value": {
			[]string{"My aunt Vi lives in Perth.", "Whoops, Stirling is where she has been since 2015."},
			answers{"Where does Vi live?": "uncertain: Vi lives in Perth"},
		},
		"a trade and an employer": {
			[]string{"I'm a baker.", "I work at Greggs."},
			answers{"What is my job?": "accepted: Nora works at Greggs; Nora works as a baker"},
		},
		"a joke": {[]string{"I own a yacht", "lol jk"}, answers{"Do I own a yacht?": "rejected: Nora owns a yacht"}},
	} {
		t.Run(name, func(t *testing.T) { s.check(t, nexus.Options{}) })
	}
}

func TestAWeekdayOfNextWeekIsInThatWeek(t *testing.T) {
	tuesday := time.Date(2025, 1, 14, 9, 0, 0, 0, time.UTC)
	r := succeed(openBrain(t, nexus.Options{}).Observe(t.Context(), nexus.Observation{Text: "The review is on Friday next week.", Time: tuesday}))(t)
	if len(r.Claims) != 1 || r.Claims[0].Object != "2025-01-24" {
		t.Errorf("%+v", r.Claims)
	}
}

func TestACorrectionThatIsNotUnderstoodComesFirst(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	first := b.hear(1, "Dana", "I am allergic to penicillin. I live in Leeds.")
	b.hear(2, "Dana", "Leeds is lovely in the spring.")
	correction := b.hear(9, "Dana", "Actually it's amoxicillin I'm allergic to, not penicillin")
	a := b.ask(nexus.Query{Text: "What is Dana allergic to?", Limit: 1})
	if a.Status != nexus.Uncertain || len(a.Items) != 2 || a.Items[0].Receipt != correction.ID || a.Items[0].Overtakes != a.Items[1].ID || a.Items[1].CandidateStatus != nexus.Accepted {
		t.Errorf("%+v", a)
	}
	b.expect(nexus.Query{Text: "What is Dana allergic to?", AsOf: first.Seq}, "accepted: Dana is allergic to penicillin")
	b.expect(nexus.Query{Text: "Where does Dana live?"}, "accepted: Dana lives in Leeds")
}

func TestTheReaderAnswersWhatNoPatternForms(t *testing.T) {
	story{
		[]string{
			"my locker number is 214", "oops, 241", "My neighbour Pat breeds canaries.", "if I had time I'd collect stamps",
			"I bank with Halifax", "My brother Tom lives in Leeds.", "I'm allergic to penicillin", "Actually it's amoxicillin I'm allergic to, not penicillin",
		},
		answers{
			"What is my locker number?": "accepted: 241", "Who do I bank with?": "accepted: Halifax", "What do I breed?": "insufficient",
			"Who is my brother?": "accepted: Tom", "What am I allergic to?": "accepted: amoxicillin", "When is my birthday?": "insufficient",
		},
	}.check(t, withModels(t))
}

func TestAChangeReachesOnlyItsOwnMatter(t *testing.T) {
	opts := withModels(t)
	for name, s := range map[string]story{
		"a home is no employer": {
			[]string{"Hello all, I live in Derby and I work at Harbour Mutual.", "We finally have the keys! Greetings from our new home in Exeter."},
			answers{"Where do I work?": "accepted: Nora works at Harbour Mutual", "Where do I live?": "accepted: Exeter"},
		},
		"a number is no address": {
			[]string{"My address is 7 Quay Lane.", "New number everyone: 07700 900555"},
			answers{"What is my address?": "uncertain: Nora's address is 7 Quay Lane"},
		},
		"a code is no phone number": {
			[]string{"My phone number is 07700 900123.", "New door code: 4471"},
			answers{"What is my phone number?": "uncertain: Nora's phone number is 07700 900123"},
		},
		"a trait shows in what is done": {
			[]string{"I'm vegetarian.", "Started eating burgers and roast dinners again."},
			answers{"Am I vegetarian?": "uncertain: Nora is vegetarian"},
		},
	} {
		t.Run(name, func(t *testing.T) { s.check(t, opts) })
	}
}

func TestADisputeIsCheckedAgainstWhatWasSaidLater(t *testing.T) {
	b := openBrain(t, withModels(t))
	b.hear(1, "Nora", "I live in Derby.")
	b.hear(2, "Piet", "Nora lives in Hull.")
	b.hear(3, "Nora", "We finally have the keys! Greetings from our new home in Exeter.")
	b.expect(nexus.Query{Text: "Where does Nora live?"}, "contested: Nora lives in Hull; Exeter")
}

func TestAWordOfTwoSensesHidesNoDispute(t *testing.T) {
	b := openBrain(t, withModels(t))
	b.hear(1, "Yara", "Piet is employed by Calder.")
	b.hear(1, "Mara", "Piet has a post at Juniper.")
	b.expect(nexus.Query{Text: "Which company does Piet work for?"}, "contested: Piet works at Calder; Juniper")
}

func TestACallerCanDoTheReading(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	tell := func(day int, text string, claims ...nexus.StatedClaim) nexus.Receipt {
		return succeed(b.Observe(t.Context(), nexus.Observation{From: "Ila", Text: text, Time: onDay(day), Claims: claims}))(t)
	}
	r := tell(1, `My money is with Halifax and I take a 39. Bo wrote "I live in Rome".`,
		nexus.StatedClaim{Subject: "I", Relation: "banks with", Object: "Halifax", Quote: "my money is with Halifax", Confidence: 1},
		nexus.StatedClaim{Subject: "I", Relation: "shoe size", Object: "39", Quote: "I take a 39"},
		nexus.StatedClaim{Subject: "I", Relation: "owns", Object: "a yacht", Quote: "my yacht"},
		nexus.StatedClaim{Subject: "I", Relation: "lives in", Object: "Rome", Quote: "I live in Rome"})
	if len(r.Claims) != 2 || len(r.Notes) != 2 || r.Extractor != "caller" || r.Claims[0].Confidence != 0.9 {
		t.Errorf("%+v", r)
	}
	tell(5, "Monzo has it all as of today", nexus.StatedClaim{Subject: "I", Relation: "banks with", Object: "Monzo", Quote: "Monzo has it all", Changed: true})
	b.expect(nexus.Query{Text: "What is Ila's shoe size?"}, "accepted: Ila's shoe size is 39")
	b.expect(nexus.Query{Text: "Who does Ila bank with?"}, "accepted: Ila banks with Monzo")
	b.expect(nexus.Query{Text: "Who does Ila bank with?", At: onDay(3)}, "accepted: Ila banks with Halifax")
}

func TestACallersClaimAnswersOnlyItsOwnQuestion(t *testing.T) {
	opts := withModels(t)
	for question, claim := range map[string]nexus.StatedClaim{
		"What is Ila's dog called?": {Quote: "I drive a Skoda, the boot fits the dog", Relation: "drives", Object: "Skoda"},
		"Does Ila ride?":            {Quote: "I don't ride, so no stables", Relation: "rides", Object: "a horse", Denied: true},
	} {
		b := openBrain(t, opts)
		claim.Subject = "I"
		succeed(b.Observe(t.Context(), nexus.Observation{From: "Ila", Text: claim.Quote, Time: onDay(1), Claims: []nexus.StatedClaim{claim}}))(t)
		if a := b.ask(nexus.Query{Text: question}); a.Status == nexus.Accepted {
			t.Errorf("%s %q", question, textsOf(a, nexus.KindBelief))
		}
	}
}

func TestARevisionThatChangesNothingFails(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Ila", "I live in Oslo")
	before := b.digest()
	for text, why := range map[string]string{"I like tea": "no earlier claim", "Nope, the other one": "no claim was read"} {
		if _, err := b.Revise(t.Context(), said(2, "Ila", text), nexus.AsWorded); err == nil || !strings.Contains(err.Error(), why) || b.digest() != before {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestTheBarrierWaitsForAReceipt(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	r := succeed(b.Record(t.Context(), said(1, "Ila", "I live in Oslo")))(t)
	done := make(chan error)
	time.AfterFunc(30*time.Millisecond, func() {
		_, err := b.Process(t.Context())
		done <- err
	})
	b.expect(nexus.Query{Text: "Where does Ila live?", After: []string{r.ID}, Wait: time.Minute}, "accepted: Ila lives in Oslo")
	succeed(0, <-done)(t)
}

func TestASpeakerIsFoundByWhatOthersCallThem(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	for _, line := range [][2]string{
		{"pj", "Hey Kate!"}, {"k99", "Hello."}, {"pj", "My hobby is chess. What about you, Kate?"}, {"k99", "Well."}, {"k99", "Let me think."}, {"pj", "Go on."},
	} {
		b.hear(1, line[0], line[1])
	}
	b.hear(2, "pj", "Pottery is a hobby of mine.")
	b.hear(3, "k99", "Skiing is a hobby of mine.")
	if got := textsOf(b.ask(nexus.Query{Text: "What hobby does Kate have?", Limit: 1}), nexus.KindObservation); len(got) != 1 || got[0] != "Skiing is a hobby of mine." {
		t.Errorf("%q", got)
	}
}
