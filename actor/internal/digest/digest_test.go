package digest

import (
	"slices"
	"testing"
)

func TestASumIsTheSameHoweverSeldomItIsRead(t *testing.T) {
	for _, every := range []uint64{1, 7, slack / 2, slack, 3 * slack} {
		var running Running[uint64]
		var members []uint64
		for n := range uint64(4 * slack) {
			running.Add(n)
			if members = append(members, n); n%3 == 2 {
				running.Remove(members[0])
				members = members[1:]
			}
			if n%every == 0 && running.Sum(slices.Values(members)) != new(Running[uint64]).Sum(slices.Values(members)) {
				t.Fatalf("read every %d steps, the sum after %d is not that of the members", every, n)
			}
		}
	}
}

func TestASumThatIsReadOftenNeverRereadsTheMembers(t *testing.T) {
	var running Running[uint64]
	last := running.Sum(slices.Values([]uint64{}))
	for n := range uint64(4 * slack) {
		running.Add(n)
		sum := running.Sum(func(func(uint64) bool) { t.Fatalf("the members were read after %d changes", n) })
		if sum == last {
			t.Fatalf("member %d left the sum as it was", n)
		}
		last = sum
	}
}
