package trace

// queue passes full batches to a goroutine that encodes them, and takes them
// back for reuse. The batches are bounded, so a producer that outruns the disk waits.
type queue[B any] struct {
	full  chan B
	spent chan receipt[B]

	newBatch func() B
	spares   int // how many more may be made
}

// receipt is a batch that may be filled again, with the first error so far.
type receipt[B any] struct {
	batch B
	err   error
}

func newQueue[B any](spares int, newBatch func() B, encode func(B) error) *queue[B] {
	r := &queue[B]{full: make(chan B, spares+1), spent: make(chan receipt[B], spares+1), newBatch: newBatch, spares: spares}
	go func() {
		defer close(r.spent)
		var err error
		for batch := range r.full {
			if err == nil {
				err = encode(batch)
			}
			r.spent <- receipt[B]{batch, err}
		}
	}()
	return r
}

// swap trades a full batch for a spent one.
func (r *queue[B]) swap(batch B) (B, error) {
	r.full <- batch
	if len(r.spent) == 0 && r.spares > 0 {
		r.spares--
		return r.newBatch(), nil
	}
	next := <-r.spent
	return next.batch, next.err
}

// finish hands over the last batch and waits until all are encoded.
func (r *queue[B]) finish(last B) (err error) {
	r.full <- last
	close(r.full)
	for spent := range r.spent {
		err = spent.err
	}
	return err
}
