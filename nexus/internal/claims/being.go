package claims

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/dates"
)

// linked lists what may follow "to be" to make a relation.
var linked = []struct{ phrase, predicate string }{
	{"based in", "lives_in"}, {"from", "comes_from"}, {"married to", "married_to"}, {"allergic to", "allergic_to"},
	{"called", "named"}, {"named", "named"}, {"employed at", "works_at"}, {"employed by", "works_at"},
	{"a fan of", "likes"}, {"a big fan of", "likes"}, {"a huge fan of", "likes"}, {"into", "likes"}, {"fond of", "likes"},
	{"keen on", "likes"}, {"passionate about", "likes"}, {"fluent in", "speaks"},
}

var locatives = text.SetOf("in at on under behind inside")

func (p *parser) being(c *clause) int {
	if c.verb == "become" && (c.past || c.perfect) {
		c.verb, c.past, c.changed = "be", false, true
	}
	if c.verb != "be" {
		return 0
	}
	i := c.rest
	if j := p.skip(i, "born in", "born on"); j > i {
		c.past = false
		if m, ok := p.dateAt(j); ok {
			return p.add(c, "born_on", p.source(m.Start, m.End), m.End)
		}
		return p.state(c, "born_in", j)
	}
	if place, end := p.object(i+1, true); c.perfect && p.at(i) == "to" && place != "" {
		return p.add(c, "visited", place, end)
	}
	if c.past && p.skip(i, "fired", "laid off") > i && !c.denied {
		return p.close(c, "", i+1, "works_at", "works_as")
	}
	if c.past && !c.ceased && p.at(i) != "moved" {
		return 0
	}
	for _, link := range linked {
		if j := p.skip(i, link.phrase); j > i {
			return p.state(c, link.predicate, j)
		}
	}
	if age := p.at(i); !c.thing || isRelation(c.subject) {
		end := p.skip(i+1, "years old")
		if len(age) <= 3 && strings.Trim(age, "0123456789") == "" && age != "" && (end > i+1 || p.phraseEnd(i, true) == i+1 && i+1 == p.boundary(i)) {
			return p.add(c, "aged", age, end)
		}
	}
	if c.thing {
		return p.describing(c)
	}
	what, end := p.object(i, true)
	switch article := p.at(i) == "a" || p.at(i) == "an"; {
	case p.at(i) == "in" && p.name(i+1) > i+1:
		return p.add(c, "located_in", p.source(i, p.name(i+1)), p.name(i+1))
	case what == "":
	case article && isOccupation(what):
		p.add(c, "works_as", what, end)
		if p.at(end) == "at" {
			end = max(end, p.state(c, "works_at", end+1))
		}
		return end
	case article && p.has(i, end, remarks):
	case article || traits[p.at(i)] || c.subject != p.Speaker && (p.at(i) == "the" || p.at(i) == "my"):
		what, end = p.object(i, false)
		return p.add(c, "is", what, end)
	}
	return 0
}

// describing reads what is said of "the meeting" or "my favourite colour".
func (p *parser) describing(c *clause) int {
	i, head := c.rest, lastWord(c.subject)
	j := p.skip(p.skip(i, "scheduled", "moved", "set", "due back", "due"), "on", "for", "to", "in")
	if m, ok := p.dateAt(j); ok && (appointments[head] || p.at(i) == "due") {
		if ahead := dates.Find(p.ws[j:], p.Time, dates.Future); ahead != nil && p.at(i) == "moved" {
			m.From, m.Until = ahead[0].From, ahead[0].Until // "was moved" is past, and its date is not
		}
		p.found.Claims = append(p.found.Claims, Claim{
			Subject: c.subject, Predicate: "scheduled_for", Object: m.String(), Denied: c.denied,
			Confidence: p.confidence, From: p.Time, Change: c.changed, Corrects: p.corrects,
		})
		return m.End
	}
	favourite := strings.Contains(strings.ToLower(c.subject), "favo")
	if favourite || attributes[head] || attributes[strings.ToLower(strings.Fields(c.subject)[1])] && strings.Contains(c.subject, " of ") {
		i = p.skip(i, "on")
		end := p.boundary(i)
		for head == "address" && p.at(end) == "," && p.addressLine(end+1) {
			end = p.boundary(end + 1)
		}
		for end > i && enders[p.at(end-1)] {
			end--
		}
		if vague[p.at(i)] || end == i || remarks[p.at(end-1)] {
			return 0
		}
		if owner, ok := strings.CutSuffix(c.subject, "'s name"); ok {
			c.subject = owner
			return p.add(c, "named", p.source(i, end), end)
		}
		if !isRelation(head) || p.ws[i].Capital {
			return p.add(c, "equals", p.source(i, end), end)
		}
	}
	if where, end := p.object(i+1, false); locatives[p.at(i)] && where != "" {
		return p.add(c, "located_in", p.source(i, end), end)
	}
	what, end := p.object(i, false)
	if what == "" || end-i > 4 || p.has(i, end, remarks) {
		return 0
	}
	if isRelation(c.subject) && isOccupation(what) {
		return p.add(c, "works_as", what, end)
	}
	return p.add(c, "is", what, end)
}

// addressLine reports whether the words from i to the next mark are all names and numbers.
func (p *parser) addressLine(i int) bool {
	end := p.boundary(i)
	return end > i && !slices.ContainsFunc(p.ws[i:end], func(w text.Word) bool {
		return w.Text == "i" || !w.Capital && !strings.ContainsAny(w.Text, "0123456789") && w.Text != "'s" && !addressWords[w.Text]
	})
}
