package claims

import (
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/voice"
)

// clause is a subject and its verb, with what the words between them add.
type clause struct {
	start   int // where its date may begin
	subject string
	partner string // a second subject: "Ana and Bo"
	thing   bool   // the subject is "the door" or "my car", not a name or pronoun
	verb    string // the base form
	verbAt  int
	rest    int // the word after the verb

	denied, past, perfect, ongoing, future, ceased, changed bool
}

var (
	reporting  = text.SetOf("say tell mention claim hear")
	believing  = text.SetOf("think guess believe suspect reckon")
	possessive = text.SetOf("my our his her")
	adverbs    = text.SetOf(`really just also still actually currently finally recently already always absolutely totally
		definitely truly even only both mostly usually quite simply officially originally kinda now all honestly`)
	auxiliaries = text.SetOf("am is are was were be been 's have has had do does did will shall can could would should might may must")
	notNames    = text.SetOf(`it that this there here they you everyone everybody nobody somebody everything nothing life things
		people one who what which thanks sounds looks seems feels`)
)

// clause reads a clause at word i. Where it names no subject, it takes the one
// before, or at the start of a sentence the speaker ("Moved to Turin!").
func (p *parser) clause(i int, previous string) (clause, bool) {
	var c clause
	for ; i < len(p.ws); i++ {
		if m, ok := p.dateAt(i); ok {
			i = m.End - 1
		} else if j := p.skip(i, "these days", "by the way", "i meant", "guess what", "remember that", "note that", "just so you know"); j > i {
			i = j - 1
		} else if hedges[p.at(i)] {
			p.confidence = hedged
		} else if p.skip(i, "no longer", "no one") > i || !openers[p.at(i)] && !conjunction[p.at(i)] {
			break
		}
		c.changed = c.changed || p.at(i) == "now"
	}
	if i >= len(p.ws) {
		return c, false
	}
	end := p.subject(i, &c)
	if end == i {
		c.subject = previous
	}
	if !p.verb(end, &c) {
		return c, false
	}
	if c.subject == "" {
		first := p.at(c.verbAt) == c.verb || c.verb == "be" || strings.HasSuffix(p.at(c.verbAt), "s")
		if first && c.verb != "remind" && c.verb != "quit" || c.ongoing && !c.future {
			return c, false // an order or an exclamation: "Love the necklace!"
		}
		c.subject = p.Speaker
	}
	if !c.thing && c.subject != p.Speaker || c.thing && isRelation(c.subject) {
		p.person = c.subject
	}
	if reporting[c.verb] || believing[c.verb] && p.at(c.rest) != "of" && p.at(c.rest) != "about" {
		return p.reported(c)
	}
	return c, true
}

// reported reads what follows "Bo said" or "I think". It is still the speaker's
// claim, and a weaker one.
func (p *parser) reported(outer clause) (clause, bool) {
	inner, ok := p.clause(p.skip(p.skip(outer.rest, "me", "us"), "that"), "")
	if !ok || outer.denied && reporting[outer.verb] {
		return inner, false
	}
	inner.denied = inner.denied != outer.denied
	p.confidence = min(p.confidence, hearsay)
	if believing[outer.verb] && outer.subject != p.Speaker {
		p.confidence = disowned
	}
	return inner, true
}

// subject reads a subject at word i into c, and returns the word after it.
func (p *parser) subject(i int, c *clause) int {
	switch word := p.at(i); {
	case word == "i" || word == "we":
		c.subject = p.Speaker
		return i + 1
	case word == "he" || word == "she":
		if c.subject = p.person; c.subject == "" {
			return len(p.ws)
		}
		return i + 1
	case notNames[word]:
		return len(p.ws)
	case possessive[word] || word == "the":
		end := p.noun(i + 1)
		if end == i+1 || (word == "his" || word == "her") && p.person == "" {
			return len(p.ws)
		}
		if name := p.name(i + 2); voice.Roles[p.at(i+1)] && name > i+2 { // "my sister Ana"
			c.subject = p.bare(i+2, name)
			p.introduce(c.subject, word, p.at(i+1))
			if p.at(name) == "'s" && !p.contracted(name) {
				return p.possession(name, c)
			}
			return name
		}
		if end > i+2 && (p.at(i+1) == "new" || p.at(i+1) == "current") {
			i, c.changed = i+1, true
		}
		c.subject, c.thing = p.owner(word)+p.bare(i+1, end), true
		if p.at(end) == "'s" && !p.contracted(end) {
			return p.possession(end, c)
		}
		return end
	}
	end := p.name(i)
	if _, isVerb := verbOf(p.at(i)); isVerb && (!p.ws[i].Capital || !personal[p.at(end)]) {
		return i
	}
	if end == i && !text.Function(p.at(i)) && !p.ws[i].Mark() && personal[p.at(i+1)] {
		end++ // a name typed in lower case
	}
	if end == i {
		return i
	}
	if c.subject = p.bare(i, end); voice.Roles[p.at(i)] && end > i+1 { // "Uncle Bo"
		c.subject = p.bare(i+1, end)
		p.introduce(c.subject, "my", p.at(i))
	}
	if p.at(end) == "'s" && !p.contracted(end) {
		return p.possession(end, c)
	}
	if second := p.name(end + 1); p.at(end) == "and" && i == 0 {
		if p.at(end+1) == "i" {
			c.partner = p.Speaker
			return end + 2
		}
		c.partner = p.bare(end+1, second)
		return second
	}
	if p.at(end) == "," && possessive[p.at(end+1)] && voice.Roles[p.at(end+2)] && p.at(end+3) == "," { // "Bo, my brother, lives"
		p.introduce(c.subject, p.at(end+1), p.at(end+2))
		return end + 4
	}
	return end
}

