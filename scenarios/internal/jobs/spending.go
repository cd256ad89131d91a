package jobs

import (
	"fmt"

	"github.com/orrery/orrery/internal/models/chat"
)

// Spending sums what a job's cells have asked of language models. The zero value is ready.
type Spending []chat.Tally

// Add counts one cell's tallies.
func (s *Spending) Add(cell []chat.Tally) {
next:
	for _, t := range cell {
		for i := range *s {
			if sum := &(*s)[i]; sum.Role == t.Role && sum.Model == t.Model {
				sum.Merge(t)
				continue next
			}
		}
		*s = append(*s, t)
	}
}

// Check returns an error once the sum has reached a budget. It suits [Options.Watch].
func (s Spending) Check(budget chat.Budget) error {
	var total chat.Tally
	for _, t := range s {
		total.Merge(t)
	}
	return budget.Check(&total)
}

// Unserved returns an error if a server failed any of a cell's calls. Such a cell
// measures the outage, so it should fail, and be run again when the job is resumed.
func Unserved(cell []chat.Tally) error {
	for _, t := range cell {
		if t.Unserved > 0 {
			return fmt.Errorf("the server of %s failed %d of %d calls; the last error: %s", t.Model, t.Unserved, t.Calls, t.LastError)
		}
	}
	return nil
}
