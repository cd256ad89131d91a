package actor

import "slices"

// Memo is a line of the scratchpad. It is shown on every turn until it is done, and outlasts compression and sleep.
type Memo struct {
	Number   uint32 // from 1; set by the actor
	Content  uint64
	Due      int64 // zero for never
	Reminded bool
}

func (m *mindState) editNotes(add Memo, done uint32) {
	if done != 0 {
		m.Notes = slices.DeleteFunc(slices.Clone(m.Notes), func(n Memo) bool { return n.Number == done })
	}
	if add.Content != 0 {
		m.NoteLast++
		m.Notes = append(slices.Clip(m.Notes), Memo{Number: m.NoteLast, Content: add.Content, Due: add.Due})
	}
}

// nextReminder is when the next note comes due.
func (s *State) nextReminder() (at int64, ok bool) {
	for _, note := range s.mind.Notes {
		if note.Due != 0 && !note.Reminded && (!ok || note.Due < at) {
			at, ok = note.Due, true
		}
	}
	return at, ok && s.params().Mind.Enabled
}

func (s *State) reminderDue() bool {
	at, ok := s.nextReminder()
	return ok && at <= s.clock.Time
}

// remind returns the notes that have come due since the last turn.
func (s *State) remind() (due []uint64) {
	s.mind.Notes = slices.Clone(s.mind.Notes)
	for i := range s.mind.Notes {
		if note := &s.mind.Notes[i]; note.Due != 0 && !note.Reminded && note.Due <= s.clock.Time {
			note.Reminded, due = true, append(due, note.Content)
		}
	}
	return due
}
