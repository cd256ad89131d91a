package chat_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models/chat"
	_ "github.com/orrery/orrery/internal/models/chat/anthropic"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	_ "github.com/orrery/orrery/internal/models/chat/gemini"
	_ "github.com/orrery/orrery/internal/models/chat/openai"
	"github.com/orrery/orrery/internal/params"
)

const key = "sk-test-0123456789"

var (
	hello = chat.Prompt("Be brief.", "Hello")
	fine  = chattest.Answer{Text: "Hi."}
)

func settings(t *testing.T, assignments ...string) chat.Settings {
	t.Helper()
	s := params.Defaults[chat.Settings]()
	for _, assignment := range assignments {
		path, value, _ := strings.Cut(strings.TrimPrefix(assignment, "models."), "=")
		if err := params.Set(&s, path, value); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// open gives the main role a server's model, with no cache unless it is asked for.
func open(t *testing.T, server *chattest.Server, options chat.Options, more ...string) *chat.Models {
	t.Helper()
	m, err := chat.Open(settings(t, append(append(server.Set(chat.Main), "cache=false"), more...)...), options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, variable := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"} {
		t.Setenv(variable, key)
	}
	for _, provider := range chattest.Providers {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

func TestAConversationCrossesEachWireWhole(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := chattest.Serve(t, provider, func(a chattest.Asked) chattest.Answer {
			return chattest.Answer{Text: "<think>Hmm.</think> Opening.", Calls: []chat.Call{{Name: a.Tools[1].Name, Args: `{"dock":"north"}`}, {Name: "fly"}}}
		})
		request := chat.Request{
			System: "Be brief.", MaxTokens: 77,
			Tools: []chat.Tool{{Name: "wait", Description: "Waits."}, {Name: "docks/open.v2", Description: "Opens.", Parameters: `{"properties":{"dock":{"type":"string"}},"required":["dock"]}`}},
			Messages: []chat.Message{
				{Text: "Look “here”", Images: []chat.Image{{MIME: "image/jpeg", Data: []byte{0xff, 0xd8, 0xfe}}}},
				{Own: true, Text: "I will wait.", Calls: []chat.Call{{Name: "wait", Args: `{"n":1}`, Result: "done"}, {Name: "wait", Args: `{}`, Result: "too late", Failed: true}}},
				{Text: "And now?"}, {Own: true, Text: "Nothing."}, {Text: "Sure?"},
			},
		}
		reply, use, err := open(t, server, chat.Options{Seed: 6}, "main.input_price=3", "main.output_price=20").Ask(t.Context(), chat.Main, request)
		want := chat.Reply{
			Text: "Opening.", Calls: []chat.Call{{Name: "docks/open.v2", Args: `{"dock":"north"}`}, {Name: "fly", Args: "{}"}},
			Model: provider + "/tiny", Usage: chat.Usage{Input: 100, Output: 10},
		}
		if err != nil || !reflect.DeepEqual(reply, want) || use.Cost != 0.0005 {
			t.Fatalf("reply %+v, use %+v, error %v", reply, use, err)
		}
		got := server.Asked()[0]
		if got.Key != key || got.Model != "tiny" || got.MaxTokens != 77 || got.System != request.System || provider != "anthropic" && got.Seed != 7 ||
			!reflect.DeepEqual(got.Messages, request.Messages) || !reflect.DeepEqual(chat.Object(got.Tools[1].Parameters), request.Tools[1].Schema()) {
			t.Errorf("the server got %+v", got)
		}
	})
}

func TestARaggedHistoryIsStillAccepted(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := chattest.Serve(t, provider, chattest.Script(fine))
		_, _, err := open(t, server, chat.Options{}).Ask(t.Context(), chat.Main, chat.Request{Messages: []chat.Message{
			{Own: true, Text: "First."}, {Own: true}, {Text: " "}, {Text: "a"}, {Text: "b"}, {Own: true, Calls: []chat.Call{{Name: "no such!", Args: `{"a":`}}},
			{Text: "c"}, {Own: true, Calls: []chat.Call{{Name: "wait"}}},
		}})
		if turns := server.Asked()[0].Messages; err != nil || len(turns) != 7 || turns[2].Text != "a\n\nb" || turns[3].Calls[0].Args != "{}" {
			t.Errorf("%+v, %v", turns, err)
		}
	})
}

