package chat

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/orrery/orrery/internal/models/replycache"
)

// StandIn is the name of what does a role's work when it has no model.
const StandIn = "rule-based stand-in"

// Options say how models are asked.
type Options struct {
	Seed uint64    // goes to the servers that take one, and into the cache's keys
	Log  io.Writer // hears of each kind of failure once, in the server's words; may be nil
}

// Models is the language models of one run. It is safe for concurrent use.
type Models struct {
	settings Settings
	options  Options
	seats    map[Role]*seat
	meter    meter

	halted context.Context
	halt   context.CancelFunc
}

// Open checks the settings. It makes no request, and needs no key.
func Open(settings Settings, options Options) (*Models, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	m := &Models{settings: settings, options: options, seats: map[Role]*seat{}, meter: meter{budget: settings.Budget}}
	m.halted, m.halt = context.WithCancel(context.Background())
	for _, role := range Roles {
		if c := m.settings.Of(role); c.Set() {
			m.seats[role] = &seat{primary: &line{models: m, role: role, config: c, name: c.Name}}
			if c.Fallback != "" {
				m.seats[role].fallback = &line{models: m, role: role, config: c, name: c.Fallback}
			}
		}
	}
	return m, nil
}

// Ready returns an error if a role's key is missing.
func (m *Models) Ready() error {
	for _, role := range Roles {
		if m.Has(role) {
			if err := m.settings.Of(role).reachable(role); err != nil {
				return err
			}
		}
	}
	return nil
}

// Any reports whether any role has a model.
func (m *Models) Any() bool { return len(m.seats) > 0 }

// Has reports whether a role has a model.
func (m *Models) Has(role Role) bool { return m.seats[role] != nil }

// Name returns a role's primary model as "provider/name", or else what stands in for one.
func (m *Models) Name(role Role) string {
	switch {
	case m.Has(role):
		return m.seats[role].primary.String()
	case role == Vision:
		return "the local detector, if there is a camera"
	}
	return StandIn
}

// Wake puts every role back on its primary model, and lifts any lock.
func (m *Models) Wake() {
	for _, s := range m.seats {
		s.change(func(s *standing) { *s = standing{} })
	}
}

// Halt fails the calls in progress, and all later ones.
func (m *Models) Halt() { m.halt() }

// Ask returns a role's reply, and its account whether it failed or not. The
// sources are the personal texts that the request quotes: forgetting one erases
// the cached reply. A request with an image is not cached, as nothing could erase it.
func (m *Models) Ask(ctx context.Context, role Role, r Request, sources ...string) (Reply, Use, error) {
	use, config := Use{Role: role, Model: m.Name(role)}, m.settings.Of(role)
	fail := func(err error) (Reply, Use, error) {
		use.Error = err.Error()
		return Reply{}, use, use.failure(err)
	}
	if !m.Has(role) {
		return fail(badSetting(role, ".provider is not set"))
	}
	if _, err := resolve(r.Schema); r.Schema != "" && err != nil {
		return fail(fmt.Errorf("the request's schema: %w", err))
	}
	r.MaxTokens = config.limit(r.MaxTokens)
	caller := ctx
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.halted, cancel)()

	var reply Reply
	slot := m.slot(ctx, role, &r)
	if slot != nil {
		defer slot.Release()
		if slot.Get(&reply) {
			use = m.Reuse(role, &reply)
			return reply, use, nil
		}
	}
	if err := m.Spent(); err != nil {
		return fail(err)
	}
	if err := config.reachable(role); err != nil {
		return fail(err)
	}
	reply, f := m.seats[role].ask(ctx, r, &use)
	if f == errStopped && caller.Err() != nil {
		return fail(f) // its caller withdrew it, which is no failure of the model's
	}
	defer m.meter.add(&use)
	if f != nil {
		use.Unserved = !f.content
		return fail(f)
	}
	if use.Truncated = reply.Truncated; slot != nil {
		if err := slot.Put(reply, reply.Text, sources); err != nil {
			m.say("cache", "Replies are not being cached: %v", err)
		}
	}
	return reply, use, nil
}

