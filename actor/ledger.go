package actor

import (
	"time"

	"github.com/orrery/orrery/actor/internal/ledger"
)

// Response is the ledger's entry for an id that some news names.
type Response struct {
	News, ID uint64
	Time     int64
}

func (s *State) responded(news []News) (found []Response) {
	if !s.params().Ledger.Enabled {
		return nil
	}
	for _, n := range news {
		for _, id := range append([]uint64{n.ID}, n.Named...) {
			if entry, ok := s.ledger.Get(id); ok {
				found = append(found, Response{n.Content, id, entry.Time})
			}
		}
	}
	return found
}

func (s *State) answeredAlready(c *Call) string {
	for _, id := range c.Answers {
		if entry, _ := s.ledger.Get(id); entry.Answered && s.params().Ledger.Enabled {
			return "it was answered already, at " + time.Unix(0, entry.Time).UTC().Format(time.RFC3339)
		}
	}
	return ""
}

func (s *State) enterResponse(d *draft, c *Call) {
	var entries enterInLedger
	for _, id := range c.Answers {
		entries = append(entries, ledger.Entry{ID: id, Time: s.clock.Time, Answered: true})
	}
	for _, id := range c.Named {
		entries = append(entries, ledger.Entry{ID: id, Time: s.clock.Time})
	}
	if len(entries) > 0 && s.params().Ledger.Enabled {
		d.Patch(entries)
	}
}

type enterInLedger []ledger.Entry

func (enterInLedger) Check(*State) error { return nil }

func (p enterInLedger) Apply(s *State) {
	for _, entry := range p {
		s.ledger.Put(entry)
	}
	s.version++
}
