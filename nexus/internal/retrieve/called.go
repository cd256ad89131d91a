package retrieve

import (
	"slices"

	"github.com/orrery/orrery/internal/text"
)

// People are often asked about by what their friends call them, which need not be the name on their messages.
// An Entry has a further term, with this prefix, for each name by which its turn addresses someone.
const addressed = "@"

var salutes = text.SetOf("hi hey hello hiya morning afternoon evening night goodnight bye thanks dear you")

// addresses reports whether a word is a name that ends a phrase after a greeting or a comma: "Hey Kate!", "What about you, Kate?".
func addresses(ws []text.Word, i int) bool {
	if i == 0 || !ws[i].Capital || i+1 < len(ws) && !ws[i+1].Mark() {
		return false
	}
	return salutes[ws[i-1].Text] || ws[i-1].Text == "," && i+1 < len(ws) && ws[i+1].Text == "?"
}

// called returns the speaker whom others address by a term, if they have done so twice and mostly mean that one.
func (s *search) called(term string) []int32 {
	id, ok := s.terms[addressed+term]
	if !ok {
		return nil
	}
	const mostVotes = 64
	var votes []int32
	for _, p := range slices.Backward(s.postings[id]) {
		if i := p.turn(); s.eligible(i) {
			w := s.window(i)
			for _, j := range [...]int32{w[3], w[1], w[4], w[0]} {
				if j >= 0 && s.turns[j].speaker != s.turns[i].speaker {
					votes = append(votes, s.turns[j].speaker)
					break
				}
			}
		}
		if len(votes) == mostVotes {
			break
		}
	}
	if slices.Sort(votes); len(votes) < 2 {
		return nil
	}
	likeliest := votes[len(votes)/2] // any majority holds the middle
	if others := slices.DeleteFunc(slices.Clone(votes), func(v int32) bool { return v == likeliest }); 4*len(others) > len(votes) {
		return nil
	}
	return []int32{likeliest}
}

// meant returns the speakers whom a term names.
func (s *search) meant(term string) []int32 {
	if speakers := s.speaking(term); speakers != nil {
		return speakers
	}
	return s.called(term)
}

// Names reports whether a term is the name of a speaker whom a query may see, or what others call one.
func (x *Index) Names(q Query, term string) bool {
	s := search{Index: x, Query: q}
	s.admit()
	return s.meant(term) != nil
}
