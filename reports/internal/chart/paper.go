package chart

import (
	"image"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/wording"
)

// A printed figure fills the text width of an A4 or Letter page.
const (
	paperWidth  = 6.5 * vg.Inch
	paperHeight = 4 * vg.Inch
	paperDPI    = 300
	pixel       = 0.7 // points on paper for each pixel of a Size
)

// Save writes base.svg, base.png and base.csv.
func (f Figure) Save(base string) error {
	for _, form := range []struct {
		extension string
		write     func(io.Writer) error
	}{{".svg", f.SVG}, {".png", f.PNG}, {".csv", f.CSV}} {
		file, err := draft.Create(base + form.extension)
		if err != nil {
			return err
		}
		// The data of a large map is written as it is made, since it can be larger than all else in memory.
		if err := file.Finish(form.write(file)); err != nil {
			return err
		}
	}
	return nil
}

// SVG draws the figure for print, without its caption.
func (f Figure) SVG(w io.Writer) error {
	var drawn strings.Builder
	if err := f.print(vgsvg.New(paperWidth, paperHeight), &drawn); err != nil {
		return err
	}
	// The canvas escapes markup, but passes on the characters that XML forbids.
	_, err := io.WriteString(w, wording.Printable(drawn.String()))
	return err
}

// PNG draws the same at 300 dots to the inch.
func (f Figure) PNG(w io.Writer) error {
	return f.print(vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(paperWidth, paperHeight), vgimg.UseDPI(paperDPI))}, w)
}

func (f Figure) print(target vg.CanvasWriterTo, w io.Writer) error {
	f, err := f.settled()
	if err != nil {
		return err
	}
	c := draw.Crop(draw.New(target), 6, -14, 6, -6)
	if f.Title != "" {
		style := lettering(11)
		style.YAlign = draw.YTop
		c.FillText(style, vg.Point{X: c.Min.X, Y: c.Max.Y}, f.Title)
		c.Max.Y -= 19
	}
	c.Max.Y -= f.drawLegend(c) + 4
	if f.Heat != nil && f.Heat.Classes == nil {
		const room = 62
		f.Heat.colorBar().Draw(draw.Crop(c, c.Size().X-room+10, 0, 30, 0))
		c.Max.X -= room
	}
	p := plot.New()
	f.X.apply(&p.X)
	f.Y.apply(&p.Y)
	if longest(f.X.Categories)*len(f.X.Categories) > 85 {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/6, draw.XRight, draw.YTop
	}
	p.Add(drawing{&f})
	p.Draw(c)
	_, err = target.WriteTo(w)
	return err
}

func longest(names []string) (n int) {
	for _, name := range names {
		n = max(n, len(name))
	}
	return n
}

