package claims

import (
	"strings"

	"github.com/orrery/orrery/internal/text"
)

// direct maps the verbs that take their object directly to a predicate.
var direct = map[string]string{
	"own": "owns", "drive": "owns", "have": "has", "like": "likes", "love": "likes", "enjoy": "likes", "adore": "likes",
	"prefer": "prefers", "speak": "speaks", "play": "plays", "use": "uses", "eat": "eats", "drink": "drinks",
	"study": "studies", "learn": "studies",
}

var (
	aversions = text.SetOf("hate dislike detest loathe")
	// After "have", these begin a verb or a figure of speech: "have come far", "have the power".
	notHeld = text.SetOf("come put run need the our each")
	// To deny one of these ends the other too.
	synonyms = map[string]string{"has": "owns", "owns": "has"}
)

// interpret turns a clause into claims. It returns the word after them, or 0 if it made none.
func (p *parser) interpret(c *clause) int {
	if end := p.prospect(c); end > 0 || c.future {
		return end
	}
	if c.verb == "stop" || c.verb == "quit" || c.verb == "start" { // "stopped eating meat"
		if form, _ := verbOf(p.at(c.rest)); form.tense == progressive && states[form.lemma] && !c.denied {
			c.ceased, c.changed, c.past = c.verb != "start", true, false
			c.verb, c.rest = form.lemma, c.rest+1
		}
	}
	for _, frame := range []func(*clause) int{p.dwelling, p.working, p.holding, p.being, p.liking, p.happening} {
		if end := frame(c); end > 0 {
			return end
		}
	}
	return 0
}

func (p *parser) dwelling(c *clause) int {
	switch c.verb {
	case "live", "reside", "settle":
		i := p.skip(c.rest, "here", "alone")
		if p.at(i) == "with" {
			i = p.phraseEnd(i+1, true)
		}
		if p.at(i) == "in" || p.at(i) == "at" {
			c.past = c.past && c.verb != "settle"
			return p.state(c, "lives_in", i+1)
		}
	case "move", "relocate":
		if c.denied || !c.past && !c.perfect || c.thing && !isRelation(c.subject) {
			return 0
		}
		c.past, c.changed = false, true
		i := p.skip(c.rest, "back", "house", "away", "out")
		if from := p.skip(i, "from", "of"); from > i {
			left, end := p.object(from, true)
			if p.at(end) != "to" {
				return p.close(c, left, end, "lives_in")
			}
			i = end
		}
		if to := p.skip(i, "to", "into"); to > i {
			return p.state(c, "lives_in", to)
		}
	case "come", "grow":
		if i := p.skip(c.rest, "from", "up in"); i > c.rest && (c.verb == "grow" || !c.past) {
			c.past = false
			return p.state(c, "comes_from", i)
		}
	case "leave":
		if place, end := p.object(c.rest, true); c.rest < len(p.ws) && p.ws[c.rest].Capital && !c.denied && c.past {
			return p.close(c, place, end, "lives_in", "works_at")
		}
	}
	return 0
}

var jobs = text.SetOf("job position role")

func (p *parser) working(c *clause) int {
	i := c.rest
	job, afterJob := p.object(i, true)
	switch {
	case c.verb == "work":
	case c.denied || !c.past && !c.perfect && c.verb != "have":
		return 0
	case c.verb == "resign" || c.verb == "retire" || c.verb == "get" && p.skip(i, "fired", "laid off") > i,
		(c.verb == "quit" || c.verb == "leave" || c.verb == "lose") && jobs[lastWord(job)]:
		p.close(c, "", i, "works_at", "works_as")
		return max(i, p.happened(c))
	case c.verb == "quit" && job != "":
		return p.close(c, job, afterJob, "works_at")
	case c.verb == "join" && job != "" && p.ws[i].Capital:
		c.past, c.changed = false, true
		return max(p.state(c, "works_at", i), p.employment(c, afterJob))
	case c.verb == "start" && p.at(i) == "at":
		c.past, c.changed = false, true
	case jobs[lastWord(job)] && (c.verb == "get" || c.verb == "start" || c.verb == "take" || c.verb == "accept" || c.verb == "have"):
		i, c.past, c.changed = afterJob, c.past && c.verb == "have", true
	default:
		return 0
	}
	return p.employment(c, i)
}

// employment reads "at Acme as a welder", in either order.
func (p *parser) employment(c *clause, i int) (end int) {
	for range 2 {
		next := 0
		switch p.at(i) {
		case "at", "for":
			next = p.state(c, "works_at", i+1)
		case "as":
			next = p.state(c, "works_as", i+1)
		case "in":
			if end == 0 {
				next = p.state(c, "works_at", i+1)
			}
		}
		if next == 0 {
			break
		}
		i, end = next, next
	}
	return end
}

