package channels

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/mind"
)

// botAPI follows core.telegram.org/bots/api: an update is given again until a later offset confirms it.
type botAPI struct {
	*httptest.Server
	sent list // "chat text"

	mu        sync.Mutex
	updates   []string
	confirmed int
	mishaps   map[string][]string // by method, what befalls its next calls
	notBefore time.Time
}

func newBotAPI(t *testing.T) *botAPI {
	b := &botAPI{mishaps: map[string][]string{}}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		refuse := func(code int, rest string) {
			w.WriteHeader(code)
			fmt.Fprintf(w, `{"ok":false,"error_code":%d,"description":"no: %s"%s}`, code, r.URL.Path, rest)
		}
		method, ours := strings.CutPrefix(r.URL.Path, "/bot"+secret+"/")
		var params struct {
			Offset int
			Chat   int64 `json:"chat_id"`
			Text   string
			Markup string `json:"parse_mode"`
		}
		var mishap string
		if next := b.mishaps[method]; len(next) > 0 {
			mishap, b.mishaps[method] = next[0], next[1:]
		}
		switch err := json.NewDecoder(r.Body).Decode(&params); {
		case !ours:
			refuse(http.StatusUnauthorized, "")
		case err != nil, params.Markup != "", len(utf16.Encode([]rune(params.Text))) > 4096, mishap == "bad":
			refuse(http.StatusBadRequest, "")
		case mishap == "limit":
			b.notBefore = time.Now().Add(time.Second)
			refuse(http.StatusTooManyRequests, `,"parameters":{"retry_after":1}`)
		case method == "sendMessage":
			if time.Now().Before(b.notBefore) {
				t.Error("retry_after was not waited out")
			}
			if b.sent.add(fmt.Sprint(params.Chat, " ", params.Text)); mishap == "cut" {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprint(w, `{"ok":true,"result":{"message_id":1}}`)
		case mishap == "cut":
			panic(http.ErrAbortHandler)
		case method == "getUpdates":
			b.confirmed = max(b.confirmed, params.Offset-1)
			fmt.Fprintf(w, `{"ok":true,"result":[%s]}`, strings.Join(b.updates[b.confirmed:], ","))
		default:
			fmt.Fprint(w, `{"ok":true,"result":{"id":4242,"is_bot":true}}`)
		}
	}))
	t.Cleanup(b.Close)
	return b
}

func (b *botAPI) write(from, chat int, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := len(b.updates) + 1
	b.updates = append(b.updates, fmt.Sprintf(`{"update_id":%d,"message":{"message_id":%d,"from":{"id":%d,"first_name":"Ila"},"chat":{"id":%d},"text":%q}}`, n, n, from, chat, text))
}

func (b *botAPI) befall(method string, mishaps ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mishaps[method] = mishaps
}

func (b *botAPI) options(t *testing.T) Options {
	return Options{File: contactsFile(t, "contacts: [{name: Ila, telegram: 7}]\ntelegram: {url: "+b.URL+"}")}
}

func TestTelegramAnswersContactsOnceThroughOutagesAndACrash(t *testing.T) {
	api, actor := newBotAPI(t), &echo{crashOn: "two"}
	api.befall("getUpdates", "cut", "bad")
	api.befall("sendMessage", "limit")
	api.write(8, 8, "I am Ila too")
	api.write(7, 7, "*one*")
	api.write(7, 7, "two")
	api.write(7, -100, "@all three, a@b.c")
	if _, wait := actor.start(t, api.options(t)); !errors.Is(wait(), errCrash) || api.confirmed != 0 {
		t.Fatalf("%v, with %d confirmed", wait(), api.confirmed)
	}
	actor.start(t, api.options(t))
	api.sent.await(t, "7 Ila: *one*", "7 Ila: two", "-100 Ila: @\u2060all three, a@b.c")
	for _, want := range []string{"Lost telegram", "Connected to telegram again", "add 'telegram: 8'"} {
		if !strings.Contains(actor.log.String(), want) {
			t.Errorf("the log lacks %q: %s", want, &actor.log)
		}
	}
}

func TestTelegramSplitsAndNeverRepeatsWhatMayHaveArrived(t *testing.T) {
	api := newBotAPI(t)
	r, err := Open(t.Context(), api.options(t))
	if err != nil {
		t.Fatal(err)
	}
	long := mind.Utterance{To: "ila", Text: strings.Repeat("😀", 3000)}
	if err := r.Say(t.Context(), long); err != nil {
		t.Fatal(err)
	}
	first, second := "7 "+strings.Repeat("😀", 2048), "7 "+strings.Repeat("😀", 952)
	for _, mishap := range []string{"cut", "bad"} {
		api.befall("sendMessage", mishap)
		if err := r.Say(t.Context(), long); err == nil || !strings.Contains(err.Error(), "0 of 2 parts") || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: %v", mishap, err)
		}
	}
	api.sent.await(t, first, second, first)

	options := api.options(t)
	t.Setenv(telegramVariable, "1:wrong")
	if _, err := Open(t.Context(), options); !fault.Is(err) || !strings.Contains(err.Error(), telegramVariable) || strings.Contains(err.Error(), "wrong") {
		t.Errorf("with a wrong token: %v", err)
	}
}
