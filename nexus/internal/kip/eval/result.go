package eval

import (
	"time"

	"github.com/orrery/orrery/nexus/internal/kip/exchange"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kip/token"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Result is what a read returns, with the basis that it stands on.
type Result struct {
	Value      any
	NextCursor string
	Columns    []string      // of FIND
	Policy     *store.Policy // if a belief was projected
	ValidAt    time.Time     // if world time mattered
	Searched   bool
}

// Page is the part of a long result that LIMIT and CURSOR ask for.
type Page struct {
	token.Cursor      // where it starts
	Limit        int  // MaxRows if the command sets none
	Limited      bool // by the command

	scope  *Scope
	parsed syntax.Parsed
	paging syntax.Page
}

// Page reads LIMIT and CURSOR, and moves the Scope to the snapshot of the
// traversal's first page. A null cursor asks for the first page.
func (s *Scope) Page(family token.Family, parsed syntax.Parsed, paging syntax.Page) (*Page, error) {
	limit, err := s.Count(paging.Limit, "LIMIT", MaxRows)
	if err != nil {
		return nil, err
	}
	p := &Page{Limit: min(limit, MaxRows), Limited: paging.Limit != nil, scope: s, parsed: parsed, paging: paging}
	p.Cursor = token.Cursor{Family: family, Seq: s.View.Seq(), Now: s.Now.UnixNano()}
	text, err := s.OptionalText(paging.Cursor, "CURSOR")
	if err != nil || text == "" {
		return p, err
	}
	if p.Cursor, err = token.Decode(text, family, p.fingerprint()); err == nil {
		s.Now = time.Unix(0, p.Now)
		err = s.Pin(p.Seq)
	}
	return p, At(paging.Cursor, err)
}

// fingerprint is what must stay the same from page to page: all but the paging
// clauses and the layout of the text.
func (p *Page) fingerprint() uint64 {
	var command syntax.Command
	switch c := p.parsed.Command.(type) {
	case *syntax.Query:
		bare := *c
		bare.Page, command = syntax.Page{}, &bare
	case *syntax.Meta:
		bare := *c
		bare.Page, command = syntax.Page{}, &bare
	}
	parts := []any{p.scope.View.Space(), p.scope.View.Principal(), exchange.Tree(command)}
	for _, param := range p.parsed.Params {
		if param != p.paging.Limit && param != p.paging.Cursor {
			parts = append(parts, p.scope.Args[param.Name])
		}
	}
	return token.Fingerprint(parts...)
}

// Next returns the cursor of the page that starts where p.Cursor now stands.
// Without a LIMIT the caller expects everything, and is refused instead.
func (p *Page) Next() (string, error) {
	if !p.Limited {
		return "", tooManyRows()
	}
	p.Subject = p.fingerprint()
	return p.Encode(), nil
}

// tooManyRows is the refusal of a result that is too long for one response.
func tooManyRows() error {
	return kiperr.New(kiperr.ResultLimitExceeded, "the result has more than the limit of %d rows", MaxRows).
		WithHint("page through it with LIMIT and CURSOR")
}

// Cut returns the page's part of a whole list, and the cursor of the next page.
func Cut[T any](p *Page, all []T) (part []T, next string, err error) {
	part = all[min(p.Skip, len(all)):]
	if len(part) > p.Limit {
		part = part[:p.Limit]
		p.Skip += p.Limit
		next, err = p.Next()
	}
	return part, next, err
}
