// Package unigram cuts text into the likeliest pieces of a SentencePiece unigram vocabulary, as XLM-R's tokenizer does.
package unigram

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	wordStart = "▁"
	// An unknown character scores this much less than the rarest piece.
	unknownPenalty = 10
	// The first pieces are <s>, <pad>, </s> and <unk>, which no text may spell.
	reserved = 4
)

// The ids that a model wants around a text.
const (
	Open  = 0
	Close = 2
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	ids       map[string]int32
	scores    []float64 // by id, as is the next
	continues []bool
	unknown   int32
	longest   int // bytes in the longest piece
}

// New reads a tokenizer.json of Hugging Face's.
func New(data []byte) (*Tokenizer, error) {
	var file struct {
		Model struct {
			Unknown int32    `json:"unk_id"`
			Vocab   [][2]any `json:"vocab"`
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("reading a unigram vocabulary: %w", err)
	}
	if len(file.Model.Vocab) <= reserved {
		return nil, errors.New("the unigram vocabulary is empty")
	}
	t := &Tokenizer{ids: make(map[string]int32, len(file.Model.Vocab)), unknown: file.Model.Unknown}
	for id, entry := range file.Model.Vocab {
		piece, _ := entry[0].(string)
		score, _ := entry[1].(float64)
		if id >= reserved {
			t.ids[piece] = int32(id)
		}
		t.scores, t.continues = append(t.scores, score), append(t.continues, !strings.HasPrefix(piece, wordStart))
		t.longest = max(t.longest, len(piece))
	}
	t.scores[t.unknown] = slices.Min(t.scores) - unknownPenalty
	return t, nil
}

// Continues reports whether a piece goes on with a word.
func (t *Tokenizer) Continues(id int32) bool { return t.continues[id] }

// Encode returns the ids of a text's pieces, without Open and Close.
func (t *Tokenizer) Encode(text string) (ids []int32) {
	for word := range strings.FieldsSeq(norm.NFKC.String(strings.Map(tidy, text))) {
		ids = append(ids, t.pieces(wordStart+word)...)
	}
	return ids
}

// tidy drops control characters and turns invisible ones into spaces, as SentencePiece does before NFKC.
func tidy(r rune) rune {
	switch {
	case strings.ContainsRune("\t\n\f\r\u200b\u200c\u200d\u200e\u200f\u2581\ufeff\ufffd", r):
		return ' '
	case r > 0 && r < ' ', r == 0x7f, r == 0x8f, r == 0x9f:
		return -1
	}
	return r
}

// pieces finds the best way to cut a word, by dynamic programming over its bytes.
func (t *Tokenizer) pieces(word string) (ids []int32) {
	type way struct {
		score float64
		from  int
		id    int32
	}
	best := slices.Repeat([]way{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	for from := range word {
		_, first := utf8.DecodeRuneInString(word[from:])
		for to := from + first; to <= min(len(word), from+t.longest); to++ {
			id, known := t.ids[word[from:to]]
			if !known && to == from+first {
				id, known = t.unknown, true
			}
			if score := best[from].score + t.scores[id]; known && score > best[to].score {
				best[to] = way{score, from, id}
			}
		}
	}
	for to := len(word); to > 0; to = best[to].from {
		if id := best[to].id; id != t.unknown || len(ids) == 0 || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids)
	return ids
}
