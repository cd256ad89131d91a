package table

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
)

// A dialect is how a file parts and quotes its fields.
type dialect struct {
	separator byte
	// wholeStamps keeps a date with the time of day after it, though spaces part the fields.
	wholeStamps bool
	// wholeClocks does the same for a time of day and its AM or PM.
	wholeClocks bool
	// quotesText says that all text is in quotes, as R has it, so that a bare NA is no value.
	quotesText bool
}

// completes reports whether a field is the rest of the time in the one before.
func (d dialect) completes(before, field string) bool {
	return d.wholeStamps && strings.Contains(field, ":") && cell.IsDate(before+" "+field) ||
		d.wholeClocks && (strings.EqualFold(field, "am") || strings.EqualFold(field, "pm")) && strings.Contains(before, ":")
}

// splitter makes records of delimited lines. Unlike encoding/csv it takes a quote
// that opens no field for text, without ever running one row into the next, and it
// bounds a record's size.
type splitter struct {
	dialect
	fields []string
	start  int // the record's first line

	open   bool // a quoted field goes on in the next line
	quoted strings.Builder
}

var (
	errQuote = errors.New("a quote opens here and is not closed at the end of a field; close it, or double the quotes inside the field")
	errWide  = errors.New("the row has more fields than the limit of 10,000")
)

// add takes a line, and reports whether it ends a record.
func (s *splitter) add(number int, line string) (done bool, err error) {
	if !s.open {
		s.fields, s.start = s.fields[:0], number
	}
	for more := true; more; {
		if !s.open && s.separator != ' ' && !s.quotesText {
			line = s.cutPlain(line)
		}
		if len(s.fields) > MaxColumns {
			return false, errWide
		}
		if s.separator == ' ' && !s.open {
			if line = strings.TrimLeft(line, " "); line == "" && len(s.fields) > 0 {
				break
			}
		}
		var field string
		if field, line, more, err = s.next(line); err != nil || s.open {
			return false, err
		}
		if last := len(s.fields) - 1; last >= 0 && s.completes(s.fields[last], field) {
			s.fields[last] += " " + field
		} else {
			s.fields = append(s.fields, field)
		}
	}
	if s.separator == ' ' && s.fields[0] == "#" && len(s.fields) > 1 { // as NumPy starts its header
		s.fields = slices.Replace(s.fields, 0, 2, "# "+s.fields[1])
	}
	return true, nil
}

// cutPlain is a quicker next for a run of fields that start with no space or quote. It leaves the line's last.
func (s *splitter) cutPlain(line string) (rest string) {
	fields, start, separator := s.fields, 0, s.separator
	for start < len(line) && len(fields) <= MaxColumns && (line[start] == separator || line[start] > '"') {
		end := start
		for end < len(line) && line[end] != separator {
			end++
		}
		if end == len(line) {
			break
		}
		field := line[start:end]
		if field != "" && (field[0] >= utf8.RuneSelf || line[end-1] <= ' ' || line[end-1] >= utf8.RuneSelf) {
			field = strings.TrimSpace(field)
		}
		fields, start = append(fields, field), end+1
	}
	s.fields = fields
	return line[start:]
}

// next cuts one field off a line.
func (s *splitter) next(line string) (field, rest string, more bool, err error) {
	resumed, inside := s.open, line
	if !resumed {
		if inside = strings.TrimLeft(line, " "); inside == "" || inside[0] != '"' {
			return s.bare(line)
		}
		inside = inside[1:]
	}
	end := closingQuote(inside)
	if end < 0 {
		s.open = true
		s.quoted.WriteString(inside)
		s.quoted.WriteByte('\n')
		// Tab-separated files are seldom quoted, so a tab in a later line shows a new row.
		if s.quoted.Len() > input.MaxLine || resumed && s.separator == '\t' && strings.Contains(inside, "\t") {
			err = errQuote
		}
		return "", "", false, err
	}
	field, rest = inside[:end], inside[end+1:]
	if s.separator != ' ' {
		rest = strings.TrimLeft(rest, " ")
	}
	switch closed := rest == "" || rest[0] == s.separator; {
	case !closed && !resumed:
		return s.escaped(line)
	case !closed, resumed && s.separator == '\t' && strings.Contains(field, "\t"):
		return "", "", false, errQuote
	case resumed:
		field, s.open = s.quoted.String()+field, false
		s.quoted.Reset()
	}
	return strings.ReplaceAll(field, `""`, `"`), rest[min(1, len(rest)):], rest != "", nil
}

func (s *splitter) bare(line string) (field, rest string, more bool, err error) {
	if i := strings.IndexByte(line, s.separator); i >= 0 {
		line, rest, more = line[:i], line[i+1:], true
	}
	if field = strings.TrimSpace(line); s.quotesText && field == "NA" {
		field = ""
	}
	return field, rest, more, nil
}

var backslashed = regexp.MustCompile(`^ *"((?:\\"|[^"])*)"`)

// escaped reads a field with a backslash before each inner quote, as R's write.table has it, or else takes its quotes for text.
func (s *splitter) escaped(line string) (field, rest string, more bool, err error) {
	m := backslashed.FindStringSubmatch(line)
	if m == nil || len(m[0]) < len(line) && line[len(m[0])] != s.separator {
		return s.bare(line)
	}
	return strings.ReplaceAll(m[1], `\"`, `"`), line[min(len(m[0])+1, len(line)):], len(m[0]) < len(line), nil
}

// closingQuote finds the first quote that is not doubled, or returns -1.
func closingQuote(text string) int {
	for from := 0; ; {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		if from += i + 1; from == len(text) || text[from] != '"' {
			return from - 1
		}
		from++
	}
}
