// Package content keeps a run's personal content, its texts and vectors, apart
// from the hash chain. The World knows an item by its handle, and the journal by
// a salted digest. So an item can be erased and the run still replays.
package content

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/sim/world"
)

// Kind says what an item is.
type Kind uint8

// The kinds of item.
const (
	Said    Kind = iota + 1 // an event's text
	Read                    // what the models made of its first source
	Word                    // a concept or a name; one item serves every mention
	Derived                 // a belief's sentence, a monologue
	Premise                 // a belief that the scenario gave
	Own                     // what a turn leaves: a thought, a call, a result, an item as shown, a summary
	Link                    // a turn of the context: handles, and no words
)

// Item is one piece of content.
type Item struct {
	Kind    Kind
	Sources []uint64 // the items that it quotes or was made from, and is erased with
	Erased  bool
	Digest  [sha256.Size]byte // of Salt and Payload, and all that is left of them after erasure
	Salt    [16]byte
	Payload
}

// Payload is the part of an item that erasure removes.
type Payload struct {
	Text, From string
	detail     string // its meaning depends on the item's type; see [Typed]
	Origin     pulse.Origin
	Reading
	Envelope
}

// Envelope says more about a text. One that is empty takes no bytes.
type Envelope struct {
	ID   string // the event's
	Form string
	Time int64 // nanoseconds since 1970
}

var noEnvelope = world.Marshal(Envelope{})

// trim takes an empty envelope off the end of the item's encoding.
func (i *Item) trim(encoded []byte) []byte {
	if i.Envelope == (Envelope{}) {
		return encoded[:len(encoded)-len(noEnvelope)]
	}
	return encoded
}

// encode returns an item's record, which is valid until the store's next use.
func (s *Store) encode(item *Item) []byte {
	s.plain = itemCodec.Append(s.plain[:0], item)
	if s.record = logfile.Begin(s.record[:0]); s.packed {
		s.record = pack(s.record, s.plain)
	} else {
		s.record = append(s.record, item.trim(s.plain)...)
	}
	logfile.End(s.record, 0)
	return s.record
}

func (s *Store) decode(body []byte) (item Item, err error) {
	if s.packed {
		if s.plain, err = unpack(s.plain[:0], body); err != nil {
			return item, err
		}
		return itemCodec.Decode(s.plain)
	}
	if item, err := itemCodec.Decode(slices.Concat(body, noEnvelope)); err == nil {
		return item, nil
	}
	return itemCodec.Decode(body)
}

var (
	itemCodec    = world.NewCodec[Item]()
	payloadCodec = world.NewCodec[Payload]()
)

func (s *Store) digest(item *Item) [sha256.Size]byte {
	s.plain = payloadCodec.Append(append(s.plain[:0], item.Salt[:]...), &item.Payload)
	return sha256.Sum256(item.trim(s.plain))
}

// Store holds items under handles that count from 1. It keeps them in a file, or
// in memory when it has none. It is not safe for concurrent use.
type Store struct {
	file  *os.File        // for reading
	log   *logfile.Writer // nil unless items can be added to the file
	fs    logfile.FS
	pages [][]Item // when there is no file; in pages, so that growing moves no item
	ends  []int64  // ends[h] is where item h's record ends; ends[0], the header's

	packed        bool // as the file's version has it
	plain, record []byte
	recent        []cached // by the remainder of a handle

	words    map[string]uint64
	unread   []uint64          // words that the index lists, and that are not yet among those
	readings map[uint64]uint64 // by source

	indexEnd  int64    // where the index ends,
	unindexed []listed // and the items that it lacks
}

// cached is an item of the file that has been used lately. A turn reads the same few again and again.
type cached struct {
	handle uint64
	Item
}

const cachedItems = 4096

func (s *Store) slot(handle uint64) *cached {
	if s.recent == nil {
		s.recent = make([]cached, cachedItems)
	}
	return &s.recent[handle%cachedItems]
}

const pageSize = 64

