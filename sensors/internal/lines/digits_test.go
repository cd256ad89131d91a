package lines

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

func TestTimesAndNumbersAreWrittenAsTheStandardLibraryWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		at := time.Unix(0, int64(random.Uint64())).Truncate(time.Duration(math.Pow10(random.IntN(11))))
		if got, want := string(appendTime(nil, at)), at.UTC().Format(time.RFC3339Nano); got != want {
			t.Fatalf("%s, not %s", got, want)
		}
		short := float64(random.Int64N(int64(math.Pow10(1+random.IntN(16))))) / math.Pow10(random.IntN(7))
		for _, v := range []float64{short, -short, math.Nextafter(short+1, 0)} {
			if got, want := string(appendNumber(nil, v)), strconv.FormatFloat(v, 'f', -1, 64); got != want {
				t.Fatalf("%s, not %s", got, want)
			}
		}
	}
}
