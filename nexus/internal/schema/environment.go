package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Environment is the set of packages active in a Space. It never changes.
type Environment struct {
	packages []*Package
	byName   map[name][]*Symbol // under local names, aliases and exact references
	required []*Symbol          // structural fields with a least cardinality
}

type name struct {
	kind Kind
	text string
}

// NewEnvironment activates packages together. Each must find its dependencies
// and the concept types that it names among them.
func NewEnvironment(packages ...*Package) (*Environment, error) {
	env := &Environment{byName: map[name][]*Symbol{}}
	for _, p := range packages {
		if twin := env.Package(p.Ref); twin != nil {
			if twin.Digest != p.Digest {
				return nil, kiperr.New(kiperr.DigestMismatch, "two different packages are both %s", p.Ref).
					WithHint("give the changed one a new version")
			}
			continue
		}
		env.packages = append(env.packages, p)
		for _, s := range p.Symbols {
			env.add(s.Name, s)
			env.add(s.Ref, s)
			if s.Cardinality.Min > 0 {
				env.required = append(env.required, s)
			}
		}
	}
	for _, p := range env.packages {
		if err := env.link(p); err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (env *Environment) add(text string, s *Symbol) {
	if n := (name{s.Kind, text}); !slices.Contains(env.byName[n], s) {
		env.byName[n] = append(env.byName[n], s)
	}
}

func (env *Environment) link(p *Package) error {
	for _, ref := range p.requires {
		if env.Package(ref) == nil {
			return kiperr.New(kiperr.SchemaPackageUnavailable, "%s needs %s", p.Ref, ref).WithHint("activate that package too")
		}
	}
	for _, s := range p.Symbols {
		for _, r := range s.ranges() {
			for _, t := range r.ConceptTypes {
				if len(env.byName[name{ConceptType, t}]) == 0 {
					return kiperr.New(kiperr.SchemaSymbolNotFound, "%s names the concept type %s, which no active package defines", s.Ref, t)
				}
			}
		}
	}
	for _, kind := range Kinds {
		for _, alias := range slices.Sorted(maps.Keys(p.aliases[kind])) {
			target := p.aliases[kind][alias]
			if !strings.Contains(target, "/") {
				target = p.Ref + "/" + target
			}
			if reserved(kind, alias) || !symbolName.MatchString(alias) {
				return kiperr.New(kiperr.ConstraintViolation, "%s: %q cannot be an alias", p.Ref, alias)
			}
			s, err := env.Resolve(kind, target)
			if err != nil {
				return err
			}
			env.add(alias, s)
		}
	}
	return nil
}

// Packages lists the active packages in the order of their activation.
func (env *Environment) Packages() []*Package { return slices.Clone(env.packages) }

// Package returns the active package with an exact reference, or nil.
func (env *Environment) Package(ref string) *Package {
	for _, p := range env.packages {
		if p.Ref == ref {
			return p
		}
	}
	return nil
}

// Symbols lists the packages' symbols of one kind.
func (env *Environment) Symbols(kind Kind) []*Symbol {
	var all []*Symbol
	for _, p := range env.packages {
		for _, s := range p.Symbols {
			if s.Kind == kind {
				all = append(all, s)
			}
		}
	}
	return all
}

// RequiredFields lists the structural fields that their sources must have.
func (env *Environment) RequiredFields() []*Symbol { return env.required }

// Resolve finds a symbol by local name, alias or exact reference.
func (env *Environment) Resolve(kind Kind, text string) (*Symbol, error) {
	if kind == StructuralField {
		if s := coreFields[strings.TrimPrefix(text, CoreRef+"/")]; s != nil {
			return s, nil
		}
	}
	found := env.byName[name{kind, text}]
	if len(found) == 1 {
		return found[0], nil
	}
	var names []string
	if len(found) > 1 {
		for _, s := range found {
			names = append(names, s.Ref)
		}
		return nil, kiperr.New(kiperr.SchemaSymbolAmbiguous, "several packages define the %s %q", kind.Noun(), text).
			WithHint("name one of %s", strings.Join(names, ", "))
	}
	err := kiperr.New(kiperr.SchemaSymbolNotFound, "no active package defines the %s %q", kind.Noun(), text)
	for _, s := range env.Symbols(kind) {
		if strings.EqualFold(s.Name, Local(text)) {
			return nil, err.WithHint("did you mean %q?", s.Name)
		}
		names = append(names, s.Name)
	}
	const shown = 30
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	if len(names) == 0 {
		return nil, err.WithHint("activate a package that defines it")
	}
	return nil, err.WithHint("this Space has %s", strings.Join(names, ", "))
}
