// Package gather collects the events of any number of files, whatever their
// formats, and keeps count of all that their readers assume or leave out.
package gather

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/survey"
	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/sensors/internal/spool"
	"github.com/orrery/orrery/sim/event"
)

const (
	maxYears   = 50
	maxSensors = 20_000
	maxTallies = 30 // notices with a count, for each source
)

// CutShort is what to Skip when a file ends within its last entry.
const CutShort = "a last row that is cut short, as in a file that is still being written"

// Settings are what the user said about the files.
type Settings struct {
	survey.Settings
	Conversation string
	Captions     bool
	Start        time.Time      // zero if none was named
	Where        []string       // conditions COLUMN=VALUE on a table's rows
	Pool         bool           // several people's ratings may become one actor's stimuli
	Backdated    string         // "pasted" or "message"; empty if the user has not said
	Failed       *regexp.Regexp // matches a failed tool's result; nil if the user has not said
}

// Sink takes events, and says in the end what became of the input.
type Sink struct {
	Settings
	Events *spool.Spool

	Count       int64
	Skipped     int64 // entries of the input that gave no event
	Sensors     map[string]bool
	First, Last time.Time
	Notices     []string

	Heeded map[string]bool // the conditions in Where that some table had a column for

	Conversations []string // all that were met
	Chosen        string   // the one that was read, if only one was

	kinds           [len(spool.Kinds)]int64
	firstAt, lastAt place
	horizon         int64 // the second up to which a later time is within the limits
	source
}

// source is the state of one path, which may hold many files.
type source struct {
	at place
	// Interleaved says that the source holds several streams, so that disorder is no news.
	Interleaved bool

	tallies []*tally
	latest  time.Time
	late    int
	lateAt  place
	local   cell.WallClock
}

type place struct {
	name string
	line int
	rows bool // line is a row's number
}

func (p place) fault(format string, args ...any) error {
	if p.rows && p.line > 0 {
		return fault.At(p.name, 0, 0, "row %d: %s", p.line, fmt.Sprintf(format, args...))
	}
	return fault.At(p.name, p.line, 0, format, args...)
}

type tally struct {
	what  string
	first place
	count int64
}

// New returns an empty Sink. Close its Events when done.
func New(settings Settings) *Sink {
	return &Sink{Settings: settings, Events: spool.New(spool.ChunkBytes), Sensors: map[string]bool{}, Heeded: map[string]bool{}}
}

// Enter names the file that is being read, and whether it has rows in place of lines.
func (s *Sink) Enter(name string, rows bool) { s.at = place{name: name, rows: rows} }

func (s *Sink) here(line int) place { return place{s.at.name, line, s.at.rows} }

// Fault blames a line of the current file, or all of it for 0.
func (s *Sink) Fault(line int, format string, args ...any) error {
	return s.here(line).fault(format, args...)
}

// Notice tells the user something about the current file.
func (s *Sink) Notice(line int, format string, args ...any) {
	s.Notices = append(s.Notices, s.Fault(line, format, args...).Error())
}

// Tally counts n things of a sort, for one notice that reads "what: count".
func (s *Sink) Tally(line, n int, what string) {
	if n == 0 {
		return
	}
	i := slices.IndexFunc(s.tallies, func(t *tally) bool { return t.what == what })
	if i < 0 && len(s.tallies) >= maxTallies {
		what = "yet other things that were left out or repaired"
		i = slices.IndexFunc(s.tallies, func(t *tally) bool { return t.what == what })
	}
	if i < 0 {
		i, s.tallies = len(s.tallies), append(s.tallies, &tally{what: what, first: s.here(line)})
	}
	s.tallies[i].count += int64(n)
}

// Skip counts an entry that gives no event.
func (s *Sink) Skip(line int, what string) {
	s.Skipped++
	s.Tally(line, 1, "skipped "+what)
}

// Add takes an event from a line of the current file. Its time keeps its offset from UTC.
// A time in UTC says nothing of where the speaker was, so it gets the offset of the user's zone.
func (s *Sink) Add(e *event.Event, line int) error {
	e.Time = cell.InZone(e.Time, s.Zone)
	if len(e.Text) > event.MaxText {
		return s.addInParts(*e, line)
	}
	// Most events only move the end on.
	if s.Count > 0 && !e.Time.Before(s.Last) && e.Time.Unix() < s.horizon {
		s.Last, s.latest, s.lastAt = e.Time, e.Time, s.here(line)
	} else if err := s.place(e.Time, line); err != nil {
		return err
	}
	kind := slices.Index(spool.Kinds[:], e.Kind)
	if kind < 0 {
		return s.Fault(line, "unknown kind %q", Clip(string(e.Kind)))
	}
	if err := e.Check(e.Time); err != nil {
		return s.Fault(line, "the event cannot be remembered: %v", err)
	}
	s.Count++
	s.kinds[kind]++
	if e.Kind == event.Sensor && !s.Sensors[e.Name] {
		if s.Sensors[strings.Clone(e.Name)] = true; len(s.Sensors) > maxSensors {
			return s.Fault(line, "there are over %d different sensor names, which is the limit; check which column holds the names", maxSensors)
		}
	}
	return s.Events.Add(e)
}

