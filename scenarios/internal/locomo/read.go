// Package locomo measures recall on the long conversations of LoCoMo (Maharana
// and others, 2024). A retriever is given the turns and a question's words, and
// nothing else of the file.
package locomo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/trace/ablation"
	"github.com/orrery/orrery/sensors"
)

// Conversation is one sample of a file.
type Conversation struct {
	ID        string
	Turns     []Turn
	Questions []Question
}

// Turn is one thing said.
type Turn struct {
	ID, Speaker string
	Text        string
	Captioned   string // Text, with the caption of its photo if it has one
	Time        time.Time
}

// Question is a question and its key.
type Question struct {
	Text, Answer string
	Category     string
	Evidence     []string // ids of turns, each once
	Skip         string   // why it has no recall, if it has none
}

// Categories names LoCoMo's 1 to 5.
var Categories = []string{"multi-hop", "temporal", "open-domain", "single-hop", Adversarial}

// Adversarial questions have no answer in the conversation, and so no recall.
const Adversarial = "adversarial"

const maxFile = 256 << 20

// Read reads a LoCoMo file.
func Read(name string) ([]Conversation, error) {
	file, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := file.ReadText(maxFile)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(data, []byte(`"conversation"`)) {
		return nil, notLoCoMo(name)
	}
	var conversations []Conversation
	for count := 1; len(conversations) < count; {
		var c Conversation
		if c, count, err = readTurns(name, data, len(conversations)+1); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(conversations, func(other Conversation) bool { return other.ID == c.ID }) {
			return nil, fault.At(name, 0, 0, "two conversations have the sample_id %q; give each its own", c.ID)
		}
		conversations = append(conversations, c)
	}
	return conversations, readQuestions(name, data, conversations)
}

func notLoCoMo(name string) error {
	return fault.At(name, 0, 0, `this is not a LoCoMo file, which is a list of samples that each have "conversation" and "qa"`)
}

// readTurns goes through the reader that feeds an actor, which never looks at answers or summaries.
func readTurns(name string, data []byte, number int) (c Conversation, count int, err error) {
	for _, captions := range []bool{false, true} {
		trace, err := sensors.Read(bytes.NewReader(data), name, sensors.Options{Conversation: strconv.Itoa(number), Captions: captions})
		if err != nil {
			return c, 0, err
		}
		defer trace.Close()
		if trace.Format != sensors.LoCoMo {
			return c, 0, notLoCoMo(name)
		}
		c.ID, count = trace.Conversation, len(trace.Conversations)
		for i, source := 0, trace.Source(); i < int(trace.Count); i++ {
			ev, err := source.Next()
			switch {
			case err != nil:
				return c, 0, err
			case ev.ID == "":
				return c, 0, fault.At(name, 0, 0, `a turn of %s has no "dia_id", so evidence cannot name it; give each turn one`, c.ID)
			case captions:
				c.Turns[i].Captioned = ev.Text
			default:
				c.Turns = append(c.Turns, Turn{ID: ev.ID, Speaker: ev.From, Text: ev.Text, Time: ev.Time})
			}
		}
	}
	return c, count, nil
}

type sample struct {
	QA []struct{ Question, Answer, Category, Evidence any }
}

func readQuestions(name string, data []byte, conversations []Conversation) error {
	var samples []sample
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = d.Decode(&samples)
	} else {
		for err == nil {
			var s sample
			if err = d.Decode(&s); err == nil {
				samples = append(samples, s)
			}
		}
	}
	if err != nil && !errors.Is(err, io.EOF) || len(samples) != len(conversations) {
		return fault.At(name, 0, 0, `"qa" must be a list of objects that each have a "question": %v`, err)
	}
	total := 0
	for i, s := range samples {
		c := &conversations[i]
		turns := map[string]string{}
		for _, turn := range c.Turns {
			turns[turn.ID], turns[tidyID(turn.ID)] = turn.ID, turn.ID
		}
		for _, qa := range s.QA {
			q := Question{Text: text(qa.Question), Answer: text(qa.Answer), Evidence: evidence(qa.Evidence, turns)}
			if n, err := strconv.ParseFloat(text(qa.Category), 64); err == nil && n >= 1 && n <= 5 && n == float64(int(n)) {
				q.Category = Categories[int(n)-1]
			}
			switch {
			case q.Text == "":
				q.Skip = "the question is empty"
			case q.Category == "":
				q.Skip = "its category is not one of 1 to 5"
			case q.Category == Adversarial:
				q.Skip = "it is adversarial"
			case text(qa.Evidence) == "":
				q.Skip = "it has no evidence"
			case len(q.Evidence) == 0:
				q.Skip = "its evidence names no turn"
			}
			c.Questions, total = append(c.Questions, q), total+1
		}
	}
	if total == 0 {
		return fault.At(name, 0, 0, `the file has no questions; they belong in each sample's "qa"`)
	}
	return nil
}

// text words any JSON value, since answers may be numbers and evidence one string or many.
func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		parts := make([]string, len(value))
		for i := range value {
			parts[i] = text(value[i])
		}
		return strings.TrimSpace(strings.Join(parts, " "))
	}
	return strings.TrimSpace(fmt.Sprint(value))
}

var turnID = regexp.MustCompile(`(?i)^D:?0*(\d+):0*(\d+)$`)

func tidyID(id string) string { return turnID.ReplaceAllString(id, "D$1:$2") }

// evidence repairs the ids that it can, and drops those that name no turn.
func evidence(value any, turns map[string]string) (ids []string) {
	for _, word := range strings.FieldsFunc(text(value), func(r rune) bool { return strings.ContainsRune(" \t\n,;()[]", r) }) {
		id, ok := turns[word]
		if !ok {
			id, ok = turns[tidyID(word)]
		}
		if ok && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Count says how many questions there are of each category, and which cannot be scored.
func Count(conversations []Conversation) *ablation.Questions {
	count := &ablation.Questions{Categories: map[string]int{}, Skipped: []ablation.Skipped{}}
	for _, c := range conversations {
		for i, q := range c.Questions {
			if q.Category != "" {
				count.Categories[q.Category]++
			}
			if q.Skip == "" {
				count.Scored++
			} else if q.Category != Adversarial {
				count.Skipped = append(count.Skipped, ablation.Skipped{Sample: c.ID, Question: i, Reason: q.Skip})
			}
		}
	}
	return count
}
