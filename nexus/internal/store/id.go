package store

import (
	"strconv"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Kind is one of the five kinds of element.
type Kind uint8

// The kinds of element.
const (
	Concept Kind = iota + 1
	Proposition
	Assertion
	Evidence
	Activity
)

const kindLetters = "?CPAEX"

// String is the kind's name in kip://core, such as "Concept".
func (k Kind) String() string {
	if k < Concept || k > Activity {
		return "element"
	}
	return [...]string{"Concept", "Proposition", "Assertion", "Evidence", "Activity"}[k-1]
}

// ID names an element: a kind and a counter, written "C-1". The zero ID names
// none. IDs sort by kind, then by age.
type ID int64

const counterBits = 40

// first is the ID just below those of a kind.
func (k Kind) first() ID { return ID(k) << counterBits }

// Kind is the kind of the element that id names.
func (id ID) Kind() Kind { return Kind(id >> counterBits) }

func (id ID) String() string { return string(id.appendTo(nil)) }

func (id ID) appendTo(b []byte) []byte {
	if id.Kind() < Concept || id.Kind() > Activity {
		return b
	}
	return strconv.AppendInt(append(b, kindLetters[id.Kind()], '-'), int64(id-id.Kind().first()), 10)
}

// ParseID reads an ID such as "A-12".
func ParseID(text string) (ID, error) {
	if len(text) > 2 && text[1] == '-' && (text[2] != '0' || len(text) == 3) {
		kind := strings.IndexByte(kindLetters, text[0])
		if n, err := strconv.ParseUint(text[2:], 10, counterBits); kind > 0 && err == nil {
			return Kind(kind).first() + ID(n), nil
		}
	}
	return 0, kiperr.New(kiperr.InvalidIdentifier, "%.40q is not an element id", text).WithHint(`ids look like "C-1" or "A-12"`)
}

// MarshalText writes the ID as String does.
func (id ID) MarshalText() ([]byte, error) { return id.appendTo(make([]byte, 0, 16)), nil }

// UnmarshalText reads what MarshalText wrote.
func (id *ID) UnmarshalText(text []byte) (err error) {
	if *id = 0; len(text) > 0 {
		*id, err = ParseID(string(text))
	}
	return err
}
