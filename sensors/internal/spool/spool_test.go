package spool

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/sim/event"
)

func TestAnyChunkSizeGivesAStableSort(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	random := rand.New(rand.NewPCG(1, 2))
	for _, jitter := range []int{1, 5, 1000} {
		var events []event.Event
		for i := range 600 {
			events = append(events, event.Event{
				Time: time.Unix(int64(i/9-random.IntN(jitter)), 1).UTC(), Kind: Kinds[i%len(Kinds)], ID: fmt.Sprint(i),
				From: "f"[:i%2], Text: strings.Repeat("é", i%200), Name: "n"[:i%2], Args: "{}",
				Stress: random.Float64(), Support: float64(i % 2), Value: -float64(i), OK: i%3 == 0,
			})
		}
		want := slices.Clone(events)
		slices.SortStableFunc(want, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
		for _, chunk := range []int{1, 5000, ChunkBytes} {
			s := New(chunk)
			for i := range events {
				if err := s.Add(&events[i]); err != nil {
					t.Fatal(err)
				}
			}
			if err := s.Seal(); err != nil {
				t.Fatal(err)
			}
			if spilled := s.file != nil; spilled != (chunk < ChunkBytes) || (jitter == 1 && len(s.runs) != 1) {
				t.Errorf("chunk %d, jitter %d: spilled %v, in %d runs", chunk, jitter, spilled, len(s.runs))
			}
			var encoded, wanted strings.Builder
			for _, e := range want {
				fmt.Fprintln(&wanted, e)
			}
			n, err := s.Encode(&encoded, func(out []byte, e *event.Event) []byte { return fmt.Appendln(out, *e) })
			if err != nil || encoded.String() != wanted.String() || n != int64(wanted.Len()) {
				t.Errorf("chunk %d, jitter %d: the %d bytes that were encoded are not the events in order; %v", chunk, jitter, n, err)
			}
			passes := []event.Source{s.Source(), s.Source()}
			for i := range 2 * len(want) {
				if got, err := passes[i%2].Next(); err != nil || got != want[i/2] {
					t.Fatalf("chunk %d, jitter %d: got %+v, %v; want %+v", chunk, jitter, got, err, want[i/2])
				}
			}
			if _, err := passes[0].Next(); !errors.Is(err, io.EOF) {
				t.Errorf("after the last event: %v", err)
			}
			if err := s.Close(); err != nil {
				t.Fatal(err)
			}
			if _, err := s.Source().Next(); chunk < ChunkBytes && (err == nil || errors.Is(err, io.EOF)) {
				t.Errorf("a pass over a closed file gave %v", err)
			}
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
