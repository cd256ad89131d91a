package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models"
)

// EmbedOptions set up the embedding benchmark.
type EmbedOptions struct {
	N       int    // how many texts; with File, the most to take, and zero for all
	File    string // a text on each line; empty for made-up chat
	Rounds  int
	Threads int    // zero for all cores
	Device  string // cpu or cuda
	Peers   bool
	Log     io.Writer
}

// EmbedResult is the outcome of the embedding benchmark.
type EmbedResult struct {
	Runtime string     `json:"runtime"`
	Peer    string     `json:"peer,omitempty"`
	Threads int        `json:"threads"`
	Results []EmbedRow `json:"results"`
}

// An EmbedRow times one way of calling: "batch" gives all texts in one call,
// and "single" one text in each, as a live actor does. Times are the best round's.
type EmbedRow struct {
	Op          string   `json:"op"`
	N           int      `json:"n"`
	Seconds     float64  `json:"seconds"` // per text
	PeerSeconds float64  `json:"peer_seconds,omitempty"`
	Ratio       float64  `json:"ratio,omitempty"`      // the peer's time over ours
	Difference  *float64 `json:"difference,omitempty"` // the largest, in any number of any vector
}

const (
	embedSingles   = 100
	embedTolerance = 1e-4
)

// An embedContender embeds each call's texts, and reports the time that it took.
type embedContender func(calls [][]string) (vectors [][]float32, seconds float64, err error)

// Embed times MiniLM from text to unit vector, with the model loaded and no
// cache. With Peers it takes turns with sentence-transformers, and fails if
// their vectors differ.
func Embed(ctx context.Context, opts EmbedOptions) (result EmbedResult, err error) {
	if opts.Rounds < 1 {
		return result, fault.Errorf("--rounds is %d; give 1 or more", opts.Rounds)
	}
	texts, err := embedTexts(opts)
	if err != nil {
		return result, err
	}
	result.Threads = cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))
	embedder, err := models.NewEmbedder(models.MiniLM,
		models.Options{Threads: result.Threads, Device: opts.Device, NoCache: true, Log: opts.Log})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, embedder.Close()) }()

	contenders := []embedContender{func(calls [][]string) (vectors [][]float32, seconds float64, err error) {
		start := time.Now()
		for _, call := range calls {
			some, err := embedder.Embed(ctx, call)
			if err != nil {
				return nil, 0, err
			}
			vectors = append(vectors, some...)
		}
		return vectors, time.Since(start).Seconds(), nil
	}}
	warmUp := [][]string{texts[:min(len(texts), 32)]}
	if _, _, err := contenders[0](warmUp); err != nil {
		return result, err
	}
	result.Runtime = embedder.Runtime()
	if opts.Peers {
		fmt.Fprintln(opts.Log, "Starting sentence-transformers")
		peer, err := startEmbedPeer(ctx, result.Threads, cmp.Or(opts.Device, models.CPU))
		if err != nil {
			return result, err
		}
		defer peer.Stop()
		if _, _, err := peer.embed(warmUp); err != nil {
			return result, err
		}
		contenders, result.Peer = append(contenders, peer.embed), peer.version
	}

	singles := slices.Collect(slices.Chunk(texts[:min(len(texts), embedSingles)], 1))
	for i, op := range []string{"batch", "single"} {
		fmt.Fprintf(opts.Log, "Timing %s calls\n", op)
		row, err := raceEmbedders(contenders, [][][]string{{texts}, singles}[i], opts.Rounds)
		if err != nil {
			return result, err
		}
		row.Op = op
		result.Results = append(result.Results, row)
	}
	return result, nil
}

func raceEmbedders(contenders []embedContender, calls [][]string, rounds int) (EmbedRow, error) {
	best := slices.Repeat([]float64{math.Inf(1)}, len(contenders))
	vectors := make([][][]float32, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			got, seconds, err := contender(calls)
			if err != nil {
				return EmbedRow{}, err
			}
			vectors[i], best[i] = got, min(best[i], seconds)
		}
	}
	n := len(vectors[0])
	row := EmbedRow{N: n, Seconds: best[0] / float64(n)}
	if len(contenders) == 1 {
		return row, nil
	}
	difference := 0.0
	for i, text := range slices.Concat(calls...) {
		for d, x := range vectors[0][i] {
			difference = max(difference, math.Abs(float64(x-vectors[1][i][d])))
		}
		if !(difference <= embedTolerance) {
			return row, fmt.Errorf("the vectors of %.60q differ by %.2g, so the times do not compare; if it is over "+
				"256 tokens long, leave it out: sentence-transformers cuts such a text, and Orrery reads all of it", text, difference)
		}
	}
	row.PeerSeconds, row.Ratio, row.Difference = best[1]/float64(n), best[1]/best[0], &difference
	return row, nil
}
