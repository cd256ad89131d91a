package syntax

import "fmt"

// Limits on one command. The parser recurses once per level of nesting, and
// the planner compares the patterns of a command pairwise.
const (
	MaxBytes     = 1 << 20
	MaxDepth     = 64
	MaxPatterns  = 256  // in one WHERE, nested blocks included
	MaxOperators = 1024 // in one command; each deepens the tree
)

// The protocol's error codes that a command can earn before it runs.
const (
	invalidSyntax     = "InvalidSyntax"
	duplicateHandle   = "DuplicateLocalHandle"
	resourceExhausted = "ResourceExhausted"
)

// Pos is a place in a command. Both numbers start at 1, and a column counts
// characters, not bytes.
type Pos struct{ Line, Column int }

// At returns p, so that every node that embeds a Pos can say where it is.
func (p Pos) At() Pos { return p }

// Error is a refused command.
type Error struct {
	Pos
	Code    string
	Message string
	// Unfinished is set when the text ended where more of it could have helped.
	Unfinished bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// refuse abandons the parse; Parse recovers the error.
func refuse(at Pos, code, format string, args ...any) {
	panic(&Error{Pos: at, Code: code, Message: fmt.Sprintf(format, args...)})
}

func fail(at Pos, format string, args ...any) { refuse(at, invalidSyntax, format, args...) }
