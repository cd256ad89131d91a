package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
)

// An outline is the shape of a JSON value, by which to tell how it holds a table.
type outline struct {
	key    string
	kind   byte // '{', '[', or another for a plain value
	dated  bool // it is a plain value, and a time
	length int
	// parts are the outlines of an object's first members, or of a list's first items.
	parts []outline
}

const (
	outlineDepth = 3
	outlineParts = 200 // of each object at the top, and fewer further down
)

func (o *outline) read(j *input.JSON, depth int) error {
	part := func(key string) error {
		if o.length++; depth == outlineDepth || len(o.parts) >= outlineParts>>depth || o.kind == '[' && len(o.parts) == 2 {
			return j.Skip()
		}
		o.parts = append(o.parts, outline{key: key})
		return o.parts[len(o.parts)-1].read(j, depth+1)
	}
	switch o.kind = j.Peek(); o.kind {
	case '{':
		return j.Object(part)
	case '[':
		return j.List(func() error { return part("") })
	}
	text, err := j.Scalar()
	o.dated = isTime(text)
	return err
}

func (o outline) plain() bool { return o.kind != '{' && o.kind != '[' }
func (o outline) hasTime() bool {
	return slices.ContainsFunc(o.parts, func(p outline) bool { return p.dated })
}

func (o outline) all(test func(outline) bool) bool {
	return len(o.parts) > 0 && !slices.ContainsFunc(o.parts, func(p outline) bool { return !test(p) })
}

func (o outline) member(key string) outline {
	if i := slices.IndexFunc(o.parts, func(p outline) bool { return p.key == key }); i >= 0 {
		return o.parts[i]
	}
	return outline{}
}

func (o outline) listOf(kind byte) bool {
	return o.kind == '[' && o.length > 0 && o.parts[0].kind == kind
}
func (o outline) isColumn() bool { return o.kind == '[' && o.length > 0 && o.parts[0].plain() }
func (o outline) isObject() bool { return o.kind == '{' && o.length > 0 }
func (o outline) indexed() bool  { return IsIndex(o.key) }

// IsIndex reports whether a key is a number or a time, and so names a row.
func IsIndex(key string) bool { return cell.IsNumber(key) || isTime(key) }

// openJSON reads a table in any of the ways in which pandas, Polars, R and web services write one.
func (t *Table) openJSON() error {
	t.Format, t.Typed = "json", true
	top, values := outline{}, 0
	err := t.File.JSON(func(j *input.JSON) error {
		if values++; values > 1 {
			return Stop
		} else if j.Peek() == '{' {
			return top.read(j, 0)
		}
		return j.List(func() error {
			top = outline{kind: '[', length: 1, parts: []outline{{kind: j.Peek()}}}
			return Stop
		})
	})
	switch {
	case err != nil && !errors.Is(err, Stop):
		return err
	case top.listOf('['):
		return t.openLists("")
	case values > 1 || top.kind != '{':
		return t.openRecords("", false)
	}
	return t.openObject(top)
}

// openObject reads a file that is one object.
func (t *Table) openObject(top outline) error {
	first, data := outline{}, top.member("data")
	if top.length > 0 {
		first = top.parts[0]
	}
	sameKeys := top.all(func(p outline) bool { return p.isObject() && p.parts[0].key == first.parts[0].key })
	byColumns := top.all(func(p outline) bool { return p.kind == '{' && p.all(outline.indexed) })
	switch {
	case top.member("columns").kind == '[' && !top.member("columns").listOf('{') && data.listOf('['), top.member("index").isColumn() && data.isColumn() && top.member("name").kind != 0:
		return t.openSplit()
	case top.all(outline.indexed) && top.all(outline.plain):
		return t.openSeries()
	case byColumns && !isTime(first.key):
		return t.openColumns("")
	case top.all(outline.indexed) && top.all(outline.isObject), sameKeys && top.all(outline.hasTime) && !first.all(func(p outline) bool { return p.dated }):
		return t.openRecords("", true)
	case sameKeys && top.length > 1, top.all(func(p outline) bool { return p.kind == '[' && p.length == first.length }) && slices.ContainsFunc(top.parts, outline.isColumn):
		return t.openColumns("")
	}

	// The rows may lie within, beside some facts about them. Those with times come first, and then the most.
	var best outline
	most, dated := 0, false
	for _, p := range top.parts {
		rows, times := p.length, false
		switch {
		case p.listOf('{'):
			times = p.parts[0].hasTime()
		case p.listOf('['):
			times = slices.ContainsFunc(p.parts, outline.hasTime)
		case p.kind == '{' && p.all(outline.isColumn):
			rows, times = p.parts[0].length, slices.ContainsFunc(p.parts, outline.hasTime)
		default:
			continue
		}
		if times && !dated || times == dated && rows > most {
			best, most, dated = p, rows, times
		}
	}
	lists := slices.DeleteFunc(slices.Clone(top.parts), func(p outline) bool { return !p.isColumn() || t.keepsWhole(p.key) })
	if !dated && len(lists) > 1 && slices.ContainsFunc(lists, outline.hasTime) {
		return t.openColumns("")
	} else if most == 0 || !dated && (top.hasTime() || !best.listOf('{')) || t.keepsWhole(best.key) {
		return t.openRecords("", false) // it is a row itself
	}
	t.Notes = append(t.Notes, fmt.Sprintf("The rows are those under %q; keys beside it, which were not read: %d.", best.key, top.length-1))
	switch {
	case best.listOf('{'):
		return t.openRecords(best.key, false)
	case best.listOf('['):
		return t.openLists(best.key)
	}
	return t.openColumns(best.key)
}

// under visits the value under a key of the file's object, or each value at its top for no key.
func (t *Table) under(key string, visit func(*input.JSON) error) error {
	return t.File.JSON(func(j *input.JSON) error {
		if key == "" {
			return visit(j)
		}
		return j.Object(func(found string) error {
			if found != key {
				return j.Skip()
			}
			return visit(j)
		})
	})
}
