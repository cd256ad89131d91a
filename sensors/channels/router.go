// Package channels carries an actor's conversations: on the terminal, and with
// the contacts on its allow-list over Telegram and Discord.
//
// [Open] gives a [Router]. Its Run emits incoming messages until its context ends, and its Say
// sends a reply and is safe for concurrent use.
package channels

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/reach"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/mind"
)

// errNoContact is returned for an utterance to someone whom no channel reaches.
var errNoContact = errors.New("no channel reaches them")

// Options say which channels to open.
type Options struct {
	// File is a YAML file of contacts, or empty. A service is opened if a contact has an id
	// on it, with the token in TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN.
	File string
	// Section names the key of File under which the contacts stand; empty for the whole file.
	Section string

	In   io.Reader // the terminal's lines; nil for none
	Out  io.Writer // where replies to the terminal go; nil for nowhere
	User string    // the name of whoever is at the terminal; empty for "user"

	// Since is when this actor last ran. What was written to it on Discord since then is fetched.
	Since time.Time
	Log   io.Writer // for trouble, and for senders turned away; may be nil
}

// A message is what a service has delivered, from anyone.
type message struct {
	sender, chat, id, text string
}

// A service is Telegram or Discord.
type service interface {
	// check fails if the token is refused.
	check(context.Context) error
	// listen returns when ctx ends or take fails. A message is acknowledged only once taken.
	listen(ctx context.Context, take func(message) error) error
	// direct returns the private chat with a user.
	direct(ctx context.Context, user string) (string, error)
	// pieces turns a text into messages that fit, and that show as that text.
	pieces(chat, text string) []string
	// send tries again for as long as that cannot double the message.
	send(ctx context.Context, chat, piece string) error
}

type line struct {
	service
	name, host, token string
	sending           sync.Mutex // so that the pieces of two replies do not mingle
}

// A Router is all of an actor's channels. Say is safe for concurrent use.
type Router struct {
	options     Options
	contactList *contactList
	terminal    terminal
	lines       []*line

	chats     recent // by the id of a message, where it was written
	strangers recent
}

// Open reads the contacts and checks each service's token. A service that cannot be reached is tried again in Run.
func Open(ctx context.Context, options Options) (r *Router, err error) {
	options.Log, options.User = cmp.Or(options.Log, io.Discard), cmp.Or(options.User, "user")
	r = &Router{options: options, contactList: &contactList{}, terminal: terminal{in: options.In, out: options.Out}}
	if options.File == "" {
		return r, nil
	}
	if r.contactList, err = readBook(options.File, options.Section); err != nil {
		return nil, err
	}
	for _, s := range []struct{ name, variable, url string }{
		{telegramName, telegramVariable, cmp.Or(r.contactList.Telegram.URL.text, telegramURL)},
		{discordName, discordVariable, cmp.Or(r.contactList.Discord.URL.text, discordURL)},
	} {
		users := r.contactList.ids(s.name)
		if len(users) == 0 {
			continue
		}
		l := &line{name: s.name, host: reach.Host(s.url)}
		if l.token, err = token(s.variable); err != nil {
			return nil, err
		}
		if link := newLink(s.name, s.url, l.token, options.Log); s.name == telegramName {
			l.service = &telegram{link}
		} else {
			l.service = newDiscord(link, users, options.Since)
		}
		if err := l.check(ctx); errors.Is(err, errRefused) {
			return nil, fault.Errorf("%s refused the token in %s; copy it again from where you made the bot", l.host, s.variable)
		}
		r.lines = append(r.lines, l)
	}
	return r, ctx.Err()
}

// Describe says, in a line, who can write and how.
func (r *Router) Describe() string {
	var parts []string
	if r.options.In != nil {
		parts = append(parts, "the terminal, as "+r.options.User)
	}
	for _, l := range r.lines {
		var names []string
		for _, id := range r.contactList.ids(l.name) {
			names = append(names, r.contactList.sender(l.name, id).Name.text)
		}
		parts = append(parts, fmt.Sprintf("%s, for %s", l.name, strings.Join(names, ", ")))
	}
	return cmp.Or(strings.Join(parts, "; "), "none")
}

