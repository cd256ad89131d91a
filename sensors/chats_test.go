package sensors

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/sim/event"
)

// told puts each event in a line, with its time in UTC.
func told(events []event.Event) string {
	var lines []string
	for _, e := range events {
		what := map[event.Kind]string{
			event.Message: e.From + ": " + e.Text, event.Speech: "speech " + e.Text, event.Scene: "scene " + e.Text,
			event.Sensor: fmt.Sprint(e.Name, "=", e.Value), event.Stimulus: fmt.Sprint("stimulus ", e.Stress, " ", e.Support),
			event.Tool: fmt.Sprint("tool ", e.Name, " ", e.Args, " ", e.OK, " ", e.Text),
		}[e.Kind]
		lines = append(lines, strings.TrimSuffix(e.Time.UTC().Format(time.RFC3339Nano), "Z")+" "+what)
	}
	return strings.Join(lines, "\n")
}

// wantEvents reads a text, and checks its events and that each notice is given.
func wantEvents(t *testing.T, text string, options Options, want string, notices ...string) *Trace {
	t.Helper()
	trace, err := Read(strings.NewReader(text), "t", options)
	if err != nil {
		t.Errorf("%.200q: %v", text, err)
		return &Trace{}
	}
	defer trace.Close()
	if got := told(drain(t, trace)); got != strings.TrimSpace(want) {
		t.Errorf("%.200q gives\n%s\nwant\n%s", text, got, want)
	}
	for _, notice := range notices {
		if all := strings.Join(trace.Notices, "\n"); !strings.Contains(all, notice) {
			t.Errorf("%.200q: no notice %q among\n%s", text, notice, all)
		}
	}
	return trace
}

func archived(files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := w.Create(name)
		_, _ = io.WriteString(member, files[name])
	}
	_ = w.Close()
	return out.String()
}

func TestWhatsAppInManyLocales(t *testing.T) {
	for _, heading := range []string{
		"3/14/24, 3:05\u202fPM - ", "14/03/2024, 15:05 - ", "14.03.24, 15:05 - ", "14-03-2024 15:05 - ", "2024-03-14, 3:05 p.m. - ",
		"14/3/24, 3:05\u00a0p.\u00a0m. - ", "14/03/2024 à 15:05 - ", "14.3.2024 klo 15.05 - ", "14/03/24 15.05 - ", "14.03.2024 15.05 - ",
		"14.03.24 г., 15:05 ч. - ", "2024. 3. 14. 오후 3:05 - ", "24. 3. 14. 오후 3:05 - ", "2024/3/14 下午3:05 - ", "2024年3月14日 15:05 - ", "14. 3. 2024. 15:05 - ",
		"14.03.2024 ÖS 3:05 - ", "14/3/24, 3:05 μ.μ. - ", "14.03.24, 3:05 nachm. - ", "14/3/24, 3:05 de la tarde - ", "14/03/24, 3:05 in the afternoon - ",
		"15:05, 14/03/2024 - ", "2024-03-14 15 h 05 - ", "\u200f١٤\u200f/٣\u200f/٢٠٢٤، ٣:٠٥ م - ", "१४/३/२४, ३:०५ pm - ", "১৪/৩/২৪, ৩:০৫ PM - ",
		"۱۴۰۲/۱۲/۲۴، ۱۵:۰۵ - ", "14/3/2567 15:05 - ", "14/3/67 15:05 น. - ", "14/03/2024, 15:05 uur - ",
		"[3/14/24, 3:05:00\u202fPM] ", "[14.03.24, 15:05:00] ", "[2024/3/14 15:05:00] ", "[14/03/2024, 15.05.00] ", "[15:05:00 14/3/24] ",
		"[3:05 PM, 3/14/2024] ", "\u200f[14.3.2024, 15:05:00] ", "14/03/2024 15:05:00: ",
		"2024. 03. 14. du. 3:05 - ", "2024-03-14 3:05 nm. - ", "3/14/24, 3:05 ng hapon - ", "14/3/24, பிற்பகல் 3:05 - ", "14/3/24, બપોરે 3:05 - ",
		"14/3/2024, 3:05 mchana - ", "14.03.2024, 3:05 po południu - ", "14.03.2024, öğleden sonra 3:05 - ", "14.3.2024, 3:05 e.h. - ", "14.03.2024 г., 3:05 ч. следобед - ",
	} {
		if trace := wantEvents(t, heading+"Ila: tea: green\n", Options{}, "2024-03-14T15:05:00 Ila: tea: green"); trace.Format != "whatsapp" {
			t.Errorf("%q was taken for %q", heading, trace.Format)
		}
	}
	wantEvents(t, "3/14/24, 12:05\u202fAM - Ila: awake: still", Options{}, "2024-03-14T00:05:00 Ila: awake: still")
	wantEvents(t, "14/3/2024, 11:05 usiku - Ila: a\n15/3/2024, 12:05 usiku - Ila: b\n15/3/2024, 5:05 alfajiri - Ila: c\n15/3/2024, 5:05 jioni - Ila: d", Options{},
		"2024-03-14T23:05:00 Ila: a\n2024-03-15T00:05:00 Ila: b\n2024-03-15T05:05:00 Ila: c\n2024-03-15T17:05:00 Ila: d")
	wantEvents(t, "14.03.2024 r., 12:05 - Ila: a", Options{}, "2024-03-14T12:05:00 Ila: a")
	wantEvents(t, "2024/3/14 晚上11:05 - Ila: a\n2024/3/15 凌晨12:05 - Ila: b\n2024/3/15 中午12:05 - Ila: c", Options{},
		"2024-03-14T23:05:00 Ila: a\n2024-03-15T00:05:00 Ila: b\n2024-03-15T12:05:00 Ila: c")
}

