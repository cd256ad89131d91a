package meta

import (
	"maps"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/exchange"
	"github.com/orrery/orrery/nexus/internal/kip/kml"
	"github.com/orrery/orrery/nexus/internal/kip/kql"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// verdict is the result of VALIDATE, for which a fault in what it was shown is
// an answer. Any other error is its own failure.
func verdict(report object, err error) (any, error) {
	report["valid"], report["violations"] = err == nil, []any{}
	if err == nil {
		return report, nil
	}
	e := kiperr.From(err)
	if tooBig := e.Code == kiperr.ResourceExhausted && e.Details != nil; !e.BadInput() && !tooBig || e.Code == kiperr.UnsupportedCapability {
		return nil, err
	}
	report["violations"] = []any{wire.ErrorOf(err)}
	return report, nil
}

// inner parses the command that is the operand.
func (c *command) inner(source string) (syntax.Parsed, error) {
	parsed, err := eval.Parse(source)
	if err == nil && parsed.Command.Language() != c.Topic {
		err = kiperr.New(kiperr.LanguageMismatch, "the command is %s, not %s", parsed.Command.Language(), c.Topic)
	}
	return parsed, err
}

// validateCommand gives the command the parameters of the operation, and any
// under WITH {parameters}. A write is rehearsed, and a query only planned.
func (c *command) validateCommand() (any, error) {
	source, err := c.Text(c.Operand, "a command")
	if err != nil {
		return nil, err
	}
	withTree, err := c.Bool(c.With.Get("ast"), "ast", false)
	if err != nil {
		return nil, err
	}
	given, err := c.Constant(c.With.Get("parameters"))
	args, ok := given.(object)
	if err == nil && given != nil && !ok {
		err = eval.At(c.With, eval.Mismatch(given, "parameters", "an object"))
	}
	if err != nil {
		return nil, err
	}
	c.unread("ast", "parameters")
	c.Args = maps.Clone(c.Args)
	maps.Copy(c.Args, args)

	report := object{"language": c.Topic, "checked": "syntax"}
	parsed, err := c.inner(source)
	if err != nil {
		return verdict(report, err)
	}
	if withTree {
		report["ast"] = exchange.Tree(parsed.Command)
	}
	if report["checked"] = "symbols"; eval.Unbound(parsed, c.Args) != nil {
		c.Warn("some parameters have no value, so only the syntax and the symbols were checked")
		return verdict(report, c.CheckSymbols(parsed.Command))
	}
	if report["checked"] = "all"; c.Topic == "KQL" {
		_, err := kql.Prepare(c.Scope, parsed)
		return verdict(report, err)
	}
	c.then = func() (any, error) {
		_, _, err := c.rehearse(parsed)
		return verdict(report, err)
	}
	return nil, nil
}

func (c *command) rehearse(parsed syntax.Parsed) (outcome kml.Outcome, receipt store.Receipt, err error) {
	receipt, err = c.host.Rehearse("", func(scope *eval.Scope, tx *store.Tx) (err error) {
		scope.Args = c.Args
		outcome, err = kml.Apply(scope, tx, parsed.Command.(*syntax.Mutation))
		return err
	})
	return outcome, receipt, err
}

// preview fails as the command would. The ids that it shows are not reserved.
func (c *command) preview() (any, error) {
	source, err := c.Text(c.Operand, "a command")
	if err != nil {
		return nil, err
	}
	parsed, err := c.inner(source)
	if err != nil {
		return nil, err
	}
	c.then = func() (any, error) {
		outcome, receipt, err := c.rehearse(parsed)
		return object{
			"would_commit": len(receipt.Changes) > 0, "handles": outcome.Handles, "matched": outcome.Matched,
			"change_summary": wire.Summarize(receipt.Changes),
		}, err
	}
	return nil, eval.Unbound(parsed, c.Args)
}

// validatePackage asks whether a package could be activated beside those here.
func (c *command) validatePackage() (any, error) {
	data, err := c.artifact(c.Operand)
	if err != nil {
		return nil, err
	}
	c.unread()
	p, err := schema.Parse("the package", data)
	if err != nil {
		return verdict(object{}, err)
	}
	env, err := schema.NewEnvironment(append(c.View.Schema().Packages(), p)...)
	var ambiguous []string
	for i := 0; err == nil && i < len(p.Symbols); i++ {
		if s := p.Symbols[i]; shortestName(env, s) != s.Name {
			ambiguous = append(ambiguous, s.Name)
		}
	}
	return verdict(object{"package_ref": p.Ref, "ambiguous_names": ambiguous}, err)
}
