package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"math"
	"slices"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// liveFigure is what web/figure.js needs to draw a Figure. The points travel
// beside ECharts' option, as columns, because a timeline moves them from ticks
// to times.
type liveFigure struct {
	Option map[string]any `json:"option"`
	X      Axis           `json:"x"`
	Y      Axis           `json:"y"`
	Series []liveSeries   `json:"series"`
	Spans  []*liveSpans   `json:"spans"`
	Marks  []Mark         `json:"marks"`
	Heat   *liveHeat      `json:"heat"`
	CSV    []byte         `json:"csv"`
}

type liveSeries struct {
	Left   bool     `json:"left"`
	Joined bool     `json:"joined"`
	X      numbers  `json:"x"`
	Steps  bool     `json:"steps,omitempty"` // each X is the difference from the one before
	Y      numbers  `json:"y"`
	Low    *numbers `json:"low,omitempty"`
	High   *numbers `json:"high,omitempty"`
	Sizes  *numbers `json:"sizes,omitempty"`
	At     *numbers `json:"at,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// liveSpans are the spans that differ only in their range.
type liveSpans struct {
	Name       string       `json:"name"`
	Color      string       `json:"color"`
	Horizontal bool         `json:"horizontal"`
	Lane       int          `json:"lane"` // -1 for none
	Ranges     [][2]float64 `json:"ranges"`
}

type liveHeat struct {
	Title   string     `json:"title"`
	Image   string     `json:"image"`
	Scale   [2]float64 `json:"scale"`
	Colors  []string   `json:"colors"` // of the classes in the legend, or along the scale
	Classes []string   `json:"classes"`
	X       []float64  `json:"x"`
	Y       []float64  `json:"y"`
	Values  *numbers   `json:"values"` // for hovering; left out of large maps
}

const maxHoverCells = 300 * 300

// numbers marshal with a gap as null, and with no more digits than can be seen.
type numbers struct {
	values []float64
	axis   Axis
}

func optional(values []float64, axis Axis) *numbers {
	if len(values) == 0 {
		return nil
	}
	return &numbers{values, axis}
}

// inSteps returns the differences within a list of whole numbers, such as ticks, which take
// far fewer digits. It returns any other list as it is, with false.
func (n numbers) inSteps() (numbers, bool) {
	steps, before := make([]float64, len(n.values)), 0.0
	for i, v := range n.values {
		if !n.axis.shows(v) || v != math.Trunc(v) || math.Abs(v) > 1e14 {
			return n, false
		}
		steps[i], before = v-before, v
	}
	return numbers{values: steps}, true
}

func (n numbers) MarshalJSON() ([]byte, error) {
	// Five digits are enough, unless the axis shows a sliver of its values' size.
	digits := 5
	if a := n.axis; a.Max > a.Min && !a.Log {
		digits += max(0, int(math.Log10(max(math.Abs(a.Min), math.Abs(a.Max))/(a.Max-a.Min))))
	}
	if n.axis.Time {
		digits = -1
	}
	out := []byte{'['}
	for i, v := range n.values {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case !n.axis.shows(v):
			out = append(out, "null"...)
		case v == math.Trunc(v) && math.Abs(v) < 1e15:
			out = strconv.AppendInt(out, int64(v), 10)
		default:
			out = strconv.AppendFloat(out, v, 'g', digits, 64)
		}
	}
	return append(out, ']'), nil
}

func (a Axis) kind() string {
	switch {
	case a.Categories != nil:
		return "category"
	case a.Log:
		return "log"
	case a.Time:
		return "time"
	}
	return "value"
}

// live converts a settled figure.
func (f *Figure) live() (liveFigure, error) {
	live := liveFigure{X: f.X, Y: f.Y, Marks: append([]Mark{}, f.Marks...), Series: []liveSeries{}, Spans: f.liveSpans()}
	legend := opts.Legend{Show: opts.Bool(true), ItemWidth: 18, ItemHeight: 9, Selected: map[string]bool{}}
	c := charts.NewLine()
	for _, s := range f.Series {
		c.MultiSeries = append(c.MultiSeries, s.option())
		if s.Hidden {
			legend.Selected[s.Name] = false
		}
		bounds := *f.along(s.Style.joined() || !f.flat())
		x, stepped := numbers{s.X, f.X}.inSteps()
		live.Series = append(live.Series, liveSeries{
			Joined: s.Style.joined(), Left: s.LabelsLeft, X: x, Steps: stepped, Y: numbers{s.Y, f.Y},
			Low: optional(s.Low, bounds), High: optional(s.High, bounds), Sizes: optional(s.Sizes, Axis{}),
			At: optional(s.At, Axis{}), Labels: s.Labels, Notes: s.Notes,
		})
	}
	c.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(legend),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(false)}),
		charts.WithXAxisOpts(opts.XAxis{Type: f.X.kind(), Name: f.X.Title, NameLocation: "middle", NameGap: 28}),
		charts.WithYAxisOpts(opts.YAxis{Type: f.Y.kind(), Name: f.Y.Title, NameLocation: "middle"}),
	)
	live.Option = c.JSON()
	var err error
	if f.Heat == nil || len(f.Heat.Values) <= maxHoverCells { // the data of a larger map is in figures/ alone
		live.CSV, err = f.packedCSV()
	}
	if err == nil && f.Heat != nil {
		live.Heat, err = f.Heat.live(f.X, f.Y)
	}
	return live, err
}

func (s Series) option() charts.SingleSeries {
	opacity := opts.Float(float32(s.opacity()))
	option := charts.SingleSeries{
		Name: s.Name, Type: "scatter", Symbol: "circle", SymbolSize: s.Size,
		ItemStyle: &opts.ItemStyle{Color: s.Color, Opacity: opacity},
	}
	if s.Style.joined() {
		option.Type, option.ShowSymbol, option.SymbolSize = "line", opts.Bool(s.Style == LinePoints), 6
		option.LineStyle = &opts.LineStyle{Color: s.Color, Width: float32(s.Size), Opacity: opacity}
	}
	switch s.Style {
	case Dashed:
		option.LineStyle.Type = "dashed"
	case Step:
		option.Step = "end"
	case Diamonds:
		option.Symbol, option.SymbolSize = "diamond", 1.25*s.Size
	case Rug:
		option.Symbol, option.SymbolSize = "rect", []float64{2, s.Size}
	case Bars:
		option.Type, option.BarGap, option.BarCategoryGap = "bar", "0%", "25%"
	}
	return option
}

func (f *Figure) liveSpans() []*liveSpans {
	groups, byKind := []*liveSpans{}, map[Span]*liveSpans{}
	for _, s := range f.Spans {
		kind := s
		kind.From, kind.To = 0, 0
		if byKind[kind] == nil {
			byKind[kind] = &liveSpans{Name: s.Name, Color: s.Color, Horizontal: s.Horizontal, Lane: -1}
			if s.Lane != "" {
				byKind[kind].Lane = slices.Index(f.Y.Categories, s.Lane)
			}
			groups = append(groups, byKind[kind])
		}
		byKind[kind].Ranges = append(byKind[kind].Ranges, [2]float64{s.From, s.To})
	}
	return groups
}

func (h *Heat) live(x, y Axis) (*liveHeat, error) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, h.picture(x, y)); err != nil {
		return nil, err
	}
	live := &liveHeat{
		Title: h.Title, Image: "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes()),
		Colors: viridis, Classes: h.Classes, X: h.X, Y: h.Y,
	}
	live.Scale[0], live.Scale[1] = h.scale()
	if h.Classes != nil {
		live.Colors = make([]string, min(len(h.Classes), maxLegendClasses))
		for i := range live.Colors {
			c := classColor(i)
			live.Colors[i] = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		}
	}
	if len(h.Values) <= maxHoverCells {
		live.Values = optional(h.Values, Axis{})
	}
	return live, nil
}
