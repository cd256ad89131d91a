package gravity

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/kernels"
)

// peer is another tool, and the operations at which it competes.
type peer struct {
	name string
	ops  []op
}

var peers = []peer{
	{"numpy", []op{opTopK, opForce, opField}},
	{"numpy-blas", []op{opTopK}},
	{"numba", []op{opTopK, opForce, opField}},
	{"ckdtree", []op{opIndex}},
	{"faiss", []op{opTopK, opBatch, opDot}},
	{"torch", []op{opTopK, opForce, opField}},
}

// findPeers starts Python, and notes each peer that it lacks.
func (b *Bench) findPeers(ctx context.Context) (err error) {
	if b.python, err = startServer(ctx); err != nil {
		return err
	}
	for _, p := range peers {
		wanted := slices.ContainsFunc(p.ops, func(o op) bool { return slices.Contains(b.ops, o) })
		if !wanted || p.name == "torch" && !slices.Contains(b.backends, kernels.CUDA) && os.Getenv("ORRERY_TORCH_DEVICE") == "" {
			continue
		}
		if p.name == "numba" && b.dims != 8 {
			b.note("numba is left out: its kernels are unrolled for eight dimensions")
			continue
		}
		found, err := b.python.ask(request{"do": "find", "peer": p.name})
		if err != nil {
			return cmp.Or(ctx.Err(), fault.Errorf("%w", err))
		}
		if found.Missing != "" {
			b.note(fmt.Sprintf("%s is left out: %s; set ORRERY_PYTHON to a Python that has %s", p.name, found.Missing, pythonNeeds))
			continue
		}
		b.peers = append(b.peers, p)
		if !slices.Contains(b.result.Versions, found.Version) {
			b.result.Versions = append(b.result.Versions, found.Version)
		}
	}
	return nil
}

// share sends the peers the very numbers that the backends get.
func (w *workload) share(p *server) error {
	flat := func(name string, values []float32, columns int) error {
		return p.send(name, len(values)/columns, columns, func(i int, row []float32) { copy(row, values[i*columns:]) })
	}
	_, err := p.ask(request{"do": "start", "k": w.k, "eps": w.eps})
	if err == nil {
		err = flat("queries", w.queries[:w.distinct*w.dims], w.dims)
	}
	if err == nil {
		err = p.send("points", w.n, w.dims+1, func(i int, row []float32) { row[w.dims], _ = w.points.At(i, row) })
	}
	if err == nil && w.vectors != nil {
		err = flat("probes", w.probes, vectorDims)
	}
	if err == nil && w.vectors != nil {
		err = p.send("vectors", w.n, vectorDims, func(i int, row []float32) { w.vectors.At(i, row) })
	}
	return err
}

// remote is a peer as a contender. Python holds the clock, so the pipe is not timed.
type remote struct {
	*workload
	python  *server
	peer    string
	op      op
	threads int
}

func (c remote) ask(do string, first, count int) (reply, time.Duration, error) {
	r, err := c.python.ask(request{"do": do, "peer": c.peer, "op": c.op.name, "threads": c.threads, "first": first, "count": count})
	if c.threads > 1 {
		time.Sleep(10 * time.Millisecond) // OpenMP's threads spin a while, and would slow the next contender
	}
	return r, time.Duration(r.Seconds * float64(time.Second)), err
}

func (c remote) time(first, count int) (total time.Duration, err error) {
	step := count
	if c.op == opField {
		step = min(count, anchors)
	}
	for done := 0; done < count && err == nil; done += step {
		var took time.Duration
		_, took, err = c.ask("time", first+done, step)
		total += took
	}
	return total, err
}

func (c remote) answer() (got answers, took time.Duration, err error) {
	r, took, err := c.ask("answer", 0, max(c.checkedFor(c.op), c.op.perCall))
	if c.op.sums() {
		return answers{sums: r.Answers}, took, err
	}
	for _, id := range r.Answers[:min(len(r.Answers), c.checkedFor(c.op)*c.k)] {
		got.hits = append(got.hits, kernels.Hit{ID: int(id)})
	}
	return got, took, err
}
