package kip

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// The files in testdata are transcripts, each run against a new store:
//
//	> COMMAND    runs a command; indented lines continue any entry
//	< JSON       sends a whole request
//	: JSON       sets parameters, for all later commands
//	= JSON       the result is exactly this
//	~ JSON       the result has these members, and arrays of this length
//	! Code text  the command failed with this code, and text in its message or hint
//	@ name path  sets a parameter, and $name in requests, to that part of the response
//	# text       is a comment
//
// After < the "result" is the whole response. A command must succeed unless a !
// follows it. The clock starts at 2030-01-01 and gains a day with each entry.
func TestTranscripts(t *testing.T) { eachTranscript(t, nil) }

func TestResponsesFitTheWireSchema(t *testing.T) {
	var s jsonschema.Schema
	data, err := os.ReadFile(testenv.Data(t, "kip/schemas/kip-response.schema.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &s))
	resolved, err := s.Resolve(nil)
	must(t, err)
	eachTranscript(t, resolved)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type client struct {
	testing.TB
	*Engine
	wireSchema *jsonschema.Resolved
	params     map[string]any
	readonly   bool
	today      time.Time
}

func open(t testing.TB, options store.Options) *client {
	p, err := schema.Load("testdata/package.json")
	must(t, err)
	options.Packages, options.NoSync = []*schema.Package{p}, true
	st, err := store.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { st.Close() })
	c := &client{TB: t, params: map[string]any{}, today: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	c.Engine = &Engine{Store: st, Session: st.Session(store.DefaultSpace, store.Owner), Clock: func() time.Time { return c.today }}
	return c
}

type reply map[string]any

func (c *client) request(text string) (response reply) {
	c.Helper()
	line := c.Execute(c.Context(), []byte(text), c.readonly)
	c.today = c.today.AddDate(0, 0, 1)
	must(c, json.Unmarshal(line, &response))
	if c.wireSchema != nil {
		if err := c.wireSchema.Validate(map[string]any(response)); err != nil {
			c.Errorf("%s\n%v", line, err)
		}
	}
	return response
}

func (c *client) command(text string) reply {
	c.Helper()
	return c.request(show(map[string]any{"kip": "2.0", "operations": []any{map[string]any{"command": text, "parameters": c.params}}}))
}

// result runs a command that must succeed.
func (c *client) result(text string) any {
	c.Helper()
	response := c.command(text)
	if response.code() != "" {
		c.Fatalf("%.300s\n%s", text, show(response))
	}
	return response.at("results.0.result")
}

func (c *client) want(text, result string) {
	c.Helper()
	if got := show(c.result(text)); got != result {
		c.Errorf("%s\n got %s\nwant %s", text, got, result)
	}
}

func (c *client) refuses(text, code string) {
	c.Helper()
	if response := c.command(text); response.code() != code {
		c.Errorf("%s\n got %.400s\nwant %s", text, show(response), code)
	}
}

func (r reply) at(path string) any {
	var value any = map[string]any(r)
	for step := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		items, _ := value.([]any)
		value = members[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			value = items[i]
		}
	}
	return value
}

func (r reply) failure() reply {
	failure, ok := r["error"].(map[string]any)
	if !ok {
		failure, _ = r.at("results.0.error").(map[string]any)
	}
	return failure
}

func (r reply) code() string {
	code, _ := r.failure()["code"].(string)
	return code
}

func show(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func resembles(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, ok := got.(map[string]any)
		for name := range want {
			ok = ok && resembles(members[name], want[name])
		}
		return ok
	case []any:
		items, ok := got.([]any)
		ok = ok && len(items) == len(want)
		for i := range want {
			ok = ok && resembles(items[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(got, want)
}

type entry struct {
	place string
	kind  byte
	text  string
}

func readTranscript(t testing.TB, file string) (entries []entry) {
	data, err := os.ReadFile(file)
	must(t, err)
	for n, line := range strings.Split(string(data), "\n") {
		switch {
		case line == "" || line[0] == '#':
		case line[0] == ' ':
			entries[len(entries)-1].text += "\n" + line
		default:
			entries = append(entries, entry{fmt.Sprintf("%s:%d", file, n+1), line[0], line[2:]})
		}
	}
	return entries
}

func transcripts(t testing.TB) []string {
	files, _ := filepath.Glob("testdata/*.kip")
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	return files
}

func eachTranscript(t *testing.T, wireSchema *jsonschema.Resolved) {
	for _, file := range transcripts(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			c := open(t, store.Options{})
			c.wireSchema = wireSchema
			c.play(readTranscript(t, file))
		})
	}
}

var saved = regexp.MustCompile(`\$\w+`)

func (c *client) play(entries []entry) {
	var response reply
	var result any
	for i, e := range entries {
		fill := func() string {
			return saved.ReplaceAllStringFunc(e.text, func(name string) string { return show(c.params[name[1:]]) })
		}
		switch e.kind {
		case '>':
			response = c.command(e.text)
			result = response.at("results.0.result")
			if response.code() != "" && (i+1 == len(entries) || entries[i+1].kind != '!') {
				c.Errorf("%s: %s", e.place, show(response.failure()))
			}
		case '<':
			response = c.request(fill())
			result = map[string]any(response)
		case ':':
			must(c, json.Unmarshal([]byte(fill()), &c.params))
		case '@':
			name, path, _ := strings.Cut(e.text, " ")
			if c.params[name] = response.at(path); c.params[name] == nil {
				c.Errorf("%s: nothing at %s in %s", e.place, path, show(response))
			}
		case '!':
			code, text, _ := strings.Cut(e.text, " ")
			if failure := response.failure(); response.code() != code || !strings.Contains(fmt.Sprint(failure["message"], "; ", failure["hint"]), text) {
				c.Errorf("%s:\n got %s %s\nwant %s", e.place, show(failure), show(response.at("results.0.result")), e.text)
			}
		default:
			var want any
			if err := json.Unmarshal([]byte(fill()), &want); err != nil {
				c.Fatalf("%s: %v", e.place, err)
			}
			if e.kind == '~' && !resembles(result, want) || e.kind != '~' && !reflect.DeepEqual(result, want) {
				c.Errorf("%s:\n got %s\nwant %s", e.place, show(result), show(want))
			}
		}
	}
}
