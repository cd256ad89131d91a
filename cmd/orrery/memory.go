package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/nexus"
)

func memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Use the memory alone: observe, recall, revise, feedback, forget",
		Example: `  orrery memory observe --store mem --from Ila "I moved to Turin last week."
  orrery memory recall --store mem "Where does Ila live?"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(memoryObserve(), memoryRecall(), memoryRevise(), memoryFeedback(), memoryForget(), memoryProcess())
	cmd.AddCommand(memoryMaintain(), memoryResume(), memoryReview(), memoryUnmerge(), memoryUsed(), memoryWatch(), memorySkill())
	return cmd
}

// onMemory gives cmd --store and the shared flags, and runs it on the open store.
func onMemory(cmd *cobra.Command, access app.MemoryAccess, run func(*app.Memory, *sharedFlags, []string) error) {
	names := []string{"set", "threads"}
	if access != app.MemoryRead && access != app.MemoryErase {
		names = append(names, "model")
	}
	flags := share(cmd, names...)
	flags.withModel = app.Options.WithMemoryModel
	dir := cmd.Flags().String("store", "", "the memory's `folder`, or a finished run's")
	cobra.CheckErr(cmd.MarkFlagRequired("store"))
	flags.onRun(func(args []string, opts app.Options) error {
		m, err := app.OpenMemory(cmd.Context(), *dir, access, opts)
		if err != nil {
			return err
		}
		return errors.Join(run(m, flags, args), m.Close())
	})
}

// memoryText joins the arguments, or reads standard input if they are just "-".
func memoryText(cmd *cobra.Command, args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	const limit = 1 << 20
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), limit+1))
	if len(text) > limit {
		return "", fault.Errorf("standard input holds more than a megabyte; send it in parts")
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), err
}

// onStatement completes a command that takes in a text and prints its receipt.
func onStatement(cmd *cobra.Command, s *app.Statement, do func(*app.Memory) (nexus.Receipt, error)) *cobra.Command {
	f := cmd.Flags()
	f.StringVar(&s.From, "from", "", "who said it (default \"user\")")
	f.StringVar(&s.Time, "time", "", "when it was said, as 2019-03-01T09:00:00Z (default: now)")
	f.StringVar(&s.Key, "key", "", "idempotency key: a retry with it returns the first receipt")
	f.StringVar(&s.Thread, "thread", "", "the conversation that it belongs to")
	f.StringVar(&s.Task, "task", "", "confine it to recalls with the same --task")
	onMemory(cmd, app.MemoryWrite, func(m *app.Memory, flags *sharedFlags, args []string) (err error) {
		if s.Text, err = memoryText(cmd, args); err != nil {
			return err
		}
		receipt, err := do(m)
		if receipt.ID == "" {
			return err
		}
		return errors.Join(err, flags.print(receipt, func(w io.Writer) { printMemoryReceipt(w, receipt) }))
	})
	return cmd
}

func claimFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("claim", nil, "a claim that you have read in the text, as a `JSON` object with subject, relation, object and quote; may be repeated")
}

func memoryObserve() *cobra.Command {
	var r app.ObserveRequest
	cmd := &cobra.Command{
		Use:   "observe --store DIR TEXT",
		Short: "Keep a text as evidence, and form the claims in it",
		Long:  "Keep a text as evidence, and form the claims in it. A TEXT of - is read from standard input.",
		Example: `  orrery memory observe --store mem --from Ila --time 2019-03-01T09:00Z "I sold the kayak yesterday."
  orrery memory observe --store mem --goal "deploy the site" --outcome failure \
      --step "pushed on a Friday" --step "observation: the disk filled up"`,
	}
	f := cmd.Flags()
	f.BoolVar(&r.EvidenceOnly, "evidence-only", false, "keep the text searchable and form no claims")
	goal := f.String("goal", "", "record an experience with this goal")
	outcome := f.String("outcome", "", "how it ended: success, partial, failure, aborted or unknown")
	steps := f.StringArray("step", nil, "a step of the experience, in order; may be repeated")
	claims := claimFlag(cmd)
	return onStatement(cmd, &r.Statement, func(m *app.Memory) (receipt nexus.Receipt, err error) {
		if r.Reading, err = app.ParseClaims(*claims); err != nil {
			return receipt, err
		}
		r.Experience = app.NewExperience(*goal, *outcome, *steps)
		return m.DoObserve(cmd.Context(), r)
	})
}

func memoryRevise() *cobra.Command {
	var r app.ReviseRequest
	cmd := &cobra.Command{
		Use:   "revise --store DIR TEXT",
		Short: "Correct a speaker's own claim, or record that the world changed",
		Example: `  orrery memory revise --store mem --from Ila "Sorry, I live in Bergen."
  orrery memory revise --store mem --from Ila --kind change "I live in Turin."`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringVar(&r.Kind, "kind", "", "correction (it was never true) or change (it was true until now); by default the wording decides")
	cmd.Flags().StringSliceVar(&r.Of, "of", nil, "the `id` of a receipt, assertion or commitment that this replaces, where the text does not show which")
	claims := claimFlag(cmd)
	return onStatement(cmd, &r.Statement, func(m *app.Memory) (receipt nexus.Receipt, err error) {
		if r.Reading, err = app.ParseClaims(*claims); err != nil {
			return receipt, err
		}
		return m.DoRevise(cmd.Context(), r)
	})
}

func memoryFeedback() *cobra.Command {
	var r app.FeedbackRequest
	cmd := &cobra.Command{
		Use:     "feedback --store DIR TEXT",
		Short:   "Keep a remark on how something went; it grades nothing",
		Example: `  orrery memory feedback --store mem --from Bo --about R-3 "That checklist saved the release."`,
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringVar(&r.About, "about", "", "the receipt or `id` that it is about")
	return onStatement(cmd, &r.Statement, func(m *app.Memory) (nexus.Receipt, error) { return m.DoFeedback(cmd.Context(), r) })
}

func memoryRecall() *cobra.Command {
	var r app.RecallRequest
	cmd := &cobra.Command{
		Use:   "recall --store DIR TEXT",
		Short: "Answer a question or brief an action; changes nothing",
		Example: `  orrery memory recall --store mem "Where does Ila live?"
  orrery memory recall --store mem --at 2019-03-05 "Where does Ila live?"
  orrery memory recall --store mem --brief --budget 300 "deploy the site"
  orrery memory recall --store mem --expand P-1`,
	}
	f := cmd.Flags()
	f.StringVar(&r.From, "from", "", "who asks, and so whom \"I\" means (default \"user\")")
	f.StringVar(&r.Time, "time", "", "when it is asked (default: now)")
	f.StringVar(&r.At, "at", "", "answer for what was true at this `time`")
	f.Int64Var(&r.AsOf, "as-of", 0, "use only what was recorded by this `sequence` number")
	f.StringVar(&r.Task, "task", "", "include what was observed for this task")
	f.BoolVar(&r.Brief, "brief", false, "brief an action: add skills, similar experiences and commitments")
	f.StringSliceVar(&r.After, "after", nil, "a `receipt` that the answer must take into account; may be repeated")
	f.Float64Var(&r.Wait, "wait", 2, "the `seconds` to wait for the receipts in --after before the answer is pending")
	f.IntVar(&r.Limit, "limit", 10, "the most items of each kind")
	f.IntVar(&r.Budget, "budget", 0, "the most `tokens` of text; warnings are always kept (default: no limit)")
	f.StringVar(&r.Expand, "expand", "", "show this `id` in full, with its evidence")
	onMemory(cmd, app.MemoryRead, func(m *app.Memory, flags *sharedFlags, args []string) (err error) {
		if r.Text, err = memoryText(cmd, args); err != nil {
			return err
		}
		answer, err := m.DoRecall(cmd.Context(), r)
		if err != nil {
			return err
		}
		return flags.print(answer, func(w io.Writer) { printMemoryAnswer(w, answer) })
	})
	return cmd
}

func memoryForget() *cobra.Command {
	var r app.ForgetRequest
	cmd := &cobra.Command{
		Use:     "forget --store DIR --receipt ID --yes",
		Short:   "Erase an observation and what was formed from it, for good",
		Long:    "Erase an observation and what was formed from it, for good. Without --yes it shows what would go.",
		Example: "  orrery memory forget --store mem --receipt R-3 --yes",
		Args:    cobra.NoArgs,
	}
	f := cmd.Flags()
	f.StringSliceVar(&r.Receipts, "receipt", nil, "the observation's receipt `id`; may be repeated")
	f.StringArrayVar(&r.Keys, "key", nil, "or its idempotency key; may be repeated")
	f.BoolVar(&r.PayloadOnly, "payload-only", false, "erase the words and keep the claims formed from them")
	f.BoolVar(&r.Confirm, "yes", false, "do it")
	cmd.MarkFlagsOneRequired("receipt", "key")
	onMemory(cmd, app.MemoryErase, func(m *app.Memory, flags *sharedFlags, _ []string) error {
		erasure, err := m.DoForget(cmd.Context(), r)
		if err == nil {
			err = flags.print(erasure, func(w io.Writer) { printMemoryErasure(w, erasure) })
		}
		switch {
		case err != nil:
			return err
		case !r.Confirm:
			return fault.Errorf("nothing was erased; add --yes to erase this for good")
		case erasure.Status != "completed":
			return errors.New("not everything could be erased")
		}
		return nil
	})
	return cmd
}

func memoryProcess() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "process --store DIR",
		Short:   "Form the observations that are only recorded, such as those on which a model failed",
		Example: "  orrery memory process --store mem",
		Args:    cobra.NoArgs,
	}
	onMemory(cmd, app.MemoryWrite, func(m *app.Memory, flags *sharedFlags, _ []string) error {
		receipts, err := m.Process(cmd.Context())
		return errors.Join(err, flags.print(map[string]any{"receipts": receipts}, func(w io.Writer) {
			for _, receipt := range receipts {
				printMemoryReceipt(w, receipt)
			}
			if len(receipts) == 0 && err == nil {
				_, _ = io.WriteString(w, "Nothing is waiting.\n")
			}
		}))
	})
	return cmd
}
