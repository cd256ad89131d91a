package sight

import (
	"slices"
	"time"

	"github.com/orrery/orrery/internal/models/detr"
)

// It takes more to believe in a new person than to go on believing in one.
const (
	certain = 0.97 // a single look will do, if it is where something moved
	sure    = 0.9
	likely  = 0.5
)

// How long a new count must hold. People pass behind things, and behind each other.
const (
	toArrive  = 200 * time.Millisecond
	toWalkOut = 200 * time.Millisecond // last seen at the side of the picture
	toLeave   = 700 * time.Millisecond
	toRecount = time.Second
)

// A figure is a person, as last found.
type figure struct {
	box    Box
	sketch *Sketch
}

// presence counts the people in view, steadily, from detections that flicker.
type presence struct {
	figures []figure

	doubt int           // 1 while looks find more than are counted, -1 while fewer
	since time.Duration // when the doubt began
}

func (p *presence) boxes() (boxes []Box) {
	for _, f := range p.figures {
		boxes = append(boxes, f.box)
	}
	return boxes
}

// people returns the people among objects, best first, without the second boxes that a detector puts on one body.
func people(objects []detr.Object, least float64) (found []detr.Object) {
	for _, o := range objects {
		twin := func(kept detr.Object) bool {
			shared := area(common(kept.Box, o.Box))
			return shared > 0.6*(area(kept.Box)+area(o.Box)-shared) || o.Score < certain && overlap(kept.Box, o.Box) > 0.8
		}
		if o.Label == "person" && o.Score >= least && !slices.ContainsFunc(found, twin) {
			found = append(found, o)
		}
	}
	return found
}

// observe takes in a look. Moved is what changed since the last one, and nil for the first.
func (p *presence) observe(objects []detr.Object, sketch Sketch, moved *motion, at time.Duration) {
	found, counted := people(objects, likely), len(p.figures)
	var figures []figure
	for i, o := range found {
		if o.Score >= sure || i < counted || i == 0 && p.doubt > 0 {
			figures = append(figures, figure{o.Box, &sketch})
		}
	}
	// Whoever the detector has missed is still there, if their part of the picture is as it was.
	for _, f := range p.figures {
		change := sketch.since(f.sketch)
		refound := slices.ContainsFunc(figures, func(g figure) bool { return overlap(f.box, g.box) > 0.5 })
		if len(figures) < counted && !refound && change.share(f.box) < 0.12 {
			figures = append(figures, f)
		}
	}

	doubt, wait := 1, toRecount
	switch {
	case len(figures) == counted, moved == nil:
		doubt, wait = 0, 0
	case counted == 0 && found[0].Score >= certain && moved.share(found[0].Box) > 0.1:
		wait = 0
	case counted == 0:
		wait = toArrive
	case len(figures) == 0 && atSide(p.figures[0].box):
		doubt, wait = -1, toWalkOut
	case len(figures) == 0:
		doubt, wait = -1, toLeave
	case len(figures) < counted:
		doubt = -1
	}
	if doubt != p.doubt {
		p.doubt, p.since = doubt, at
	}
	if at-p.since >= wait {
		p.figures, p.doubt = figures, 0
	}
}

func atSide(b Box) bool { return b.Right < 0.3 && b.Left < 0.04 || b.Left > 0.7 && b.Right > 0.96 }
