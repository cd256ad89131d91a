package sensors

import (
	"cmp"
	"regexp"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/survey"
	"github.com/orrery/orrery/sensors/internal/columns"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

// Options say what a file leaves open. Most files need none. Each is also a flag of
// "orrery import", which docs/reference/import.md describes.
type Options struct {
	// Conversation picks one from an export, by its name or its number from 1. Empty means
	// all, except in a LoCoMo file, where it means the first.
	Conversation string
	// Captions adds the caption of a LoCoMo turn's photo to the turn's text.
	Captions bool

	Map      string // a table's columns, as in "time=Date+Clock,text=Body"
	Timezone string // of times that name none
	Start    string // of a file that has no dates
	TimeUnit string // of times that are numbers
	Dates    string // dmy, mdy or ymd
	Decimal  string // point or comma
	Encoding string // of text that is neither Unicode nor Windows-1252
	Missing  string // numbers in a table that stand for no value, as in "-999,99", or "none"
	Where    string // the rows of a table to read, as in "participant=p01"
	Pool     bool   // several people's ratings may become one actor's stress and support

	Backdated string // a WhatsApp heading that is over a day older than the message above it: pasted or message
	Failed    string // a regular expression that a failed tool's result matches in OpenAI messages, or "none"

	// Perceive turns a video or a recording of sound into events. Without it they are refused.
	Perceive func(Media) (format string, err error)
}

// Media is a file for Options.Perceive.
type Media struct {
	Path string
	// Start returns the moment of its first frame, given the one that it names, which may be zero.
	Start  func(created time.Time) time.Time
	Emit   func(event.Event) error
	Notice func(text string)
}

func newImporter(o Options) (*importer, error) {
	tables, badSetting := survey.Spelled{Timezone: o.Timezone, Dates: o.Dates, Decimal: o.Decimal, Missing: o.Missing}.Parse()
	mapping, badMap := columns.ParseMapping(o.Map)
	if err := cmp.Or(badSetting, badMap, input.CheckEncoding(o.Encoding), survey.CheckTimeUnit(o.TimeUnit), fault.OneOf("--backdated", o.Backdated, "pasted", "message")); err != nil {
		return nil, err
	}
	tables.TimeUnit = o.TimeUnit
	settings := gather.Settings{Settings: tables, Conversation: o.Conversation, Captions: o.Captions, Where: columns.Pairs(o.Where), Pool: o.Pool, Backdated: o.Backdated}
	if pattern := o.Failed; pattern != "" {
		if pattern == "none" {
			pattern = `\z.` // which nothing matches
		}
		var err error
		if settings.Failed, err = regexp.Compile(pattern); err != nil {
			return nil, fault.Errorf("--failed: %v; give a regular expression such as '^(Error|Could not)', or none", err)
		}
	}
	if o.Start != "" {
		start, err := gather.New(settings).Time(o.Start, 0)
		if err != nil || gather.CheckYear(start) != "" {
			return nil, fault.Errorf("--start is %q; give a time such as 2025-03-01T09:00", o.Start)
		}
		settings.Start = start
	}
	return &importer{sink: gather.New(settings), mapping: mapping, options: o}, nil
}
