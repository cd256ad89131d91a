package actor

import (
	"crypto/sha256"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/ledger"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/pheromone"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// Equations is the version of this package's arithmetic and of its hashed form.
// It goes up whenever the same inputs could give another World id.
const Equations = 2

// Params are every mechanism's switch and constants. Each is declared, with its
// default, range and meaning, beside the equation that uses it.
type Params struct {
	Inner        inner.Params       `yaml:"inner"`
	Sleep        sleepParams        `yaml:"sleep"`
	Pulse        pulseParams        `yaml:"pulse"`
	Schedule     scheduleParams     `yaml:"schedule"`
	Gravity      manifold.Params    `yaml:"gravity"`
	Sentinel     sentinel.Params    `yaml:"sentinel"`
	Affect       affect.Params      `yaml:"affect"`
	Pheromones   pheromone.Params   `yaml:"pheromones"`
	Memory       memoryParams       `yaml:"memory"`
	Monologue    monologueParams    `yaml:"monologue"`
	Mind         mindParams         `yaml:"mind"`
	Preconscious preconsciousParams `yaml:"preconscious"`
	Context      contextParams      `yaml:"context"`
	Ledger       ledger.Params      `yaml:"ledger"`
	LearningParams
}

// Config is all that shapes an actor apart from its events. It is part of every
// World, and changes only by the action [Configure].
type Config struct {
	Seed        uint64
	Params      Params
	Rules       Rules
	Permissions Permissions
}

// config is a Config with what follows from it. It never changes.
type config struct {
	Config
	digest  [sha256.Size]byte
	noise   exact.Stream
	rules   *rulebook
	choices []action
}

func (c Config) prepare() (*config, error) {
	rules, err := c.Rules.compile()
	if err != nil {
		return nil, err
	}
	return &config{c, sha256.Sum256(world.Marshal(c)), exact.NewStream(c.Seed, "inner.noise"), rules, choices()}, nil
}

func configure(d *draft, c Config) (err error) {
	d.State.config, err = c.prepare()
	return err
}
