package sim

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/secret"
	"github.com/orrery/orrery/sim/internal/mcptools"
	"github.com/orrery/orrery/sim/internal/toolbox"
	"github.com/orrery/orrery/sim/mind"
)

// Equipment is the tools that a scenario gives its actor, beside those that every actor has.
type Equipment struct {
	Tools   []SimulatedTool `json:",omitempty"`
	Servers []ToolServer    `json:",omitempty"`
	Grants  []string        `json:",omitempty"` // the tools and toolsets that may act on the outside
	Dropped []string        `json:",omitempty"` // the toolsets that are not engaged at the start
}

// SimulatedTool is a tool whose results a scenario spells out.
type SimulatedTool struct {
	Name, Description string
	Toolset           string // empty for "core"
	// Outside makes it need a grant. It touches nothing, so it runs in forks and experiments too.
	Outside    bool
	Responds   bool // as in [mind.Tool]
	Parameters []ToolParameter
	Results    []ToolResult // the first whose condition holds is given
}

// ToolParameter is an argument of a simulated tool.
type ToolParameter struct {
	Name, Description string
	Type              string   // "string" if empty, or "number", "integer" or "boolean"
	Choices           []string // the strings that it may be, if limited
	Optional          bool
}

// ToolResult is one thing that a simulated tool may give.
type ToolResult struct {
	When  string // a condition on args.NAME, hour, day and weekday; empty for always
	Text  string // {NAME} stands for an argument
	Fails bool
}

// Check returns an error if the tool cannot work.
func (s *SimulatedTool) Check() error {
	tool, err := s.tool()
	if err != nil {
		return err
	}
	return addTool(toolbox.New(false), tool)
}

func (s *SimulatedTool) tool() (tool toolbox.Tool, err error) {
	type property struct {
		Type        string   `json:"type"`
		Description string   `json:"description,omitempty"`
		Enum        []string `json:"enum,omitempty"`
	}
	names, required, properties := []string{}, []string{}, map[string]property{}
	for _, p := range s.Parameters {
		kind := cmp.Or(p.Type, "string")
		if !slices.Contains([]string{"string", "number", "integer", "boolean"}, kind) || kind != "string" && len(p.Choices) > 0 {
			return tool, fault.Errorf("tool %s: the type of %s is string, number, integer or boolean, and only a string has choices", s.Name, p.Name)
		}
		if names, properties[p.Name] = append(names, p.Name), (property{kind, p.Description, p.Choices}); !p.Optional {
			required = append(required, p.Name)
		}
	}
	if len(s.Results) == 0 {
		return tool, fault.Errorf("tool %s has no results; give it at least one, such as \"- text: Done.\"", s.Name)
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required}) // strings only
	tool.Tool = mind.Tool{Offer: mind.Offer{Name: s.Name, Description: s.Description, Parameters: string(schema)}, Toolset: s.Toolset, Outside: s.Outside, Responds: s.Responds}
	results := make([]toolbox.Result, len(s.Results))
	for i, result := range s.Results {
		results[i] = toolbox.Result(result)
	}
	tool.Simulation, err = toolbox.Simulate(results, names)
	return tool, err
}

// ToolServer is a Model Context Protocol server. Its tools form a toolset of its name, and all act on the outside.
type ToolServer struct {
	Name string

	Command []string // a program and its arguments, spoken to over its input and output
	Dir     string   // where that runs
	Env     []string // the variables named like secrets that it may see; it sees all others

	URL   string // or a server that speaks streamable HTTP
	Token string // the variable that holds its bearer token

	Timeout float64 // seconds for one call; zero for 60
}

// Check returns an error if the server cannot be reached as described.
func (s *ToolServer) Check() error {
	address, err := url.Parse(s.URL)
	switch {
	case !toolbox.Legal(s.Name) || s.Name == toolbox.Core || s.Name == toolbox.Operational:
		return fault.Errorf("a server needs a name of letters, digits, _ and -, other than core and operational, which %q is not", s.Name)
	case (len(s.Command) == 0) == (s.URL == ""):
		return fault.Errorf("server %s: give either a command or a url", s.Name)
	case s.URL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return fault.Errorf("server %s: the url is not an address such as http://127.0.0.1:8000/mcp", s.Name)
	case address.User != nil:
		return fault.Errorf("server %s: the url would put a password in the run's files; name a variable under token instead", s.Name)
	case slices.ContainsFunc(slices.Collect(maps.Keys(address.Query())), secret.Named) || secret.In(s.URL) != "":
		return fault.Errorf("server %s: the url would put a key in the run's files; name a variable under token instead", s.Name)
	case secret.In(strings.Join(s.Command, " ")) != "":
		return fault.Errorf("server %s: the command would put the value of %s in the run's files; pass that variable under env instead", s.Name, secret.In(strings.Join(s.Command, " ")))
	case !(s.Timeout >= 0 && s.Timeout <= 86400):
		return fault.Errorf("server %s: the timeout is from 0 to 86400 seconds", s.Name)
	}
	return nil
}

