package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

// The forms of the content that a turn leaves.
const (
	formSpeech  = "speech"
	formThought = "thought"
	formJournal = "journal"
	formCall    = "call"
	formRan     = "ran"    // a result that a tool gave, which a fork may take for its own
	formResult  = "result" // any other
	formShown   = "shown"
	formSummary = "summary"
)

// due is what the actor's clock should propose next. Only a mind that can think without an event gets a turn on a quiet pulse.
func (e *Engine) due() string {
	s := e.State()
	action := s.Due()
	if action == actor.EndPulse && e.host.thinker.muses() && s.MayMuse() {
		return actor.BeginTurn
	}
	return action
}

// propose submits what is due. A call goes in as the mind's own proposal, and if
// it starts no tool, its fate is put into words that the mind will be shown.
func (e *Engine) propose(action string) (world.Proposal, error) {
	r := e.runtime
	if action != actor.CallTool {
		return r.Submit(world.ByClock, world.Intent{Action: action}), nil
	}
	call, intent := r.State().Waiting()
	p := r.Submit(world.ByMind, intent)
	if !call.Action && p.Status == world.Executing {
		r.Submit(world.ByClock, world.Intent{Action: actor.NoteCall, Input: world.Marshal(p.ID)})
		return p, nil
	}

	status, text := actor.StepOK, "done"
	switch p.Status {
	case world.Rejected:
		status, text = actor.StepRejected, "rejected: "+p.Reason
	case world.Failed:
		status, text = actor.StepFailed, "failed: "+p.Reason
	}
	if p.Policy == "arguments" {
		problem, err := e.host.contents.Get(call.Problem)
		if err != nil {
			return p, err
		}
		text += ": " + problem.Text
	}
	result, err := e.host.keepResult(call.Content, result{text: text, ok: status == actor.StepOK}, r.State().Time().UnixNano())
	if err != nil {
		return p, err
	}
	return r.Submit(world.ByClock, world.Intent{Action: actor.CloseCall, Input: world.Marshal(actor.Step{Result: result, Status: status, Proposal: p.ID, Policy: p.Policy})}), nil
}

// result is what came of a call.
type result struct {
	text    string
	ok      bool
	ran     bool
	sources []uint64 // that the text quotes, beside the call
}

// keepResult stores a call with its result, in the form that a trace's tool event has.
func (h *host) keepResult(call uint64, r result, now int64) (uint64, error) {
	item, err := h.contents.Get(call)
	if err != nil {
		return 0, err
	}
	matter := content.Matter{From: item.From, Args: item.Args, Text: r.text, Origin: uint8(actor.FromFailedTool), Envelope: content.Envelope{Form: formResult, Time: now}}
	if r.ok {
		matter.Origin = uint8(actor.FromTool)
	}
	if r.ran {
		matter.Form = formRan
	}
	return h.contents.Add(content.Own, matter, append(r.sources, call)...)
}

// serveTurns adds the handlers of a turn's effects.
func (h *host) serveTurns(setup *Setup, options *Options) {
	h.thinker = thinker{host: h, own: options.Mind, watch: options.OnBriefing}
	if len(setup.Premises) > 0 {
		h.thinker.premise = setup.Premises[0]
	}
	h.tools = tools{
		host: h, declared: setup.Equipment, given: options.Tools, say: options.Say, onSaid: options.OnSaid,
		sealed: options.Experiment && !options.AllowOutside,
	}
	h.handlers[actor.EffectKeyphrases] = world.Handles(h.keyphrases)
	h.handlers[actor.EffectBrief] = world.Handles(h.stir)
	h.handlers[actor.EffectThink] = world.Handles(h.thinker.think)
	h.handlers[actor.EffectTool] = world.Handles(h.tools.run)
	h.handlers[actor.EffectNoteUse] = world.Handles(h.memory.noteUse)
	h.handlers[actor.EffectExtend] = world.Handles(h.extendContext)
	h.handlers[actor.EffectCompress] = world.Handles(h.compressContext)
}

// turnHandler says what does one of a turn's effects when no model does, or "".
func (h *host) turnHandler(kind string) string {
	switch kind {
	case actor.EffectKeyphrases:
		return "RAKE"
	case actor.EffectThink:
		return h.thinker.name()
	case actor.EffectTool:
		return "tools"
	case actor.EffectBrief, actor.EffectExtend, actor.EffectCompress:
		return ruleBased
	}
	return ""
}

const ruleBased = "built-in rules"

// mindName names the language mind, and the reflexes unless they are the usual.
func (e *Engine) mindName() string {
	name := e.host.thinker.name()
	if _, usual := e.options.Reflexes.(actor.RuleMind); !usual {
		name += reflexMark + e.options.Reflexes.Name()
	}
	return name
}

const reflexMark = ", with the reflexes of "

// noteTurns adds to a manifest what its reader might not expect of the mind and the tools.
func (e *Engine) noteTurns(m *Manifest) {
	notices := e.host.tools.notices()
	if t := &e.host.thinker; t.parent != "" && t.own == nil {
		notices = append(notices, fmt.Sprintf("the parent's mind was %q; the fork took its answers where the briefing was the same, and the built-in rules answered the other %d", t.parent, t.missed))
	}
	for _, notice := range notices {
		if !slices.Contains(m.Notices, notice) {
			m.Notices = append(m.Notices, notice)
		}
	}
}

// inheritTurns makes a parent's later answers and results available to a fork.
func (h *host) inheritTurns(a *archive) error {
	name, _, _ := strings.Cut(a.manifest.Mind, reflexMark)
	return errors.Join(h.thinker.inherit(name, a.contents, h.contents.Len()), h.tools.inherit(a.contents, h.contents.Len()))
}

// MindName names the language mind of a run that is given none of its own.
func (s *Setup) MindName() string {
	if model := &s.Settings.Models.Main; model.Set() {
		return model.Provider + "/" + model.Name
	}
	return mind.Builtin{}.Name()
}
