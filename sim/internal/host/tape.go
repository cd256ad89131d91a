package host

import (
	"encoding/json"
	"errors"
	"maps"
)

// Tape keeps, in order, what the models, the mind's program and the tool servers answered in a
// run that has no journal. Played back, it takes their place. A nil Tape keeps nothing.
type Tape struct {
	Answers []TapedAnswer
	Servers map[string]json.RawMessage `json:",omitempty"` // the tools that each offered

	playing bool
	err     error
}

// TapedAnswer is one answer, with the start of its question's digest.
type TapedAnswer struct {
	Question string          `json:"question"`
	Answer   json.RawMessage `json:"answer"`
}

const tapedDigits = 16

// Playback returns a tape that gives the answers of some tapes again, one after another.
func Playback(tapes ...*Tape) *Tape {
	again := &Tape{Servers: map[string]json.RawMessage{}, playing: true}
	for _, t := range tapes {
		again.Answers = append(again.Answers, t.Answers...)
		maps.Copy(again.Servers, t.Servers)
	}
	return again
}

// Playing reports whether answers come from the tape.
func (t *Tape) Playing() bool { return t != nil && t.playing }

// Keep adds an answer, unless the tape is playing.
func (t *Tape) Keep(question string, answer any) {
	if t != nil && !t.playing {
		text, _ := json.Marshal(answer) // plain values
		t.Answers = append(t.Answers, TapedAnswer{question[:tapedDigits], text})
	}
}

// Next reads the next answer, which must be to the same question.
func (t *Tape) Next(question string, answer any) error {
	if t.err != nil || len(t.Answers) == 0 || t.Answers[0].Question != question[:tapedDigits] || json.Unmarshal(t.Answers[0].Answer, answer) != nil {
		t.err = errors.New("the mind is asked something that it was not asked before, so no answer is recorded; embeddings can differ between machines, and briefings between builds")
		return t.err
	}
	t.Answers = t.Answers[1:]
	return nil
}

// KeepOffers notes the tools of a server. They stand apart from the answers, since each fork asks for them again.
func (t *Tape) KeepOffers(server string, tools any) {
	if t == nil {
		return
	} else if t.Servers == nil {
		t.Servers = map[string]json.RawMessage{}
	}
	t.Servers[server], _ = json.Marshal(tools) // plain values
}

// Offers reads the tools of a server.
func (t *Tape) Offers(server string, tools any) error {
	if t.Servers[server] == nil {
		return errors.New("its tools were not recorded")
	}
	return json.Unmarshal(t.Servers[server], tools)
}

// Err returns an error once the run has left the tape.
func (t *Tape) Err() error {
	if t == nil {
		return nil
	}
	return t.err
}