func lettering(size vg.Length) text.Style {
	return text.Style{
		Color:   rgba(Ink, 1),
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

func (a Axis) apply(to *plot.Axis) {
	to.Min, to.Max, to.Padding = a.Min, a.Max, 0
	to.Label.Text, to.Label.Padding = a.Title, 4
	to.Label.TextStyle.Font, to.Tick.Label.Font = lettering(9.5).Font, lettering(8.5).Font
	to.Tick.Length = 4
	to.Tick.Marker = plot.ConstantTicks(a.ticks())
	if a.Log {
		to.Scale = plot.LogScale{}
	}
}

func (a Axis) ticks() []plot.Tick {
	var ticks []plot.Tick
	switch {
	case a.Categories != nil:
		for i, name := range a.Categories {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
	case a.Log:
		ticks = plot.LogTicks{Prec: -1}.Ticks(a.Min, a.Max)
		for i, t := range ticks {
			if t.Label != "" || a.Max/a.Min < 10 {
				ticks[i].Label = a.logLabel(t.Value)
			}
		}
	case a.Time:
		ticks = a.timeTicks()
	default:
		ticks = a.evenTicks(roundStep((a.Max-a.Min)/7), func(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) })
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return a.place(t.Value) < -1e-9 || a.place(t.Value) > 1+1e-9 })
}

// logLabel keeps to one notation along the axis.
func (a Axis) logLabel(v float64) string {
	if a.Min >= 1e-4 && a.Max < 1e7 {
		return strconv.FormatFloat(v, 'g', 7, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', 0, 64), "e")
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return mantissa + "e" + strconv.Itoa(power)
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least step.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, m := range []float64{1, 2, 5} {
		if m*unit >= step {
			return m * unit
		}
	}
	return 10 * unit
}

func (a Axis) evenTicks(step float64, label func(float64) string) (ticks []plot.Tick) {
	first := math.Ceil(a.Min/step - 1e-9)
	for i := range int((a.Max-a.Min)/step) + 2 {
		v := (first + float64(i)) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: label(v)})
	}
	return ticks
}

func (a Axis) timeTicks() []plot.Tick {
	const day = 86400
	least := (a.Max - a.Min) / 6
	step, layout := day*roundStep(max(1, least/day)), time.DateOnly
	for _, s := range []float64{1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, 12 * 3600} {
		if s >= least {
			step, layout = s, "15:04:05\n"+time.DateOnly
			break
		}
	}
	return a.evenTicks(step, func(v float64) string { return time.Unix(int64(v), 0).UTC().Format(layout) })
}

func (h *Heat) colorBar() *plot.Plot {
	ramp := image.NewNRGBA(image.Rect(0, 0, 1, 256))
	for y := range 256 {
		ramp.SetNRGBA(0, y, shade(1-float64(y)/255))
	}
	low, high := h.scale()
	p := plot.New()
	p.Add(plotter.NewImage(ramp, 0, low, 1, high))
	p.HideX()
	Axis{Title: h.Title, Min: low, Max: high}.apply(&p.Y)
	return p
}

// drawLegend sets the entries in rows along the top, where they hide no data,
// and returns the height that they take.
func (f *Figure) drawLegend(c draw.Canvas) vg.Length {
	const rowHeight, keyWidth = 12, 16
	style := lettering(8.5)
	style.YAlign = draw.YCenter
	at := vg.Point{X: c.Min.X, Y: c.Max.Y - rowHeight/2}
	var named []string
	entry := func(name string, drawKey func(middle vg.Point)) {
		if name == "" || slices.Contains(named, name) {
			return
		}
		named = append(named, name)
		width := keyWidth + 4 + style.Width(name)
		if at.X > c.Min.X && at.X+width > c.Max.X {
			at = vg.Point{X: c.Min.X, Y: at.Y - rowHeight}
		}
		drawKey(at.Add(vg.Point{X: keyWidth / 2}))
		c.FillText(style, at.Add(vg.Point{X: keyWidth + 4}), name)
		at.X += width + 12
	}
	swatch := func(m vg.Point) []vg.Point { return box(m.X-6, m.Y-4, m.X+6, m.Y+4) }
	for _, s := range f.Series {
		entry(s.Name, func(m vg.Point) {
			if s.Style.joined() {
				c.StrokeLine2(s.stroke(), m.X-keyWidth/2, m.Y, m.X+keyWidth/2, m.Y)
			}
			if s.Style.dotted() {
				s.drawDot(c, m, 7)
			}
			if s.Style == Bars {
				c.FillPolygon(s.paint(), swatch(m))
			}
		})
	}
	for _, s := range f.Spans {
		entry(s.Name, func(m vg.Point) { c.FillPolygon(s.paint(), swatch(m)) })
	}
	if f.Heat != nil {
		for i, name := range f.Heat.Classes[:min(len(f.Heat.Classes), maxLegendClasses)] {
			entry(name, func(m vg.Point) { c.FillPolygon(classColor(i), swatch(m)) })
		}
	}
	if named == nil {
		return 0
	}
	return c.Max.Y - at.Y + rowHeight/2
}
