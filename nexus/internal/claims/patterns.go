package claims

import (
	"context"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/dates"
	"github.com/orrery/orrery/nexus/internal/voice"
)

// Patterns finds claims in English by reading each clause as subject, verb and
// object. It would rather miss a claim than invent one: the text stays
// searchable either way.
type Patterns struct{}

// Name implements Extractor.
func (Patterns) Name() string { return "patterns" }

// Extract implements Extractor. It never fails.
func (Patterns) Extract(_ context.Context, u Utterance) (Proposal, error) {
	u.Time, u.Text = dates.Pin(u.Time), voice.Meant(u.Text)
	p := parser{Utterance: u}
	all := expand(attach(text.Split(u.Text)))
	for len(all) > 0 {
		end := slices.IndexFunc(all, text.Word.EndsSentence)
		if end < 0 {
			end = len(all)
		}
		p.ws = all[:end]
		if end == len(all) || all[end].Text != "?" {
			p.sentence()
		}
		all = all[min(end+1, len(all)):]
	}
	p.found.Claims = slices.DeleteFunc(p.found.Claims, func(c Claim) bool { return c.Confidence == disowned })
	for i := range p.found.Claims {
		p.found.Claims[i].Role = p.roles[p.found.Claims[i].Subject]
	}
	return p.found, nil
}

// parser reads one utterance, a sentence at a time.
type parser struct {
	Utterance
	found    Proposal
	person   string            // whom "he" or "she" means
	roles    map[string]string // by name: "Ila's sister" for the Ana of "my sister Ana"
	corrects bool

	ws         []text.Word // the sentence
	dates      []dates.Mention
	confidence float64
	liked      string // what "it" or "them" means after a verb of liking
}

var (
	// A sentence that opens with one of these asks, with or without its question mark.
	asking = text.SetOf("what where who whom whose why how which do does did is are can could would should")
	// Nothing after one of these is put forward as true.
	supposing   = text.SetOf("if unless whether suppose supposing imagine pretend wish wonder dreamt dreamed doubt doubts \" “")
	conjunction = text.SetOf("and but so because since though although while then yet plus cause")
	openers     = text.SetOf(`actually well oh ok okay yes yeah yep no nope hey hi hello also anyway btw fyi honestly sorry
		now nowadays currently recently lately finally unfortunately sadly luckily just still please sure wow thanks
		correction update on in at`)
	hedges = text.SetOf("maybe perhaps probably possibly apparently supposedly")
)

func (p *parser) at(i int) string {
	if i < 0 || i >= len(p.ws) {
		return ""
	}
	return p.ws[i].Text
}

// skip returns the word after phrase if the sentence has it at i, and else i.
func (p *parser) skip(i int, phrases ...string) int {
	for _, phrase := range phrases {
		j := i
		for word := range strings.SplitSeq(phrase, " ") {
			if p.at(j) != word {
				j = i
				break
			}
			j++
		}
		if j > i {
			return j
		}
	}
	return i
}

func (p *parser) has(from, to int, set text.Set) bool {
	return slices.ContainsFunc(p.ws[from:min(to, len(p.ws))], func(w text.Word) bool { return set[w.Text] })
}

func (p *parser) sentence() {
	if len(p.ws) == 0 || asking[p.at(0)] {
		return
	}
	for i := range p.ws {
		if p.skip(i, "correction", "i meant", "i misspoke", "i was wrong", "my mistake", "scratch that", "typo") > i || i == 0 && p.skip(i, "sorry ,", "oops") > i {
			p.corrects = true
		}
	}
	if i := slices.IndexFunc(p.ws, func(w text.Word) bool { return supposing[w.Text] }); i >= 0 {
		if p.at(i) == "if" || p.at(i) == "unless" {
			return // a condition covers the clause before it too
		}
		p.ws = p.ws[:i]
	}
	p.dates = dates.Find(p.ws, p.Time, dates.LeanOf(p.ws))
	p.confidence, p.liked = plain, ""
	subject, start := "", 0
	for i := 0; i < len(p.ws); {
		if p.confidence == disowned && (p.at(i) == "but" || p.at(i-1) == "but") {
			p.confidence = plain
		}
		if c, ok := p.clause(i, subject); ok {
			c.start = start
			before := len(p.found.Claims)
			if end := p.interpret(&c); end > 0 {
				p.share(before, c.partner)
				subject, start, i = c.subject, end, end
				continue
			}
			subject, i = c.subject, c.rest
		}
		i = p.boundary(i) + 1
		if i < len(p.ws) && !p.fronted(start, i) {
			start = i
		}
	}
}