// Leaves says what leaves this machine, and to where.
func (r *Router) Leaves() (what []string) {
	for _, l := range r.lines {
		if reach.Remote(l.host) {
			what = append(what, fmt.Sprintf("the bot's token and what the actor says on %s, to %s", l.name, l.host))
		}
	}
	return what
}

// Secrets returns the tokens, for masking.
func (r *Router) Secrets() (tokens []string) {
	for _, l := range r.lines {
		tokens = append(tokens, l.token)
	}
	return tokens
}

// Run emits messages until ctx ends or no channel is left, and then returns nil. Each has
// an id that is the same when it is delivered again. Emit may be called from several goroutines.
func (r *Router) Run(ctx context.Context, emit func(event.Event) error) error {
	deliver := func(id, from, text string) error {
		err := emit(event.Event{Time: time.Now(), Kind: event.Message, ID: id, From: from, Text: text})
		if fault.Is(err) {
			// Left unacknowledged, it would come back for ever.
			fmt.Fprintf(r.options.Log, "A message from %s was refused: %v\n", from, err)
			return nil
		}
		return err
	}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		return r.terminal.listen(running, func(id, text string) error { return deliver(id, r.options.User, text) })
	})
	for _, l := range r.lines {
		group.Go(func() error {
			return l.listen(running, func(m message) error { return r.admit(l.name, m, deliver) })
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// admit passes on a message if its sender is a contact. A stranger gets no answer.
func (r *Router) admit(service string, m message, deliver func(id, from, text string) error) error {
	from := r.contactList.sender(service, m.sender)
	if from == nil {
		if r.strangers.put(service+m.sender, "") && numeric.MatchString(m.sender) {
			fmt.Fprintf(r.options.Log, "Ignored %s user %s; to let them write, add '%s: %s' to a contact in %s\n", service, m.sender, service, m.sender, r.options.File)
		}
		return nil
	}
	// An id is never erased, and is shown to the model, so it does not spell out an account's number.
	chat := sha256.Sum256([]byte(m.chat))
	id := fmt.Sprintf("%s:%x:%s", service, chat[:3], m.id)
	if strings.TrimSpace(m.text) == "" || !r.chats.put(id, m.chat) {
		return nil
	}
	return deliver(id, from.Name.text, m.text)
}

// Say answers where the message that u names was written, or else writes to the contact u.To on their
// preferred channel. Nothing arrives twice, and an error says how far it got.
func (r *Router) Say(ctx context.Context, u mind.Utterance) error {
	channel, _, _ := strings.Cut(u.ID, ":")
	chat, known := r.chats.get(u.ID)
	to := r.contactList.named(u.To)
	switch {
	case known, channel == terminalName, to != nil && to.on(channel) != "":
	case to != nil:
		channel = to.preferred()
	case strings.EqualFold(u.To, r.options.User):
		channel = terminalName
	default:
		return fmt.Errorf("%q is not a contact: %w", u.To, errNoContact)
	}
	for _, l := range r.lines {
		if l.name != channel {
			continue
		}
		if !known {
			var err error
			if chat, err = l.direct(ctx, to.on(channel)); err != nil {
				return err
			}
		}
		return l.say(ctx, chat, u.Text)
	}
	return r.terminal.say(u.Text)
}

func (l *line) say(ctx context.Context, chat, text string) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	pieces := l.pieces(chat, strings.ToValidUTF8(text, "\ufffd"))
	if len(pieces) == 0 {
		return errors.New("there is no text to send")
	}
	for i, piece := range pieces {
		if err := l.send(ctx, chat, piece); err != nil {
			return fmt.Errorf("%s took %d of %d parts: %w", l.name, i, len(pieces), err)
		}
	}
	return nil
}
