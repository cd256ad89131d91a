package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/input"
)

// openRecords reads JSON objects, in a list or one after another, as rows. Nested
// objects give dotted names.
func (t *Table) openRecords() error {
	t.Format, t.Typed = "json", true
	list, err := t.unwrap()
	if err != nil {
		return err
	}
	columns := map[string]int{}
	err = t.eachRecord(list, func(j *input.JSON, name string) error {
		if j.Peek() == '[' && name != "args" {
			if len(t.Nested) < 100 && !slices.Contains(t.Nested, name) {
				t.Nested = append(t.Nested, name)
			}
		} else if _, known := columns[name]; !known {
			if columns[name], t.Names = len(t.Names), append(t.Names, name); len(t.Names) > MaxColumns {
				return j.Fault("the records have over %d different keys, which is the limit; write one record for each row", MaxColumns)
			}
		}
		return j.Skip()
	}, func(int) error { return nil })
	t.scan = func(_ []bool, visit func(int, []string) error) error {
		cells, given, lacking := make([]string, len(t.Names)), 0, gaps(0)
		return t.eachRecord(list, func(j *input.JSON, name string) (err error) {
			column, known := columns[name]
			if !known {
				return j.Skip()
			}
			given++
			cells[column], err = j.Scalar()
			return err
		}, func(line int) error {
			defer clear(cells)
			if err := lacking.add(t, line, len(cells)-given); err != nil {
				return err
			}
			given = 0
			return visit(line, cells)
		})
	}
	return err
}

// eachRecord visits the records at the top of the file, or those of the list under a key.
func (t *Table) eachRecord(list string, field func(j *input.JSON, name string) error, end func(line int) error) error {
	return t.File.JSON(func(j *input.JSON) error {
		line := 0
		var members func(prefix string) error
		members = func(prefix string) error {
			return j.Object(func(key string) error {
				if line == 0 {
					line = j.Line
				}
				if j.Peek() == '{' && !strings.EqualFold(key, "args") { // a tool's arguments stay JSON
					return members(prefix + key + ".")
				}
				return field(j, prefix+key)
			})
		}
		record := func() error {
			line = 0
			if err := members(""); err != nil {
				return err
			}
			return end(max(line, 1))
		}
		if list == "" {
			return j.Items(record)
		}
		return j.Object(func(key string) error {
			if key != list {
				return j.Skip()
			}
			return j.List(record)
		})
	})
}

// StartsAsJSON reports whether a text opens an object, or a list of objects or lists.
func StartsAsJSON(text []byte) bool {
	rest, list := bytes.CutPrefix(bytes.TrimSpace(text), []byte{'['})
	rest = bytes.TrimSpace(rest)
	return len(rest) > 0 && (rest[0] == '{' || list && (rest[0] == '[' || rest[0] == ']'))
}
