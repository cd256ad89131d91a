package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim"
)

// eraseInRun carries an erasure into a run's other files. A thought that quotes the
// text is in the memory too, and more may have been formed from it, so the two take turns until neither finds more.
func (m *Memory) eraseInRun(ctx context.Context, erasure *MemoryErasure) error {
	for keys := erasure.Keys; len(keys) > 0; {
		inRun, err := sim.Erase(m.Run, keys)
		if err == nil {
			err = models.Forget(inRun.Texts...)
		}
		if err != nil {
			return err
		}
		erasure.Remaining = merged(erasure.Remaining, inRun.Remaining)

		var held []string
		for _, key := range inRun.Keys {
			if slices.Contains(erasure.Keys, key) {
				continue
			}
			if _, err := m.Forget(ctx, nexus.Forgetting{Keys: []string{key}, DryRun: true}); err == nil {
				held = append(held, key)
			} else if !fault.Is(err) {
				return err
			}
		}
		if len(held) == 0 {
			return nil
		}
		more, err := m.Forget(ctx, nexus.Forgetting{Keys: held})
		if err != nil {
			return fmt.Errorf("forgetting the thoughts that quote it: %v", err) //nolint:errorlint // not the user's input, whatever the cause
		}
		if more.Status != nexus.Completed {
			erasure.Status = nexus.Partial
		}
		keys = more.Keys
		erasure.Keys, erasure.Receipts = merged(erasure.Keys, more.Keys), merged(erasure.Receipts, more.Receipts)
		erasure.Elements, erasure.Remaining = merged(erasure.Elements, more.Elements), merged(erasure.Remaining, more.Remaining)
		erasure.Seq = max(erasure.Seq, more.Seq)
	}
	return nil
}

func merged(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
