package bench

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/fault"
)

const (
	defaultEmbedTexts = 1000
	mostEmbedTexts    = 1_000_000
)

func embedTexts(opts EmbedOptions) ([]string, error) {
	if opts.N < 0 || opts.N > mostEmbedTexts {
		return nil, fault.Errorf("--n is %d; give 1 to %d", opts.N, mostEmbedTexts)
	}
	if opts.File == "" {
		return madeUpChat(cmp.Or(opts.N, defaultEmbedTexts)), nil
	}
	data, err := os.ReadFile(opts.File)
	if err != nil {
		return nil, fault.Errorf("--texts: %w", err)
	}
	var texts []string
	// Orrery embeds a repeated text once, which would flatter it here.
	seen := map[string]bool{"": true}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fault.At(opts.File, i+1, 0, "this is not UTF-8 text; save the file as UTF-8")
		}
		if line = strings.TrimSpace(line); !seen[line] && (opts.N == 0 || len(texts) < opts.N) {
			seen[line], texts = true, append(texts, line)
		}
	}
	if len(texts) == 0 {
		return nil, fault.At(opts.File, 0, 0, "it holds no text; put one on each line")
	}
	return texts, nil
}

// madeUpChat returns distinct messages whose lengths are spread like those of
// real turns. What they say makes no difference to the time.
func madeUpChat(n int) []string {
	words := strings.Fields(`I you we it the a my your this that and but so with about after before really
		went saw made found love miss think hope garden kayak violin sister weekend painting project trip
		yesterday tomorrow lovely tired new old, okay. thanks! why? calibrating café`)
	random := rand.New(rand.NewPCG(1, 1))
	var texts []string
	for seen := map[string]bool{}; len(texts) < n; {
		message := make([]string, 3+random.IntN(12)+random.IntN(1+random.IntN(70)))
		for i := range message {
			message[i] = words[random.IntN(len(words))]
		}
		if text := strings.Join(message, " "); !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	return texts
}
