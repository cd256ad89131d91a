package reports

import (
	"fmt"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
)

// sample keeps all of a stream up to a limit, and beyond it every second item,
// then every fourth, and so on, so that what it holds is always evenly spread.
type sample[T any] struct {
	limit   int // even
	kept    []T
	seen    int64
	halving int
}

// offer calls item only if it is to be kept.
func (s *sample[T]) offer(item func() T) {
	if s.seen%(1<<s.halving) == 0 {
		if len(s.kept) == s.limit {
			for i := range s.limit / 2 {
				s.kept[i] = s.kept[2*i]
			}
			s.kept = s.kept[:s.limit/2]
			s.halving++
		}
		s.kept = append(s.kept, item())
	}
	s.seen++
}

// omission tells the reader what was left out, if anything was.
func (s *sample[T]) omission(what, file string) string {
	if s.halving == 0 {
		return ""
	}
	return fmt.Sprintf("Of %s %s, one in %s is shown; %s has them all.", wording.Whole(s.seen), what, wording.Whole(1<<s.halving), file)
}

// scanRows calls visit for each row of a table, with the block that holds it.
func scanRows(path string, columns trace.Selection, visit func(b *trace.Block, row int)) error {
	table, err := trace.Open(path)
	if err != nil {
		return err
	}
	defer table.Close()
	return table.Scan(columns, func(b *trace.Block) error {
		for row := range b.Len {
			visit(b, row)
		}
		return nil
	})
}
