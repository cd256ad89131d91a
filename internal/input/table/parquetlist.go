package table

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// listReader gives a column of lists as one value for each row, in JSON.
type listReader struct {
	parquet.ColumnChunkValueReader
	leaf  *leaf
	items []string // of the row that is begun
	begun bool
}

// ReadValues learns that a row is over from the next one's first item.
func (l *listReader) ReadValues(rows []parquet.Value) (n int, err error) {
	var next [1]parquet.Value
	for n < len(rows) && err == nil {
		var got int
		got, err = l.ColumnChunkValueReader.ReadValues(next[:])
		if got > 0 && errors.Is(err, io.EOF) {
			err = nil // the next call says so again
		}
		if l.begun && (err != nil || got > 0 && next[0].RepetitionLevel() == 0) {
			text, _ := json.Marshal(append([]string{}, l.items...)) // strings always can be
			rows[n], l.items, l.begun = parquet.ByteArrayValue(text), l.items[:0], false
			n++
		}
		if l.begun = l.begun || got > 0; got > 0 && !next[0].IsNull() {
			l.items = append(l.items, l.leaf.spell(next[0]))
		}
	}
	return n, err
}
