package basin

import (
	"path/filepath"

	"github.com/orrery/orrery/internal/trace"
)

// probeRow is a row of probes.parquet. A nil is a null: never captured, or not at rest.
type probeRow struct {
	Probe        int64     `parquet:"probe,delta"`
	Start        []float32 `parquet:"start,list"`
	End          []float32 `parquet:"end,list"`
	Field        string    `parquet:"field,dict"`
	Captor       *int64    `parquet:"captor,optional"`
	CaptureSteps *int32    `parquet:"capture_steps,optional"`
	Well         *int64    `parquet:"well,optional"`
	Steps        int32     `parquet:"steps"`
}

// SaveTables writes basins.parquet and probes.parquet into a folder.
func (m *Map) SaveTables(dir string) error {
	if err := trace.WriteAll(filepath.Join(dir, "basins.parquet"), m.Basins); err != nil {
		return err
	}
	table, err := trace.Create[probeRow](filepath.Join(dir, "probes.parquet"))
	if err != nil {
		return err
	}
	defer table.Discard()
	for i := range m.Probes {
		p := &m.probes[i]
		row := probeRow{Probe: int64(i), Start: p.start[:], End: p.at[:], Field: m.captors[0].field(), Steps: p.steps}
		if p.captor != none {
			row.Captor, row.CaptureSteps = &m.captors[p.captor].ID, &p.captureSteps
		}
		if p.well != none {
			row.Well = &m.captors[p.well].ID
		}
		if err := table.Write(row); err != nil {
			return err
		}
	}
	return table.Close()
}
