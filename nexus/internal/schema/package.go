// Package schema reads KIP Schema Packages, resolves their symbols and checks
// values against them.
package schema

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// CoreRef is the built-in package that every Space has.
const CoreRef = "kip://core@2.0.0"

// Kind is a family of symbols. Its value is the family's key in a package file.
type Kind string

// The families of symbols.
const (
	ConceptType     Kind = "concept_types"
	Predicate       Kind = "predicates"
	Facet           Kind = "facets"
	StructuralField Kind = "structural_fields"
)

// Kinds lists the families of symbols.
var Kinds = []Kind{ConceptType, Predicate, Facet, StructuralField}

// Noun names the family in a message.
func (k Kind) Noun() string {
	return strings.TrimSuffix(strings.ReplaceAll(string(k), "_", " "), "s")
}

// Package is an immutable, versioned set of symbols.
type Package struct {
	ID, Version string
	Ref         string          // ID@Version
	Digest      string          // of JSON
	JSON        json.RawMessage // the whole file, with sorted keys
	Symbols     []*Symbol       // by kind, then name

	requires []string
	aliases  map[Kind]map[string]string
}

// Symbol is a concept type, predicate, facet or structural field. Each kind
// uses its own few of the fields.
type Symbol struct {
	Kind        Kind            `json:"-"`
	Name        string          `json:"-"`
	Ref         string          `json:"-"` // exact: package reference, slash, name
	JSON        json.RawMessage `json:"-"` // the definition as written
	Description string          `json:"description"`

	Attributes struct {
		Open   *bool            `json:"open"`
		Fields map[string]Field `json:"fields"`
	} `json:"attributes"`

	Subject    Range `json:"subject"`
	Object     Range `json:"object"`
	Functional bool  `json:"functional"`

	Closed       bool             `json:"closed"`
	ApplicableTo Range            `json:"applicable_to"`
	Fields       map[string]Field `json:"fields"`

	Source      Range `json:"source"`
	Target      Range `json:"target"`
	Ordered     bool  `json:"ordered"`
	Unique      bool  `json:"unique"`
	Cardinality struct {
		Min int  `json:"min"`
		Max *int `json:"max"`
	} `json:"cardinality"`
	// Lineage marks a structural field whose source is derived from its target.
	Lineage bool `json:"lineage"`
}

// Local strips the package from an exact symbol reference.
func Local(ref string) string { return ref[strings.LastIndexByte(ref, '/')+1:] }

var (
	packageRef = regexp.MustCompile(`^kip://[a-z0-9._-]+(/[a-z0-9._-]+)*@[0-9A-Za-z.+-]+$`)
	symbolName = regexp.MustCompile(`^[^/@\s]+$`)
)

// Load reads a package file.
func Load(path string) (*Package, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, kiperr.New(kiperr.SchemaPackageUnavailable, "%w", err)
	}
	return Parse(path, data)
}

// Parse reads a package; name says in errors where it came from.
func Parse(name string, data []byte) (*Package, error) {
	var file struct {
		Format   string `json:"format"`
		Manifest struct {
			ID      string `json:"package_id"`
			Version string `json:"version"`
		} `json:"manifest"`
		Dependencies []struct {
			ID       string `json:"package_id"`
			Version  string `json:"version"`
			Required *bool  `json:"required"`
		} `json:"dependencies"`
		Definitions map[Kind]map[string]json.RawMessage `json:"definitions"`
		Aliases     map[Kind]map[string]string          `json:"aliases"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, kiperr.New(kiperr.ArtifactParseError, "%s%s: %w", name, kiperr.Position(data, err), err)
	}
	p := &Package{ID: file.Manifest.ID, Version: file.Manifest.Version, aliases: file.Aliases}
	p.Ref = p.ID + "@" + p.Version
	switch {
	case file.Format != "KIP-Schema-Package":
		return nil, kiperr.New(kiperr.ArtifactParseError, "%s is not a Schema Package", name).
			WithHint(`its "format" must be "KIP-Schema-Package"`)
	case !packageRef.MatchString(p.Ref) || p.ID == "kip://core":
		return nil, kiperr.New(kiperr.ArtifactParseError, "%s: %q cannot name a package", name, p.Ref).
			WithHint(`give the manifest a package_id such as "kip://acme/crm" and a version such as "1.0.0"`)
	}
	for _, d := range file.Dependencies {
		if ref := d.ID + "@" + d.Version; ref != CoreRef && (d.Required == nil || *d.Required) {
			p.requires = append(p.requires, ref)
		}
	}
	for _, kind := range Kinds {
		for _, local := range slices.Sorted(maps.Keys(file.Definitions[kind])) {
			s, err := parseSymbol(p.Ref, kind, local, file.Definitions[kind][local])
			if err != nil {
				return nil, kiperr.New(kiperr.ConstraintViolation, "%s: %s %q: %w", name, kind.Noun(), local, err)
			}
			p.Symbols = append(p.Symbols, s)
		}
	}
	var whole any
	err := json.Unmarshal(data, &whole)
	if err == nil {
		p.JSON, err = json.Marshal(whole)
	}
	if err != nil {
		return nil, kiperr.New(kiperr.ArtifactParseError, "%s: %w", name, err)
	}
	p.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(p.JSON))
	return p, nil
}

func parseSymbol(pkg string, kind Kind, name string, definition json.RawMessage) (*Symbol, error) {
	if !symbolName.MatchString(name) {
		return nil, errors.New("a name has no space, slash or @")
	}
	if reserved(kind, name) {
		return nil, errors.New("the name belongs to kip://core")
	}
	s := &Symbol{Kind: kind, Name: name, Ref: pkg + "/" + name, JSON: definition}
	if err := json.Unmarshal(definition, s); err != nil {
		return nil, err
	}
	for _, r := range s.ranges() {
		for i, t := range r.ConceptTypes {
			if !strings.Contains(t, "/") {
				r.ConceptTypes[i] = pkg + "/" + t
			}
		}
	}
	for _, fields := range []map[string]Field{s.Attributes.Fields, s.Fields} {
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			for _, t := range fields[field].Type {
				if !slices.Contains(valueTypes, t) {
					return nil, fmt.Errorf("field %q has the unknown type %q; use one of %s", field, t, strings.Join(valueTypes, ", "))
				}
			}
		}
	}
	// The stock profile says in prose which of its fields record derivation.
	s.Lineage = s.Lineage || kind == StructuralField && slices.Contains([]string{"derived_from", "compiled_from", "compiled_by"}, name)
	return s, nil
}

func (s *Symbol) ranges() []Range {
	return []Range{s.Subject, s.Object, s.ApplicableTo, s.Source, s.Target}
}
