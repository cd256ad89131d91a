// Package freerecall holds the actor's manifold to people's free recall of word lists.
//
// The actor hears each word on a pulse of its own. To recall, it picks a word by how hard that
// memory pulls on attention, hears itself say it, and is drawn back to where the memory lies.
// A [Model] works that out without the runtime and in any number of dimensions; a test in
// package manifold holds it to the governed actor. [Run] fits and scores the rungs of a ladder.
package freerecall

import (
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/kernels"
)

// Params are the space in which lists are studied, the rule by which a pull becomes a choice, and the protocol.
type Params struct {
	Dimensions int64  `yaml:"dimensions" default:"8" range:"1,384" doc:"dimensions of the manifold"`
	Axes       string `yaml:"axes" default:"random" oneof:"random,learned" doc:"random axes, or the principal axes of the file's words"`
	Meaning    bool   `yaml:"meaning" default:"true" doc:"place each word by its embedding; without this, each gets a random direction"`

	Sharpness   float64 `yaml:"sharpness" default:"3" range:"0,200" doc:"power of softened squared distance by which a word's chance falls"`
	Recency     float64 `yaml:"recency" default:"1" range:"0,1000" doc:"power of a memory's weight, which cools with age, in its chance"`
	Primacy     float64 `yaml:"primacy" default:"0.5" range:"0,20" doc:"logarithm of the first word's advantage"`
	PrimacyKept float64 `yaml:"primacy_kept" default:"0.5" range:"0,1" doc:"share of that advantage that each later word keeps"`
	First       float64 `yaml:"first" default:"0.5" range:"0,5" doc:"factor on the sharpness of the first recall, which no earlier one cues"`
	Tiring      float64 `yaml:"tiring" default:"0.2" range:"0,5" doc:"power of the number of words recalled so far by which sharpness falls"`

	PerPerson bool `yaml:"per_person" default:"false" doc:"fit each person apart, and hold out every second list in place of every second person"`
	HoldOut   bool `yaml:"hold_out" default:"true" doc:"score on what was not fitted; without this, every list is fitted and scored"`
	Shuffled  bool `yaml:"shuffled" default:"false" doc:"a control: replace each list's recalls with as many of its words, drawn at random"`
}

// Model is a manifold with a rule for choosing.
type Model struct {
	Gravity manifold.Params `yaml:"gravity"`
	Recall  Params          `yaml:"recall"`
}

// Points are a list's words as projected embeddings, each in blocks of the manifold's own width.
// Attention's equations are linear, so they hold block by block.
type Points [][]num.Vec

// Chances returns the chance of each recall of a list, given those before it.
func (m *Model) Chances(words Points, recalls []int, backend kernels.Backend) ([]float64, error) {
	f, err := compileFunctions(backend)
	if err != nil {
		return nil, err
	}
	return m.recaller(f, len(words)).score(nil, words, recalls), nil
}