// addInParts splits a text that is too long for one memory, between words where it has any.
func (s *Sink) addInParts(e event.Event, line int) error {
	s.Tally(line, 1, "texts of over 256 KiB, which were split into several events")
	for rest, id, part := e.Text, e.ID, 1; rest != ""; part++ {
		e.Text = strings.ToValidUTF8(rest[:min(len(rest), event.MaxText)], "")
		if space := strings.LastIndexAny(e.Text, " \n"); len(e.Text) < len(rest) && space > 0 {
			e.Text = e.Text[:space+1]
		}
		if rest = rest[len(e.Text):]; part > 1 && id != "" {
			e.ID = id + "#" + strconv.Itoa(part)
		}
		if err := s.Add(&e, line); err != nil {
			return err
		}
	}
	return nil
}

// place checks a time against the others, and keeps the trace's ends.
func (s *Sink) place(at time.Time, line int) error {
	const maxSeconds = maxYears * 36525 * 864
	if want := CheckYear(at); want != "" {
		return s.Fault(line, "the time is %s; it must be %s", at.Format(time.DateTime), want)
	}
	if s.Count == 0 || at.Before(s.First) {
		s.First, s.firstAt, s.horizon = at, s.here(line), min(at.Unix()+maxSeconds, until2262)
	}
	if s.Count == 0 || at.After(s.Last) {
		s.Last, s.lastAt = at, s.here(line)
	}
	if s.Last.Unix()-s.First.Unix() > maxSeconds {
		other, when := s.firstAt, s.First
		if at.Equal(s.First) {
			other, when = s.lastAt, s.Last
		}
		return s.Fault(line, "a trace may span %d years, and %s is further than that from another event (%v); correct the one that is wrong",
			maxYears, at.Format(time.DateOnly), other.fault("%s", when.Format(time.DateOnly)))
	}
	if !at.Before(s.latest) {
		s.latest = at
	} else if s.late++; s.late == 1 {
		s.lateAt = s.here(line)
	}
	return nil
}

// Kinds counts the events of each kind that there is.
func (s *Sink) Kinds() map[event.Kind]int64 {
	counts := map[event.Kind]int64{}
	for i, count := range s.kinds {
		if count > 0 {
			counts[spool.Kinds[i]] = count
		}
	}
	return counts
}

const from1678, until2262 = -9214560000, 9214646400 // in seconds since 1970

// CheckYear keeps times within what int64 nanoseconds can count. If one is not,
// it returns what it must be.
func CheckYear(t time.Time) (want string) {
	if s := t.Unix(); s < from1678 || s >= until2262 {
		return "within the years 1678 to 2261"
	}
	return ""
}

// Leave ends a source, and turns its counts into notices.
func (s *Sink) Leave() {
	note := func(err error) { s.Notices = append(s.Notices, err.Error()) }
	for _, t := range s.tallies {
		if t.first.line == 0 || t.count == 1 {
			note(t.first.fault("%s: %d", t.what, t.count))
		} else {
			note(t.first.fault("%s: %d, the first here", t.what, t.count))
		}
	}
	if s.late > 0 && !s.Interleaved {
		note(s.lateAt.fault("%s out of order, the first here; events were sorted by time, and ties keep the file's order",
			wording.Subject(s.late, "event", "is", "are")))
	}
	s.source = source{}
}

// Wants notes one of a file's conversations, and reports whether to read it. The
// user may have picked one by its number or by any of its names.
func (s *Sink) Wants(names ...string) bool {
	number := strconv.Itoa(len(s.Conversations) + 1)
	names = append(slices.DeleteFunc(names, func(name string) bool { return name == "" }), number)
	s.Conversations = append(s.Conversations, names[0])
	s.Interleaved = s.Interleaved || len(s.Conversations) > 1
	if s.Conversation == "" {
		return true
	}
	if !slices.ContainsFunc(names, func(name string) bool { return cell.Fold(name) == cell.Fold(s.Conversation) }) {
		s.Tally(0, 1, "other conversations, which were not read")
		return false
	}
	s.Chosen = names[0]
	return true
}

// Clip shortens a user's value for a message.
func Clip(passage string) string { return text.Shorten(passage, 60) }
