package freerecall

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wide() Model {
	m := params.Defaults[Model]()
	m.Recall.Dimensions = 384
	return m
}

// A known actor recalls some lists, and the ladder must find it again.
func TestTheFitRecoversAnActorAndTheControlsFindNothing(t *testing.T) {
	truth := wide()
	truth.Gravity.Context, truth.Gravity.Reinstate, truth.Gravity.Inertia, truth.Gravity.StimulusPull = 0.65, 0.55, 0, 0.45
	truth.Gravity.Scale, truth.Recall.Sharpness = 0.25, 15
	truth.Recall.First, truth.Recall.Tiring = 1, 0
	d, embeddings := &Data{Subjects: strings.Fields("a b c d e f")}, randomDirections(200, 384, 7)
	for i := range 240 {
		d.Lists = append(d.Lists, List{Subject: i / 40, Words: rand.New(rand.NewPCG(1, uint64(i))).Perm(200)[:12]})
	}
	for i, points := range must(truth.place(d, embeddings)) {
		recalls := truth.recaller(must(compileFunctions(kernels.Auto)), 12).recallFreely(points, stopping{-6, 0.6}, exact.Stream(i))
		d.Lists[i].Recalls, d.Lists[i].Positions = recalls, make([]int64, len(recalls))
	}
	without, shuffled := wide(), wide()
	without.Gravity.Context, without.Gravity.Reinstate, shuffled.Recall.Shuffled = 0, 0, true
	r := must(Run(t.Context(), d, embeddings, []Rung{
		{Name: "full", Model: wide()},
		{Name: "no-context", Model: without, Held: []string{"gravity.context", "gravity.reinstate"}, Against: "full"},
		{Name: "shuffled", Model: shuffled},
	}, Options{Seed: 1}))

	full, none, control := r.Rungs[0], r.Rungs[1], r.Rungs[2]
	if context := full.Parameters[2]; math.Abs(context.Value-0.65) > 0.08 || full.Nats > full.Chance-0.2 {
		t.Errorf("%+v, with %v nats against a chance of %v", context, full.Nats, full.Chance)
	}
	if lag := full.Curves.Lag.Y; slices.Max(lag) != lag[5] || slices.Max(lag[:5]) != lag[4] {
		t.Errorf("the lag curve should peak at +1, and at −1 behind: %v", lag)
	}
	if lag := none.Curves.Lag.Y; none.Difference.Low <= 0 || slices.Max(lag)-slices.Min(lag) > 0.12 {
		t.Errorf("without context it differs by %+v, and the lag curve is %v", none.Difference, lag)
	}
	if control.Nats < control.Chance-0.01 {
		t.Errorf("shuffled recalls score %v, and chance is %v", control.Nats, control.Chance)
	}
}

func TestAListsOwnAxesKeepItsDistances(t *testing.T) {
	words := [][]float64{{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, {0, 1, 0, 1, 0, 1, 0, 1, 0, 1}, {2, 4, 6, 8, 10, 12, 14, 16, 18, 20}}
	points := PointsOf(words)
	for pair, want := range map[[2]int]float64{{0, 1}: math.Sqrt(330), {0, 2}: math.Sqrt(385)} {
		if got := points[pair[0]][0].Minus(points[pair[1]][0]).Length(); math.Abs(got-want) > 1e-9 {
			t.Errorf("words %v are %v apart, want %v", pair, got, want)
		}
	}
}

func TestReading(t *testing.T) {
	read := func(text string) (*Data, error) {
		path := filepath.Join(t.TempDir(), "lists.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Read(path)
	}
	const header, study = "subject,list,position,trial_type,item\n", "10,1,2,study,ICE CREAM\n10,1,1,study,NA\n9,1,1,study,A\n9,1,2,study,B\n"
	d := must(read(header + study + "10,1,1,recall,ｉｃｅ  cream\n10,1,2,recall,DOG\n10,1,3,recall,ICE CREAM\n10,1,4,recall,NA\n"))
	if want := (List{1, "1", []int{2, 3}, []int{1, Unscored, Unscored, 0}, []int64{1, 2, 3, 4}}); !reflect.DeepEqual(d.Lists[1], want) || d.Subjects[0] != "9" {
		t.Errorf("%+v", d)
	}
	for text, want := range map[string]string{
		"subject,list,position,item\n1,1,1,A\n": `no column "trial_type"`,
		header + study + "9,1,2,study,C\n":      "position 2 twice",
		header + study + "9,1,3,study,a\n":      `studies "a" twice`,
		header + study + "9,1,x,recall,A\n":     "not a whole number",
		header + study + "9,1,1,test,A\n":       "study or recall",
		header + study + "9,2,1,recall,A\n":     "has 0 studied items",
	} {
		if _, err := read(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
