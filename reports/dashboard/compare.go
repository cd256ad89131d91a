package dashboard

import (
	"cmp"
	"net/http"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/reports/internal/exchanges"
	"github.com/orrery/orrery/sim/view"
)

// comparison is two runs at one tick.
type comparison struct {
	Now     [2]view.Now            `json:"now"`
	Replies []exchanges.Difference `json:"replies"`
}

func (s *Server) compare(r *http.Request) (any, error) {
	tick, badTick := number(r, "tick")
	fork, badFork := number(r, "fork")
	other, badOther := number(r, "with")
	if err := cmp.Or(badTick, badFork, badOther); err != nil {
		return nil, err
	} else if tick == nil || fork == nil {
		return nil, fault.Errorf("give the fork and the tick to compare")
	}
	return inTurn(r.Context(), s.travelling, func() (any, error) {
		var c comparison
		var talks [2][]exchanges.Exchange
		for i, run := range []uint64{*fork, *cmp.Or(other, new(uint64))} {
			dir, err := s.folder(r.Context(), run)
			if err != nil {
				return nil, err
			}
			v, err := s.source.At(r.Context(), dir, tick)
			if err != nil {
				return nil, err
			}
			c.Now[i], talks[i] = v.Now, exchangesIn(v.Chat)
		}
		differences, _ := exchanges.Differ(talks[0], talks[1])
		c.Replies = append([]exchanges.Difference{}, differences...)
		return c, nil
	})
}

func exchangesIn(chat []view.Line) (all []exchanges.Exchange) {
	for _, line := range chat {
		if line.Erased {
			line.Text = "(erased)"
		}
		if last := len(all) - 1; line.Kind != "reply" {
			all = append(all, exchanges.Exchange{Time: line.Time.UnixNano(), From: line.Who, Text: line.Text})
		} else if last >= 0 && !line.Failed {
			all[last].Replies = append(all[last].Replies, line.Text)
		}
	}
	return all
}
