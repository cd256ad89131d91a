package mechanism

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/orrery/orrery/kernels"
)

// Checkpoint is a whole actor but for its configuration. Every value stands under its
// name, so that a later build can read it.
type Checkpoint struct {
	Clock       Clock
	Born        int64
	Slots       map[string]json.RawMessage
	Collections Columns `json:"-"` // too large for JSON
}

// Save returns a checkpoint of an actor.
func (s *State) Save() (c Checkpoint, err error) {
	c = Checkpoint{s.Clock, s.Born(), map[string]json.RawMessage{}, Columns{}}
	for i := range s.config.registry.mechanisms {
		m := &s.config.registry.mechanisms[i]
		if len(m.initial) > 0 {
			if c.Slots[m.name], err = json.Marshal(m.get(s)); err != nil {
				return c, err
			}
		}
		for _, each := range m.Collections {
			if err = each.describe().save(s, m.name+"."+each.describe().name, c.Collections); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// Load returns the actor of a checkpoint. Whatever that lacks is as a new actor has it.
func (r *Registry) Load(c *Checkpoint, config Config, backend kernels.Backend) (State, error) {
	s, err := r.Blank(config, c.Born, backend)
	if err != nil {
		return s, err
	}
	s.Clock = c.Clock
	for i := range r.mechanisms {
		m := &r.mechanisms[i]
		if saved := c.Slots[m.name]; saved != nil {
			err = json.Unmarshal(saved, m.get(&s))
		}
		for _, each := range m.Collections {
			err = cmp.Or(err, each.describe().load(&s, m.name+"."+each.describe().name, c.Collections))
		}
		if err != nil {
			return s, fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return s, nil
}
