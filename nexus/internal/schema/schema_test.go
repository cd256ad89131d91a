package schema

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/kiperr"
)

func text(id, definitions string) []byte {
	return fmt.Appendf(nil, `{"format": "KIP-Schema-Package", "manifest": {"package_id": %q, "version": "1.0.0"},
"definitions": %s}`, id, definitions)
}

func activate(texts ...[]byte) (*Environment, error) {
	var packages []*Package
	for _, data := range texts {
		p, err := Parse("p.json", data)
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return NewEnvironment(packages...)
}

func TestOrreryHasEveryNameOfTheStockProfile(t *testing.T) {
	stock, err := Load(testenv.Data(t, "kip/profiles/cognitive-memory-2.0.0.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	env, err := NewEnvironment(Orrery())
	if err != nil || len(stock.Symbols) == 0 {
		t.Fatal(err)
	}
	for _, s := range stock.Symbols {
		own, err := env.Resolve(s.Kind, s.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, pair := range [][2]map[string]Field{{s.Fields, own.Fields}, {s.Attributes.Fields, own.Attributes.Fields}} {
			for name := range pair[0] {
				if _, ok := pair[1][name]; !ok {
					t.Errorf("%s lacks %s", s.Name, name)
				}
			}
			for name, field := range pair[1] {
				if field.Required && !pair[0][name].Required {
					t.Errorf("%s requires %s, which commands written for the profile may omit", s.Name, name)
				}
			}
		}
	}
}

func TestFragmentsAddToEachOther(t *testing.T) {
	fragment := func(status string) *fstest.MapFile {
		return &fstest.MapFile{Data: text("kip://a", `{"concept_types": {"Job": {"attributes": {"fields": {"status": {"enum": ["new", "`+status+`"]}}}}}}`)}
	}
	p, err := assemble(fstest.MapFS{"orrery/a.json": fragment("done"), "orrery/b.json": fragment("lost")})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(p.Symbols[0].Attributes.Fields["status"].Enum); got != "[new done lost]" {
		t.Errorf("got %s", got)
	}
}

func TestBadPackagesSayWhereAndWhy(t *testing.T) {
	for want, data := range map[string][]byte{
		"p.json:2:17: invalid character": text("kip://a", `{,}`),
		"is not a Schema Package":        []byte(`{}`),
		"cannot name a package":          text("my package", `{}`),
		"belongs to kip://core":          text("kip://a", `{"structural_fields": {"evidence": {}}}`),
		`unknown type "strng"`:           text("kip://a", `{"facets": {"F": {"fields": {"x": {"type": "strng"}}}}}`),
		"no active package defines":      text("kip://a", `{"predicates": {"p": {"subject": {"concept_types": ["Ship"]}}}}`),
		"needs kip://b@2":                text("kip://a", `{}, "dependencies": [{"package_id": "kip://b", "version": "2"}]`),
	} {
		if _, err := activate(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

func TestAnAmbiguousNameIsNeverGuessed(t *testing.T) {
	const ship = `{"concept_types": {"Ship": {}}}`
	env, err := activate(text("kip://a", ship), text("kip://b", ship+`, "aliases": {"concept_types": {"Boat": "Ship"}}`))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]kiperr.Code{
		"Ship": kiperr.SchemaSymbolAmbiguous, "ship": kiperr.SchemaSymbolNotFound, "Boat": "", "kip://a@1.0.0/Ship": "",
	} {
		if _, err := env.Resolve(ConceptType, name); kiperr.CodeOf(err) != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	env, err := activate(text("kip://a", `{"facets": {"F": {"closed": true, "fields": {
		"count": {"type": "integer", "minimum": 0}, "when": {"type": ["timestamp", "null"]}, "tone": {"enum": ["warm"]}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		field string
		value any
		want  kiperr.Code
	}{
		{"count", 2.0, ""}, {"count", 1.5, kiperr.TypeMismatch}, {"count", -1.0, kiperr.ConstraintViolation},
		{"when", nil, ""}, {"when", "2026-03-01T12:00:00+01:00", ""}, {"when", "tomorrow", kiperr.TypeMismatch},
		{"tone", "cold", kiperr.ConstraintViolation}, {"other", 1.0, kiperr.ConstraintViolation},
	} {
		if err := env.Symbols(Facet)[0].Check(map[string]any{c.field: c.value}, nil); kiperr.CodeOf(err) != c.want {
			t.Errorf("%s = %v: got %v, want %s", c.field, c.value, err, c.want)
		}
	}
}
