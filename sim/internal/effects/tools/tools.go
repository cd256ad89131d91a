// Package tools describes the mind's calls to the Authority, and runs those that it approves.
//
// A tool is built in, simulated from a scenario's table, given by a program, or offered by
// a Model Context Protocol server. A fork takes its parent's result for the same call, and
// neither a fork nor an experiment touches the outside unless it is allowed to.
package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/tools"
	"github.com/orrery/orrery/actor/turn"
	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/sim/internal/effects/memory"
	"github.com/orrery/orrery/sim/internal/effects/perceive"
	"github.com/orrery/orrery/sim/internal/effects/think/prompt"
	"github.com/orrery/orrery/sim/internal/effects/tools/mcptools"
	"github.com/orrery/orrery/sim/internal/effects/tools/toolbox"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

// Config says which tools a run has.
type Config struct {
	Declared Equipment
	Given    []mind.Tool
	Say      func(context.Context, mind.Utterance) error
	OnSaid   func(mind.Utterance)
	Sealed   bool       // nothing may touch the outside
	Tape     *host.Tape // keeps what the servers answer, or takes their place
}

// Runner holds a run's tools.
type Runner struct {
	Config
	// Known lists the tools that a fork's parent had from servers and programs. Set it before Open.
	Known []KnownTool

	texts     *host.Texts
	store     *memory.Store
	perceiver *perceive.Perceiver
	waiter    *host.Waiter
	box       *toolbox.Box
	clients   []*mcptools.Client

	inherited        map[mind.Call][]content.Result // a parent's later results
	withheld, absent int                            // calls that a fork did not run
	cut              int                            // results that were too long to keep whole
}

// NewRunner returns a Runner.
func NewRunner(c Config, texts *host.Texts, store *memory.Store, perceiver *perceive.Perceiver, waiter *host.Waiter) *Runner {
	return &Runner{Config: c, texts: texts, store: store, perceiver: perceiver, waiter: waiter}
}

// Handlers returns its handler.
func (t *Runner) Handlers() []host.Handler {
	return []host.Handler{host.Handle(tools.Run, host.By("tools"), t.run)}
}

// Actions is the actor's catalog, by name and by the name that a model is given.
var Actions = sync.OnceValue(func() map[string]mind.Offer {
	offers := map[string]mind.Offer{}
	for _, a := range actor.Domain().Actions {
		if a.Name != string(tools.CallTool) {
			offer := mind.Offer{Name: a.Name, Description: a.Description}
			offers[a.Name], offers[prompt.FunctionName(a.Name)] = offer, offer
		}
	}
	return offers
})

// Describe stores a call, and finds out what the Authority must know of it.
func (t *Runner) Describe(call mind.Call, latest *turn.News, sources []uint64) (c turn.ProposedCall, err error) {
	if c.Content, err = t.texts.Put(content.Proposed(call), sources...); err != nil {
		return c, err
	}
	tool := t.box.Find(call.Name)
	if tool == nil {
		action, found := Actions()[call.Name]
		c.Name, c.Action = action.Name, found
		return c, nil
	}
	c.Name, c.Toolset, c.Outside = tool.Name, tool.Toolset, tool.Outside
	args, problem := tool.Parse(call.Args)
	if problem != nil {
		c.Problem, err = t.texts.Put(content.Problem(text.Clip(problem.Error(), 100)), c.Content)
	} else if tool.Responds {
		err = t.addIDs(&c, args, latest)
	}
	return c, err
}

// addIDs finds the ids that a response answers and names, for the ledger.
func (t *Runner) addIDs(c *turn.ProposedCall, args toolbox.Args, latest *turn.News) error {
	answers, named := args.IDs()
	look := host.Verbatim(t.texts.Store, nil)
	for _, id := range answers {
		// To send such a reply to the latest speaker might tell them what was meant for another.
		if c.Name == mind.Reply && id != look.Item(latest.Content).ID && messageOf(look, t.texts.Known(content.IDMark+id)) == 0 {
			var err error
			c.Problem, err = t.texts.Put(content.Problem("no message has that id; leave it out to answer the latest"), c.Content)
			return cmp.Or(err, look.Err)
		}
	}
	for i, id := range slices.Concat(answers, named) {
		handle, err := t.texts.Word(content.IDMark+id, c.Content)
		if err != nil {
			return err
		}
		if i < len(answers) {
			c.Answers = append(c.Answers, handle)
		} else {
			c.Named = append(c.Named, handle)
		}
	}
	if c.Name != mind.Reply || latest.Content == 0 {
		return look.Err
	}
	// A reply with no id goes to the latest, so it answers that one.
	id := cmp.Or(latest.ID, latest.Content)
	if message, _ := answered(look, c, latest.Content); message == latest.Content && !slices.Contains(c.Answers, id) {
		c.Answers = append(c.Answers, id)
	}
	return look.Err
}

// result is what came of a call.
type result struct {
	text    string
	ok      bool
	ran     bool
	sources []uint64 // that the text quotes, beside the call
}

func resultOf(text string, err error) result {
	if err != nil {
		text = err.Error()
	}
	return result{text: text, ok: err == nil, ran: true}
}

