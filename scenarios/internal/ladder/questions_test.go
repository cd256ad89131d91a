package ladder

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

func TestListsOfAnswersAsPythonWritesThem(t *testing.T) {
	dir := t.TempDir()
	script := exec.Command(testenv.Python(t), "-c", `
import duckdb, pandas as pd, polars as pl
rows = {"question": ["Who?", "When?", "Where?"] * 100, "answers": [["Bo", "it's Bo, again"], ["2024-03-01"], ["Oslo"]] * 100, "evidence": [[1, 2], [], None] * 100}
frame = pd.DataFrame(rows)
frame.to_csv("pandas.csv")
frame.to_json("pandas.json")
frame.to_parquet("pandas.parquet", row_group_size=280)
frame.to_feather("pandas.feather")
pd.read_parquet("pandas.parquet").to_csv("numpy.csv")
pl.DataFrame(rows).write_parquet("polars.parquet")
duckdb.sql("copy (from 'polars.parquet') to 'duckdb.csv'")`)
	script.Dir = dir
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, name := range []string{"pandas.csv", "pandas.json", "pandas.parquet", "pandas.feather", "numpy.csv", "polars.parquet", "duckdb.csv"} {
		var s Study
		if err := s.readQuestions(&Plan{Questions: filepath.Join(dir, name)}); err != nil || len(s.Questions) != 300 {
			t.Errorf("%s: %d questions; %v", name, len(s.Questions), err)
			continue
		}
		for i, q := range s.Questions {
			want := []string{`Who? ["Bo" "it's Bo, again"] ["1" "2"]`, `When? ["2024-03-01"] []`, `Where? ["Oslo"] []`}[i%3]
			if got := fmt.Sprintf("%s %q %q", q.Text, q.Answers, q.Evidence); got != want {
				t.Errorf("%s, question %d: %s", name, i+1, got)
				break
			}
		}
	}
}
