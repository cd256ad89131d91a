package trace

import (
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

// Format is the version of the tables' layout. It rises when a column changes
// its meaning or type, not when one is added.
const Format = 1

const (
	formatKey = "orrery.format"
	groupRows = 1 << 16
	// A row group of wide rows, such as those with vectors, ends at this size.
	groupBytes = 16 << 20
)

var codec = &zstd.Codec{Level: zstd.SpeedFastest}

func writerOptions(more ...parquet.WriterOption) []parquet.WriterOption {
	return append([]parquet.WriterOption{
		parquet.Compression(codec),
		parquet.KeyValueMetadata(formatKey, strconv.Itoa(Format)),
		parquet.PageBufferSize(128 << 10),
		parquet.WriteBufferSize(256 << 10),
		parquet.DataPageStatistics(false),
		// The library's default for text is one that fewer readers know.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}, more...)
}
