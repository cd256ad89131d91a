package ladder

import (
	"github.com/orrery/orrery/internal/trace/ablation"
	"github.com/orrery/orrery/sim"
)

// outcome is what a cell gives. It is stored in the job's log.
type outcome struct {
	Items []item `json:"items"`
	// Runs identifies the cell's run. Questions from a file have one each.
	Runs   []fingerprint `json:"runs,omitempty"`
	Calls  int           `json:"calls"`
	Tokens int           `json:"tokens"`

	// These are no part of its digest, since a cache changes them.
	Paid  payment     `json:"paid,omitzero"`
	Tapes []*sim.Tape `json:"tapes,omitempty"` // one for each run, if the cell has a model, a program or a server

	earlier *outcome // of the same cell, when it is replayed
}

// payment is what a cell's models were paid for.
type payment struct {
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

type fingerprint struct {
	World string `json:"world"` // the engine's last digest
	Seen  string `json:"seen"`  // of all that the mind was shown and answered from the first probe on
}

// item is a probe or a question, and how it went.
type item struct {
	Task     string `json:"task"` // the cell's, or a question's category
	Question string `json:"question,omitempty"`
	Expected string `json:"expected,omitempty"`
	Answer   string `json:"answer,omitempty"`
	Marks    []mark `json:"marks,omitempty"`

	Shown []ablation.Line `json:"shown,omitempty"` // kept only if it fell short
	Found []int           `json:"found,omitempty"` // the places of a conversation's turns, best first
}

type mark struct {
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
}

func (i *item) mark(metric string) (float64, bool) {
	for _, m := range i.Marks {
		if m.Metric == metric {
			return m.Value, true
		}
	}
	return 0, false
}
