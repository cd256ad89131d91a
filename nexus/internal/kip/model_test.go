package kip

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/nexus/internal/store"
)

// The model answers a WHERE by trying every value for every variable, clause by
// clause as written. The engine reorders, indexes, caches and pages, and must
// find the same.

const nodes = 5

type solution map[string]int // nodes by variable

type graph struct {
	edges map[string]*[nodes][nodes]bool
	team  [nodes]int
}

type clause struct {
	text  string
	apply func(before []solution, outer solution) []solution
}

// relation is a pattern over two variables.
func relation(text, a, b string, holds func(x, y int) bool) clause {
	return clause{text, func(before []solution, _ solution) (after []solution) {
		for _, s := range before {
			for x := range nodes {
				for y := range nodes {
					next, fits := maps.Clone(s), holds(x, y)
					for _, pair := range []struct {
						name string
						node int
					}{{a, x}, {b, y}} {
						have, bound := next[pair.name]
						next[pair.name], fits = pair.node, fits && (!bound || have == pair.node)
					}
					if fits {
						after = append(after, next)
					}
				}
			}
		}
		return after
	}}
}

func (g graph) walks(predicate string, x, y, least, most int) bool {
	if least <= 0 && x == y {
		return true
	}
	for via := range nodes {
		if most > 0 && g.edges[predicate][x][via] && g.walks(predicate, via, y, least-1, most-1) {
			return true
		}
	}
	return false
}

func (g graph) pattern(r *rand.Rand) clause {
	a, b, predicate := string("abc"[r.IntN(3)]), string("abc"[r.IntN(3)]), []string{"knows", "part_of"}[r.IntN(2)]
	switch n := r.IntN(nodes); r.IntN(7) {
	case 0:
		return relation(fmt.Sprintf(`?%s {attributes: {team: %d}}`, a, n%2), a, a, func(x, _ int) bool { return g.team[x] == n%2 })
	case 1:
		return relation(fmt.Sprintf(`(?%s, %q, {key: "%d"})`, a, predicate, n), a, a, func(x, _ int) bool { return g.edges[predicate][x][n] })
	case 2:
		return relation(fmt.Sprintf(`(?%s, "knows" | "part_of", ?%s)`, a, b), a, b, func(x, y int) bool { return g.edges["knows"][x][y] || g.edges["part_of"][x][y] })
	case 3:
		return relation(fmt.Sprintf(`(?%s, %q{%d,%d}, ?%s)`, a, predicate, 1+n%2, 1+n, b), a, b, func(x, y int) bool { return g.walks(predicate, x, y, 1+n%2, 1+n) })
	case 4:
		return relation(fmt.Sprintf(`STRUCTURAL (?%s, "mentions", ?%s)`, a, b), a, b, func(x, y int) bool { return g.edges["mentions"][x][y] })
	}
	return relation(fmt.Sprintf(`(?%s, %q, ?%s)`, a, predicate, b), a, b, func(x, y int) bool { return g.edges[predicate][x][y] })
}

func (g graph) block(r *rand.Rand, depth int) (text string, solve func(outer solution) []solution) {
	clauses := []clause{g.pattern(r)}
	for range r.IntN(3) {
		if depth == 0 || r.IntN(2) == 0 {
			clauses = append(clauses, g.pattern(r))
			continue
		}
		keyword := []string{"NOT", "OPTIONAL", "UNION"}[r.IntN(3)]
		innerText, inner := g.block(r, depth-1)
		clauses = append(clauses, clause{keyword + " { " + innerText + " }", func(before []solution, outer solution) (after []solution) {
			if keyword == "UNION" {
				return append(before, inner(outer)...)
			}
			for _, s := range before {
				if found := inner(s); len(found) == 0 {
					after = append(after, s)
				} else if keyword == "OPTIONAL" {
					after = append(after, found...)
				}
			}
			return after
		}})
	}
	var texts []string
	for _, c := range clauses {
		texts = append(texts, c.text)
	}
	return strings.Join(texts, " "), func(outer solution) []solution {
		found := []solution{outer}
		for _, c := range clauses {
			found = c.apply(found, outer)
		}
		return found
	}
}

func randomGraph(r *rand.Rand) (g graph, mutation string) {
	g.edges = map[string]*[nodes][nodes]bool{"knows": {}, "part_of": {}, "mentions": {}}
	var statements []string
	for x := range nodes {
		g.team[x] = r.IntN(2)
		statements = append(statements, fmt.Sprintf(`CREATE CONCEPT ?n%d { TYPE "Person" SET FIELDS {key: "%[1]d"} SET ATTRIBUTES {team: %d} }`, x, g.team[x]))
		for y := range nodes {
			for _, name := range []string{"knows", "part_of", "mentions"} {
				if g.edges[name][x][y] = r.IntN(4) == 0; g.edges[name][x][y] && name == "mentions" {
					statements = append(statements, fmt.Sprintf(`UPDATE ?n%d SET STRUCTURAL { ("mentions", ?n%d) }`, x, y))
				} else if g.edges[name][x][y] {
					statements = append(statements, fmt.Sprintf(`ENSURE PROPOSITION (?n%d, %q, ?n%d)`, x, name, y))
				}
			}
		}
	}
	r.Shuffle(len(statements), func(i, j int) { statements[i], statements[j] = statements[j], statements[i] })
	return g, "MUTATE { " + strings.Join(statements, " ") + " }"
}

func TestQueriesAgreeWithANaiveModel(t *testing.T) {
	rows := 0
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 0))
		g, mutation := randomGraph(r)
		c := open(t, store.Options{})
		c.result(mutation)
		for range 40 {
			where, solve := g.block(r, 2)
			var want, got, columns []string
			var names []string
			for _, s := range solve(solution{}) {
				names = slices.AppendSeq(names, maps.Keys(s))
			}
			if names = slices.Compact(slices.Sorted(slices.Values(names))); names == nil {
				names = []string{where[strings.Index(where, "?")+1:][:1]}
			}
			for _, name := range names {
				columns = append(columns, "?"+name+".key")
			}
			for _, s := range solve(solution{}) {
				row := []any{0}
				for _, name := range names {
					if node, bound := s[name]; bound {
						row = append(row, fmt.Sprint(node))
					} else {
						row = append(row, nil)
					}
				}
				want = append(want, show(row))
			}
			query := fmt.Sprintf("FIND(0, %s) WHERE { %s } %s LIMIT %d CURSOR :cursor",
				strings.Join(columns, ", "), where, []string{"", "ORDER BY " + columns[0]}[r.IntN(2)], 2+r.IntN(8))
			c.params["cursor"] = nil
			for more := true; more; more = c.params["cursor"] != nil {
				response := c.command(query)
				if response.code() != "" {
					t.Fatalf("%s\n%s", query, show(response))
				}
				for _, row := range response.at("results.0.result").([]any) {
					got = append(got, show(row))
				}
				c.params["cursor"] = response.at("results.0.next_cursor")
			}
			slices.Sort(got)
			if want = slices.Compact(slices.Sorted(slices.Values(want))); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s\n got %v\nwant %v", seed, query, got, want)
			}
			rows += len(got)
		}
	}
	if rows < 500 {
		t.Errorf("the queries found only %d rows", rows)
	}
}
