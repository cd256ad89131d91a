package store

import (
	"database/sql"
	"errors"
)

// FormationChannel is the origin of what Formation writes.
const FormationChannel = "memory"

// shows reports whether the principal may see an element that has some labels today.
//
// A Proposition, and a person or thing that a message brought in, carry no label of that message, since any
// other may name them too. But they tell what it said, so they are hidden while all that names them is hidden.
func (v *View) shows(e *Element, labels string) (bool, error) {
	if v.seesAll || !v.sees(labels) {
		return v.seesAll, nil
	}
	introduced := e.Kind() == Concept && len(e.Links) == 0 && e.ID != v.Self() && (e.Origin.Channel == FormationChannel || e.Origin.ImportID != "")
	if !v.labelled || !introduced && e.Kind() != Proposition {
		return true, nil
	}
	shown, known := v.named[e.ID]
	if known {
		return shown, nil
	}
	v.named[e.ID] = false // Propositions can be each other's subjects
	shown, err := v.namedInSight(e.ID)
	v.named[e.ID] = shown
	return shown, err
}

var errInSight = errors.New("a visible referrer has been found")

// namedInSight reports whether something visible refers to an element, or nothing at all does.
func (v *View) namedInSight(id ID) (bool, error) {
	const query = `SELECT e.id, e.labels FROM ` + fromMentions + ` AND m.target = ?3
		UNION ALL SELECT id, labels FROM elements WHERE tail = ?3 AND space = ?1 AND created <= ?2
		UNION ALL SELECT id, labels FROM elements WHERE head = ?3 AND space = ?1 AND created <= ?2`
	var propositions []ID
	referred := false
	err := v.Query(query, func(rows *sql.Rows) error {
		var referrer ID
		var labels sql.NullString
		if err := rows.Scan((*int64)(&referrer), &labels); err != nil {
			return err
		}
		switch referred = true; {
		case !v.sees(labels.String):
		case referrer.Kind() == Proposition:
			propositions = append(propositions, referrer)
		default:
			return errInSight
		}
		return nil
	}, v.space, v.horizon(), int64(id))
	if errors.Is(err, errInSight) {
		return true, nil
	}
	for i := 0; i < len(propositions) && err == nil; i++ {
		var visible bool
		if visible, err = v.Visible(propositions[i]); visible {
			return true, nil
		}
	}
	return !referred, err
}

// name brings into sight the Concept with a type and key, if it is hidden only for want of a visible referrer. The caller is about to give it one.
func (tx *Tx) name(conceptType, key string) error {
	if tx.seesAll {
		return nil
	}
	found, err := tx.unrestricted().Find(Filter{Type: conceptType, Key: key, States: keyHolders, Limit: 1})
	for _, e := range found {
		tx.named[e.ID] = true
	}
	return err
}
