package table

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
)

// AsRecords is the advice for JSON that holds a table in another way.
const AsRecords = `save it as a list with one object for each row, as pandas' to_json(orient="records") does, or as CSV`

// wrapper is what a file's one object holds.
type wrapper struct {
	members int
	indexed bool // its first member is a whole row or column, keyed by pandas' index
	dated   bool // a member is a time

	list      string // the key of its longest list of objects
	length    int
	listDated bool
}

// unwrap returns the key of the list that holds the records, if the file is one object around them.
func (t *Table) unwrap() (key string, err error) {
	var w *wrapper
	switch err := t.File.JSON(func(j *input.JSON) error {
		if w != nil || j.Peek() != '{' {
			return Stop
		}
		w = &wrapper{}
		return j.Object(func(key string) error { return w.see(j, key) })
	}); {
	case errors.Is(err, Stop):
		return "", nil
	case err != nil || w == nil:
		return "", err
	case w.indexed && !w.dated:
		return "", t.Fault(0, "this is a table keyed by its index; %s", AsRecords)
	case w.length == 0 || w.dated && !w.listDated:
		return "", nil
	}
	t.Notes = append(t.Notes, fmt.Sprintf("The rows are those of the list %q; keys beside it, which were not read: %d.", w.list, w.members-1))
	return w.list, nil
}

func (w *wrapper) see(j *input.JSON, key string) error {
	w.members++
	switch j.Peek() {
	case '{':
		return j.Object(func(inner string) error {
			w.indexed = w.indexed || w.members == 1 && (isIndex(key) || isIndex(inner))
			return j.Skip()
		})
	case '[':
		length, dated := 0, false
		err := j.List(func() error {
			if j.Peek() != '{' {
				return j.Skip()
			} else if length++; length > 1 {
				return j.Skip()
			}
			return j.Object(func(string) error { return seeTime(j, &dated) })
		})
		if dated && !w.listDated || dated == w.listDated && length > w.length {
			w.list, w.length, w.listDated = key, length, dated
		}
		return err
	}
	return seeTime(j, &w.dated)
}

func isIndex(key string) bool { return cell.Digits(key) || isTime(key) }

// seeTime passes over a value, and notes if it is a time.
func seeTime(j *input.JSON, dated *bool) error {
	if kind := j.Peek(); kind == '{' || kind == '[' {
		return j.Skip()
	}
	text, err := j.Scalar()
	*dated = *dated || isTime(text)
	return err
}
