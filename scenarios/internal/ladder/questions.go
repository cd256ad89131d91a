package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	spelling "github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/input/table"
	"github.com/orrery/orrery/internal/trace/ablation"
)

// question is one of a user's.
type question struct {
	Text, From, Category string
	Answers              []string // any will do
	Evidence             []string // ids of the trace's events
}

var separators = strings.NewReplacer("-", " ", "_", " ")

var (
	questionKeys = []string{"question", "answer", "answers", "evidence", "from", "category"}
	listKeys     = []string{"answer", "answers", "evidence"}
)

// readQuestions takes a table of any format.
func (s *Study) readQuestions(p *Plan) error {
	if s.Scoring = p.Scoring; len(s.Scoring) == 0 {
		s.Scoring = []string{"f1"}
	}
	models := &s.Setup.Settings.Models
	switch {
	case p.Questions == "":
		return fault.Errorf("the task questions needs a file of them; add --questions FILE")
	case slices.Contains(s.Scoring, "judge") && !models.Main.Set() && !models.Auxiliary.Set():
		return fault.Errorf("a judge is a language model; set models.auxiliary.provider, .url and .name, or score by exact, f1 or evidence")
	}
	file, err := input.Open(p.Questions)
	if err != nil {
		return err
	}
	defer file.Close()
	ids, categories := map[string]bool{}, map[string]string{}
	for _, ev := range s.Events {
		ids[ev.ID] = true
	}
	add := func(fields map[string][]string) error {
		q, err := s.parseQuestion(fields, ids)
		spelled := separators.Replace(strings.ToLower(q.Category)) // a category keeps its first spelling
		categories[spelled] = cmp.Or(categories[spelled], q.Category)
		q.Category = categories[spelled]
		s.Questions = append(s.Questions, q)
		return err
	}
	err = eachRow(file, add)
	if err == nil && len(s.Questions) == 0 {
		err = fault.At(p.Questions, 0, 0, `there are no questions; write lines like {"question": "Where does Ila live?", "answer": "Oslo"}`)
	}
	return err
}

func eachRow(file *input.File, add func(fields map[string][]string) error) error {
	t, err := table.Open(file, table.Hints{
		Expected: func(name string) bool { return slices.Contains(questionKeys, strings.ToLower(name)) },
		Whole:    listKeys, Listed: true, Prose: true,
	})
	if err != nil || len(t.Names) == 0 {
		return err
	} else if t.Matching("question") == nil {
		_, err := t.Find("question")
		return err
	}
	columns := map[string][]int{}
	for i, name := range t.Names {
		columns[spelling.Fold(name)] = append(columns[spelling.Fold(name)], i)
	}
	err = t.Scan(nil, func(row int, cells []string) error {
		fields := map[string][]string{}
		for _, key := range questionKeys {
			for _, column := range columns[key] {
				if slices.Contains(listKeys, key) {
					fields[key] = append(fields[key], spelling.Items(cells[column])...)
				} else {
					fields[key] = append(fields[key], cells[column])
				}
			}
		}
		if err := add(fields); err != nil {
			return t.Fault(row, "%v", err)
		}
		return nil
	})
	if err == nil && t.Left.Cut > 0 {
		return t.Fault(t.Left.Cut, "the last row is cut short; complete it, or end it with a line break if it is whole")
	}
	return err
}

func (s *Study) parseQuestion(fields map[string][]string, ids map[string]bool) (question, error) {
	values := func(keys ...string) (all []string) {
		for _, key := range keys {
			for _, value := range fields[key] {
				if value = strings.TrimSpace(value); value != "" {
					all = append(all, value)
				}
			}
		}
		return all
	}
	one := func(key string) string { return strings.Join(values(key), " ") }
	q := question{Text: one("question"), From: cmp.Or(one("from"), "Visitor"), Category: cmp.Or(one("category"), questionsTask), Answers: values("answer", "answers")}
	for _, value := range values("evidence") {
		named := []string{value}
		if !ids[value] {
			named = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" ,;|", r) })
		}
		for _, id := range named {
			if !ids[id] && slices.Contains(s.Scoring, "evidence") {
				return q, fmt.Errorf("the evidence %q is the id of no event in the trace; mend it, or give that event an \"id\"", id)
			} else if !slices.Contains(q.Evidence, id) {
				q.Evidence = append(q.Evidence, id)
			}
		}
	}
	switch {
	case q.Text == "":
		return q, fmt.Errorf(`this has no "question"; the keys are %s`, strings.Join(questionKeys, ", "))
	case q.Category == ablation.AllTasks:
		return q, fmt.Errorf("the category %q stands for every question; name it otherwise", q.Category)
	case q.Evidence == nil && slices.Contains(s.Scoring, "evidence"):
		return q, fmt.Errorf(`this has no "evidence" to be scored on; list the ids of the events that answer it`)
	case q.Answers == nil && !slices.Equal(s.Scoring, []string{"evidence"}):
		return q, fmt.Errorf(`this has no "answer" to be scored on; add one, or score by evidence alone`)
	}
	return q, nil
}

func (q *question) expected() string {
	if q.Answers == nil {
		return strings.Join(q.Evidence, ", ")
	}
	return strings.Join(q.Answers, " | ")
}
