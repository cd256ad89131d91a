// Package rule compiles users' conditions over the actor's state.
package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// Condition is a checked expression that is true or false.
type Condition struct {
	Source  string
	program *vm.Program
	names   []string // that it reads
}

// UnknownName is the error for a name that the state does not have.
type UnknownName struct {
	Name  string
	Known []string
}

func (e *UnknownName) Error() string { return fmt.Sprintf("unknown name %q", e.Name) }

// functions are the built-in ones that are allowed: exact, and blind to the clock.
var functions = []string{"abs", "min", "max", "floor", "ceil"}

// Compile checks an expression. The values of scope give each name its type, and
// words lists the only strings that any name can equal.
func Compile(source string, scope map[string]any, words []string) (*Condition, error) {
	seen := &survey{scope: scope, words: words}
	options := []expr.Option{expr.Env(scope), expr.AsBool(), expr.DisableAllBuiltins(), expr.Patch(seen), expr.MaxNodes(1000)}
	for _, name := range functions {
		options = append(options, expr.EnableBuiltin(name))
	}
	program, err := expr.Compile(source, options...)
	var placed *file.Error
	switch {
	case seen.err != nil:
		return nil, seen.err
	case errors.As(err, &placed):
		return nil, fmt.Errorf("%s, at character %d of %q", placed.Message, placed.Column+1, source)
	case err != nil:
		return nil, fmt.Errorf("%w in %q; write a condition, such as \"anxiety < 0.5\"", err, source)
	}
	return &Condition{source, program, seen.names}, nil
}

// survey notes the names that an expression reads, and what it may not use.
type survey struct {
	scope map[string]any
	words []string
	names []string
	err   error
}

func (s *survey) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if _, ok := s.scope[n.Value]; ok {
			s.names = append(s.names, n.Value)
			return
		}
		known := slices.Clone(functions)
		for name := range s.scope {
			known = append(known, name)
		}
		slices.Sort(known)
		s.err = &UnknownName{n.Value, known}
	case *ast.StringNode:
		if !slices.Contains(s.words, n.Value) {
			s.err = fmt.Errorf("no mode or phase is called %q; they are %s", n.Value, strings.Join(s.words, ", "))
		}
	case *ast.BinaryNode:
		if n.Operator == "**" || n.Operator == "^" {
			s.err = errors.New("powers differ in their last bit between processors, which would break replay; multiply instead")
		}
	}
}

// Holds evaluates the condition, asking value for each name that it reads.
func (c *Condition) Holds(value func(name string) any) (bool, error) {
	scope := make(map[string]any, len(c.names))
	for _, name := range c.names {
		scope[name] = value(name)
	}
	result, err := expr.Run(c.program, scope)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return false, fmt.Errorf("%q failed: %s", c.Source, cause)
	}
	holds, _ := result.(bool)
	return holds, nil
}
