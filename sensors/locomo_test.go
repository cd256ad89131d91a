package sensors

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
)

func TestLoCoMoGivesOnlyItsTurns(t *testing.T) {
	trace, events := read(t, sample(t, "conversations.json"), Options{})
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprint(e.Time.Format(time.RFC3339), " ", e.Kind, " ", e.ID, " ", e.From, ": ", e.Text))
	}
	want := []string{
		"2023-05-08T13:56:00Z message D1:1 Bo: Any news?",
		"2023-05-08T13:56:20Z message D1:2 Ila: I bought this.", // closer, to end before the next session
		"2023-05-08T13:56:40Z message D1:3 Ila: Hello?",
		"2023-05-08T13:57:00Z message D2:1 Bo: Sorry, back now.",
		"2023-06-09T00:05:00Z message D10:1 Bo: Still afloat?",
	}
	if !slices.Equal(got, want) || strings.Contains(fmt.Sprint(events), "LEAK") {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if trace.Format != LoCoMo || !slices.Equal(trace.Notices, []string{"t: read canoe, the first of its 2 conversations"}) {
		t.Errorf("got %+v", trace)
	}
	if _, events := read(t, sample(t, "conversations.json"), Options{Captions: true}); events[1].Text != "I bought this. [shares a photo of a canoe]" {
		t.Errorf("with captions: %q", events[1].Text)
	}
}

func TestAConversationIsChosenByNumberOrID(t *testing.T) {
	file := sample(t, "conversations.json")
	alone := file[strings.LastIndex(file, "  {\n"):strings.LastIndex(file, "]")]
	for choice, text := range map[string]string{"2": file, "tea": file, "": alone} {
		trace, events := read(t, text, Options{Conversation: choice})
		if trace.Conversation != "tea" || trace.Notices != nil || len(events) != 2 || events[1].Time.Sub(events[0].Time) != 30*time.Second {
			t.Errorf("%q: got %+v", choice, trace)
		}
	}
	wantFault(t, file, Options{Conversation: "0"}, `t: there is no conversation "0"; give a number from 1 to 2 or one of canoe, tea`)
}

func TestBadLoCoMoIsNamed(t *testing.T) {
	file := sample(t, "conversations.json")
	for want, change := range map[string][2]string{
		`t:9:30: session_2_date_time is "soon"`: {"1:57 pm on 8 May, 2023", "soon"},
		`t:10:20: session_2 has no session_2_d`: {"session_2_date_time", "when"},
		`t:15:9: a turn needs "speaker"`:        {`"text": "Hello?"`, `"txt": "Hello?"`},
		`t:6:7: malformed JSON`:                 {`"speaker_a": "Ila",`, `"speaker_a": "Ila"`},
		`t:4:21: the conversation canoe has no`: {`"session_`, `"day_`},
	} {
		wantFault(t, strings.ReplaceAll(file, change[0], change[1]), Options{}, want)
	}
}

func TestEveryTurnOfThePublishedConversationsIsRead(t *testing.T) {
	path := testenv.Data(t, "locomo/locomo6.json")
	var turns int64
	for n := 1; n <= 6; n++ {
		trace, err := Open(path, Options{Conversation: fmt.Sprint(n)})
		if err != nil || trace.Notices != nil {
			t.Fatal(trace, err)
		}
		turns += int64(len(drain(t, trace)))
	}
	if turns != 3435 {
		t.Errorf("read %d turns", turns)
	}
}
