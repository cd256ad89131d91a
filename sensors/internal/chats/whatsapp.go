// Package chats reads the exports of chat programs as messages.
package chats

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

// heading is the start of an entry in a WhatsApp export.
type heading struct {
	style  style
	stamp  cell.Stamp
	text   string // of the stamp
	rest   string // the sender and the message, or a notice
	marked bool   // iOS puts a direction mark before an entry with an attachment
}

// style is how a phone writes its headings. One export has one.
type style struct {
	closing   byte
	marks     uint64
	yearFirst bool
}

// marksOf packs the marks that follow a stamp's numbers. Messages that were copied out of
// a chat and pasted differ from the export's own headings in these.
func marksOf(stamp string) (marks uint64) {
	afterDigit := false
	for _, r := range stamp {
		if cell.Invisible(r) {
			continue
		}
		if afterDigit && unicode.IsPunct(r) {
			marks = marks<<8 ^ uint64(r)
		}
		afterDigit = unicode.IsDigit(r)
	}
	return marks
}

func unseen(r rune) bool { return cell.Invisible(r) || unicode.IsSpace(r) }

// parseHeading reads "[STAMP] rest" (iOS), "STAMP - rest" (Android) or "STAMP: rest" (early iOS).
func parseHeading(line string) (h heading, ok bool) {
	const longest = 160
	bare := strings.TrimLeftFunc(line, cell.Invisible)
	h.marked = strings.HasPrefix(line, "\u200e")
	closings := []string{" - ", " – ", "\u00a0- ", ": "}
	if inside, bracket := strings.CutPrefix(bare, "["); bracket {
		bare, closings = inside, []string{"]"}
	}
	start := bare[:min(len(bare), longest)]
	if digit := strings.IndexFunc(start, unicode.IsDigit); digit < 0 || digit > 24 {
		return h, false
	}
	for _, closing := range closings {
		end := strings.Index(start, closing)
		if end < 0 {
			continue
		}
		h.text, h.rest = start[:end], strings.TrimPrefix(bare[end+len(closing):], " ")
		if h.stamp, ok = cell.ParseStamp(h.text); ok && h.stamp.HasDate && h.stamp.HasClock {
			h.style = style{closing[0], marksOf(h.text), h.stamp.YearFirst()}
			if closing != "]" && closing != ": " {
				h.style.closing = '-'
			}
			return h, true
		}
	}
	return h, false
}

// IsWhatsApp reports whether a text starts as a WhatsApp export does.
func IsWhatsApp(start []byte) bool {
	number, headings, quotes := 0, 0, 0
	for line := range bytes.Lines(bytes.TrimSpace(start)) {
		h, ok := parseHeading(string(line[:min(len(line), 400)]))
		// A row of a table may have a date and a dash too, but with a separator between, or within a quoted cell.
		ok = ok && strings.LastIndex(h.text, ",") < strings.LastIndexFunc(h.text, unicode.IsDigit) && (headings > 0 || quotes%2 == 0)
		if ok && (h.stamp.Unknown == "" || number == 0 || headings > 0) {
			if headings++; headings > 1 || strings.ContainsAny(h.rest, ":：") { // one without a sender may be a table's title
				return true
			}
		}
		quotes += bytes.Count(line, []byte{'"'})
		if number++; number == 20 {
			break
		}
	}
	return headings == number && number > 0
}

const leastExport = 5 // headings

// dialect is what the headings of one style say together.
type dialect struct {
	dates       cell.Dates
	doubt       *cell.Doubt
	order       cell.Order
	count       int
	first, last int // lines
}

// surveyWhatsApp finds the styles that start entries, and the order of their dates.
func surveyWhatsApp(file *input.File, sink *gather.Sink) (map[style]*dialect, error) {
	dialects, total := map[style]*dialect{}, 0
	var styles []style
	if err := file.Lines(func(number int, line string) error {
		h, ok := parseHeading(line[:min(len(line), 400)])
		if !ok {
			return nil
		}
		d := dialects[h.style]
		if d == nil {
			d = &dialect{dates: cell.Dates{Given: sink.Dates, Era: cell.Chats, Sorted: true}, first: number}
			dialects[h.style], styles = d, append(styles, h.style)
		}
		if d.doubt == nil {
			d.doubt = d.dates.See(&h.stamp, h.text, number)
		}
		d.count, d.last = d.count+1, number
		total++
		return nil
	}); err != nil {
		return nil, err
	}
	// A few headings of another style were pasted into a message. Many are another export,
	// and so is a run of them after the first one's end.
	if len(styles) > 1 && 3*dialects[styles[0]].count >= 2*total {
		own := dialects[styles[0]]
		maps.DeleteFunc(dialects, func(_ style, d *dialect) bool { return d != own && (d.first < own.last || d.count < leastExport) })
		styles = slices.DeleteFunc(styles, func(s style) bool { return dialects[s] == nil })
	}
	if len(styles) > 1 {
		sink.Notice(0, "it mixes %d ways of writing dates, and each was read by itself", len(styles))
	}
	for _, s := range styles {
		d := dialects[s]
		if d.doubt == nil {
			d.order, d.doubt = d.dates.Order()
		}
		if d.doubt != nil {
			return nil, sink.Fault(d.doubt.Row, "%v", d.doubt)
		}
		if !d.dates.Evident() && sink.Dates == "" && len(styles) == 1 {
			sink.Notice(0, "dates were read as %s; --dates names another order", d.order.Words())
		}
	}
	return dialects, nil
}

