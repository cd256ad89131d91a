package kernels

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/orrery/orrery/kernels/internal/rank"
)

// device is a copy of a point set on a GPU. Its input has been checked, holds at
// least one point and one query, and k is between 1 and the number of points.
// Calls come one at a time.
type device interface {
	// Load replaces the points with n in the tiles of package simd. The tiles
	// stay as they are until the next Load, so pieces may be sent later.
	Load(tiles []float32, n int) error
	// TopK stores k keys for each query, best first.
	TopK(keys []rank.Key, queries []float32, k int, eps float32) error
	Force(sums []float64, queries []float32, eps float32) error
	Field(sums []float64, anchors []float32, eps float32) error
	// Read loads every point, and computes nothing.
	Read() error
	Close()
}

// Auto's rule. Loading a driver costs as much as some billions of pairs on the
// processor, and sending a point as much as scoring it for 16 queries.
const (
	pairsToOpen   = 1 << 31
	pairsToLaunch = 1 << 20
	queriesToLoad = 16
)

// mirror keeps a device's copy of a point set up to date.
type mirror struct {
	used atomic.Bool // the last query ran on the device

	mu      sync.Mutex
	backend Backend
	device  device
	current bool  // the device has the points as they are now
	pairs   int64 // scored on the processor while a device could have gained
	queries int   // asked since the points last changed
	input   []float32
	keys    []rank.Key
	sums    []float64
}

func (m *mirror) invalidate() { m.current, m.queries = false, 0 }

// onDevice decides where a call with so many queries runs.
func (p *Points) onDevice(queries int) bool {
	use := p.asked.GPU() || p.asked == Auto && p.n*queries >= pairsToLaunch && p.mirror.gains(p.n, queries)
	if p.mirror.used.Load() != use {
		p.mirror.used.Store(use)
	}
	return use
}

// gains reports whether the work so far would have paid for a device.
func (m *mirror) gains(n, queries int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queries += queries
	if m.queries < queriesToLoad {
		return false
	}
	if m.pairs += int64(n) * int64(queries); m.pairs < pairsToOpen {
		return false
	}
	if m.backend == "" {
		m.backend, _ = autoDevice()
	}
	return m.backend != ""
}

// prepare brings the device up to date. The caller holds the lock.
func (m *mirror) prepare(p *Points, queries []float32) (err error) {
	if m.device == nil {
		if m.device, err = openDevice(m.backend, p.dims); err != nil {
			m.device = nil
			return err
		}
	}
	if !m.current {
		if err := m.device.Load(p.tiles, p.n); err != nil {
			return err
		}
		m.current = true
	}
	m.input = append(m.input[:0], queries...) // so that the caller's can stay on its stack
	return nil
}

func (m *mirror) topK(p *Points, dst []Hit, queries []float32, k int, eps float32) ([]Hit, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keys = resize(m.keys, len(queries)/p.dims*k)
	err := m.prepare(p, queries)
	if err == nil {
		err = m.device.TopK(m.keys, m.input, k, eps)
	}
	if err != nil {
		return nil, fmt.Errorf("backend %s: %w", m.backend, err)
	}
	return appendHits(dst, m.keys), nil
}

func (m *mirror) sum(p *Points, op sumOp, dst []float64, queries []float32, eps float32) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sums = resize(m.sums, len(dst))
	err := m.prepare(p, queries)
	if err == nil && op == sumForce {
		err = m.device.Force(m.sums, m.input, eps)
	} else if err == nil {
		err = m.device.Field(m.sums, m.input, eps)
	}
	if err != nil {
		return fmt.Errorf("backend %s: %w", m.backend, err)
	}
	copy(dst, m.sums)
	return nil
}

// Backend returns the backend that ran the last query, never Auto. Before the
// first it returns the one that would run a small query.
func (p *Points) Backend() Backend {
	if !p.asked.GPU() && !p.mirror.used.Load() {
		return Backend(p.isa.Name)
	}
	p.mirror.mu.Lock()
	defer p.mirror.mu.Unlock()
	return p.mirror.backend
}

// Close frees the points' copy on a GPU, if they have one. A later query makes
// another.
func (p *Points) Close() {
	m := &p.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.device != nil {
		m.device.Close()
		m.device = nil
		m.invalidate()
	}
}