func TestWhatsAppTellsMessagesFromWhatIsNot(t *testing.T) {
	trace := wantEvents(t, sample(t, "whatsapp.txt"), Options{Timezone: "Europe/Oslo"}, `
2024-03-14T08:01:00 Zoë "Z" Berg: Shopping:
- tea

[1/2/23, 9:00:00 AM] Bo: an old message that I paste
2024-03-14T08:02:00 +47 555 01 234: [Media omitted]
2024-03-14T08:04:00 Bo: „Spaß“ – it’s 5 €`,
		"t:1: skipped system lines: 2", "t:8: skipped messages without content: 1", "t:6: dated lines in another style")
	if trace.Skipped != 3 {
		t.Errorf("skipped %d", trace.Skipped)
	}
	wantEvents(t, "[14.03.24, 09:00:00] Familie: \u200eNachrichten sind verschlüsselt.\n\u200e[14.03.24, 09:01:00] \u202aBo\u202c: \u200eBild weggelassen\n"+
		"[14.03.24, 09:02:00] Bo: \u200eStandort: https://maps.example/1\n", Options{},
		"2024-03-14T09:01:00 Bo: [Bild weggelassen]\n2024-03-14T09:02:00 Bo: [Standort: https://maps.example/1]", "skipped system lines: 1")
}

func TestWhatsAppTellsAPasteFromAnotherExport(t *testing.T) {
	const entry, read = "[14/03/2024, 09:00:00] Bo: a\n", "2024-03-14T09:00:00 Bo: a\n"
	for _, pasted := range []string{"[08:00, 12/03/2024] Cy: old\n", "[12/03/2024, 08:00] Cy: old\n"} {
		wantEvents(t, entry+pasted+entry, Options{}, read+pasted+read, "kept as text")
	}
	wantEvents(t, strings.Repeat(entry, 20)+strings.Repeat("15.03.24, 10:00 - Cy: b\n", 5), Options{},
		strings.Repeat(read, 20)+strings.Repeat("2024-03-15T10:00:00 Cy: b\n", 5), "mixes 2 ways")
	wantEvents(t, "[14/03/2024, 09:00:00] Bo: \u200e<attached: 1.jpg>", Options{}, "2024-03-14T09:00:00 Bo: [attached: 1.jpg]")
}

func TestWhatsAppAsksAboutAnOldHeadingInItsOwnStyle(t *testing.T) {
	const old = "02/03/2024, 08:00 - Cy: I quit."
	const chat = "14/03/2024, 09:00 - Bo: Look:\n" + old + "\n14/03/2024, 09:01 - Ila: Oh."
	wantFault(t, chat, Options{}, `t:2: "02/03/2024, 08:00" is over a day older`)
	wantEvents(t, chat, Options{Backdated: "pasted"}, "2024-03-14T09:00:00 Bo: Look:\n"+old+"\n2024-03-14T09:01:00 Ila: Oh.")
	wantEvents(t, chat, Options{Backdated: "message"}, "2024-03-02T08:00:00 Cy: I quit.\n2024-03-14T09:00:00 Bo: Look:\n2024-03-14T09:01:00 Ila: Oh.")
	wantEvents(t, "14/03/2024, 09:00 - Messages are encrypted.\n"+old, Options{}, "2024-03-02T08:00:00 Cy: I quit.")
}

