package retrieve

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus/internal/dates"
)

// Turn is one observation to index.
type Turn struct {
	Speaker, Thread, Task string
	Time                  time.Time
	Text                  string
	Trace                 bool // it records an Experience and is no part of a conversation
}

// An Entry is a Turn made ready for an Index. Reading the text is most of the
// cost of indexing, so it is done once and the Entry is stored. It is a header,
// then the speaker, thread and task with their lengths, then the terms with a
// space after each.
type Entry []byte

// The header: time, the first period that the text names, own, and flags.
const headerSize = 8 + 4 + 4 + 1 + 1

// The flags of an Entry.
const (
	asks = 1 << iota
	dated
	trace
)

var (
	firstPerson  = text.SetOf("i i'm i've i'll i'd my me we we're we've our")
	secondPerson = text.SetOf("you you're you've you'll you'd your")
)

// An Analyzer makes Entries. It remembers the stems of the words that it has met.
type Analyzer map[string][]string

// Entry reads a turn.
func (a Analyzer) Entry(t Turn) Entry {
	e := make(Entry, headerSize, headerSize+len(t.Speaker)+len(t.Text)+8)
	for _, name := range []string{t.Speaker, t.Thread, t.Task} {
		e = append(binary.AppendUvarint(e, uint64(len(name))), name...)
	}
	ws := text.Split(t.Text)
	var flags byte
	mine, yours := 0, 0
	for i, w := range ws {
		switch {
		case firstPerson[w.Text]:
			mine++
		case secondPerson[w.Text]:
			yours++
		case w.Text == "?":
			flags |= asks
		case w.Text == "for":
			if _, _, end := dates.Length(ws, i+1); end > i+1 {
				flags |= dated
			}
		}
		terms, known := a[w.Text]
		if !known {
			terms = text.Stems(w.Text)
			a[w.Text] = terms
		}
		for _, term := range terms {
			e = append(append(e, term...), ' ')
			if addresses(ws, i) {
				e = append(append(e, addressed+term...), ' ')
			}
		}
	}
	if t.Trace {
		flags |= trace
	}
	binary.LittleEndian.PutUint64(e, uint64(t.Time.Unix()))
	if found := dates.FindAll(ws, t.Time); len(found) > 0 {
		flags |= dated
		binary.LittleEndian.PutUint32(e[8:], uint32(day(found[0].From)))
		binary.LittleEndian.PutUint32(e[12:], uint32(day(found[0].Until.Add(-1))+1))
	}
	e[16], e[17] = uint8(255*(2*mine+1)/(2*(mine+yours+1))), flags
	return e
}

func day(t time.Time) int32 { return int32(math.Floor(float64(t.Unix()) / 86400)) }

var errDamaged = errors.New("an entry of the recall index is damaged")

// decode returns the header as a turn and its gist, the speaker, thread and task, and the terms.
func (e Entry) decode() (t turn, g turnSummary, names [3][]byte, terms []byte, err error) {
	if len(e) < headerSize {
		return t, g, names, nil, errDamaged
	}
	t = turn{
		at: int64(binary.LittleEndian.Uint64(e)), fromDay: int32(binary.LittleEndian.Uint32(e[8:])),
		untilDay: int32(binary.LittleEndian.Uint32(e[12:])), own: e[16],
		asks: e[17]&asks != 0, dated: e[17]&dated != 0,
	}
	if g.kinds = saidTurn; e[17]&trace != 0 {
		g.kinds = traceTurn
	}
	terms = e[headerSize:]
	for i := range names {
		length, size := binary.Uvarint(terms)
		if size <= 0 || length > uint64(len(terms)-size) {
			return t, g, names, nil, errDamaged
		}
		names[i], terms = terms[size:size+int(length)], terms[size+int(length):]
	}
	g.length = uint16(min(bytes.Count(terms, []byte{' '}), math.MaxUint16))
	return t, g, names, terms, nil
}
