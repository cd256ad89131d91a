package gpu

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var (
	hardware = flag.Bool("hardware", false, "run every GPU test and benchmark, and fail if there is no GPU")
	points   = flag.Int("points", 0, "points in the largest test and benchmarks (default: 100 million with -hardware, else 100,000)")

	scratchDir string
)

func TestMain(m *testing.M) {
	flag.Parse()
	err := prepare()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratchDir)
	m.Run()
}

func prepare() (err error) {
	defaults := map[string]string{"points": "100000"}
	if *hardware {
		if err := listHardware(); err != nil {
			return err
		}
		// The stand-in's tests need the repository and a compiler, and no GPU.
		defaults = map[string]string{"points": "100000000", "test.v": "true", "test.bench": ".", "test.skip": "StandIn"}
	}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			return err
		}
	}
	scratchDir, err = os.MkdirTemp("", "orrery-gpu")
	return err
}

// listHardware prints what will run. A GPU that is found and then refused is a
// failure, even if it works through the other API.
func listHardware() error {
	for _, api := range apis {
		d, err := api.open()
		switch {
		case err == nil:
			fmt.Printf("%s: %s (%s), %d MiB to use, GPU: %t\n", api.name, d.Name, d.Driver, d.Memory>>20, d.GPU)
		case absent(err):
			fmt.Printf("%s: not run: %v\n", api.name, err)
		default:
			return fmt.Errorf("%s: %w", api.name, err)
		}
	}
	if Best() == nil {
		return errors.New("this machine has no GPU that Orrery can use")
	}
	return nil
}

var apis = []struct {
	name string
	open func() (*Device, error)
}{{"cuda", CUDA}, {"opencl", OpenCL}}

// absent tells a device that is not there from one that is and does not work.
func absent(err error) bool { return errors.As(err, new(absentError)) }

// eachDevice runs a test on the devices that this machine has.
func eachDevice[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, test func(T, *Device)) {
	ran := false
	for _, api := range apis {
		d, err := api.open()
		if absent(err) {
			continue
		}
		must(t, err)
		if d.GPU || !*hardware {
			t.Run(api.name, func(t T) { test(t, d) })
			ran = true
		}
	}
	if !ran {
		t.Skip("missing: an OpenCL driver, such as pocl-opencl-icd")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v; want it to say %q", err, part)
	}
}

func loaded(t testing.TB, d *Device, trial trial) *Points {
	t.Helper()
	p, err := d.NewPoints(trial.dims)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	must(t, p.Load(trial.tiles, trial.n))
	return p
}
