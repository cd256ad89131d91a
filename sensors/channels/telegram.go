package channels

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	telegramURL      = "https://api.telegram.org"
	telegramVariable = "TELEGRAM_BOT_TOKEN"
	telegramLimit    = 4096
	longPoll         = 25 * time.Second
)

// telegram speaks three methods of the Bot API itself. The usual library confirms
// an update before its handler has returned, so a crash then would lose the message.
type telegram struct{ link }

func (t *telegram) call(ctx context.Context, method string, params map[string]any, result any) error {
	ctx, cancel := context.WithTimeout(ctx, longPoll+10*time.Second)
	defer cancel()
	body, err := json.Marshal(params)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url+"/bot"+t.token+"/"+method, bytes.NewReader(body))
	if err != nil {
		return t.masked(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return t.masked(err)
	}
	defer response.Body.Close()
	reply := struct {
		OK          bool
		Result      any
		Description string
		Code        int `json:"error_code"`
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
		}
	}{Result: result}
	err = json.NewDecoder(io.LimitReader(response.Body, 64<<20)).Decode(&reply)
	switch code := cmp.Or(reply.Code, response.StatusCode); {
	case err == nil && reply.OK:
		return nil
	case code == http.StatusTooManyRequests:
		return rateLimited(time.Duration(cmp.Or(reply.Parameters.RetryAfter, 1) * float64(time.Second)))
	case code == http.StatusUnauthorized, code == http.StatusNotFound: // the latter for a token of the wrong shape
		return errRefused
	case code == http.StatusConflict:
		return errors.New("another program or a webhook is taking this bot's messages; stop it, or make a second bot")
	default:
		return t.masked(fmt.Errorf("%s answered %d: %s", method, code, cmp.Or(reply.Description, "not the Bot API's JSON")))
	}
}

func (t *telegram) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return t.call(ctx, "getMe", map[string]any{}, nil)
}

func (t *telegram) listen(ctx context.Context, take func(message) error) error {
	type account struct{ ID json.Number }
	for offset := int64(0); ; {
		var updates []struct {
			ID      int64 `json:"update_id"`
			Message *struct {
				ID            json.Number `json:"message_id"`
				From, Chat    account
				Text, Caption string
			}
		}
		// Asking from an offset is what confirms the updates before it.
		params := map[string]any{"offset": offset, "timeout": int(longPoll.Seconds()), "allowed_updates": []string{"message"}}
		asked := time.Now()
		if err := t.call(ctx, "getUpdates", params, &updates); err != nil {
			if err := t.lost(ctx, err); err != nil {
				return err
			}
			continue
		}
		t.connected()
		before := offset
		for _, u := range updates {
			if m := u.Message; m != nil {
				if err := take(message{m.From.ID.String(), m.Chat.ID.String(), m.ID.String(), cmp.Or(m.Text, m.Caption)}); err != nil {
					return err
				}
			}
			offset = u.ID + 1 // not the greatest: after a week of silence the numbers start anew
		}
		if offset == before { // a server that does not hold the poll is not hammered
			if err := sleep(ctx, 250*time.Millisecond-time.Since(asked)); err != nil {
				return err
			}
		}
	}
}

// A private chat has its user's id.
func (*telegram) direct(_ context.Context, user string) (string, error) { return user, nil }

var atName = regexp.MustCompile(`\B@(\w)`)

// With no parse_mode nothing is markup. But in a group, whose id is negative, each @name would call someone.
func (*telegram) pieces(chat, text string) []string {
	if strings.HasPrefix(chat, "-") {
		text = atName.ReplaceAllString(text, "@\u2060$1")
	}
	return split(text, telegramLimit, func(piece string) string { return piece })
}

func (t *telegram) send(ctx context.Context, chat, piece string) error {
	// A preview would have Telegram fetch any address that the actor was talked into writing.
	params := map[string]any{"chat_id": json.Number(chat), "text": piece, "link_preview_options": map[string]bool{"is_disabled": true}}
	return patiently(ctx, func() error { return t.call(ctx, "sendMessage", params, nil) })
}
