package basin

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
)

// Read returns the points of the run in a folder, as they were at its end.
func Read(run string) ([]Point, error) {
	path := filepath.Join(run, "trace", trace.PointsFile)
	table, err := trace.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.At(run, 0, 0, "no trace/%s here; give the folder of a finished run", trace.PointsFile)
	}
	if err != nil {
		return nil, err
	}
	defer table.Close()

	var points []Point
	err = table.Scan(trace.Selection{
		Floats: []string{"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "weight"},
		Ints:   []string{"point"},
		Texts:  []string{"field", "text"},
	}, func(b *trace.Block) error {
		for i := range b.Len {
			field := b.Texts[0][i]
			p := Point{Belief: field == beliefField, ID: b.Ints[0][i], Text: b.Texts[1][i], Weight: float32(b.Floats[dims][i])}
			for d := range dims {
				p.Position[d] = float32(b.Floats[d][i])
			}
			if !p.Belief && field != memoryField {
				return fault.At(path, 0, 0, "row %d: the field is %q; it must be belief or memory", len(points), field)
			}
			points = append(points, p)
		}
		return nil
	})
	return points, err
}
