package cell

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/input"
)

var (
	listed = regexp.MustCompile(`(?s)^(?:\[(.*)\]|c\((.*)\))$`)
	item   = regexp.MustCompile(`(?s)^[\s,]*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,]+)`)
)

// Items reads a cell that may hold a list, as JSON, Python, NumPy, DuckDB or R write one.
// Any other cell is one item.
func Items(text string) []string {
	m := listed.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return []string{text}
	}
	var items []string
	for rest := m[1] + m[2]; strings.Trim(rest, ", \t\n") != ""; {
		found := item.FindStringSubmatch(rest)
		rest = rest[len(found[0]):]
		word := strings.TrimSpace(found[1])
		switch last := len(word) - 1; {
		case word == "", word == "null", word == "None", word == "NULL":
		case last > 0 && word[0] == '"' && word[last] == '"':
			items = append(items, input.Unquote(word))
		case last > 0 && word[0] == '\'' && word[last] == '\'':
			items = append(items, unescape(word[1:last]))
		default:
			items = append(items, word)
		}
	}
	return items
}

// unescape reads the inside of a Python string.
func unescape(text string) string {
	var out strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, '\'')
		if err != nil { // a backslash that escapes nothing stays
			r, rest = '\\', text[1:]
		}
		out.WriteRune(r)
		text = rest
	}
	return out.String()
}
