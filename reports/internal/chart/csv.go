package chart

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/orrery/orrery/internal/wording"
)

// CSV writes all of a figure's data, unthinned, one point to a row. The second
// and third columns are named for the axes; value is a heat map's.
func (f Figure) CSV(w io.Writer) error {
	if err := f.check(); err != nil {
		return err
	}
	return f.writeCSV(w, -1)
}

// packedCSV is what a page saves for a figure, in gzip. It has seven digits, which keeps the page small.
func (f *Figure) packedCSV() ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	err := errors.Join(f.writeCSV(w, 7), w.Close())
	return packed.Bytes(), err
}

// precision is the most digits that a fraction is written with, or -1 for all.
type precision int

func (f *Figure) writeCSV(w io.Writer, p precision) error {
	out := csv.NewWriter(w)
	// A failed write is kept by the writer, and returned at the end.
	row := func(cells ...string) { _ = out.Write(cells) }
	row("series", cell(f.X.Title), cell(f.Y.Title), "low", "high", "value", "label")
	for _, s := range f.Series {
		for i := range s.X {
			var low, high, label string
			if len(s.Low) > 0 {
				low, high = p.number(s.Low[i]), p.number(s.High[i])
			}
			if len(s.Labels) > 0 {
				label = cell(s.Labels[i])
			} else if len(s.Notes) > 0 {
				label = cell(s.Notes[i])
			}
			row(cell(s.Name), p.on(&f.X, s.X[i]), p.on(&f.Y, s.Y[i]), low, high, "", label)
		}
	}
	if h := f.Heat; h != nil {
		classes := Axis{Categories: h.Classes}
		for i, v := range h.Values {
			row(cell(h.Title), p.on(&f.X, h.X[i%len(h.X)]), p.on(&f.Y, h.Y[i/len(h.X)]), "", "", p.on(&classes, v), "")
		}
	}
	for _, s := range f.Spans {
		axis := f.along(s.Horizontal)
		row(cell(s.Name), "", "", p.on(axis, s.From), p.on(axis, s.To), "", cell("span of "+axis.Title))
	}
	for _, m := range f.Marks {
		x, y := p.on(&f.X, m.At), ""
		if m.Horizontal {
			x, y = "", p.on(&f.Y, m.At)
		}
		row("mark", x, y, "", "", "", cell(m.Label))
	}
	out.Flush()
	return out.Error()
}

func (p precision) on(a *Axis, v float64) string {
	switch {
	case v >= 0 && v < float64(len(a.Categories)):
		return cell(a.Categories[int(v)])
	case a.Time && finite(v):
		return time.UnixMicro(int64(v * 1e6)).UTC().Format(time.RFC3339Nano)
	}
	return p.number(v)
}

func (p precision) number(v float64) string {
	if !finite(v) {
		return ""
	} else if math.Abs(v) >= 1e4 { // a time or a count, whose last digits tell rows apart
		p = -1
	}
	return strconv.FormatFloat(v, 'g', int(p), 64)
}

// cell keeps a spreadsheet from running text as a formula, and a terminal from obeying it.
func cell(text string) string {
	text = wording.Printable(text)
	start := strings.TrimLeft(text, " ")
	if _, err := strconv.ParseFloat(text, 64); err != nil && start != "" && strings.ContainsRune("=+-@\t", rune(start[0])) {
		return "'" + text
	}
	return text
}