func TestAToolsFailureIsDeclaredOrAskedAbout(t *testing.T) {
	for _, c := range []struct{ fields, failed, want string }{
		{`"content": "ValueError: no port"`, "", "false"},
		{`"content": {"error": "no port"}`, "", "false"},
		{`"content": "No port", "status": "error"`, "", "false"},
		{`"content": "Error: none", "is_error": false`, "", "true"},
		{`"content": "Errors fell by 3%"`, "", "true"},
		{`"content": "Error rates fell"`, "", "asked"},
		{`"content": "Error rates fell"`, "none", "true"},
		{`"content": "Could not connect"`, "", "asked"},
		{`"content": "Could not connect"`, "^Could not", "false"},
	} {
		text, options := `[{"role": "tool", "name": "tides", `+c.fields+`}]`, Options{Failed: c.failed}
		if c.want == "asked" {
			wantFault(t, text, options, "t:1: a tool's result")
		} else if _, events := read(t, text, options); fmt.Sprint(events[0].OK) != c.want {
			t.Errorf("%+v: %+v", c, events[0])
		}
	}
}

func TestAToolsResultMayBeAnObject(t *testing.T) {
	wantEvents(t, `[{"role": "tool", "name": "weather", "content": {"temp": 3}}]`, Options{}, `2025-01-01T09:00:00 tool weather  true {"temp": 3}`)
}

func TestTheOrderOfDayAndMonthIsProvedOrAskedFor(t *testing.T) {
	const open = "01/02/24, 10:00 - Bo: a\n03/02/24, 10:00 - Bo: b\n"
	wantFault(t, open, Options{}, `t:1: "01/02/24, 10:00" may be 1 February 2024 or 2 January 2024, and no other date settles it; say which with --dates dmy or --dates mdy`)
	wantEvents(t, open, Options{Dates: "mdy"}, "2024-01-02T10:00:00 Bo: a\n2024-03-02T10:00:00 Bo: b")
	for _, last := range []string{"13/03/24", "01/03/24"} { // a day past 12, and the one order that keeps the chat in order
		_, events := read(t, open+last+", 10:00 - Bo: c", Options{})
		if events[0].Time.Month() != time.February || events[2].Time.Month() != time.March {
			t.Errorf("with %s: %s", last, told(events))
		}
	}
	wantFault(t, "13/01/24, 10:00 - Bo: a\n01/14/24, 10:00 - Bo: b", Options{}, `t:2: "01/14/24, 10:00" is not a date in the form of the rows above`)
	wantFault(t, "13/01/24, 3:00 vespera - Bo: a", Options{}, `t:1: "13/01/24, 3:00 vespera" has the word "vespera"`)
	wantFault(t, "4/9/1445, 15:00 - Bo: a", Options{}, `t:1: "4/9/1445, 15:00" is not a date in a calendar`)
	wantFault(t, "13/01/24, 10:00 - Bo left", Options{}, "t: there are no events in it; t:1: skipped system lines: 1")
}

func TestTheHourThatRepeatsKeepsItsOrder(t *testing.T) {
	wantEvents(t, "27.10.24, 02:40 - Bo: a\n27.10.24, 02:10 - Bo: b\n27.10.24, 02:50 - Bo: c\n27.10.24, 03:00 - Bo: d", Options{Timezone: "Europe/Berlin"},
		"2024-10-27T00:40:00 Bo: a\n2024-10-27T01:10:00 Bo: b\n2024-10-27T01:50:00 Bo: c\n2024-10-27T02:00:00 Bo: d", "hour that repeats")
}

func TestTelegram(t *testing.T) {
	account := sample(t, "telegram.json")
	trace := wantEvents(t, account, Options{}, `
2024-03-14T08:01:00 Zoë: See https://example.org now
2024-03-14T08:01:30 Bo: In the old group
2024-03-14T08:02:00 user7: [sticker 🙂]
2024-03-14T08:03:00 Bo: The harbour [photo]`, "t:9: skipped system messages: 1", "its 2 conversations were merged")
	if trace.Format != "telegram" || !slices.Equal(trace.Conversations, []string{"Crew", "Old"}) {
		t.Errorf("%+v", trace)
	}
	wantEvents(t, account, Options{Conversation: "old"}, "2024-03-14T08:01:30 Bo: In the old group", "other conversations, which were not read: 1")
	wantFault(t, account, Options{Conversation: "New"}, `t: there is no conversation "New"; give a number from 1 to 2 or one of "Crew", "Old"`)
	wantFault(t, account[:len(account)/2], Options{}, "t:11: malformed JSON: the file ends before")
	wantFault(t, "<!DOCTYPE html>\n<html>", Options{}, "t: this is a web page; export the chat again, and choose JSON")
}

