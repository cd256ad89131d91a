package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/reach"
	"github.com/orrery/orrery/reports/dashboard"
	"github.com/orrery/orrery/sim/mind"
)

// announce says what is running, what leaves the machine, and where the dashboard is.
func (s *session) announce(ctx context.Context, server *dashboard.Server, address Address) {
	start := s.actor.Start
	for _, notice := range start.Notices {
		fmt.Fprintln(s.o.Log, "notice:", notice)
	}
	var text strings.Builder
	line := func(name, value string) { fmt.Fprintf(&text, "  %-10s %s\n", name, value) }
	if start.Tick == 0 {
		fmt.Fprintf(&text, "A new actor is live in %s. Ctrl-C stops it, and --out %[1]s takes it up again.\n", s.dir)
	} else {
		fmt.Fprintf(&text, "The actor in %s goes on from tick %d. Ctrl-C stops it.\n", s.dir, start.Tick)
	}
	line("mind", fmt.Sprintf("%s; embedder %s", start.Mind, s.setup.Settings.Models.Embedder))
	if start.Mind == (mind.Builtin{}).Name() {
		line("model", suggestModel(ctx))
	}
	if s.senses.camera == nil {
		line("sight", "none; --camera 0 gives it the first camera")
	}
	for _, source := range s.senses.sources {
		line(source.name, source.Describe())
	}
	leaves := s.leaves()
	if server.Exposed() {
		leaves = append(leaves, fmt.Sprintf("all that the dashboard shows, unencrypted, to whoever reaches %s with the token", s.Listen))
	}
	if len(leaves) == 0 {
		line("privacy", "nothing leaves this machine")
	}
	for _, what := range leaves {
		line("privacy", "leaves this machine: "+what)
	}
	if address.Link != "" {
		line("click", address.Link)
	}
	line("dashboard", address.URL)
	fmt.Fprint(s.Screen, text.String())
}

func (s *session) leaves() (what []string) {
	for _, role := range chat.Roles {
		model := s.setup.Settings.Models.Of(role)
		if host := reach.Host(model.URL); role != chat.Vision && model.Set() && (model.URL == "" || reach.Remote(host)) {
			what = append(what, fmt.Sprintf("messages, scenes, memories and thoughts, to %s (the %s model)", cmp.Or(host, model.Provider+"'s API"), role))
		}
	}
	for _, source := range s.senses.sources {
		what = append(what, source.Leaves()...)
	}
	if s.setup.Settings.Thinker.Command != "" {
		what = append(what, fmt.Sprintf("whatever the %s sends (the mind)", s.setup.MindName()))
	}
	for _, server := range s.setup.Servers {
		if host := reach.Host(server.URL); reach.Remote(host) {
			what = append(what, fmt.Sprintf("the arguments of granted calls, to %s (the tool server %s)", host, server.Name))
		} else if server.URL == "" {
			what = append(what, fmt.Sprintf("whatever the program %s sends (the tool server %s)", server.Command[0], server.Name))
		}
	}
	return slices.Compact(what)
}
