package columns

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/input/table"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

const absent = -1

// A plan says which column fills which field.
type plan struct {
	table    *table.Table
	sink     *gather.Sink
	profiles []profile
	letters  []string // each column's key
	taken    []bool

	time, kind, text, from, value, name, stress, support, id, args, ok int
	spread

	mapped  map[string]bool
	only    event.Kind // of every row, by --map kind=…
	scales  map[int][2]float64
	sensors []int // columns of readings, each under its own name
	source  int   // tells apart the loggers of those readings
	erased  int
}

// scaled is a column with the readings that count as 0 and as 1: "CO2:400..1500".
var scaled = regexp.MustCompile(`^(.+):\s*(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)$`)

func (p *plan) slots() map[string]*int {
	return map[string]*int{
		"time": &p.time, "kind": &p.kind, "text": &p.text, "from": &p.from, "value": &p.value, "name": &p.name,
		"stress": &p.stress, "support": &p.support, "id": &p.id, "args": &p.args, "ok": &p.ok,
	}
}

// makePlan follows the mapping, and then the usual names. If shared, the mapping is
// for other files too, so that this one need not have all its columns.
func makePlan(t *table.Table, sink *gather.Sink, profiles []profile, mapping *Mapping, shared bool) (*plan, error) {
	p := &plan{table: t, sink: sink, profiles: profiles, taken: make([]bool, len(t.Names)),
		mapped: map[string]bool{}, scales: map[int][2]float64{}, spread: spread{clock: absent, half: absent}, source: absent, erased: absent}
	for _, name := range t.Names {
		letters, _ := key(name)
		p.letters = append(p.letters, letters)
	}
	slots := p.slots()
	for _, field := range fields {
		*slots[field] = absent
		for _, column := range mapping.columns[field] {
			if err := p.follow(field, column, slots[field]); err == nil {
				mapping.used[field+"="+column], p.mapped[field] = true, true
			} else if !shared {
				return nil, err
			}
		}
	}
	if err := p.findTime(); err != nil {
		return nil, err
	}
	if p.kind == absent && p.only == "" {
		if p.kind = p.claim(usual["kind"], func(c *profile) bool { return c.kinds > 0 || c.filled <= 1 }); p.kind == absent {
			p.kind = p.claim(labels, func(c *profile) bool { return c.filled > 0 && c.kinds == c.filled })
		}
	}
	if p.kind != absent || p.only != "" && p.only != event.Sensor {
		p.claimAll(nil, "text", "from", "value", "name", "stress", "support", "id", "args", "ok")
		if t.Version != "" {
			p.erased = p.claim([]string{"erased"}, nil)
		}
	} else if err := p.infer(); err != nil {
		return nil, err
	}
	return p, nil
}

// follow takes one pair of the mapping.
func (p *plan) follow(field, column string, slot *int) (err error) {
	exists := p.table.Matching(column) != nil
	kind, isKind := kindNamed(column)
	date, clock, twoParts := strings.Cut(column, "+")
	switch m := scaled.FindStringSubmatch(column); {
	case exists:
	case field == "kind" && isKind:
		p.only = kind
		return nil
	case field == "time" && twoParts:
		if p.clock, err = p.table.Find(strings.TrimSpace(clock)); err != nil {
			p.clock = absent
			return err
		}
		p.taken[p.clock], column = true, strings.TrimSpace(date)
	case m != nil && (field == "stress" || field == "support"):
		low, _ := strconv.ParseFloat(m[2], 64)
		high, _ := strconv.ParseFloat(m[3], 64)
		if span := math.Abs(high - low); span == 0 || !(span <= math.MaxFloat64) {
			return p.table.Fault(0, "--map %s=%s needs two different numbers: the readings that count as 0 and as 1", field, column)
		}
		column = m[1]
		defer func() { p.scales[*slot] = [2]float64{low, high} }()
	}
	found, err := p.table.Find(column)
	if err != nil {
		return err
	}
	if *slot, p.taken[found] = found, true; field == "value" {
		p.sensors = append(p.sensors, found)
	}
	return nil
}