// WhatsApp reads the text that "Export chat" writes on Android or iOS, in any locale.
func WhatsApp(file *input.File, sink *gather.Sink) error {
	dialects, err := surveyWhatsApp(file, sink)
	if err != nil {
		return err
	}
	w := whatsApp{sink: sink, senders: map[string]bool{}}
	if err := file.Lines(func(number int, line string) error {
		line = strings.TrimRight(line, " \t")
		h, ok := parseHeading(line + " ")
		d := dialects[h.style]
		own := ok && d != nil
		// A file of several styles was joined from several exports, so its order says nothing.
		if own && len(dialects) == 1 && w.backdated(&h, d.order) {
			if sink.Backdated == "" {
				return sink.Fault(number, "%q is over a day older than the message above it, so it may have been pasted into that; say which with --backdated pasted or --backdated message", h.text)
			}
			own = sink.Backdated == "message"
		}
		switch {
		case own:
			err := w.finish()
			w.heading, w.order, w.line = h, d.order, number
			w.body = append(w.body[:0], strings.TrimSuffix(h.rest, " ")...)
			return err
		case w.line == 0 && line != "":
			sink.Skip(number, "lines above the first message")
		case len(w.body)+len(line) > input.MaxLine:
			return sink.Fault(w.line, "the message is longer than %d MiB, which is the limit; check that this is a WhatsApp export", input.MaxLine>>20)
		case w.line > 0:
			if w.body = append(append(w.body, '\n'), line...); ok {
				sink.Tally(number, 1, "dated lines in another style or of an earlier day, kept as text that was pasted into a message")
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return w.finish()
}

// whatsApp holds the entry that is being read.
type whatsApp struct {
	sink    *gather.Sink
	senders map[string]bool

	heading heading
	order   cell.Order
	line    int
	body    []byte
}

// backdated reports whether a message's heading is older than the message that is being read by more than
// a change of clocks or a late delivery explains. The app's own lines are often out of order, and do not count.
func (w *whatsApp) backdated(h *heading, order cell.Order) bool {
	day, _ := h.stamp.Day(order, cell.Chats)
	above, _ := w.heading.stamp.Day(w.order, cell.Chats)
	if w.line == 0 || above.Add(w.heading.stamp.Clock).Sub(day.Add(h.stamp.Clock)) <= 24*time.Hour {
		return false
	}
	return !slices.ContainsFunc([]string{string(w.body), h.rest}, func(entry string) bool {
		_, text, sent := w.split(entry)
		return !sent || strings.HasPrefix(text, "\u200e")
	})
}

func (w *whatsApp) finish() error {
	if w.line == 0 {
		return nil
	}
	from, text, ok := w.split(string(w.body))
	text = withoutEditMarker(strings.TrimRight(text, " \n"))
	// iOS marks what the app wrote. That is an attachment, a place or a poll, or else a notice.
	byApp := strings.HasPrefix(text, "\u200e")
	if byApp || w.heading.marked {
		text = strings.ReplaceAll(text, "\u200e", "")
	}
	switch text = strings.TrimSpace(text); {
	case !ok, byApp && !w.heading.marked && !strings.HasPrefix(text, "<") && !strings.Contains(text, "\n") && !strings.Contains(text, "://"):
		w.sink.Skip(w.line, "system lines")
		return nil
	case isPlaceholder(text):
		w.sink.Skip(w.line, "calls, and messages that were deleted or left out of the export")
		return nil
	case text == "":
		w.sink.Skip(w.line, skippedEmpty)
		return nil
	}
	if !w.senders[from] {
		w.senders[strings.Clone(from)] = true
	}
	day, _ := w.heading.stamp.Day(w.order, cell.Chats) // the survey saw to that
	return w.sink.Add(&event.Event{Time: w.sink.Moment(day, &w.heading.stamp, w.line), Kind: event.Message, From: from, Text: bracketed(text, byApp)}, w.line)
}

// split parts the sender from the text. A system line has no sender, though it may
// have a colon within a group's quoted name.
func (w *whatsApp) split(entry string) (from, text string, ok bool) {
	first, _, _ := strings.Cut(entry, "\n")
	end, width := strings.Index(first+" ", ": "), len(":")
	if wide := strings.Index(first, "："); end < 0 && wide >= 0 {
		end, width = wide, len("：")
	}
	if tight := strings.IndexByte(first, ':'); tight >= 0 && w.senders[senderName(first[:tight])] {
		end, width = tight, len(":")
	}
	if end < 0 {
		return "", "", false
	}
	from, quotes := senderName(entry[:end]), 0
	for _, r := range from {
		if strings.ContainsRune(`"“”„«»「」`, r) {
			quotes++
		}
	}
	return from, strings.TrimPrefix(entry[end+width:], " "), from != "" && quotes%2 == 0 && utf8.RuneCountInString(from) <= 80
}

// senderName drops the marks of direction around a name, and keeps the joiners within emoji.
func senderName(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, strings.TrimFunc(text, unseen))
}
