package gravity

import (
	"cmp"
	"time"

	"github.com/orrery/orrery/kernels"
)

// native is one of Orrery's backends as a contender.
type native struct {
	*workload
	op   op
	opts kernels.Options
}

// run times the calls for some queries, and runs after, if any, behind each.
func (c native) run(first, count int, after func()) (time.Duration, error) {
	if _, err := c.use(c.op, c.opts); err != nil {
		return 0, err
	}
	if c.op.on == onPoints && c.opts.Backend.GPU() {
		if err := c.points.Read(); err != nil { // sends the points, before the clock starts
			return 0, err
		}
	}
	var err error
	start := time.Now()
	for done := 0; done < count && err == nil; done += c.op.perCall {
		if err = c.call(c.op, first+done, min(c.op.perCall, count-done)); after != nil {
			after()
		}
	}
	took := time.Since(start)
	return took, cmp.Or(err, c.churn.undo(c.index))
}

func (c native) time(first, count int) (time.Duration, error) { return c.run(first, count, nil) }

func (c native) answer() (got answers, took time.Duration, err error) {
	checked := c.checkedFor(c.op)
	took, err = c.run(0, max(checked, c.op.perCall), func() {
		if c.op.sums() {
			got.sums = append(got.sums, c.sums...)
		} else if c.op != opRead {
			got.hits = append(got.hits, c.hits...)
		}
	})
	got.hits = got.hits[:min(len(got.hits), checked*c.k)]
	return got, took, err
}
