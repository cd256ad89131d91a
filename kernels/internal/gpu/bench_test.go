package gpu

import (
	"testing"

	"github.com/orrery/orrery/kernels/internal/rank"
)

// BenchmarkDevice times whole calls: sending the queries, the launches, and
// reading the answers. Scans use -points points, and batches a hundredth of them.
func BenchmarkDevice(b *testing.B) {
	eachDevice(b, func(b *testing.B, d *Device) {
		const k = 10
		keys, sums := make([]rank.Key, 64*k), make([]float64, 8*10000)
		type call func(p *Points, t trial, queries []float32) error
		var (
			load  call = func(p *Points, t trial, _ []float32) error { return p.Load(t.tiles, t.n) }
			read  call = func(p *Points, _ trial, _ []float32) error { return p.Read() }
			top   call = func(p *Points, t trial, q []float32) error { return p.TopK(keys[:len(q)/8*k], q, k, t.eps) }
			force call = func(p *Points, t trial, q []float32) error { return p.Force(sums[:len(q)], q, t.eps) }
			field call = func(p *Points, t trial, q []float32) error { return p.Field(sums[:len(q)/8], q, t.eps) }
		)
		large, small := newTrial(8, *points, 1, k, 1), newTrial(8, max(*points/100, k), 10000, k, 1)
		for _, c := range []struct {
			name    string
			trial   trial
			queries int
			call    call
		}{
			{"load", large, 0, load}, {"read", large, 1, read}, {"top10", large, 1, top}, {"force", large, 1, force},
			{"top10-small", small, 1, top}, {"top10x64", small, 64, top},
			{"field512", small, 512, field}, {"force10000", small, 10000, force},
		} {
			b.Run(c.name, func(b *testing.B) {
				p, queries := loaded(b, d, c.trial), c.trial.queries[:8*c.queries]
				must(b, c.call(p, c.trial, queries))
				for b.Loop() {
					must(b, c.call(p, c.trial, queries))
				}
				rate := float64(c.trial.n) * float64(b.N) / b.Elapsed().Seconds()
				b.ReportMetric(float64(c.trial.n), "points")
				if c.queries > 1 {
					b.ReportMetric(rate*float64(c.queries)/1e9, "Gpairs/s")
					return
				}
				b.ReportMetric(36*rate/1e9, "GB/s")
				if d.Bandwidth > 0 && c.queries == 1 {
					b.ReportMetric(100*36*rate/d.Bandwidth, "%peak")
				}
			})
		}
	})
}
