package ladder

import (
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/trace/ablation"
)

// resultRow is one mark of one item. A failed cell has one row, with no item, metric or score.
type resultRow struct {
	Cell      int64    `parquet:"cell"`
	Rung      string   `parquet:"rung"`
	Control   bool     `parquet:"control"`
	Task      string   `parquet:"task"`
	Replicate int64    `parquet:"replicate"` // rows are paired by this
	Seed      *int64   `parquet:"seed"`
	Sample    *string  `parquet:"sample_id"`
	Item      *int64   `parquet:"item"`
	Metric    *string  `parquet:"metric"`
	Score     *float64 `parquet:"score"`
	Question  string   `parquet:"question"`
	Expected  string   `parquet:"expected"`
	Answer    string   `parquet:"answer"`
	Error     *string  `parquet:"error"`
}

type retrievalRow struct {
	Rung     string   `parquet:"rung"`
	Sample   string   `parquet:"sample_id"`
	Question int64    `parquet:"question"`
	IDs      []string `parquet:"ids,list"`
}

func (a *analysis) save(dir string, l *ablation.Ladder, failures map[int]string) error {
	var results []resultRow
	var retrievals []retrievalRow
	for n, o := range a.outcomes {
		c := a.cell(n)
		row := resultRow{Cell: int64(n), Rung: a.Arms[c.arm].Name, Control: a.Arms[c.arm].Control != "", Task: a.Tasks[c.task], Replicate: int64(c.replicate)}
		if a.locomo {
			row.Sample = new(a.replicateName(c.replicate))
		} else {
			row.Seed = new(int64(a.seed(c)))
		}
		if o == nil {
			row.Error = new(failures[n])
			results = append(results, row)
			continue
		}
		for i, it := range o.Items {
			it = a.withKey(c, i, it)
			row.Task, row.Item, row.Question, row.Expected, row.Answer = it.Task, new(int64(i)), it.Question, it.Expected, it.Answer
			for _, m := range it.Marks {
				row.Metric, row.Score = &m.Metric, &m.Value
				results = append(results, row)
			}
			if a.locomo {
				retrievals = append(retrievals, retrievalRow{row.Rung, *row.Sample, int64(i), turnIDs(&a.Conversations[c.replicate], it.Found)})
			}
		}
	}
	err := errors.Join(
		trace.WriteAll(filepath.Join(dir, "results.parquet"), results),
		trace.WriteAll(filepath.Join(dir, "summary.parquet"), l.Summary),
		trace.WriteAll(filepath.Join(dir, "comparisons.parquet"), l.Comparisons))
	if a.locomo {
		err = errors.Join(err, trace.WriteAll(filepath.Join(dir, "retrievals.parquet"), retrievals))
	}
	return err
}