func TestDiscord(t *testing.T) {
	wantEvents(t, sample(t, "discord.json"), Options{}, `
2024-03-14T08:01:00.25 Zoë: Look [attachment map.png]
2024-03-14T08:03:00 tides: High water
At noon.`, "skipped system messages: 1")
	wantEvents(t, archived(map[string]string{
		"messages/index.json": `{"1": "general"}`, "messages/c1/channel.json": `{"id": "1"}`,
		"messages/c1/messages.json": `[{"ID": 1217744567890123456, "Timestamp": "2024-03-14 08:02:00", "Contents": "later", "Attachments": ""}]`,
		"messages/c2/messages.json": `[]`,
		"messages/c3/messages.csv":  "ID,Timestamp,Contents,Attachments\n12,2024-03-14 08:01:00.5+00:00,,https://cdn.example/a.png?x=1\n",
	}), Options{Timezone: "+05:00"}, "2024-03-14T08:01:00.5 me: [attachment a.png]\n2024-03-14T08:02:00 me: later", "other files in it, which were not read: 2")
	wantEvents(t, "AuthorID,Author,Date,Content,Attachments,Reactions\n\"709752386108784690\",\"Bo#1542\",\"17-May-20 02:21 PM\",\"Hi\",\"\",\"\"\n",
		Options{}, "2020-05-17T14:21:00 Bo#1542: Hi")
}

func TestSlackAsAZipOrAFolder(t *testing.T) {
	files := map[string]string{
		"x/users.json":                      `[{"id": "U1", "name": "zoe", "profile": {"real_name": "Zoë"}}]`,
		"x/channels.json":                   `[{"id": "C1", "name": "deck"}, {"id": "C2", "name": "unused"}]`,
		"x/deck/2024-03-14.json":            sample(t, "slack-day.json"),
		"x/galley/2024-03-14.json":          `[{"type": "message", "ts": "1710403290.000100", "user": "U9", "text": "soup"}]`,
		"__MACOSX/x/deck/._2024-03-14.json": "\x00\x05\x16\x07",
	}
	const want = `
2024-03-14T08:01:00.000123 Zoë: @Zoë see #deck & the chart (https://example.org) <3 [attachment map.png]
2024-03-14T08:01:30.0001 U9: soup
2024-03-14T08:02:00 tides: High water`
	wantEvents(t, archived(files), Options{}, want, "skipped system messages")
	wantEvents(t, archived(files), Options{Conversation: "galley"}, "2024-03-14T08:01:30.0001 U9: soup")
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal(path, err)
		}
	}
	trace, err := Open(dir, Options{})
	if err != nil || trace.Format != "slack" || told(drain(t, trace)) != want[1:] {
		t.Errorf("the folder: %+v, %v", trace, err)
	}
}

func TestChatGPTGivesTheBranchThatWasShown(t *testing.T) {
	const want = `
2024-03-14T08:01:00.5 user: [image]
When is high tide?
2024-03-14T08:01:00.5 tool browser {"q":"tides"} true 12:04
2024-03-14T08:01:00.5 assistant: At four past noon.`
	export := sample(t, "chatgpt.json")
	wantEvents(t, export, Options{}, want, "a new answer replaced: 1", "system and hidden messages: 1", "records of reasoning: 1")
	wantEvents(t, archived(map[string]string{"conversations.json": export, "user.json": "{}", "chat.html": "<html>"}), Options{}, want)
	// A tree that loops still ends.
	wantEvents(t, strings.Replace(export, `"parent": null`, `"parent": "answer"`, 1), Options{}, want)
}

func TestOpenAIMessageLists(t *testing.T) {
	list := sample(t, "openai.json")
	const want = `
2024-03-14T08:00:00 user: When is high tide?
[image]
2024-03-14T08:00:30 tool tides {"port":"Skerry"} false Error: no such port
2024-03-14T08:01:00 assistant: I cannot tell.`
	start := Options{Start: "2024-03-14 09:00", Timezone: "+01:00"}
	line := strings.ReplaceAll(list, "\n", "")
	for _, text := range []string{list, `{"model": "m", "messages": ` + list + "}", "[" + list + "]", strings.ReplaceAll(strings.Trim(list, "[]\n"), "},\n", "}\n")} {
		wantEvents(t, text, start, want, "skipped system prompts")
	}
	_, events := read(t, strings.Repeat(`{"messages": `+line+"}\n", 2), Options{})
	if len(events) != 6 || events[3].Time.Sub(events[2].Time) != time.Hour {
		t.Errorf("two conversations:\n%s", told(events))
	}
	wantEvents(t, `[{"role": "user", "name": "Bo", "content": "Hi", "timestamp": 1710403260123}]`, Options{}, "2024-03-14T08:01:00.123 Bo: Hi")
}
