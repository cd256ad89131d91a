package study

// Fit is a calibration of the actor to a series. Errors are in anxiety's own
// scale, from 0 to 1.
type Fit struct {
	Source
	Verdict    string     `json:"verdict"`
	Training   int        `json:"training_rows"`
	HeldOut    int        `json:"held_out_rows"`
	Parameters []Estimate `json:"parameters"`
	Scores     []Score    `json:"scores"`
	// InnerNoise becomes inner.noise. MeasuringNoise is in the series alone.
	InnerNoise     float64  `json:"inner_noise"`
	MeasuringNoise float64  `json:"measuring_noise"`
	Trust          float64  `json:"trust"`
	Cautions       []string `json:"cautions"`
	Tipping        string   `json:"tipping"` // what the fitted equation implies
	Folds          []Fold   `json:"folds"`

	Rows     []Prediction  `json:"-"`
	Descent  []Step        `json:"-"`
	Branches []Equilibrium `json:"-"`
}

// Estimate is one parameter, before and after.
type Estimate struct {
	Path   string  `json:"path" parquet:"path"`
	Start  float64 `json:"start" parquet:"start"`
	Value  float64 `json:"value" parquet:"value"`
	Error  Number  `json:"standard_error" parquet:"standard_error"`
	Status string  `json:"status" parquet:"status"`
	Unit   string  `json:"unit,omitempty" parquet:"unit"`
}

// Score is a model's root mean squared error, one row ahead.
type Score struct {
	Model    string  `json:"model" parquet:"model"`
	Training float64 `json:"training_rmse" parquet:"training_rmse"`
	HeldOut  float64 `json:"held_out_rmse" parquet:"held_out_rmse"`
	// Lead is by how many standard errors the actor beats this model on the
	// held-out rows; below zero, it loses.
	Lead Number `json:"actor_lead" parquet:"actor_lead"`
}

// Prediction is one row of the series.
type Prediction struct {
	Row       int64   `parquet:"row"` // of the file's data, from 0
	Time      float64 `parquet:"time"`
	Seconds   float64 `parquet:"seconds"` // since the first row
	HeldOut   bool    `parquet:"held_out"`
	Stress    float64 `parquet:"stress"`
	Support   float64 `parquet:"support"`
	Observed  float64 `parquet:"observed"`
	Predicted float64 `parquet:"predicted"` // from the rows before; NaN where the row is not scored
	// Simulated is the fitted actor in the real runtime, given the stimuli alone.
	Simulated      float64 `parquet:"simulated"`
	Autoregression float64 `parquet:"ar1"`
}

// Step is the training error after a step of the winning descent.
type Step struct {
	Step  int     `parquet:"step"`
	Error float64 `parquet:"rmse"`
}

// Save writes summary.json and tables/ into a folder.
func (f *Fit) Save(dir string) error {
	return save(dir, f, rows("parameters", f.Parameters), rows("scores", f.Scores), rows("predictions", f.Rows),
		rows("descent", f.Descent), rows("branches", f.Branches))
}
