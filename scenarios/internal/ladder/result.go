package ladder

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/trace/ablation"
	"github.com/orrery/orrery/scenarios/internal/jobs"
	"github.com/orrery/orrery/scenarios/internal/locomo"
	"github.com/orrery/orrery/sim/mind"
)

const (
	mostMisses  = 5000 // in a report
	fewClusters = 10
)

// mindName says what answers, and label what that makes the ladder evidence of.
func (s *Study) mindName() (name, label string) {
	main := &s.Setup.Settings.Models.Main
	switch {
	case s.locomo && main.Set():
		return main.Provider + "/" + main.Name, "Recall is measured with no language model; F1 is this model's, from ten turns."
	case s.locomo:
		return "none", "Retrieval alone, with no language model."
	case s.Mind != "":
		return s.Mind, "Evidence about this mind on these tasks."
	case s.mindsDiffer():
		var names []string
		for i := range s.Arms {
			if name := s.Arms[i].mindName(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return strings.Join(names, "; "), "Evidence about these minds on these tasks. They had the same events and the same random draws."
	case s.Arms[0].Settings.Thinker.Command != "":
		return s.Arms[0].mindName(), "Evidence about this program on these tasks."
	case s.Arms[0].Settings.Models.Main.Set():
		return s.Arms[0].mindName(), "Evidence about this model on these tasks."
	}
	return mind.Builtin{}.Name(), "The mind is rule-based, so this is a check of mechanisms, not evidence that an LLM learns."
}

func (o outcome) digest() [sha256.Size]byte {
	o.Paid, o.Tapes = payment{}, nil
	text, _ := json.Marshal(o) // it came from JSON, or has been through it
	return sha256.Sum256(text)
}

func (a *analysis) result(results *jobs.Results) *ablation.Ladder {
	l := &ablation.Ladder{
		Name: a.Setup.Name, Description: a.Setup.Description, Fiction: a.Setup.Fiction, Design: a.Design, Cluster: a.Cluster,
		Cells: a.Cells(), Reused: results.Reused, Failed: len(results.Errors), Notices: append([]string{}, a.Notices()...),
	}
	l.Mind, l.Label = a.mindName()
	l.Embedder = "none"
	if embedders := a.embedders(); len(embedders) > 0 {
		l.Embedder = fmt.Sprint(embedders[0].Models.Embedder)
		for _, other := range embedders[1:] {
			l.Embedder += " and " + other.Models.Embedder
		}
	}
	for i, arm := range a.Arms {
		l.Rungs = append(l.Rungs, ablation.Rung{Name: arm.Name, Changes: arm.Changes, Control: arm.Control, Silent: a.neverReplied(i)})
		if a.mindsDiffer() {
			l.Rungs[len(l.Rungs)-1].Mind = arm.mindName()
		}
	}
	sum := sha256.New()
	for n, o := range a.outcomes {
		rung := &l.Rungs[a.cell(n).arm]
		if rung.Cells++; o == nil {
			rung.Failed++
			fmt.Fprintln(sum, n, "failed")
			continue
		}
		rung.Calls, rung.Tokens = rung.Calls+o.Calls, rung.Tokens+o.Tokens
		rung.PaidTokens, rung.Cost = rung.PaidTokens+o.Paid.Tokens, rung.Cost+o.Paid.Cost
		fmt.Fprintln(sum, n, o.digest())
	}
	l.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	for _, use := range results.Spent.Tallies {
		l.Models = append(l.Models, ablation.Spending{Role: use.Role, Model: use.Model, Calls: use.Calls + use.Retries, Cached: use.Cached, Input: use.InputTokens, Output: use.OutputTokens, Cost: use.Cost})
	}
	l.Notices = append(l.Notices, results.Spent.Notices()...)

	tasks, metrics, all := a.columns()
	l.Tasks, l.Metrics = tasks, slices.DeleteFunc(metrics, func(m string) bool { return !a.compared(m) })
	l.Summary, l.Comparisons = a.summarise(all), a.compare(all)
	if a.locomo {
		l.Questions = locomo.Count(a.Conversations)
	}
	if first := slices.Index(a.outcomes, nil); first >= 0 {
		l.Notices = append(l.Notices, fmt.Sprintf("%d of %d cells failed, and have no score; their partners are left out of comparisons. The first is cell %d: %s", l.Failed, l.Cells, first, results.Errors[first]))
	}
	l.Notices = append(l.Notices, a.caveats(l)...)
	a.gatherMisses(l)
	return l
}

// caveats are what limits the conclusions.
func (a *analysis) caveats(l *ablation.Ladder) (notices []string) {
	verdict := func(v string) bool {
		return slices.ContainsFunc(l.Comparisons, func(c ablation.Comparison) bool { return c.Verdict == v && c.Task == ablation.AllTasks })
	}
	byQuestion := ""
	if a.locomo || a.has(questionsTask) {
		byQuestion = "; --set ladder.cluster=question takes the questions as the sample instead"
	}
	switch {
	case verdict(ablation.Identical):
		notices = append(notices, "the replicates are identical, so they are one observation and no confidence is drawn from them"+byQuestion)
	case verdict(ablation.TooFew):
		notices = append(notices, fmt.Sprintf("one %s gives no interval and no verdict%s", a.Cluster, byQuestion))
	case len(l.Comparisons) > 0 && l.Comparisons[0].Clusters < fewClusters:
		notices = append(notices, fmt.Sprintf("with only %d %ss, bootstrap intervals run narrow; the verdicts allow for that", l.Comparisons[0].Clusters, a.Cluster))
	}
	if a.has(questionsTask) && a.Cluster == "seed" && slices.ContainsFunc(l.Comparisons, func(c ablation.Comparison) bool { return c.P != nil }) {
		notices = append(notices, "every seed has the same questions, so the verdicts hold for just those, and allow only for the actor's own noise"+byQuestion)
	}
	for i := range l.Rungs {
		if l.Rungs[i].Silent {
			notices = append(notices, fmt.Sprintf("%s replied to no probe, so its score says nothing of its memory; if a model writes text and does not call reply, set mind.plain_replies=true, or mind.briefing=plain for a small one", a.Arms[i].Name))
		}
	}
	for _, k := range a.Contrasts {
		if len(k.Plus) == 1 && !k.Control && a.showSame(k.Plus[0], k.Minus[0]) {
			notices = append(notices, fmt.Sprintf("on every probe, %s showed the mind exactly what %s did", k.Rung, k.Against))
		}
	}
	return notices
}

// neverReplied reports whether an arm's model or program was expected to reply to probes, and said nothing to any.
func (a *analysis) neverReplied(arm int) (silent bool) {
	if s := &a.Arms[arm].Settings; !s.Thinker.ExpectReplies || s.Thinker.Command == "" && !s.Models.Main.Set() {
		return false
	}
	for n, o := range a.outcomes {
		if c := a.cell(n); c.arm == arm && o != nil && len(o.Tapes) > 0 && a.Tasks[c.task] != traceTask {
			if silent = true; slices.ContainsFunc(o.Items, func(it item) bool {
				return it.Answer != "" && it.Answer[0] != '\n' || len(it.Marks) > 0 && it.Marks[0].Value > 0
			}) {
				return false
			}
		}
	}
	return silent
}

func (a *analysis) showSame(arm, other int) bool {
	pairs := 0
	for n, o := range a.outcomes {
		c := a.cell(n)
		if c.arm != arm || o == nil || a.Tasks[c.task] == traceTask || a.locomo {
			continue
		}
		if partner := a.outcomes[a.number(cell{c.replicate, other, c.task})]; partner != nil {
			if pairs++; !slices.EqualFunc(o.Runs, partner.Runs, func(x, y fingerprint) bool { return x.Seen == y.Seen }) {
				return false
			}
		}
	}
	return pairs > 0
}

// gatherMisses lists the items that fell short, from the best rung down, since its misses say most.
func (a *analysis) gatherMisses(l *ablation.Ladder) {
	arms := make([]int, len(a.Arms))
	for i := range arms {
		arms[i] = i
	}
	mean := func(arm int) float64 {
		if len(l.Metrics) == 0 || a.Arms[arm].Control != "" {
			return -1
		}
		score, _ := l.Score(a.Arms[arm].Name, ablation.AllTasks, "all", l.Metrics[0])
		return score.Mean
	}
	slices.SortStableFunc(arms, func(x, y int) int { return cmp.Compare(mean(y), mean(x)) })
	for _, arm := range arms {
		for n := range a.Replicates * len(a.Tasks) {
			c := cell{n / len(a.Tasks), arm, n % len(a.Tasks)}
			o := a.outcomes[a.number(c)]
			for i := 0; o != nil && a.Tasks[c.task] != traceTask && i < len(o.Items); i++ {
				it := o.Items[i]
				if !it.fellShort() {
					continue
				} else if len(l.Misses) == mostMisses {
					l.MoreMisses++
					continue
				}
				if it = a.withKey(c, i, it); a.locomo {
					it.Shown = turnLines(&a.Conversations[c.replicate], it.Found)
				}
				l.Misses = append(l.Misses, ablation.Miss{
					Cell: a.number(c), Item: i, Rung: a.Arms[arm].Name, Task: it.Task,
					Question: it.Question, Expected: it.Expected, Answer: it.Answer, Score: it.Marks[0].Value, Shown: it.Shown,
				})
			}
		}
	}
}

// fellShort goes by an item's first mark.
func (i *item) fellShort() bool { return len(i.Marks) > 0 && i.Marks[0].Value < 1 }
