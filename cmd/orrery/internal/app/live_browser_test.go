package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.WindowSize(1440, 1000), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("force-prefers-reduced-motion", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

type step = chromedp.Action[chromedp.Void]

func click(selector string) step       { return chromedp.Click(chromedp.CSS(selector)) }
func press(selector, keys string) step { return chromedp.SendKeys(chromedp.CSS(selector), keys) }
func fill(selector, text string) step  { return chromedp.SetValue(chromedp.CSS(selector), text) }

func (b browser) do(steps ...step) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b browser) text(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].map(node => node.textContent).join('\\n')", selector))
}

// shows reports whether the elements that a selector finds hold some text. A page that is being loaded does not.
func (b browser) shows(selector, want string) bool {
	found, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf("[...document.querySelectorAll(%q)].some(node => node.textContent.includes(%q))", selector, want)))
	return err == nil && found
}

// sees waits for some text in the elements that a selector finds.
func (b browser) sees(selector, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !b.shows(selector, want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s shows %q, not %q; the alert is %q", selector, b.text(selector), want, b.text("#alert"))
		}
	}
}

func (b browser) say(text string) {
	b.t.Helper()
	b.do(fill("#text", text), click("#send"))
	b.sees("#chat .message", text)
}

func (b browser) choose(fork int) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`($("forks").value = %d, $("forks").dispatchEvent(new Event("change")))`, fork))
}

