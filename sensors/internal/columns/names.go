// Package columns turns the rows of a table into events, by its columns' names.
package columns

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
)

// The fields that a column can fill, in the order in which they claim columns.
var fields = []string{"time", "kind", "text", "from", "value", "name", "stress", "support", "id", "args", "ok"}

// usual has each field's usual names, the likeliest first, as key spells them.
var usual = map[string][]string{
	"time": strings.Fields(`time timestamp datetime date ts t createdat created createtime sentat sent recordedat measuredat eventtime logtime
		lastchanged unixtime epoch unix when at zeit zeitstempel datum fecha fechahora hora heure dateheure horodatage data tid tijd
		elapsed elapsedtime seconds sec millis milliseconds minutes hours days day дата время 时间 日期 時間 日時 날짜 시간`),
	"kind": {"kind"},
	"text": strings.Fields(`text message content contents body msg messagetext messagebody utterance transcript tweet fulltext comment
		nachricht mensaje mensagem messaggio texte texto bericht сообщение текст 消息 内容`),
	//nolint:misspell // other languages
	"from": strings.Fields(`from sender author speaker user username sendername authorname fromname displayname screenname nickname nick
		person participant contact who role von absender autor auteur remitente de автор отправитель userid senderid authorid`),
	"value":   strings.Fields(`value val reading measurement state result wert valor valeur`),
	"name":    strings.Fields(`name sensor sensorname field metric variable parameter signal channel topic entityid entity key sensorid tag tool type`),
	"stress":  {"stress"},
	"support": {"support"},
	"id":      {"id", "messageid", "msgid", "eventid", "uuid"},
	"args":    {"args", "arguments"},
	"ok":      {"ok", "success"},
}

var (
	// unit is how a name ends that says its unit or zone: "Time (s)", "t_ms", "date [UTC]".
	unit = regexp.MustCompile(`^(.+?)(?: ?[(\[](.*)[)\]]| (s|sec|secs|seconds|ms|us|ns|min|h|utc|gmt|local))$`)
	// namedZone is how a logger says the zone of its times: "Date Time, GMT-05:00".
	namedZone = regexp.MustCompile(`\b(?:utc|gmt)(?: ?[+-]\d\d?(?::?\d\d)?)?\b`)
	// bookkeeping is the names of numbers that are no readings.
	bookkeeping = regexp.MustCompile(`^(|#|no|nr|row|index|idx|tick|unnamed: \d+|index level \d+|time ns|.* id|id)$`)
	camelID     = regexp.MustCompile(`[a-z]I[Dd]$`)
	// owners is the names of columns that say where or on whom a reading was taken.
	owners = strings.Fields(`device deviceid devicename room location station node host participant participantid subject subjectid patient patientid person user userid`)
	// sources is the names of columns that tell several loggers in one table apart.
	sources = slices.Concat(strings.Fields(`sensor sensorname sensorid`), owners, []string{"name"})

	calendarNames = [...][]string{{"year", "yr", "yyyy", "jahr"}, {"month", "mo", "mm", "monat"}, {"day", "dy", "dd", "tag"}}
	dayNames      = strings.Fields(`date datum fecha data day studyday`)
	clockNames    = strings.Fields(`time timeofday clock hhmm hhmmss zeit uhrzeit hora heure ora tid tijd aika`)
	hourNames     = [...][]string{{"hour", "hh", "stunde", "hr"}, {"minute"}, {"second"}} // no heart rate stays below 25

	// labels is the names of a column that may hold kinds.
	labels = []string{"type", "event", "eventtype"}
)

func isBookkeeping(name string) bool {
	return bookkeeping.MatchString(cell.Fold(name)) || camelID.MatchString(name)
}

// key reduces a column's name to its letters and digits, and splits off its unit.
func key(name string) (letters, suffix string) {
	letters = cell.Fold(name)
	if m := unit.FindStringSubmatch(letters); m != nil {
		letters, suffix = m[1], m[2]+m[3]
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -./@#", r) {
			return -1
		}
		return r
	}, letters), suffix
}

// Mapping is what the user said of columns.
type Mapping struct {
	columns map[string][]string // by field
	used    map[string]bool
}

// ParseMapping reads pairs of FIELD=COLUMN, parted by commas.
func ParseMapping(text string) (*Mapping, error) {
	m := &Mapping{columns: map[string][]string{}, used: map[string]bool{}}
	var pairs []string
	for part := range strings.SplitSeq(text, ",") {
		if len(pairs) > 0 && !strings.Contains(part, "=") {
			pairs[len(pairs)-1] += "," + part // a comma within a name
		} else if strings.TrimSpace(part) != "" {
			pairs = append(pairs, part)
		}
	}
	for _, pair := range pairs {
		left, right, _ := strings.Cut(pair, "=")
		field, column := cell.Fold(left), strings.TrimSpace(right)
		if !slices.Contains(fields, field) && slices.Contains(fields, cell.Fold(right)) {
			field, column = cell.Fold(right), strings.TrimSpace(left)
		}
		switch {
		case !slices.Contains(fields, field) || column == "":
			return nil, fault.Errorf("--map is %q; write FIELD=COLUMN, where FIELD is one of %s%s", pair, strings.Join(fields, ", "), fault.Suggest(field, fields))
		case m.columns[field] != nil && field != "value":
			return nil, fault.Errorf("--map gives %s twice; keep one", field)
		}
		m.columns[field] = append(m.columns[field], column)
	}
	return m, nil
}

// Empty reports whether the user said nothing.
func (m *Mapping) Empty() bool { return len(m.columns) == 0 }

// Unused returns the pairs that no table had a column for.
func (m *Mapping) Unused() (pairs []string) {
	for _, field := range fields {
		for _, column := range m.columns[field] {
			if pair := field + "=" + column; !m.used[pair] {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// Expects reports whether a name is likely to be a column's, which helps to find a header.
func (m *Mapping) Expects(name string) bool {
	letters, _ := key(name)
	for _, field := range fields {
		if slices.Contains(usual[field], letters) || slices.ContainsFunc(m.columns[field], func(c string) bool { return cell.Fold(c) == cell.Fold(name) }) {
			return true
		}
	}
	return false
}
