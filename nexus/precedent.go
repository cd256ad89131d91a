package nexus

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/question"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Precedents is the part of a briefing that tells how a goal was pursued before:
// similar Experiences and Skills. A Skill's Key is that of the latest Experience behind it.
func (n *Nexus) Precedents(ctx context.Context, q Query) (Answer, error) {
	q.Text = strings.ToValidUTF8(q.Text[:min(len(q.Text), maxQuestion)], "")
	return n.read(ctx, q, func(r *recall) error {
		r.question = question.Parse(q.Text, r.From, r.Time)
		if err := n.embedQuery(r); err != nil {
			return err
		}
		if err := r.experiences(); err != nil {
			return err
		}
		return r.learned("Skill")
	})
}

// compiledFrom names in item the observation of the latest Experience behind a Skill.
func (r *recall) compiledFrom(item *Item, skill *store.Element) error {
	for _, id := range slices.Backward(skill.Linked("compiled_from")) {
		experience, err := r.v.Get(id)
		if err != nil {
			return err
		}
		return r.sourceAmong(item, experience.Linked("derived_from"))
	}
	return nil
}

// SkillOrigin returns the key of the latest Experience behind a Skill, or "" if it was not compiled.
func (n *Nexus) SkillOrigin(ctx context.Context, skill string) (key string, err error) {
	err = n.session.Read(ctx, func(v *store.View) error {
		e, err := resolve(v, skill)
		if err != nil {
			return err
		}
		var item Item
		err = (&recall{v: v, intakes: map[store.ID]intakeRow{}}).compiledFrom(&item, e)
		key = item.Key
		return err
	})
	return key, err
}

// ProposeWorkflow makes an unproven Skill of the actions that some Experiences
// share, each named by its observation's key, the latest last. It returns the
// Skill's id, or "" if one has those actions already, and the commit.
func (n *Nexus) ProposeWorkflow(ctx context.Context, now time.Time, keys []string) (skill string, seq int64, err error) {
	var experiences []string
	err = n.session.Read(ctx, func(v *store.View) error {
		for _, key := range keys {
			rows, err := intakeRows(v, "key = ? AND digest IS NOT NULL", key)
			if err != nil {
				return err
			}
			if rows != nil && rows[0].Experience != 0 {
				experiences = append(experiences, rows[0].Experience.String())
			}
		}
		return nil
	})
	if err != nil {
		return "", 0, err
	}
	return n.keeper().ProposeWorkflow(ctx, now, experiences)
}
