//go:build unix

package freerecall

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/sim"
)

func askPeer(t testing.TB, reply any, args ...string) {
	cmd := exec.CommandContext(t.Context(), testenv.Python(t), append([]string{"testdata/peers.py"}, args...)...)
	cmd.Stderr, cmd.Env = os.Stderr, append(os.Environ(), "OMP_NUM_THREADS=1")
	if err := json.Unmarshal(must(cmd.Output()), reply); err != nil {
		t.Fatal(err)
	}
}

const peers = "free-recall/peers_notask.csv"

// somePeople reads the first people of the PEERS file.
func somePeople(t testing.TB, n int) *Data {
	lines := strings.SplitAfter(string(must(os.ReadFile(testenv.Data(t, peers)))), "\n")
	subjects := must(Read(testenv.Data(t, peers))).Subjects[:n]
	kept := slices.DeleteFunc(lines[1:], func(line string) bool { return !slices.Contains(subjects, strings.Split(line, ",")[0]) })
	path := filepath.Join(t.TempDir(), "some.csv")
	if err := os.WriteFile(path, []byte(lines[0]+strings.Join(kept, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(Read(path))
}

func TestTheCurvesArePsifrs(t *testing.T) {
	d := somePeople(t, testenv.Size(6, 126))
	var theirs map[string][]float64
	askPeer(t, &theirs, "curves", d.File)
	c := d.curves(d.Lists, randomDirections(len(d.Words), 8, 1))
	for name, ours := range map[string][]float64{"serial": c.SerialPosition.Y, "first": c.FirstRecall.Y, "lag": c.Lag.Y, "temporal": {c.TemporalClustering}} {
		if !slices.EqualFunc(ours, theirs[name], func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s is %v, and psifr has %v", name, ours, theirs[name])
		}
	}
}

func embed(t testing.TB, d *Data) [][]float32 {
	readings := &sim.Readings{}
	defer readings.Close()
	return must(sim.Vectors(t.Context(), readings, new(params.Defaults[sim.Settings]()), d.Words, nil))
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// Both sides score lists that they have already prepared, in CPU time.
func BenchmarkScoringBesideCymr(b *testing.B) {
	d, model := somePeople(b, 20), wide()
	var lists []example
	for i, points := range must(model.place(d, randomDirections(len(d.Words), 384, 1))) {
		lists = append(lists, example{&d.Lists[i], points})
	}
	f, began := must(compileFunctions(kernels.Auto)), cpuSeconds()
	for b.Loop() {
		model.cost(f, lists)
	}
	ours, theirs := float64(b.N*len(lists))/(cpuSeconds()-began), 0.0
	askPeer(b, &theirs, "speed", d.File)
	b.ReportMetric(ours, "lists/s")
	b.ReportMetric(theirs, "cymr-lists/s")
	b.ReportMetric(ours/theirs, "times-cymr")
}

// Both models are fitted to each person's own lists, and scored in sample with their stopping rules.
func BenchmarkLikelihoodBesideCMR(b *testing.B) {
	people := testenv.Size(4, 126)
	d, model := somePeople(b, people), wide()
	model.Recall.PerPerson, model.Recall.HoldOut = true, false
	steady := model // it has as many parameters as CMR
	steady.Recall.First, steady.Recall.Tiring = 1, 0
	ours := must(Run(b.Context(), d, embed(b, d), []Rung{{Model: model}, {Model: steady, Held: []string{"recall.first", "recall.tiring"}}}, Options{}))
	var each []float64
	askPeer(b, &each, "fit", d.File, fmt.Sprint(people))
	b.ReportMetric(ours.Rungs[0].PerPersonNats, "nats/person")
	b.ReportMetric(ours.Rungs[1].PerPersonNats, "steady-nats/person")
	b.ReportMetric(floats.Sum(each)/float64(people), "cmr-nats/person")
}
