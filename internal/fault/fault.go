// Package fault marks errors that the user can mend by changing what they gave
// us. The command line exits 2 for these and 1 for all others.
package fault

import (
	"errors"
	"fmt"
)

// Input is a fault in a user's file, flag or setting.
type Input struct {
	File         string // empty when the input is not a file
	Line, Column int    // from 1; zero when unknown
	Err          error  // the cause, and what to do about it
}

// Error reads "file:line:column: cause", leaving out what is unknown.
func (e *Input) Error() string {
	switch {
	case e.File == "":
		return e.Err.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	case e.Column == 0:
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d:%d: %v", e.File, e.Line, e.Column, e.Err)
}

func (e *Input) Unwrap() error { return e.Err }

// BadInput is the method that Is looks for. Packages that may not import this
// one give their own error types the same method.
func (e *Input) BadInput() bool { return true }

// Errorf reports bad input that has no place in a file.
func Errorf(format string, args ...any) error {
	return &Input{Err: fmt.Errorf(format, args...)}
}

// At reports bad input at a place in a file.
func At(file string, line, column int, format string, args ...any) error {
	return &Input{File: file, Line: line, Column: column, Err: fmt.Errorf(format, args...)}
}

// Is reports whether err is the user's to mend.
func Is(err error) bool {
	var bad interface{ BadInput() bool }
	return errors.As(err, &bad) && bad.BadInput()
}
