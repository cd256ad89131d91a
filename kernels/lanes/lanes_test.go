package lanes_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/randomprogram"
	"github.com/orrery/orrery/kernels/lanes"
)

func run(t *testing.T, p *formula.Program, backend kernels.Backend, cells []float64, schedule ...lanes.Stretch) []float64 {
	t.Helper()
	k, err := lanes.Compile(p, backend, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	cells = slices.Clone(cells)
	if err := k.Run(t.Context(), cells, schedule); err != nil {
		t.Fatal(err)
	}
	return cells
}

func runSingly(t *testing.T, p *formula.Program, backend kernels.Backend, cells []float64, schedule ...lanes.Stretch) (results []float64) {
	t.Helper()
	single, err := lanes.CompileSingle(p, backend)
	if err != nil {
		t.Fatal(err)
	}
	frame := make([]float64, single.Slots())
	for cell := range slices.Chunk(cells, p.Cell) {
		copy(frame, cell)
		for _, stretch := range schedule {
			copy(frame[p.Cell:], stretch.Inputs)
			for range stretch.Steps {
				single.Step(frame)
			}
		}
		results = append(results, frame[:p.Cell]...)
	}
	return results
}

func TestRandomProgramsGiveOneChecksumOnEveryBackend(t *testing.T) {
	const pinned = 12
	programs, onDevices := uint64(60), uint64(2) // a driver takes a second to compile each
	if testing.Short() {
		programs = pinned
	} else if os.Getenv("ORRERY_LONG") != "" {
		programs, onDevices = 3000, 60
	}
	schedule := []lanes.Stretch{{Steps: 2, Inputs: []float64{2, -0.3}}, {Steps: 0, Inputs: []float64{9, 9}}, {Steps: 3, Inputs: []float64{0, 1.5}}}
	backends := kernels.Available()
	t.Log("backends:", backends)
	var total uint64
	for seed := range programs {
		p, cells := randomprogram.New(seed), randomprogram.Cells(seed, 45)
		want := randomprogram.Checksum(runSingly(t, p, kernels.Scalar, cells, schedule...))
		if seed < pinned {
			total = 31*total + want
		}
		for _, backend := range backends {
			if backend.GPU() && seed >= onDevices {
				continue
			}
			if randomprogram.Checksum(run(t, p, backend, cells, schedule...)) != want {
				t.Errorf("program %d differs on %s", seed, backend)
			}
			if randomprogram.Checksum(runSingly(t, p, backend, cells, schedule...)) != want {
				t.Errorf("program %d differs in a single lane of %s", seed, backend)
			}
		}
	}
	if total != 0x973622dd6431add5 {
		t.Errorf("the checksum is %#x, which is not that of other processors", total)
	}
}

func TestFunctionsHaveTheBitsOfPackageExact(t *testing.T) {
	g := &formula.Graph{}
	x := g.Slot(0)
	const stream = exact.Stream(0xfff0123456789abc)
	functions := []struct {
		node *formula.Node
		want func(float64) float64
	}{
		{x.Unary(formula.Exp), exact.Exp},
		{x.Unary(formula.Log), exact.Log},
		{x.Unary(formula.Cos), exact.Cos},
		{x.Unary(formula.Sigmoid), exact.Sigmoid},
		{x.Unary(formula.Abs).Binary(formula.Pow, g.Number(0.6)), func(x float64) float64 { return exact.Pow(math.Abs(x), 0.6) }},
		{g.Bits(uint64(stream)).Binary(formula.Normal, g.Slot(1)), nil},
	}
	p := &formula.Program{Cell: 2 + len(functions), Stages: []formula.Stage{{}}}
	for i, f := range functions {
		p.Stages[0].Set = append(p.Stages[0].Set, formula.Assignment{Slot: 2 + i, Value: f.node})
	}
	xs := []float64{0, math.Copysign(0, -1), 1, 0.34, -0.34, 709.7, 709.9, 710, 711, -745.1, -745.2, -746, -747, 5e-324, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		xs = append(xs, r.NormFloat64(), 1500*r.Float64()-750, -708-38*r.Float64(), math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64()>>12))
	}
	cells := make([]float64, len(xs)*p.Cell)
	for i, x := range xs {
		cells[i*p.Cell], cells[i*p.Cell+1] = x, float64(r.Uint64()>>12)
	}
	for _, backend := range kernels.Available() {
		for cell := range slices.Chunk(run(t, p, backend, cells, lanes.Stretch{Steps: 1}), p.Cell) {
			for i, f := range functions {
				want := stream.Normal(uint64(cell[1]))
				if f.want != nil {
					want = f.want(cell[0])
				}
				if got := cell[2+i]; math.Float64bits(got) != math.Float64bits(want) && (got == got || want == want) {
					t.Fatalf("on %s, function %d of %v is %v, want %v", backend, i, cell[:2], got, want)
				}
			}
		}
	}
}

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	compared := 0
	for seed := range uint64(400) {
		r, g := rand.New(rand.NewPCG(seed, 3)), &formula.Graph{}
		f := randomprogram.Expression(r, g, &[]*formula.Node{g.Slot(0), g.Slot(0), g.Slot(1)}, 10)
		slope := g.Derivative(map[int]*formula.Node{0: g.Number(1)})(f)
		p := &formula.Program{Cell: 2, Stages: []formula.Stage{{Set: []formula.Assignment{{Slot: 0, Value: f}, {Slot: 1, Value: slope}}}}}
		const h = 1e-6
		x, y := 0.1+2*r.Float64(), r.NormFloat64()
		out := run(t, p, kernels.Auto, []float64{x - h, y, x, y, x + h, y}, lanes.Stretch{Steps: 1})
		left, right := (out[2]-out[0])/h, (out[4]-out[2])/h
		if !(math.Abs(left-right) < 1e-4*(1+math.Abs(left))) || math.Abs(out[2]) > 1e3 || out[3] != out[3] {
			continue // the function has no value here, has a corner, or passes through an infinity
		}
		if want := (left + right) / 2; math.Abs(out[3]-want) > 1e-6*(1+math.Abs(want)) {
			t.Errorf("expression %d has the derivative %v, and differences give %v", seed, out[3], want)
		}
		if out[3] != 0 {
			compared++
		}
	}
	if compared < 150 {
		t.Errorf("only %d derivatives other than zero were compared", compared)
	}
}

func TestElementwiseHasTheBitsOfPackageExactAtAnyLength(t *testing.T) {
	for _, backend := range kernels.Available() {
		log, err := lanes.Elementwise(formula.Log, backend)
		if err != nil {
			t.Fatal(err)
		}
		for _, length := range []int{0, 1, 47, 48, 101} {
			got, want := make([]float64, length), make([]float64, length)
			for i := range got {
				got[i], want[i] = float64(i)/7, exact.Log(float64(i)/7)
			}
			if log(got); !slices.Equal(got, want) {
				t.Errorf("on %s, the logarithms are %v, want %v", backend, got, want)
			}
		}
	}
}