// keep stores a call with its result.
func (t *Runner) keep(call uint64, r result, now int64) (uint64, error) {
	item, err := t.texts.Get(call)
	if err != nil {
		return 0, err
	}
	step := mind.Step{Call: item.Step().Call, OK: r.ok, Result: r.text}
	return t.texts.Put(content.Result{Step: step, Ran: r.ran, Time: now}, append(r.sources, call)...)
}

// Fate puts into words what became of a call that started no tool, so that the mind can be shown it.
func (t *Runner) Fate(call *turn.ProposedCall, p *world.Proposal, now int64) (step turn.Step, err error) {
	step = turn.Step{Status: turn.StepOK, Proposal: p.ID, Policy: p.Policy}
	text := "done"
	switch p.Status {
	case world.Rejected:
		step.Status, text = turn.StepRejected, "rejected: "+p.Reason
	case world.Failed:
		step.Status, text = turn.StepFailed, "failed: "+p.Reason
	}
	if p.Policy == tools.ArgumentsPolicy {
		problem, err := t.texts.Get(call.Problem)
		if err != nil {
			return step, err
		}
		text += ": " + problem.Text
	}
	step.Result, err = t.keep(call.Content, result{text: text, ok: step.Status == turn.StepOK}, now)
	return step, err
}

// longestResult is how many tokens of a tool's result are kept.
const longestResult = 16_000

// run does an approved call. A tool's failure is a result like any other, since its words may be personal.
func (t *Runner) run(ctx context.Context, s *mechanism.State, request tools.Request) (outcome tools.Outcome, err error) {
	box, err := t.Open(ctx)
	if err != nil {
		return outcome, err
	}
	item, err := t.texts.Get(request.Call.Content)
	if err != nil {
		return outcome, err
	}
	tool, call := box.Find(request.Call.Name), item.Step().Call
	if tool == nil || item.Erased {
		return outcome, errors.New("the tool or the call is gone")
	}
	args, err := tool.Parse(call.Args)
	if err != nil {
		return outcome, errors.New("the tool's parameters have changed since the call")
	}

	var r result
	now := host.Time(request.Time)
	switch {
	case tool.Builtin:
		r, err = t.builtin(ctx, s, &request, call, args, &outcome)
	case tool.Simulation != nil:
		r = resultOf(tool.Simulation(time.Unix(0, request.Born).In(time.FixedZone("", int(request.Offset*3600))), now, args))
	default:
		r = t.runReal(ctx, tool, call, now)
	}
	if err != nil {
		return outcome, err
	}
	if r.text = strings.ToValidUTF8(r.text, "\uFFFD"); text.Tokens(r.text) > longestResult {
		// The note comes first, where it outlasts any later shortening.
		r.text = text.Clip(fmt.Sprintf("(This result has %d bytes, and only its start is kept.)\n%s", len(r.text), r.text), longestResult)
		t.cut++
	}
	outcome.OK, outcome.Replied = r.ok, r.ok && tool.Name == mind.Reply
	if outcome.Result, err = t.keep(request.Call.Content, r, request.Time); err != nil || tool.Builtin {
		return outcome, err
	}
	outcome.Percept, err = t.perceiver.Perceive(ctx, s, manifold.Request{Content: outcome.Result, Time: request.Time, Seed: request.Seed})
	return outcome, err
}

// runReal runs a tool of a program's or a server's, unless the parent's result will do.
func (t *Runner) runReal(ctx context.Context, tool *toolbox.Tool, call mind.Call, now time.Time) (r result) {
	if r, ok := t.reuse(call, now, tool.Outside); ok {
		return r
	}
	run := func() { r = resultOf(tool.Run(ctx, now, cmp.Or(strings.TrimSpace(call.Args), "{}"))) }
	switch {
	case tool.Outside && t.Sealed:
		t.withheld++
		return result{text: "not run: a fork or an experiment does not touch the outside"}
	case tool.Run == nil:
		t.absent++
		return result{text: "not run: this fork does not have the tool"}
	case !tool.Outside:
		t.waiter.Slow(run)
	default:
		if err := t.waiter.Outside(run); err != nil {
			return resultOf("", err)
		}
	}
	return r
}

// reuse returns the parent's result of the same call at the same time. What acts on
// the outside must not happen twice, so for that the next result of any time will do.
func (t *Runner) reuse(call mind.Call, now time.Time, anyTime bool) (result, bool) {
	kept := t.inherited[call]
	at := slices.IndexFunc(kept, func(r content.Result) bool { return r.Time == now.UnixNano() })
	if at < 0 && anyTime && len(kept) > 0 {
		at = 0
	}
	if at < 0 {
		return result{}, false
	}
	r := result{text: kept[at].Result, ok: kept[at].OK, ran: true}
	t.inherited[call] = slices.Delete(kept, at, at+1)
	return r, true
}

// Inherit takes the results that a parent's tools gave after the history that a fork shares.
func (t *Runner) Inherit(parent *content.Store) error {
	t.inherited = map[mind.Call][]content.Result{}
	return parent.Each(t.texts.Len()+1, func(_ uint64, item *content.Item) error {
		if step := item.Step(); item.Ran() {
			t.inherited[step.Call] = append(t.inherited[step.Call], content.Result{Step: step, Time: item.Time})
		}
		return nil
	})
}
