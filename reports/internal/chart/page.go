package chart

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"regexp"
	"sync"

	"github.com/orrery/orrery/internal/draft"
)

//go:embed web
var web embed.FS

var (
	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(web, "web/page.html"))
	})
	// figureCell matches "12", "-0.5 ms", "3.1×" and the like, and a blank.
	figureCell = regexp.MustCompile(`^(|[-–—]|[-+−<>≈]?[0-9][0-9,._e+-]*( ?[^ 0-9]{1,4}| \(held\))?)$`)
	// What would end or derail an inline script. In valid JavaScript these occur
	// only in strings, patterns and comments, where the escape means the same.
	scriptBreak = regexp.MustCompile(`(?i)<(/script|!--)`)
)

// Page is a report in one HTML file that needs no network.
type Page struct {
	Title, Subtitle string
	Facts           []Fact // under the title: what ran, and on what
	Blocks          []Block
}

// Fact is a short label and value.
type Fact struct{ Label, Value string }

// Add appends blocks.
func (p *Page) Add(blocks ...Block) { p.Blocks = append(p.Blocks, blocks...) }

type section struct{ ID, Title string }

// renderer gathers what blocks add to the page outside their own place in it.
type renderer struct {
	sections []section
	data     []any
}

func (r *renderer) attach(data any) int {
	r.data = append(r.data, data)
	return len(r.data) - 1
}

// Write renders the page around echarts, the text of echarts.min.js. The same
// page gives the same bytes.
func (p *Page) Write(w io.Writer, echarts []byte) error {
	if len(echarts) == 0 {
		return errors.New("a page needs the ECharts script")
	}
	r := renderer{data: []any{}}
	var body bytes.Buffer
	for _, block := range p.Blocks {
		name, data, err := block.render(&r)
		if err != nil {
			return err
		}
		if err := templates().ExecuteTemplate(&body, name, data); err != nil {
			return err
		}
	}
	data, err := json.Marshal(r.data) // escapes <, so no text can end the script
	if err != nil {
		return err
	}
	style, err := web.ReadFile("web/page.css")
	if err != nil {
		return err
	}
	var script []byte
	for _, name := range []string{"dom", "scales", "figure", "hover", "save", "timeline", "feed", "main"} {
		part, err := web.ReadFile("web/" + name + ".js")
		if err != nil {
			return err
		}
		script = append(script, part...)
	}
	return templates().ExecuteTemplate(w, "page", map[string]any{
		"Page": p, "Sections": r.sections,
		"Body": template.HTML(body.String()), "Style": template.CSS(style), "Data": template.JS(data),
		"ECharts": template.JS(scriptBreak.ReplaceAll(echarts, []byte(`\x3C$1`))), "Script": template.JS(script),
	})
}

// Save writes the page to a file, replacing an earlier one only once it is whole.
// It refuses to replace anything that is not such a page.
func (p *Page) Save(path string, echarts []byte) error {
	if err := replaceable(path); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := p.Write(&page, echarts); err != nil {
		return err
	}
	return draft.Write(path, page.Bytes())
}
