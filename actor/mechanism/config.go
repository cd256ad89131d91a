package mechanism

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/orrery/orrery/kernels/exact"
)

// Config is all that shapes an actor apart from its events.
type Config struct {
	Equations   int // the version whose stored form the actor has
	Seed        uint64
	Params      any // a pointer to the registry's struct of parameters; it must not change afterwards
	Rules       Rules
	Permissions Permissions
}

// Permissions say what an actor may do with its tools. Only a human can change them.
type Permissions struct {
	Grants  []string // the tools and toolsets that may act on the outside
	Dropped []string // the toolsets that are not engaged at the start
}

// config is a Config with what follows from it. It never changes.
type config struct {
	Config
	registry  *Registry
	params    [maxSlots]unsafe.Pointer
	listeners []any // for each hook, a slice of its functions
	streams   []exact.Stream
	prepared  []any // by slot
	columns
	rules *rulebook
}

func (r *Registry) prepare(given Config, with *collections) (c *config, err error) {
	if reflect.TypeOf(given.Params) != reflect.PointerTo(r.params) {
		panic("mechanism: a Config needs a pointer to " + r.params.String())
	}
	c = &config{Config: given, registry: r, listeners: make([]any, declared.hooks), prepared: make([]any, declared.slots+1), columns: r.columns}
	c.findParams()
	for i := range r.mechanisms {
		m := &r.mechanisms[i]
		if m.Prepare != nil {
			var own []Column
			if c.prepared[m.index], own, err = m.Prepare(&State{config: c, collections: with}); err != nil {
				return nil, err
			} else if c.columns, err = c.with(own); err != nil {
				return nil, err
			}
		}
		for _, l := range m.Listeners {
			if l.always || c.on(m) {
				c.listeners[l.hook] = l.join(c.listeners[l.hook])
			}
		}
	}
	for _, name := range declared.streams {
		c.streams = append(c.streams, exact.NewStream(given.Seed, name))
	}
	c.rules, err = r.compile(given.Rules, c.names)
	return c, err
}

func (c *config) findParams() {
	all := reflect.ValueOf(c.Params).UnsafePointer()
	for i := range c.registry.mechanisms {
		m := &c.registry.mechanisms[i]
		c.params[m.index] = unsafe.Add(all, m.offset)
	}
}

// Relabeller returns a function that copies the state, with another seed and other parameters but nothing
// that would follow from them. A copy is for hashing what lanes have computed, and must not take an action.
// It lasts until the next is made, and keeps earlier edits, so every caller must edit the same things.
func (s *State) Relabeller() func(seed uint64, params any) *State {
	// An Encoder knows a configuration and a slot by their addresses, so two copies take turns.
	last, next := new(*s), new(*s)
	for _, each := range []*State{last, next} {
		each.config, each.owned = new(*s.config), 0
	}
	return func(seed uint64, params any) *State {
		last, next = next, last
		c := last.config
		if c.Seed = seed; c.Params != params {
			c.Params = params
			c.findParams()
		}
		return last
	}
}

func (c *config) on(m *registered) bool {
	return m.switchAt < 0 || *(*bool)(unsafe.Add(c.params[m.index], m.switchAt))
}

// Config returns the configuration in force, for reading.
func (s *State) Config() *Config { return &s.config.Config }

// Reconfigure is for the reducer that puts another configuration in force.
func (s *State) Reconfigure(c Config) error {
	next, err := s.config.registry.prepare(c, s.collections)
	if err != nil {
		return err
	} else if !slices.Equal(next.names, s.config.names) {
		return errors.New("an actor keeps the variables that it was born with, and this configuration has others")
	}
	s.config = next
	return nil
}
