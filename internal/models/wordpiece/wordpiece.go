// Package wordpiece is uncased BERT's tokenizer. Its ids equal those of Hugging
// Face's tokenizers library.
package wordpiece

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A word of more characters than this is one unknown token.
const longestWord = 100

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	Open, Close int32 // [CLS] and [SEP], which the model wants around a text

	unknown   int32
	special   map[string]int32
	starts    map[string]int32 // pieces that begin a word
	inner     map[string]int32 // pieces that go on with one, without their ##
	continues []bool           // by id
	longest   int              // bytes in the longest piece
}

// New reads a vocab.txt: one piece a line, whose id is its line's number from 0.
func New(vocabulary string) (*Tokenizer, error) {
	t := &Tokenizer{special: map[string]int32{}, starts: make(map[string]int32, 1<<15), inner: map[string]int32{}}
	for line := range strings.Lines(vocabulary) {
		id := int32(len(t.continues))
		piece, inner := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "##")
		if inner {
			t.inner[piece] = id
		} else {
			t.starts[piece] = id
		}
		t.continues = append(t.continues, inner)
		t.longest = max(t.longest, len(piece))
	}
	for _, name := range []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"} {
		id, ok := t.starts[name]
		if !ok {
			return nil, fmt.Errorf("the vocabulary has no %s", name)
		}
		t.special[name] = id
	}
	t.unknown, t.Open, t.Close = t.special["[UNK]"], t.special["[CLS]"], t.special["[SEP]"]
	return t, nil
}

// Continues reports whether a token is the inside or end of a word.
func (t *Tokenizer) Continues(id int32) bool { return t.continues[id] }

// Encode returns the ids of all of text, without Open and Close.
func (t *Tokenizer) Encode(text string) []int32 {
	ids := make([]int32, 0, len(text)/4+1)
	for text != "" {
		plain, special, rest := t.cutSpecial(text)
		for word := range words(normalize(plain)) {
			ids = t.appendWord(ids, word)
		}
		if special != "" {
			ids = append(ids, t.special[special])
		}
		text = rest
	}
	return ids
}

// cutSpecial cuts text around the first special token that is spelled out in
// it. Hugging Face reads those as the tokens themselves.
func (t *Tokenizer) cutSpecial(text string) (before, special, after string) {
	for i := range len(text) {
		if text[i] != '[' {
			continue
		}
		for name := range t.special { // at most one matches
			if strings.HasPrefix(text[i:], name) {
				return text[:i], name, text[i+len(name):]
			}
		}
	}
	return text, "", ""
}

// appendWord takes the longest piece that fits, again and again.
func (t *Tokenizer) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > longestWord {
		return append(ids, t.unknown)
	}
	before := len(ids)
	for pieces := t.starts; word != ""; pieces = t.inner {
		end := min(len(word), t.longest)
		for ; end > 0; end-- {
			if id, ok := pieces[word[:end]]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], t.unknown)
		}
		word = word[end:]
	}
	return ids
}
