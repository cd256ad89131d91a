package world

import "context"

type noteKey struct{}

// Note adds a line to the Note of the result that a handler is working on, given
// the context that the handler got. It is for one goroutine at a time.
func Note(ctx context.Context, line string) {
	if note, ok := ctx.Value(noteKey{}).(*string); ok {
		*note += line + "\n"
	}
}