func (p *parser) introduce(name, possessive, role string) {
	if p.roles == nil {
		p.roles = map[string]string{}
	}
	if possessive != "the" {
		p.roles[name] = p.owner(possessive) + role
	}
}

// personal holds verbs that show the word before them to be a name.
var personal = text.SetOf("lives works owns likes loves hates dislikes moved speaks prefers sold bought")

func (p *parser) owner(word string) string {
	switch word {
	case "the":
		return "the "
	case "his", "her":
		return p.person + "'s "
	}
	return p.Speaker + "'s "
}

func (p *parser) possession(mark int, c *clause) int {
	end := p.noun(mark + 1)
	c.subject, c.thing = c.subject+"'s "+p.bare(mark+1, end), true
	return end
}

// contracted tells "Bo's a nurse" and "Bo's moving" from "Bo's dog".
func (p *parser) contracted(mark int) bool {
	next := p.at(mark + 1)
	form, isVerb := verbOf(next)
	end := p.noun(mark + 2)
	return text.Function(next) || adverbs[next] || isVerb && form.tense != base && !auxiliaries[p.at(end)] || end >= len(p.ws)
}

// bare is source without a clitic on the last word.
func (p *parser) bare(from, to int) string {
	text := p.source(from, to)
	if to < len(p.ws) && from < to && p.ws[to].Start == p.ws[to-1].Start {
		if cut := strings.LastIndexAny(text, "'’"); cut > 0 {
			return text[:cut]
		}
	}
	return text
}

// name returns the end of the capitalised words at i.
func (p *parser) name(i int) int {
	for end := i; ; end++ {
		if end >= len(p.ws) || end-i > 4 || !p.ws[end].Capital || notNames[p.at(end)] ||
			text.Function(p.at(end)) && !personal[p.at(end+1)] || end > i && auxiliaries[p.at(end)] {
			return end
		}
	}
}

// noun returns the end of the noun phrase at i: the verb after its first word.
func (p *parser) noun(i int) int {
	for end := i; end < len(p.ws); end++ {
		word := p.at(end)
		form, isVerb := verbOf(word)
		verbal := isVerb && (form.tense == pastTense || personal[word] || word == "live")
		if p.ws[end].Mark() || text.Function(word) && word != "of" || adverbs[word] || end > i && verbal || end-i > 4 {
			return end
		}
	}
	return max(i, len(p.ws))
}

// verb reads auxiliaries, negation and the main verb at word i into c.
func (p *parser) verb(i int, c *clause) bool {
	helper := -1 // the last "be" or "have", which is the verb if no other follows
	for ; i < len(p.ws); i++ {
		word := p.at(i)
		if j := p.skip(i, "no longer", "used to"); j > i && (word == "no" || helper < 0) {
			c.ceased, c.past, helper, i = true, word == "used", keep(helper, word == "no"), j-1
			continue
		}
		if p.skip(i, "going to") > i && p.isAction(i+2) {
			c.future, helper = true, -1
			i++
			continue
		}
		switch {
		case word == "not" || word == "never":
			c.denied = true
		case adverbs[word]:
			c.changed = c.changed || word == "now"
		case hedges[word] || word == "might" || word == "may":
			p.confidence = hedged
			c.future = c.future || word == "might" && p.at(i+1) != "be" && !states[p.at(i+1)]
		case word == "would" && (p.at(i+1) == "like" || p.at(i+1) == "love") && p.at(i+2) == "to":
			c.verb, c.verbAt, c.rest = "want", i+1, i+2
			return true
		case word == "could" || word == "would" || word == "should":
			return false
		case word == "must":
			c.verb, c.verbAt, c.rest = "need", i, i+1
			return true
		case word == "will" || word == "shall":
			c.future = true
		case word == "do" && !c.future || word == "does" || word == "did" || word == "can":
			c.past = word == "did"
		case auxiliaries[word] && word != "do":
			c.past = c.past || word == "was" || word == "were" || word == "had"
			c.perfect = c.perfect || helper >= 0 && word == "been"
			helper = i
		default:
			return p.mainVerb(i, helper, c)
		}
	}
	return false
}

func keep(i int, yes bool) int {
	if yes {
		return i
	}
	return -1
}

func (p *parser) mainVerb(i, helper int, c *clause) bool {
	form, known := verbOf(p.at(i))
	have := strings.HasPrefix(p.at(helper), "ha") || p.at(helper) == "'s" && form.tense == pastTense && !passives[p.at(i)]
	switch {
	case helper < 0 && !known && (!c.future || !p.isAction(i)):
		return false
	case helper >= 0 && have && (!known || form.tense != pastTense):
		c.verb, c.verbAt, c.rest = "have", helper, i
	case helper >= 0 && !have && (!known || form.tense != progressive):
		c.verb, c.verbAt, c.rest = "be", helper, i
	default:
		c.verb, c.verbAt, c.rest = form.lemma, i, i+1
		c.ongoing = form.tense == progressive
		c.perfect = c.perfect || have
		c.past = c.past || form.tense == pastTense && !have
	}
	return true
}

// isAction tells "going to paint" from "going to Paris" and "going to the shop".
func (p *parser) isAction(i int) bool {
	word := p.at(i)
	return i < len(p.ws) && !p.ws[i].Capital && !p.ws[i].Mark() && !places[word] &&
		(!text.Function(word) || word == "be" || word == "have" || word == "do")
}

var places = text.SetOf("bed school church town college class sleep")
