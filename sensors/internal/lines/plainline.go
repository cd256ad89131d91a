package lines

import "strings"

// splitPlain is split for the lines that a long trace is made of: known fields,
// each a number, a null or a string without escapes. It is several times as fast as the
// JSON decoder, to which it leaves every other line, and so every error.
func (r *record) splitPlain(line string) bool {
	var seen fieldSet
	r.given = 0
	i := skipSpaces(line, 0)
	if at(line, i) != '{' {
		return false
	}
	for {
		start := skipSpaces(line, i+1)
		if i = plainString(line, start); i < 0 {
			return false
		}
		f, known := fieldSpelled(line[start+1 : i-1])
		if i = skipSpaces(line, i); !known || seen.has(f) || at(line, i) != ':' {
			return false
		}
		if start = skipSpaces(line, i+1); at(line, start) == '"' {
			i = plainString(line, start)
		} else if strings.HasPrefix(line[start:], "null") {
			i = start + len("null")
		} else {
			i = plainNumber(line, start)
		}
		if i < 0 {
			return false
		}
		if seen |= 1 << f; line[start] != 'n' {
			r.given |= 1 << f
			r.values[f] = span{start, i}
		}
		if i = skipSpaces(line, i); at(line, i) != ',' {
			return at(line, i) == '}' && skipSpaces(line, i+1) == len(line)
		}
	}
}

// at returns a byte of the line, or zero past its end.
func at(line string, i int) byte {
	if i < len(line) {
		return line[i]
	}
	return 0
}

func skipSpaces(line string, i int) int {
	for at(line, i) == ' ' {
		i++
	}
	return i
}

// plainString returns the end of the string at start, or -1.
func plainString(line string, start int) int {
	if at(line, start) != '"' {
		return -1
	}
	for i := start + 1; i < len(line); i++ {
		if c := line[i]; c == '"' {
			return i + 1
		} else if c < ' ' || c == '\\' {
			break
		}
	}
	return -1
}

// plainNumber returns the end of the JSON number at i, or -1.
func plainNumber(line string, i int) int {
	if at(line, i) == '-' {
		i++
	}
	if at(line, i) == '0' {
		i++
	} else {
		i = digits(line, i)
	}
	if i >= 0 && at(line, i) == '.' {
		i = digits(line, i+1)
	}
	if i >= 0 && at(line, i)|0x20 == 'e' {
		if i++; at(line, i) == '+' || at(line, i) == '-' {
			i++
		}
		i = digits(line, i)
	}
	return i
}

// digits returns the end of one or more digits, or -1.
func digits(line string, start int) int {
	i := start
	for at(line, i)-'0' <= 9 {
		i++
	}
	if i == start {
		return -1
	}
	return i
}
