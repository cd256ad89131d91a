package sim

import (
	"context"
	"errors"
	"iter"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/sim/world"
)

// errUnknownOutcome is the result of an outside action that was in flight when its run stopped or was forked.
var errUnknownOutcome = errors.New("its outcome is unknown: the run stopped while it was under way, and it was not tried again")

// flights lets a live run keep ticking while its effects wait. Each handler is a
// coroutine that runs only inside a tick, so the host needs no lock, and all that a
// handler stores belongs to a recorded tick. Only its slow calls run beside the loop.
type flights struct {
	ctx     context.Context
	away    map[uint64]*flight // by effect
	current *flight            // the one whose handler is running
	waiting []*flight          // outside calls, until their tick is durable
	back    chan struct{}      // a call has returned
}

type flight struct {
	resume func() (slowCall, bool)
	drop   func()
	yield  func(slowCall) bool

	call     slowCall
	returned atomic.Bool
	panicked *Panic
	result   world.Result
}

type slowCall struct {
	run     func()
	outside bool
}

// dropped unwinds a handler whose run has stopped.
type dropped struct{}

// away runs a slow call, such as a model's, that touches nothing of the host's. In a
// live run other ticks pass meanwhile. Only a handler may call it, and never from within such a call.
func (h *host) away(call func()) { h.flights.suspend(slowCall{run: call}) }

// outside is away for a call that acts beyond the simulation. A live run starts it
// only once its approval is durable, and no run makes it a second time.
func (h *host) outside(call func()) error {
	if h.inherited {
		return errUnknownOutcome
	}
	h.flights.suspend(slowCall{run: call, outside: true})
	return nil
}

func (fs *flights) suspend(call slowCall) {
	if fs == nil || fs.current == nil {
		call.run()
	} else if !fs.current.yield(call) {
		panic(dropped{})
	}
}

// settle runs the effects in flight as far as they go, even once ctx is cancelled, so
// that a tick is always whole. In a batch run, that is to their end.
func (e *Engine) settle(ctx context.Context) error {
	r, h := e.runtime, e.host
	for r.Err() == nil {
		at := slices.IndexFunc(r.InFlight(), e.ready)
		if at < 0 {
			break
		}
		effect := r.InFlight()[at]
		h.inherited = effect.ID <= e.inherited
		var result world.Result
		done := true
		if h.flights == nil {
			result = e.do(context.WithoutCancel(ctx), effect)
		} else {
			result, done = h.flights.advance(h.handlers, effect, h.inherited)
		}
		if !done {
			continue
		}
		if err := r.Deliver(effect.ID, result); err != nil {
			return err
		}
	}
	return r.Err()
}

func (e *Engine) do(ctx context.Context, effect world.Effect) world.Result {
	if e.options.OnEffect != nil {
		defer func(began time.Time) { e.options.OnEffect(effect.Kind, time.Since(began)) }(time.Now())
	}
	return e.host.handlers.Do(ctx, effect)
}

func (e *Engine) ready(effect world.Effect) bool {
	if e.host.flights == nil {
		return !e.amending || effect.ID > e.inherited
	}
	f := e.host.flights.away[effect.ID]
	return f == nil || f.returned.Load()
}

// advance runs an effect's handler until it ends or makes a slow call.
func (fs *flights) advance(handlers world.Host, effect world.Effect, inherited bool) (result world.Result, done bool) {
	f := fs.away[effect.ID]
	if f == nil {
		f = &flight{}
		f.resume, f.drop = iter.Pull(func(yield func(slowCall) bool) {
			defer f.catch()
			f.yield = yield
			f.result = handlers.Do(fs.ctx, effect)
		})
	}
	suspended := false
	if f.panicked == nil {
		fs.current = f
		f.call, suspended = f.resume()
		fs.current = nil
	}
	if f.panicked != nil && !inherited {
		panic(f.panicked)
	} else if f.panicked != nil {
		// It may be what ended the process before, and would end every later one.
		f.drop()
		f.result = world.Result{Error: effect.Kind + ": it panicked when it was done again"}
	}
	if !suspended {
		delete(fs.away, effect.ID)
		return f.result, true
	}
	f.returned.Store(false)
	if fs.away[effect.ID] = f; f.call.outside {
		fs.waiting = append(fs.waiting, f)
	} else {
		go fs.fly(f)
	}
	return world.Result{}, false
}

// catch keeps a panic, with its stack, for the loop to raise.
func (f *flight) catch() {
	if cause := recover(); cause != nil && cause != (dropped{}) {
		f.panicked = &Panic{Cause: cause, Stack: string(debug.Stack())}
	}
}

func (fs *flights) fly(f *flight) {
	defer func() {
		f.returned.Store(true)
		select {
		case fs.back <- struct{}{}:
		default:
		}
	}()
	defer f.catch()
	f.call.run()
}

// release starts the outside calls. The ticks so far must be durable.
func (fs *flights) release() {
	for _, f := range fs.waiting {
		go fs.fly(f)
	}
	fs.waiting = nil
}

// acting reports whether an outside call has yet to deliver its result.
func (fs *flights) acting() bool {
	for _, f := range fs.away {
		if f.call.outside {
			return true
		}
	}
	return false
}

// abandon ends the handlers that are still away. Their effects stay in flight in the World.
func (fs *flights) abandon() {
	for id, f := range fs.away {
		f.drop()
		delete(fs.away, id)
	}
}
