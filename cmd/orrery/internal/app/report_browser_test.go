package app

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var phone = chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch)

// place gives the two numbers of an expression.
func (b browser) place(expression string) (x, y float64) {
	b.t.Helper()
	if _, err := fmt.Sscanf(b.eval(expression), "%g,%g", &x, &y); err != nil {
		b.t.Fatal(err)
	}
	return x, y
}

// swipe drags a finger from the middle of an element.
func (b browser) swipe(selector string, dx, dy float64) {
	b.t.Helper()
	x, y := b.place(fmt.Sprintf(`[document.querySelector(%q)].map(node => (node.scrollIntoView({block: "center"}), window.before = scrollY, node.getBoundingClientRect()))
		.map(box => [box.x + box.width / 2, box.y + box.height / 2])`, selector))
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
			return err
		}))
	}
	touch("touchStart", &input.TouchPoint{X: x, Y: y})
	for _, share := range []float64{0.2, 0.4, 0.6, 0.8, 1} {
		touch("touchMove", &input.TouchPoint{X: x + share*dx, Y: y + share*dy})
	}
	touch("touchEnd")
}

// awaits waits for an expression to hold.
func (b browser) awaits(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); b.eval(expression) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("it is never so that %s", expression)
		}
	}
}

func TestAReportZoomsScrollsSavesAndPrintsOnAPhone(t *testing.T) {
	b := openBrowser(t)
	run, err := Run(t.Context(), []string{"seven-days"}, true, Options{Out: filepath.Join(t.TempDir(), "week"), Set: []string{"models.embedder=hashing"}, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	b.do(phone, chromedp.Navigate("file://"+run.Report))
	b.awaits("document.documentElement.scrollWidth <= 390")
	const pressure = ".panel:nth-child(2) .plot"
	b.swipe(pressure, 80, 0)
	b.sees(".bar small", "within the timeline's zoom")
	for _, chart := range []string{pressure, "[data-figure] .plot"} {
		b.swipe(chart, 0, -150)
		b.awaits("scrollY > before + 50")
	}

	b.eval(`csvOf(timelines[0].plots[1]).then(address => window.saved = decodeURIComponent(address))`)
	b.awaits(`"saved" in window`)
	if saved := b.eval("saved"); !strings.Contains(saved, ",low,high,value,label\n") || !strings.Contains(saved, fmt.Sprint("\nanxiety,", run.Ticks, ",")) {
		t.Errorf("the CSV is %.300s", saved)
	}

	b.eval(`document.querySelector(".entry > button").click()`)
	b.awaits("timelines[0].visited > 0")
	b.eval(`(timelines[0].reset.click(), dispatchEvent(new Event("beforeprint")))`)
	if printed := b.text(".paper text"); !strings.Contains(printed, "anticipation") || !strings.Contains(printed, "9 Mar") {
		t.Errorf("the printed charts lack a legend's last entry, or dates: %q", printed)
	}
}

func TestTheManifoldTakesATapAndLetsThePageScroll(t *testing.T) {
	b := openBrowser(t)
	b.do(phone, chromedp.Navigate(startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada")).url))
	b.eval(`submit("chat", {text: "I live in Oslo."})`)
	b.sees("#beliefs", "Oslo")
	b.eval(`$("sky").scrollIntoView({block: "center"})`)
	b.awaits(`sky.bodies.some(body => body.at)`)
	b.do(chromedp.TapXY(b.place(`[$("sky").getBoundingClientRect()].map(box => sky.bodies.map(body => [box.x + body.at.x, box.y + body.at.y])[0])`)))
	b.sees("#tip:not([hidden])", "O")
	b.swipe("#sky", 0, -150)
	b.awaits("scrollY > before + 50")
}