func TestADecisionAppliesToTheProposalThatWasRead(t *testing.T) {
	b := openBrowser(t)
	b.do(chromedp.Navigate(startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada")).url))
	b.say("I think fika means a coffee break.")
	b.do(click("#review :enabled.modify"), fill("#review input", "coffee with friends"))
	b.say("I think lagom means just enough.")
	b.sees("#review-note", "2 waiting")
	b.do(chromedp.WaitVisible(chromedp.CSS("#review :enabled.approve")))
	// The second click comes as soon as the next proposal has moved under the pointer.
	b.eval(`(new MutationObserver(() => window.again ??= ($("review").querySelector(".approve").click(), true)).observe($("review"), {childList: true}), $("review").querySelector(".approve").click())`)
	b.sees("#outcome", "coffee with friends")
	b.sees("#decisions b", "modified")
	b.do(chromedp.WaitVisible(chromedp.CSS("#review :enabled.approve")))
	if got := b.eval("window.again") + b.text("#review-note"); got != "true1 waiting" || !b.shows("#review", "lagom") {
		t.Errorf("after a double click: %s, %s", got, b.text("#review"))
	}
}

func TestTheDashboardWorksOnSmallScreensAndByKeyboard(t *testing.T) {
	b := openBrowser(t)
	b.do(chromedp.Navigate(startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada")).url))
	b.say("I live in Oslo.")
	b.sees("#beliefs", "Oslo")
	b.do(press("#sky", kb.PageDown))
	b.sees("#tip:not([hidden])", "Operator")
	if first := b.eval(`[...document.querySelectorAll("button, input, [tabindex]")].find(node => node.checkVisibility()).id`); first != "back" {
		t.Errorf("the keyboard comes first to %s", first)
	}
	for _, size := range [][2]int64{{1280, 720}, {390, 800}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		if got := b.eval(`($("beliefs").scrollIntoView(false), [slider.getBoundingClientRect()].map(box => [box.top >= 0, box.bottom <= innerHeight, document.documentElement.scrollWidth <= innerWidth]))`); got != "true,true,true" {
			t.Errorf("at %v, the slider is not in view beside the beliefs: %s", size, got)
		}
	}
}

func TestAPersonChatsReviewsGoesBackAndForksInABrowser(t *testing.T) {
	b, dir := openBrowser(t), filepath.Join(t.TempDir(), "ada")
	actor := startLive(t, LiveOptions{}, dir)
	page, token, _ := strings.Cut(actor.url, "?token=")

	b.do(chromedp.Navigate(page))
	b.sees("#status", "locked")
	b.do(press("#token", "not-the-token\r"))
	b.sees("#alert", "token is wrong")
	b.do(fill("#token", token), click("#unlock button"))
	b.sees("#status", "live")
	b.do(chromedp.Navigate(b.eval("location.href")))
	b.sees("#status", "live")
	b.do(press("#from", "Ila"), press("#text", "I live in Oslo.\r"))
	b.sees("#beliefs summary", "Ila lives in Oslo")
	b.sees("#beliefs blockquote", "I live in Oslo.")
	b.sees("#chat .reply", "to Ila")
	early, world := b.text("#fact-tick"), b.text("#fact-world")
	b.say("Where do I live?")
	b.sees("#chat .reply", "Oslo")

	const hostile = `<script>window.ran = 1</script><img src=x onerror="window.ran = 1"> is <b>bold</b>.`
	b.say(hostile)
	b.sees("#stream", hostile)
	harmless := func() {
		t.Helper()
		if got := b.eval(`[window.ran, document.querySelectorAll("main script, main img:not(#frame), main p b").length]`); got != ",0" {
			t.Errorf("a message became markup: %s", got)
		}
	}
	harmless()

	for _, c := range [][3]string{{"fika", "approve", "dashboard: approved"}, {"lagom", "reject", "dashboard: rejected"}, {"hygge", "modify", "human learnRule"}} {
		b.say("I think " + c[0] + " means a coffee break.")
		b.sees("#review", c[0])
		if b.do(click("#review :enabled." + c[1])); c[1] == "modify" {
			b.do(fill("#review input", "a cosy evening"), click("#review :enabled.approve"))
			b.sees("#outcome", "a cosy evening")
		}
		b.sees("#review-note", "nothing waits")
		b.sees("#outcome", c[0])
		b.sees("#decisions", c[2])
	}

	b.eval(`(slider.value = ` + early + `, slider.dispatchEvent(new Event("input")))`)
	b.sees("#fact-world", world)
	b.sees("#status", "in the past")
	if chat := b.text("#chat"); !strings.Contains(chat, "Oslo") || strings.Contains(chat, "Where") {
		t.Errorf("at tick %s the chat is %q", early, chat)
	}
	b.do(fill("#changes", "affect.enbled=false"), click("#fork"))
	b.sees("#alert", `did you mean "affect.enabled"`)
	b.do(fill("#changes", "affect.enabled=false"), click("#fork"))
	b.sees("#forks", "fork 1: affect.enabled=false at tick "+early)
	b.choose(1)
	b.sees("#name", "ada-fork-1")
	b.sees("#fact-world", world)
	b.sees("#comparison-note", "tick "+early)
	if got := b.text("#differences") + b.eval("send.disabled"); got != "true" {
		t.Errorf("at the tick that they share, a fork should equal its parent and take no message: %q", got)
	}
	b.do(click("#present"))
	b.sees("#differences td", "0.")
	b.do(chromedp.Navigate(b.eval("location.href")))
	b.sees("#name", "ada-fork-1")
	if m, err := sim.ReadManifest(dir + "-fork-1"); err != nil || fmt.Sprint(m.Parent.Tick) != early || !strings.HasPrefix(m.Parent.World.String(), world) {
		t.Errorf("the fork is %+v, %v", m, err)
	}

	b.choose(0)
	b.sees("#status", "live")
	b.say("I think sisu means stubborn courage.")
	last := actor.stop()
	b.sees("#status", "disconnected")

	// The old page finds the dashboard on the same port, with a new token.
	ctx, stop := context.WithCancel(t.Context())
	url, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(url)
		ended <- Dashboard(ctx, dir, strings.Split(page, "/")[2], Options{}, func(at Address) error { url <- at.URL; return nil })
	}()
	b.sees("#alert", "earlier start")
	b.do(chromedp.Navigate(<-url))
	b.sees("#status", "recorded")
	b.sees("#fact-world", last.World.String()[:12])
	b.sees("#chat", hostile)
	harmless()
	b.sees("#forks", "fork 1: affect.enabled=false")
	b.do(click("#review :enabled.approve"))
	b.sees("#review-note", "nothing waits")
	if stop(); <-ended != nil {
		t.Error("the dashboard did not stop cleanly")
	}
	if v, err := Replay(t.Context(), dir, Options{}); err != nil || v.Ticks != last.Ticks+1 {
		t.Errorf("%+v, %v", v, err)
	}
}

func TestAPrivateLinkOpensTheDashboardWithNoTokenInTheBrowsersArguments(t *testing.T) {
	b, actor := openBrowser(t), startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada"))
	link := actor.await(t, `file://\S+`)
	path := strings.TrimPrefix(link, "file://")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Fatalf("%s: %v, %v", link, info, err)
	}
	b.do(chromedp.Navigate(link))
	b.sees("#status", "live")
	actor.stop()
	if _, err := os.Stat(path); err == nil {
		t.Error("the link outlives its actor")
	}
}

func TestTheDashboardShowsThatTheModelFails(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	server := chattest.Serve(t, "openai", chattest.Script(chattest.Answer{Status: 404}))
	b := openBrowser(t)
	b.do(chromedp.Navigate(startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada"), server.Set(chat.Main)...).url))
	b.say("Are you there?")
	b.sees("#mind-trouble:not([hidden])", "last turn failed")
	for _, size := range [][2]int64{{1280, 720}, {390, 800}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		if got := b.eval(`(scrollTo(0, 0), [$("mind-trouble").getBoundingClientRect()].map(box => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).id))`); got != "mind-trouble" {
			t.Errorf("at %v, the banner lies under %q", size, got)
		}
	}
}

func TestAForkIsShownWithTheRepliesThatDiffer(t *testing.T) {
	b := openBrowser(t)
	b.do(chromedp.Navigate(startLive(t, LiveOptions{}, filepath.Join(t.TempDir(), "ada")).url))
	b.say("I live in Oslo.")
	b.sees("#beliefs", "Oslo")
	b.say("Where do I live?")
	b.sees("#chat .reply", "lives in Oslo")
	b.say("Thank you.")
	b.eval("travel(0)")
	b.do(fill("#changes", "memory.enabled=false"), click("#fork"))
	b.sees("#forks", "fork 1")
	b.choose(1)
	b.sees("#name", "ada-fork-1")
	b.do(click("#present"))
	b.sees("#differences .replies", "Parent: Operator lives in Oslo")
}
