package trace

import (
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/orrery/orrery/internal/fault"
)

// Selection names the columns that a scan decodes.
type Selection struct {
	Floats []string // any numbers; a null is NaN
	Ints   []string // integers, timestamps, and booleans as 0 or 1; a null is an error
	Texts  []string // a null is ""

	FromTick int64 // if set, the row groups that end before this tick are passed over
}

// Block is some consecutive rows, column by column in the Selection's order.
// Its slices are reused for the next block.
type Block struct {
	Len    int
	Floats [][]float64
	Ints   [][]int64
	Texts  [][]string
}

const blockRows = 2048

// Scan streams the selected columns through visit, and stops at its first error.
func (t *Table) Scan(columns Selection, visit func(*Block) error) error {
	s := scan{table: t, groups: t.file.RowGroups()}
	left := t.Len()
	for columns.FromTick > 0 && len(s.groups) > 0 && t.endsBy(s.groups[0], columns.FromTick-1) {
		left, s.groups = left-s.groups[0].NumRows(), s.groups[1:]
	}
	defer s.close()
	var err error
	if s.block.Floats, err = selectColumns(&s, columns.Floats, "numbers", floatDecoder); err != nil {
		return err
	}
	if s.block.Ints, err = selectColumns(&s, columns.Ints, "whole numbers", intDecoder); err != nil {
		return err
	}
	if s.block.Texts, err = selectColumns(&s, columns.Texts, "text", textDecoder); err != nil {
		return err
	}
	for ; left > 0; left -= int64(s.block.Len) {
		s.block.Len = int(min(left, blockRows))
		for _, fill := range s.fill {
			if err := t.guard(fill); err != nil {
				return err
			}
		}
		if err := visit(&s.block); err != nil {
			return err
		}
	}
	return nil
}

type scan struct {
	table   *Table
	groups  []parquet.RowGroup
	block   Block
	cursors []*cursor
	fill    []func() error
	values  [blockRows]parquet.Value
}

func (s *scan) close() {
	for _, c := range s.cursors {
		c.close()
	}
}

// decoder converts values into out. It returns the place of a null that it
// cannot represent, or -1.
type decoder[V any] func(out []V, values []parquet.Value) int

func selectColumns[V any](s *scan, names []string, holds string, decoderFor func(parquet.Kind) decoder[V]) ([][]V, error) {
	t, columns := s.table, make([][]V, len(names))
	for i, name := range names {
		if err := t.require(name); err != nil {
			return nil, err
		}
		var decode decoder[V]
		leaf, ok := t.file.Schema().Lookup(name)
		if ok && leaf.MaxRepetitionLevel == 0 && !isDecimal(leaf.Node) {
			decode = decoderFor(leaf.Node.Type().Kind())
		}
		if decode == nil {
			return nil, fault.At(t.path, 0, 0, "the column %q must hold plain %s, one to a row", name, holds)
		}
		c, row := &cursor{groups: s.groups, column: leaf.ColumnIndex}, 0
		columns[i] = make([]V, blockRows)
		s.cursors = append(s.cursors, c)
		s.fill = append(s.fill, func() error {
			columns[i] = columns[i][:s.block.Len]
			for out := columns[i]; len(out) > 0; {
				if n := copyPlain(c, out); n > 0 {
					out, row = out[n:], row+n
					continue
				}
				// One value turns the page, in case the rest of it is plain.
				want := len(out)
				if c.plain {
					want = 1
				}
				n, err := c.read(s.values[:want])
				if err != nil {
					return err
				}
				if null := decode(out, s.values[:n]); null >= 0 {
					return fault.At(t.path, 0, 0, "the column %q is null in row %d (from 0); fill or drop that row", name, row+null)
				}
				out, row = out[n:], row+n
			}
			return nil
		})
	}
	return columns, nil
}

// copyPlain copies what it can straight from a page that holds the wanted type
// with no nulls and no dictionary, as our own pages of numbers do.
func copyPlain[V any](c *cursor, out []V) (n int) {
	// The only error of these readers is the page's end.
	switch out := any(out).(type) {
	case []float64:
		var page parquet.DoubleReader
		if page, c.plain = c.values.(parquet.DoubleReader); c.plain {
			n, _ = page.ReadDoubles(out)
		}
	case []int64:
		var page parquet.Int64Reader
		if page, c.plain = c.values.(parquet.Int64Reader); c.plain {
			n, _ = page.ReadInt64s(out)
		}
	}
	return n
}

func floatDecoder(kind parquet.Kind) decoder[float64] {
	if kind != parquet.Double && kind != parquet.Float && kind != parquet.Int32 && kind != parquet.Int64 {
		return nil
	}
	return func(out []float64, values []parquet.Value) int {
		for i, v := range values {
			switch v.Kind() {
			case parquet.Double:
				out[i] = v.Double()
			case parquet.Float:
				out[i] = float64(v.Float())
			case parquet.Int32:
				out[i] = float64(v.Int32())
			case parquet.Int64:
				out[i] = float64(v.Int64())
			default:
				out[i] = math.NaN()
			}
		}
		return -1
	}
}

func intDecoder(kind parquet.Kind) decoder[int64] {
	if kind != parquet.Int64 && kind != parquet.Int32 && kind != parquet.Boolean {
		return nil
	}
	return func(out []int64, values []parquet.Value) int {
		for i, v := range values {
			switch {
			case v.IsNull():
				return i
			case kind == parquet.Int32:
				out[i] = int64(v.Int32())
			default:
				out[i] = v.Int64()
			}
		}
		return -1
	}
}

func textDecoder(kind parquet.Kind) decoder[string] {
	if kind != parquet.ByteArray {
		return nil
	}
	last := "" // modes and kinds repeat, and need not be allocated again
	return func(out []string, values []parquet.Value) int {
		for i, v := range values {
			if text := v.ByteArray(); string(text) != last {
				last = string(text)
			}
			out[i] = last
		}
		return -1
	}
}

// cursor walks one column through all row groups, a page at a time.
type cursor struct {
	groups []parquet.RowGroup
	column int
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	plain  bool // copyPlain could read the last page that it met
}

// read returns at least one value. They last until the next call.
func (c *cursor) read(out []parquet.Value) (int, error) {
	for {
		if c.values != nil {
			n, err := c.values.ReadValues(out)
			if err != nil && !errors.Is(err, io.EOF) {
				return 0, err
			}
			if n > 0 {
				return n, nil
			}
		}
		if err := c.turnPage(); err != nil {
			return 0, err
		}
	}
}

func (c *cursor) turnPage() (err error) {
	parquet.Release(c.page)
	c.page, c.values = nil, nil
	if c.pages == nil {
		if len(c.groups) == 0 {
			return io.ErrUnexpectedEOF
		}
		c.pages, c.groups = c.groups[0].ColumnChunks()[c.column].Pages(), c.groups[1:]
	}
	switch c.page, err = c.pages.ReadPage(); {
	case err == nil:
		c.values = c.page.Values()
	case errors.Is(err, io.EOF):
		err, c.pages = c.pages.Close(), nil
	}
	return err
}

func (c *cursor) close() {
	parquet.Release(c.page)
	if c.pages != nil {
		_ = c.pages.Close() // nothing was written
	}
}

// isDecimal tells scaled integers, which would be read as far too large.
func isDecimal(node parquet.Node) bool {
	_, ok := logicalType(node).(*format.DecimalType)
	return ok
}

func logicalType(node parquet.Node) any {
	if t := node.Type().LogicalType(); t != nil {
		return t.Value
	}
	return nil
}
