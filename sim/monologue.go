package sim

import (
	"context"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/internal/content"
)

// templates stand in for a language model. Each kind has lines with a gap for a
// concept or a memory, and last a line for when there is neither.
var templates = map[string][]string{
	"curious": {
		"I keep coming back to “{}”. What lies behind it?",
		"“{}”: I know less about that than I would like.",
		"I wonder where “{}” leads.",
		"There is something here that I have not understood yet.",
	},
	"reflect": {
		"I am tired. Of all of it, “{}” stays with me.",
		"It has been a long stretch, and “{}” is what I am still holding.",
		"I am tired, and my thoughts are slowing.",
	},
	"anxious": {
		"I cannot keep hold of “{}”. I am not sure of anything I say.",
		"Everything comes back to “{}”, and I do not trust my answers.",
		"Something is wrong, and I cannot tell what I am missing.",
	},
	"realize": {
		"This fits what I heard before: “{}”",
		"Now I see how it connects to “{}”",
		"Something has just fallen into place.",
	},
}

func (h *host) monologue(_ context.Context, prompt actor.Prompt) (actor.Monologue, error) {
	source := prompt.Concept
	if prompt.Kind == "realize" {
		source = prompt.Memory
	}
	about, err := h.contents.Get(source)
	if err != nil {
		return actor.Monologue{}, err
	}
	lines := templates[prompt.Kind]
	text, sources := lines[len(lines)-1], []uint64(nil)
	if about.Text != "" {
		text, sources = strings.Replace(lines[prompt.Tick%uint64(len(lines)-1)], "{}", about.Text, 1), []uint64{source}
	}
	handle, err := h.contents.Add(content.Derived, content.Matter{Text: text}, sources...)
	return actor.Monologue{Kind: prompt.Kind, Trigger: prompt.Trigger, Content: handle}, err
}
