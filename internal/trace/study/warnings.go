package study

// Warnings are the early-warning signals of one series.
type Warnings struct {
	Source
	Verdict         string    `json:"verdict"`
	Samples         int       `json:"samples"`
	Window          int       `json:"window"`
	Bandwidth       float64   `json:"bandwidth"`
	Gaps            int       `json:"gaps"`
	Variance        Indicator `json:"variance"`
	Autocorrelation Indicator `json:"autocorrelation"`
	Surrogates      int       `json:"surrogates"`
	Null            string    `json:"null"`
	Seed            uint64    `json:"seed"`

	Signals []Signal    `json:"-"`
	Draws   []Surrogate `json:"-"`
	Choices []Choice    `json:"-"`
}

// Indicator is a rolling statistic's trend: Kendall's τ-b, and its one-sided
// p-value among the surrogates.
type Indicator struct {
	Tau Number `json:"tau"`
	P   Number `json:"p"`
}

// Signal is one sample, with the window that ends on it.
type Signal struct {
	Time            float64 `parquet:"time"`
	Value           float64 `parquet:"value"`
	Trend           float64 `parquet:"trend"`
	Residual        float64 `parquet:"residual"`
	Variance        float64 `parquet:"variance"`
	Autocorrelation float64 `parquet:"autocorrelation"`
}

// Surrogate is the trend of one indicator in one surrogate series.
type Surrogate struct {
	Indicator string  `parquet:"indicator"`
	Tau       float64 `parquet:"tau"`
}

// Choice is the two trends under another window and bandwidth, in samples.
type Choice struct {
	Window          float64 `parquet:"window"`
	Bandwidth       float64 `parquet:"bandwidth"`
	Variance        float64 `parquet:"variance_tau"`
	Autocorrelation float64 `parquet:"autocorrelation_tau"`
}

func (w *Warnings) tables() []table {
	return []table{rows("signals", w.Signals), rows("surrogates", w.Draws), rows("choices", w.Choices)}
}

// Save writes summary.json and tables/ into a folder.
func (w *Warnings) Save(dir string) error { return save(dir, w, w.tables()...) }
