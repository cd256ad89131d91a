package design

import (
	"encoding/json"
	"math"
	"os/exec"
	"reflect"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

func TestALatinHypercubeFillsEverySliceOnce(t *testing.T) {
	points, aligned := LatinHypercube(50, 3, 1), 0
	seen := map[[2]int]bool{}
	for _, p := range points {
		for d, x := range p {
			seen[[2]int{d, int(x * 50)}] = true
		}
		if int(p[0]*50) == int(p[1]*50) {
			aligned++
		}
	}
	if len(seen) != 150 || aligned > 5 {
		t.Errorf("%d of 150 slices are filled, and %d points lie on the diagonal", len(seen), aligned)
	}
}

func TestTheSequenceIsSciPys(t *testing.T) {
	out, err := exec.Command(testenv.Python(t), "-c",
		"from scipy.stats import qmc; print(qmc.Sobol(32, scramble=False).random(1024).tolist())").Output()
	var want [][]float64
	if err != nil || json.Unmarshal(out, &want) != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(sobol(1024, make([]uint32, 2*MaxAxes)), want) {
		t.Error("the points differ")
	}
}

// Ishigami's function has indices that are known exactly.
func TestSensitivityOfIshigamisFunction(t *testing.T) {
	var results []float64
	for _, p := range Saltelli(2048, 3, 1) {
		x, y, z := (2*p[0]-1)*math.Pi, (2*p[1]-1)*math.Pi, (2*p[2]-1)*math.Pi
		results = append(results, math.Sin(x)*(1+0.1*z*z*z*z)+7*math.Sin(y)*math.Sin(y))
	}
	want := [][2]float64{{0.3139, 0.5576}, {0.4424, 0.4424}, {0, 0.2437}}
	for d, index := range Sensitivity(results, 3, 1) {
		for i, got := range []Estimate{index.First, index.Total} {
			if math.Abs(got.Value-want[d][i]) > 0.02 || got.Low > want[d][i] || got.High < want[d][i] {
				t.Errorf("axis %d: %+v, want %v", d, got, want[d][i])
			}
		}
	}
	if Sensitivity(make([]float64, 50), 3, 1) != nil {
		t.Error("a constant has indices")
	}
}
