// Package relay spreads the work on a long stream over the processors, and keeps its order.
package relay

import "sync"

// slots bounds the batches that are under way, and so the memory.
const slots = 8

type slot[B any] struct {
	batch  B
	err    error
	worked sync.WaitGroup
}

// Run takes batch after batch through three steps. Fill runs ahead, for one batch at a time,
// until it has no more or fails; that last batch is drained too. Work, if not nil, runs for
// several at once. Drain runs in the caller's goroutine, in fill's order.
//
// A drained batch is filled again, so that its memory is reused. The first error in the
// stream's order is returned, and nothing runs on after that.
func Run[B any](fill func(*B) (more bool, err error), work func(*B), drain func(*B) error) error {
	free, filled := make(chan *slot[B], slots), make(chan *slot[B], slots)
	// One batch to start with, so that a drain which wants only the first rows wastes little.
	free <- &slot[B]{}
	go func() {
		defer close(filled)
		for s := range free {
			var more bool
			if more, s.err = fill(&s.batch); work != nil {
				s.worked.Go(func() { work(&s.batch) })
			}
			last := !more || s.err != nil
			if filled <- s; last {
				return
			}
		}
	}()
	defer func() {
		close(free)
		for s := range filled {
			s.worked.Wait()
		}
	}()
	made := 1
	for s := range filled {
		s.worked.Wait()
		if err := drain(&s.batch); err != nil {
			return err
		} else if s.err != nil {
			return s.err
		}
		if free <- s; made < slots {
			free <- &slot[B]{}
			made++
		}
	}
	return nil
}
