package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/internal/effects/tools/toolbox"
	"github.com/orrery/orrery/sim/mind"
)

// KnownTool is a tool that a run had from a server or a program. A fork offers it too.
type KnownTool struct {
	mind.Offer
	Toolset  string `json:"toolset"`
	Outside  bool   `json:"outside"`
	Responds bool   `json:"responds"`
}

// tool describes it, with no way to run it.
func (k *KnownTool) tool() mind.Tool {
	return mind.Tool{Offer: k.Offer, Toolset: k.Toolset, Outside: k.Outside, Responds: k.Responds}
}

// Open returns the tools, having first started the servers if need be.
func (t *Runner) Open(ctx context.Context) (*toolbox.Box, error) {
	if t.box != nil {
		return t.box, nil
	}
	box := toolbox.New(t.Say != nil || slices.ContainsFunc(t.Known, func(k KnownTool) bool { return k.Name == mind.SendMessage }))
	for i := range t.Declared.Tools {
		tool, err := t.Declared.Tools[i].tool()
		if err := cmp.Or(err, addTool(box, tool)); err != nil {
			return nil, err
		}
	}
	for _, tool := range t.Given {
		if tool.Run == nil {
			return nil, fault.Errorf("the tool %s has no Run", tool.Name)
		}
		if err := addTool(box, toolbox.Tool{Tool: tool}); err != nil {
			return nil, err
		}
	}
	for i := range t.Declared.Servers {
		if err := t.connect(ctx, box, &t.Declared.Servers[i]); err != nil {
			t.Close()
			return nil, err
		}
	}
	for _, known := range t.Known {
		if box.Find(known.Name) == nil {
			if err := addTool(box, toolbox.Tool{Tool: known.tool()}); err != nil {
				return nil, err
			}
		}
	}
	t.box = box
	return box, nil
}

// List returns the tools that the scenario alone does not describe.
func (t *Runner) List() (known []KnownTool) {
	if t.box == nil {
		return t.Known
	}
	for _, tool := range t.box.All() {
		if tool.Simulation == nil && (!tool.Builtin || tool.Outside) {
			known = append(known, KnownTool{tool.Offer, tool.Toolset, tool.Outside, tool.Responds})
		}
	}
	return known
}

// Notices says what a reader of the run might not expect of its tools.
func (t *Runner) Notices() (notices []string) {
	if t.box == nil {
		return nil
	}
	names := t.box.Toolsets()
	for _, server := range t.Declared.Servers {
		if !slices.Contains(names, server.Name) && t.Sealed {
			notices = append(notices, fmt.Sprintf("the tool server %s was not started, as an experiment touches the outside only with --allow-outside", server.Name))
		}
		names = append(names, server.Name)
	}
	for _, name := range t.Declared.Dropped {
		if !slices.Contains(names, name) {
			notices = append(notices, fmt.Sprintf("the scenario drops %q, which is no toolset that can be dropped%s", name, fault.Suggest(name, names)))
		}
	}
	for _, tool := range t.box.All() {
		names = append(names, tool.Name)
	}
	for _, name := range t.Declared.Grants {
		if !slices.Contains(names, name) {
			notices = append(notices, fmt.Sprintf("the scenario grants %q, which is no tool or toolset%s", name, fault.Suggest(name, names)))
		}
	}
	if t.withheld > 0 {
		notices = append(notices, fmt.Sprintf("%d calls were not run, and failed, as they would have touched the outside; --allow-outside lets them", t.withheld))
	}
	if t.cut > 0 {
		notices = append(notices, fmt.Sprintf("%d results of tools were longer than %d kB; only their start was kept, and the mind was told so", t.cut, 4*longestResult/1000))
	}
	if t.absent > 0 {
		notices = append(notices, fmt.Sprintf("%d calls failed, as the program that made the parent had the tool and this one has not", t.absent))
	}
	return notices
}
