package kernels

import (
	"fmt"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// Read loads every point as a scan does, and computes nothing. Its time is the
// least that a scan could take. On a GPU backend it first sends the points, if
// the device lacks them.
func (p *Points) Read() error {
	if p.n == 0 {
		return nil
	}
	if p.asked.GPU() {
		return p.mirror.read(p)
	}
	s := searches.Get().(*search)
	defer s.release()
	s.source = (*bareRead)(p)
	s.start(newPlan(p.n, p.dims, 1, p.threads))
	s.run()
	return nil
}

// bareRead is a search of Points that ranks nothing.
type bareRead Points

func (b *bareRead) search(_ *search, w *searcher, points, _ span) {
	b.loops.Read((*Points)(b).tilesOf(points.from, points.to), (*[simd.Lanes]float32)(w.scores[:]))
}

func (m *mirror) read(p *Points) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := m.prepare(p, nil)
	if err == nil {
		err = m.device.Read()
	}
	if err != nil {
		return fmt.Errorf("backend %s: %w", m.backend, err)
	}
	return nil
}
