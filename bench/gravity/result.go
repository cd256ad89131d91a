package gravity

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/kernels"
)

// Result is what a benchmark found.
type Result struct {
	Machine   string            `json:"machine"`
	Devices   map[string]string `json:"devices"`            // by backend
	Versions  []string          `json:"versions,omitempty"` // of the peers
	Data      string            `json:"data"`
	Seed      uint64            `json:"seed"`
	Dims      int               `json:"dims"`
	K         int               `json:"k"`
	Softening float64           `json:"softening"`

	Results  []Row    `json:"results"`  // Orrery's backends
	Roofline []Row    `json:"roofline"` // their bare reads
	Peers    []Row    `json:"peers"`
	Builds   []Build  `json:"builds"`
	Agree    bool     `json:"agree"` // every backend, thread count and the index gave the same bits
	Notes    []string `json:"notes"` // what was left out, and why

	hits     []kernels.Hit // the index's answers at the largest size
	hitsEach int
}

// Row is the time of one operation on one backend or peer.
type Row struct {
	Op      string `json:"op" parquet:"op"`
	Backend string `json:"backend" parquet:"backend"`
	N       int    `json:"n" parquet:"n"`
	Threads int    `json:"threads" parquet:"threads"`

	// The median, least and most of the repeats, for one query or one whole field.
	Seconds float64 `json:"seconds" parquet:"seconds"`
	Best    float64 `json:"best" parquet:"best"`
	Worst   float64 `json:"worst" parquet:"worst"`
	Repeats int     `json:"repeats" parquet:"repeats"`

	// A backend has a checksum. A peer has its share of the true hits, or the
	// relative difference of its sums.
	Checksum   string   `json:"checksum,omitempty" parquet:"checksum,optional"`
	Recall     *float64 `json:"recall,omitempty" parquet:"recall,optional"`
	Difference *float64 `json:"difference,omitempty" parquet:"difference,optional"`

	PairsPerSecond float64 `json:"pairs_per_second,omitempty" parquet:"pairs_per_second,optional"`
	BytesPerSecond float64 `json:"bytes_per_second,omitempty" parquet:"bytes_per_second,optional"`

	// Reads is this time in bare reads by the same backend and threads.
	Reads float64 `json:"reads,omitempty" parquet:"reads,optional"`
	// Speedups are how many times as fast this is as the scan, one thread or a peer.
	Speedups map[string]float64 `json:"speedups,omitempty" parquet:"-"`
}

// Build is the cost of holding one size of data.
type Build struct {
	N             int     `json:"n"`
	ScanBytes     float64 `json:"scan_bytes_per_point"`
	IndexBytes    float64 `json:"index_bytes_per_point,omitempty"` // the index holds its own copy
	IndexSeconds  float64 `json:"index_seconds,omitempty"`         // inserting one at a time
	LongestInsert float64 `json:"longest_insert_seconds,omitempty"`
}

func (r *Row) label() string {
	return fmt.Sprintf("%s of %s points on %s", r.Op, wording.Whole(r.N), r.contender())
}

func (r *Row) contender() string {
	if r.Threads == 1 {
		return r.Backend
	}
	return fmt.Sprintf("%s, %d threads", r.Backend, r.Threads)
}

// add files the rows of one size.
func (r *Result) add(trials []*trial, dims int) {
	for _, t := range trials {
		pairs := float64(t.row.N*t.op.unit()) / t.row.Seconds
		if t.op.on != onIndex && t.op != opRead {
			t.row.PairsPerSecond = pairs
		}
		switch t.op {
		case opRead, opTopK, opForce:
			t.row.BytesPerSecond = pairs * float64(4*(dims+1))
		case opDot:
			t.row.BytesPerSecond = pairs * 4 * vectorDims
		}
		switch {
		case t.peer:
			r.Peers = append(r.Peers, t.row)
		case t.op == opRead:
			r.Roofline = append(r.Roofline, t.row)
		default:
			t.compare(trials)
			r.Results = append(r.Results, t.row)
		}
	}
}

// compare fills in a backend's ratios to the trials that ran beside it.
func (t *trial) compare(trials []*trial) {
	row := &t.row
	row.Speedups = map[string]float64{}
	for _, other := range trials {
		speedup := other.row.Seconds / row.Seconds
		sameBackend, sameThreads := other.row.Backend == row.Backend, other.row.Threads == row.Threads
		switch {
		case other.peer && other.op == t.op && sameThreads:
			row.Speedups[other.row.Backend] = speedup
		case sameBackend && other.op == t.op && other.row.Threads < row.Threads:
			row.Speedups["one thread"] = speedup
		case sameBackend && sameThreads && other.op == opRead && (t.op == opTopK || t.op == opForce):
			row.Reads = 1 / speedup
		case sameBackend && sameThreads && other.op == opTopK && (t.op == opBatch || t.op.on == onIndex):
			row.Speedups["the scan"] = speedup
		}
	}
}

// rows returns every row, by size and operation.
func (r *Result) rows() (rows []Row) {
	all := slices.Concat(r.Roofline, r.Results, r.Peers)
	for _, build := range r.Builds {
		for _, o := range ops {
			for _, row := range all {
				if row.N == build.N && row.Op == o.name {
					rows = append(rows, row)
				}
			}
		}
	}
	return rows
}

// SaveTables writes results.parquet into a folder and, if the index ran,
// topk.parquet with its answer to every query.
func (r *Result) SaveTables(dir string) error {
	if err := trace.WriteAll(filepath.Join(dir, "results.parquet"), r.rows()); err != nil || r.hits == nil {
		return err
	}
	type answer struct {
		Query int64   `parquet:"query"`
		Rank  int64   `parquet:"rank"`
		Index int64   `parquet:"index"`
		Score float32 `parquet:"score"`
	}
	table := make([]answer, len(r.hits))
	for i, hit := range r.hits {
		table[i] = answer{int64(i / r.hitsEach), int64(i % r.hitsEach), int64(hit.ID), hit.Score}
	}
	return trace.WriteAll(filepath.Join(dir, "topk.parquet"), table)
}
