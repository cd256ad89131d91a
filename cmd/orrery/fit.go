package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios"
)

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit [SCENARIO] --series FILE --column NAME",
		Short: "Fit the actor or your equations to the series of one or many people, and score them on held-out time",
		Example: `  orrery fit --series runs/mine-001/trace/ticks.parquet --column anxiety
  orrery fit --series mood.csv --column anxious --range 1,7 --stress workload --stress-range 0,10
  orrery fit mood --series diaries.csv --column sad --by person --event pleasantness
  orrery fit bistable-emotions --series mood.csv --column positive=cheerful,negative=sad --free s`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := share(cmd, "out", "seed", "set", "threads", "trust-scenario")
	var o scenarios.FitOptions
	f := cmd.Flags()
	f.AddFlagSet(seriesFlags(&o.Series))
	noReport := f.Bool("no-report", false, "leave out report.html and figures/")
	f.Float64SliceVar(&o.Range, "range", nil, "the values, `low,high`, that stand for anxiety 0 and 1")
	f.StringVar(&o.Stress, "stress", "", "the `column` of stress (default: stress, if there is one)")
	f.Float64SliceVar(&o.StressRange, "stress-range", nil, "the values, `low,high`, that stand for stress 0 and 1")
	f.StringVar(&o.Support, "support", "", "the `column` of support (default: support, if there is one)")
	f.Float64SliceVar(&o.SupportRange, "support-range", nil, "the values, `low,high`, that stand for support 0 and 1")
	f.StringVar(&o.TimeUnit, "time-unit", "", "the `length` of one unit of a numeric time, such as d or 15min (default: from the column's name, or s)")
	f.Float64Var(&o.Holdout, "holdout", 0.25, "the share of the rows, at the end, that the fit never sees")
	f.StringSliceVar(&o.Free, "free", nil, "the `parameters` to fit (default: the scenario's own, or bias, the three gains and anxiety_time)")
	f.StringArrayVar(&o.Inputs, "input", nil, "an input of the scenario's equations and its column, as `name=column`; may be repeated")
	f.Func("event", "the same as --input event=`column`", func(column string) error {
		o.Inputs = append(o.Inputs, "event="+column)
		return nil
	})
	f.Lookup("pool").Usage += "; with --by, give all people the same values"
	cobra.CheckErr(cmd.MarkFlagRequired("series"))

	flags.onRun(func(args []string, opts app.Options) error {
		r, group, err := app.Fit(cmd.Context(), append(args, "")[0], o, !*noReport, opts)
		if err != nil {
			return err
		} else if group != nil {
			return flags.print(group, func(w io.Writer) { printGroupFit(w, group) })
		}
		return flags.print(r, func(w io.Writer) { printFit(w, r) })
	})
	return cmd
}

func printFit(w io.Writer, r *app.FitResult) {
	fmt.Fprintf(w, "%s: %s\n\n  %-28s %10s %10s\n", plain(r.Column), r.Verdict, "error one row ahead", "training", "held out")
	for _, s := range r.Scores {
		fmt.Fprintf(w, "  %-28s %10.4g %10.4g\n", s.Model, s.Training, s.HeldOut)
	}
	fmt.Fprintf(w, "  These are root mean squared errors in %s, on its scale from 0 to 1.\n\n", plain(r.Column))
	for _, e := range r.Parameters {
		printParameter(w, e, study.Undefined())
	}
	fmt.Fprintf(w, "  %-28s %10.3g (and %.3g in the measuring)\n\n", "inner.noise", r.InnerNoise, r.MeasuringNoise)
	fmt.Fprintf(w, "  tipping   %s\n", r.Tipping)
	for _, caution := range r.Cautions {
		fmt.Fprintf(w, "  caution   %s\n", caution)
	}
	printNotes(w, r.Notes)
	fmt.Fprintf(w, "  scenario  %s\n", r.Scenario)
	printOutput(w, r.Output)
}

func printParameter(w io.Writer, e study.Estimate, spread study.Number) {
	fmt.Fprintf(w, "  %-28s %10.5g", plain(e.Path), e.Value)
	if e.Error.Defined() {
		fmt.Fprintf(w, " ± %.3g", e.Error)
	}
	unit := strings.TrimRight(" "+e.Unit, " ")
	fmt.Fprint(w, unit)
	if spread.Defined() {
		fmt.Fprintf(w, ", and %.3g%s between people", spread, unit)
	}
	if e.Status != "fitted" {
		fmt.Fprintf(w, " (%s)", e.Status)
	}
	fmt.Fprintln(w)
}

func printGroupFit(w io.Writer, r *app.GroupFitResult) {
	fmt.Fprintln(w, plain(r.Verdict))
	for i, s := range r.Scores {
		if i == 0 || s.Column != r.Scores[i-1].Column {
			fmt.Fprintf(w, "\n  %-28s %10s %10s\n", plain(s.Column)+", one row ahead", "training", "held out")
		}
		fmt.Fprintf(w, "  %-28s %10.4g %10.4g\n", s.Model, s.Training, s.HeldOut)
	}
	fmt.Fprint(w, "  These are root mean squared errors, in the file's units.\n\n")
	for _, e := range r.Parameters {
		printParameter(w, e.Estimate, e.Spread)
	}
	fmt.Fprintf(w, "\n  fitted    %d series, in lanes on %s\n", r.Series, r.Backend)
	for _, caution := range r.Cautions {
		fmt.Fprintf(w, "  caution   %s\n", caution)
	}
	printNotes(w, r.Notes)
	fmt.Fprintf(w, "  scenario  %s\n", r.Scenario)
	printOutput(w, r.Output)
}
