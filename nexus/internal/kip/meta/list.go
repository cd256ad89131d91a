package meta

import (
	"cmp"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/search"
	"github.com/orrery/orrery/nexus/internal/kip/token"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

func (c *command) list() (any, error) {
	page, err := c.Scope.Page(token.List, c.parsed, c.Meta.Page)
	if err != nil {
		return nil, err
	}
	all, err := c.everything()
	if err == nil {
		all, c.result.NextCursor, err = eval.Cut(page, all)
	}
	return all, err
}

func (c *command) everything() ([]any, error) {
	switch c.Topic {
	case "SPACES":
		spaces, err := c.View.Spaces()
		return eval.Map(spaces, func(id string) any { return object{"id": id} }), err
	case "EPISTEMIC POLICIES":
		return []any{describePolicy(store.Baseline())}, nil
	case "SCHEMA PACKAGES":
		// A package is activated as it is installed, so none has another status.
		status, err := c.OptionalText(c.Clauses["STATUS"], "STATUS")
		if cmp.Or(status, "active") != "active" {
			return []any{}, nil
		}
		return c.packages(), err
	case "DEPENDENTS":
		return c.dependents()
	}
	return eval.Map(c.View.Schema().Symbols(symbolKinds[strings.TrimSuffix(c.Topic, "S")]), summary), nil
}

func (c *command) dependents() ([]any, error) {
	id, err := c.Ref(c.Operand, "the root of a derivation")
	depth, depthErr := c.Count(c.Clauses["DEPTH"], "DEPTH", 1)
	if err = cmp.Or(err, depthErr); err != nil {
		return nil, err
	}
	if depth == 0 {
		return nil, eval.Refuse(c.Clauses["DEPTH"], kiperr.ConstraintViolation, "DEPTH must be 1 or more")
	}
	found, err := c.View.Dependents(id, depth)
	return eval.Map(found, func(d store.Dependent) any {
		return object{
			"id": d.ID, "kind": eval.KindName(d.Kind()), "schema_ref": eval.Text(d.Type), "state": d.State, "distance": d.Distance, "via": d.Via,
		}
	}), err
}

func (c *command) search() (any, error) {
	page, err := c.Scope.Page(token.Search, c.parsed, c.Meta.Page)
	if err != nil {
		return nil, err
	}
	const unasked = 20
	if !page.Limited {
		page.Limit, page.Limited = unasked, true
	}
	index := c.host.Index
	if at := c.Clauses["AS OF SEQ"]; at != nil {
		seq, err := c.Count(at, "a sequence number", 0)
		if err == nil {
			err = c.Rewind(int64(seq))
		}
		if err != nil {
			return nil, eval.At(at, err)
		}
		index = nil
	}
	query, err := c.searchQuery()
	if err != nil {
		return nil, err
	}
	hits, err := search.Run(c.Scope, index, query)
	if err == nil {
		hits, c.result.NextCursor, err = eval.Cut(page, hits)
	}
	shown := make([]any, len(hits))
	for i := 0; i < len(hits) && err == nil; i++ {
		shown[i], err = search.Show(c.Scope, hits[i])
	}
	c.result.Searched = true
	return shown, err
}

func (c *command) searchQuery() (q search.Query, err error) {
	mode, err := c.OptionalText(c.Clauses["MODE"], "MODE")
	if err == nil && cmp.Or(mode, "keyword") != "keyword" {
		err = eval.At(c.Clauses["MODE"], kiperr.New(kiperr.SearchModeUnsupported, "SEARCH has no mode %.40q", mode).
			WithHint(`use "keyword"; recall is what searches by meaning`))
	}
	if err != nil {
		return q, err
	}
	if q.Text, err = c.Text(c.Operand, "what to search for"); err != nil {
		return q, err
	}
	if e := c.Clauses["THRESHOLD"]; e != nil {
		value, err := c.Constant(e)
		n, ok := value.(float64)
		if err != nil || !ok || n < 0 || n > 1 {
			return q, cmp.Or(err, eval.At(e, eval.Mismatch(value, "THRESHOLD", "a number from 0 to 1")))
		}
		q.Threshold = n
	}
	q.Kinds = []store.Kind{eval.KindNamed(c.Topic)}
	if c.Topic == "COGNITION" {
		q.Kinds = []store.Kind{store.Concept, store.Proposition, store.Assertion, store.Evidence, store.Activity}
	}
	if q.Type, err = c.narrowing("WITH TYPE", schema.ConceptType, "CONCEPT"); err == nil {
		q.Predicate, err = c.narrowing("WITH PREDICATE", schema.Predicate, "PROPOSITION ASSERTION")
	}
	return q, err
}

// narrowing resolves a clause of SEARCH that means something for some kinds only.
func (c *command) narrowing(clause string, kind schema.Kind, topics string) (string, error) {
	e := c.Clauses[clause]
	if e == nil {
		return "", nil
	}
	symbol, err := c.Symbol(e, kind)
	if err != nil {
		return "", err
	}
	if c.Topic != "COGNITION" && !strings.Contains(topics, c.Topic) {
		return "", eval.At(e, kiperr.New(kiperr.ConstraintViolation, "%s does not apply to SEARCH %s", clause, c.Topic).WithHint("leave it out"))
	}
	return symbol.Ref, nil
}
