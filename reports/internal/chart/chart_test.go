package chart

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const hostile = `</script><img src=x onerror=alert(1)>{a|b} {c} & "q"`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gallery has every kind of thing that a figure can hold.
func gallery(text string) []Figure {
	var x, wave, low, high, days, grid, classes []float64
	for i := range 60 {
		v := math.Sin(float64(i) / 6)
		x, wave, low, high = append(x, float64(i)), append(wave, v), append(low, v-0.2), append(high, v+0.3)
		days = append(days, 1.7e9+float64(i)*7200)
		for j := range 60 {
			grid, classes = append(grid, v*float64(j)), append(classes, float64((i/20+j/30)%3))
		}
	}
	gappy := slices.Clone(low)
	gappy[30] = math.NaN()
	three := []float64{0, 1, 2}
	return []Figure{
		{
			Title: "Lines", Caption: text, Half: true, X: Axis{Title: "tick"}, Y: Axis{Title: "level"},
			Series: []Series{
				{Name: "mean", X: x, Y: wave, Low: low, High: high},
				{Name: text, Style: Dashed, X: x, Y: gappy},
				{Name: "folds", Style: Diamonds, X: []float64{9, 28}, Y: []float64{1, -1}, Labels: []string{text, "low"}, At: []float64{9, 28}},
			},
			Spans: []Span{{Name: "sleep", From: 40, To: 50, Color: Sky}, {From: 0.5, To: 0.7, Horizontal: true}},
			Marks: []Mark{{Label: "fork", At: 20}, {Label: "zero", Horizontal: true}},
		},
		{
			Title: "Logs", Half: true, X: Axis{Title: "points", Log: true}, Y: Axis{Title: "seconds", Log: true},
			Series: []Series{{Name: "scalar", Style: LinePoints, X: []float64{1e3, 1e4, 1e5, 1e6}, Y: []float64{2e-6, 0, 3e-4, 4e-3}}},
		},
		{
			Title: "Bars", Half: true, X: Axis{Title: "rung", Categories: []string{"bm25", "vector", "full"}}, Y: Axis{Title: "recall"},
			Series: []Series{
				{Name: "at 5", Style: Bars, X: three, Y: []float64{0.3, 0.4, 0.5}, Low: []float64{0.2, 0.3, 0.4}, High: []float64{0.4, 0.5, 0.6}},
				{Name: "at 10", Style: Bars, X: three, Y: []float64{0.5, 0.6, 0.7}, Labels: []string{"0.5", "0.6", "0.7"}},
			},
		},
		{
			Title: "Flat bars", Half: true, X: Axis{Title: "speed-up", Log: true}, Y: Axis{Title: "backend", Categories: []string{"scalar", "avx2", "avx512"}},
			Series: []Series{{Style: Bars, X: []float64{1, 8, 14}, Y: three, Low: []float64{0.8, 7, 11}, High: []float64{1.2, 9, 18}}},
		},
		{
			Title: "Heat", Half: true, X: Axis{Title: "stress"}, Y: Axis{Title: "support"},
			Heat:   &Heat{Title: "anxiety", X: x, Y: x, Values: grid},
			Series: []Series{{Name: "start", Style: Scatter, X: []float64{30}, Y: []float64{20}, Labels: []string{"here"}, Color: Vermillion}},
		},
		{
			Title: "Classes", Half: true, X: Axis{Title: "x"}, Y: Axis{Title: "y"},
			Heat: &Heat{Title: "basin", X: x, Y: x, Values: classes, Classes: []string{"calm", text, "crisis"}},
		},
		{Title: "Time", Half: true, X: Axis{Title: "time (UTC)", Time: true}, Y: Axis{Title: "mood"}, Series: []Series{{Style: Step, X: days, Y: wave}}},
		{Title: "Nothing", Half: true, X: Axis{Title: "x", Log: true}, Y: Axis{Title: "y"}, Series: []Series{{Name: "empty"}}},
	}
}

func galleryPage(text string) *Page {
	page := &Page{Title: text, Subtitle: text, Facts: []Fact{{text, text}}}
	page.Add(Heading(text), Text(text), Notice(text), Stats{{text, text, text}},
		Table{Title: text, Columns: []string{text, "n"}, Rows: [][]string{{text, "1.5 ms"}}},
		Feed{Title: text, Follow: true, Entries: []Entry{
			{At: 5, When: text, Tag: text, Text: text, Items: []Item{{text, text, text, 0.5, text}}},
			{At: 50, Text: "late"},
		}},
		Timeline{
			Title: text, X: Axis{Title: "tick", Max: 60}, Panels: []Figure{gallery(text)[0], gallery(text)[0]},
			Clock: &Clock{X: []float64{0, 30, 60}, Seconds: []float64{1.7e9, 1.7e9 + 30, 1.8e9}, Silences: [][2]float64{{30, 55}}},
		})
	for _, f := range gallery(text) {
		page.Add(f)
	}
	return page
}

func TestAPageKeepsTextAsTextAndRepeatsItsBytes(t *testing.T) {
	var first, second bytes.Buffer
	script := []byte(`var end = "</script>";`)
	must(t, galleryPage(hostile).Write(&first, script))
	must(t, galleryPage(hostile).Write(&second, script))
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("two renderings differ")
	}
	if html := first.String(); strings.Contains(html, "<img") || strings.Count(html, "</script") != 3 {
		t.Error("text became markup")
	}
}

