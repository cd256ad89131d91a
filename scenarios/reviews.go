package scenarios

import (
	"strconv"
	"time"

	"github.com/orrery/orrery/sim"
)

// readReviews reads the decisions that the scenario makes in a reviewer's place.
func (s *Scenario) readReviews(n *node) error {
	return n.each(func(item *node) error {
		var review sim.Review
		if err := item.fields(map[string]func(*node) error{
			"word":    textInto(&review.Surface),
			"decide":  textInto(&review.Decision),
			"meaning": textInto(&review.Meaning),
			"after": func(n *node) (err error) {
				text := n.text
				if _, err := strconv.ParseFloat(text, 64); err == nil {
					text += "s"
				}
				if review.After, err = time.ParseDuration(text); err != nil || review.After < 0 {
					return n.errorf("after is a time such as 90s or 1.5h, not %q", n.text)
				}
				return nil
			},
		}); err != nil {
			return err
		}
		s.Reviews = append(s.Reviews, review)
		return review.Check()
	})
}
