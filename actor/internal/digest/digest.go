// Package digest summarises a large collection at a fixed cost per change.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
)

// Sum adds up the SHA-256 hashes of a collection's members, modulo 2²⁵⁶. It
// depends on what the collection holds and not on how it came to hold it, so a
// checkpoint's copy can be checked against it. A member must include its own key.
type Sum [4]uint64

// Add takes a member in.
func (s *Sum) Add(member []byte) { s.combine(member, bits.Add64) }

// Remove takes a member out.
func (s *Sum) Remove(member []byte) { s.combine(member, bits.Sub64) }

func (s *Sum) combine(member []byte, op func(x, y, carry uint64) (uint64, uint64)) {
	hash := sha256.Sum256(member)
	var carry uint64
	for i := range s {
		s[i], carry = op(s[i], binary.LittleEndian.Uint64(hash[8*i:]), carry)
	}
}
