package lines

import (
	"time"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
)

const timeExample = `a date and time such as "2025-03-01T09:00:00Z", or a number of seconds or milliseconds since 1970`

// time reads RFC 3339, a near form of it, or a time since 1970.
func (p *lineParser) time() (t time.Time, err error) {
	raw := p.raw(fieldTime)
	if raw[0] != '"' || t.UnmarshalJSON(raw) != nil {
		text := input.Unquote(raw)
		stamp, ok := cell.ParseStamp(text)
		day, valid := stamp.Day("ymd", cell.Historic)
		since, epoch := cell.Epoch(text)
		switch {
		case !ok && epoch:
			t = since
		case !ok || !valid || !stamp.YearFirst() || stamp.Unknown != "":
			return t, p.wrong(fieldTime, timeExample)
		case !stamp.Zoned && p.sink.Zone == nil:
			return t, p.wrong(fieldTime, "followed by its time zone, as Z for UTC or an offset such as +01:00, unless --timezone names it")
		default:
			t = p.sink.Moment(day, &stamp, p.number)
		}
	}
	if want := gather.CheckYear(t); want != "" {
		return t, p.wrong(fieldTime, want)
	}
	return t.UTC(), nil
}
