package reports

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/trace"
)

const (
	maxDots   = 1500 // of each field
	maxLabels = 8    // of each field
)

// points is what the page keeps of the points table.
type points struct {
	beliefs, memories field
	recalled          map[pointID]point
}

type field struct {
	sample[point]
	salient []point // the most recalled, best first
}

type point struct {
	number, tick, accesses int64
	mass                   float64
	text                   string
	at                     [dims]float64
}

func readPoints(path string, wanted map[pointID]bool) (*points, error) {
	p := &points{recalled: map[pointID]point{}}
	p.beliefs.limit, p.memories.limit = maxDots, maxDots
	columns := trace.Selection{Ints: []string{"point", "tick", "accesses", "layer"}, Texts: []string{"field", "text"}, Floats: []string{"mass", "weight"}}
	for d := range dims {
		columns.Floats = append(columns.Floats, "x"+strconv.Itoa(d))
	}
	return p, scanRows(path, columns, func(b *trace.Block, r int) {
		pt := point{number: b.Ints[0][r], tick: b.Ints[1][r], accesses: b.Ints[2][r], mass: b.Floats[0][r], text: shown(b.Texts[1][r])}
		for d := range dims {
			pt.at[d] = b.Floats[2+d][r]
		}
		id, f := pointID{b.Texts[0][r], pt.number}, &p.memories
		if id.field == "belief" {
			f = &p.beliefs
		}
		if wanted[id] {
			p.recalled[id] = pt
		}
		if f == &p.beliefs && b.Floats[1][r] == 0 {
			return // it has been archived or replaced
		}
		f.offer(func() point { return pt })
		if centroid := b.Ints[3][r] == 2; !centroid && b.Texts[1][r] != "" {
			f.rank(pt)
		}
	})
}

func (f *field) rank(p point) {
	i := len(f.salient)
	for i > 0 && cmp.Or(cmp.Compare(p.accesses, f.salient[i-1].accesses), cmp.Compare(p.mass, f.salient[i-1].mass)) > 0 {
		i--
	}
	if i < maxLabels {
		f.salient = slices.Insert(f.salient[:min(len(f.salient), maxLabels-1)], i, p)
	}
}