func (p *parser) holding(c *clause) int {
	if c.verb == "get" && c.perfect && p.at(c.verbAt) == "got" { // "I've got a dog"
		c.verb, c.perfect = "have", false
	}
	if !c.past && !c.perfect {
		return 0
	}
	i := p.skip(c.rest, "rid of", "away", "myself")
	thing, end := p.object(i, true)
	switch {
	case thing == "":
	case c.verb == "sell" || c.verb == "buy" || c.verb == "purchase":
		predicate := map[bool]string{true: "sold", false: "bought"}[c.verb == "sell"]
		p.add(c, predicate, thing, end)
		switch {
		case c.denied:
		case c.verb == "sell":
			p.close(c, thing, end, "owns", "has")
		case p.at(end) != "for": // a present is not the buyer's
			c.past, c.changed = false, true
			p.add(c, "owns", thing, end)
		}
		return end
	case c.denied:
	case c.verb == "lose" || c.verb == "donate" || i > c.rest && (c.verb == "give" || p.at(c.rest) == "rid"):
		p.close(c, thing, end, "owns", "has")
		return max(end, p.happened(c))
	case c.verb == "adopt" || c.verb == "get" && (p.at(i) == "a" || p.at(i) == "an") && (p.at(i+1) == "new" || pets[lastWord(thing)]):
		c.past, c.changed = false, true
		return p.state(c, "has", i)
	}
	return 0
}

var pets = text.SetOf("dog cat puppy kitten rabbit hamster parrot turtle")

// endures are the verbs whose denial is a dislike.
var endures = text.SetOf("stand bear abide")

func (p *parser) liking(c *clause) int {
	predicate, i := direct[c.verb], c.rest
	if aversions[c.verb] || endures[c.verb] && c.denied {
		if c.denied && !endures[c.verb] || c.ceased {
			return 0 // not hating something is not liking it
		}
		predicate, c.denied = "likes", true
	}
	if p.at(i) == "no" {
		c.denied, i = true, i+1
	}
	habit := predicate != "studies" && predicate != "uses"
	if predicate == "" || c.past && !c.ceased || c.perfect && !c.ongoing && c.verb != "own" && predicate != "likes" ||
		c.ongoing && !c.perfect && habit || c.verb == "have" && c.ongoing {
		return 0
	}
	if form, _ := verbOf(p.at(i)); predicate == "has" && (form.tense == pastTense || notHeld[p.at(i)]) {
		return 0
	}
	if predicate == "likes" || predicate == "prefers" {
		i = p.skip(i, "to")
	}
	if predicate == "studies" && p.at(i) == "at" {
		_, end := p.object(i+1, true)
		return p.add(c, predicate, p.source(i, end), end)
	}
	end := p.state(c, predicate, i)
	if other := synonyms[predicate]; other != "" && c.denied && end > 0 {
		thing, _ := p.object(i, true)
		p.close(c, thing, end, other)
	}
	for end > 0 && (p.at(end) == "," || p.at(end) == "and" || p.at(end) == "or") { // "tea, coffee and cake"
		i = p.skip(end+1, "and", "or")
		_, after := p.object(i, true)
		next, isClause := p.peek(i, c.subject)
		if isClause && !next.ongoing || after < p.boundary(after) && !enders[p.at(after)] || p.at(end) == "," && i == end+1 && after == len(p.ws) {
			break
		}
		if after = p.state(c, predicate, i); after == 0 {
			break
		}
		end = after
	}
	return end
}

// peek reads a clause on a copy of the parser, so that looking changes nothing.
func (p parser) peek(i int, subject string) (clause, bool) { return p.clause(i, subject) }

func (p *parser) happening(c *clause) int {
	if !c.past && !c.perfect || c.ongoing || c.verb == "be" || c.verb == "want" || c.ceased {
		return 0
	}
	i := p.skip(c.rest, "to")
	toPlace := i > c.rest && i < len(p.ws) && p.ws[i].Capital && (c.verb == "go" || c.verb == "travel" || c.verb == "fly")
	if place, end := p.object(i, true); place != "" && (c.verb == "visit" || toPlace && p.name(i) == end) {
		return p.add(c, "visited", place, end)
	}
	if i := p.skip(c.rest, "married to"); c.verb == "get" && i > c.rest || c.verb == "marry" {
		c.past, c.changed = false, true
		return p.state(c, "married_to", i)
	}
	if _, dated := p.dateOf(c, c.rest); c.denied || !dated && !milestones[c.verb] {
		return 0
	}
	return p.happened(c)
}

// happened records the verb and its object as they were said.
func (p *parser) happened(c *clause) int {
	end := p.phraseEnd(c.rest, false)
	if vague[p.at(c.rest)] && p.at(c.rest) != "to" || end == c.rest && !milestones[c.verb] && c.verb != "resign" ||
		remarks[strings.ToLower(p.at(end-1))] {
		return 0
	}
	return p.add(c, "did", p.at(c.verbAt)+" "+p.source(c.verbAt+1, end), end)
}
