package channels

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/orrery/orrery/sim/mind"
)

const ila = "80351110224678912"

// discordAPI follows Discord's gateway and REST documentation, as far as a bot that chats needs it.
type discordAPI struct {
	*httptest.Server
	sent     list // "channel content"
	sessions list // "identify", "resume" or "invalid"

	mu        sync.Mutex
	conn      *websocket.Conn // once ready
	valid     bool            // the session can be resumed
	log       []string        // its dispatches, by sequence number
	history   []discordMessage
	limited   bool
	cutting   bool // the next message is taken, and its answer lost
	nonces    []string
	notBefore time.Time
}

type discordMessage struct{ id, channel, json string }

func newDiscordAPI(t *testing.T) *discordAPI {
	d, mux := &discordAPI{}, http.NewServeMux()
	rest := func(pattern string, answer func(http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/v9", 1), func(w http.ResponseWriter, r *http.Request) {
			d.mu.Lock()
			defer d.mu.Unlock()
			if r.Header.Get("Authorization") != "Bot "+secret {
				http.Error(w, `{"message":"401: Unauthorized","code":0}`, http.StatusUnauthorized)
				return
			}
			answer(w, r)
		})
	}
	rest("GET /users/@me", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":"1","bot":true}`) })
	rest("GET /gateway", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"url":"ws://%s/socket"}`, r.Host) })
	rest("POST /users/@me/channels", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":"50","type":1}`) })
	channel := func(id string) string {
		return fmt.Sprintf(`{"id":%q,"last_message_id":%q}`, id, snowflake(time.Now().Add(time.Second)))
	}
	rest("GET /guilds/7/channels", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "[%s,%s]", channel("60"), channel("61")) })
	rest("GET /guilds/7/threads/active", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"threads":[%s]}`, channel("62")) })
	rest("GET /channels/61/messages", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message":"Missing Access","code":50001}`, http.StatusForbidden)
	})
	rest("GET /channels/{id}/messages", func(w http.ResponseWriter, r *http.Request) {
		var found []string
		for _, m := range slices.Backward(d.history) {
			if m.channel == r.PathValue("id") && m.id > r.FormValue("after") {
				found = append(found, m.json)
			}
		}
		fmt.Fprintf(w, "[%s]", strings.Join(found, ","))
	})
	rest("POST /channels/{id}/messages", func(w http.ResponseWriter, r *http.Request) {
		var m struct {
			Content, Nonce string
			Enforced       bool                     `json:"enforce_nonce"`
			Mentions       struct{ Parse []string } `json:"allowed_mentions"`
		}
		switch err := json.NewDecoder(r.Body).Decode(&m); {
		case err != nil || len([]rune(m.Content)) > 2000 || m.Mentions.Parse == nil || len(m.Mentions.Parse) > 0 || time.Now().Before(d.notBefore):
			t.Errorf("too long, too soon, or free to mention: %+v, %v", m, err)
		case d.limited:
			d.limited, d.notBefore = false, time.Now().Add(300*time.Millisecond)
			http.Error(w, `{"message":"You are being rate limited.","retry_after":0.3,"global":false}`, http.StatusTooManyRequests)
		case m.Enforced && slices.Contains(d.nonces, m.Nonce):
			fmt.Fprint(w, `{"id":"2"}`)
		default:
			d.sent.add(r.PathValue("id") + " " + m.Content)
			if d.nonces = append(d.nonces, m.Nonce); d.cutting {
				d.cutting = false
				panic(http.ErrAbortHandler)
			}
			fmt.Fprint(w, `{"id":"2"}`)
		}
	})
	mux.HandleFunc("/socket/", d.socket)
	d.Server = httptest.NewServer(mux)
	t.Cleanup(d.Close)
	return d
}

func push(conn *websocket.Conn, text string) {
	if conn != nil {
		_ = conn.WriteMessage(websocket.TextMessage, []byte(text)) // the tests cut connections
	}
}

func (d *discordAPI) dispatch(kind, data string) {
	d.log = append(d.log, fmt.Sprintf(`{"op":0,"s":%d,"t":%q,"d":%s}`, len(d.log)+1, kind, data))
	push(d.conn, d.log[len(d.log)-1])
}

