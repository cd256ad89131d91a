package world

import (
	"encoding/binary"
	"slices"
)

// System is the runtime's own part of a snapshot. It is hashed with the
// domain's state, so that nothing carries over from step to step unseen (INV-B4).
type System struct {
	Proposals uint64 // submitted so far
	Effects   uint64 // declared so far
	Failures  uint64 // so far
	// OwnTurn is set while the latest proposal, results aside, is the mind's own.
	OwnTurn  bool
	Errors   []Failure  // the latest few
	Open     []Proposal // pending or executing
	InFlight []Effect
}

// Failure is an error as a value.
type Failure struct {
	Proposal uint64 `json:"proposal"`
	Action   string `json:"action"`
	Cause    string `json:"cause"`
}

// keptErrors bounds the snapshot. The record has all of them.
const keptErrors = 4

func (s *System) note(f Failure) {
	s.Failures++
	if len(s.Errors) == keptErrors {
		s.Errors = slices.Delete(s.Errors, 0, 1)
	}
	s.Errors = append(s.Errors, f)
}

// System returns a copy of the runtime's part of the snapshot.
func (r *Runtime[S]) System() System { return r.system.clone() }

// Failures is the number of proposals that have failed.
func (r *Runtime[S]) Failures() uint64 { return r.system.Failures }

func (s *System) clone() System {
	copied, err := systemCodec.Decode(systemCodec.Append(nil, s))
	if err != nil {
		panic(err) // the codec reads what it wrote
	}
	return copied
}

var systemCodec = NewCodec[System]()

// encode is short in the usual case, where nothing is open and nothing has failed.
func (s *System) encode(dst []byte) []byte {
	if s.Failures > 0 || len(s.Open) > 0 {
		return systemCodec.Append(append(dst, 2), s)
	}
	turn := byte(0)
	if s.OwnTurn {
		turn = 1
	}
	return binary.AppendUvarint(binary.AppendUvarint(append(dst, turn), s.Proposals), s.Effects)
}
