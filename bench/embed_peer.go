package bench

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/models"
)

//go:embed peers/embed_sentence_transformers.py
var embedPeerScript string

// An embedPeer is sentence-transformers, waiting in a Python process.
type embedPeer struct {
	ctx     context.Context
	cmd     *exec.Cmd
	in      io.Writer
	out     *json.Decoder
	stderr  bytes.Buffer
	version string
}

const embedPeerHint = "set ORRERY_PYTHON to a Python that has sentence-transformers"

func startEmbedPeer(ctx context.Context, threads int, device string) (*embedPeer, error) {
	python := cmp.Or(os.Getenv("ORRERY_PYTHON"), "python3")
	p := &embedPeer{ctx: ctx, cmd: exec.CommandContext(ctx, python, "-c", embedPeerScript, strconv.Itoa(threads), device)}
	// With -c, Python would look for its imports in the working folder first.
	p.cmd.Env = append(os.Environ(), "PYTHONSAFEPATH=1", "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_UPDATE_CHECK=1",
		"RAYON_NUM_THREADS="+strconv.Itoa(threads))
	p.cmd.Stderr = &p.stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("the peer did not start: %w; %s", err, embedPeerHint)
	}
	p.in, p.out = in, json.NewDecoder(out)
	return p, nil
}

func (p *embedPeer) embed(calls [][]string) ([][]float32, float64, error) {
	var reply struct {
		Version string
		Seconds float64
		Vectors [][]float32
	}
	err := json.NewEncoder(p.in).Encode(calls)
	if err == nil {
		err = p.out.Decode(&reply)
	}
	if p.ctx.Err() != nil {
		return nil, 0, p.ctx.Err()
	}
	if err != nil {
		p.stop()
		said := strings.TrimSpace(p.stderr.String())
		cause := cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], err.Error())
		return nil, 0, fmt.Errorf("the peer failed: %s; %s", cause, embedPeerHint)
	}
	misshapen := func(vector []float32) bool { return len(vector) != models.Dim }
	if len(reply.Vectors) != len(slices.Concat(calls...)) || slices.ContainsFunc(reply.Vectors, misshapen) {
		return nil, 0, fmt.Errorf("the peer did not return %d numbers for each text", models.Dim)
	}
	p.version = reply.Version
	return reply.Vectors, reply.Seconds, nil
}

// stop may be called twice. The process has nothing to save, and takes seconds to leave by itself.
func (p *embedPeer) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}
