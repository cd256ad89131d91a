package chat

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func serve(t *testing.T, handle http.HandlerFunc) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	client, err := New(Config{OpenAI, server.URL + "/v1", "tiny"})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestCompleteSpeaksTheChatAPI(t *testing.T) {
	for _, key := range []string{"", "test-key"} {
		t.Setenv(keyVariable, key)
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			if r.URL.Path != "/v1/chat/completions" || sent != key || !strings.Contains(string(body), `"model":"tiny"`) ||
				!strings.Contains(string(body), "ping") {
				t.Errorf("request to %s with key %q: %s", r.URL.Path, sent, body)
			}
			fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"pong"}}]}`)
		})
		if reply, err := client.Complete(t.Context(), "be brief", "ping"); err != nil || reply != "pong" {
			t.Errorf("reply %q, error %v", reply, err)
		}
	}
}

func TestBadRepliesAreErrors(t *testing.T) {
	t.Setenv(keyVariable, "")
	for want, body := range map[string]string{
		"no reply": `{"choices":[]}`,
		"cut off":  `{"choices":[{"finish_reason":"length","message":{"content":"{"}}]}`,
		"404":      `{"error":{"message":"no such model"}}`,
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if want == "404" {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprint(w, body)
		})
		if _, err := client.Complete(t.Context(), "", "ping"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestBadSettingsAreBadInput(t *testing.T) {
	t.Setenv(keyVariable, "")
	for want, config := range map[string]Config{
		"provider": {"acme", "", "tiny"}, "name": {OpenAI, "", ""}, keyVariable: {OpenAI, "", "tiny"}, "url": {OpenAI, "localhost:80", "tiny"},
	} {
		if _, err := New(config); !errors.As(err, new(configError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}
