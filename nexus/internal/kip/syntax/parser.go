package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// Parse reads one command. Its error is always an [*Error].
func Parse(source string) (parsed Parsed, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			parsed, err = Parsed{}, stop
		default:
			panic(stop)
		}
	}()
	if len(source) > MaxBytes {
		refuse(Pos{1, 1}, resourceExhausted,
			"the command has %d bytes and the limit is %d; split it, or pass long values as parameters", len(source), MaxBytes)
	}
	p := parser{tokens: tokenize(source)}
	command := p.command()
	if p.peek().kind != end {
		p.tried("the end of the command")
		p.stuck()
	}
	return Parsed{Command: command, Params: p.params}, nil
}

type parser struct {
	tokens    []token
	next      int
	wanted    []string // all that was looked for at the next token
	depth     int
	patterns  int // in the WHERE being read
	operators int
	query     bool // in FIND, the only home of paths and BELIEF
	params    []*Param
}

func (p *parser) command() Command {
	if p.accept("FIND") {
		return p.find()
	}
	if meta := p.meta(); meta != nil {
		return meta
	}
	return p.mutation()
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

func (p *parser) advance() token {
	t := p.peek()
	p.next++
	p.wanted = p.wanted[:0]
	return t
}

func (t token) is(symbol string) bool {
	return (t.kind == word || t.kind == mark) && strings.EqualFold(t.value, symbol)
}

// accept consumes a mark, a keyword or a phrase of keywords, if all of it is next.
func (p *parser) accept(phrase string) bool {
	n := 0
	for symbol := range strings.SplitSeq(phrase, " ") {
		if !p.ahead(n).is(symbol) {
			p.tried(phrase)
			return false
		}
		n++
	}
	p.next += n - 1
	p.advance()
	return true
}

// oneOf consumes and returns the first phrase that is next, or returns "".
func (p *parser) oneOf(phrases ...string) string {
	for _, phrase := range phrases {
		if p.accept(phrase) {
			return phrase
		}
	}
	return ""
}

func (p *parser) expect(phrases ...string) string {
	phrase := p.oneOf(phrases...)
	if phrase == "" {
		p.stuck()
	}
	return phrase
}

func (p *parser) tried(what string) { p.wanted = append(p.wanted, what) }

// stuck fails with everything that the grammar allows here. Where phrases began
// well, it points at the word that broke them.
func (p *parser) stuck() {
	var choices []string
	furthest := 0
	for _, phrase := range p.wanted {
		symbols, n := []string{phrase}, 0
		if phrase == strings.ToUpper(phrase) {
			symbols = strings.Split(phrase, " ")
			for n < len(symbols)-1 && p.ahead(n).is(symbols[n]) {
				n++
			}
		}
		if n > furthest {
			furthest, choices = n, nil
		}
		choice := strings.Join(symbols[n:], " ")
		if !isLetter(choice[0]) {
			choice = "'" + choice + "'"
		}
		if n == furthest && !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	found := p.ahead(furthest)
	message := fmt.Sprintf("expected %s, found %s", alternatives(choices), found)
	if found.kind == word && slices.Contains(choices, aString) {
		message += fmt.Sprintf("; names are quoted, as in %q", found.String())
	}
	panic(&Error{Pos: found.Pos, Code: invalidSyntax, Message: message, Unfinished: found.kind == end})
}

func alternatives(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// nest enters a level of nesting; the caller defers the function that leaves it.
func (p *parser) nest() func() {
	if p.depth++; p.depth > MaxDepth {
		refuse(p.peek().Pos, resourceExhausted, "the command nests deeper than the limit of %d levels; flatten it", MaxDepth)
	}
	return func() { p.depth-- }
}

// list reads items separated by commas, up to and including the closing mark.
func (p *parser) list(closing string, item func()) {
	defer p.nest()()
	if p.accept(closing) {
		return
	}
	for item(); p.expect(",", closing) == ","; {
		item()
	}
}

// clause reads the scalar after a phrase, if the phrase is next.
func (p *parser) clause(phrase string) Expr {
	if !p.accept(phrase) {
		return nil
	}
	return p.need(p.scalar())
}

// need fails if an optional reader found nothing.
func (p *parser) need(e Expr) Expr {
	if e == nil {
		p.stuck()
	}
	return e
}

func (p *parser) page() Page { return Page{Limit: p.clause("LIMIT"), Cursor: p.clause("CURSOR")} }

func (p *parser) asOf() *AsOf {
	if !p.accept("AS OF") {
		return nil
	}
	return &AsOf{Axis: p.expect("SEQ", "TX", "TIME"), Value: p.need(p.scalar())}
}
