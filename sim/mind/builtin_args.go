package mind

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/sim/internal/prose"
)

// property is one argument in a tool's JSON Schema.
type property struct {
	name     string
	required bool
	Type     any   `json:"type"`
	Enum     []any `json:"enum"`
}

func propertiesOf(schema string) (all []property) {
	var s struct {
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required"`
	}
	if json.Unmarshal([]byte(schema), &s) != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		p := s.Properties[name]
		p.name, p.required = name, slices.Contains(s.Required, name)
		all = append(all, p)
	}
	return all
}

// mostCalls bounds the ways of calling one tool that are considered.
const mostCalls = 16

// calls lists ways to call a tool, likeliest first. There is always one. The example, if any, is a step of the recipe.
func (j *job) calls(t *tool, example *Step) []Call {
	var before map[string]any
	if example != nil {
		before = decode(example.Args)
	}
	choices := []map[string]any{{}}
	for i := range t.properties {
		p := &t.properties[i]
		values := j.values(t, p, before[p.name])
		if len(values) == 0 {
			continue
		}
		var wider []map[string]any
		for _, choice := range choices {
			for _, value := range values {
				args := maps.Clone(choice)
				args[p.name] = value
				wider = append(wider, args)
			}
		}
		choices = wider[:min(len(wider), mostCalls)]
	}
	calls := make([]Call, len(choices))
	for i, args := range choices {
		calls[i] = Call{t.Name, encode(args)}
	}
	return calls
}

// values lists what one argument might be: what the request names, else what worked before, else guesses.
func (j *job) values(t *tool, p *property, before any) []any {
	for _, value := range p.Enum {
		if j.request.has(fmt.Sprint(value)) {
			return []any{value}
		}
	}
	// A value that the earlier goal named belongs to that goal, and is looked for anew.
	if text := fmt.Sprint(before); before != nil && (len(p.Enum) > 0 || j.request.has(text) || !containsPhrase(prose.Words(j.recipe.Text), text)) {
		return []any{before}
	}
	if len(p.Enum) > 0 {
		values := slices.Clone(p.Enum)
		shuffle(values, j.briefing.Dice, p.name)
		slices.SortStableFunc(values, func(a, b any) int { return j.mentions(b) - j.mentions(a) })
		return values
	}
	switch p.Type {
	case "number", "integer":
		for _, word := range strings.Fields(j.request.text) {
			if number := strings.TrimFunc(word, func(r rune) bool { return r < '0' || r > '9' }); json.Valid([]byte(number)) {
				if x, err := strconv.ParseFloat(number, 64); err == nil {
					return []any{x}
				}
			}
		}
		if p.required {
			return []any{1}
		}
	case "boolean":
		return []any{!j.request.has("off") && !j.request.has("stop") && !j.request.has("not")}
	case "string":
		if object := j.object(t); object != "" || p.required {
			return []any{object}
		}
	}
	return nil
}

// mentions is 1 if a result of this job names a value, and else 0.
func (j *job) mentions(value any) int {
	if slices.ContainsFunc(j.done, func(s Step) bool { return containsPhrase(prose.Words(s.Result), fmt.Sprint(value)) }) {
		return 1
	}
	return 0
}

// object is what a request is about: what it quotes, or else its last run of words that no tool accounts for.
func (j *job) object(t *tool) string {
	if quoted := strings.FieldsFunc(" "+j.request.text+" ", func(r rune) bool { return strings.ContainsRune(`"“”`, r) }); len(quoted) >= 3 {
		return quoted[1]
	}
	var run, last []string
	for _, word := range strings.FieldsFunc(j.request.text, func(r rune) bool { return isBreak(r) && !strings.ContainsRune("-_", r) }) {
		terms := termsOf(word)
		if len(terms) == 0 || shared(terms, t.about) == len(terms) || j.goal != nil && shared(terms, j.goal.about) == len(terms) {
			run = nil
			continue
		}
		run = append(run, word)
		last = run
	}
	return strings.Join(last, " ")
}

// sameChoices reports whether two calls of a tool agree on every argument that is a choice from a list.
func sameChoices(t *tool, a, b string) bool {
	x, y := decode(a), decode(b)
	return !slices.ContainsFunc(t.properties, func(p property) bool {
		return len(p.Enum) > 0 && x[p.name] != nil && fmt.Sprint(x[p.name]) != fmt.Sprint(y[p.name])
	})
}
