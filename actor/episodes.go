package actor

import (
	"slices"

	"github.com/orrery/orrery/sim/world"
)

// Episode is a request and the tool calls made for it. It succeeded if the last of them did.
type Episode struct {
	Request uint64 // zero if the calls came unasked
	Steps   []Act
	Last    int64 // the time of its latest part
	Own     bool  // the actor made the latest call itself
}

// EpisodeRequest asks the Host to keep an episode as an Experience.
type EpisodeRequest struct {
	Episode
	Time int64
	// Repeats holds the last calls of the earlier episodes that make a workflow with this one.
	Repeats []uint64
}

// routine is an episode that succeeded.
type routine struct {
	Tools []uint64 // of its calls that did
	Last  uint64   // the handle of its last call
	Time  int64
}

const (
	maxSteps    = 32 // a longer episode is cut in two
	maxRoutines = 32
)

// follow adds a request or a call to the episodes.
func follow(d *draft, act Act, own bool) {
	s := &d.State
	l, now := &s.learning, s.clock.Time
	if act.Tool == 0 {
		closeEpisode(d)
		l.Episode = Episode{Request: act.Content, Last: now}
		return
	}
	if slices.Contains(l.OwnSteps, act.Content) {
		return
	}
	if s.episodeLapsed() || l.Episode.restartedBy(act) {
		closeEpisode(d)
	} else if request := l.Episode.Request; len(l.Episode.Steps) == maxSteps {
		closeEpisode(d)
		l.Episode.Request = request
	}
	learnFromCall(d, act)
	l.Episode.Steps, l.Episode.Last, l.Episode.Own = push(l.Episode.Steps, act, maxSteps), now, own
	if own {
		l.OwnSteps = push(l.OwnSteps, act.Content, maxSteps)
	}
}

// restartedBy reports whether a call begins the same work again. With no request to tell, its first tool does.
func (e *Episode) restartedBy(act Act) bool {
	return e.Request == 0 && len(e.Steps) > 0 && e.Steps[0].Tool == act.Tool && !slices.ContainsFunc(e.Steps, failed)
}

func failed(act Act) bool { return act.Fault != 0 }

func (s *State) episodeLapsed() bool {
	return s.clock.since(s.learning.Episode.Last) > s.params().Hooks.EpisodeGap
}

// closeIfOver is for a pulse in which the actor made no call.
func closeIfOver(d *draft) {
	if s := &d.State; len(s.learning.Episode.Steps) > 0 && (s.learning.Episode.Own || s.episodeLapsed()) {
		closeEpisode(d)
	}
}

// Experienced reports whether the Nexus has been given an episode.
func (s *State) Experienced() bool { return s.learning.Experienced }

func closeEpisode(d *draft) {
	s, p := &d.State, d.State.params()
	request := EpisodeRequest{Episode: s.learning.Episode, Time: s.clock.Time}
	s.learning.Episode = Episode{}
	if len(request.Steps) == 0 || !p.Memory.Enabled || !p.Memory.Experiences && !p.Memory.Skills {
		return
	}
	s.learning.Experienced = true
	if p.Hooks.Workflow && p.Memory.Skills && !failed(request.Steps[len(request.Steps)-1]) {
		request.Repeats = s.detectWorkflow(&request.Episode)
	}
	d.Declare(world.Effect{Kind: EffectExperience, Request: world.Marshal(request), Then: ReceiveBeliefs, Else: NoteFailure})
}

// detectWorkflow is Helix's workflow detector. It returns the earlier episodes
// with the same successful calls, once there are enough.
func (s *State) detectWorkflow(e *Episode) (repeats []uint64) {
	p, l := &s.params().Hooks, &s.learning
	now := routine{Last: e.Steps[len(e.Steps)-1].Content, Time: e.Last}
	for _, step := range without(e.Steps, failed) {
		now.Tools = append(now.Tools, step.Tool)
	}
	same := func(r routine) bool { return slices.Equal(r.Tools, now.Tools) }
	l.Routines = without(l.Routines, func(r routine) bool { return float64(now.Time-r.Time)/1e9 > p.Window })
	for _, r := range l.Routines {
		if same(r) {
			repeats = append(repeats, r.Last)
		}
	}
	if int64(len(repeats))+1 < p.Repeats {
		l.Routines = push(l.Routines, now, maxRoutines)
		return nil
	}
	l.Routines = without(l.Routines, same)
	return repeats
}
