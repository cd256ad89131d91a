package models

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/models/minilm"
	"github.com/orrery/orrery/internal/testenv"
)

var awkward = []string{
	"", " \t\r\n", "hi", "Hello, World!! It's 3.14 o'clock... $5+tax <b>a_b</b>",
	"Café naïve Ångström ÉCOLE façade, cafe\u0301, İstanbul, Straße, ΟΔΥΣΣΕΥΣ, Ёлка, Tiếng Việt",
	"我爱北京天安门。東京タワーがパリに負けない ｶﾀｶﾅ", "안녕하세요, 세계! 값", "नमस्ते दुनिया مرحبًا שָׁלוֹם สวัสดี",
	"great 😀😀 job👍🏽 👨‍👩‍👧 🇳🇴 ❤️ ♥ 1️⃣",
	"zero\u200bwidth soft\u00adhyphen no\u00a0break\u202fAM nul\x00l \ufeffmark \ufffd a\u0085b\u2028c\vd",
	"ﬁne ＦＵＬＬ ½ x² ™ “quoted” — ‘dash’…", "a [SEP] b[MASK]c [sep] [[CLS]] [UNK ##ing",
	strings.Repeat("a", 100), strings.Repeat("é", 101), "a" + strings.Repeat("\u0301\u0323", 40) + "b",
}

// reference asks Hugging Face's own libraries.
func reference[T any](t *testing.T, what, model string, texts []string) [][]T {
	t.Helper()
	input, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testenv.Python(t), "testdata/reference.py", what, model)
	cmd.Env = append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_UPDATE_CHECK=1")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var answer [][]T
	if err := json.Unmarshal(output, &answer); err != nil || len(answer) != len(texts) {
		t.Fatalf("%d answers for %d texts: %v", len(answer), len(texts), err)
	}
	return answer
}

// locomo returns every turn of the six conversations.
func locomo(t *testing.T) []string {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "locomo/locomo6.json"))
	if err != nil {
		t.Fatal(err)
	}
	var samples []struct{ Conversation map[string]json.RawMessage }
	if err := json.Unmarshal(data, &samples); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, sample := range samples {
		for _, key := range slices.Sorted(maps.Keys(sample.Conversation)) {
			var turns []struct{ Text string }
			if json.Unmarshal(sample.Conversation[key], &turns) == nil { // the rest are names and dates
				for _, turn := range turns {
					texts = append(texts, turn.Text)
				}
			}
		}
	}
	if len(texts) != 3435 {
		t.Fatalf("read %d turns, want 3435", len(texts))
	}
	return texts
}

// sample takes n texts, evenly spread.
func sample[T any](texts []T, n int) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = texts[i*len(texts)/n]
	}
	return out
}

func TestTokensEqualHuggingFaces(t *testing.T) {
	texts := slices.Concat(awkward, locomo(t))
	// Every character, inside a word; the planes above the first two are mostly empty or ideographs.
	for r := range rune(testenv.Size(0x20000, utf8.MaxRune+1)) {
		if utf8.ValidRune(r) {
			texts = append(texts, "a"+string(r)+"b")
		}
	}
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(strings.Join(awkward[:12], ""))
	for range 2000 {
		text := make([]rune, random.IntN(12))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		texts = append(texts, string(text))
	}
	want := reference[int32](t, "ids", "all-MiniLM-L6-v2", texts)
	tokenizer, err := minilm.Tokenizer(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	wrong := 0
	for i, text := range texts {
		if got := tokenizer.Encode(text); !slices.Equal(got, want[i]) {
			if wrong++; wrong <= 20 {
				t.Errorf("%+q: got %v, want %v", text, got, want[i])
			}
		}
	}
	if wrong > 0 {
		t.Errorf("%d of %d texts differ", wrong, len(texts))
	}
}

func TestVectorsAgreeWithSentenceTransformers(t *testing.T) {
	texts := slices.Concat(awkward, sample(locomo(t), testenv.Size(20, 1000)),
		[]string{strings.Repeat("rain ", 200) + "violin", strings.Repeat("rain ", 253) + "violin"})
	want := reference[float32](t, "vectors", "all-MiniLM-L6-v2", texts)
	worst := 0.0
	for i, vector := range embed(t, open(t, MiniLM, Options{NoCache: true}), texts...) {
		gap := 0.0
		for d := range vector {
			gap = max(gap, math.Abs(float64(vector[d]-want[i][d])))
		}
		if !(gap <= 1e-4) {
			t.Errorf("%q is off by %g", texts[i], gap)
		}
		worst = max(worst, gap)
	}
	t.Logf("largest difference over %d texts: %.2g", len(texts), worst)
}

func TestMultilingualVectorsAgreeWithSentenceTransformers(t *testing.T) {
	texts := slices.Concat(awkward[:12], sample(locomo(t), 40), []string{
		"Ich wohne seit März in Köln.", "J’habite à Besançon, près de l’église.", "Я живу в Казани.", "أسكن في عمّان", "私は大阪に住んでいます。", "Tôi sống ở Huế.",
	})
	want := reference[float32](t, "vectors", "paraphrase-multilingual-MiniLM-L12-v2", texts)
	e := open(t, Multilingual, Options{NoCache: true})
	for i, vector := range embed(t, e, texts...) {
		if cosine := dot(vector, want[i]) / math.Sqrt(dot(want[i], want[i])); !(cosine >= 0.99999) {
			t.Errorf("%+q has the cosine %g", texts[i], cosine)
		}
	}
	if long := embed(t, e, strings.Repeat("私は大阪に住んでいます。", 100), "I live in Osaka.", "I own a canoe."); !(dot(long[0], long[1]) > dot(long[0], long[2])+0.2) {
		t.Error("a long text without spaces has lost its meaning")
	}
}
