package ladder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/servers"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/reach"
	"github.com/orrery/orrery/scenarios/internal/jobs"
	"github.com/orrery/orrery/sim"
)

// Requests lists what the rungs ask for, beyond what the scenario's own settings do, that needs the user's consent.
func (p *Plan) Requests(base *sim.Settings) (requests []sim.Request) {
	shared := base.Requests()
	for _, r := range p.Rungs {
		own := *base
		if reach.Host(strings.TrimSpace(r.Model)) != "" {
			own.Models.Main.URL, own.Models.Main.SendKey = servers.API(strings.TrimSpace(r.Model)), "never"
		}
		for _, c := range r.Changes {
			_ = params.Set(&own, c.Path, c.Value) // one that is not the actor's asks for nothing
		}
		requests = append(requests, slices.DeleteFunc(own.Requests(), func(r sim.Request) bool { return slices.Contains(shared, r) })...)
	}
	return requests
}

// ChooseModels returns the plan with the parameters that suit each rung's Model, whose server it asks.
func (p Plan) ChooseModels(ctx context.Context, base *sim.Settings) (Plan, error) {
	p.Rungs = slices.Clone(p.Rungs)
	for i := range p.Rungs {
		r := &p.Rungs[i]
		if r.Model == "" {
			continue
		}
		// The server of a rung that is left out need not be there.
		r.chosen = []string{"models.main.provider=openai", "models.main.name=" + r.Model}
		if !p.runs(r) && cmp.Or(p.Design, cumulative) != cumulative {
			continue
		}
		choice, err := chat.Choose(ctx, r.Model, r.value("models.main.url"), r.value("models.main.name"))
		if err != nil {
			return p, r.errorf("has no model: %w", err)
		}
		r.chosen = choice.Assignments(base.Context.Window)
	}
	return p, nil
}

func (r *Rung) value(path string) string {
	if at := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Path == path }); at >= 0 {
		return r.Changes[at].Value
	}
	return ""
}

// equip gives an arm its rung's model and servers.
func (r *Rung) equip(a *arm) error {
	for _, assignment := range r.chosen {
		path, value, _ := strings.Cut(assignment, "=")
		if err := params.Set(&a.Settings, path, value); err != nil {
			return r.errorf("has no model: %w", err)
		}
	}
	if r.Model != "" {
		a.Changes = append(a.Changes, "model="+r.Model)
	}
	if r.Servers != nil {
		a.Settings.Servers = strings.Join(slices.Sorted(slices.Values(r.Servers)), ",")
		a.Changes = append(a.Changes, "servers="+cmp.Or(a.Settings.Servers, "none"))
	}
	return nil
}

// checkMinds refuses rungs whose models, programs or servers could not be what they say.
func (s *Study) checkMinds(p *Plan, budget chat.Budget) error {
	for i := range p.Rungs {
		r := &p.Rungs[i]
		for _, name := range r.Servers {
			at := slices.IndexFunc(s.Setup.Servers, func(server sim.ToolServer) bool { return server.Name == name })
			switch {
			case at < 0:
				return r.errorf("names the server %q, which the scenario's servers do not have", name)
			case !p.runs(r):
			case s.Setup.Servers[at].URL != "":
				return r.errorf("names the server %q, which has a url, so all cells would share what it remembers; give it a command, which each cell starts afresh", name)
			case !s.AllowOutside:
				return r.errorf("names the server %q, and a ladder starts servers only with --allow-outside", name)
			}
		}
		s.RungServers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.RungServers, r.Servers))))
	}
	for i := range s.Arms {
		a := &s.Arms[i]
		models := a.Settings.Models.Settings
		models.Budget = budget
		if err := models.CheckPrices(); err != nil && s.mindsDiffer() {
			return fmt.Errorf("the rung %q: %w", a.Name, err)
		} else if err != nil {
			return err
		}
		s.budget = cmp.Or(s.budget, jobs.BudgetOf(&models))
		if a.Settings.Thinker.Command != "" && s.has("causal") {
			s.warnings = append(s.warnings, fmt.Sprintf("the task causal erases only Orrery's memories, so it gives the rung %q no credit for what its program remembers", a.Name))
		}
	}
	if s.Mind != "" && s.mindsDiffer() {
		return fault.Errorf("the rungs name minds of their own, and the mind given in Go would replace them all; leave out one or the other")
	}
	return nil
}

// equipment leaves out the servers that only other rungs have.
func (s *Study) equipment(a *arm) sim.Equipment {
	others := func(name string) bool {
		return slices.Contains(s.RungServers, name) && !slices.Contains(strings.Split(a.Settings.Servers, ","), name)
	}
	e := s.Setup.Equipment
	e.Servers = slices.DeleteFunc(slices.Clone(e.Servers), func(server sim.ToolServer) bool { return others(server.Name) })
	e.Grants, e.Dropped = slices.DeleteFunc(slices.Clone(e.Grants), others), slices.DeleteFunc(slices.Clone(e.Dropped), others)
	return e
}

func (a *arm) mindName() string { return (&sim.Setup{Settings: a.Settings.Settings}).MindName() }

func (s *Study) mindsDiffer() bool {
	return slices.ContainsFunc(s.Arms, func(a arm) bool { return a.mindName() != s.Arms[0].mindName() })
}

// remembersOutside reports whether a process keeps some of a run's memory, which a fork could not copy.
func (r *runner) remembersOutside(setup *sim.Setup) bool {
	return setup.Settings.Thinker.Command != "" && r.extras.Mind == nil ||
		slices.ContainsFunc(setup.Servers, func(server sim.ToolServer) bool { return r.AllowOutside && slices.Contains(r.RungServers, server.Name) })
}

// begin returns a cell's next run, with a tape if it has a model, a program or a server.
func (o *outcome) begin(sc *script) *examRun {
	s, settings := newExamRun(sc), &sc.setup.Settings
	if settings.Thinker.Command == "" && len(sc.setup.Servers) == 0 && !slices.ContainsFunc(chat.Roles[:], func(role chat.Role) bool { return settings.Models.Of(role).Set() }) {
		return s
	}
	if s.tape = new(sim.Tape); o.earlier != nil && len(o.Tapes) < len(o.earlier.Tapes) {
		s.tape = sim.Playback(o.earlier.Tapes[len(o.Tapes)])
	}
	o.Tapes = append(o.Tapes, s.tape)
	return s
}

// tapeOf returns the answers of the run that a cell records, or a blank tape if they were not kept.
func (r *runner) tapeOf(c cell, item int, setup *sim.Setup, kept *outcome) *sim.Tape {
	switch {
	case kept == nil || len(kept.Tapes) == 0:
		return new(sim.Tape)
	case r.Tasks[c.task] != questionsTask || 1+item >= len(kept.Tapes):
		return sim.Playback(kept.Tapes[0])
	case r.remembersOutside(setup):
		return sim.Playback(kept.Tapes[1+item])
	}
	return sim.Playback(kept.Tapes[0], kept.Tapes[1+item])
}

// judgedBefore reports whether a cell that is played back has a judge's mark for this very answer.
func (o *outcome) judgedBefore(item int, answer string) bool {
	return o.earlier != nil && len(o.earlier.Tapes) > 0 && item < len(o.earlier.Items) && o.earlier.Items[item].Answer == answer
}
