package llms_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	"github.com/orrery/orrery/sim"
)

func questions(n int) *script {
	events := chatter(n)
	for i := range *events {
		if i%2 == 1 {
			(*events)[i].Text = "What is in the crate?"
		}
	}
	return events
}

func TestARunWhoseModelDoesNothingFails(t *testing.T) {
	freshCache(t)
	for _, c := range []struct {
		name   string
		answer chattest.Answer
		events *script
		set    string
		want   string // in the error; empty for none
		taken  uint64
	}{
		{"every call fails", chattest.Answer{Status: 400}, chatter(30), "", "8 of the mind's 8 turns failed", 8},
		{"the only call fails", chattest.Answer{Status: 400}, chatter(1), "", "HTTP 400", 1},
		{"it only thinks", chattest.Answer{Text: "Hmm."}, questions(6), "", "left 3 questions unanswered", 6},
		{"it is cut off", chattest.Answer{Text: "Well", Fault: chattest.Truncated}, questions(6), "", "max_tokens", 6},
		{"it is meant to listen", chattest.Answer{Text: "Hmm."}, questions(6), "mind.expect_replies=false", "", 6},
		{"it has nothing to say to statements", chattest.Answer{}, chatter(12), "", "", 12},
	} {
		setup, dir, log := sim.Default(), t.TempDir(), &bytes.Buffer{}
		server := chattest.Serve(t, "openai", chattest.Script(c.answer))
		if err := setup.Set(slices.Concat(server.Set(chat.Main), strings.Fields("models.embedder=hashing mind.idle=never monologue.enabled=false "+c.set))...); err != nil {
			t.Fatal(err)
		}
		summary, err := sim.Run(t.Context(), dir, setup, c.events, sim.Options{Log: log})
		if failed := c.want != ""; (err != nil) != failed || (summary.Status == sim.Failed) != failed || summary.Events != c.taken ||
			failed && (!strings.Contains(err.Error(), c.want) || log.Len() == 0) {
			t.Errorf("%s: %v, with the status %s after %d events; the log: %s", c.name, err, summary.Status, summary.Events, log)
		}
		replays(t, dir, summary)
	}
}

func TestThePlainBriefingIsShortAndOnlyGrows(t *testing.T) {
	freshCache(t)
	server := chattest.Serve(t, "openai", numbered)
	_, summary := run(t, server, 1, questions(6), "mind.briefing=plain")
	asked := server.Asked()
	if summary.Replies != 6 || len(asked) != 6 {
		t.Fatalf("%d replies from %d calls", summary.Replies, len(asked))
	}
	last := asked[5]
	notes := last.Messages[len(last.Messages)-1].Text
	const want = `Notes:
- Ila said: "Crate 0 holds marmalade."
- Ila said: "Crate 2 holds marmalade."
- Ila said: "Crate 4 holds marmalade."

Ila asks: "What is in the crate?"`
	if last.Tools != nil || last.Estimate() > 300 || notes != want || !strings.HasSuffix(last.System, "(I feel much as usual. I am rested, and my state is steady.)") {
		t.Errorf("the last request is %s", last.Body)
	}
}

func TestTheFullBriefingStartsWithWhatDoesNotChange(t *testing.T) {
	freshCache(t)
	server := chattest.Serve(t, "openai", numbered)
	run(t, server, 1, chatter(6))
	asked := server.Asked()
	for i := 1; i < len(asked); i++ {
		before, now := asked[i-1], asked[i]
		settled := len(before.Messages) - 1
		if now.System != before.System || !reflect.DeepEqual(now.Tools, before.Tools) || !reflect.DeepEqual(now.Messages[:settled], before.Messages[:settled]) {
			t.Fatalf("request %d does not start as the one before:\n%s\n%s", i, before.Body, now.Body)
		}
	}
}
