package actor

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/actor/internal/equations2"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/sim/world"
)

// Equations is the version of the actor's arithmetic and of its hashed form. It goes up
// whenever the same inputs could give another World id. A new mechanism or parameter need
// not raise it: an earlier run has the one switched off, and the other at its tag "was".
const Equations = 3

// Recomputes reports whether this build can recompute a run that was made under some version
// of the equations. Version 2 differs only in its stored form, which an actor keeps until
// its configuration is next changed.
func Recomputes(equations int) bool { return equations == Equations || equations == equations2.Version }

// encoder writes the form that a World's id hashes.
type encoder struct {
	current mechanism.Encoder
	earlier equations2.Encoder
}

func (e *encoder) encode(dst []byte, s *mechanism.State) []byte {
	if s.Config().Equations == equations2.Version {
		return e.earlier.Encode(dst, s)
	}
	return e.current.Encode(dst, s, marks)
}

// marks appends what a configuration adds to a World's id. It leaves out the parameters of
// a mechanism that is switched off, and each that has the value of a run made before it existed.
func marks(dst []byte, c *mechanism.Config) []byte {
	p := c.Params.(*Params)
	dst = params.AppendChanged(binary.LittleEndian.AppendUint64(dst, c.Seed), p)
	dst = permissionsCodec.Append(rulesCodec.Append(append(dst, 0), &c.Rules), &c.Permissions)
	if !p.Equations.IsZero() {
		dst = equationsCodec.Append(dst, &p.Equations)
	}
	return dst
}

var (
	rulesCodec       = world.NewCodec[Rules]()
	permissionsCodec = world.NewCodec[mechanism.Permissions]()
	equationsCodec   = world.NewCodec[dynamics.Params]()
)

// storedConfig is a configuration in JSON, with each parameter under its path.
type storedConfig struct {
	Equations   int
	Seed        uint64
	Params      params.ByPath[Params]
	Rules       Rules
	Permissions mechanism.Permissions
}

func store(c *mechanism.Config) storedConfig {
	return storedConfig{c.Equations, c.Seed, params.ByPath[Params]{Values: *c.Params.(*Params)}, c.Rules, c.Permissions}
}

func (c *storedConfig) general() mechanism.Config {
	return mechanism.Config{Equations: c.Equations, Seed: c.Seed, Params: &c.Params.Values, Rules: c.Rules, Permissions: c.Permissions}
}

// checkpoint starts with its version, so that Load can tell it from an earlier one at a glance.
type checkpoint struct {
	Version int
	Config  storedConfig
	mechanism.Checkpoint
}

// Save returns a checkpoint: the small state as JSON and the collections as columns, with every value under its name.
func Save(s *mechanism.State) ([]byte, mechanism.Columns, error) {
	saved, err := s.Save()
	if err != nil {
		return nil, nil, err
	}
	data, err := json.Marshal(&checkpoint{Equations, store(s.Config()), saved})
	return data, saved.Collections, err
}

// Load reads a checkpoint of this or an earlier release.
func Load(data []byte, columns mechanism.Columns, backend kernels.Backend) (mechanism.State, error) {
	if !bytes.HasPrefix(data, []byte(`{"Version":`)) {
		return equations2.Load(data, registry, new(params.Earlier[Params]()), backend)
	}
	c := checkpoint{Config: storedConfig{Params: params.ByPath[Params]{Values: params.Earlier[Params]()}}}
	if err := json.Unmarshal(data, &c); err != nil {
		return mechanism.State{}, err
	}
	c.Collections = columns
	return registry.Load(&c.Checkpoint, c.Config.general(), backend)
}
