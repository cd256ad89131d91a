package gravity

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/internal/fault"
)

//go:embed peers/*.py
var scripts embed.FS

const pythonHint = "set ORRERY_PYTHON to a Python 3.10 or later with numpy, numba, scipy and faiss-cpu"

// python is the process that runs the peers. peers/serve.py has the other half
// of the conversation.
type python struct {
	ctx    context.Context
	dir    string
	cmd    *exec.Cmd
	in     *bufio.Writer
	out    *json.Decoder
	stderr bytes.Buffer
}

type request map[string]any

type reply struct {
	Missing, Version string
	Seconds          float64
	Answers          []float64
}

func startPython(ctx context.Context) (_ *python, err error) {
	p := &python{ctx: ctx}
	if p.dir, err = os.MkdirTemp("", "orrery-peers-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.stop()
		}
	}()
	if err := os.CopyFS(p.dir, scripts); err != nil {
		return nil, err
	}
	p.cmd = exec.CommandContext(ctx, cmp.Or(os.Getenv("ORRERY_PYTHON"), "python3"), "-B", filepath.Join(p.dir, "peers", "serve.py"))
	// The scripts share work among threads themselves, so NumPy's BLAS must not.
	p.cmd.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "PYTHONSAFEPATH=")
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
		return nil, fault.Errorf("--peers: %w; %s", err, pythonHint)
	}
	p.in, p.out = bufio.NewWriterSize(in, 1<<16), json.NewDecoder(out)
	return p, nil
}

// stop may be called twice. The process has nothing to save.
func (p *python) stop() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
	_ = os.RemoveAll(p.dir)
}

func (p *python) ask(r request) (reply, error) {
	if err := json.NewEncoder(p.in).Encode(r); err != nil {
		return reply{}, p.failed(err)
	}
	return p.hear()
}

// send gives the peers an array, which fill makes a row at a time.
func (p *python) send(name string, rows, columns int, fill func(i int, row []float32)) error {
	err := json.NewEncoder(p.in).Encode(request{"do": "load", "name": name, "shape": []int{rows, columns}})
	row, raw := make([]float32, columns), make([]byte, 4*columns)
	for i := 0; i < rows && err == nil; i++ {
		fill(i, row)
		for j, x := range row {
			binary.NativeEndian.PutUint32(raw[4*j:], math.Float32bits(x))
		}
		_, err = p.in.Write(raw)
	}
	if err != nil {
		return p.failed(err)
	}
	_, err = p.hear()
	return err
}

func (p *python) hear() (r reply, err error) {
	if err = p.in.Flush(); err == nil {
		err = p.out.Decode(&r)
	}
	if err != nil {
		return r, p.failed(err)
	}
	return r, nil
}

// failed returns Python's last words, if it left any.
func (p *python) failed(err error) error {
	p.stop()
	said := strings.TrimSpace(p.stderr.String())
	cause := cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], err.Error())
	return cmp.Or(p.ctx.Err(), fmt.Errorf("the peers failed: %s; %s", cause, pythonHint))
}