func TestEveryFigurePrintsAsWellFormedSVG(t *testing.T) {
	for _, f := range gallery(hostile) {
		var svg bytes.Buffer
		must(t, f.SVG(&svg))
		if strings.Contains(svg.String(), "NaN") || !strings.Contains(svg.String(), ">"+f.Y.Title+"<") {
			t.Errorf("%s has a NaN or lacks its axis title", f.Title)
		}
		for decoder := xml.NewDecoder(&svg); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			if start, ok := token.(xml.StartElement); ok && start.Name.Local == "img" {
				t.Errorf("%s: text became markup", f.Title)
			}
		}
	}
}

func TestSaveWritesThePictureAndAllItsData(t *testing.T) {
	f := Figure{
		X: Axis{Title: "x"}, Y: Axis{Title: "y"},
		Heat:   &Heat{Title: "=1+1", X: []float64{0, 1}, Y: []float64{0, 1}, Values: []float64{0, 1, 2, 3}},
		Series: []Series{{Name: "@cmd", X: []float64{-0.25}, Y: []float64{1.0 / 3}}},
	}
	base := filepath.Join(t.TempDir(), "figure")
	must(t, f.Save(base))
	data, err := os.ReadFile(base + ".csv")
	must(t, err)
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	must(t, err)
	if len(rows) != 6 || !slices.Equal(rows[1][:3], []string{"'@cmd", "-0.25", "0.3333333333333333"}) ||
		!slices.Equal(rows[4], []string{"'=1+1", "0", "1", "", "", "2", ""}) {
		t.Errorf("rows %q", rows)
	}
	data, err = os.ReadFile(base + ".png")
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	// The highest cell is at the top right, and is yellow.
	if r, g, b, _ := picture.At(1300, 350).RGBA(); picture.Bounds().Dx() != 1950 || r>>8 != 0xfd || g>>8 != 0xe7 || b>>8 != 0x25 {
		t.Errorf("width %d, colour %x %x %x", picture.Bounds().Dx(), r, g, b)
	}
}

func TestPeaksKeepOneSampleSpikesAndBothEnds(t *testing.T) {
	for _, n := range []int64{5, MaxPoints, MaxPoints + 1, 1_000_003} {
		peaks := NewPeaks(n)
		for i := range n {
			y := math.Sin(float64(i))
			switch i {
			case n / 3:
				y = 9
			case n/3 + 1:
				y = -9
			}
			peaks.Add(float64(i), y)
		}
		if len(peaks.X) > MaxPoints || (n <= MaxPoints && int64(len(peaks.X)) != n) || !slices.IsSorted(peaks.X) {
			t.Errorf("%d points became %d", n, len(peaks.X))
		}
		if slices.Max(peaks.Y) != 9 || slices.Min(peaks.Y) != -9 || peaks.X[0] != 0 || slices.Max(peaks.X) != float64(n-1) {
			t.Errorf("%d points lost a peak or an end", n)
		}
	}
}

func TestAMalformedFigureIsAnError(t *testing.T) {
	x, y := Axis{Title: "x"}, Axis{Title: "y"}
	for want, f := range map[string]Figure{
		"need a title":     {X: x},
		"differ in length": {X: x, Y: y, Series: []Series{{X: []float64{1}}}},
		"Categories":       {X: x, Y: y, Series: []Series{{Style: Bars}}},
		"#rrggbb":          {X: x, Y: y, Series: []Series{{Color: "red"}}},
		"must rise":        {X: x, Y: y, Heat: &Heat{X: []float64{1, 0}, Y: []float64{0}, Values: []float64{1, 2}}},
	} {
		if err := f.SVG(io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNoCharacterInANameBreaksSVGOrCSV(t *testing.T) {
	const forbidden = "\x00\x08\x0b\x1b\u009b\ufffe\uffff"
	const name = "mood" + forbidden + "\xff<&"
	f := Figure{Title: name, X: Axis{Title: name}, Y: Axis{Title: name}, Series: []Series{{Name: "\x1b=1+1", X: []float64{0, 1}, Y: []float64{0, 1}}}}
	var drawn, data bytes.Buffer
	must(t, errors.Join(f.SVG(&drawn), f.CSV(&data)))
	var document struct {
		Texts []string `xml:"g>text"`
	}
	must(t, xml.Unmarshal(drawn.Bytes(), &document))
	if !slices.Contains(document.Texts, "mood       \ufffd<&") {
		t.Errorf("the SVG's texts are %q", document.Texts)
	}
	if text := data.String(); strings.ContainsAny(text, forbidden) || !strings.Contains(text, "' =1+1") {
		t.Errorf("the CSV is %q", text)
	}
}

func TestAMapOfAMillionCellsLeavesItsPageLight(t *testing.T) {
	heat := &Heat{Values: make([]float64, 1<<20)}
	for i := range 1 << 10 {
		heat.X, heat.Y = append(heat.X, float64(i)), append(heat.Y, float64(i))
	}
	page, written := &Page{Blocks: []Block{Figure{X: Axis{Title: "x"}, Y: Axis{Title: "y"}, Heat: heat}}}, &bytes.Buffer{}
	if must(t, page.Write(written, []byte("echarts"))); written.Len() > 1<<19 {
		t.Errorf("the page has %d bytes", written.Len())
	}
}
