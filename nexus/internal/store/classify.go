package store

import (
	"regexp"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

var labelPattern = regexp.MustCompile(`^[\pL\pN_.:/-]{1,64}$`)

func checkLabel(label string) error {
	if !labelPattern.MatchString(label) {
		return kiperr.New(kiperr.ConstraintViolation, "%.80q cannot be a classification", label).WithHint(`use a short word, such as "private"`)
	}
	return nil
}

// Classify sets an element's classification, or with "" removes it. Whatever
// is made of the element or derived from it follows at commit.
func (tx *Tx) Classify(id ID, label string) error {
	e, err := tx.permitted(id, PermitManagePolicy)
	if err != nil {
		return err
	}
	if label != "" {
		if err := checkLabel(label); err != nil {
			return err
		}
	}
	old := e.Governance.Classification
	err = tx.rewrite(e, OpClassify, func(e *Element) { e.Governance.Classification = label })
	if err != nil || old == "" || old == label {
		return err
	}
	// Take the old label from every heir. Those that also have it from another
	// source get it back in inherit.
	for queue := []ID{id}; len(queue) > 0; queue = queue[1:] {
		heirs, err := tx.heirs(queue[0])
		if err != nil {
			return err
		}
		for _, heir := range heirs {
			if !slices.Contains(heir.Governance.Inherited, old) {
				continue
			}
			err := tx.rewrite(heir, OpClassify, func(e *Element) { e.Governance.Inherited = withMember(e.Governance.Inherited, old, false) })
			if err != nil {
				return err
			}
			queue = append(queue, heir.ID)
		}
	}
	return nil
}

// heirs lists the elements, hidden or not, that inherit directly from id.
func (tx *Tx) heirs(id ID) ([]*Element, error) {
	v := tx.unrestricted()
	heirs, err := v.children(id)
	if err != nil {
		return nil, err
	}
	referrers, err := v.Referrers(id)
	for _, e := range referrers {
		if slices.Contains(e.parts(), id) {
			heirs = append(heirs, e)
		}
	}
	return heirs, err
}

// inherit passes classifications down from and to the changed elements, so that
// nothing visible is made of, or derived from, anything hidden.
func (tx *Tx) inherit() error {
	if len(tx.changes) == 0 {
		return nil
	}
	v := tx.unrestricted()
	if some, err := tx.conn.row("SELECT 1 FROM elements WHERE space = ? AND labels IS NOT NULL LIMIT 1", []any{tx.space}, new(int)); !some {
		return err
	}
	var queue []ID
	for _, c := range tx.changes {
		queue = append(queue, c.ID)
	}
	passed := map[ID]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		e, err := v.peek(queue[0])
		if err != nil {
			return err
		}
		labels, err := v.sourceLabels(e)
		if err != nil {
			return err
		}
		grew := !slices.Equal(labels, e.Governance.Inherited)
		if grew {
			if err := tx.rewrite(e, OpClassify, func(e *Element) { e.Governance.Inherited = labels }); err != nil {
				return err
			}
		}
		if !grew && (passed[e.ID] || len(e.labels()) == 0) {
			continue
		}
		passed[e.ID] = true
		heirs, err := tx.heirs(e.ID)
		if err != nil {
			return err
		}
		for _, heir := range heirs {
			queue = append(queue, heir.ID)
		}
	}
	return nil
}

// sourceLabels is what e should inherit. It keeps what e has, since cutting a
// link does not take back what was derived through it.
func (v *View) sourceLabels(e *Element) ([]string, error) {
	parents, err := v.parents(e)
	if err != nil {
		return nil, err
	}
	labels := slices.Clone(e.Governance.Inherited)
	for _, id := range append(parents, e.parts()...) {
		source, err := v.peek(id)
		if err != nil {
			return nil, err
		}
		labels = append(labels, source.labels()...)
	}
	slices.Sort(labels)
	return slices.Compact(labels), nil
}
