package app

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim"
)

// claim is an assertion as KIP gives it.
type claim struct {
	ID        string
	Lifecycle struct{ Status string }
	Facets    map[string]struct {
		Strength float64   `json:"memory_strength"`
		Since    time.Time `json:"last_metabolized_at"`
	}
}

const mnemonic = "kip://orrery/memory@1.0.0/MnemonicState"

func (c claim) strength() float64 { return c.Facets[mnemonic].Strength }

// agrees reports whether a strength that is shown for some time is the claim's. The store
// writes a fall only once it reaches 0.05, so a later one may be that much lower.
func (c claim) agrees(shown string, at time.Time) bool {
	value, err := strconv.ParseFloat(shown, 64)
	fallen := c.strength() - value
	return shown == fmt.Sprintf("%.2f", c.strength()) || err == nil && at.After(c.Facets[mnemonic].Since.Add(time.Second)) && fallen > 0 && fallen < 0.05
}

// beliefsIn returns the claim that carries each belief's strength.
func beliefsIn(t *testing.T, m *Memory) []claim {
	var response struct{ Results []struct{ Result []claim } }
	text := m.ExecuteKIPReadonly(t.Context(), []byte(`{"kip": "2.0", "operations": [{"command": "FIND(?a) WHERE { ?a ASSERTION {} } LIMIT 100"}]}`))
	if json.Unmarshal(text, &response) != nil || len(response.Results) != 1 || len(response.Results[0].Result) == 0 {
		t.Fatalf("%s", text)
	}
	return slices.DeleteFunc(response.Results[0].Result, func(c claim) bool { return c.strength() == 0 })
}

func TestTheReportsFiguresAboutBeliefsAreTheStores(t *testing.T) {
	b, o := openBrowser(t), Options{Out: filepath.Join(t.TempDir(), "week"), Set: []string{"models.embedder=hashing"}, Log: io.Discard}
	run, err := Run(t.Context(), []string{"seven-days"}, true, o)
	if err != nil {
		t.Fatal(err)
	}
	m, err := OpenMemory(t.Context(), run.Run, MemoryRead, o)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	// The table says only which assertion changed when.
	changes, err := trace.ReadAll[trace.Belief](filepath.Join(run.Run, sim.TraceDir, trace.BeliefsFile))
	if err != nil {
		t.Fatal(err)
	}
	claims := beliefsIn(t, m)

	b.do(chromedp.Navigate("file://" + run.Report))
	var listed []struct {
		ID, Status string
		Changes    []struct{ Confidence, Note, Words string }
	}
	if err := json.Unmarshal([]byte(b.eval(`JSON.stringify([...[...document.querySelectorAll("[data-feed]")].find(card => card.textContent.startsWith("Each belief")).querySelectorAll(".entry")]
		.map(entry => ({id: entry.querySelector("small").textContent, status: entry.querySelector(".tag").textContent, changes: [...entry.querySelectorAll(".item:not(.plain)")]
		.map(item => ({confidence: item.firstChild.textContent, note: item.querySelector("small").textContent, words: item.querySelector(".tag").nextSibling.nodeValue}))})))`)), &listed); err != nil {
		t.Fatal(err)
	}
	for _, belief := range listed {
		own := slices.DeleteFunc(slices.Clone(changes), func(c trace.Belief) bool { return c.Proposition != belief.ID })
		if left := len(own) - len(belief.Changes); left > 0 {
			own = slices.Delete(own, len(belief.Changes)/2, len(belief.Changes)/2+left)
		}
		for i, shown := range belief.Changes {
			standing, err := m.Standing(t.Context(), own[i].Assertion, time.Unix(0, own[i].Time))
			if last := i == len(own)-1; err != nil || standing == nil || shown.Confidence != fmt.Sprintf("%.2f", standing.Confidence) || last && belief.Status != string(standing.Status) {
				t.Errorf("%s is %s, with %+v; the store has %+v, %v", belief.ID, belief.Status, shown, standing, err)
			}
		}
		stored := claims[slices.IndexFunc(claims, func(c claim) bool { return c.ID == own[len(own)-1].Assertion })]
		if _, shown, _ := strings.Cut(belief.Changes[len(own)-1].Note, "strength "); !stored.agrees(shown, time.Unix(0, own[len(own)-1].Time)) || belief.Changes[0].Words == "" {
			t.Errorf("%s has %+v; the store's strength is %v", belief.ID, belief.Changes, stored.strength())
		}
	}

	var held, archived int
	for _, c := range claims {
		if c.strength() < 0.2 {
			archived++
		} else if c.Lifecycle.Status == "active" {
			held++
		}
	}
	if tile := fmt.Sprintf("Beliefs held%dat the end, of %d ever formed", held, len(claims)); !b.shows(".stats .card", tile) || len(listed) != len(claims) {
		t.Errorf("the store has %q; the page lists %d, under %q", tile, len(listed), b.text(".stats .card"))
	}
	counts := map[string]int{}
	if err := json.Unmarshal([]byte(b.eval(`JSON.stringify(Object.fromEntries([...document.querySelector("tbody").rows].map(row => [row.cells[0].textContent, Number(row.cells[1].textContent)])))`)), &counts); err != nil {
		t.Fatal(err)
	}
	if counts["Unused belief archived"] != archived || counts["Belief formed"]+counts["Beliefs compounded"]+counts["Beliefs crystallised"]+counts["Failure made a lesson"] != len(claims) {
		t.Errorf("the store has %d claims, %d of them archived; the page has %v", len(claims), archived, counts)
	}
}
