package trace

import (
	"errors"
	"os"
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

// draft is a file that takes its name only once it is whole. Parquet keeps its
// index at the end, so a file cut short would open nowhere.
type draft struct {
	*os.File
	path    string
	durable bool // set when it replaces a file, which a crash must not lose
}

func newDraft(path string) (*draft, error) {
	f, err := os.Create(path + ".partial")
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(path)
	return &draft{File: f, path: path, durable: err == nil}, nil
}

// finish publishes the file, or removes it if writing it ended in an error.
func (d *draft) finish(err error) error {
	if err == nil && d.durable {
		err = d.Sync()
	}
	if closeErr := d.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(d.Name(), d.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(d.Name()))
	}
	return nil
}
