package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
)

var (
	// personName matches the name, as Key spells it, of a column that says whose row it is.
	//nolint:misspell // other languages
	personName = regexp.MustCompile(`^(participant|subject|subj|patient|person|user|respondent|client|individual|student|child|animal|connection|` +
		`proband|teilnehmer|deelnemer|participante|vp|pp|ppt)(id|no|nr|num|number|code|name)?$|^(pid|ppid|uid|alias|who|nickname|email|prolificpid|workerid)$`)
	// labelName matches the name of a column that may do so, or may label each row.
	labelName = regexp.MustCompile(`^(id|name|code)$`)
	// pseudonym matches the labels that studies give to people: p01, S-12, anon_007.
	pseudonym = regexp.MustCompile(`^\pL{1,12}[-_ ]?\d{2,}$`)
	// stageName matches the name of a column whose words change in the course of one person's series.
	stageName = regexp.MustCompile(`phase|period|stage|condition|treatment|medication|dose|wave|session|block|season|month|week|day|zone|status|state|mode|activity|location|place|weather|event|label|note|comment`)
)

// IsPerson reports whether a column is named for the person whom a row is about.
func (p *Survey) IsPerson(column int) bool { return personName.MatchString(p.Letters[column]) }

// Values returns the different values in a whole column, and the number of stretches of
// rows that they come in.
func (p *Survey) Values(column int) (values []string, stretches, rows int, err error) {
	const most = 10_000
	seen, last := map[string]bool{}, ""
	err = p.Table.Scan(p.only(column), func(_ int, cells []string) error {
		text := strings.TrimSpace(cells[column])
		if cell.Missing(text) || cell.IsTotal(text) {
			return nil
		}
		if rows++; text != last {
			last = strings.Clone(text)
			if stretches++; !seen[last] {
				seen[last], values = true, append(values, last)
			}
		}
		if len(values) == most {
			return table.Stop
		}
		return nil
	})
	return values, stretches, rows, err
}

// CheckPeople refuses a table that holds several people's rows. It looks at the columns that are not Taken.
func (p *Survey) CheckPeople() error {
	for column, name := range p.Table.Names {
		named, label := p.IsPerson(column), labelName.MatchString(p.Letters[column])
		c := &p.Profiles[column]
		// Under any other name, words that come in long blocks may be people who took part in turn.
		words := c.repeats && c.Numbers+c.dates+c.clocks == 0 && !stageName.MatchString(p.Letters[column])
		coded := pseudonym.MatchString(c.First)
		if p.Taken[column] || p.Table.Version != "" || !named && !label && !coded && !words {
			continue
		}
		values, stretches, rows, err := p.Values(column)
		if err != nil {
			return err
		}
		repeated := 2*len(values) <= rows
		inTurn := stretches == len(values) && (coded && repeated || 5*len(values) <= rows)
		if len(values) > 1 && (named || label && repeated || inTurn) {
			return p.Table.Fault(0, "the table holds %d series, told apart by column %q; choose one, as in --where %q, or give --pool to read them as one",
				len(values), name, name+"="+values[0])
		}
	}
	return nil
}

// Where narrows a table to the rows for which a condition COLUMN=VALUE holds.
func Where(t *table.Table, condition string, listener Listener) error {
	name, want, ok := strings.Cut(condition, "=")
	if !ok || name == "" {
		return fault.Errorf("--where %q is not of the form COLUMN=VALUE", condition)
	}
	column, err := t.Find(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	want = strings.TrimSpace(want)
	folded := cell.Fold(want)
	number, isNumber := cell.Number(want, '.')
	var exact, near []bool
	var values []string
	wanted := make([]bool, len(t.Names))
	wanted[column] = true
	if err := t.Scan(wanted, func(_ int, cells []string) error {
		text := strings.TrimSpace(cells[column])
		v, ok := cell.Number(text, '.')
		exact, near = append(exact, text == want), append(near, cell.Fold(text) == folded || isNumber && ok && v == number)
		if len(values) < 30 && !slices.Contains(values, text) {
			values = append(values, strings.Clone(text))
		}
		return nil
	}); err != nil {
		return err
	}
	// An exact match wins, so that groups "a" and "A", or "1.1" and "1.10", stay apart.
	if slices.Contains(exact, true) {
		near = exact
	}
	kept := t.Keep(near)
	if kept == 0 {
		return t.Fault(0, "no row has %s = %q; the values are %s%s", t.Names[column], want, table.List(values), fault.Suggest(want, values))
	}
	listener.Notice(0, "rows with %s = %s: %d of %d", t.Names[column], want, kept, len(near))
	return nil
}
