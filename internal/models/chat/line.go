package chat

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/models/chat/servers"
)

// line is the way to one model: its retries, and what has been learned of its server.
type line struct {
	models *Models
	role   Role
	config *Config

	mu    sync.Mutex
	known serverTraits
}

type serverTraits struct {
	notBefore time.Time // by Retry-After
	down      bool      // the last call failed at every attempt, so the next gets only one
	noSchema  bool
	noSeed    bool
	noTools   bool

	noTemperature, noEffort bool
	responses               bool // it wants OpenAI's Responses API

	quiet, asked bool  // it drops tools or turns without a word, and has been asked what it can take
	window       int64 // tokens; zero if the server itself says when a prompt is too long
}

func (l *line) String() string { return l.config.Provider + "/" + l.config.Name }

// learn changes what is known, and returns it.
func (l *line) learn(change func(*serverTraits)) serverTraits {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.known)
	return l.known
}

// ask tries until it has a reply or has no reason to try again. It adds every attempt to use.
func (l *line) ask(ctx context.Context, r Request, use *Use) (Reply, *Failure) {
	settings := &l.models.settings
	for retries, repeated := int64(0), false; ; repeated = true {
		known := l.learn(func(*serverTraits) {})
		wait := time.Until(known.notBefore)
		if wait > seconds(settings.MaxWait) {
			return Reply{}, &Failure{cause: "the server asked for a wait longer than models.max_wait"}
		}
		if !pause(ctx, wait) {
			return Reply{}, errStopped
		}
		for known.overflows(&r) && len(r.Messages) > 1 {
			dropOldest(&r, use)
		}
		if known.overflows(&r) {
			return Reply{}, errTooLong
		}
		reply, f := l.attempt(ctx, &r, known, repeated, use)
		if f == nil {
			f = l.checkQuietLosses(ctx, &r, known)
		}
		if f == nil {
			l.learn(func(k *serverTraits) { k.down = false })
			return reply, nil
		} else if f.refusal != nil {
			return Reply{}, f
		}
		l.models.warn(l, f)
		if f.wait > 0 {
			l.learn(func(k *serverTraits) { k.notBefore = time.Now().Add(f.wait) })
		}
		switch {
		case f == errToolsDropped || f == errTurnsDropped:
		case f.overflow() && len(r.Messages) > 1:
			dropOldest(&r, use)
		case l.config.Provider == "openai" && !known.responses && f.wantsResponses():
			l.learn(func(k *serverTraits) { k.responses = true })
		case settings.Temperature >= 0 && !known.noTemperature && f.rejects("temperature"):
			l.learn(func(k *serverTraits) { k.noTemperature = true })
		case l.config.effort() != "" && !known.noEffort && f.effortless():
			l.learn(func(k *serverTraits) { k.noEffort = true })
		case len(r.Tools) > 0 && l.config.Tools == "native" && !known.noTools && f.toolless():
			l.learn(func(k *serverTraits) { k.noTools = true })
		case (r.Schema != "" || l.speaks(&r, known)) && !known.noSchema && f.rejects("schema", "response_format", "output_config", "grammar"):
			l.learn(func(k *serverTraits) { k.noSchema = true })
		case !known.noSeed && f.rejects("seed"):
			l.learn(func(k *serverTraits) { k.noSeed = true })
		case !f.transient || retries >= settings.Retries || known.down && f.wait <= 0 || f.wait > seconds(settings.MaxWait):
			l.learn(func(k *serverTraits) { k.down = f.transient })
			return Reply{}, f
		default:
			// The jitter keeps a ladder's threads from coming back all at once.
			backoff := min(settings.Backoff*float64(int64(1)<<retries)*(1+rand.Float64()/4), settings.MaxWait)
			if retries++; f.wait <= 0 && !pause(ctx, seconds(backoff)) {
				return Reply{}, errStopped
			}
		}
		use.Setbacks = append(use.Setbacks, fmt.Sprintf("%s: %v", l, f))
	}
}

// droppedNote keeps a model from taking what is left of a conversation for all of it.
const droppedNote = "(Earlier turns are left out, as they did not fit.)"

func dropOldest(r *Request, use *Use) {
	if !strings.HasSuffix(r.System, droppedNote) {
		r.System = strings.TrimSpace(r.System + "\n\n" + droppedNote)
	}
	use.Dropped += len(r.Messages) / 2
	r.Messages = r.Messages[len(r.Messages)/2:]
}

// overflows leaves an eighth of the window for the reply, and for the error of the estimate.
func (k *serverTraits) overflows(r *Request) bool { return k.window > 0 && r.Estimate() > k.window*7/8 }

// checkQuietLosses asks llama.cpp or Ollama, once one has answered, what it can take.
// It returns a failure if the request, sent on what was known before, lost something.
func (l *line) checkQuietLosses(ctx context.Context, r *Request, before serverTraits) *Failure {
	now := l.learn(func(*serverTraits) {})
	if now.quiet && !now.asked {
		var traits servers.Traits
		server, err := servers.Look(ctx, l.config.URL)
		if err == nil {
			traits, err = server.Traits(ctx, l.config.Name)
		}
		if err != nil {
			l.models.say(l.config.URL+" traits", "models.%s: its window and its tool calls could not be checked: %v", l.role, err)
		}
		now = l.learn(func(k *serverTraits) {
			k.asked, k.noTools = true, k.noTools || traits.NoTools
			if err == nil && server.Program == servers.Ollama {
				k.window = traits.Window
			}
		})
	}
	switch {
	case l.config.Tools == "native" && l.speaks(r, now) && !l.speaks(r, before):
		return errToolsDropped
	case now.overflows(r):
		return errTurnsDropped
	}
	return nil
}

