package channels

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
)

const (
	discordURL      = "https://discord.com/api"
	discordVariable = "DISCORD_BOT_TOKEN"
	discordLimit    = 2000
)

type discord struct {
	link
	rest  *discordgo.Session // never opened: sending does not wait for the gateway
	users []string

	// Only listen touches these.
	self   string            // the bot's id
	since  string            // the id that a message would have had when the actor last ran
	latest map[string]string // by channel, the id of the last message taken from a contact
}

func newDiscord(l link, users []string, since time.Time) *discord {
	if since.IsZero() {
		since = time.Now()
	} else {
		since = since.Add(-time.Minute) // for a message on its way at the time; the runtime knows those it has had
	}
	d := &discord{link: l, users: users, since: snowflake(since), latest: map[string]string{}}
	d.rest = d.session()
	return d
}

func (d *discord) session() *discordgo.Session {
	s, _ := discordgo.New("Bot " + d.token) // it never fails
	s.Identify.Token = d.token
	// Without the privileged intent, Discord gives the text only of direct messages and of those that mention the bot.
	s.Identify.Intents = discordgo.IntentDirectMessages | discordgo.IntentGuildMessages
	s.StateEnabled, s.SyncEvents, s.LogLevel = false, true, -1
	// The library's own waits cannot be cancelled.
	s.ShouldReconnectOnError, s.ShouldRetryOnRateLimit, s.MaxRestRetries = false, false, 0
	s.Client.Transport = redirectTransport(d.url)
	return s
}

// redirectTransport sends the library's requests, whose address is a package variable, to another.
type redirectTransport string

var versioned = regexp.MustCompile(`/v\d+$`)

func (base redirectTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !versioned.MatchString(string(base)) {
		base += redirectTransport("/v" + discordgo.APIVersion)
	}
	address, err := url.Parse(strings.Replace(request.URL.String(), discordgo.EndpointAPI, string(base)+"/", 1))
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = address, address.Host
	return http.DefaultTransport.RoundTrip(request)
}

func (d *discord) explain(err error) error {
	var limited *discordgo.RateLimitError
	var refused *discordgo.RESTError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &limited):
		return rateLimited(limited.RetryAfter)
	case errors.As(err, &refused) && refused.Response.StatusCode == http.StatusUnauthorized:
		return errRefused
	}
	return d.masked(err)
}

func (d *discord) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, err := d.rest.User("@me", discordgo.WithContext(ctx))
	return d.explain(err)
}

func (d *discord) direct(ctx context.Context, user string) (id string, err error) {
	err = patiently(ctx, func() error {
		channel, err := d.rest.UserChannelCreate(user, discordgo.WithContext(ctx))
		if err == nil && channel != nil {
			id = channel.ID
		}
		return d.explain(err)
	})
	return id, err
}

// markup matches a link, in which a backslash would show, or else something that Discord would interpret.
var markup = regexp.MustCompile("(?m)https?://[^\\s<>\\[\\]()\\\\*~|`@]+|[\\\\*_~|`<\\[\\]]|@(?:everyone|here)|^[ \\t]*(?:[>#+-]|\\d+\\.)")

func escapeMarkup(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		switch last := len(found) - 1; found[0] {
		case 'h':
			return found
		case '@':
			return "@\u200b" + found[1:]
		default:
			return found[:last] + `\` + found[last:]
		}
	})
}

func (*discord) pieces(_, text string) []string { return split(text, discordLimit, escapeMarkup) }

// send repeats a message whose fate is unknown, since Discord shows only the first with any one nonce.
func (d *discord) send(ctx context.Context, chat, piece string) error {
	body := struct {
		discordgo.MessageSend
		Nonce    string `json:"nonce"`
		Enforced bool   `json:"enforce_nonce"`
	}{discordgo.MessageSend{
		Content:         piece,
		AllowedMentions: &discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}},
		Flags:           discordgo.MessageFlagsSuppressEmbeds,
	}, rand.Text()[:24], true}
	endpoint := discordgo.EndpointChannelMessages(chat)
	return patiently(ctx, func() error {
		_, err := d.rest.RequestWithBucketID(http.MethodPost, endpoint, body, endpoint, discordgo.WithContext(ctx))
		refused, answered := errors.AsType[*discordgo.RESTError](err)
		if err = d.explain(err); err == nil || answered && refused.Response.StatusCode < 500 || errors.As(err, new(*notTaken)) {
			return err
		}
		return &notTaken{error: err}
	})
}
