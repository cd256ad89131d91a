package sight

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/models/detr"
)

// A Detector finds objects that score at least least, best first.
type Detector func(picture *image.RGBA, least float64) ([]detr.Object, error)

// The shortest times from one look to the next.
const (
	whenAlert   = 350 * time.Millisecond // something new has moved, or a count is in doubt
	whenWeary   = 900 * time.Millisecond // it has moved for long and come to nothing: a screen, a fan, a tree
	whenSettled = 4 * time.Second        // only those already counted have moved
	wearyAfter  = 8                      // looks
)

// Motion with no person in it is told once it has lasted, and then not again for a while.
const (
	lastingMotion = 2 * time.Second
	motionRest    = 2 * time.Minute
)

// Local is the eye that needs no server: a detector, and the picture's motion and light.
type Local struct {
	detect   Detector
	presence presence

	looked    bool
	last      Sketch // of the last look
	lastAt    time.Duration
	fruitless int // looks in a row that brought no news

	lit       Sketch // as when the light was last told
	moving    bool
	movingAt  time.Duration // since when
	quietTill time.Duration
}

// NewLocal returns an eye that has seen nothing yet.
func NewLocal(detect Detector) *Local { return &Local{detect: detect} }

// Wants implements Eye.
func (e *Local) Wants(f *Frame) bool {
	waited := f.At - e.lastAt
	switch {
	case !e.looked:
		return true
	case waited < whenAlert, f.Sketch.dark() && e.lit.dark():
		return false
	case e.presence.doubt != 0, f.Sketch.dark() != e.lit.dark(), f.Sketch.relit(&e.lit) != 0:
		return true
	}
	moved, boxes := f.Sketch.since(&e.last), e.presence.boxes()
	all := moved.within(whole)
	gone := slices.ContainsFunc(boxes, func(b Box) bool { return moved.share(b) > 0.3 })
	switch {
	case all < leastMotion:
		if waited > time.Second {
			e.fruitless, e.moving = 0, false
		}
		return false
	case !gone && all-moved.within(boxes...) < 2*leastMotion && len(boxes) > 0:
		return waited >= whenSettled
	}
	return e.fruitless < wearyAfter || waited >= whenWeary
}

// See implements Eye.
func (e *Local) See(_ context.Context, f *Frame) (Sighting, error) {
	var objects []detr.Object
	if !f.Sketch.dark() {
		var err error
		if objects, err = e.detect(forDetector(f.Picture, f.Sketch.light()), likely); err != nil {
			return Sighting{}, err
		}
	}
	var news []string
	if e.looked {
		news = e.changes(f, objects)
	} else {
		e.presence.observe(objects, f.Sketch, nil, f.At)
		news, e.lit = []string{overview(objects, &f.Sketch)}, f.Sketch
	}
	if e.fruitless++; len(news) > 0 || f.At-e.lastAt >= whenSettled {
		e.fruitless = 0
	}
	e.looked, e.last, e.lastAt = true, f.Sketch, f.At

	sighting := Sighting{Scene: strings.Join(news, " "), People: len(e.presence.figures)}
	if boxes := e.presence.boxes(); len(boxes) > 0 {
		sighting.Subject = &boxes[0]
	}
	return sighting, nil
}

func (e *Local) changes(f *Frame, objects []detr.Object) (news []string) {
	if f.Sketch.dark() {
		// Nobody can be seen to come or go, so the count stands.
		e.lit, e.presence.doubt = f.Sketch, 0
		return []string{"It has gone too dark to see."}
	}
	if way := f.Sketch.relit(&e.lit); way != 0 || e.lit.dark() {
		e.lit, e.moving = f.Sketch, false
		news = append(news, relighting(way))
	}
	moved, before := f.Sketch.since(&e.last), e.presence.boxes()
	e.presence.observe(objects, f.Sketch, &moved, f.At)
	if after := e.presence.boxes(); len(after) != len(before) {
		news = append(news, comingOrGoing(before, after))
	}

	switch {
	case len(before) > 0 || len(people(objects, likely)) > 0 || moved.within(whole) < 2*leastMotion:
		e.moving = false
	case !e.moving:
		e.moving, e.movingAt = true, f.At
	case f.At-e.movingAt >= lastingMotion:
		if f.At >= e.quietTill {
			news = append(news, movement(objects, &moved))
		}
		e.quietTill = f.At + motionRest
	}
	return news
}

// Describe implements Eye.
func (e *Local) Describe(_ context.Context, picture *image.YCbCr, focus string) (string, error) {
	sketch := SketchOf(picture)
	if sketch.dark() {
		return overview(nil, &sketch), nil
	}
	objects, err := e.detect(forDetector(picture, sketch.light()), likely)
	if err != nil {
		return "", err
	}
	return overview(objects, &sketch) + attend(objects, focus), nil
}
