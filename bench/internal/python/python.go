// Package python runs a benchmark's peer: a script that answers each line of JSON with another.
package python

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/internal/fault"
)

// Script says what to run.
type Script struct {
	Files fs.FS  // the script and what it imports
	Path  string // within Files
	Needs string // the packages, for the advice in an error
	Args  []string
	Env   []string
}

// Process is a script that is waiting for requests.
type Process struct {
	// In takes a request's raw data. It is flushed by Hear.
	In *bufio.Writer

	ctx    context.Context
	dir    string
	hint   string
	cmd    *exec.Cmd
	out    *json.Decoder
	stderr bytes.Buffer
}

// Start runs a script in $ORRERY_PYTHON, or else python3.
func Start(ctx context.Context, s Script) (_ *Process, err error) {
	p := &Process{ctx: ctx, hint: "set ORRERY_PYTHON to a Python 3.10 or later that has " + s.Needs}
	if p.dir, err = os.MkdirTemp("", "orrery-peers-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Stop()
		}
	}()
	if err := os.CopyFS(p.dir, s.Files); err != nil {
		return nil, err
	}
	args := append([]string{filepath.Join(p.dir, s.Path)}, s.Args...)
	p.cmd = exec.CommandContext(ctx, cmp.Or(os.Getenv("ORRERY_PYTHON"), "python3"), args...)
	// A script imports its neighbours, which a safe path would forbid.
	p.cmd.Env, p.cmd.Stderr = append(append(os.Environ(), "PYTHONSAFEPATH="), s.Env...), &p.stderr
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fault.Errorf("--peers: %w; %s", err, p.hint)
	}
	p.In, p.out = bufio.NewWriterSize(in, 1<<16), json.NewDecoder(out)
	return p, nil
}

// Once starts a script, asks it one thing, and stops it.
func Once(ctx context.Context, s Script, request, reply any) error {
	p, err := Start(ctx, s)
	if err != nil {
		return err
	}
	defer p.Stop()
	return p.Ask(request, reply)
}

// Ask sends a request and reads its reply.
func (p *Process) Ask(request, reply any) error {
	if err := json.NewEncoder(p.In).Encode(request); err != nil {
		return p.failed(err)
	}
	return p.Hear(reply)
}

// Hear reads the reply to what has been written to In, and reports any failure to write it.
func (p *Process) Hear(reply any) error {
	err := p.In.Flush()
	if err == nil {
		err = p.out.Decode(reply)
	}
	if err != nil {
		return p.failed(err)
	}
	return nil
}

// Stop may be called twice. The process has nothing to save, and may take seconds to leave by itself.
func (p *Process) Stop() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
	_ = os.RemoveAll(p.dir)
}

// failed returns Python's last words, if it left any.
func (p *Process) failed(err error) error {
	p.Stop()
	said := strings.TrimSpace(p.stderr.String())
	cause := cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], err.Error())
	return cmp.Or(p.ctx.Err(), fmt.Errorf("the peer failed: %s; %s", cause, p.hint))
}
