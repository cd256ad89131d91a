package ladder

import (
	"testing"

	"github.com/orrery/orrery/sim"
)

// BenchmarkCell runs the cells of two rungs on every task. Run it twice, so that their texts are in the cache.
func BenchmarkCell(b *testing.B) {
	setup := sim.Default()
	setup.Settings.Gravity.Enabled = false
	s, err := New(setup, Plan{Design: leaveOneOut, Seeds: 2, Rungs: rungs("dream")}, Extras{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	r, err := s.open(b.Context(), &runner{threads: 1})
	if err != nil {
		b.Fatal(err)
	}
	defer r.Close()
	for n := 0; b.Loop(); n++ {
		if _, err := r.Cell(b.Context(), n%s.Cells()); err != nil {
			b.Fatal(err)
		}
	}
}
