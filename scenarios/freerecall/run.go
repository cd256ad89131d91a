package freerecall

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/scenarios/internal/stats"
)

// Rung is a model to fit. The parameters that Held names keep their values.
type Rung struct {
	Name    string
	Model   Model
	Held    []string
	Changes []string // for the report
	Against string   // the rung to compare it with, or empty
}

// Options say how rungs are run. Only Seed changes a result.
type Options struct {
	Seed    uint64 // of free recall and of shuffling
	Backend kernels.Backend
	Threads int       // zero for all cores
	Log     io.Writer // may be nil
}

// outcome is a rung's result, with each person's held-out transitions.
type outcome struct {
	study.RecallRung
	people      []stats.Cluster
	predictions []study.RecallPrediction
}

// Run fits and scores each rung, given an embedding of length 1 for each of the data's words.
func Run(ctx context.Context, d *Data, embeddings [][]float32, rungs []Rung, o Options) (*study.FreeRecall, error) {
	f, err := compileFunctions(o.Backend)
	if err != nil {
		return nil, err
	}
	outcomes := make([]*outcome, len(rungs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(o.Threads, runtime.GOMAXPROCS(0)))
	for i := range rungs {
		group.Go(func() (err error) {
			if outcomes[i], err = rungs[i].run(ctx, f, d, embeddings, o.Seed); err == nil && o.Log != nil {
				fmt.Fprintf(o.Log, "fitted %s\n", rungs[i].Name)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result := &study.FreeRecall{File: d.File, Subjects: len(d.Subjects), Lists: len(d.Lists), Notices: append([]string{}, d.Notes...)}
	_, scored := rungs[0].Model.Recall.split(d.Lists)
	people := make([]List, len(scored))
	for n, i := range scored {
		people[n] = d.Lists[i]
	}
	result.People = d.curves(people, embeddings)
	for i, own := range outcomes {
		if other := slices.IndexFunc(rungs, func(r Rung) bool { return r.Name == rungs[i].Against }); other >= 0 && rungs[i].Model.Recall.scoresAs(&rungs[other].Model.Recall) {
			own.compare(outcomes[other])
		}
		if own.Unsettled > 0 {
			result.Notices = append(result.Notices, fmt.Sprintf("%d fits of the rung %q stopped before they had settled", own.Unsettled, own.Name))
		}
		result.Rungs, result.Predictions = append(result.Rungs, own.RecallRung), append(result.Predictions, own.predictions...)
	}
	return result, nil
}

// scoresAs reports whether two protocols score the same recalls.
func (p *Params) scoresAs(q *Params) bool {
	return p.HoldOut == q.HoldOut && p.Shuffled == q.Shuffled && (p.PerPerson == q.PerPerson || !p.HoldOut)
}

func (o *outcome) compare(other *outcome) {
	var differences []stats.Cluster
	for i, own := range o.people {
		if own.Count > 0 {
			differences = append(differences, stats.Cluster{Sum: own.Sum - other.people[i].Sum, Count: own.Count})
		}
	}
	if len(differences) > 1 {
		o.Difference = &study.RecallDifference{Against: other.Name, Nats: stats.Mean(differences)}
		o.Difference.Low, o.Difference.High = stats.Interval(differences)
	}
}

// split returns the numbers of the lists to fit, and of those to score.
func (p *Params) split(lists []List) (fitted, scored []int) {
	nth := 0
	for i, list := range lists {
		if nth++; i == 0 || list.Subject != lists[i-1].Subject {
			nth = 0
		}
		second := list.Subject%2 == 1
		if p.PerPerson {
			second = nth%2 == 1
		}
		if !second || !p.HoldOut {
			fitted = append(fitted, i)
		}
		if second || !p.HoldOut {
			scored = append(scored, i)
		}
	}
	return fitted, scored
}

func shuffled(lists []List, seed uint64) []List {
	lists = slices.Clone(lists)
	for i := range lists {
		order := rand.New(rand.NewPCG(seed, uint64(i))).Perm(len(lists[i].Words))
		lists[i].Recalls = slices.Clone(lists[i].Recalls)
		for n, place := range lists[i].Recalls {
			if place != Unscored {
				lists[i].Recalls[n] = order[place]
			}
		}
	}
	return lists
}

// fitted is a model with its stopping rule.
type fitted struct {
	Model
	stop stopping
}

// pullToPooled is the weight of a normal prior, with a deviation of 1/2 in each logit, about the pooled fit.
// It applies to a person's own fit when that must predict lists that it has not seen.
const pullToPooled = 2

// fitPeople returns the model of each subject, and the pooled one.
func (r *Rung) fitPeople(ctx context.Context, f functions, lists []example, subjects int, o *outcome) (each []fitted, pooled Model) {
	fit := func(from Model, lists []example, pull float64) fitted {
		model, rested := from.fit(ctx, f, r.Held, lists, pull)
		o.Unsettled += int(oneIf(!rested))
		return fitted{model, fitStopping(ctx, lists)}
	}
	all := fit(r.Model.bestStart(ctx, f, r.Held, lists), lists, 0)
	for subject := range subjects {
		own := all
		if p := &r.Model.Recall; p.PerPerson {
			own = fit(all.Model, slices.DeleteFunc(slices.Clone(lists), func(e example) bool { return e.Subject != subject }), pullToPooled*oneIf(p.HoldOut))
		}
		each = append(each, own)
	}
	return each, all.Model
}

func (r *Rung) run(ctx context.Context, f functions, d *Data, embeddings [][]float32, seed uint64) (*outcome, error) {
	protocol, lists := &r.Model.Recall, d.Lists
	if protocol.Shuffled {
		lists = shuffled(lists, seed)
	}
	points, err := r.Model.place(d, embeddings)
	if err != nil {
		return nil, err
	}
	toFit, toScore := protocol.split(lists)
	examples := make([]example, len(toFit))
	for n, i := range toFit {
		examples[n] = example{&lists[i], points[i]}
	}
	o := &outcome{RecallRung: study.RecallRung{Name: r.Name, Changes: r.Changes, HeldOut: protocol.HoldOut, PerPerson: protocol.PerPerson}, people: make([]stats.Cluster, len(d.Subjects))}
	models, pooled := r.fitPeople(ctx, f, examples, len(d.Subjects), o)
	for _, k := range knobs {
		o.Parameters = append(o.Parameters, study.RecallParameter{Path: k.path, Value: *k.in(&pooled), Held: slices.Contains(r.Held, k.path)})
	}

	var free []List
	scoredPeople := map[int]bool{}
	for i := range lists {
		list, model := &lists[i], &models[lists[i].Subject]
		actor := model.recaller(f, len(list.Words))
		_, scored := slices.BinarySearch(toScore, i)
		o.add(d, list, actor.score(nil, points[i], list.Recalls), scored)
		if scored {
			o.PerPersonNats, scoredPeople[list.Subject] = o.PerPersonNats+model.stop.cost(list), true
			recalls := actor.recallFreely(points[i], model.stop, exact.NewStream(seed, fmt.Sprint("free recall ", i)))
			free = append(free, List{Subject: list.Subject, Words: list.Words, Recalls: recalls})
		}
	}
	if o.Transitions == 0 {
		return nil, fault.At(d.File, 0, 0, "the rung %q has no transition to score; the file needs two subjects or more (or two lists each, with recall.per_person) who recall two words in a row", r.Name)
	}
	o.Nats, o.Chance, o.PerPersonNats = stats.Mean(o.people), o.Chance/float64(o.Transitions), o.PerPersonNats/float64(len(scoredPeople))
	o.Curves = d.curves(free, embeddings)
	return o, ctx.Err()
}

// add notes the chances of one list's recalls, and counts them in the scores if the list is scored.
func (o *outcome) add(d *Data, list *List, chances []float64, scored bool) {
	left := len(list.Words)
	for n, p := range chances {
		if list.Recalls[n] == Unscored {
			continue
		}
		transition := n > 0 && list.Recalls[n-1] != Unscored && left > 1
		o.predictions = append(o.predictions, study.RecallPrediction{
			Rung: o.Name, Subject: d.Subjects[list.Subject], List: list.Name, Position: list.Positions[n],
			Probability: p, HeldOut: scored && o.HeldOut, Transition: transition,
		})
		if scored {
			o.PerPersonNats -= exact.Log(p)
		}
		if person := &o.people[list.Subject]; scored && transition {
			person.Sum, person.Count = person.Sum-exact.Log(p), person.Count+1
			o.Transitions, o.Chance = o.Transitions+1, o.Chance+exact.Log(float64(left))
		}
		left--
	}
}