func (d *discordAPI) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	push(conn, `{"op":10,"d":{"heartbeat_interval":41250}}`)
	for {
		var payload struct {
			Op int
			D  json.RawMessage
		}
		if conn.ReadJSON(&payload) != nil {
			return
		}
		var resume struct{ Seq int }
		d.mu.Lock()
		switch {
		case payload.Op == 1:
			push(conn, `{"op":11}`)
		case payload.Op == 2:
			d.conn, d.valid, d.log = conn, true, nil
			d.dispatch("READY", `{"v":9,"session_id":"s","user":{"id":"1"},"guilds":[{"id":"7"}]}`)
			d.sessions.add("identify")
		case payload.Op == 6 && d.valid && json.Unmarshal(payload.D, &resume) == nil:
			d.conn = conn
			for _, missed := range d.log[resume.Seq-1:] { // and one that was not missed
				push(conn, missed)
			}
			d.dispatch("RESUMED", "{}")
			d.sessions.add("resume")
		default:
			push(conn, `{"op":9,"d":false}`)
			d.sessions.add("invalid")
		}
		d.mu.Unlock()
	}
}

func (d *discordAPI) write(author, channel, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	id := snowflake(time.Now().Add(time.Duration(len(d.history)+1) * time.Millisecond))
	m := discordMessage{id, channel, fmt.Sprintf(`{"id":%q,"channel_id":%q,"author":{"id":%q,"username":"Ila"},"content":%q}`, id, channel, author, text)}
	d.history = append(d.history, m)
	d.dispatch("MESSAGE_CREATE", m.json)
}

// drop ends the connection: by asking for a reconnect, or by cutting it and the session.
func (d *discordAPI) drop(resumable bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.valid = resumable; resumable {
		push(d.conn, `{"op":7,"d":null}`)
	} else {
		d.conn.Close()
	}
	d.conn = nil
}

func (d *discordAPI) options(t *testing.T) Options {
	return Options{File: contactsFile(t, "contacts: [{name: Ila, discord: "+ila+"}]\ndiscord: {url: "+d.URL+"/api}")}
}

func TestDiscordAnswersContactsOnceThroughReconnectsAndACrash(t *testing.T) {
	api, actor := newDiscordAPI(t), &echo{crashOn: "four"}
	api.limited = true
	_, wait := actor.start(t, api.options(t))
	api.sessions.await(t, "identify")
	api.write("9", "60", "I am Ila too")
	api.write(ila, "60", "<@1> tell @everyone **one**")
	want := []string{"60 Ila: tell @\u200beveryone \\*\\*one\\*\\*"}
	api.sent.await(t, want...)

	for _, away := range []struct {
		resumable bool
		text      string
	}{{true, "two"}, {false, "three"}} {
		api.drop(away.resumable)
		api.write(ila, "50", away.text)
		want = append(want, "50 Ila: "+away.text)
		api.sent.await(t, want...)
	}
	api.sessions.await(t, "identify", "resume", "invalid", "identify")

	api.write(ila, "50", "four")
	if err := wait(); !errors.Is(err, errCrash) {
		t.Fatal(err)
	}
	options := api.options(t)
	options.Since = time.Now()
	api.write(ila, "50", "five")
	actor.start(t, options)
	api.sent.await(t, append(want, "50 Ila: four", "50 Ila: five")...)
}

func TestDiscordFetchesMentionsMadeWhileTheActorWasOff(t *testing.T) {
	for _, channel := range []string{"60", "62"} {
		api, actor := newDiscordAPI(t), &echo{}
		options := api.options(t)
		options.Since = time.Now()
		api.write(ila, channel, "<@1> are you there?")
		actor.start(t, options)
		api.sent.await(t, channel+" Ila: are you there?")
		if strings.Contains(actor.log.String(), "missed") {
			t.Error(&actor.log)
		}
	}
}

func TestDiscordShowsAnInterruptedReplyOnce(t *testing.T) {
	api := newDiscordAPI(t)
	api.cutting = true
	r, err := Open(t.Context(), api.options(t))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := r.Say(t.Context(), mind.Utterance{To: "Ila", Text: "Yes"}); err != nil {
			t.Fatal(err)
		}
	}
	api.sent.await(t, "50 Yes", "50 Yes")
}

func TestDiscordSplitsAfterEscaping(t *testing.T) {
	api := newDiscordAPI(t)
	r, err := Open(t.Context(), api.options(t))
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Say(t.Context(), mind.Utterance{To: "Ila", Text: strings.Repeat("*", 1500)}); err != nil {
		t.Fatal(err)
	}
	api.sent.await(t, "50 "+strings.Repeat(`\*`, 1000), "50 "+strings.Repeat(`\*`, 500))
}

func TestNothingBecomesDiscordMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"# a\n> b\n - c\n12. d":            "\\# a\n\\> b\n \\- c\n12\\. d",
		"<@&5> ||x|| `y` [z](https://h/) ": "\\<@&5> \\|\\|x\\|\\| \\`y\\` \\[z\\](https://h/) ",
		"https://h/a_b_c, 3-4 a_b @here":   "https://h/a_b_c, 3-4 a\\_b @\u200bhere",
	} {
		if got := escapeMarkup(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
