// Package digest summarises a large collection at a fixed cost per change.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/orrery/orrery/sim/world"
)

// Sum adds up the SHA-256 hashes of a collection's members, modulo 2²⁵⁶. It
// depends on what the collection holds and not on how it came to hold it, so a
// checkpoint's copy can be checked against it. A member must include its own key.
type Sum [4]uint64

// Running is the Sum of a collection that changes. It follows the changes only while it
// is being read: a run that seals no World, such as a sweep's, hashes nothing until asked.
// The zero value is ready for a collection with any members.
type Running[T any] struct {
	sum     Sum
	members int
	credit  int // changes that it will still follow unread; at zero, the sum is stale

	codec   world.Codec[T]
	member  T
	scratch []byte
}

// slack keeps a small collection's sum through a busy tick.
const slack = 256

// Add takes a member in.
func (r *Running[T]) Add(member T) {
	if r.follows() {
		r.members++
		r.combine(member, bits.Add64)
	}
}

// Remove takes a member out.
func (r *Running[T]) Remove(member T) {
	if r.follows() {
		r.members--
		r.combine(member, bits.Sub64)
	}
}

func (r *Running[T]) follows() bool {
	r.credit = max(0, r.credit-1)
	return r.credit > 0
}

// Sum returns the collection's sum. It reads the members only after more changes
// than there were members have gone unread, so the cost per change stays fixed.
func (r *Running[T]) Sum(members iter.Seq[T]) Sum {
	if r.credit == 0 {
		r.sum, r.members, r.codec = Sum{}, 0, world.NewCodec[T]()
		for member := range members {
			r.members++
			r.combine(member, bits.Add64)
		}
	}
	r.credit = r.members + slack
	return r.sum
}

func (r *Running[T]) combine(member T, op func(x, y, carry uint64) (uint64, uint64)) {
	r.member = member // the codec needs an address, and this one costs no allocation
	r.scratch = r.codec.Append(r.scratch[:0], &r.member)
	hash := sha256.Sum256(r.scratch)
	var carry uint64
	for i := range r.sum {
		r.sum[i], carry = op(r.sum[i], binary.LittleEndian.Uint64(hash[8*i:]), carry)
	}
}
