package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/servers"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/sim"
)

// WithModel returns the options with the parameters that suit --model put before the user's own, which so have the last word.
func (o Options) WithModel(ctx context.Context, model string) (Options, error) {
	choice, err := o.choose(ctx, model)
	if err != nil {
		return o, err
	}
	fmt.Fprintln(o.Log, "model:", choice)
	defaults := sim.Default()
	o.Set = slices.Concat(choice.Assignments(defaults.Settings.Context.Window), o.Set)
	return o, nil
}

// WithMemoryModel is WithModel for the commands that open a memory alone.
func (o Options) WithMemoryModel(ctx context.Context, model string) (Options, error) {
	choice, err := o.choose(ctx, model)
	if err != nil {
		return o, err
	}
	fmt.Fprintf(o.Log, "model: %s/%s reads the claims.\n", choice.Provider, choice.Name)
	o.Set = slices.Concat(choice.ForMemory(), o.Set)
	return o, nil
}

func (o Options) choose(ctx context.Context, model string) (*chat.Choice, error) {
	typed := map[string]string{}
	for _, assignment := range o.Set {
		path, value, _ := strings.Cut(assignment, "=")
		typed[strings.TrimSpace(path)] = value
	}
	choice, err := chat.Choose(ctx, model, typed["models.main.url"], typed["models.main.name"])
	if err != nil {
		return nil, fmt.Errorf("--model: %w", err)
	}
	return choice, nil
}

// LocalModel is one that a server on this machine has.
type LocalModel struct {
	Name   string `json:"name"`
	Server string `json:"server"`
	Flags  string `json:"flags"` // that choose it
}

func localModels(ctx context.Context) []LocalModel {
	found := []LocalModel{}
	for _, server := range servers.Local(ctx) {
		for _, name := range server.Models {
			found = append(found, LocalModel{name, strings.TrimSpace(server.Program + " " + server.URL), server.Flags(name)})
		}
	}
	return found
}

// suggestModel says how to give a mind of rules a model.
func suggestModel(ctx context.Context) string {
	for _, model := range localModels(ctx) {
		if !strings.Contains(model.Name, "embed") {
			return "none; this machine has one, so try " + wording.Printable(model.Flags)
		}
	}
	return "none; --model takes ollama/NAME, openai/NAME, anthropic/NAME, gemini/NAME or a server's URL"
}
