package think

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/sim/internal/effects/think/program"
	"github.com/orrery/orrery/sim/mind"
)

// Evidence is how many failed calls stop a run early, if nearly all have failed.
const Evidence = 8

// health counts the signs that a mind which seems to run is doing nothing.
type health struct {
	turns, failed int64
	lastFailure   error
	failing       bool // the latest turn failed

	unanswered int    // questions on which a model made no call
	reason     string // for the latest of them
	spoke      bool   // it has replied to someone
}

func nearlyAll(failed, calls, atLeast int64) bool { return failed >= atLeast && 10*failed >= 9*calls }

// note counts a turn, and says at once what is new about its trouble.
func (t *Thinker) note(b *mind.Briefing, answer mind.Answer, err error) {
	h, asked := &t.health, slices.ContainsFunc(b.Events, func(e mind.Event) bool { return e.Question() })
	_, own := errors.AsType[*program.Failure](err)
	if !own && err != nil && (!chat.Answered(err) || errors.Is(err, chat.ErrEmpty) && !asked) {
		return // the budget or an interruption ended it, or there was nothing to say
	}
	if h.turns++; err != nil {
		// A model's failures are logged by package chat, and a program's end a run that is not live.
		if own && !h.failing && (t.program == nil || t.models.Waiter.Suspend != nil) {
			t.log(err.Error())
		}
		h.failed, h.lastFailure = h.failed+1, err
	}
	h.failing = err != nil
	h.spoke = h.spoke || slices.ContainsFunc(answer.Calls, func(c mind.Call) bool { return c.Name == mind.Reply || c.Name == mind.SendMessage })
	if t.Own != nil || t.parent != "" || !asked || err != nil || len(answer.Calls) > 0 {
		return
	}
	h.unanswered, h.reason = h.unanswered+1, "it writes text, which is only a thought, and does not call reply. Set mind.plain_replies=true to send such text as the reply, or mind.briefing=plain for a small model"
	if t.truncated {
		h.reason = "it runs out of tokens before it calls reply. Raise models.main.max_tokens"
	}
	if err := t.silence(); err != nil && h.unanswered == fewestUnanswered {
		t.log(err.Error())
	}
}

const fewestUnanswered = 2

func (t *Thinker) silence() error {
	if h := &t.health; t.ExpectReplies && !h.spoke && h.unanswered >= fewestUnanswered {
		return fmt.Errorf("%s has replied to nobody, and left %d questions unanswered: %s. If it is meant only to listen, set mind.expect_replies=false", t.Name(), h.unanswered, h.reason)
	}
	return nil
}

func (t *Thinker) log(text string) {
	if t.Log != nil {
		fmt.Fprintln(t.Log, "notice:", text)
	}
}

// Broken returns the failure of a mind's program, or of a tape. The turns after one would mean nothing.
func (t *Thinker) Broken() error {
	if t.program != nil && t.health.lastFailure != nil {
		return t.health.lastFailure
	}
	return t.models.Tape.Err()
}

// LastFailure returns why the mind last gave no answer, in its own words, or nil.
func (t *Thinker) LastFailure() error { return t.health.lastFailure }

// Failing returns an error if nearly all turns, or nearly all of a role's calls, have failed, and at least so many.
func (t *Thinker) Failing(atLeast int64) error {
	if h := &t.health; nearlyAll(h.failed, h.turns, atLeast) {
		return fmt.Errorf("%d of the mind's %d turns failed; the last: %w", h.failed, h.turns, h.lastFailure)
	}
	if !t.models.Any() {
		return nil
	}
	tallies := t.models.Tallies()
	for _, role := range chat.Roles {
		var sum chat.Tally // with its fallback
		for _, tally := range tallies {
			if tally.Role == string(role) {
				sum.Merge(tally)
			}
		}
		// The main model may rightly have nothing to say, so its turns are counted above.
		if nearlyAll(sum.Unserved, sum.Calls, atLeast) || role != chat.Main && nearlyAll(sum.Failed, sum.Calls, Evidence) {
			return fmt.Errorf("%d of the %d calls of %s (%s) failed; the last: %s", sum.Failed, sum.Calls, t.models.Name(role), role, sum.LastError)
		}
	}
	return nil
}

// Verdict returns an error if a run that has ended did not have the mind that it was given.
func (t *Thinker) Verdict() error {
	if err := t.Failing(1); err != nil {
		return err
	}
	return t.silence()
}

// Trouble says what is wrong with the mind now, for a live actor's dashboard. It is empty if nothing is.
func (t *Thinker) Trouble() string {
	if t.health.failing {
		return "The mind's last turn failed: " + strings.TrimSpace(t.health.lastFailure.Error())
	} else if err := t.Verdict(); err != nil {
		return err.Error()
	}
	return ""
}
