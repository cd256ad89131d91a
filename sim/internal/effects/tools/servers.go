package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/internal/effects/tools/mcptools"
	"github.com/orrery/orrery/sim/internal/effects/tools/toolbox"
	"github.com/orrery/orrery/sim/mind"
)

// connect adds a server's tools to the box.
func (t *Runner) connect(ctx context.Context, box *toolbox.Box, s *ToolServer) error {
	if err := s.Check(); err != nil || t.Sealed {
		return err
	}
	offered, err := t.offeredBy(ctx, s)
	if err != nil {
		return fault.Errorf("the tool server %s cannot be used: %v; start or mend it, or take it out of the scenario", s.Name, err)
	}
	for _, tool := range offered {
		if _, action := Actions()[tool.Name]; action || box.Find(tool.Name) != nil {
			tool.Name = s.Name + "_" + tool.Name
			tool.Name = tool.Name[:min(len(tool.Name), 64)]
		}
		if t.Tape != nil {
			tool.Run = t.taped(tool)
		}
		if err := addTool(box, toolbox.Tool{Tool: tool}); err != nil {
			return fault.Errorf("the tool server %s: %w", s.Name, err)
		}
	}
	return nil
}

// offeredBy starts a server and lists its tools. A tape that is playing lists them in its place.
func (t *Runner) offeredBy(ctx context.Context, s *ToolServer) (offered []mind.Tool, err error) {
	var known []KnownTool
	if t.Tape.Playing() {
		err = t.Tape.Offers(s.Name, &known)
		for _, k := range known {
			offered = append(offered, k.tool())
		}
		return offered, err
	}
	client, offered, err := mcptools.Connect(ctx, mcptools.Server{
		Name: s.Name, Command: s.Command, Dir: s.Dir, Env: s.Env, URL: s.URL, Token: s.Token, Timeout: time.Duration(cmp.Or(s.Timeout, 60) * float64(time.Second)),
	})
	if err != nil {
		return nil, err
	}
	t.clients = append(t.clients, client)
	for _, tool := range offered {
		known = append(known, KnownTool{tool.Offer, tool.Toolset, tool.Outside, tool.Responds})
	}
	t.Tape.KeepOffers(s.Name, known)
	return offered, nil
}

// taped returns a way to run a server's tool that keeps its results on the tape, or takes them from it.
func (t *Runner) taped(tool mind.Tool) func(context.Context, time.Time, string) (string, error) {
	return func(ctx context.Context, now time.Time, args string) (string, error) {
		var kept struct {
			Text string
			OK   bool
		}
		question := fmt.Sprintf("%x", sha256.Sum256([]byte(tool.Name+" "+args)))
		if !t.Tape.Playing() {
			r := resultOf(tool.Run(ctx, now, args))
			kept.Text, kept.OK = r.text, r.ok
			t.Tape.Keep(question, kept)
		} else if err := t.Tape.Next(question, &kept); err != nil {
			return "", err
		}
		if !kept.OK {
			return "", errors.New(kept.Text)
		}
		return kept.Text, nil
	}
}

// Close stops the servers.
func (t *Runner) Close() {
	for _, client := range t.clients {
		client.Close()
	}
	t.clients = nil
}
