package nexus

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Observation is a source as the host captured it.
type Observation struct {
	// Key makes a retry safe: the same key and input return the first receipt,
	// and another input is an IdempotencyConflict. Recalled items carry it. It
	// outlives Forget, so put nothing private in it.
	Key string
	// From is who said it; "user" if empty. It is a name in the memory and
	// grants nothing.
	From string
	Text string
	// Time is when it was said; now if zero. "Yesterday" is the day before it,
	// at its own UTC offset.
	Time time.Time
	// Vector is the embedding of Text, if the caller has it already.
	Vector []float32

	// Thread names the conversation. Turns of one thread, at most half an hour
	// apart, are each other's context.
	Thread string
	// Task confines the observation and its claims to recalls for the same task.
	Task string
	// Perceived marks what was seen or measured, rather than said.
	Perceived bool
	// EvidenceOnly keeps the text searchable and forms no claim from it.
	EvidenceOnly bool
	// Understood, if set, is Text in plainer words, such as with its jargon spelled out. Claims are formed from it.
	Understood string
	// Sources are the keys or ids of what Text was made from, and is erased with. A key that the memory lacks is passed over.
	Sources []string
	// Experience, if set, is what was done. Text then says how it ended, and may be empty.
	Experience *Experience
}

// Experience is the pursuit of a goal, as an onlooker could have seen it.
type Experience struct {
	Goal    string `json:"goal" jsonschema:"what was attempted"`
	Outcome string `json:"outcome" jsonschema:"success, partial, failure, aborted or unknown"`
	Steps   []Step `json:"steps,omitempty" jsonschema:"what was done and seen, in order; never hidden reasoning"`
}

// Step is one step of an Experience.
type Step struct {
	Summary string `json:"summary"`
	Kind    string `json:"kind,omitempty" jsonschema:"action (the default), observation, decision, feedback or context"`
	Tool    string `json:"tool,omitempty"`
	Result  string `json:"result,omitempty" jsonschema:"success, partial, failure, aborted or unknown"`
}

// Limits on one observation, in bytes.
const (
	maxText = 256 << 10
	maxName = 512
)

const defaultSpeaker = "user"

func badInput(format string, args ...any) *kiperr.Error {
	return kiperr.New(kiperr.ConstraintViolation, format, args...)
}

func checkText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return badInput("%s is %d bytes long, and the limit is %d", what, len(text), limit).WithHint("send it in parts")
	case !utf8.ValidString(text):
		return badInput("%s is not UTF-8", what).WithHint("convert it, for example with iconv")
	}
	return nil
}

func checkTime(t time.Time) error {
	if year := t.Year(); !t.IsZero() && (year < 1700 || year > 2200) {
		return badInput("the year %d is out of range; give a time from 1700 to 2200", year)
	}
	return nil
}

func (o Observation) check() error {
	for _, err := range []error{
		checkText("the text", o.Text, maxText), checkText("the trace", o.searchText(), maxText), checkText("the key", o.Key, maxName),
		checkText("the speaker's name", o.From, maxName), checkText("the thread", o.Thread, maxName),
		checkText("the task", o.Task, maxName), checkText("the text as understood", o.Understood, 4*maxText), checkTime(o.Time),
	} {
		if err != nil {
			return err
		}
	}
	if o.Experience != nil && strings.TrimSpace(o.Experience.Goal) == "" {
		return badInput("an experience needs a goal")
	}
	return nil
}

// searchText is the text that is embedded and indexed.
func (o Observation) searchText() string {
	if o.Experience == nil {
		return o.Text
	}
	parts := []string{o.Experience.Goal}
	for _, step := range o.Experience.Steps {
		parts = append(parts, strings.TrimSpace(step.Tool+" "+step.Summary))
	}
	return strings.TrimSpace(strings.Join(append(parts, o.Text), "\n"))
}

// digest identifies the input for retries. The vector is left out, since another
// machine may compute it a little differently.
func (in intent) digest() []byte {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q %q %q %q %q %t %t ", in.verb, in.revision, in.about, in.From, in.Text, in.Thread, in.Task, in.Perceived, in.EvidenceOnly)
	if !in.Time.IsZero() {
		fmt.Fprint(h, in.Time.UnixNano())
	}
	if in.Understood != "" || in.Sources != nil {
		fmt.Fprintf(h, " %q %q", in.Understood, in.Sources)
	}
	if in.Experience != nil {
		_ = json.NewEncoder(h).Encode(in.Experience) // strings only, into a hash: it cannot fail
	}
	return h.Sum(nil)
}

// unit returns v scaled to length 1, or nil if it has no direction.
func unit(v []float32) ([]float32, error) {
	var sum float64
	for _, x := range v {
		sum += float64(float64(x) * float64(x))
	}
	switch {
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return nil, badInput("a vector holds NaN or an infinity")
	case sum == 0:
		return nil, nil
	case math.Abs(sum-1) < 1e-4:
		return v, nil
	}
	scaled, length := make([]float32, len(v)), math.Sqrt(sum)
	for i, x := range v {
		scaled[i] = float32(float64(x) / length)
	}
	return scaled, nil
}
