package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/cmd/orrery/internal/app"
	"github.com/orrery/orrery/nexus"
)

// maintenanceRun is one run of a command of maintenance.
type maintenanceRun struct {
	*app.Memory
	ctx  context.Context
	now  time.Time
	args []string
	text strings.Builder
}

// say adds a line to what is printed without --json.
func (c *maintenanceRun) say(format string, args ...any) { fmt.Fprintf(&c.text, format+"\n", args...) }

func (c *maintenanceRun) list(heading string, items []nexus.Brief) {
	if len(items) > 0 {
		c.say("%s", heading)
	}
	for _, b := range items {
		c.say("  %s", strings.TrimSuffix(fmt.Sprintf("%s %q, %s", b.ID, b.Text, b.Status), ", "))
	}
}

// upkeepCommand makes a command of `orrery memory` with --store and --time. Its arguments are the capitals in use.
func upkeepCommand(use, short, example string, access app.MemoryAccess, run func(*maintenanceRun) (any, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: "  orrery memory " + example, Args: cobra.ExactArgs(strings.Count(use, " "))}
	at := cmd.Flags().String("time", "", "the present, as 2019-03-01T09:00:00Z (default: now)")
	onMemory(cmd, access, func(m *app.Memory, flags *sharedFlags, args []string) error {
		now, err := app.Moment("--time", *at, time.Now())
		if err != nil {
			return err
		}
		call := &maintenanceRun{Memory: m, ctx: cmd.Context(), now: now, args: args}
		result, err := run(call)
		if err != nil {
			return err
		}
		return flags.print(result, func(w io.Writer) { fmt.Fprint(w, call.text.String()) })
	})
	return cmd
}

func upkeepGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: commands[0].Example, Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}

func memoryMaintain() *cobra.Command {
	var self string
	cmd := upkeepCommand("maintain", "Do the night's work: decay, consolidation, reviews, watches, skills and retention",
		"maintain --store mem", app.MemoryMaintain, func(c *maintenanceRun) (any, error) {
			if self != "" {
				if err := c.SetSelf(c.ctx, c.now, self); err != nil {
					return nil, err
				}
			}
			r, err := c.Maintain(c.ctx, c.now)
			c.maintenance(&r)
			return r, err
		})
	cmd.Flags().StringVar(&self, "self", "", "from now on, keep a SelfModel of the speaker with this `name`")
	return cmd
}

func (c *maintenanceRun) maintenance(r *nexus.Maintenance) {
	c.say("Commits read: %d. Strengths moved: %d. The memory is at sequence %d.", r.Commits, len(r.Strengths), r.Seq)
	line := func(heading string, items ...string) {
		if text := strings.Join(items, ", "); text != "" {
			c.say("%s: %s", heading, text)
		}
	}
	line("new insights", r.Insights...)
	line("proposed skills", r.Skills...)
	line("fired watches", r.Fired...)
	line("opened reviews", r.Reviews...)
	line("superseded", r.Superseded...)
	line("archived", r.Archived...)
	line("tombstoned", r.Tombstoned...)
	line("purged", r.Purged...)
	line("new self-model", r.SelfModel)
	line("names compared by", r.Similarity)
	for _, v := range r.Verdicts {
		c.verdict(v)
	}
	for _, note := range r.Notes {
		line("note", note)
	}
}

func memoryResume() *cobra.Command {
	var task string
	cmd := upkeepCommand("resume", "Show what is open, and what has changed since the last maintenance",
		"resume --store mem --task release", app.MemoryRead, func(c *maintenanceRun) (any, error) {
			r, err := c.Resume(c.ctx, c.now, task)
			c.say("%s at sequence %d (%s). Open reviews: %d.", r.Primer.Space, r.Seq, strings.Join(r.Primer.Bundles, ", "), r.Reviews)
			for line := range strings.Lines(r.Primer.SelfModel) {
				c.say("self: %q", strings.TrimSpace(line))
			}
			c.list("Waiting for a decision:", r.Attention)
			c.list("Open:", r.Open)
			if c.list(fmt.Sprintf("Changed since sequence %d:", r.BasisSeq), r.Changes); r.Truncated {
				c.say("Earlier changes are left out; run `orrery memory maintain`.")
			}
			return r, err
		})
	cmd.Flags().StringVar(&task, "task", "", "include what belongs to this task")
	return cmd
}

func memoryUsed() *cobra.Command {
	var shown, used []string
	cmd := upkeepCommand("note", "Note that recalled items were shown or used; use keeps them strong",
		"note --store mem --used P-1 --shown P-2,P-3", app.MemoryMaintain, func(c *maintenanceRun) (any, error) {
			strengths, err := c.NoteUse(c.ctx, c.now, shown, used)
			for _, s := range strengths {
				c.say("%s has strength %.2f", s.ID, s.Strength)
			}
			return map[string]any{"strengths": strengths}, err
		})
	cmd.Flags().StringSliceVar(&shown, "shown", nil, "the `ids` of items that were only shown")
	cmd.Flags().StringSliceVar(&used, "used", nil, "the `ids` of items that bore on a decision")
	return cmd
}

func memoryReview() *cobra.Command {
	list := upkeepCommand("list", "List the open reviews", "review list --store mem", app.MemoryRead, func(c *maintenanceRun) (any, error) {
		all, err := c.Reviews(c.ctx)
		for _, r := range all {
			c.list(fmt.Sprintf("%s %s (%s): %s", r.ID, r.Kind, strings.Join(r.Choices, " or "), r.Summary), r.Subjects)
		}
		c.say("Open reviews: %d.", len(all))
		return map[string]any{"reviews": all}, err
	})
	settle := upkeepCommand("settle REVIEW CHOICE", "Answer a review: keep, merge, archive or purge", "review settle --store mem C-9 merge",
		app.MemoryMaintain, func(c *maintenanceRun) (any, error) {
			c.say("%s is settled: %s", c.args[0], c.args[1])
			return map[string]string{"review": c.args[0], "choice": c.args[1]}, c.Settle(c.ctx, c.now, c.args[0], c.args[1])
		})
	return upkeepGroup("review", "See and answer what maintenance may not settle by itself", list, settle)
}

func memoryUnmerge() *cobra.Command {
	var u nexus.Unmerging
	cmd := upkeepCommand("unmerge CONCEPT", "Withdraw a mistaken merge, and put in doubt what was written under it",
		"unmerge --store mem C-3", app.MemoryMaintain, func(c *maintenanceRun) (any, error) {
			u.Concept = c.args[0]
			doubted, err := c.Unmerge(c.ctx, c.now, u)
			if c.say("%s stands for itself again.", u.Concept); len(doubted) > 0 {
				c.say("In doubt: %s. Run `orrery memory maintain` to open their reviews.", strings.Join(doubted, ", "))
			}
			return map[string]any{"concept": u.Concept, "needs_review": doubted}, err
		})
	cmd.Flags().StringVar(&u.Reason, "reason", "", "the `receipt` of an observation that shows the mistake")
	cmd.Flags().Int64Var(&u.IdentityVersion, "identity-version", 0, "do nothing unless this is still the identity_version of a projection's basis")
	return cmd
}
