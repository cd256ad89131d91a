package trace

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/fault"
)

const arrowBatchRows = 8192

func arrowPath(path string) string { return strings.TrimSuffix(path, ".parquet") + ".arrow" }

// ToArrow copies NAME.parquet to NAME.arrow, an Arrow IPC file (Feather 2). It
// is left uncompressed, since its use is to be mapped into memory.
func ToArrow(path string) error {
	t, err := Open(path)
	if err != nil {
		return err
	}
	defer t.Close()
	schema, err := t.arrowSchema()
	if err != nil {
		return err
	}
	file, err := draft.Create(arrowPath(path))
	if err != nil {
		return err
	}
	return file.Finish(t.copyToArrow(file, schema))
}

func (t *Table) arrowSchema() (*arrow.Schema, error) {
	var fields []arrow.Field
	for _, field := range t.file.Schema().Fields() {
		kind := arrowType(field)
		if _, ok := logicalType(field).(*format.ListType); ok {
			if element := field.Fields()[0].Fields()[0]; element.Required() && arrowType(element) != nil {
				kind = arrow.ListOfNonNullable(arrowType(element))
			}
		}
		if kind == nil {
			return nil, fault.At(t.path, 0, 0, "the column %q has a type that is not copied to Arrow", field.Name())
		}
		fields = append(fields, arrow.Field{Name: field.Name(), Type: kind, Nullable: field.Optional()})
	}
	metadata := arrow.MetadataFrom(map[string]string{formatKey: strconv.Itoa(Format)})
	return arrow.NewSchema(fields, &metadata), nil
}

// arrowType returns nil for all but the scalar types that our tables use.
func arrowType(node parquet.Node) arrow.DataType {
	if !node.Leaf() || node.Repeated() {
		return nil
	}
	switch logical := logicalType(node).(type) {
	case nil:
	case *format.StringType:
		return arrow.BinaryTypes.String
	case *format.TimestampType:
		if _, ok := logical.Unit.Value.(*format.NanoSeconds); ok {
			return arrow.FixedWidthTypes.Timestamp_ns
		}
		return nil
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return arrow.PrimitiveTypes.Uint64
		}
		if !logical.IsSigned {
			return arrow.PrimitiveTypes.Uint32
		}
	default:
		return nil
	}
	return map[parquet.Kind]arrow.DataType{
		parquet.Boolean: arrow.FixedWidthTypes.Boolean,
		parquet.Int32:   arrow.PrimitiveTypes.Int32,
		parquet.Int64:   arrow.PrimitiveTypes.Int64,
		parquet.Float:   arrow.PrimitiveTypes.Float32,
		parquet.Double:  arrow.PrimitiveTypes.Float64,
	}[node.Type().Kind()]
}

func (t *Table) copyToArrow(file io.Writer, schema *arrow.Schema) error {
	out := bufio.NewWriterSize(file, 256<<10)
	writer, err := ipc.NewFileWriter(out, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer builder.Release()
	reader := parquet.NewReader(t.file)
	defer reader.Close()
	rows := make([]parquet.Row, 64)
	for left := t.Len(); left > 0; {
		want := int(min(left, arrowBatchRows))
		left -= int64(want)
		for want > 0 {
			n, err := reader.ReadRows(rows[:min(want, len(rows))])
			if err != nil && (n == 0 || !errors.Is(err, io.EOF)) {
				return err
			}
			for _, row := range rows[:n] {
				for _, v := range row {
					appendValue(builder.Field(v.Column()), v, schema.Field(v.Column()).Nullable)
				}
			}
			want -= n
		}
		batch := builder.NewRecordBatch()
		err := writer.Write(batch)
		batch.Release()
		if err != nil {
			return err
		}
	}
	return errors.Join(writer.Close(), out.Flush())
}

func appendValue(builder array.Builder, v parquet.Value, nullable bool) {
	if list, ok := builder.(*array.ListBuilder); ok {
		if v.RepetitionLevel() == 0 {
			list.Append(!nullable || v.DefinitionLevel() > 0)
		}
		if v.IsNull() { // the list is null or empty
			return
		}
		builder = list.ValueBuilder()
	}
	if v.IsNull() {
		builder.AppendNull()
		return
	}
	switch b := builder.(type) {
	case *array.Float64Builder:
		b.Append(v.Double())
	case *array.Float32Builder:
		b.Append(v.Float())
	case *array.Int64Builder:
		b.Append(v.Int64())
	case *array.Int32Builder:
		b.Append(v.Int32())
	case *array.Uint64Builder:
		b.Append(v.Uint64())
	case *array.Uint32Builder:
		b.Append(v.Uint32())
	case *array.TimestampBuilder:
		b.Append(arrow.Timestamp(v.Int64()))
	case *array.BooleanBuilder:
		b.Append(v.Boolean())
	case *array.StringBuilder:
		b.BinaryBuilder.Append(v.ByteArray())
	}
}
