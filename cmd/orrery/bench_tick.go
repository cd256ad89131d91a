package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/bench"
	"github.com/orrery/orrery/cmd/orrery/internal/app"
)

func benchTickCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tick",
		Short:   "Time a recorded run, a quiet tick and a sweep, beside Mesa",
		Example: "  orrery bench tick --peers\n  orrery bench tick --ops quiet --memories 1000000",
		Args:    cobra.NoArgs,
	}
	flags := share(cmd, "threads")
	var setup bench.TickOptions
	f := cmd.Flags()
	f.StringSliceVar(&setup.Ops, "ops", []string{"run", "quiet", "sweep"}, "what to time")
	f.IntVar(&setup.Ticks, "ticks", 100_000, "length of the recorded run, with an event at each tick")
	f.IntVar(&setup.Memories, "memories", 1_000_000, "memories of the actor whose quiet tick is set against one with 1,000")
	f.IntVar(&setup.Steps, "steps", 128, "cells along each side of the sweep, of 2,000 ticks each")
	f.IntVar(&setup.Rounds, "rounds", 2, "times to repeat the run; the best counts")
	f.BoolVar(&setup.Peers, "peers", false, "also time Mesa, in $ORRERY_PYTHON or python3, and check that its outputs match")
	flags.onRun(func(_ []string, opts app.Options) error {
		setup.Threads, setup.Log = opts.Threads, opts.Log
		rows, err := bench.Tick(cmd.Context(), setup)
		if err != nil {
			return err
		}
		return flags.print(map[string]any{"results": rows}, func(w io.Writer) {
			for _, row := range rows {
				unit := map[string]string{"run": "ticks", "quiet": "memories", "sweep": "cells"}[row.Op]
				fmt.Fprintf(w, "%-5s %8d %-8s %7.4g µs a tick", row.Op, row.N, unit, row.Seconds*1e6)
				if row.Against != "" {
					fmt.Fprintf(w, "   with %s %.4g µs, %.2f times as long", row.Against, row.OtherSeconds*1e6, row.Ratio)
				}
				if row.Difference != nil {
					fmt.Fprintf(w, "   outputs within %.0e", *row.Difference)
				}
				fmt.Fprintln(w)
			}
		})
	})
	return cmd
}
