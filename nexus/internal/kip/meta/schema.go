package meta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// symbolKinds gives the family that a topic of DESCRIBE, or its plural, means.
var symbolKinds = map[string]schema.Kind{
	"TYPE": schema.ConceptType, "PREDICATE": schema.Predicate, "FACET": schema.Facet, "STRUCTURAL FIELD": schema.StructuralField,
}

func packageRefs(env *schema.Environment) []any {
	return append([]any{schema.CoreRef}, eval.Map(env.Packages(), func(p *schema.Package) any { return p.Ref })...)
}

// shortestName is a symbol's local name, unless that is ambiguous.
func shortestName(env *schema.Environment, s *schema.Symbol) string {
	if _, err := env.Resolve(s.Kind, s.Name); err != nil {
		return s.Ref
	}
	return s.Name
}

func summary(s *schema.Symbol) any {
	ref := s.Ref
	if ref == s.Name {
		ref = schema.CoreRef + "/" + s.Name
	}
	return object{"ref": ref, "name": s.Name, "package_ref": strings.TrimSuffix(ref, "/"+s.Name), "description": s.Description}
}

// definition is a symbol as its package wrote it, with its exact identity.
func definition(s *schema.Symbol) object {
	var written object
	if json.Unmarshal(s.JSON, &written) != nil || written == nil { // kip://core has no file
		written = object{
			"source": object{"kinds": s.Source.Kinds}, "target": object{"kinds": s.Target.Kinds}, "ordered": s.Ordered, "unique": s.Unique,
			"cardinality": object{"min": s.Cardinality.Min, "max": s.Cardinality.Max},
		}
	}
	maps.Copy(written, summary(s).(object))
	return written
}

func (c *command) symbol() (any, error) {
	name, err := c.Text(c.Operand, "a symbol's name")
	if kind := eval.KindNamed(name); err == nil && c.Topic == "TYPE" && schema.Local(name) == kind.String() {
		return object{
			"ref": schema.CoreRef + "/" + kind.String(), "name": kind.String(), "package_ref": schema.CoreRef,
			"kind": "ElementKind", "fields": eval.FieldNames(kind),
		}, nil
	}
	s, err := c.Symbol(c.Operand, symbolKinds[c.Topic])
	if err != nil {
		return nil, err
	}
	return definition(s), nil
}

func (c *command) environment() (any, error) {
	return object{
		"space_id": c.View.Space(), "snapshot_seq": c.View.Seq(), "version": c.View.SchemaVersion(), "packages": c.packages(),
	}, nil
}

func (c *command) packages() []any {
	return eval.Map(append([]*schema.Package{core}, c.View.Schema().Packages()...), packageSummary)
}

var core = &schema.Package{ID: "kip://core", Version: "2.0.0", Ref: schema.CoreRef}

func packageSummary(p *schema.Package) any {
	return object{"package_ref": p.Ref, "package_id": p.ID, "version": p.Version, "status": "active", "digest": eval.Text(p.Digest)}
}

// packageNamed finds an active package by its reference, or by its id alone.
func (c *command) packageNamed(e syntax.Expr) (*schema.Package, error) {
	name, err := c.Text(e, "a package's reference")
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(append(c.View.Schema().Packages(), core), func(p *schema.Package) bool { return p.Ref != name && p.ID != name })
	switch len(found) {
	case 0:
		return nil, eval.Refuse(e, kiperr.SchemaPackageUnavailable, "no active package is %.120q", name)
	case 1:
		return found[0], nil
	}
	return nil, eval.Refuse(e, kiperr.SchemaSymbolAmbiguous, "several versions of %s are active", name)
}

func (c *command) describePackage() (any, error) {
	p, err := c.packageNamed(c.Operand)
	if err != nil {
		return nil, err
	}
	described := packageSummary(p).(object)
	if p == core {
		for kind := store.Concept; kind <= store.Activity; kind++ {
			kinds, _ := described["element_kinds"].([]string)
			described["element_kinds"] = append(kinds, kind.String())
		}
		return described, nil
	}
	var artifact object
	err = json.Unmarshal(p.JSON, &artifact)
	maps.Copy(artifact, described)
	return artifact, err
}

// compatibility compares two active packages symbol by symbol. The second is
// compatible if it keeps each of the first's as it was.
func (c *command) compatibility() (any, error) {
	from, err := c.packageNamed(c.Clauses["FROM"])
	to, toErr := c.packageNamed(c.Clauses["TO"])
	if err = cmp.Or(err, toErr); err != nil {
		return nil, err
	}
	before, after := rulesOf(from), rulesOf(to)
	var added, removed, changed []string
	for name, rules := range eval.Sorted(before) {
		if after[name] == nil {
			removed = append(removed, name)
		} else if rules != after[name] {
			changed = append(changed, name)
		}
	}
	for name := range eval.Sorted(after) {
		if before[name] == nil {
			added = append(added, name)
		}
	}
	return object{
		"from": from.Ref, "to": to.Ref, "compatible": removed == nil && changed == nil, "added": added, "removed": removed, "changed": changed,
	}, nil
}

// rulesOf gives what each symbol of a package demands, with the package's own
// name and its prose left out.
func rulesOf(p *schema.Package) object {
	rules := object{}
	for _, s := range p.Symbols {
		bare := *s
		bare.Description = ""
		text, _ := json.Marshal(bare) // it was read from JSON
		rules[string(s.Kind)+"/"+s.Name] = strings.ReplaceAll(string(text), p.Ref+"/", "")
	}
	return rules
}
