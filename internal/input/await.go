package input

import "context"

// Await runs a read that cannot be interrupted, and stops waiting for it when
// ctx ends.
func Await[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