func TestEachFaultIsAnErrorThatQuotesNothing(t *testing.T) {
	echo := "bad key " + key + " for Hello"
	eachProvider(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			answer   chattest.Answer
			want     string
			attempts int
		}{
			{chattest.Answer{Status: 429, Text: echo}, "HTTP 429", 3},
			{chattest.Answer{Status: 500, Text: echo}, "HTTP 500", 3},
			{chattest.Answer{Status: 200, Text: echo}, "HTTP 502", 3},
			{chattest.Answer{Status: 401, Text: echo}, "check the API key", 1},
			{chattest.Answer{Status: 404, Text: echo}, "check the model's name", 1},
			{chattest.Answer{Status: 429, RetryAfter: "900"}, "HTTP 429", 1},
			{chattest.Answer{Fault: chattest.Cut}, "connection was cut", 3},
			{chattest.Answer{Fault: chattest.BrokenJSON, Text: echo}, "broken JSON", 1},
			{chattest.Answer{Fault: chattest.Refusal}, "refused", 1},
			{chattest.Answer{}, "was empty", 1},
			{chattest.Answer{Fault: chattest.Truncated}, "raise the role's max_tokens", 1},
		} {
			var log bytes.Buffer
			server := chattest.Serve(t, provider, chattest.Script(c.answer))
			m := open(t, server, chat.Options{Log: &log})
			_, use, err := m.Ask(t.Context(), chat.Main, hello)
			recorded := fmt.Sprint(err, use)
			if err == nil || !strings.Contains(err.Error(), c.want) || len(server.Asked()) != c.attempts || m.Tallies()[0].Failed != 1 ||
				strings.Contains(recorded, "Hello") || strings.Contains(recorded+log.String(), key) {
				t.Errorf("want %q after %d attempts, got %s after %d; log: %s", c.want, c.attempts, recorded, len(server.Asked()), &log)
			}
		}
		m := open(t, chattest.Serve(t, provider, chattest.Script(chattest.Answer{Fault: chattest.Hang})), chat.Options{}, "timeout=0.05", "retries=0")
		if _, _, err := m.Ask(t.Context(), chat.Main, hello); err == nil || !strings.Contains(err.Error(), "models.timeout") {
			t.Errorf("a hang: %v", err)
		}
		m = open(t, chattest.Serve(t, provider, chattest.Script(chattest.Answer{Text: echo})), chat.Options{})
		if reply, _, err := m.Ask(t.Context(), chat.Main, hello); err != nil || reply.Text != "bad key [key] for Hello" {
			t.Errorf("a reply that has the key: %+v, %v", reply, err)
		}
	})
}

func TestJSONOfTheWrongShapeAndRedirectsAreErrors(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		elsewhere := chattest.Serve(t, provider, chattest.Script(fine))
		for _, body := range []string{"", `null`, `[]`, `{}`, `7`, `{"choices":[null],"candidates":[null],"content":[null]}`, `{"choices":3,"candidates":3,"content":3}`} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if body == "" {
					http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
				}
				fmt.Fprint(w, body)
			}))
			if reply, _, err := open(t, elsewhere, chat.Options{}, "main.url="+server.URL+"/v1").Ask(t.Context(), chat.Main, hello); !errors.As(err, new(*chat.Failure)) {
				t.Errorf("%s gave %+v, %v", body, reply, err)
			}
			server.Close()
		}
		if len(elsewhere.Asked()) > 0 {
			t.Error("a redirect took the key to another server")
		}
	})
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		var times []time.Time
		server := chattest.Serve(t, provider, func(a chattest.Asked) chattest.Answer {
			if times = append(times, time.Now()); a.Number < 2 {
				return chattest.Answer{Status: 429, RetryAfter: "0.1"}
			}
			return fine
		})
		m := open(t, server, chat.Options{}, "retries=1")
		_, _, first := m.Ask(t.Context(), chat.Main, hello)
		_, _, second := m.Ask(t.Context(), chat.Main, hello)
		if first == nil || second != nil || times[1].Sub(times[0]) < 100*time.Millisecond || times[2].Sub(times[1]) < 100*time.Millisecond {
			t.Errorf("attempts at %v; errors %v and %v", times, first, second)
		}
	})
}

