package fitting

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/scenarios/internal/series"
	"github.com/orrery/orrery/scenarios/internal/tracking"
)

// A panel is the series of several columns and people, put into the terms of a model.
type panel struct {
	observations // for its notes and its time
	tracking.Problem
	plan    Plan
	columns []measured
	inputs  []inputColumn
	names   []string   // of the people
	moments [][]moment // by person and row
}

// measured is a column, in whose units low stands for the model's 0 and high for its 1.
type measured struct {
	name      string
	low, high float64
	isLevel   bool // it is one of the actor's variables, which lie between 0 and 1
}

type inputColumn struct {
	series.Input
	role string // "stress" or "support", or empty for an input of the scenario's
	slot int
}

// A moment is a row of a person as the file has it.
type moment struct {
	time   float64
	rows   []int // by column
	values []float64
}

func readPanel(m *dynamics.Model, frame []float64, plan Plan) (*panel, error) {
	if !(plan.Holdout > 0 && plan.Holdout < 1) {
		return nil, fault.Errorf("--holdout is %g; give a share between 0 and 1, such as 0.25", plan.Holdout)
	}
	p := &panel{Problem: tracking.Problem{Model: m, Frame: frame, Threads: plan.Threads}, plan: plan}
	if err := p.chooseObserved(); err != nil {
		return nil, err
	} else if err := p.chooseInputs(); err != nil {
		return nil, err
	}
	var wanted []series.Input
	for _, in := range p.inputs {
		wanted = append(wanted, in.Input)
	}
	byPerson := map[string][]*series.Series{}
	for c := range p.columns {
		q := plan.Series.OnScale(plan.Range)
		q.Column = p.columns[c].name
		all, err := series.ReadEach(q, wanted...)
		if err != nil {
			return nil, err
		}
		if p.columns[c].name = all[0].Name; c == 0 {
			p.Series = new(*all[0])
		}
		p.Notes = append(p.Notes, slices.DeleteFunc(slices.Clone(all[0].Notes), func(note string) bool { return slices.Contains(p.Notes, note) })...)
		for _, s := range all {
			if byPerson[s.Person] == nil {
				p.names, byPerson[s.Person] = append(p.names, s.Person), make([]*series.Series, len(p.columns))
			}
			byPerson[s.Person][c] = s
		}
	}
	own, _, _ := m.Source.Times()
	unit, err := p.timeUnit(plan.TimeUnit, own)
	if err != nil {
		return nil, err
	}
	for _, name := range p.names {
		p.addPerson(byPerson[name], unit)
	}
	if err := p.scaleColumns(); err != nil {
		return nil, err
	}
	return p, p.fillInputs()
}

// chooseObserved works out which quantity of the model each column measures.
func (p *panel) chooseObserved() error {
	m, specs := p.Model, []string{p.plan.Series.Column}
	isList := strings.ContainsAny(specs[0], ",=") && !series.HasColumn(p.plan.Series)
	if isList {
		specs = strings.Split(specs[0], ",")
	}
	find := func(name string) *formula.Node {
		if term, ok := m.OwnTerm(name); ok {
			return term
		} else if slot, ok := m.Variable(name); ok && slices.Contains(m.State(), slot) {
			return m.Graph.Slot(slot)
		}
		return nil
	}
	usual := "anxiety"
	if _, ok := m.OwnTerm("observed"); ok {
		usual = "observed"
	} else if len(m.Source.Variables) > 0 {
		usual = m.Source.Variables[0].Name
	}
	for _, spec := range specs {
		name, column, mapped := strings.Cut(spec, "=")
		if name = strings.TrimSpace(name); !mapped || !isList {
			name, column = strings.ReplaceAll(cell.Fold(spec), " ", "_"), spec
			if find(strings.TrimSpace(spec)) != nil {
				name = strings.TrimSpace(spec)
			}
			// A lone column is taken for another of the actor's variables only if the user says so.
			if slot, _ := m.Variable(name); len(specs) == 1 && (find(name) == nil || slot >= 0 && !m.IsOwn(slot) && name != "anxiety") {
				name = usual
			}
		}
		value := find(name)
		if value == nil {
			return fault.Errorf("--column: the equations have no variable or term %q; say which one each column measures, as in --column %s=%s", name, usual, column)
		} else if slices.ContainsFunc(p.Observed, func(o tracking.Observed) bool { return o.Name == name }) {
			return fault.Errorf("--column: two columns measure %s; give it one", name)
		}
		p.Observed = append(p.Observed, tracking.Observed{Name: name, Column: strings.TrimSpace(column), Value: value})
		p.columns = append(p.columns, measured{name: strings.TrimSpace(column), high: 1, isLevel: value.Op == formula.Slot && !m.IsOwn(int(value.Word))})
	}
	return nil
}

