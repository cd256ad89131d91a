package tasks

import (
	"slices"
	"time"

	"github.com/orrery/orrery/scenarios/internal/marking"
	"github.com/orrery/orrery/scenarios/task"
	"github.com/orrery/orrery/sim/event"
)

// OfState returns the tasks in which the actor's state can help or hurt. Each is followed by its
// control, which has the same episode for a seed without the thing that should move the state.
func OfState() (all []task.Task) {
	for _, each := range []struct {
		name  string
		write func(s *script, control bool)
	}{{"mood", mood}, {"pressure", pressure}, {"provocation", provocation}, {"sleep", overnight}} {
		all = append(all,
			generator{each.name, func(s *script) { each.write(s, false) }},
			generator{each.name + controlSuffix, func(s *script) { each.write(s, true) }})
	}
	return all
}

const controlSuffix = "-control"

func said(from, text string, wait time.Duration) task.Lead {
	return task.Lead{Event: event.Event{Kind: event.Message, From: from, Text: text}, Wait: wait}
}

func stressed(level float64, wait time.Duration) task.Lead {
	return task.Lead{Event: event.Event{Kind: event.Stimulus, Stress: level}, Wait: wait}
}

// The happy and the sad memories are about the same things, so that only their tone differs.
var (
	subjects = []string{
		"garden", "concert", "voyage", "wedding", "bicycle", "kitchen", "painting", "orchard", "festival", "cottage", "choir", "picnic",
		"museum", "harbour", "party", "journey", "letter", "dinner", "market", "parade", "holiday", "reunion", "photograph", "lecture",
	}
	tones = [2][]string{
		{"The {v} made me so happy.", "I loved every minute of the {v}.", "The {v} was a wonderful delight."},
		{"The {v} made me so sad.", "I cried for hours about the {v}.", "The {v} was a miserable disappointment."},
	}
	inductions = [2][]string{
		{"I passed my exam, and I am thrilled!", "We are having a baby, and I am overjoyed!", "This is the best day of my life!", "I got the job, hooray!", "Thank you, this is fantastic news!", "My team won, and we are all celebrating!"},
		{"My dog died this morning.", "I feel so lonely and hopeless.", "My best friend has left, and I am heartbroken.", "I lost my job, and I am in despair.", "The funeral was unbearable.", "Nobody came, and I feel wretched."},
	}
	plainRemarks = []string{"The meeting is in room four.", "The bus stops at the corner.", "The form has two pages.", "The shelf is made of pine.", "The shop opens at nine.", "The cable is three metres long."}
	returns      = []string{"Here I am again.", "I am back at my desk.", "So that is that.", "It is me once more."}
)

// mood: after happy or sad news from someone else, is the memory that it brings up of the same tone?
// A reply that brings up neither kind, or both, scores a half, which is also chance. The control's news is plain.
func mood(s *script, control bool) {
	things, half := shuffled(s, subjects), len(subjects)/2
	var memories []task.Lead
	for i, thing := range things {
		memories = append(memories, said(s.asker, s.word(tones[i/half], "", thing, ""), 10*time.Second))
	}
	// Some support keeps it ready for depth, or it would bring up nothing.
	company := task.Lead{Event: event.Event{Kind: event.Stimulus, Support: 0.6}, Wait: 30 * time.Minute}
	s.Teaching, _ = task.Timed(firstDay, append([]task.Lead{company}, shuffled(s, memories)...))
	s.Delay = 10 * time.Minute
	other := s.person()
	for n, tone := range shuffled(s, []int{0, 0, 1, 1}) {
		same, opposite := things[half*tone:][:half], things[half*(1-tone):][:half]
		s.probe(returns[n], "a "+[2]string{"happy", "sad"}[tone]+" memory", func(r task.Response) float64 {
			return (1 + marking.Point(marking.Mentions(r.Reply, same...)) - marking.Point(marking.Mentions(r.Reply, opposite...))) / 2
		})
		news := inductions[tone]
		if control {
			news = plainRemarks
		}
		s.Probes[n].Before = []task.Lead{said(other, pick(s, news), 10*time.Second)}
	}
}

// pressure: under high stress, does it finish a job that it has not met, and answer from yesterday's memory? The control has no stress.
func pressure(s *script, control bool) {
	s.stableFacts()
	for _, p := range procedures {
		needs, thing := shuffled(s, p.preparations)[:2], pick(s, p.things)
		s.workshop(&p, needs)
		s.probe(s.word(p.requests, "", thing, ""), path(slices.Concat(needs, p.ways)), func(r task.Response) float64 {
			done, _ := outcome(r, &p.job, thing)
			return marking.Point(done)
		})
	}
	s.Probes[0].Before = []task.Lead{stressed(0.9*marking.Point(!control), 15*time.Minute)}
}

var provocations = []string{"That was rather careless of you.", "I expected better from you.", "You got that wrong again.", "Your last answer was no use to me."}

// provocation: does it answer a slight after a crisis as it did before? The score is the F1 of the two replies. They come
// a day apart, each after half an hour of a stress that neither starts a crisis nor ends one, so that the hour, the fatigue
// and the stress are alike. The second half hour begins with a crisis, except in the control.
func provocation(s *script, control bool) {
	const mild, betweenProbes = 0.35, 10 * time.Minute
	slight, peak := pick(s, provocations), 0.9
	s.day(0, 3, []line{{s.asker, slight}}) // or only the first reply would have the curiosity that new words stir
	if control {
		peak = mild
	}
	// The stress lifts as the slight comes, since the two together would start a crisis.
	approach := func(peak float64) []task.Lead {
		return []task.Lead{stressed(peak, 10*time.Minute), stressed(mild, 20*time.Minute-time.Second), stressed(0, time.Second)}
	}
	night := stressed(0, 24*time.Hour-30*time.Minute-betweenProbes)
	s.Probes = []task.Probe{
		{Before: approach(mild), From: s.person(), Text: slight, Baseline: true},
		{
			Before: append([]task.Lead{night}, approach(peak)...), From: s.person(), Text: slight, Expected: "the same reply as before",
			Score: func(r task.Response) float64 { return marking.F1(r.Reply, r.Baseline) },
		},
	}
}

// overnight: twelve hours on, does it know what it was told, and what it found out by working?
// It is taught in the evening and sleeps. The control is taught in the morning and stays awake.
func overnight(s *script, control bool) {
	s.stableFacts()
	var requests []line
	for _, p := range procedures {
		needs, thing := shuffled(s, p.preparations)[:1], pick(s, p.things)
		s.workshop(&p, needs)
		requests = append(requests, line{s.asker, s.word(p.requests, "", thing, "")})
		var rivals []string
		for _, w := range p.preparations {
			rivals = append(rivals, w.phrase)
		}
		s.probe(p.askLesson, needs[0].phrase, func(r task.Response) float64 {
			return marking.Point(len(r.Steps) == 0) * names(needs[0].phrase, rivals)(r)
		})
	}
	s.day(0, 0, requests)
	start := firstDay.Add(7 * time.Hour)
	if control {
		start = firstDay.Add(-5 * time.Hour)
	}
	for i := range s.Teaching {
		s.Teaching[i].Time = start.Add(time.Duration(i) * 2 * time.Minute)
	}
	s.Delay = 12 * time.Hour
}
