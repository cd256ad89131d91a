package columns

import (
	"strings"

	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
	"github.com/orrery/orrery/sensors/internal/spool"
	"github.com/orrery/orrery/sim/event"
)

// A profile is what a column's first cells look like.
type profile struct {
	present int // of all the rows that were looked at

	filled, numbers, shares, kinds int
	dates, timed, clocks, epochs   int
	midnights, bareClocks, elapsed int
	dateHours                      int                   // as 2024031409
	padded                         [len(clockDigits)]int // times of day, if given back their leading zeros
	most                           float64               // of its numbers

	first     string
	varies    bool
	commaOnly bool
	marks     cell.Marks
}

const (
	sampleCells = 200 // of each column
	// sampleRows bounds the search for cells in sparse columns, beyond which they are read as they come.
	sampleRows = 5000
)

func kindNamed(text string) (event.Kind, bool) {
	for _, kind := range &spool.Kinds {
		if len(text) == len(kind) && (text == string(kind) || strings.EqualFold(text, string(kind))) {
			return kind, true
		}
	}
	return "", false
}

func survey(t *table.Table) (profiles []profile, rows int, err error) {
	profiles = make([]profile, len(t.Names))
	err = t.Scan(nil, func(row int, cells []string) error {
		if rows++; rows > sampleRows {
			return table.Stop
		}
		for i, text := range cells {
			if text = strings.TrimSpace(text); !cell.Missing(text) {
				profiles[i].see(text, row)
			}
		}
		return nil
	})
	return profiles, rows, err
}

func (p *profile) see(text string, row int) {
	if p.present++; p.present == 1 {
		p.first = strings.Clone(text)
	}
	if p.varies = p.varies || text != p.first; p.filled == sampleCells {
		return
	}
	p.filled++
	bare := cell.WithoutUnit(text)
	p.marks.See(bare, row)
	v, number := cell.Number(bare, '.')
	if !number {
		v, number = cell.Number(bare, ',')
		p.commaOnly = p.commaOnly || number
	}
	_, flag := cell.Flag(text)
	_, kind := kindNamed(text)
	stamp, stamped := cell.Stamp{}, false
	if !number || cell.Digits(text) && len(text) >= 8 {
		stamp, stamped = cell.ParseStamp(text)
	}
	isDate := stamped && !stamp.IsTimeOfDay() && cell.IsDate(text)
	count := func(counter *int, yes bool) {
		if yes {
			*counter++
		}
	}
	count(&p.numbers, number || flag)
	count(&p.shares, flag || number && v >= 0 && v <= 1)
	count(&p.epochs, number && v >= cell.LeastEpoch)
	count(&p.kinds, kind)
	count(&p.dates, isDate)
	count(&p.timed, isDate && stamp.HasClock)
	count(&p.midnights, isDate && stamp.HasClock && stamp.Clock == 0)
	count(&p.clocks, stamped && stamp.IsTimeOfDay())
	count(&p.bareClocks, cell.IsBareClock(text))
	for i, digits := range clockDigits {
		count(&p.padded[i], cell.Digits(text) && len(text) <= digits && cell.IsBareClock(withZeros(text, digits)))
	}
	_, dateHour := parseDateHour(text)
	count(&p.dateHours, dateHour)
	_, elapsed := cell.Elapsed(text)
	count(&p.elapsed, elapsed)
	if number {
		p.most = max(p.most, v)
	}
}

// mostly reports whether a count is that of most of the filled cells.
func (p *profile) mostly(count int) bool { return count > 0 && 2*count >= p.filled }
