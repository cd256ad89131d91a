package crash

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

const hidden = "[masked]"

var (
	secretName = regexp.MustCompile(`(?i)key|token|secret|passw|credential`)
	// In each, the first group is kept and the rest is hidden.
	secretShapes = []*regexp.Regexp{
		regexp.MustCompile(`(://)[^/\s]+(@)`),
		regexp.MustCompile(`(?i)(\bbearer\s+)[\w.~+/=-]+()`),
		regexp.MustCompile(`(?i)((?:key|token|secret|passw(?:or)?d|pwd)"?\s*[=:]\s*"?)[^\s&"']+()`),
		regexp.MustCompile(`(\b)(?:sk-[\w-]{16,}|AIza[\w-]{30,})()`),
		regexp.MustCompile(`(\b|bot)\d{6,}:[\w-]{30,}()`),
	}
)

// Mask hides the given secrets, the values of environment variables whose names
// suggest one, and whatever has the shape of a key or password.
func Mask(text string, secrets ...string) string {
	secrets = slices.Clone(secrets)
	for _, variable := range os.Environ() {
		// A short value, such as the 1 of a switch, would hide much else.
		if name, value, _ := strings.Cut(variable, "="); secretName.MatchString(name) && len(value) >= 6 {
			secrets = append(secrets, value)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, hidden, url.QueryEscape(secret), hidden).Replace(text)
		}
	}
	for _, shape := range secretShapes {
		text = shape.ReplaceAllString(text, "${1}"+hidden+"${2}")
	}
	return text
}
