package record

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/host"
)

// BeliefsIncomplete reports whether a row of the beliefs table lacks its status.
func BeliefsIncomplete(tables string) (bool, error) {
	type status struct {
		Status string `parquet:"status"`
	}
	for row, err := range trace.Rows[status](filepath.Join(tables, trace.BeliefsFile)) {
		if err != nil || row.Status == "" {
			return err == nil, err
		}
	}
	return false, nil
}

// CompleteBeliefs gives every row of the beliefs table its confidence and status. The journal's
// news that a belief has faded, been used or ended carries neither, so they are read from the
// run's Nexus as it stood at the row's time. A belief that the Nexus no longer has keeps its last.
func CompleteBeliefs(ctx context.Context, tables string) error {
	if incomplete, err := BeliefsIncomplete(tables); !incomplete || err != nil {
		return err
	}
	n, err := OpenNexus(ctx, filepath.Dir(tables), true)
	if err != nil {
		return err
	}
	defer n.Close()
	path := filepath.Join(tables, trace.BeliefsFile)
	rows, err := trace.ReadAll[trace.Belief](path)
	if err != nil {
		return err
	}
	latest := map[int64]*trace.Belief{} // by point
	for i := range rows {
		row := &rows[i]
		before := latest[row.Point]
		latest[row.Point] = row
		if row.Status != "" {
			continue
		}
		if before == nil {
			before = &trace.Belief{Status: string(nexus.Insufficient)}
		}
		if row.Change == beliefs.Superseded {
			row.Strength = before.Strength
		}
		standing, err := n.Standing(ctx, row.Assertion, host.Time(row.Time))
		if err != nil {
			return err
		}
		row.Status, row.Confidence = before.Status, before.Confidence
		if standing != nil {
			row.Status, row.Confidence = string(standing.Status), standing.Confidence
		}
	}
	return trace.Rewrite(path, func(row *trace.Belief) bool {
		*row, rows = rows[0], rows[1:]
		return true
	})
}

// OpenNexus opens the Nexus of a run that is not going on. A run that kept none gets an empty one, in RAM.
func OpenNexus(ctx context.Context, dir string, readOnly bool) (*nexus.Nexus, error) {
	options := nexus.Options{Dir: filepath.Join(dir, NexusDir), ReadOnly: readOnly}
	if _, err := os.Stat(options.Dir); errors.Is(err, fs.ErrNotExist) {
		options = nexus.Options{}
	}
	return nexus.Open(ctx, options)
}
