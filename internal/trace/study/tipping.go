package study

// Tipping is a study of an actor's tipping points. Times are in seconds.
type Tipping struct {
	Scenario   string             `json:"scenario"`
	Seed       uint64             `json:"seed"`
	Seeds      int                `json:"seeds"`
	Support    float64            `json:"support"`
	Parameters map[string]float64 `json:"parameters"`
	Notes      []string           `json:"notes"`
	Ticks      int64              `json:"ticks"`

	Verdict  string `json:"verdict"`
	Bistable bool   `json:"bistable"`
	Folds    []Fold `json:"folds"`
	// LoopArea is that of the slowest sweep, and LoopAreaLimit that of an infinitely
	// slow one, by continuation. Their difference falls as rate^LoopExponent.
	LoopArea      float64 `json:"loop_area"`
	LoopAreaLimit float64 `json:"loop_area_limit"`
	LoopExponent  Number  `json:"loop_exponent"`
	Cusps         []Edge  `json:"cusps"`

	Hold      Hold       `json:"hold"`
	Noise     *Noise     `json:"noise"` // nil where stress cannot tip the actor
	Warnings  *Warnings  `json:"warnings"`
	Alarms    []Alarms   `json:"alarms"`
	Encounter Encounters `json:"encounter"`

	Branches   []Equilibrium `json:"-"`
	Sweeps     []SweepPoint  `json:"-"`
	Loops      []Loop        `json:"-"`
	FoldCurves []Edge        `json:"-"`
	Map        []MapCell     `json:"-"`
	Potential  []Height      `json:"-"`
	Held       []HeldPoint   `json:"-"`
	Responses  []Response    `json:"-"`
	Chances    []Chance      `json:"-"`
	Recoveries []Recovery    `json:"-"`
	Reactions  []Reaction    `json:"-"`
}

// The directions of a sweep, and of the jump at a fold.
const (
	Up   = "up"
	Down = "down"
)

// The actors that the experiments compare.
const (
	Quiet      = "quiet"         // the scenario's, without noise or rebound
	Configured = "as configured" // the scenario's, with both
	NoFeedback = "no feedback"   // the same but for inner.feedback_gain=0
)

// Fold is a saddle-node bifurcation.
type Fold struct {
	Stress    float64 `json:"stress" parquet:"stress"`
	Anxiety   float64 `json:"anxiety" parquet:"anxiety"`
	Direction string  `json:"direction" parquet:"direction"`
	// Jump is the stress at which the slowest sweep jumped, if it passed this fold.
	Jump Number `json:"jump" parquet:"jump"`
}

// Equilibrium is a point of a branch.
type Equilibrium struct {
	Branch     int     `parquet:"branch"`
	Stable     bool    `parquet:"stable"`
	Stress     float64 `parquet:"stress"`
	Anxiety    float64 `parquet:"anxiety"`
	Eigenvalue float64 `parquet:"eigenvalue"`
}

// SweepPoint is a moment of a sweep whose each leg lasts Seconds.
type SweepPoint struct {
	Actor     string  `parquet:"actor"`
	Seconds   float64 `parquet:"leg_seconds"`
	Direction string  `parquet:"direction"`
	Stress    float64 `parquet:"stress"`
	Anxiety   float64 `parquet:"anxiety"`
}

// Loop is one sweep's area, and the stress of its steepest rise and fall.
type Loop struct {
	Actor string  `parquet:"actor"`
	Rate  float64 `parquet:"rate"`
	Area  float64 `parquet:"area"`
	Rise  float64 `parquet:"steepest_rise"`
	Fall  float64 `parquet:"steepest_fall"`
}

// Edge is a point of a fold curve.
type Edge struct {
	Curve    int     `json:"-" parquet:"curve"`
	Stress   float64 `json:"stress" parquet:"stress"`
	Feedback float64 `json:"feedback_gain" parquet:"feedback_gain"`
	Anxiety  float64 `json:"anxiety" parquet:"anxiety"`
}

// MapCell is where anxiety rests on the way up a staircase of stress, and on the way down.
type MapCell struct {
	Feedback float64 `parquet:"feedback_gain"`
	Stress   float64 `parquet:"stress"`
	Rising   float64 `parquet:"rising"`
	Falling  float64 `parquet:"falling"`
}

// Height is a point of the potential.
type Height struct {
	Stress    float64 `parquet:"stress"`
	Anxiety   float64 `parquet:"anxiety"`
	Potential float64 `parquet:"potential"`
	Rest      string  `parquet:"equilibrium"` // "stable", "unstable" or empty
}

