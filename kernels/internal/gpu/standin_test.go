//go:build linux

package gpu

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/kernels/internal/gpu/dynlib"
)

var buildStandIn = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratchDir, "libcuda.so.1")
	out, err := exec.Command("g++", "-std=c++17", "-O1", "-Wall", "-Wextra", "-ffp-contract=off", "-shared", "-fPIC",
		"-o", path, "testdata/standin/driver.cpp").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// standIn steers the stand-in CUDA driver, of which a process has one.
type standIn struct {
	*dynlib.Library
	path string
}

func newStandIn(t *testing.T) standIn {
	t.Helper()
	testenv.Program(t, "g++")
	path, err := buildStandIn()
	must(t, err)
	library, err := dynlib.Open(path)
	must(t, err)
	library.Func("standin_reset").Call()
	return standIn{library, path}
}

func (s standIn) set(setting string, value int) {
	s.Func("standin_set").Call(dynlib.String(s.Library, setting), uintptr(value))
}

func (s standIn) fail(function string, nth int) {
	s.Func("standin_fail").Call(dynlib.String(s.Library, function), uintptr(nth))
}

func (s standIn) count(what string) int {
	return int(s.Func("standin_count").Call(dynlib.String(s.Library, what)))
}

func (s standIn) audit() string {
	text := make([]byte, 4096)
	s.Func("standin_audit").Call(dynlib.Pointer(s.Library, &text[0]), uintptr(len(text)))
	return dynlib.Text(text)
}

func (s standIn) wantClean(t *testing.T) {
	t.Helper()
	if audit := s.audit(); audit != "" {
		t.Errorf("the stand-in driver saw:\n%s", audit)
	}
}

// open returns a device that must be closed without misuse or leak when the test ends.
func (s standIn) open(t *testing.T) *Device {
	t.Helper()
	d, err := start(openCUDA(s.path))
	if err != nil {
		t.Fatalf("%v\n%s", err, s.audit())
	}
	t.Cleanup(func() {
		if err := d.close(); err != nil {
			t.Error(err)
		}
		s.wantClean(t)
	})
	return d
}

// The other tests mean little unless the stand-in objects to what is wrong.
func TestStandInObjectsToMisuse(t *testing.T) {
	const head = ".visible .entry k(\n.param .u64 p\n)\n.maxntid 2, 1, 1\n{\n.shared .align 4 .b8 s[8];\n" +
		"ld.param.u64 %rd1, [p];\nmov.u32 %r1, %tid.x;\nsetp.eq.s32 %p1, %r1, 0;\n"
	running := func(body string, groups, threads int) func(*cuda, buffer) error {
		return func(c *cuda, b buffer) error {
			l := c.library
			if err := c.call(c.api.load, dynlib.Pointer(l, &c.modules[0]), dynlib.String(l, head+body+"\nret;\n}\n"), 0, 0, 0); err != nil {
				return err
			}
			must(t, c.call(c.api.function, dynlib.Pointer(l, &c.functions[0][0]), c.modules[0], dynlib.String(l, "k")))
			if err := c.launch(0, 0, groups, threads, []argument{b.argument()}); err != nil {
				return err
			}
			return c.free(b)
		}
	}
	for _, c := range []struct {
		want string
		do   func(*cuda, buffer) error
	}{
		{"out of bounds", func(c *cuda, b buffer) error { return c.write(b, make([]byte, 20)) }},
		{"never written", func(c *cuda, b buffer) error { return c.read(make([]byte, 4), b) }},
		{"not an allocation", func(c *cuda, b buffer) error { must(t, c.free(b)); return c.free(b) }},
		{"no context on this thread", func(c *cuda, b buffer) error {
			result := make(chan error)
			go func() { result <- c.free(b) }()
			return <-result
		}},
		{"group size", running("", 1, 3)},
		{"bad grid", running("", 0, 2)},
		{"not a live buffer", func(c *cuda, b buffer) error { return running("", 1, 2)(c, b+4) }},
		{"out of bounds", running("@%p1 st.global.u32 [%rd1+16], %r1;", 1, 2)},
		{"misaligned", running("@%p1 st.global.u64 [%rd1+4], %rd1;", 1, 2)},
		{"never written", running("ld.shared.u32 %r2, [s];", 1, 2)},
		{"write against a write", running("@%p1 st.global.u32 [%rd1], %r1;", 2, 2)},
		{"read against a write", running("@!%p1 st.shared.u32 [s], %r1;\nld.shared.u32 %r2, [s];", 1, 2)},
		{"write against a read", running("@%p1 st.shared.u32 [s], %r1;\nbar.sync 0;\nld.shared.u32 %r2, [s];\n@%p1 st.shared.u32 [s], %r1;", 1, 2)},
		{"part at a barrier", running("@%p1 bar.sync 0;", 1, 2)},
		{"INVALID_PTX", running("fma.rn.f32 %f1, %f1, %f1, %f1;", 1, 2)},
		{"INVALID_PTX", running("add.f32 %f1, %f1, %f1;", 1, 2)},
	} {
		s := newStandIn(t)
		driver, _, err := openCUDA(s.path)
		must(t, err)
		err = (&Device{driver: driver}).do(func() error {
			b, err := driver.alloc(16)
			must(t, err)
			return c.do(driver.(*cuda), b)
		})
		if err == nil {
			t.Fatalf("no error where %q was due", c.want)
		}
		seen := fmt.Errorf("%w\n%s", err, s.audit())
		wantError(t, seen, c.want)
		wantError(t, seen, "leaked the context")
	}
}
