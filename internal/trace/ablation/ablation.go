// Package ablation holds the results of a ladder, for its tables and its report.
package ablation

// AllTasks names the rows of a ladder that pool every task.
const AllTasks = "all"

// The verdicts on a comparison. An interaction, or a measure of the actor's state, is Higher or Lower, since neither need be good.
const (
	Better       = "better"
	Worse        = "worse"
	Higher       = "higher"
	Lower        = "lower"
	NoDifference = "no detectable difference"
	Identical    = "replicates are identical"
	TooFew       = "too few replicates to judge"
)

// Ladder is what came of an ablation ladder.
type Ladder struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Fiction     bool   `json:"fiction"`
	Design      string `json:"design"`
	Mind        string `json:"mind"`
	Embedder    string `json:"embedder"`
	Label       string `json:"label"`   // what the result is evidence of
	Cluster     string `json:"cluster"` // what is resampled: seed, conversation or question

	Cells  int    `json:"cells"`
	Reused int    `json:"reused"` // from before an interruption
	Failed int    `json:"failed"`
	Digest string `json:"digest"` // of all results

	Rungs       []Rung       `json:"rungs"`
	Tasks       []string     `json:"tasks"`
	Metrics     []string     `json:"metrics"` // those on which rungs are compared
	Summary     []Score      `json:"summary"`
	Comparisons []Comparison `json:"comparisons"`
	Questions   *Questions   `json:"questions,omitempty"` // of a LoCoMo file
	Models      []Spending   `json:"models,omitempty"`
	Notices     []string     `json:"notices"`

	Misses     []Miss `json:"-"`
	MoreMisses int    `json:"-"` // that were too many to keep
}

// Rung is a rung or a control, and what it cost.
type Rung struct {
	Name    string   `json:"name"`
	Changes []string `json:"changes"` // as path=value
	Control string   `json:"control,omitempty"`
	Cells   int      `json:"cells"`
	Failed  int      `json:"failed"`
	Calls   int      `json:"calls"`  // of the mind
	Tokens  int      `json:"tokens"` // that it was shown, at four bytes each
	// Silent says that its model or program replied to no probe, so that its score says nothing of its memory.
	Silent bool `json:"silent,omitempty"`

	Mind       string  `json:"mind,omitempty"`        // only where rungs differ in it
	PaidTokens int64   `json:"paid_tokens,omitempty"` // as the servers counted them, without cached replies
	Cost       float64 `json:"cost,omitempty"`
}

// Spending is what one language model was asked in one role. Cached calls count no tokens.
type Spending struct {
	Role   string  `json:"role"`
	Model  string  `json:"model"`
	Calls  int64   `json:"calls"`
	Cached int64   `json:"cached"`
	Input  int64   `json:"input_tokens"`
	Output int64   `json:"output_tokens"`
	Cost   float64 `json:"cost"`
}

// Estimate is what a ladder would ask of a language model.
type Estimate struct {
	Cells      int      `json:"cells"`
	Rungs      []string `json:"rungs"`
	Tasks      []string `json:"tasks"`
	Replicates int      `json:"replicates"`
	Mind       string   `json:"mind"`

	Calls        int64    `json:"calls"`
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	Cost         float64  `json:"cost"` // by the models' input_price and output_price
	Basis        string   `json:"basis"`
	Notices      []string `json:"notices"`
}

// Score is a rung's mean over items. Low and High are nil where no interval can be had.
type Score struct {
	Rung     string   `json:"rung"     parquet:"rung"`
	Task     string   `json:"task"     parquet:"task"`
	Split    string   `json:"split"    parquet:"split"` // all, or for conversations tuned or held-out
	Metric   string   `json:"metric"   parquet:"metric"`
	Mean     float64  `json:"mean"     parquet:"mean"`
	Low      *float64 `json:"low"      parquet:"low"`
	High     *float64 `json:"high"     parquet:"high"`
	Items    int      `json:"items"    parquet:"items"`
	Clusters int      `json:"clusters" parquet:"clusters"`
}

// Comparison is a paired difference: Rung less Against.
type Comparison struct {
	Rung       string   `json:"rung"       parquet:"rung"`
	Against    string   `json:"against"    parquet:"against"`
	Control    bool     `json:"control"    parquet:"control"`
	Task       string   `json:"task"       parquet:"task"`
	Metric     string   `json:"metric"     parquet:"metric"`
	Difference float64  `json:"difference" parquet:"difference"`
	Low        *float64 `json:"low"        parquet:"low"`
	High       *float64 `json:"high"       parquet:"high"`
	Effect     *float64 `json:"effect"     parquet:"effect"` // Cohen's dz; nil if the clusters do not vary
	P          *float64 `json:"p"          parquet:"p"`
	Holm       *float64 `json:"p_holm"     parquet:"p_holm"`
	Clusters   int      `json:"clusters"   parquet:"clusters"`
	Unpaired   int      `json:"unpaired"   parquet:"unpaired"` // items left out because a cell failed
	Verdict    string   `json:"verdict"    parquet:"verdict"`
}

// Questions counts those of a LoCoMo file.
type Questions struct {
	Categories map[string]int `json:"categories"`
	Scored     int            `json:"scored"`
	Skipped    []Skipped      `json:"skipped"` // outside the adversarial category, which has no recall
}

// Skipped is a question that could not be scored.
type Skipped struct {
	Sample   string `json:"sample_id"`
	Question int    `json:"question"`
	Reason   string `json:"reason"`
}

// Miss is an item that fell short of full marks.
type Miss struct {
	Cell, Item                 int
	Rung, Task                 string
	Question, Expected, Answer string
	Score                      float64
	Shown                      []Line
}

// Line is one thing that the mind was shown, or did.
type Line struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	Note string `json:"note,omitempty"`
}

// Score finds a row of the summary.
func (l *Ladder) Score(rung, task, split, metric string) (Score, bool) {
	for _, s := range l.Summary {
		if s.Rung == rung && s.Task == task && s.Split == split && s.Metric == metric {
			return s, true
		}
	}
	return Score{}, false
}
