package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func (t *Table) nameByNumber(width int) {
	t.Names = make([]string, width)
	for i := range t.Names {
		t.Names[i] = fmt.Sprint("column", i+1)
	}
	t.Notes = append(t.Notes, "The file has no header, so its columns are named column1, column2 and so on.")
}

// tuple is how pandas writes a name of several levels in Parquet, Arrow and JSON.
var tuple = regexp.MustCompile(`^\('(.*', '.*)'\)$`)

// plainName gives such a name as a header of several rows does.
func plainName(name string) string {
	m := tuple.FindStringSubmatch(name)
	if m == nil {
		return name
	}
	return joinLevels(strings.Split(m[1], "', '"))
}

func joinLevels(levels []string) string {
	return strings.Join(slices.DeleteFunc(levels, func(level string) bool { return level == "" }), ".")
}
