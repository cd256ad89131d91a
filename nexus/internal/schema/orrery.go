package schema

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"sync"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

//go:embed orrery/*.json
var fragments embed.FS

// Orrery returns Orrery's own package: the names of the Cognitive Memory
// Profile, and what the Brain needs beyond them. It is the files of orrery/
// merged in name order: objects by key, lists by union, and for anything else
// the later file wins.
func Orrery() *Package { return orrery() }

var orrery = sync.OnceValue(func() *Package {
	p, err := assemble(fragments)
	if err != nil {
		panic(err) // the files are compiled in, and a test reads them
	}
	return p
})

func assemble(files fs.FS) (*Package, error) {
	names, err := fs.Glob(files, "orrery/*.json")
	if err != nil {
		return nil, err
	}
	var whole any
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		var part any
		if err := json.Unmarshal(data, &part); err != nil {
			return nil, fmt.Errorf("%s%s: %w", name, kiperr.Position(data, err), err)
		}
		whole = merge(whole, part)
	}
	data, err := json.Marshal(whole)
	if err != nil {
		return nil, err
	}
	return Parse("Orrery's package", data)
}

func merge(into, part any) any {
	switch p := part.(type) {
	case map[string]any:
		if m, ok := into.(map[string]any); ok {
			for k, v := range p {
				m[k] = merge(m[k], v)
			}
			return m
		}
	case []any:
		if list, ok := into.([]any); ok {
			for _, v := range p {
				if !slices.ContainsFunc(list, func(w any) bool { return reflect.DeepEqual(v, w) }) {
					list = append(list, v)
				}
			}
			return list
		}
	}
	return part
}