func (c *Config) limit(tokens int) int {
	if tokens <= 0 {
		return int(c.MaxTokens)
	}
	return min(tokens, int(c.MaxTokens))
}

// Question is a digest of all that decides a reply. The seed is part of it, so that replicates differ.
func (m *Models) Question(role Role, r Request) [sha256.Size]byte {
	c := m.settings.Of(role)
	r.MaxTokens = c.limit(r.MaxTokens)
	question, _ := json.Marshal([]any{c.Provider, c.URL, c.Name, c.Fallback, c.Tools, m.settings.Temperature, m.options.Seed, r}) // plain values
	return sha256.Sum256(question)
}

// Reuse counts a reply that was kept from an earlier asking of the same question.
func (m *Models) Reuse(role Role, reply *Reply) Use {
	reply.Cached = true
	use := Use{Role: role, Model: reply.Model, Input: reply.Usage.Input, Output: reply.Usage.Output, Truncated: reply.Truncated, Cached: true}
	m.meter.add(&use)
	return use
}

// Refail counts a failure that was kept from an earlier asking of the same question, and returns it in the same words.
func (m *Models) Refail(was Use) (Use, error) {
	use := Use{Role: was.Role, Model: was.Model, Error: was.Error, Unserved: was.Unserved, Cached: true}
	m.meter.add(&use)
	return use, use.failure(&Failure{cause: use.Error, content: !use.Unserved})
}

func (u *Use) failure(err error) error { return fmt.Errorf("asking %s: %w", u.Model, err) }

// Answered reports whether an error of Ask came from the model or its server, and not from a budget, a setting or an interruption.
func Answered(err error) bool {
	var f *Failure
	return errors.As(err, &f) && f != errStopped
}

// slot returns the request's place in the cache, or nil. A cache that cannot be used costs money, so it is said.
func (m *Models) slot(ctx context.Context, role Role, r *Request) *replycache.Slot {
	for _, message := range r.Messages {
		if len(message.Images) > 0 {
			return nil
		}
	}
	if !m.settings.Cache {
		return nil
	}
	// Whoever holds it for longer than both models could take has hung.
	s := &m.settings
	waiting, cancel := context.WithTimeout(ctx, seconds(2*float64(s.Retries+1)*(s.Timeout+s.MaxWait)))
	defer cancel()
	slot, err := replycache.Hold(waiting, m.Question(role, *r))
	if err != nil && ctx.Err() == nil {
		m.say("cache", "Replies are not being cached: %v", err)
	}
	return slot
}

func (m *Models) warn(l *line, f *Failure) {
	if f == errStopped && m.halted.Err() == nil {
		return
	}
	words := ""
	if f.said != "" {
		words = fmt.Sprintf(" (%.300q)", strings.TrimSpace(redact(f.said)))
	}
	m.say(l.config.URL+l.String()+f.cause, "models.%s: %s: %s%s", l.role, l, f.cause, words)
}

// said holds the topics that have been logged. It is the process's, or each of a sweep's cells would repeat them.
var said sync.Map

func (m *Models) say(topic, format string, args ...any) {
	if m.options.Log == nil {
		return
	}
	if _, again := said.LoadOrStore(topic, true); !again {
		fmt.Fprintf(m.options.Log, format+"\n", args...)
	}
}

// Completer is one role's model, for a caller that has only text to exchange.
type Completer struct {
	Models *Models
	Role   Role
}

// Name returns the model's.
func (c Completer) Name() string { return c.Models.Name(c.Role) }

// Complete returns the model's whole reply to one message.
func (c Completer) Complete(ctx context.Context, system, user string) (string, error) {
	reply, _, err := c.Models.Ask(ctx, c.Role, Prompt(system, user), user)
	if err == nil && reply.Truncated {
		err = fmt.Errorf("the reply of %s was cut off; raise models.%s.max_tokens", reply.Model, c.Role)
	}
	return reply.Text, err
}
