package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/internal/wording"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE... [--out FILE.jsonl]",
		Short: "Turn chat exports, tables and recordings into events, merged by time",
		Long: `Turn chat exports, tables and recordings into events, merged by time.

The format is told by the content: WhatsApp, Telegram, Discord, Slack, Messenger, ChatGPT and Claude exports
(a file, a zip or a folder), OpenAI message lists, CSV, TSV, JSON, Parquet, Arrow, MCAP,
video and sound. Whatever is assumed or left out is said, with a count.
'orrery run' takes the same files and flags.`,
		Example: `  orrery import chat.txt --timezone Europe/Oslo --out chat.jsonl
  orrery import slack.zip office.csv --out week.jsonl
  orrery import survey.csv --map time=Day+Clock --map text=Answer --map stress=Score:1..7 --dates dmy --out survey.jsonl
  orrery import robot.mcap     # only say what it holds`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := share(cmd, "set")
	cmd.Flags().StringVar(&flags.opts.Out, "out", "", "the `file` of JSON lines to write (default: write nothing)")
	reading := importFlags(cmd)
	flags.onRun(func(args []string, opts app.Options) error {
		r, err := app.Import(cmd.Context(), args, reading(opts))
		if err != nil {
			return err
		}
		return flags.print(r, func(w io.Writer) { printImport(w, r) })
	})
	return cmd
}

// importFlags gives cmd the flags that say how to read files, and returns what adds them to the options.
func importFlags(cmd *cobra.Command) func(app.Options) app.Options {
	f := cmd.Flags()
	lists := map[string]*[]string{
		"map":     f.StringArray("map", nil, "which column holds a field, as `field=column`; may be repeated"),
		"where":   f.StringArray("where", nil, whereUsage),
		"missing": f.StringArray("missing", nil, missingUsage),
	}
	f.Bool("pool", false, poolUsage)
	paths := map[string]string{"pool": "import.pool"}
	for _, flag := range [][3]string{
		{"timezone", "import.timezone", "the `zone` of times that name none, such as Europe/Oslo or +05:30 (default UTC)"},
		{"dates", "import.dates", "the `order` of ambiguous dates: dmy, mdy or ymd"},
		{"decimal", "import.decimal", "the decimal `mark` of ambiguous numbers: point or comma"},
		{"time-unit", "import.time_unit", "the `unit` of times that are numbers: ns, us, ms, s, min, h, days or spreadsheet"},
		{"start", "import.start", "the `time` at which a file without dates starts"},
		{"encoding", "import.encoding", "the `name` of an encoding other than Unicode and Windows-1252"},
		{"backdated", "import.backdated", "`what` a WhatsApp heading is that is over a day older than the message above it: pasted or message"},
		{"failed", "import.failed", "a regular `expression` that the result of a failed tool matches, in a list of OpenAI messages, or none"},
		{"conversation", "conversation", "read one chat, channel or conversation, by `name` or number (default: all)"},
	} {
		f.String(flag[0], "", flag[2])
		paths[flag[0]] = flag[1]
	}
	var speech app.Transcriber
	f.StringVar(&speech.URL, "whisper", "", "the `URL` of whisper.cpp's server or an OpenAI-compatible API, for sound; none leaves the sound out")
	f.StringVar(&speech.Model, "whisper-model", "", "the `name` of that API's model")
	f.StringVar(&speech.Language, "language", "", "the `code` of the language that is spoken (default: detected)")
	return func(opts app.Options) app.Options {
		opts.Transcriber = speech
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			if items := *lists[name]; items != nil {
				opts.Set = append(opts.Set, "import."+name+"="+strings.Join(items, ","))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(paths)) {
			if flag := f.Lookup(name); flag.Changed {
				opts.Set = append(opts.Set, paths[name]+"="+flag.Value.String())
			}
		}
		return opts
	}
}

func printImport(w io.Writer, r *app.ImportResult) {
	fmt.Fprintf(w, "%s: %s, from %s to %s\n", r.Format, wording.Count(r.Events, "event"), r.First.Format(time.RFC3339), r.Last.Format(time.RFC3339))
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(r.Kinds)) {
		kinds = append(kinds, fmt.Sprint(r.Kinds[kind], " ", kind))
	}
	fmt.Fprintf(w, "  kinds    %s\n", strings.Join(kinds, ", "))
	for _, row := range []struct {
		label string
		names []string
	}{{"sensors", r.Sensors}, {"chats", r.Conversations}} {
		const most = 12
		if more := len(row.names) - most; more > 0 {
			row.names = append(row.names[:most:most], fmt.Sprintf("and %d more", more))
		}
		if len(row.names) > 0 {
			fmt.Fprintf(w, "  %-8s %s\n", row.label, plain(strings.Join(row.names, ", ")))
		}
	}
	if r.Skipped > 0 {
		fmt.Fprintf(w, "  skipped  %d; the notices say which\n", r.Skipped)
	}
	if r.Out == "" {
		fmt.Fprintln(w, "Nothing was written; --out FILE.jsonl writes the events.")
	} else {
		fmt.Fprintf(w, "  events   %s\n", r.Out)
	}
}
