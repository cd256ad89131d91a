package trace

import (
	"errors"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/fault"
)

const (
	batchRows    = 512
	spareBatches = 8
)

var errDiscarded = errors.New("the table was discarded")

// Writer streams rows of a struct type to a table. It is not for concurrent use.
type Writer[T any] struct {
	file    *draft.File // nil once closed
	encoder *parquet.GenericWriter[T]
	queue   *queue[[]T]
	batch   []T

	// The open row group, known to the encoding goroutine alone.
	rows  int
	start int64
}

// Create starts a table. It appears at path when Close succeeds.
func Create[T any](path string) (*Writer[T], error) {
	file, err := draft.Create(path)
	if err != nil {
		return nil, err
	}
	w := &Writer[T]{file: file, encoder: parquet.NewGenericWriter[T](file, writerOptions()...)}
	w.queue = newQueue(spareBatches, func() []T { return nil }, w.encode)
	return w, nil
}

// Write adds a row. It is encoded later, so what it points to must not change.
func (w *Writer[T]) Write(row T) error {
	if w.file == nil {
		return os.ErrClosed
	}
	if w.batch = append(w.batch, row); len(w.batch) < batchRows {
		return nil
	}
	next, err := w.queue.swap(w.batch)
	w.batch = next[:0]
	return err
}

func (w *Writer[T]) encode(rows []T) error {
	if _, err := w.encoder.Write(rows); err != nil {
		return err
	}
	if w.rows += len(rows); w.rows < groupRows && w.encoder.Size()-w.start < groupBytes {
		return nil
	}
	err := w.encoder.Flush()
	w.rows, w.start = 0, w.encoder.Size()
	return err
}

// Close finishes the table. Closing again does nothing.
func (w *Writer[T]) Close() error { return w.close(nil) }

// Discard drops an unfinished table, and does nothing after Close.
func (w *Writer[T]) Discard() { _ = w.close(errDiscarded) }

func (w *Writer[T]) close(cause error) error {
	if w.file == nil {
		return nil
	}
	file := w.file
	w.file = nil
	if err := errors.Join(cause, w.queue.finish(w.batch)); err != nil {
		return file.Finish(err)
	}
	return file.Finish(w.encoder.Close())
}

// WriteAll writes a whole table at once.
func WriteAll[T any](path string, rows []T) error {
	w, err := Create[T](path)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			return w.close(err)
		}
	}
	return w.Close()
}

// Rewrite replaces a table with its rows as edit leaves them, dropping those
// for which it returns false. A reader sees the old table or the new one, and
// an Arrow copy beside it is replaced too, so that erased text is in neither.
func Rewrite[T any](path string, edit func(*T) (keep bool)) error {
	if err := coversTable[T](path); err != nil {
		return err
	}
	w, err := Create[T](path)
	if err != nil {
		return err
	}
	for row, err := range Rows[T](path) {
		if err == nil && edit(&row) {
			err = w.Write(row)
		}
		if err != nil {
			return w.close(err)
		}
	}
	if err := w.Close(); err != nil {
		return err
	}
	if _, err := os.Stat(arrowPath(path)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return ToArrow(path)
}

// coversTable refuses a row type that would lose some of a table's columns.
func coversTable[T any](path string) error {
	t, err := Open(path)
	if err != nil {
		return err
	}
	defer t.Close()
	known := fieldNames(schemaOf[T]())
	for _, name := range t.Columns() {
		if !slices.Contains(known, name) {
			return fault.At(path, 0, 0, "rewriting it would lose the column %q; use the version of orrery that wrote it", name)
		}
	}
	return nil
}

func schemaOf[T any]() *parquet.Schema { return parquet.SchemaOf(new(T)) }

func fieldNames(schema *parquet.Schema) []string {
	var names []string
	for _, field := range schema.Fields() {
		names = append(names, field.Name())
	}
	return names
}
