package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/orrery/orrery/internal/app"
)

// seriesFlags are those of every command that reads a user's series.
func seriesFlags(s *app.Series) *pflag.FlagSet {
	flags := pflag.NewFlagSet("series", pflag.ContinueOnError)
	flags.StringVar(&s.Path, "series", "", "a CSV, TSV, JSON, Parquet or Arrow `file`")
	flags.StringVar(&s.Column, "column", "", "`name` of the series' column")
	flags.StringVar(&s.Time, "time", "", "the time `column`, DATE,CLOCK for two, or none to count rows (default: detected)")
	flags.StringArrayVar(&s.Where, "where", nil, "keep only the rows with `column=value`; may be repeated")
	flags.StringVar(&s.From, "from", "", "the first `time` to keep, such as 2024-03-01")
	flags.StringVar(&s.Until, "until", "", "the last `time` to keep")
	flags.StringVar(&s.Dates, "dates", "", "the `order` of ambiguous dates: dmy, mdy or ymd")
	flags.StringVar(&s.Decimal, "decimal", "", "the decimal `mark` of ambiguous numbers: point or comma")
	flags.StringVar(&s.Encoding, "encoding", "", "the `name` of an encoding other than Unicode and Windows-1252")
	flags.StringVar(&s.TimeRuns, "time-runs", "", "the `way` that the time column counts: forward, or backward for ages before the present")
	return flags
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(w, "  note      %s\n", plain(note))
	}
}

func printOutput(w io.Writer, o app.Output) {
	fmt.Fprintf(w, "  results   %s\n", o.Out)
	if o.Report != "" {
		fmt.Fprintf(w, "  report    %s\n", o.Report)
	}
}