// InMemory returns an empty store with no file.
func InMemory() *Store {
	return &Store{ends: []int64{0}, words: map[string]uint64{}, readings: map[uint64]uint64{}}
}

// Len is the highest handle.
func (s *Store) Len() uint64 { return uint64(len(s.ends) - 1) }

// add stores a payload and returns its handle.
func (s *Store) add(kind Kind, payload Payload, sources ...uint64) (uint64, error) {
	item := Item{Kind: kind, Sources: sources, Payload: payload}
	if s.file != nil { // only a journal needs the digest
		rand.Read(item.Salt[:])
		item.Digest = s.digest(&item)
	}
	return s.Copy(&item)
}

// Copy stores another store's item as it is.
func (s *Store) Copy(item *Item) (uint64, error) {
	if s.file == nil {
		if s.Len()%pageSize == 0 {
			s.pages = append(s.pages, make([]Item, pageSize))
		}
		kept := &s.pages[s.Len()/pageSize][s.Len()%pageSize]
		*kept = *item
		kept.Sources = slices.Clip(slices.Clone(item.Sources))
		s.note(item, 0)
		return s.Len(), nil
	}
	if s.log == nil {
		return 0, errReadOnly
	}
	if err := s.log.Write(s.encode(item)); err != nil {
		return 0, err
	}
	s.note(item, s.log.End())
	kept := s.slot(s.Len())
	*kept = cached{s.Len(), *item}
	kept.Sources = slices.Clip(slices.Clone(item.Sources))
	return s.Len(), nil
}

func (s *Store) note(item *Item, end int64) {
	s.ends = append(s.ends, end)
	if s.file != nil {
		s.unindexed = append(s.unindexed, listing(item, end))
	}
	switch {
	case item.Erased:
	case item.Kind == Word:
		s.words[item.Text] = s.Len()
	case item.Kind == Read && len(item.Sources) > 0:
		s.readings[item.Sources[0]] = s.Len()
	}
}

// Get returns an item, whose slices are for reading. Handle 0 gives a blank one.
func (s *Store) Get(handle uint64) (Item, error) {
	if handle == 0 {
		return Item{}, nil
	}
	if handle > s.Len() {
		return Item{}, fmt.Errorf("the run's content has no item %d", handle)
	}
	if s.file == nil {
		return s.pages[(handle-1)/pageSize][(handle-1)%pageSize], nil
	}
	kept := s.slot(handle)
	if kept.handle == handle {
		return kept.Item, nil
	}
	start := s.ends[handle-1]
	s.record = append(s.record[:0], make([]byte, s.ends[handle]-start)...)
	if _, err := s.file.ReadAt(s.record, start); err != nil {
		return Item{}, err
	}
	body, ok := logfile.Body(s.record)
	if !ok {
		return Item{}, fmt.Errorf("%s: item %d, at byte %d, is %w: it fails its checksum", s.file.Name(), handle, start, logfile.ErrDamaged)
	}
	item, err := s.decode(body)
	if err == nil {
		*kept = cached{handle, item}
	}
	return item, err
}

// Word returns a word's handle, storing it with its source if it is new.
func (s *Store) Word(word string, source uint64) (uint64, error) {
	if err := s.readWords(); err != nil || s.words[word] != 0 {
		return s.words[word], err
	}
	return s.add(Word, Payload{Text: word}, source)
}

// Known returns a word's handle, or 0.
func (s *Store) Known(word string) uint64 {
	_ = s.readWords() // it can fail only in a store that is open for reading, and Get then reports the damage
	return s.words[word]
}

func (s *Store) readWords() error {
	for ; len(s.unread) > 0; s.unread = s.unread[1:] {
		item, err := s.Get(s.unread[0])
		if err != nil {
			return err
		}
		s.words[item.Text] = s.unread[0]
	}
	return nil
}

// ReadingOf returns the handle of an item's reading, or 0.
func (s *Store) ReadingOf(handle uint64) uint64 { return s.readings[handle] }
