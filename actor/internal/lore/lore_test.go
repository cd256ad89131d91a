package lore

import (
	"fmt"
	"testing"
)

func TestBeliefsShownTogetherWireAndAnEverPresentOneDoesNotJoinThem(t *testing.T) {
	w := NewTable[float64](nil)
	for round := range 3 {
		if got := Clusters(w); got != nil {
			t.Fatalf("after %d showings: %v", round, got)
		}
		for _, shown := range [][]uint64{{1, 2, 3, 99}, {4, 5, 6, 99}, {7, 8, 99}} {
			Wire(w, shown)
		}
	}
	if got := fmt.Sprint(Clusters(w)); got != "[[1 2 3] [4 5 6]]" {
		t.Errorf("the clusters are %s", got)
	}
	if NewTable(w.Rows()).Digest() != w.Digest() {
		t.Error("the digest depends on how the table came about")
	}
	if Fade(w); Clusters(w) != nil || fmt.Sprintf("%.6f", w.Get(Key{1, 2})) != "2.850000" {
		t.Errorf("after a night, a count of 3 is %v", w.Get(Key{1, 2}))
	}
	for range 60 {
		Fade(w)
	}
	if w.Len() != 0 || w.Digest() != NewTable[float64](nil).Digest() {
		t.Errorf("two months later, %d pairs are left", w.Len())
	}
}