// claim takes the first free column that has one of some names and passes a test.
func (p *plan) claim(names []string, fits func(*profile) bool) int {
	for _, name := range names {
		for i, letters := range p.letters {
			if letters == name && !p.taken[i] && (fits == nil || fits(&p.profiles[i])) {
				p.taken[i] = true
				return i
			}
		}
	}
	return absent
}

func (p *plan) claimAll(fits func(*profile) bool, names ...string) {
	for _, field := range names {
		if slot := p.slots()[field]; *slot == absent {
			*slot = p.claim(usual[field], fits)
		}
	}
}

// infer works out the kinds of a table that has no column for them.
func (p *plan) infer() error {
	numbers := func(c *profile) bool { return c.mostly(c.numbers) }
	words := func(c *profile) bool { return c.filled > 0 && c.numbers < c.filled }
	if !p.mapped["value"] && p.only == "" {
		if p.claimAll(nil, "text"); p.text != absent {
			if p.claimAll(nil, "from"); p.from == absent {
				p.from = p.claim([]string{"name"}, words)
			}
		}
		// A rating from 1 to 7 is a reading, which a scenario or --map can scale.
		p.claimAll(func(c *profile) bool { return c.filled == 0 || c.shares > 0 && c.shares == c.numbers }, "stress", "support")
	}
	p.claimAll(nil, "id")
	if p.claimAll(func(c *profile) bool { return c.numbers > 0 }, "value"); p.value != absent && len(p.sensors) <= 1 {
		p.claimAll(nil, "name")
	}
	varies := func(c *profile) bool { return c.varies }
	if p.name != absent && p.value != absent && len(p.sensors) <= 1 {
		p.sensors, p.source = nil, p.claim(owners, varies)
		return nil
	}
	if p.value != absent && !p.mapped["value"] {
		p.taken[p.value] = false
	}
	p.value, p.source, p.name = absent, p.name, absent
	// The numbers beside a chat's messages are ids and counts. A diary has text in few of its rows.
	chat := p.from != absent && (p.text == absent || 2*p.profiles[p.text].present > p.profiles[p.time].present)
	for i := 0; i < len(p.letters) && !chat && !p.mapped["value"]; i++ {
		c := &p.profiles[i]
		otherTime := c.mostly(c.epochs) && slices.Contains(usual["time"], p.letters[i])
		if !p.taken[i] && (numbers(c) || c.filled == 0) && !isBookkeeping(p.table.Names[i]) &&
			!otherTime && !slices.Contains(sources, p.letters[i]) {
			p.taken[i], p.sensors = true, append(p.sensors, i)
		}
	}
	p.partTwins()
	if p.source == absent && p.sensors != nil {
		p.source = p.claim(sources, varies)
	}
	if p.text == absent && p.stress == absent && p.support == absent && p.sensors == nil {
		return p.table.Fault(0, "no column has a usual name for text, and none holds numbers; say what they are, as in --map from=COLUMN --map text=COLUMN, from %s",
			table.List(p.table.Names))
	}
	return nil
}

// partTwins renames columns of readings that share a name, which would make them one sensor.
func (p *plan) partTwins() {
	seen := map[string]bool{}
	for _, column := range p.sensors {
		name := &p.table.Names[column]
		if seen[*name] {
			*name = fmt.Sprint(*name, ".", column+1)
			p.sink.Tally(0, 1, "columns of readings that repeat another's name, and were given their number after it")
		}
		seen[*name] = true
	}
}

// describe tells the user how the columns were taken, and which were not.
func (p *plan) describe() {
	var uses, unread []string
	slots := p.slots()
	for _, field := range fields {
		name := field
		if column := *slots[field]; field == "time" {
			name = p.ofTime(p.table.Names, "+")
		} else if column != absent {
			name = p.table.Names[column]
		}
		if name != field && name != "" {
			uses = append(uses, field+"="+name)
		}
	}
	if uses != nil {
		p.sink.Notice(0, "columns were taken as %s; --map names others", strings.Join(uses, ", "))
	}
	for i, name := range p.table.Names {
		if !p.taken[i] && name != "" {
			unread = append(unread, name)
		}
	}
	// What a run's own table has beside its events was derived from them.
	if unread = append(unread, p.table.Nested...); unread != nil && p.erased == absent {
		p.sink.Notice(0, "%s not read: %s", wording.Subject(len(unread), "column", "was", "were"), table.List(unread))
	}
}
