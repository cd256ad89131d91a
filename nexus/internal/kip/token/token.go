// Package token writes and reads cursors and snapshot tokens.
//
// A token is a position, never a permission: each use is authorised anew, and
// nothing in it reaches further than AS OF SEQ would. So a checksum against
// damage is all the seal that it needs, and it stays good across processes.
package token

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Family is the kind of command that a token belongs to.
type Family int64

// The families. Their numbers are part of the tokens.
const (
	Find Family = iota + 1
	List
	Search
	History
	Changes
	Snapshot
)

// Cursor is a position in one traversal of one snapshot.
type Cursor struct {
	Family  Family
	Subject uint64 // fingerprint of what is traversed
	Seq     int64  // the snapshot
	Now     int64  // the first page's present, in Unix nanoseconds
	From    int64  // where to resume, for a traversal that can seek
	Skip    int    // rows after From that earlier pages gave
	Last    uint32 // fingerprint of the last of those
}

const checksumBytes = 6

// Encode returns the token.
func (c Cursor) Encode() string {
	var data []byte
	for _, n := range []int64{int64(c.Family), int64(c.Subject), c.Seq, c.Now, c.From, int64(c.Skip), int64(c.Last)} {
		data = binary.AppendVarint(data, n)
	}
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(append(data, sum[:checksumBytes]...))
}

// Decode reads a token that must be of a family, and about a subject.
func Decode(text string, family Family, subject uint64) (Cursor, error) {
	data, _ := base64.RawURLEncoding.DecodeString(text) // what is not a token fails to encode back
	reader := bytes.NewReader(data)
	next := func() int64 {
		n, _ := binary.ReadVarint(reader)
		return n
	}
	c := Cursor{Family(next()), uint64(next()), next(), next(), next(), int(next()), uint32(next())}
	code := map[Family]kiperr.Code{Changes: kiperr.ChangeCursorInvalid, Snapshot: kiperr.HistoricalSnapshotUnavailable}[family]
	if code == "" {
		code = kiperr.CursorMismatch
	}
	switch {
	case c.Encode() != text || c.Skip < 0 || c.From < 0:
		return Cursor{}, kiperr.New(code, "%.40q is not a token of this engine", text).WithHint("pass it exactly as it was given")
	case c.Family != family:
		return Cursor{}, kiperr.New(kiperr.CursorTypeMismatch, "the token belongs to another family of commands")
	case c.Subject != subject:
		return Cursor{}, kiperr.New(code, "the token was given for another command, other parameters or another Space").
			WithHint("repeat the command that gave it, changing only LIMIT and CURSOR")
	}
	return c, nil
}

// Fingerprint tells apart values that encoding/json can write.
func Fingerprint(parts ...any) uint64 {
	data, err := json.Marshal(parts)
	if err != nil {
		panic(err)
	}
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}

// OfSpace returns the token of a family that stands for a Space at seq.
func OfSpace(family Family, space string, seq int64) string {
	return Cursor{Family: family, Subject: Fingerprint(space), Seq: seq}.Encode()
}

// SeqOf reads what OfSpace wrote.
func SeqOf(text string, family Family, space string) (int64, error) {
	c, err := Decode(text, family, Fingerprint(space))
	return c.Seq, err
}
