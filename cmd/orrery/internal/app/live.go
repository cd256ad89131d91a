package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/crash"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/secret"
	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/reports/dashboard"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sensors/camera"
	"github.com/orrery/orrery/sensors/channels"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// LiveOptions are the flags of 'orrery live'.
type LiveOptions struct {
	Scenario                        string
	Camera, Mic                     string
	Whisper, WhisperModel, Language string
	Channels                        string // a file of contacts
	Keep                            bool
	Listen                          string
	For                             time.Duration // zero for no end
	NoHealth, NoReport              bool

	Terminal io.Reader // where a person types; nil for nowhere
	Screen   io.Writer // for the start-up text, and replies to what is typed
}

// LiveResult is what live gives.
type LiveResult struct {
	RunResult
	Camera *camera.Status `json:"camera,omitempty"`
}

// unnamed is the name of an actor with no scenario, until it takes its folder's.
const unnamed = "live"

// session is one process's part of a live run.
type session struct {
	LiveOptions
	o        Options
	dir      string
	setup    sim.Setup
	token    string
	contacts channels.Options

	senses senses
	actor  *sim.Live
}

// Live runs an actor on the wall clock until ctx ends. It may return both a result and an error, as [Run] may.
func Live(ctx context.Context, options LiveOptions, o Options) (*LiveResult, error) {
	began := time.Now()
	s := &session{LiveOptions: options, o: o, dir: o.Out}
	if err := s.configure(); err != nil {
		return nil, err
	}
	listener, err := dashboard.Listen(s.Listen)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	defer s.senses.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}

	lastWords, unwatch, err := crash.Watch(s.dir)
	if err != nil {
		fmt.Fprintln(o.Log, "notice: a fatal fault would leave no stack for its report:", err)
	} else {
		defer unwatch()
	}
	if start := s.actor.Start; start.Unclean {
		s.reportCrash(crash.Report{Kind: crash.Unclean, Tick: start.Tick, Stack: lastWords, Cause: "the process before this one was killed, lost power or crashed"})
	}
	server := dashboard.New(s.source(), s.Listen, s.token)
	address, remove := s.o.addressOf(listener, s.token)
	defer remove()
	s.announce(ctx, server, address)
	told := s.actor.Start.Notices
	if m, err := sim.ReadManifest(s.dir); err == nil {
		told = append(m.Notices, told...)
	}

	summary, err := s.live(ctx, func(ctx context.Context) error { return server.Serve(ctx, listener) })
	result := &LiveResult{
		RunResult: RunResult{Summary: summary, Scenario: s.setup.Name, Fiction: s.setup.Fiction, Run: s.dir, Seconds: time.Since(began).Seconds()},
		Camera:    s.senses.cameraStatus(),
	}
	for _, notice := range summary.Notices {
		if !slices.Contains(told, notice) {
			fmt.Fprintln(o.Log, "notice:", notice)
		}
	}
	if err != nil {
		report := crash.Report{Kind: crash.Failure, Tick: summary.Ticks, Cause: err.Error()}
		if p, ok := errors.AsType[*sim.Panic](err); ok {
			report.Kind, report.Stack = crash.Panic, p.Stack
		}
		s.reportCrash(report)
		return result, errors.New(secret.Mask(err.Error(), s.secrets()...))
	}
	if !s.NoReport {
		err = result.chart(context.WithoutCancel(ctx), o)
	}
	return result, err
}

