package main

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/wording"
)

// sharedFlags holds the flags that mean the same in every command that takes them.
type sharedFlags struct {
	cmd   *cobra.Command
	json  bool
	seed  uint64
	model string
	opts  app.Options

	withModel func(app.Options, context.Context, string) (app.Options, error) // applies --model
}

// share gives cmd --json and the named flags: out, seed, set, model, threads, backend, allow-outside, trust-scenario, temporal.
func share(cmd *cobra.Command, names ...string) *sharedFlags {
	s := &sharedFlags{cmd: cmd, opts: app.Options{Backend: "auto"}, withModel: app.Options.WithModel}
	flags := cmd.Flags()
	flags.BoolVar(&s.json, "json", false, "print one JSON object; progress goes to stderr")
	for _, name := range names {
		switch name {
		case "out":
			flags.StringVar(&s.opts.Out, name, "", "`folder` for the results (default: a new one under runs/)")
		case "seed":
			flags.Uint64Var(&s.seed, name, 0, "seed of every random draw")
		case "set":
			flags.StringArrayVar(&s.opts.Set, name, nil, "change a parameter, as `path=value`; may be repeated")
		case "model":
			flags.StringVar(&s.model, name, "", "language `model`: ollama/NAME, openai/NAME, anthropic/NAME, gemini/NAME, or the URL of an OpenAI-compatible server")
		case "threads":
			flags.IntVar(&s.opts.Threads, name, 0, "threads to use (default: all cores)")
		case "backend":
			flags.StringVar(&s.opts.Backend, name, "auto", "auto, scalar, avx2, avx512, neon, cuda or opencl")
		case "allow-outside":
			flags.BoolVar(&s.opts.AllowOutside, name, false, "start the scenario's tool servers, and let its granted tools act on the outside")
		case "trust-scenario":
			flags.BoolVar(&s.opts.TrustScenario, name, false, "let the scenario start the programs, and send keys and data to the addresses, that it names")
		case "temporal":
			clusterFlags(cmd, &s.opts.Cluster)
		default:
			panic("no shared flag " + name)
		}
	}
	return s
}

// options returns the parsed flags.
func (s *sharedFlags) options() (app.Options, error) {
	opts := s.opts
	opts.Log = wording.Terminal{Raw: s.cmd.ErrOrStderr()}
	if s.cmd.Flags().Changed("seed") {
		opts.Seed = &s.seed
	}
	if opts.Threads < 0 {
		return opts, fault.Errorf("--threads is %d; give 1 or more, or leave it out to use all cores", opts.Threads)
	}
	if err := checkCluster(s.cmd, opts.Cluster); err != nil || !s.cmd.Flags().Changed("model") {
		return opts, err
	}
	return s.withModel(opts, s.cmd.Context(), s.model)
}

// onRun makes the command call run with its arguments and the parsed flags.
func (s *sharedFlags) onRun(run func(args []string, opts app.Options) error) {
	s.cmd.RunE = func(_ *cobra.Command, args []string) error {
		opts, err := s.options()
		if err != nil {
			return err
		}
		return run(args, opts)
	}
}

// print writes a result as JSON if that was asked for, and through text if not.
func (s *sharedFlags) print(result any, text func(io.Writer)) error {
	out := s.cmd.OutOrStdout()
	if !s.json {
		text(wording.Terminal{Raw: out})
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
