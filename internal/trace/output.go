package trace

import (
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/orrery/orrery/internal/compress"
)

// Format is the version of the tables' layout. It rises when a column changes
// its meaning or type, not when one is added.
const Format = 1

const (
	formatKey = "orrery.format"
	groupRows = 1 << 16
	// The ticks table is wide, and a row group is held in memory until it ends.
	tickGroupRows = 1 << 14
	// A row group of wide rows, such as those with vectors, ends at this size.
	groupBytes = 4 << 20
)

// codec is the library's zstd, without the 16 MB that each of its own encoders takes.
type codec struct{ *zstd.Codec }

func (codec) Encode(dst, src []byte) ([]byte, error) { return compress.Append(dst[:0], src), nil }

func writerOptions(more ...parquet.WriterOption) []parquet.WriterOption {
	return append([]parquet.WriterOption{
		parquet.Compression(codec{new(zstd.Codec)}),
		parquet.KeyValueMetadata(formatKey, strconv.Itoa(Format)),
		parquet.PageBufferSize(128 << 10),
		parquet.WriteBufferSize(256 << 10),
		parquet.DataPageStatistics(false),
		// The library's default for text is one that fewer readers know.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}, more...)
}
