package fault

import (
	"slices"
	"strings"
)

// OneOf returns an error unless a flag's value is empty or among those allowed.
func OneOf(flag, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return Errorf("%s is %q; give %s", flag, value, strings.Join(allowed, " or "))
}
