package bench

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/orrery/orrery/bench/internal/python"
	"github.com/orrery/orrery/internal/models"
)

// An embedPeer is sentence-transformers, waiting in a Python process.
type embedPeer struct {
	*python.Process
	version string
}

func startEmbedPeer(ctx context.Context, threads int, device string) (*embedPeer, error) {
	p, err := python.Start(ctx, python.Script{
		Files: peers, Path: "peers/embed_sentence_transformers.py", Needs: "sentence-transformers",
		Args: []string{strconv.Itoa(threads), device},
		Env:  []string{"HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_UPDATE_CHECK=1", "RAYON_NUM_THREADS=" + strconv.Itoa(threads)},
	})
	return &embedPeer{Process: p}, err
}

func (p *embedPeer) embed(calls [][]string) ([][]float32, float64, error) {
	var reply struct {
		Version string
		Seconds float64
		Vectors [][]float32
	}
	if err := p.Ask(calls, &reply); err != nil {
		return nil, 0, err
	}
	misshapen := func(vector []float32) bool { return len(vector) != models.Dim }
	if len(reply.Vectors) != len(slices.Concat(calls...)) || slices.ContainsFunc(reply.Vectors, misshapen) {
		return nil, 0, fmt.Errorf("the peer did not return %d numbers for each text", models.Dim)
	}
	p.version = reply.Version
	return reply.Vectors, reply.Seconds, nil
}