// reads returns the slots that can affect what is observed.
func (p *panel) reads() map[int]bool {
	var roots []*formula.Node
	for _, o := range p.Observed {
		roots = append(roots, o.Value)
	}
	for _, stage := range formula.Needed(slices.Concat(p.Model.Begin, p.Model.Stages()), slices.Collect(maps.Keys(formula.Reads(roots...)))...) {
		roots = append(append(roots, stage.While), stage.Values()...)
	}
	return formula.Reads(roots...)
}

func (p *panel) chooseInputs() error {
	plan, named := &p.plan, map[string]string{}
	for _, spec := range plan.Inputs {
		name, column, _ := strings.Cut(spec, "=")
		named[strings.TrimSpace(name)] = cmp.Or(strings.TrimSpace(column), name)
	}
	all := []inputColumn{
		{series.Input{Column: cmp.Or(plan.Stress, "stress"), Optional: plan.Stress == "", Scale: plan.StressRange}, "stress", dynamics.HeldStress},
		{series.Input{Column: cmp.Or(plan.Support, "support"), Optional: plan.Support == "", Scale: plan.SupportRange}, "support", dynamics.HeldSupport},
	}
	for _, in := range p.Model.Source.Inputs {
		slot, _ := p.Model.Variable(in.Name)
		all = append(all, inputColumn{series.Input{Column: cmp.Or(named[in.Name], in.Sensor), Optional: named[in.Name] == ""}, "", slot})
		delete(named, in.Name)
	}
	for name := range named {
		return fault.Errorf("the scenario's equations have no input %q; declare it under equations.inputs, or leave out its flag", name)
	}
	reads := p.reads()
	for _, in := range all {
		if reads[in.slot] {
			p.inputs, p.Inputs = append(p.inputs, in), append(p.Inputs, in.slot)
		} else if !in.Optional {
			return fault.Errorf("nothing that is observed depends on %s, so column %q would have no effect; leave out its flag", cmp.Or(in.role, p.Model.Name(in.slot)), in.Column)
		}
	}
	return nil
}

// addPerson merges a person's columns by their times.
func (p *panel) addPerson(columns []*series.Series, unit float64) {
	rows, moments := map[float64]*tracking.Row{}, map[float64]moment{}
	for c, s := range columns {
		if s == nil {
			continue
		}
		for i, at := range s.Clock() {
			if rows[at] == nil {
				rows[at] = &tracking.Row{Observed: slices.Repeat([]float64{math.NaN()}, len(columns)), Inputs: slices.Repeat([]float64{math.NaN()}, len(p.inputs))}
				moments[at] = moment{at, make([]int, len(columns)), make([]float64, len(columns))}
			}
			rows[at].Observed[c], moments[at].values[c], moments[at].rows[c] = s.Values[i], s.Values[i], s.Rows[i]
			for k, input := range s.Inputs {
				if input != nil {
					rows[at].Inputs[k] = input[i]
				}
			}
		}
	}
	times := slices.Sorted(maps.Keys(rows))
	person, own := tracking.Person{Training: max(1, len(times)-int(math.Round(p.plan.Holdout*float64(len(times)))))}, []moment(nil)
	for i, at := range times {
		rows[at].Seconds = (at - times[max(i-1, 0)]) * unit
		person.Rows, own = append(person.Rows, *rows[at]), append(own, moments[at])
	}
	p.People, p.moments = append(p.People, person), append(p.moments, own)
}