func pause(ctx context.Context, wait time.Duration) bool {
	if wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err() == nil
}

// speaks reports whether a request's tools go in its prompt.
func (l *line) speaks(r *Request, known serverTraits) bool {
	return len(r.Tools) > 0 && r.Schema == "" && (known.noTools || l.config.Tools == "json")
}

// prepare puts a request in the form that this line's server is known to take.
func (l *line) prepare(r *Request, known serverTraits) *Attempt {
	m := l.models
	a := &Attempt{Request: portable(*r), URL: l.config.URL, Key: l.config.key(), Model: l.config.Name, Temperature: m.settings.Temperature}
	a.Responses = known.responses || l.config.hosted()
	if known.noTemperature {
		a.Temperature = -1
	}
	if !known.noEffort {
		a.Effort = l.config.effort()
	}
	if !known.noSeed {
		a.Seed = 1 + int32(m.options.Seed%(1<<31-1))
	}
	if a.Schema != "" {
		// A server that enforces a schema need not show it to the model.
		a.System += "\n\nAnswer with one JSON object of this schema, and nothing else: " + a.Schema
	}
	if l.speaks(r, known) {
		a.Request = speak(a.Request)
	} else if l.config.Tools == "none" {
		a.Request = textOnly(a.Request)
	}
	if known.noSchema {
		a.Schema = ""
	}
	return a
}

// exchange sends an attempt. If an answer came, even one that will not do, the reply has its usage.
func (l *line) exchange(ctx context.Context, a *Attempt, use *Use) (Reply, *Failure) {
	ctx, cancel := context.WithTimeout(ctx, seconds(l.models.settings.Timeout))
	defer cancel()
	wire := &exchange{}
	a.HTTP = &http.Client{Transport: wire}
	reply, err := send(ctx, providers[l.config.Provider], a)
	use.requests++

	if wire.quiet && l.config.Provider == "openai" {
		l.learn(func(k *serverTraits) { k.quiet = true })
	}

	f := wire.failure
	if f != nil && f.status == http.StatusUnauthorized && a.Key == "" && keyOf(l.config.Provider) != "" {
		f.cause += fmt.Sprintf(", which was not sent, as the url may not be the provider's; set models.%s.send_key=always if the key is for that server", l.role)
	}
	if f == nil && err != nil && !errors.As(err, &f) {
		if f = errBroken; ctx.Err() != nil {
			f = networkFailure(ctx, err)
		}
	}
	if f != nil && !f.content || wire.failure != nil || f == errStopped {
		return Reply{}, f
	}
	if reply.Usage.Input <= 0 || reply.Usage.Output < 0 {
		// Uncounted tokens would escape the budget.
		answer := Request{Messages: []Message{{Text: reply.Text, Calls: reply.Calls}}}
		reply.Usage, use.Estimated = Usage{a.Estimate(), answer.Estimate()}, true
	}
	use.Input, use.Output, use.Cost = use.Input+reply.Usage.Input, use.Output+reply.Usage.Output, use.Cost+l.config.Cost(reply.Usage)
	return reply, f
}

// attempt makes one HTTP request, if the budget allows it.
func (l *line) attempt(ctx context.Context, r *Request, known serverTraits, repeated bool, use *Use) (Reply, *Failure) {
	a, payer := l.prepare(r, known), l.models.payer(ctx)
	asked := &request{role: l.role, model: l.String(), config: l.config, bytes: a.size(), estimate: a.Estimate(), maxTokens: int64(a.MaxTokens), repeated: repeated}
	granted, err := payer.reserve(ctx, asked)
	if err != nil && ctx.Err() != nil {
		return Reply{}, errStopped
	} else if err != nil {
		return Reply{}, refused(err)
	}
	a.MaxTokens = int(granted.maxTokens)
	reply, f := l.exchange(ctx, a, use)
	answered := reply.Usage != Usage{}
	switch err := payer.settle(granted, asked, reply.Usage, !answered && f != nil && f.mayBeCharged()); {
	case err != nil:
		return Reply{}, refused(err)
	case reply.Truncated && granted.maxTokens < asked.maxTokens:
		return Reply{}, refused(payer.cutShort(asked)) // a budget must not change a result
	}
	if reply.Model = l.String(); f == nil && l.speaks(r, known) {
		f = hear(&reply)
	}
	if f == nil {
		f = settle(&reply, r)
	}
	return reply, f
}

// send survives an SDK that panics on JSON of the wrong shape.
func send(ctx context.Context, provider Provider, a *Attempt) (reply Reply, err error) {
	defer func() {
		if recover() != nil {
			err = errBroken
		}
	}()
	return provider(ctx, a)
}
