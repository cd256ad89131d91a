package syntax

import "strconv"

func (p *parser) find() *Query {
	p.query = true
	q := &Query{}
	p.expect("(")
	if t := p.peek(); t.is(")") {
		fail(t.Pos, "FIND needs something to return, as in FIND(?x.name)")
	}
	p.list(")", func() { q.Find = append(q.Find, p.expression()) })
	if q.Where = p.where(); q.Where == nil {
		p.stuck()
	}
	q.AsOf = p.asOf()
	q.ForTime = p.clause("FOR TIME")
	if p.accept("WITH EPISTEMIC") {
		q.Epistemic = p.object(p.value)
	}
	for more := p.accept("ORDER BY"); more; more = p.accept(",") {
		q.Order = append(q.Order, Order{Key: p.expression(), Descending: p.oneOf("ASC", "DESC") == "DESC"})
	}
	q.Page = p.page()
	return q
}

// where reads a WHERE block, or returns nil if none is next.
func (p *parser) where() *Block {
	at := p.peek().Pos
	if !p.accept("WHERE") {
		return nil
	}
	p.patterns = 0
	return p.block(at, "WHERE")
}

func (p *parser) block(at Pos, keyword string) *Block {
	defer p.nest()()
	b := &Block{Pos: at, Keyword: keyword}
	for p.expect("{"); !p.accept("}"); {
		b.Patterns = append(b.Patterns, p.pattern())
	}
	return b
}

func (p *parser) pattern() Pattern {
	t := p.peek()
	if t.is(",") || t.is(".") {
		fail(t.Pos, "patterns are separated by spaces or line breaks; remove the %s", t)
	}
	if p.patterns++; p.patterns > MaxPatterns {
		refuse(t.Pos, resourceExhausted, "this WHERE has more than the limit of %d patterns; split the command", MaxPatterns)
	}
	if keyword := p.oneOf("NOT", "OPTIONAL", "UNION"); keyword != "" {
		return p.block(t.Pos, keyword)
	}
	if p.accept("FILTER") {
		p.expect("(")
		filter := &Filter{Pos: t.Pos, Condition: p.expression()}
		p.expect(")")
		return filter
	}
	name := p.handle()
	if name != "" {
		if at := p.peek().Pos; p.accept("BELIEF") {
			if !p.query {
				fail(at, "BELIEF works only in FIND: a projection is computed, so it cannot be changed or exported")
			}
			return p.belief(t.Pos, name)
		}
		kind := p.oneOf("CONCEPT", "ASSERTION", "EVIDENCE", "ACTIVITY")
		if kind == "" && p.peek().is("{") {
			kind = "CONCEPT"
		}
		if kind != "" {
			return &ElementPattern{Pos: t.Pos, Var: name, Kind: kind, Match: p.object(p.patternValue)}
		}
		p.tried("{")
	}
	if p.accept("STRUCTURAL") {
		s := &StructuralPattern{Pos: t.Pos, Var: name}
		p.expect("(")
		s.Source = p.term()
		p.expect(",")
		s.Field = p.need(p.symbol())
		p.expect(",")
		s.Target = p.term()
		p.expect(")")
		return s
	}
	p.accept("PROPOSITION")
	return &PropositionPattern{Pos: t.Pos, Var: name, Tuple: p.tuple()}
}

func (p *parser) belief(at Pos, name string) Pattern {
	if p.accept("SLOT") {
		slot := &SlotPattern{Pos: at, Var: name}
		p.expect("(")
		slot.Subject = p.term()
		p.expect(",")
		slot.Predicate = p.need(p.reference())
		p.expect(")")
		return slot
	}
	if p.peek().is("(") && p.ahead(1).kind == variable && p.ahead(2).is(")") {
		p.advance()
		target := p.reference()
		p.advance()
		return &BeliefPattern{Pos: at, Var: name, Target: target}
	}
	tuple := p.tuple()
	if tuple.ID == nil && !tuple.Exact() {
		fail(tuple.Predicates[0].Name.At(), "BELIEF takes one exact predicate: belief does not travel along a path")
	}
	return &BeliefPattern{Pos: at, Var: name, Target: tuple}
}

func (p *parser) tuple() *Tuple {
	defer p.nest()()
	t := &Tuple{Pos: p.peek().Pos}
	p.expect("(")
	if p.peek().is("id") {
		p.advance()
		p.expect(":")
		t.ID = p.need(p.scalar())
		p.expect(")")
		return t
	}
	t.Subject = p.term()
	p.expect(",")
	for more := true; more; more = p.accept("|") {
		t.Predicates = append(t.Predicates, Predicate{Name: p.need(p.reference()), Hops: p.hops()})
	}
	if !p.query && !t.Exact() {
		fail(t.Predicates[0].Name.At(), "predicate paths and alternatives work only in FIND; name one predicate")
	}
	p.expect(",")
	t.Object = p.term()
	p.expect(")")
	return t
}

func (p *parser) hops() *Hops {
	at := p.peek().Pos
	if !p.accept("{") {
		return nil
	}
	least := p.hopCount()
	h := &Hops{Min: least, Max: least}
	if p.accept(",") {
		h.Max = Unbounded
		if !p.peek().is("}") {
			h.Max = p.hopCount()
		}
	}
	p.expect("}")
	if h.Max != Unbounded && h.Max < h.Min {
		fail(at, "no path has at least %d and at most %d hops; swap the numbers", h.Min, h.Max)
	}
	return h
}

func (p *parser) hopCount() int {
	t := p.peek()
	n, err := strconv.ParseUint(p.name(number, "a number of hops"), 10, 31)
	if err != nil {
		fail(t.Pos, "%s is not a whole number of hops", t)
	}
	return int(n)
}

func (p *parser) term() Expr {
	switch t := p.peek(); {
	case t.is("{"):
		return p.object(p.patternValue)
	case t.is("("):
		return p.tuple()
	case t.kind == variable:
		return p.reference()
	}
	p.tried("a ?variable")
	return p.need(p.scalar())
}

func (p *parser) patternValue() Expr {
	if p.peek().is("[") {
		return p.array(p.patternValue)
	}
	return p.term()
}
