package trace

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
)

const (
	tickBatchRows = 512  // a batch of 70 columns stays within a core's L2 cache
	tickPageRows  = 8192 // every column's page ends at the same row
)

// tickBatch keeps the state row by row, which costs the tick one copy. Turning
// it into columns is left to the encoding goroutine.
type tickBatch struct {
	n     int
	rows  [tickBatchRows]Tick // without their State
	state []float64
}

// TickWriter streams the ticks table. It is not for concurrent use.
type TickWriter struct {
	file    *draft // nil once closed
	width   int
	batch   *tickBatch
	relay   *relay[*tickBatch]
	encoder *tickEncoder
}

// CreateTicks starts a ticks table with the named float64 state columns. It
// appears at path when Close succeeds.
func CreateTicks(path string, state []string) (*TickWriter, error) {
	names := slices.Concat(fixedColumns[:], state)
	for i, name := range names {
		if name == "" || slices.Index(names, name) != i {
			return nil, fmt.Errorf("the ticks table cannot have a second or unnamed column %q", name)
		}
	}
	file, err := newDraft(path)
	if err != nil {
		return nil, err
	}
	newBatch := func() *tickBatch { return &tickBatch{state: make([]float64, tickBatchRows*len(state))} }
	encoder := newTickEncoder(file, names)
	return &TickWriter{
		file: file, width: len(state), batch: newBatch(),
		relay: newRelay(newBatch, encoder.encode), encoder: encoder,
	}, nil
}

// Write adds a tick. It copies the row, State included, and allocates nothing.
func (w *TickWriter) Write(t *Tick) (err error) {
	if w.file == nil {
		return os.ErrClosed
	}
	if len(t.State) != w.width {
		return fmt.Errorf("tick %d has %d state values for %d columns", t.Tick, len(t.State), w.width)
	}
	b := w.batch
	row := &b.rows[b.n]
	row.Tick, row.Time, row.World, row.Pulse = t.Tick, t.Time, t.World, t.Pulse
	row.Mode, row.Phase, row.Action = t.Mode, t.Phase, t.Action
	copy(b.state[b.n*w.width:], t.State)
	if b.n++; b.n == tickBatchRows {
		w.batch, err = w.relay.swap(b)
		w.batch.n = 0
	}
	return err
}

// Close finishes the table. Closing again does nothing.
func (w *TickWriter) Close() error { return w.close(nil) }

func (w *TickWriter) close(cause error) error {
	if w.file == nil {
		return nil
	}
	file := w.file
	w.file = nil
	if err := errors.Join(cause, w.relay.finish(w.batch)); err != nil {
		return file.finish(err)
	}
	return file.finish(w.encoder.writer.Close())
}

// tickEncoder feeds the library column by column.
type tickEncoder struct {
	writer  *parquet.Writer
	columns []*parquet.ColumnWriter
	state   []doubleColumn
	rows    int

	values  [tickBatchRows]parquet.Value
	worlds  [tickBatchRows][64]byte
	doubles [tickBatchRows]float64
}

// doubleColumn is the DOUBLE type, keeping hold of the buffer that the library
// makes for it. The buffer takes a []float64 whole, where the column's writer
// would want each number boxed in a 24-byte Value.
type doubleColumn struct {
	parquet.Type
	buffer parquet.DoubleWriter
}

func (c *doubleColumn) NewColumnBuffer(column, values int) parquet.ColumnBuffer {
	buffer := c.Type.NewColumnBuffer(column, min(values, tickPageRows))
	c.buffer = buffer.(parquet.DoubleWriter)
	return buffer
}

// orderedGroup is a schema whose columns keep their order; a Group sorts them.
type orderedGroup struct {
	parquet.Group
	order []string
}

func (g orderedGroup) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(g.order))
	for _, field := range g.Group.Fields() {
		fields[slices.Index(g.order, field.Name())] = field
	}
	return fields
}

func newTickEncoder(file *draft, names []string) *tickEncoder {
	e := &tickEncoder{state: make([]doubleColumn, len(names)-colState)}
	counter := func(n parquet.Node) parquet.Node { return parquet.Encoded(n, &parquet.DeltaBinaryPacked) }
	word := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	group := parquet.Group{
		"tick": counter(parquet.Int(64)), "time": counter(parquet.Timestamp(parquet.Nanosecond)), "time_ns": counter(parquet.Int(64)),
		"world": parquet.String(), "mode": word, "phase": word, "action": word, "pulse": parquet.Leaf(parquet.BooleanType),
	}
	for i, name := range names[colState:] {
		e.state[i].Type = parquet.DoubleType
		group[name] = parquet.Leaf(&e.state[i])
	}
	schema := parquet.NewSchema("ticks", orderedGroup{group, names})
	e.writer = parquet.NewWriter(file, writerOptions(schema, parquet.PageBufferSize(1<<20))...)
	e.columns = e.writer.ColumnWriters()
	return e
}

func (e *tickEncoder) encode(b *tickBatch) error {
	if b.n == 0 {
		return nil
	}
	for column, writer := range e.columns[:colState] {
		if _, err := writer.WriteRowValues(e.fixedValues(column, b.rows[:b.n])); err != nil {
			return err
		}
	}
	doubles, width := e.doubles[:b.n], len(e.state)
	for i := range e.state {
		if e.state[i].buffer == nil { // the library makes it on first use
			if _, err := e.columns[colState+i].WriteRowValues(nil); err != nil {
				return err
			}
		}
		for row := range doubles {
			doubles[row] = b.state[row*width+i]
		}
		if _, err := e.state[i].buffer.WriteDoubles(doubles); err != nil {
			return err
		}
	}
	e.rows += b.n
	if e.rows%groupRows == 0 {
		return e.writer.Flush()
	}
	if e.rows%tickPageRows == 0 {
		for _, writer := range e.columns {
			if err := writer.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *tickEncoder) fixedValues(column int, rows []Tick) []parquet.Value {
	values := e.values[:len(rows)]
	for i := range rows {
		switch row := &rows[i]; column {
		case colTick:
			values[i] = parquet.Int64Value(row.Tick)
		case colTime, colTimeNS:
			values[i] = parquet.Int64Value(row.Time)
		case colWorld:
			hex.Encode(e.worlds[i][:], row.World[:])
			values[i] = parquet.ByteArrayValue(e.worlds[i][:])
		case colMode:
			values[i] = textValue(row.Mode)
		case colPhase:
			values[i] = textValue(row.Phase)
		case colAction:
			values[i] = textValue(row.Action)
		case colPulse:
			values[i] = parquet.BooleanValue(row.Pulse)
		}
	}
	return values
}

// textValue borrows the string's bytes, which the library only reads.
func textValue(s string) parquet.Value {
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(s), len(s)))
}
