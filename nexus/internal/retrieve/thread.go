package retrieve

import "time"

// Turns further apart than this belong to different conversations.
const episodeGap = 30 * time.Minute

func (t *turn) chain() [2]int32 { return [2]int32{t.thread, t.task} }

func (t *turn) continues(before *turn) bool {
	gap := t.at - before.at
	return max(gap, -gap) <= int64(episodeGap/time.Second)
}

// link puts the newest turn at the end of its thread.
func (x *Index) link(i int32) {
	t := &x.turns[i]
	if tail, ok := x.tails[t.chain()]; ok && tail >= 0 {
		before := &x.turns[tail]
		t.previous = tail
		before.next = i
		if t.continues(before) {
			t.episode = before.episode
		}
	}
	x.tails[t.chain()] = i
}

// unlink leaves a thread as if it had never held a turn, which is how the next
// process will load it. That can part a conversation, or join two.
func (x *Index) unlink(i int32) {
	t := &x.turns[i]
	if t.next < 0 {
		x.tails[t.chain()] = t.previous
	} else {
		x.turns[t.next].previous = t.previous
	}
	if t.previous < 0 {
		return
	}
	before := &x.turns[t.previous]
	if before.next = t.next; t.next < 0 {
		return
	}
	old, episode := x.turns[t.next].episode, t.next
	if x.turns[t.next].continues(before) {
		episode = before.episode
	} else if old != before.episode {
		return
	}
	for j := t.next; j >= 0 && episode != old && x.turns[j].episode == old; j = x.turns[j].next {
		x.turns[j].episode = episode
	}
}

// window returns an eligible turn between the two before it and the two after it
// in its conversation, with -1 for none.
func (s *search) window(i int32) [5]int32 {
	w, episode := [5]int32{-1, -1, i, -1, -1}, s.turns[i].episode
	for k, j := 1, s.turns[i].previous; k >= 0 && j >= 0 && s.turns[j].episode == episode; k, j = k-1, s.turns[j].previous {
		w[k] = j
	}
	for k, j := 3, s.turns[i].next; k < len(w) && j >= 0 && j < s.end && s.turns[j].episode == episode; k, j = k+1, s.turns[j].next {
		w[k] = j
	}
	return w
}

// Sequel returns the next turns of a turn's speaker in its thread, at most n, among the dozen that follow it by a commit.
func (x *Index) Sequel(ref, asOf int64, n int) (refs []int64) {
	i, found := x.find(ref)
	if !found {
		return nil
	}
	next := x.turns[i].next
	for passed := 0; passed < 12 && next >= 0 && x.turns[next].seq <= asOf && len(refs) < n; passed++ {
		if x.turns[next].speaker == x.turns[i].speaker {
			refs = append(refs, x.turns[next].ref)
		}
		next = x.turns[next].next
	}
	return refs
}

// Next returns the turn that follows one in its conversation, or zero if there is none by a commit.
func (x *Index) Next(ref, asOf int64) int64 {
	i, found := x.find(ref)
	if !found || x.turns[i].next < 0 {
		return 0
	}
	if next := &x.turns[x.turns[i].next]; next.seq <= asOf && next.episode == x.turns[i].episode {
		return next.ref
	}
	return 0
}
