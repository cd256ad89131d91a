package sim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/prose"
)

// ReportFile is the report's name in a run's folder.
const ReportFile = "report.html"

// Erasure is what [Erase] did.
type Erasure struct {
	Texts []string // all that was erased, so that caches elsewhere can follow
	// Keys name the erased thoughts and results of the actor's own that its Nexus may hold too.
	Keys []string
	// Remaining names the copies that it cannot reach.
	Remaining []string
}

// Erase removes texts from every file of a run but its Nexus, along with their
// vectors and all that was made from them or quotes them. The keys are those of
// their observations in that Nexus. The run still replays.
//
// It deletes the report, which can be drawn again. If it is cut short, call it again.
func Erase(dir string, keys []string) (*Erasure, error) {
	a, err := openArchive(dir, 0)
	if err != nil {
		return nil, err
	}
	defer a.close()
	unlock, err := lock(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()

	s, err := planErasing(a.contents, keys)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(dir, ReportFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	gone, err := a.contents.Erase(s.dooms)
	if err != nil {
		return nil, err
	}

	erasure, m := &Erasure{Keys: ownKeys(gone), Remaining: s.remaining(a.manifest)}, a.manifest
	for _, item := range gone {
		if item.Text != "" {
			erasure.Texts = append(erasure.Texts, item.Text)
		}
	}
	slices.Sort(erasure.Texts)
	m.Setup.Premises = slices.DeleteFunc(m.Setup.Premises, func(premise string) bool { return slices.Contains(erasure.Texts, premise) })
	return erasure, errors.Join(m.write(dir), blankTables(filepath.Join(dir, TraceDir), gone))
}

// erasing is what is known about a run's texts before any is erased.
type erasing struct {
	named        map[uint64]bool
	erased, kept []string // speakers and texts, spaced
	repeats      int      // other events that hold an erased text whole
}

func planErasing(contents *content.Store, keys []string) (*erasing, error) {
	s := &erasing{named: map[uint64]bool{}}
	var texts []string
	for _, key := range keys {
		item, err := contents.Get(min(handleOf(key), contents.Len()))
		if err != nil {
			return nil, err
		}
		if handleOf(key) > contents.Len() || !slices.Contains([]content.Kind{content.Said, content.Premise, content.Derived, content.Own}, item.Kind) {
			return nil, fault.Errorf("the run has no text with the key %q; a key is %sN, with N from the column content of its events", key, keyPrefix)
		}
		if s.named[handleOf(key)] = true; item.Text != "" {
			texts = append(texts, item.Text)
			s.erased = append(s.erased, prose.Spaced(item.From+" "+item.Text))
		}
	}
	for handle := uint64(1); handle <= contents.Len(); handle++ {
		item, err := contents.Get(handle)
		if err != nil {
			return nil, err
		}
		if (item.Kind == content.Said || item.Kind == content.Premise) && !s.named[handle] {
			s.kept = append(s.kept, prose.Spaced(speaker(&item)+" "+item.Text))
			if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(item.Text, text) }) {
				s.repeats++
			}
		}
	}
	return s, s.spread(contents)
}

// dooms spares a word that a remaining text also has.
func (s *erasing) dooms(handle uint64, item *content.Item) bool {
	if item.Kind != content.Word {
		return s.named[handle]
	}
	word := prose.Spaced(item.Text)
	has := func(text string) bool { return strings.Contains(text, word) }
	return (s.named[item.Sources[0]] || slices.ContainsFunc(s.erased, has)) && !slices.ContainsFunc(s.kept, has)
}

func (s *erasing) remaining(m *Manifest) []string {
	copies := []string{"the scenario and trace that the run was made from, and any fork or copy of it"}
	if m.Parent != nil {
		copies = append(copies, "its parent, "+m.Parent.Run)
	}
	if slices.ContainsFunc(m.Setup.Sensors, func(sensor Sensor) bool {
		return slices.Contains(s.erased, prose.Spaced(sensor.Text)) || slices.Contains(s.erased, prose.Spaced(sensor.Otherwise))
	}) {
		copies = append(copies, "the sensor's mapping in "+manifestFile+", which forks need")
	}
	if s.repeats > 0 {
		copies = append(copies, fmt.Sprintf("%d other events of the run, which say the same and have receipts of their own", s.repeats))
	}
	return copies
}

// blankTables rewrites the tables that hold text. After a crash they may be
// half written, and are then deleted, to be derived again.
func blankTables(dir string, gone map[uint64]content.Item) error {
	if _, err := os.Stat(filepath.Join(dir, trace.TicksFile)); errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(dir)
	}
	blank := func(handle int64, text *string) bool {
		if _, erased := gone[uint64(handle)]; erased {
			*text = ""
			return true
		}
		return false
	}
	erasedAt := map[int64]bool{}
	return errors.Join(
		blankTurns(dir, blank),
		trace.Rewrite(filepath.Join(dir, trace.EventsFile), func(e *trace.Event) bool {
			if blank(e.Content, &e.Text) {
				e.From, e.Args, e.Vector, e.Stress, e.Support, e.Erased = "", "", nil, nil, nil, true
				erasedAt[e.Tick] = true
			}
			return true
		}),
		trace.Rewrite(filepath.Join(dir, trace.BeliefsFile), func(b *trace.Belief) bool {
			if blank(b.Content, &b.Text); erasedAt[b.EvidenceTick] {
				b.Actor = ""
			}
			return true
		}),
		blankLearning(filepath.Join(dir, trace.LearningFile), gone),
		trace.Rewrite(filepath.Join(dir, trace.PointsFile), func(p *trace.Point) bool { blank(p.Content, &p.Text); return true }),
		trace.Rewrite(filepath.Join(dir, trace.MonologuesFile), func(m *trace.Monologue) bool { blank(m.Content, &m.Text); return true }),
	)
}
