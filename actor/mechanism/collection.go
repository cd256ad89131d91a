package mechanism

import (
	"github.com/orrery/orrery/actor/internal/digest"
	"github.com/orrery/orrery/kernels"
)

// collections are an actor's large data. All copies of a State share them.
type collections struct {
	all     []Contents
	changes uint64 // counts patches, to tell when a digest is stale
	born    int64
	backend kernels.Backend
}

// Contents is what a [Collection] holds. Its digest must cost the same at any size.
type Contents interface{ Digest() digest.Sum }

// AnyCollection is a [Collection] of any types.
type AnyCollection interface{ describe() *collection }

type collection struct {
	name  string
	index int
	// save adds the contents to a checkpoint's columns, and load makes them from there, or empty if it has none.
	save func(s *State, name string, to Columns) error
	load func(s *State, name string, from Columns) error
}

func (c *collection) describe() *collection { return c }

// Collection is data that is too large to copy for each action. It has the type C, and
// a checkpoint holds it as rows of the type R. Only a world.Patch may change it.
type Collection[C Contents, R any] struct {
	collection
	make func([]R, kernels.Backend) (C, error)
}

// NewCollection declares a collection, given how to make it from rows and how to list
// its rows. Call it once, for a package-level variable.
func NewCollection[C Contents, R any](name string, build func([]R, kernels.Backend) (C, error), rows func(C) []R) *Collection[C, R] {
	c := &Collection[C, R]{collection{name: name, index: declared.collections}, build}
	declared.collections++
	c.save = func(s *State, name string, to Columns) error { return putRows(to, name, rows(c.Of(s))) }
	c.load = func(s *State, name string, from Columns) error {
		list, err := getRows[R](from, name)
		if err != nil {
			return err
		}
		return c.Fill(s, list)
	}
	return c
}

// Infallible adapts a constructor that needs no backend and cannot fail.
func Infallible[C, R any](build func([]R) C) func([]R, kernels.Backend) (C, error) {
	return func(rows []R, _ kernels.Backend) (C, error) { return build(rows), nil }
}

// Of returns an actor's collection, for reading.
func (c *Collection[C, R]) Of(s *State) C { return s.collections.all[c.index].(C) }

// Change returns the collection for the Apply method of a patch.
func (c *Collection[C, R]) Change(s *State) C {
	s.collections.changes++
	return c.Of(s)
}

// Fill replaces the collection of an actor that has not begun to run.
func (c *Collection[C, R]) Fill(s *State, rows []R) (err error) {
	s.collections.all[c.index], err = c.make(rows, s.Backend())
	return err
}