// gather returns the known values of a column or an input, those of the training rows first, and how many those are.
func (p *panel) gather(value func(*tracking.Row) *float64) (places []*float64, values []float64, training int) {
	for _, heldOut := range []bool{false, true} {
		training = len(values)
		for _, person := range p.People {
			for r := range person.Rows {
				if place := value(&person.Rows[r]); r >= person.Training == heldOut && !math.IsNaN(*place) {
					places, values = append(places, place), append(values, *place)
				}
			}
		}
	}
	return places, values, training
}

func (p *panel) scaleColumns() error {
	blame := func(format string, args ...any) error { return fault.At(p.plan.Series.Path, 0, 0, format, args...) }
	for c := range p.columns {
		column := &p.columns[c]
		places, values, training := p.gather(func(row *tracking.Row) *float64 { return &row.Observed[c] })
		if fitted, held := training-len(p.People), len(values)-training; fitted < fewestTraining || held < fewestHeldOut {
			return blame("column %q leaves %d rows to fit and %d held out, and at least %d and %d are needed; give longer series or another --holdout",
				column.name, max(0, fitted), held, fewestTraining, fewestHeldOut)
		} else if constant(values[:training]) {
			return blame("column %q is %g in every training row, so there is nothing to fit", column.name, values[0])
		}
		scaled := values
		if p.training = training; column.isLevel || p.plan.Range != nil {
			var err error
			if scaled, err = p.rescale(column.name, values, "range", p.plan.Range, 0.2); err != nil {
				return err
			} else if err := p.plan.checkRange(column.name, values, scaled); err != nil {
				return err
			}
			other := slices.IndexFunc(values, func(v float64) bool { return v != values[0] })
			width := (values[other] - values[0]) / (scaled[other] - scaled[0])
			column.low, column.high = values[0]-scaled[0]*width, values[0]+(1-scaled[0])*width
		}
		p.Observed[c].Spread = stat.StdDev(scaled[:training], nil)
		p.note("Column %s is taken to measure %s.", column.name, p.Observed[c].Name)
		for i, place := range places {
			*place = scaled[i]
		}
	}
	return nil
}

// fillInputs scales stress and support, and gives an empty cell the value before it.
func (p *panel) fillInputs() error {
	for k, in := range p.inputs {
		places, values, training := p.gather(func(row *tracking.Row) *float64 { return &row.Inputs[k] })
		name := cmp.Or(in.role, p.Model.Name(in.slot))
		if p.training = max(1, training); values == nil {
			p.note("The series gives no %s, so it is %g throughout.", name, p.Frame[in.slot])
		} else if in.role == "" {
			p.note("The input %s is column %s, from its own row to the next.", name, in.Column)
		} else {
			levels, err := p.input(in.role, in.Column, values, in.Scale)
			if err != nil {
				return err
			}
			for i, place := range places {
				*place = levels[i]
			}
		}
		for _, person := range p.People {
			held := p.Frame[in.slot]
			for _, row := range person.Rows {
				if math.IsNaN(row.Inputs[k]) {
					row.Inputs[k] = held
				}
				held = row.Inputs[k]
			}
		}
	}
	return p.checkWork()
}

// gaps returns the times between rows, in rising order.
func (p *panel) gaps() (seconds []float64) {
	for _, person := range p.People {
		for _, row := range person.Rows[1:] {
			seconds = append(seconds, row.Seconds)
		}
	}
	slices.Sort(seconds)
	return seconds
}

// checkWork refuses series that would take hours, as they do when the equations' unit of time is not the data's.
func (p *panel) checkWork() error {
	const mostSteps = 3e7
	gaps := p.gaps()
	_, step, _ := p.Model.Source.Times()
	span := stat.Mean(gaps, nil) * float64(len(gaps))
	if slices.ContainsFunc(slices.Collect(maps.Keys(p.reads())), p.Model.IsOwn) && span/step > mostSteps {
		return fault.Errorf("the series last %s in all, which is %.3g steps of %s, and the most is %.3g; check equations.time_unit and --time-unit, or lengthen equations.step",
			wording.Duration(span), span/step, wording.Duration(step), mostSteps)
	}
	p.note("The median time between rows is %s and the longest %s. Nothing was interpolated.", wording.Duration(gaps[len(gaps)/2]), wording.Duration(gaps[len(gaps)-1]))
	return nil
}
