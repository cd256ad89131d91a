package series

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// parseParquet presents a Parquet file's columns as text, so that one set of
// rules reads both formats. A column is decoded only when asked for.
func parseParquet(path string, data []byte) (t *table, err error) {
	t = &table{path: path}
	defer t.blameDamage(&err)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return t, err
	}
	paths := file.Schema().Columns()
	for _, p := range paths {
		t.names = append(t.names, strings.Join(p, "."))
	}
	if file.NumRows() == 0 {
		return t, errors.New("it has no rows")
	}
	t.setRowCount(int(file.NumRows()))
	t.load = func(column int) (cells []string, err error) {
		defer t.blameDamage(&err)
		leaf, _ := file.Schema().Lookup(paths[column]...)
		for _, group := range file.RowGroups() {
			if cells, err = appendChunk(cells, group.ColumnChunks()[column], leaf.Node.Type()); err != nil {
				return nil, err
			}
		}
		if int64(len(cells)) != file.NumRows() {
			return nil, fmt.Errorf("column %q does not hold one value a row", t.names[column])
		}
		return cells, nil
	}
	return t, nil
}

// blameDamage turns a failure of the decoder, which panics on some damaged files,
// into bad input.
func (t *table) blameDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged (%v)", cause)
	}
	if *err != nil {
		*err = t.fault("cannot read this Parquet file: %v; write it again, or save it as CSV", *err)
	}
}

func appendChunk(cells []string, chunk parquet.ColumnChunk, kind parquet.Type) ([]string, error) {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer reader.Close()
	values := make([]parquet.Value, 1024)
	for {
		n, err := reader.ReadValues(values)
		for _, v := range values[:n] {
			cells = append(cells, spell(v, kind))
		}
		if errors.Is(err, io.EOF) {
			return cells, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func spell(v parquet.Value, kind parquet.Type) string {
	if v.IsNull() {
		return ""
	}
	if logical := kind.LogicalType(); logical != nil {
		switch l := logical.Value.(type) {
		case *format.TimestampType:
			perSecond := int64(time.Second / l.Unit.Value.Duration())
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(l.Unit.Value.Duration())).UTC().Format(time.RFC3339Nano)
		case *format.DateType:
			return time.Unix(int64(v.Int32())*86400, 0).UTC().Format(time.DateOnly)
		case *format.TimeType:
			return time.Time{}.Add(time.Duration(integer(v).Int64()) * l.Unit.Value.Duration()).Format("15:04:05.999999999")
		case *format.DecimalType:
			return fmt.Sprintf("%ve%d", integer(v), -l.Scale)
		}
	}
	switch v.Kind() {
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'g', -1, 64)
	case parquet.Int96: // Spark's timestamp: nanoseconds of the day, then the Julian day
		const julianEpoch = 2440588
		w := v.Int96()
		return time.Unix((int64(w[2])-julianEpoch)*86400, int64(w[1])<<32|int64(w[0])).UTC().Format(time.RFC3339Nano)
	}
	return v.String()
}

// integer reads a value that is stored as an integer, or as its bytes in two's complement.
func integer(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}
