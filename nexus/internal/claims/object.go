package claims

import (
	"strings"

	"github.com/orrery/orrery/nexus/internal/dates"
)

const longestObject = 9 // words; a longer phrase is a story, not a value

// phraseEnd returns where the phrase at i ends. A short one ends at a preposition too.
func (p *parser) phraseEnd(i int, short bool) int {
	end := i
	for limit := p.boundary(i); end < limit; end++ {
		word := p.at(end)
		_, isDate := p.dateAt(end)
		_, _, after := dates.Length(p.ws, end+1)
		if isDate || enders[word] && (word != "it" && word != "that" || end > i) || short && prepositions[word] && end > i ||
			word == "for" && after > end+1 || p.skip(end, "these days", "a lot", "so much", "any more", "as well", "right now", "at all", "every") > end {
			break
		}
	}
	for end > i && (prepositions[p.at(end-1)] || p.at(end-1) == "the" || p.at(end-1) == "back") {
		end-- // what led up to a date
	}
	return end
}

// object returns the noun phrase at i and the word after it, or "" where it names nothing.
func (p *parser) object(i int, short bool) (string, int) {
	if i >= len(p.ws) {
		return "", i
	}
	end := p.phraseEnd(i, short)
	if end == i || end-i > longestObject || vague[p.at(i)] || prepositions[p.at(i)] || determiners[p.at(end-1)] ||
		remarks[p.at(end-1)] && !p.ws[end-1].Capital {
		return "", i
	}
	return p.source(i, end), end
}

// theirs rewords a phrase for the third person.
func (p *parser) theirs(c *clause, phrase string) string {
	parts := strings.Fields(phrase)
	for i, word := range parts {
		switch lower := strings.ToLower(word); {
		case lower == "myself" || lower == "ourselves":
			parts[i] = "themselves"
		case lower != "my" && lower != "our":
		case c.subject != p.Speaker:
			parts[i] = p.Speaker + "'s"
		case i == 0:
			parts[i] = "the"
		default:
			parts[i] = "their"
		}
	}
	return strings.Join(parts, " ")
}

// dateOf returns the date that belongs to the clause whose words reach to end.
func (p *parser) dateOf(c *clause, end int) (dates.Mention, bool) {
	limit := p.boundary(end)
	if p.at(limit) == "since" {
		limit += 2
	}
	for _, m := range p.dates {
		if m.Start >= c.start && m.Start < limit {
			return m, true
		}
	}
	return dates.Mention{}, false
}

// former maps a predicate to the one for what used to be so, at a time unknown.
var former = map[string]string{"lives_in": "lived_in", "works_at": "worked_at"}

// state claims that the subject stands in a lasting relation to the object at i.
func (p *parser) state(c *clause, predicate string, i int) int {
	gerund := strings.HasSuffix(p.at(i), "ing") && predicate == "likes"
	object, end := p.object(i, !gerund)
	if predicate == "likes" && (p.at(i) == "it" || p.at(i) == "them") {
		object, end = p.liked, i+1
	}
	if object == "" || p.figurative(predicate, i, end) {
		return 0
	}
	if predicate == "likes" {
		p.liked = object
	}
	if !c.past {
		p.add(c, predicate, object, end)
		if not := p.skip(end, ", not", "not", "and not", "instead of"); not > end && !c.denied { // "a kayak, not a canoe"
			if other, after := p.object(p.skip(not, "in", "at"), true); other != "" {
				denial := p.found.Claims[len(p.found.Claims)-1]
				denial.Object, denial.Denied, denial.Closes = other, true, true
				p.found.Claims, end = append(p.found.Claims, denial), after
			}
		}
		return end
	}
	if c.ceased {
		p.close(c, object, end, predicate)
	}
	if then := former[predicate]; then != "" {
		c.ceased = false
		p.add(c, then, object, end)
	}
	return end
}

// figurative reports whether the object in words [i, end) makes a figure of speech: to live in fear,
// to have butterflies in one's stomach, or to have a feeling the demo will break.
func (p *parser) figurative(predicate string, i, end int) bool {
	switch predicate {
	case "lives_in", "works_at":
		return !p.ws[i].Capital && (nowhere[p.at(i)] || nowhere[p.at(end-1)] || p.at(i+1) == "of" || p.at(i) == "my" && p.at(i+1) == "head")
	case "has":
		return prepositions[p.at(end)] && p.at(end) != "for" && possessive[p.at(end+1)] || p.has(i+1, end, auxiliaries) || p.has(i, end, remarks) && p.at(i+1) != "lot" && p.at(i+1) != "little"
	}
	return false
}

// add records a claim, dated by its clause, and returns end.
func (p *parser) add(c *clause, predicate, object string, end int) int {
	if object == "" {
		return 0
	}
	claim := Claim{
		Subject: c.subject, Predicate: predicate, Object: p.theirs(c, object), Confidence: p.confidence, From: p.Time,
		Denied: c.denied || c.ceased, Corrects: p.corrects,
	}
	claim.Change = c.changed || c.ceased
	for i := end; i < p.boundary(end); i++ {
		if word := p.at(i); word == "now" || word == "anymore" || p.skip(i, "any more", "these days") > i {
			claim.Change = true
		}
		if n, grain, after := dates.Length(p.ws, i+1); p.at(i) == "for" && after > i+1 && c.perfect {
			claim.From = dates.Before(p.Time, n, grain)
		}
	}
	if m, ok := p.dateOf(c, end); ok {
		claim.When = m.String()
		switch {
		case predicate == "equals" || predicate == "born_on": // the date is the value
			claim.When = ""
		case predicate == "plans_to" || predicate == "wants" || predicate == "has" && m.From.After(p.Time):
		case predicate == "located_in" && m.Until.After(p.Time) && m.Grain != dates.Minute: // "in Rome this week"
			claim.From, claim.Until = m.From, m.Until
		case p.at(m.Start-1) == "until" || p.at(m.Start-1) == "till":
			if m.Until.After(p.Time) {
				claim.Until, claim.When = m.Until, ""
			}
		case m.Until.After(p.Time) && !m.From.After(p.Time) && !byName[predicate].Happening:
			// "Today" began before whatever else was said today, so the change dates from now.
		default:
			claim.From = m.From
		}
	}
	p.found.Claims = append(p.found.Claims, claim)
	return end
}

// close records that whatever was held of the object under these predicates is over.
func (p *parser) close(c *clause, object string, end int, predicates ...string) int {
	from := p.Time
	m, dated := p.dateOf(c, end)
	if dated && !m.Until.After(p.Time) {
		from = m.From
	}
	for _, predicate := range predicates {
		p.found.Claims = append(p.found.Claims, Claim{
			Subject: c.subject, Predicate: predicate, Object: object, Denied: true, Closes: true, Change: true,
			Confidence: p.confidence, From: from,
		})
	}
	return end
}