func addTool(box *toolbox.Box, tool toolbox.Tool) error {
	if _, taken := actions()[tool.Name]; taken {
		return fault.Errorf("%s is the name of one of the actor's actions; give the tool another", tool.Name)
	}
	return box.Add(tool)
}

// KnownTool is a tool that a run had from a server or a program. A fork offers it too.
type KnownTool struct {
	mind.Offer
	Toolset  string `json:"toolset"`
	Outside  bool   `json:"outside"`
	Responds bool   `json:"responds"`
}

// open returns the tools, having first started the servers if need be.
func (t *tools) open(ctx context.Context) (*toolbox.Box, error) {
	if t.box != nil {
		return t.box, nil
	}
	box := toolbox.New(t.say != nil || slices.ContainsFunc(t.known, func(k KnownTool) bool { return k.Name == mind.SendMessage }))
	for i := range t.declared.Tools {
		tool, err := t.declared.Tools[i].tool()
		if err := cmp.Or(err, addTool(box, tool)); err != nil {
			return nil, err
		}
	}
	for _, tool := range t.given {
		if tool.Run == nil {
			return nil, fault.Errorf("the tool %s has no Run", tool.Name)
		}
		if err := addTool(box, toolbox.Tool{Tool: tool}); err != nil {
			return nil, err
		}
	}
	for i := range t.declared.Servers {
		if err := t.connect(ctx, box, &t.declared.Servers[i]); err != nil {
			t.close()
			return nil, err
		}
	}
	for _, known := range t.known {
		if box.Find(known.Name) == nil {
			if err := addTool(box, toolbox.Tool{Tool: mind.Tool{Offer: known.Offer, Toolset: known.Toolset, Outside: known.Outside, Responds: known.Responds}}); err != nil {
				return nil, err
			}
		}
	}
	t.box = box
	return box, nil
}

func (t *tools) connect(ctx context.Context, box *toolbox.Box, s *ToolServer) error {
	if err := s.Check(); err != nil || t.sealed {
		return err
	}
	client, offered, err := mcptools.Connect(ctx, mcptools.Server{
		Name: s.Name, Command: s.Command, Dir: s.Dir, Env: s.Env, URL: s.URL, Token: s.Token, Timeout: time.Duration(cmp.Or(s.Timeout, 60) * float64(time.Second)),
	})
	if err != nil {
		return fault.Errorf("the tool server %s cannot be used: %v; start or mend it, or take it out of the scenario", s.Name, err)
	}
	t.clients = append(t.clients, client)
	for _, tool := range offered {
		if _, action := actions()[tool.Name]; action || box.Find(tool.Name) != nil {
			tool.Name = s.Name + "_" + tool.Name
			tool.Name = tool.Name[:min(len(tool.Name), 64)]
		}
		if err := addTool(box, toolbox.Tool{Tool: tool}); err != nil {
			return fault.Errorf("the tool server %s: %w", s.Name, err)
		}
	}
	return nil
}

func (t *tools) close() {
	for _, client := range t.clients {
		client.Close()
	}
	t.clients = nil
}

// list returns the tools that the scenario alone does not describe.
func (t *tools) list() (known []KnownTool) {
	if t.box == nil {
		return t.known
	}
	for _, tool := range t.box.All() {
		if tool.Simulation == nil && (!tool.Builtin || tool.Outside) {
			known = append(known, KnownTool{tool.Offer, tool.Toolset, tool.Outside, tool.Responds})
		}
	}
	return known
}

// notices says what a reader of the run might not expect of its tools.
func (t *tools) notices() (notices []string) {
	if t.box == nil {
		return nil
	}
	names := t.box.Toolsets()
	for _, server := range t.declared.Servers {
		if !slices.Contains(names, server.Name) && t.sealed {
			notices = append(notices, fmt.Sprintf("the tool server %s was not started, as an experiment touches the outside only with --allow-outside", server.Name))
		}
		names = append(names, server.Name)
	}
	for _, name := range t.declared.Dropped {
		if !slices.Contains(names, name) {
			notices = append(notices, fmt.Sprintf("the scenario drops %q, which is no toolset that can be dropped%s", name, fault.Suggest(name, names)))
		}
	}
	for _, tool := range t.box.All() {
		names = append(names, tool.Name)
	}
	for _, name := range t.declared.Grants {
		if !slices.Contains(names, name) {
			notices = append(notices, fmt.Sprintf("the scenario grants %q, which is no tool or toolset%s", name, fault.Suggest(name, names)))
		}
	}
	if t.withheld > 0 {
		notices = append(notices, fmt.Sprintf("%d calls were not run, and failed, as they would have touched the outside; --allow-outside lets them", t.withheld))
	}
	if t.absent > 0 {
		notices = append(notices, fmt.Sprintf("%d calls failed, as the program that made the parent had the tool and this one has not", t.absent))
	}
	return notices
}
