package trace

import (
	"encoding/hex"
	"io"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
)

// tickEncoder feeds the library column by column.
type tickEncoder struct {
	writer  *parquet.GenericWriter[any]
	columns []*parquet.ColumnWriter
	state   []doubleColumn
	rows    int

	values [tickBatchRows]parquet.Value
	worlds [tickBatchRows][64]byte
}

// doubleColumn is the DOUBLE type, keeping hold of the buffer that the library
// makes for it. The buffer takes a []float64 whole, where the column's writer
// would want each number boxed in a 24-byte Value.
type doubleColumn struct {
	parquet.Type
	buffer parquet.DoubleWriter
	page   []float64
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

func newTickEncoder(file io.Writer, names []string) *tickEncoder {
	e := &tickEncoder{state: make([]doubleColumn, len(names)-colState)}
	counter := func(n parquet.Node) parquet.Node { return parquet.Encoded(n, &parquet.DeltaBinaryPacked) }
	word := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	group := parquet.Group{
		"tick": counter(parquet.Int(64)), "time": counter(parquet.Timestamp(parquet.Nanosecond)), "time_ns": counter(parquet.Int(64)),
		// With no length between one hash and the next, zstd finds nothing to match
		// and moves on. Otherwise it spends a third of the table's time here.
		"world": parquet.Encoded(parquet.String(), &parquet.DeltaLengthByteArray),
		"mode":  word, "phase": word, "action": word, "pulse": parquet.Leaf(parquet.BooleanType), "pulse_state": word, "feeling": word,
	}
	for i, name := range names[colState:] {
		e.state[i] = doubleColumn{Type: parquet.DoubleType, page: make([]float64, tickPageRows)}
		group[name] = parquet.Leaf(&e.state[i])
	}
	schema := parquet.NewSchema("ticks", orderedGroup{group, names})
	e.writer = parquet.NewGenericWriter[any](file, writerOptions(schema, parquet.PageBufferSize(1<<20))...)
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
	// A few rows at a time, so that they stay in cache until every column has been taken from them.
	const tile = 32
	width, filled := len(e.state), e.rows%tickPageRows
	for from := 0; from < b.n; from += tile {
		rows := b.state[from*width:]
		for i := range e.state {
			column := e.state[i].page[filled+from:][:min(tile, b.n-from)]
			for row := range column {
				column[row] = rows[row*width+i]
			}
		}
	}
	if e.rows += b.n; e.rows%tickPageRows != 0 {
		return nil
	}
	if err := e.endPage(tickPageRows); err != nil || e.rows%tickGroupRows != 0 {
		return err
	}
	return e.writer.Flush()
}

func (e *tickEncoder) endPage(rows int) error {
	for i, writer := range e.columns {
		if i >= colState {
			// Writing nothing has the library make its buffer, the first time. It takes
			// an offset into the slice, which for nil is a bad pointer and fatal under -race.
			if _, err := writer.WriteRowValues(make([]parquet.Value, 0, 1)); err != nil {
				return err
			}
			column := &e.state[i-colState]
			if _, err := column.buffer.WriteDoubles(column.page[:rows]); err != nil {
				return err
			}
		}
		if err := writer.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (e *tickEncoder) close() error {
	if err := e.endPage(e.rows % tickPageRows); err != nil {
		return err
	}
	return e.writer.Close()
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
		case colPulseState:
			values[i] = textValue(row.PulseState)
		case colFeeling:
			values[i] = textValue(row.Feeling)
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
