package trace

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// CanShare reports whether the tables in a folder are whole, and have the columns that
// [CreateRun] would give them. Only then can [Run.Share] take rows from them.
func CanShare(dir string, state []string) bool {
	schemas := map[string]*parquet.Schema{
		TicksFile: newTickEncoder(io.Discard, slices.Concat(fixedColumns[:], state)).writer.Schema(), EventsFile: schemaOf[Event](),
		RecallsFile: schemaOf[Recall](), BeliefsFile: schemaOf[Belief](), DecisionsFile: schemaOf[Decision](), EffectsFile: schemaOf[Effect](),
		MonologuesFile: schemaOf[Monologue](), LearningFile: schemaOf[Learning](), TurnsFile: schemaOf[Turn](), CallsFile: schemaOf[Call](),
		ShownFile: schemaOf[Shown](), CompressionsFile: schemaOf[Compression](),
	}
	for file, schema := range schemas {
		t, err := Open(filepath.Join(dir, file))
		if err != nil {
			return false
		}
		if same := slices.Equal(t.Columns(), fieldNames(schema)); t.Close() != nil || !same {
			return false
		}
	}
	return true
}

// Share starts each table with the rows that those in another folder have up to a tick.
// Call it before any row is written.
func (r *Run) Share(dir string, tick int64) error {
	for _, table := range r.open {
		if name := filepath.Base(table.path); name != PointsFile { // that one is of a run's end
			if err := share(table.rows, filepath.Join(dir, name), tick); err != nil {
				return err
			}
		}
	}
	return nil
}

type groupWriter interface {
	parquet.RowWriter
	parquet.RowGroupWriter
	Flush() error
}

// share copies whole row groups as they are, and the last one row by row.
func share(to groupWriter, path string, last int64) error {
	t, err := Open(path)
	if err != nil {
		return err
	}
	defer t.Close()
	return t.guard(func() error {
		for _, group := range t.file.RowGroups() {
			if t.endsBy(group, last) {
				if _, err := to.WriteRowGroup(group); err != nil {
					return err
				}
				continue
			}
			if done, err := shareRows(to, group, last); err != nil || done {
				return errors.Join(err, to.Flush())
			}
		}
		return to.Flush()
	})
}

// endsBy reports whether a row group is known to have no row after a tick.
func (t *Table) endsBy(group parquet.RowGroup, tick int64) bool {
	leaf, found := t.file.Schema().Lookup("tick")
	if !found {
		return false
	}
	_, latest, known := group.ColumnChunks()[leaf.ColumnIndex].(*parquet.FileColumnChunk).Bounds()
	return known && latest.Int64() <= tick
}

// shareRows reports whether it has met a row of a later tick. The tick is every table's first column.
func shareRows(to parquet.RowWriter, group parquet.RowGroup, last int64) (done bool, err error) {
	from := group.Rows()
	defer from.Close()
	for rows := make([]parquet.Row, batchRows); ; {
		n, ended := from.ReadRows(rows)
		if ended != nil && !errors.Is(ended, io.EOF) {
			return false, ended
		}
		later := slices.IndexFunc(rows[:n], func(row parquet.Row) bool { return row[0].Int64() > last })
		if done = later >= 0; done {
			n = later
		}
		if _, err := to.WriteRows(rows[:n]); err != nil || done || ended != nil {
			return done, err
		}
	}
}
