// Package exchanges pairs what an actor said in two runs by the message that it followed.
package exchanges

import (
	"cmp"
	"strings"
)

// Exchange is something that was said to the actor, and all that it said before the next such thing.
type Exchange struct {
	Time    int64    `json:"-"` // nanoseconds since 1970
	From    string   `json:"from"`
	Text    string   `json:"text"`
	Replies []string `json:"-"`
}

// Difference is a message that two runs answered differently.
type Difference struct {
	Exchange
	Said [2]string `json:"said"`
}

// Differ returns the differences, in the first run's order, and counts the messages that both runs heard.
func Differ(first, second []Exchange) (differences []Difference, shared int64) {
	type message struct {
		time       int64
		from, text string
	}
	others := map[message][]string{} // the same words may come twice at one time
	for _, e := range second {
		key := message{e.Time, e.From, e.Text}
		others[key] = append(others[key], e.said())
	}
	for _, e := range first {
		key := message{e.Time, e.From, e.Text}
		other := others[key]
		if len(other) == 0 {
			continue
		}
		if shared, others[key] = shared+1, other[1:]; other[0] != e.said() {
			differences = append(differences, Difference{e, [2]string{e.said(), other[0]}})
		}
	}
	return differences, shared
}

func (e *Exchange) said() string { return cmp.Or(strings.Join(e.Replies, "\n"), "(no reply)") }
