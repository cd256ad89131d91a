package scenarios

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/sim"
)

type readers = map[string]func(*node) error

func (s *Scenario) readTools(n *node) error {
	return n.each(func(item *node) error {
		var tool sim.SimulatedTool
		var places []*node
		if err := item.fields(readers{
			"name":        textInto(&tool.Name),
			"description": textInto(&tool.Description),
			"toolset":     textInto(&tool.Toolset),
			"outside":     truthInto(&tool.Outside),
			"responds":    truthInto(&tool.Responds),
			"parameters": func(n *node) error {
				return n.pairs(func(key, value *node) error {
					parameter, err := readToolParameter(key.text, value)
					tool.Parameters = append(tool.Parameters, parameter)
					return err
				})
			},
			"results": func(n *node) error {
				places = n.items
				return n.each(func(n *node) error {
					result, err := readToolResult(n)
					tool.Results = append(tool.Results, result)
					return err
				})
			},
		}); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Tools, func(other sim.SimulatedTool) bool { return other.Name == tool.Name }) {
			return item.errorf("two tools are named %s; rename one", tool.Name)
		}
		s.Tools = append(s.Tools, tool)
		return checkTool(tool, places)
	})
}

// checkTool tries the results one by one, so that a fault is put on its own line.
func checkTool(tool sim.SimulatedTool, places []*node) error {
	results := tool.Results
	if len(results) > 0 {
		tool.Results = []sim.ToolResult{{}}
	}
	if err := tool.Check(); err != nil {
		return err
	}
	for i := range results {
		if i > 0 && results[i-1].When == "" {
			return places[i].errorf("this result is never given, as the one before it has no condition; put that one last")
		}
		tool.Results = results[i : i+1]
		if err := places[i].place(tool.Check()); err != nil {
			return err
		}
	}
	return nil
}

func readToolParameter(name string, n *node) (p sim.ToolParameter, err error) {
	if p.Name = name; n.shape == scalar {
		p.Description = n.text
		return p, nil
	}
	err = n.fields(readers{
		"type": textInto(&p.Type), "description": textInto(&p.Description), "optional": truthInto(&p.Optional), "choices": textsInto(&p.Choices),
	})
	return p, err
}

func readToolResult(n *node) (r sim.ToolResult, err error) {
	if n.shape == scalar {
		return sim.ToolResult{Text: n.text}, nil
	}
	ok := true
	err = n.fields(readers{"when": textInto(&r.When), "text": textInto(&r.Text), "ok": truthInto(&ok)})
	r.Fails = !ok
	return r, err
}

func (s *Scenario) readServers(n *node) error {
	return n.each(func(item *node) error {
		var server sim.ToolServer
		if err := item.fields(readers{
			"name":  textInto(&server.Name),
			"url":   textInto(&server.URL),
			"token": textInto(&server.Token),
			"env":   textsInto(&server.Env),
			"command": func(n *node) error {
				if n.shape != scalar {
					return textsInto(&server.Command)(n)
				}
				if server.Command = strings.Fields(n.text); strings.ContainsAny(n.text, `"'|<>&;$`) {
					return n.errorf("no shell reads the command; write it as a list, such as [python3, \"my server.py\"]")
				}
				return nil
			},
			"timeout": func(n *node) error {
				if span, err := time.ParseDuration(n.text); err == nil {
					server.Timeout = span.Seconds()
					return nil
				}
				return numberInto(&server.Timeout)(n)
			},
		}); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Servers, func(other sim.ToolServer) bool { return other.Name == server.Name }) {
			return item.errorf("two servers are named %s; rename one", server.Name)
		}
		if len(server.Command) > 0 {
			// A fork may start it from another folder.
			dir, err := filepath.Abs(filepath.Dir(item.file))
			if err != nil {
				return err
			}
			server.Dir = dir
		}
		s.Servers = append(s.Servers, server)
		return server.Check()
	})
}

// textsInto returns a reader of a list of single values, or of one alone.
func textsInto(to *[]string) func(*node) error {
	return func(n *node) error {
		if n.shape == scalar {
			*to = append(*to, n.text)
			return nil
		}
		return n.each(func(item *node) error {
			*to = append(*to, "")
			return textInto(&(*to)[len(*to)-1])(item)
		})
	}
}

func truthInto(to *bool) func(*node) error {
	return func(n *node) (err error) {
		if *to, err = strconv.ParseBool(n.text); err != nil {
			return n.errorf("true or false belongs here, not %q", n.text)
		}
		return nil
	}
}