func TestASchemaIsSentCheckedAndDoneWithout(t *testing.T) {
	request := hello
	request.Schema = `{"type":"object","properties":{"yes":{"type":"boolean"}},"required":["yes"]}`
	eachProvider(t, func(t *testing.T, provider string) {
		server := chattest.Serve(t, provider, chattest.Script(
			chattest.Answer{Text: `{"yes":true}`}, chattest.Answer{Text: `{"yes":"maybe"}`},
			chattest.Answer{Status: 400, Text: "This model has no JSON schema mode."}, chattest.Answer{Text: "Sure!\n```json\n{\"yes\":false}\n```"}))
		m := open(t, server, chat.Options{})
		for i, want := range []string{`{"yes":true}`, "", `{"yes":false}`, `{"yes":false}`} {
			if reply, _, err := m.Ask(t.Context(), chat.Main, request); reply.Text != want || (err != nil) != (want == "") {
				t.Errorf("call %d: %+v, %v", i, reply, err)
			}
		}
		if asked := server.Asked(); len(asked) != 5 || !strings.Contains(asked[0].Schema, `"yes"`) || asked[4].Schema != "" || !strings.Contains(asked[4].System, `"yes"`) {
			t.Errorf("%+v", asked)
		}
	})
}

func TestAModelWithoutToolsCallsThemInJSON(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(
		chattest.Answer{Status: 400, Text: "tiny does not support tools"},
		chattest.Answer{Text: `{"thought":"I should answer.","call":{"name":"reply","arguments":{"text":"Hi"}}}`}))
	reply, use, err := open(t, server, chat.Options{}).Ask(t.Context(), chat.Main, chat.Request{
		Tools:    []chat.Tool{{Name: "reply", Description: "Answers.", Parameters: `{"properties":{"text":{"type":"string"}}}`}},
		Messages: []chat.Message{{Text: "Hello"}, {Own: true, Calls: []chat.Call{{Name: "reply", Result: "no text", Failed: true}}}},
	})
	if err != nil || reply.Text != "I should answer." || !reflect.DeepEqual(reply.Calls, []chat.Call{{Name: "reply", Args: `{"text":"Hi"}`}}) || len(use.Setbacks) != 1 {
		t.Fatalf("%+v, %+v, %v", reply, use, err)
	}
	if a := server.Asked()[1]; a.Tools != nil || !strings.Contains(a.System, "reply: Answers.") || !strings.Contains(a.Schema, "maxLength") || !strings.HasPrefix(a.Messages[2].Text, "reply failed: no text") {
		t.Errorf("%+v", a)
	}
}

func TestAModelThatIsOfferedNoToolsSeesOnlyText(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(fine))
	_, _, err := open(t, server, chat.Options{}, "main.tools=none").Ask(t.Context(), chat.Main, chat.Request{
		Tools:    []chat.Tool{{Name: "reply"}},
		Messages: []chat.Message{{Text: "Hello"}, {Own: true, Calls: []chat.Call{{Name: "reply", Args: `{"text":"Hi"}`}}}, {Text: "Well?"}},
	})
	if a := server.Asked()[0]; err != nil || a.Tools != nil || !reflect.DeepEqual(a.Messages[1], chat.Message{Own: true, Text: "Hi"}) {
		t.Errorf("%+v, %v", a, err)
	}
}

func TestOldTurnsGoWhenTheWindowOverflows(t *testing.T) {
	server := chattest.Serve(t, "openai", func(a chattest.Asked) chattest.Answer {
		if len(a.Body) > 1500 {
			return chattest.Answer{Status: 400, Text: "request (5031 tokens) exceeds the available context size (4096 tokens)"}
		}
		return fine
	})
	m, request := open(t, server, chat.Options{}), chat.Request{}
	for i := range 41 {
		request.Messages = append(request.Messages, chat.Message{Own: i%2 == 1, Text: fmt.Sprintf("%80d", i) + strings.Repeat(".", 80)})
	}
	_, use, err := m.Ask(t.Context(), chat.Main, request)
	if asked := server.Asked(); err != nil || use.Dropped != 20+10 || !strings.Contains(asked[len(asked)-1].Body, "40..") || strings.Count(asked[len(asked)-1].System, "turns are left out") != 1 {
		t.Errorf("%+v, %v", use, err)
	}
	if _, _, err := m.Ask(t.Context(), chat.Main, chat.Prompt("", strings.Repeat("rain ", 900))); err == nil || !strings.Contains(err.Error(), "window") {
		t.Errorf("one turn that cannot fit: %v", err)
	}
}
