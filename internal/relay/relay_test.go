package relay

import (
	"errors"
	"runtime"
	"testing"
)

func TestBatchesKeepTheirOrderAndTheFirstErrorEndsTheRun(t *testing.T) {
	errFill, errDrain := errors.New("fill"), errors.New("drain")
	for _, c := range []struct {
		fillFails, drainFails, drained int
		want                           error
	}{{0, 0, 100, nil}, {50, 0, 50, errFill}, {50, 48, 48, errDrain}, {0, 1, 1, errDrain}} {
		filled, drained := 0, 0
		err := Run(func(n *int) (bool, error) {
			filled++
			if *n = filled; filled == c.fillFails {
				return true, errFill
			}
			return filled < 100, nil
		}, func(n *int) {
			for range *n % 7 {
				runtime.Gosched()
			}
			*n = -*n
		}, func(n *int) error {
			if drained++; *n != -drained {
				t.Fatalf("batch %d holds %d", drained, *n)
			} else if drained == c.drainFails {
				return errDrain
			}
			return nil
		})
		if !errors.Is(err, c.want) || drained != c.drained || filled >= drained+slots {
			t.Errorf("%+v: filled %d and drained %d; %v", c, filled, drained, err)
		}
	}
}