// configure settles the setup: the scenario's, or with none that of the run being taken up.
func (s *session) configure() (err error) {
	if s.For < 0 {
		return fault.Errorf("--for is %s; give a time such as 30s or 8h, or leave it out to go on until Ctrl-C", s.For)
	}
	if s.Mic == "" && s.Whisper+s.WhisperModel+s.Language != "" {
		return fault.Errorf("--whisper, --whisper-model and --language are for what a microphone hears; add --mic default, or leave them out")
	}
	if _, err := sim.ReadManifest(s.Scenario); s.Scenario != "" && err == nil && !slices.Contains(scenarios.Shipped(), s.Scenario) {
		return fault.At(s.Scenario, 0, 0, "this is a run; look at it with 'orrery dashboard', or take a live one up again with --out")
	}
	scenario, err := s.o.loadScenario(s.Scenario, s.Channels == "")
	if err != nil {
		return err
	}
	if s.Scenario != "" && scenario.Settings.Data == s.Scenario {
		return fault.At(s.Scenario, 0, 0, "this is not a scenario (.yaml); play a trace with 'orrery run', or give a video as --camera")
	}
	if s.setup = scenario.Setup; s.Scenario == "" {
		s.setup.Name = unnamed
	}
	if m, err := sim.ReadManifest(s.dir); s.dir != "" && err == nil {
		if err := sim.CheckIdle(s.dir); err != nil {
			return err
		}
		if s.contacts.Since = m.End; s.Scenario == "" {
			s.setup = m.Setup
			s.setup.Grants = slices.DeleteFunc(s.setup.Grants, func(name string) bool { return slices.Contains(sensesTools, name) })
			s.setup.Seed = *cmp.Or(s.o.Seed, &m.Setup.Seed)
			if err := s.setup.Set(s.o.Set...); err != nil {
				return fault.Errorf("--set: %w", err)
			}
			if err := trust.Check(trust.Folder(s.dir), trust.Untyped(s.setup.Requests(), s.o.Set), s.o.TrustScenario); err != nil {
				return err
			}
		}
	}
	s.setup.Fiction, s.setup.Settings.Data, s.setup.Settings.Run.Tail = false, "", 0
	if s.contacts.File = s.Channels; s.Channels == "" {
		s.contacts.File, s.contacts.Section = scenario.Contacts, "live"
	}
	s.Listen = cmp.Or(s.Listen, dashboard.DefaultAddress)
	s.token, err = dashboardToken()
	return err
}

// open readies the senses and then the actor. A start that fails leaves no new folder.
func (s *session) open(ctx context.Context) (err error) {
	out := adopt(s.dir)
	if s.dir == "" {
		if out, err = s.o.claimOut(s.setup.Name); err != nil {
			return err
		}
		s.dir = out.path
	}
	if whole, err := filepath.Abs(s.dir); s.setup.Name == unnamed && err == nil {
		s.setup.Name = filepath.Base(whole)
	}
	options := sim.Options{Backend: kernels.Backend(s.o.Backend), Threads: s.o.Threads, Log: s.o.Log}
	if err = s.openSenses(ctx, &options); err == nil {
		s.actor, err = sim.OpenLive(ctx, s.dir, s.setup, sim.LiveOptions{Options: options})
	}
	if err != nil {
		_ = os.Remove(filepath.Join(s.dir, sim.KeptDir)) // only if it is empty
		out.release()
	}
	return err
}

// live runs the actor, the dashboard and the senses together. One that fails is reported, and the actor lives on without it.
func (s *session) live(ctx context.Context, serve func(context.Context) error) (*sim.Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	if s.For > 0 {
		defer time.AfterFunc(s.For, func() { stop(nil) }).Stop()
	}
	var parts sync.WaitGroup
	start := func(run func(context.Context) error) {
		parts.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stop(&sim.Panic{Cause: cause, Stack: string(debug.Stack())})
				}
			}()
			if err := run(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, sim.ErrStopped) {
				fmt.Fprintf(s.o.Log, "notice: %s; the actor goes on without it\n", secret.Mask(err.Error(), s.secrets()...))
			}
		})
	}
	start(serve)
	fresh := sync.OnceValue(func() error { return s.forgetTroubles(ctx) })
	start(func(context.Context) error { return fresh() })
	for _, source := range s.senses.sources {
		start(func(ctx context.Context) error {
			if err := fresh(); err != nil {
				return err
			}
			return source.Run(ctx, func(ev event.Event) error {
				_, err := s.actor.Submit(ctx, ev)
				return err
			})
		})
	}
	quiet := context.AfterFunc(ctx, func() {
		fmt.Fprintln(s.o.Log, "Stopping, and deriving the run's tables.")
	})
	summary, err := s.actor.Run(ctx)
	quiet()
	stop(nil)
	parts.Wait()
	if p, ok := errors.AsType[*sim.Panic](context.Cause(ctx)); ok {
		err = errors.Join(err, p)
	}
	return summary, err
}

func (s *session) secrets() []string {
	return slices.Concat([]string{s.token}, camera.Secrets(s.Camera), camera.Secrets(s.Mic), s.senses.secrets)
}

func (s *session) reportCrash(report crash.Report) {
	if m, err := sim.ReadManifest(s.dir); err == nil {
		report.Build = m.Build
	}
	if path, err := crash.Write(s.dir, report, s.secrets()...); err != nil {
		fmt.Fprintf(s.o.Log, "notice: %s, and its report could not be written: %v\n", report.Kind, err)
	} else {
		fmt.Fprintf(s.o.Log, "notice: %s; the report is %s\n", report.Kind, path)
	}
}
