package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/wording"
)

const listenUsage = "`address` of the dashboard (default 127.0.0.1:5050; port 0 takes a free one)"

func liveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "live [SCENARIO]",
		Short: "Start an actor that sees, listens and talks, with a dashboard",
		Long: `Start an actor on the wall clock, and print its dashboard's address. Ctrl-C stops it.
Its folder is a run like any other: it replays, forks and feeds experiments. Given as
--out again, the actor goes on from its last World, with the settings that it had.

A scenario gives parameters, premises, tools and contacts; its trace is not played.
Scripts can chat through the dashboard, with the token set in ORRERY_TOKEN:
  echo "Authorization: Bearer $ORRERY_TOKEN" | curl -H @- -d '{"text":"Hello."}' 127.0.0.1:5050/api/chat`,
		Example: `  orrery live --camera 0
  orrery live --terminal --out ada
  orrery live --camera clip.mp4 --for 2m --json
  orrery live desk.yaml --camera rtsp://cam.local/1 --mic default --channels contacts.yaml`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := share(cmd, "out", "seed", "set", "model", "threads", "backend", "trust-scenario")
	f := cmd.Flags()
	f.Lookup("out").Usage = "the actor's `folder`, new or to go on from (default: a new one under runs/)"
	var live app.LiveOptions
	f.StringVar(&live.Camera, "camera", "", "`source` of pictures: a number or name from 'orrery doctor', an rtsp:// URL, or a video file")
	f.StringVar(&live.Mic, "mic", "", "`source` of sound: default, a device, a URL or a file")
	f.StringVar(&live.Whisper, "whisper", "", "`URL` of whisper.cpp's server, or of an OpenAI-compatible API (default http://127.0.0.1:8080)")
	f.StringVar(&live.WhisperModel, "whisper-model", "", "`name` of that API's model (default whisper-1)")
	f.StringVar(&live.Language, "language", "", "`code` of the language spoken, such as en (default: the model tells)")
	f.StringVar(&live.Channels, "channels", "", "YAML `file` of contacts on Telegram and Discord, in place of the scenario's live: section")
	terminal := f.Bool("terminal", false, "take each line of standard input as a message, and print the replies")
	f.BoolVar(&live.Keep, "keep", false, "keep the frame behind each scene and the sound of each utterance, in the folder's kept/")
	f.DurationVar(&live.For, "for", 0, "stop after this `duration`, counted from when the actor is ready")
	f.StringVar(&live.Listen, "listen", "", listenUsage)
	f.BoolVar(&live.NoHealth, "no-health", false, "do not probe the machine for the Sentinel")
	f.BoolVar(&live.NoReport, "no-report", false, "leave out report.html")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := flags.options()
		if err = cmp.Or(err, checkFor(cmd, live.For)); err != nil {
			return err
		}
		if len(args) > 0 {
			live.Scenario = args[0]
		}
		if live.Screen = (wording.Terminal{Raw: cmd.OutOrStdout()}); flags.json {
			live.Screen = opts.Log
		}
		if *terminal {
			live.Terminal = cmd.InOrStdin()
		}
		result, err := app.Live(cmd.Context(), live, opts)
		if result == nil {
			return err
		}
		return errors.Join(err, flags.print(result, func(w io.Writer) { printLive(w, result) }))
	}
	return cmd
}

// checkFor refuses --for 0, which would be taken for no end.
func checkFor(cmd *cobra.Command, lasting time.Duration) error {
	if cmd.Flags().Changed("for") && lasting <= 0 {
		return fault.Errorf("--for is %s; give a time such as 30s or 8h, or leave it out to go on until Ctrl-C", lasting)
	}
	return nil
}

func printLive(w io.Writer, r *app.LiveResult) {
	fmt.Fprintf(w, "%s: %s in a life of %s\n", plain(r.Scenario), wording.Count(r.Events, "event"), wording.Duration(r.End.Sub(r.Start).Seconds()))
	if c := r.Camera; c != nil {
		fmt.Fprintf(w, "  camera   %d frames: %d looked at, %d still, %d dropped; described by %s\n", c.Frames, c.Looks, c.Still, c.Dropped, plain(c.Sight))
	}
	printOutcome(w, &r.RunResult)
}

func dashboardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "dashboard RUN",
		Short:   "Open a recorded run in the dashboard, to go back in time, review and fork",
		Example: "  orrery dashboard runs/first-day-001",
		Args:    cobra.ExactArgs(1),
	}
	flags := share(cmd, "backend", "trust-scenario")
	listen := cmd.Flags().String("listen", "", listenUsage)
	lasting := cmd.Flags().Duration("for", 0, "stop after this `duration`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := flags.options()
		if err = cmp.Or(err, checkFor(cmd, *lasting)); err != nil {
			return err
		}
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		return app.Dashboard(ctx, args[0], *listen, opts, func(at app.Address) error {
			if *lasting != 0 {
				time.AfterFunc(*lasting, stop)
			}
			return flags.print(at, func(w io.Writer) {
				if at.Link != "" {
					fmt.Fprintln(w, "Click", at.Link)
				}
				fmt.Fprintf(w, "The dashboard is at %s\nCtrl-C stops it.\n", at.URL)
			})
		})
	}
	return cmd
}