// Hold is where two actors end after a long time at one stress.
type Hold struct {
	Stress   float64 `json:"stress"`
	Seconds  float64 `json:"seconds"`
	FromLow  float64 `json:"from_low"`
	FromHigh float64 `json:"from_high"`
	Apart    bool    `json:"apart"` // neither ever left its own basin
}

// HeldPoint is a moment of the hold, for the actors that came from stress 0 and from 1.
type HeldPoint struct {
	Seconds  float64 `parquet:"seconds"`
	FromLow  float64 `parquet:"from_low"`
	FromHigh float64 `parquet:"from_high"`
}

// Response is the calm actor's answer to a tiny step in stress, as measured and
// as the linearised equation has it.
type Response struct {
	Stress           float64 `parquet:"stress"`
	Gain             float64 `parquet:"gain"`
	LinearGain       float64 `parquet:"linear_gain"`
	Relaxation       float64 `parquet:"relaxation_seconds"`
	LinearRelaxation float64 `parquet:"linear_relaxation_seconds"`
}

// Noise is the setting of the trials under noise.
type Noise struct {
	Seconds float64 `json:"seconds"` // the length of a trial
	// An actor has tipped once its anxiety reaches Crisis, and recovered at Calm.
	Crisis float64 `json:"crisis"`
	Calm   float64 `json:"calm"`
	// Rescue is the support at which the crisis at the hold's stress ceases to exist.
	Rescue Number `json:"rescue_support"`
}

// Chance is the share of seeds that tipped, with Wilson's 95% interval.
type Chance struct {
	Noise       float64 `parquet:"noise"`
	Stress      float64 `parquet:"stress"`
	Probability float64 `parquet:"probability"`
	Low         float64 `parquet:"low"`
	High        float64 `parquet:"high"`
}

// Recovery is the median time to leave a crisis, with a 95% interval from order
// statistics. A time beyond the end of the trial is infinite.
type Recovery struct {
	Noise     float64 `parquet:"noise"`
	Support   float64 `parquet:"support"`
	Recovered int     `parquet:"recovered"`
	Median    float64 `parquet:"median_seconds"`
	Low       float64 `parquet:"low"`
	High      float64 `parquet:"high"`
}

// Alarms counts the seeds in which each indicator rose with p ≤ 0.05.
type Alarms struct {
	Actor           string `json:"actor" parquet:"actor"`
	Runs            int    `json:"runs" parquet:"runs"`
	Variance        int    `json:"variance" parquet:"variance"`
	Autocorrelation int    `json:"autocorrelation" parquet:"autocorrelation"`
}

// Encounters is one stimulus given to a fresh and to a recovering actor.
type Encounters struct {
	Stress         float64 `json:"stress"`
	Seconds        float64 `json:"seconds"`
	Rebound        float64 `json:"rebound"` // the second actor's, when it begins
	FreshPeak      float64 `json:"fresh_peak"`
	RecoveringPeak float64 `json:"recovering_peak"`
}

// Reaction is a moment of an encounter, which begins at zero seconds.
type Reaction struct {
	Recovering            bool    `parquet:"recovering"`
	Seconds               float64 `parquet:"seconds"`
	Phase                 string  `parquet:"phase"`
	Stress                float64 `parquet:"stress"`
	Anxiety               float64 `parquet:"anxiety"`
	Focus                 float64 `parquet:"focus"`
	ModelConfidence       float64 `parquet:"model_confidence"`
	Connection            float64 `parquet:"connection"`
	UncertaintyAcceptance float64 `parquet:"uncertainty_acceptance"`
}

// Fold returns the fold at which anxiety jumps in a direction, or nil.
func (t *Tipping) Fold(direction string) *Fold {
	for i := range t.Folds {
		if t.Folds[i].Direction == direction {
			return &t.Folds[i]
		}
	}
	return nil
}

// Save writes summary.json and tables/ into a folder.
func (t *Tipping) Save(dir string) error {
	return save(dir, t, append(t.Warnings.tables(),
		rows("folds", t.Folds), rows("branches", t.Branches), rows("sweeps", t.Sweeps), rows("loops", t.Loops),
		rows("fold_curves", t.FoldCurves), rows("map", t.Map), rows("potential", t.Potential),
		rows("hold", t.Held), rows("responses", t.Responses), rows("chances", t.Chances),
		rows("recoveries", t.Recoveries), rows("alarms", t.Alarms), rows("reactions", t.Reactions),
	)...)
}