// share repeats the claims from an index on for a second subject, if there is one.
func (p *parser) share(from int, partner string) {
	for _, claim := range p.found.Claims[from:] {
		if claim.Subject = partner; partner != "" {
			p.found.Claims = append(p.found.Claims, claim)
		}
	}
}

// boundary returns the first mark or conjunction at or after i.
func (p *parser) boundary(i int) int {
	for i < len(p.ws) && !conjunction[p.at(i)] && (!p.ws[i].Mark() || p.at(i) == "'s") {
		if m, ok := p.dateAt(i); ok {
			i = m.End // the comma of "May 8, 2023" ends nothing
		} else {
			i++
		}
	}
	return i
}

// fronted reports whether words [from, to) only date the clause that follows.
func (p *parser) fronted(from, to int) bool {
	return slices.ContainsFunc(p.dates, func(m dates.Mention) bool {
		return m.Start >= from && m.Start <= from+2 && m.End == to-1
	})
}

func (p *parser) dateAt(i int) (dates.Mention, bool) {
	for _, m := range p.dates {
		if m.Start == i {
			return m, true
		}
	}
	return dates.Mention{}, false
}

// source returns words [from, to) as the speaker wrote them.
func (p *parser) source(from, to int) string {
	if from >= to {
		return ""
	}
	return p.Text[p.ws[from].Start:p.ws[to-1].End]
}

var (
	contractions = map[string][]string{
		"won't": {"will", "not"}, "can't": {"can", "not"}, "cannot": {"can", "not"}, "cant": {"can", "not"},
		"im": {"i", "am"}, "ive": {"i", "have"}, "dont": {"do", "not"}, "doesnt": {"does", "not"}, "didnt": {"did", "not"},
		"havent": {"have", "not"}, "hasnt": {"has", "not"}, "arent": {"are", "not"}, "wasnt": {"was", "not"},
		"isnt": {"is", "not"}, "gonna": {"going", "to"}, "wanna": {"want", "to"}, "gotta": {"need", "to"},
	}
	clitics = [][2]string{{"n't", "not"}, {"'m", "am"}, {"'re", "are"}, {"'ve", "have"}, {"'ll", "will"}, {"'d", "would"}, {"'s", "'s"}}
)

// attach makes a sign part of the word that it touches: C++, C#, +44, $20, 5%, kids', St., and the & of a name.
func attach(ws []text.Word) []text.Word {
	var out []text.Word
	for i := 0; i < len(ws); i++ {
		w, n := ws[i], len(out)
		touchesLast := n > 0 && out[n-1].End == w.Start && !out[n-1].Mark()
		switch {
		case n > 0 && voice.Abbreviates(ws, i):
			out[n-1].End = w.End
		case touchesLast && (strings.Trim(w.Text, "+#%") == "" || w.Text == "'" && strings.HasSuffix(out[n-1].Text, "s")):
			out[n-1].Text, out[n-1].End = out[n-1].Text+w.Text, w.End
		case i+1 < len(ws) && ws[i+1].Start == w.End && strings.Trim(w.Text, "+#$£€@") == "":
			ws[i+1].Start = w.Start
		case w.Text == "&" && n > 0 && out[n-1].Capital && i+1 < len(ws) && ws[i+1].Capital:
			i++
			out[n-1].End = ws[i].End
		default:
			out = append(out, w)
		}
	}
	return out
}

// expand writes contractions out. Only "'s" stays, since it has three meanings.
func expand(ws []text.Word) []text.Word {
	out := make([]text.Word, 0, len(ws)+4)
	for _, w := range ws {
		parts := contractions[w.Text]
		if parts == nil && strings.Contains(w.Text, "'") {
			for _, c := range clitics {
				if stem, ok := strings.CutSuffix(w.Text, c[0]); ok && stem != "" {
					parts = []string{stem, c[1]}
					break
				}
			}
		}
		if parts == nil {
			out = append(out, w)
			continue
		}
		// Both halves span the whole word, so that a quotation never cuts it.
		out = append(out, text.Word{Text: parts[0], Start: w.Start, End: w.End, Capital: w.Capital},
			text.Word{Text: parts[1], Start: w.Start, End: w.End})
	}
	return out
}
