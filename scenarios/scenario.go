package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sensors"
	"github.com/orrery/orrery/sim"
)

//go:embed *.yaml *.jsonl
var shipped embed.FS

// Scenario is a loaded scenario.
type Scenario struct {
	sim.Setup
	Sweep SweepPlan

	source      string // where it came from, for messages
	shippedData string // the name of its trace, if that is in the binary too
}

// Shipped lists the scenarios that are in the binary, and run by their bare names.
func Shipped() []string {
	files, _ := fs.Glob(shipped, "*.yaml") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, ".yaml")
	}
	return files
}

// Load reads a scenario: a .yaml or .yml file, or the name of a shipped one. Any
// other file is taken as a trace for the default actor, and "" as that actor with no trace.
func Load(path string) (*Scenario, error) {
	s := &Scenario{Setup: sim.Default(), source: path}
	if path == "" {
		s.Name, s.source = "default", "the default scenario"
		return s, nil
	}
	s.Name, _, _ = strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")

	info, err := os.Stat(path)
	if slices.Contains(Shipped(), path) && (err != nil || info.IsDir()) {
		text, err := shipped.ReadFile(path + ".yaml")
		if err == nil {
			err = s.parse(path+".yaml", text)
		}
		s.shippedData = s.Settings.Data
		return s, err
	}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case errors.Is(err, fs.ErrNotExist):
		hint := fault.Suggest(s.Name, Shipped())
		if hint == "" {
			hint = "; give a scenario file, a trace file, or one of " + strings.Join(Shipped(), ", ")
		}
		return nil, fault.At(path, 0, 0, "no such file%s", hint)
	case err != nil:
		return nil, fault.Errorf("%w", err)
	case extension != ".yaml" && extension != ".yml":
		s.Settings.Data = path
		return s, nil
	case info.Size() > maxSize:
		return nil, fault.At(path, 0, 0, "a scenario may have %d bytes, and this has %d; events belong in a trace file", maxSize, info.Size())
	}

	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Errorf("%w", err)
	}
	if err := s.parse(path, text); err != nil {
		return nil, err
	}
	for _, setting := range []*string{&s.Settings.Data, &s.Settings.Bootstrap.From} {
		if file := filepath.FromSlash(*setting); file != "" && !filepath.IsAbs(file) {
			*setting = filepath.Join(filepath.Dir(path), file)
		}
	}
	return s, nil
}

// Open reads and checks the scenario's trace. Its notices include any sensor
// that nothing maps. Close it when done.
func (s *Scenario) Open() (*sensors.Trace, error) {
	trace, err := s.read()
	if err != nil {
		return nil, err
	}
	if end := trace.Last.Add(time.Duration(s.Settings.Run.Tail * float64(time.Second))); end.After(time.Unix(0, math.MaxInt64)) {
		return nil, errors.Join(fault.At(s.source, 0, 0, "with run.tail the run would pass April 2262, where its clock ends; shorten it"), trace.Close())
	}
	var mapped []string
	for _, sensor := range s.Sensors {
		if !slices.Contains(trace.Sensors, sensor.Name) && !slices.Contains(mapped, sensor.Name) {
			trace.Notices = append(trace.Notices, fmt.Sprintf("the scenario maps the sensor %q, which the trace does not have%s",
				sensor.Name, fault.Suggest(sensor.Name, trace.Sensors)))
		}
		mapped = append(mapped, sensor.Name)
	}
	for _, name := range trace.Sensors {
		if !slices.Contains(mapped, name) {
			trace.Notices = append(trace.Notices, fmt.Sprintf("nothing maps the sensor %q, so its readings are recorded and do not reach the actor; add it under sensors: in a scenario", name))
		}
	}
	return trace, nil
}

func (s *Scenario) read() (*sensors.Trace, error) {
	options := sensors.Options{Conversation: s.Settings.Conversation}
	switch data := s.Settings.Data; data {
	case "":
		return nil, fault.At(s.source, 0, 0, "it names no trace; add a line such as \"data: events.jsonl\", or pass --set data=FILE")
	case s.shippedData:
		file, err := shipped.Open(data)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return sensors.Read(file, data, options)
	default:
		return sensors.Open(data, options)
	}
}

// Copy writes a shipped scenario and its trace into a folder, for the user to
// change, and returns their paths. It overwrites nothing.
func Copy(name, dir string) ([]string, error) {
	text, err := shipped.ReadFile(name + ".yaml")
	if err != nil {
		return nil, fault.Errorf("no scenario %q is shipped; choose one of %s", name, strings.Join(Shipped(), ", "))
	}
	s := &Scenario{Setup: sim.Default()}
	if err := s.parse(name, text); err != nil {
		return nil, err
	}
	files := []string{name + ".yaml"}
	if _, err := fs.Stat(shipped, s.Settings.Data); err == nil {
		files = append(files, s.Settings.Data)
	}

	var paths []string
	for _, file := range files {
		path := filepath.Join(dir, file)
		if _, err := os.Lstat(path); err == nil {
			return nil, fault.At(path, 0, 0, "the file exists, and is never overwritten; choose another folder")
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fault.Errorf("%w", err)
	}
	for i, file := range files {
		data, err := shipped.ReadFile(file)
		if err := errors.Join(err, os.WriteFile(paths[i], data, 0o644)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
