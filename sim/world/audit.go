package world

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
)

// auditKeep remembers the state that the last approved proposal left.
func (r *Runtime[S]) auditKeep() {
	if r.options.Audit {
		r.audited = r.domain.Encode(r.audited[:0], r.state)
	}
}

func (r *Runtime[S]) tampered() bool {
	return !bytes.Equal(r.audited, r.domain.Encode(nil, r.state))
}

func (r *Runtime[S]) auditUnchanged() {
	if r.options.Audit && r.tampered() {
		r.halt(errors.New("the state changed outside an approved proposal (INV-M2)"))
	}
}

func (r *Runtime[S]) auditAfterMind() {
	if r.options.Audit && r.tampered() {
		r.halt(errors.New("the mind changed the state (INV-M1)"))
	}
}

// auditPure runs a reducer again, and expects the same draft and no other trace.
func (r *Runtime[S]) auditPure(a *Action[S], input []byte, first *Draft[S]) error {
	if !r.options.Audit {
		return nil
	}
	again := &Draft[S]{State: *r.state, patches: []Patch[S]{}, effects: []Effect{}}
	switch err := a.Reduce(again, input); {
	case r.tampered():
		return fmt.Errorf("the reducer of %s changed a collection without a patch (INV-B3)", a.Name)
	case err != nil,
		!bytes.Equal(r.domain.Encode(nil, &first.State), r.domain.Encode(nil, &again.State)),
		!reflect.DeepEqual(append([]Patch[S]{}, first.patches...), again.patches),
		!reflect.DeepEqual(append([]Effect{}, first.effects...), again.effects):
		return fmt.Errorf("the reducer of %s gave two results for one input (INV-B3)", a.Name)
	}
	return nil
}
