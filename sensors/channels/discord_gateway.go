package channels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
)

const handshake = 30 * time.Second

// snowflake returns the least id that Discord gives at a time.
func snowflake(t time.Time) string {
	const epoch = 1420070400000 // 2015, in milliseconds
	return strconv.FormatInt(max(0, t.UnixMilli()-epoch)<<22, 10)
}

func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }

// A gateway is one session of Discord's, over as many connections as it lasts.
type gateway struct {
	session *discordgo.Session
	events  chan any
	end     context.CancelFunc // closes its connection
}

func (d *discord) gateway(ctx context.Context) *gateway {
	ctx, end := context.WithCancel(ctx)
	g := &gateway{d.session(), make(chan any, 64), end}
	dialer, release := *g.session.Dialer, func() bool { return false }
	dialer.NetDialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		release()
		conn, err := (&net.Dialer{Timeout: handshake}).DialContext(ctx, network, address)
		if err == nil {
			release = context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	}
	g.session.Dialer = &dialer
	g.session.AddHandler(func(_ *discordgo.Session, e any) {
		switch e.(type) {
		case *discordgo.Ready, *discordgo.Resumed, *discordgo.MessageCreate, *discordgo.Disconnect:
			select {
			case g.events <- e:
			case <-ctx.Done():
			}
		}
	})
	return g
}

// listen resumes the session when its connection breaks, and begins another if that fails.
func (d *discord) listen(ctx context.Context, take func(message) error) error {
	g := d.gateway(ctx)
	defer func() { g.end() }()
	for {
		resumable, cause, err := d.attend(ctx, g, take)
		if err != nil {
			return err
		}
		if !resumable {
			g.end()
			g = d.gateway(ctx)
		}
		if err := d.lost(ctx, cause); err != nil {
			return err
		}
	}
}

// attend serves one connection. Cause is why it ended, and err a reason not to make another.
func (d *discord) attend(ctx context.Context, g *gateway, take func(message) error) (resumable bool, cause, err error) {
	opened, timeout := make(chan error, 1), time.After(handshake)
	go func() { opened <- g.session.Open() }()
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-timeout:
			return false, errors.New("the gateway did not answer"), nil
		case failure := <-opened:
			if timeout = nil; failure != nil {
				return false, d.explain(failure), nil
			}
		case e := <-g.events:
			switch e := e.(type) {
			case *discordgo.Disconnect:
				return true, errors.New("the connection was closed"), nil
			case *discordgo.Resumed:
				d.connected()
			case *discordgo.Ready:
				if d.connected(); e.User != nil {
					d.self = e.User.ID
				}
				err = d.catchUp(ctx, e.Guilds, take)
			case *discordgo.MessageCreate:
				err = d.receive(e.Message, take)
			}
		}
	}
	return false, nil, err
}

func (d *discord) receive(m *discordgo.Message, take func(message) error) error {
	if m == nil || m.Author == nil || m.Author.ID == d.self || m.WebhookID != "" {
		return nil
	}
	text := strings.TrimSpace(strings.NewReplacer("<@"+d.self+">", "", "<@!"+d.self+">", "").Replace(m.Content))
	if text == "" {
		return nil
	}
	if slices.Contains(d.users, m.Author.ID) && compareIDs(m.ID, d.latest[m.ChannelID]) > 0 {
		d.latest[m.ChannelID] = m.ID
	}
	return take(message{m.Author.ID, m.ChannelID, m.ID, text})
}

// findChannels notes a server's channels and open threads in which something has been written since the actor last ran.
func (d *discord) findChannels(ctx context.Context, guild string) error {
	return patiently(ctx, func() error {
		channels, err := d.rest.GuildChannels(guild, discordgo.WithContext(ctx))
		active, noThreads := d.rest.GuildThreadsActive(guild, discordgo.WithContext(ctx))
		if active != nil {
			channels = append(channels, active.Threads...)
		}
		for _, c := range channels {
			if c != nil && c.Type != discordgo.ChannelTypeGuildForum && d.latest[c.ID] == "" && compareIDs(c.LastMessageID, d.since) > 0 {
				d.latest[c.ID] = d.since
			}
		}
		return d.explain(cmp.Or(err, noThreads))
	})
}

// catchUp fetches what contacts wrote while there was no session: Discord, unlike Telegram, holds nothing for a bot.
func (d *discord) catchUp(ctx context.Context, guilds []*discordgo.Guild, take func(message) error) error {
	const page = 100
	missed := func(cause error) {
		if ctx.Err() == nil {
			fmt.Fprintf(d.log, "Some of what was written on discord while the actor was away may be missed: %v\n", cause)
		}
	}
	for _, user := range d.users {
		if channel, err := d.direct(ctx, user); err != nil {
			missed(err)
		} else if d.latest[channel] == "" {
			d.latest[channel] = d.since
		}
	}
	for _, guild := range guilds {
		if err := d.findChannels(ctx, guild.ID); err != nil {
			missed(err)
		}
	}
	for channel, after := range d.latest {
		for more := true; more; {
			var messages []*discordgo.Message
			if err := patiently(ctx, func() (err error) {
				messages, err = d.rest.ChannelMessages(channel, page, "", after, "", discordgo.WithContext(ctx))
				if refused, ok := errors.AsType[*discordgo.RESTError](err); ok && refused.Response.StatusCode == http.StatusForbidden {
					return nil // a server lists the channels that the bot may not read too
				}
				return d.explain(err)
			}); err != nil {
				missed(err)
			}
			messages = slices.DeleteFunc(messages, func(m *discordgo.Message) bool { return m == nil || compareIDs(m.ID, after) <= 0 })
			slices.SortFunc(messages, func(a, b *discordgo.Message) int { return compareIDs(a.ID, b.ID) })
			for _, m := range messages {
				if err := d.receive(m, take); err != nil {
					return err
				}
				after = m.ID
			}
			more = len(messages) == page
		}
	}
	return nil
}
