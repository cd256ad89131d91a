package sim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/helix"
)

// Exported counts what [Export] wrote.
type Exported struct {
	Beliefs    int            `json:"beliefs"`
	Categories map[string]int `json:"categories"`
	Memories   int            `json:"memories"`
	LeftOut    int            `json:"left_out"` // archived or erased
}

// Export writes the beliefs and memories that a run's actor has at its last tick
// into a folder, as Helix keeps them. The bootstrap profile import reads them back.
func Export(ctx context.Context, dir, out string) (*Exported, error) {
	x := exporter{Exported: Exported{Categories: map[string]int{}}}
	if err := Look(ctx, dir, func(e *Engine) (err error) {
		// The World's id keeps these ids apart from those that the actor itself imported.
		x.engine, x.prefix = e, e.runtime.Head().ID.String()[:8]
		if x.times, err = tickTimes(dir); err != nil {
			return err
		}
		for point := range e.State().Points() {
			if err := x.add(&point); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	x.Beliefs, x.Memories = len(x.mind.Beliefs), len(x.mind.Memories)
	return &x.Exported, x.mind.Write(out)
}

type exporter struct {
	Exported
	mind   helix.Instance
	engine *Engine
	prefix string
	times  map[uint64]time.Time // of the ticks that anything can have formed in
}

func tickTimes(dir string) (map[uint64]time.Time, error) {
	a, err := openArchive(dir, 0)
	if err != nil {
		return nil, err
	}
	defer a.close()
	times := map[uint64]time.Time{}
	for {
		step, err := a.journal.Next()
		if errors.Is(err, io.EOF) {
			return times, nil
		} else if err != nil {
			return nil, err
		}
		if len(step.Digests) > 0 {
			times[step.Tick] = timeOf(step.Time)
		}
	}
}

func (x *exporter) add(point *actor.Point) error {
	s := x.engine.State()
	item, err := x.engine.host.contents.Get(point.Content)
	if err != nil {
		return err
	}
	id := fmt.Sprint(x.prefix, "-", point.Content)
	if point.Field == "memory" {
		x.memory(point, &item, id)
		return nil
	}
	held, ok := s.Held(int(point.Number))
	if !ok {
		return nil
	} else if held.Archived || item.Erased {
		x.LeftOut++
		return nil
	}
	b := helix.Belief{Lasting: item.Kind == content.Premise && item.Args == ""}
	_ = json.Unmarshal([]byte(item.Args), &b) // a claim's sentence has no label
	b.ID, b.Text, b.Category, b.Created = cmp.Or(b.ID, id), item.Text, held.Category, cmp.Or(b.Created, x.times[held.Tick])
	b.Confidence, b.Strength, b.Stability, b.Verifications, b.Mass = held.Confidence, held.Strength, held.Stability, float64(held.Verifications), held.Mass
	b.Felt, b.Omega, b.Strain = true, held.Omega, held.Strain
	x.mind.Beliefs = append(x.mind.Beliefs, b)
	x.Categories[held.Category.String()]++
	return nil
}

func (x *exporter) memory(point *actor.Point, item *content.Item, id string) {
	m := helix.Memory{Text: item.Text, Time: x.times[point.Tick]}
	switch {
	case isCall(item):
		m.Text = callText(item) + ": " + item.Text
	case point.Tick == 0:
		_ = json.Unmarshal([]byte(item.Args), &m) // as it was imported
		m.From = item.From
	case actor.Origin(item.Origin) == actor.FromWords:
		m.From = speaker(item)
	}
	if m.Text == "" {
		x.LeftOut++
		return
	}
	m.ID, m.Importance = cmp.Or(m.ID, id), float64(x.engine.State().Remembered(point.Number))
	x.mind.Memories = append(x.mind.Memories, m)
}
