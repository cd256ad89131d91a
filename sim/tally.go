package sim

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/view"
)

// tally is what a checkpoint says of all that came before it, so that a run can be
// taken up again, or shown, without reading its past. None of it is hashed.
type tally struct {
	Summary   Summary    `json:"summary"`
	Outline   outline    `json:"outline"`
	Chronicle chronicle  `json:"chronicle"`
	Seen      []byte     `json:"seen,omitempty"`
	Asked     []ModelUse `json:"asked,omitempty"`
}

func (r *recorder) tally() (json.RawMessage, error) {
	if r == nil {
		return nil, nil
	}
	t := tally{Summary: *r.summary, Outline: r.outline, Chronicle: r.chronicle, Asked: r.asked}
	t.Summary.Notices = nil
	if r.seen != nil {
		for _, key := range r.seen.order {
			t.Seen = append(t.Seen, key[:]...)
		}
	}
	return json.Marshal(&t)
}

// countFrom gives an engine at a checkpoint a recorder that only counts.
func (e *Engine) countFrom(saved json.RawMessage) error {
	var t tally
	if len(saved) > 0 {
		if err := json.Unmarshal(saved, &t); err != nil {
			return err
		}
	}
	e.recorder = &recorder{summary: &t.Summary, outline: t.Outline, chronicle: t.Chronicle, asked: t.Asked, phase: e.State().Phase(), seen: &seenIDs{has: map[idKey]bool{}}}
	for key := range slices.Chunk(t.Seen[:len(t.Seen)/keySize*keySize], keySize) {
		e.recorder.seen.add(idKey(key))
	}
	e.events = t.Summary.Events
	return nil
}

// outline is a run's course in a bounded number of samples, each of as many ticks.
type outline struct {
	Stride  uint64        `json:"stride"`
	Peak    float64       `json:"peak"` // of anxiety, since the last sample
	Samples []view.Sample `json:"samples"`
}

const outlineSamples = 256

func (o *outline) note(s *actor.State) {
	o.Stride, o.Peak = max(o.Stride, 1), max(o.Peak, s.Anxiety())
	if s.Tick()&(o.Stride-1) != 0 {
		return
	}
	omega, _ := s.Value("omega")
	o.Samples = append(o.Samples, view.Sample{
		Tick: s.Tick(), Time: s.Time().Unix(), Anxiety: float32(o.Peak), Omega: float32(omega), Asleep: s.Mode() == "SLEEP",
	})
	if o.Peak = 0; len(o.Samples) < outlineSamples {
		return
	}
	for i := range outlineSamples / 2 {
		merged := o.Samples[2*i+1]
		merged.Anxiety = max(merged.Anxiety, o.Samples[2*i].Anxiety)
		o.Samples[i] = merged
	}
	o.Samples, o.Stride = o.Samples[:outlineSamples/2], 2*o.Stride
}

// seenIDs are the ids of the latest events, by which a redelivery is known.
type seenIDs struct {
	order []idKey // oldest first
	has   map[idKey]bool
}

const (
	rememberedIDs = 16384
	keySize       = 8
)

type idKey [keySize]byte

func keyOfID(id string) idKey {
	sum := sha256.Sum256([]byte(id))
	return idKey(sum[:keySize])
}

func (s *seenIDs) add(key idKey) {
	if s.has[key] {
		return
	}
	if len(s.order) == rememberedIDs {
		delete(s.has, s.order[0])
		s.order = s.order[1:]
	}
	s.order, s.has[key] = append(s.order, key), true
}

// addModels adds what the models did before a run was taken up again.
func (s *Summary) addModels(earlier []ModelUse) {
	for _, was := range earlier {
		if was.Calls > 0 {
			s.Tokens, s.Cost = s.Tokens+was.InputTokens+was.OutputTokens, s.Cost+was.Cost
			use := rowOf(&s.Roles, was.Role, was.Model)
			was.Merge(*use)
			*use = was
		}
	}
}

// rowOf finds or adds the tally of a model in a role.
func rowOf(rows *[]ModelUse, role, model string) *ModelUse {
	at := slices.IndexFunc(*rows, func(use ModelUse) bool { return use.Role == role && use.Model == model })
	if at < 0 {
		at, *rows = len(*rows), append(*rows, ModelUse{Role: role, Model: model})
	}
	return &(*rows)[at]
}
