package sim

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/helix"
	"github.com/orrery/orrery/sim/world"
)

type bootstrapSettings struct {
	Profile string `yaml:"profile" default:"none" oneof:"none,basic,standard,predeveloped,import" doc:"the beliefs that the actor starts with, besides the scenario's premises"`
	From    string `yaml:"from" doc:"for import, the folder of a Helix instance or of an export; in a scenario, relative to that file"`
	Name    string `yaml:"name" doc:"what the actor calls itself in a profile's first premise"`
}

// seeds returns what the actor starts with, or nil.
func (b *bootstrapSettings) seeds() (*helix.Instance, error) {
	switch {
	case b.Profile == "import" && b.From == "":
		return nil, fault.Errorf("bootstrap.profile is import; set bootstrap.from to the folder to read")
	case b.Profile == "import":
		return helix.Read(b.From)
	case b.From != "":
		return nil, fault.Errorf("bootstrap.from is set; set bootstrap.profile=import to read it")
	case b.Profile == "none":
		return nil, nil
	}
	return helix.Profile(b.Profile, b.Name), nil
}

// loadSeeds reads the seeds before a run begins, so that bad ones stop it and the manifest can tell of the rest.
func (e *Engine) loadSeeds() (err error) {
	settings := &e.setup.Settings
	if e.seeds, err = settings.Bootstrap.seeds(); e.seeds == nil {
		return err
	}
	notices := slices.Clone(e.seeds.Notices)
	for i := range notices {
		notices[i] = "bootstrap: " + notices[i]
	}
	if !settings.Memory.Enabled {
		notices = []string{"bootstrap: memory is switched off, so the actor starts with nothing"}
	} else if settings.Bootstrap.From != "" {
		notices = slices.Insert(notices, 0, fmt.Sprintf("bootstrap: imported %d beliefs and %d memories", len(e.seeds.Beliefs), len(e.seeds.Memories)))
	}
	e.options.Notices = slices.Concat(e.options.Notices, notices)
	return nil
}

// seedLabel is the Args of a seed belief's item: a label, and the rest of its entry.
type seedLabel struct {
	helix.Belief
	Mechanism string `json:"mechanism"`
}

// sow stores the seeds, and proposes them in one action.
func (e *Engine) sow() error {
	if e.seeds == nil { // there are none, or this is a fork at tick 0
		if err := e.loadSeeds(); e.seeds == nil {
			return err
		}
	}
	contents, seeds := e.host.contents, e.seeds
	first := contents.Len() + 1
	add := func(kind content.Kind, matter content.Matter, rest any) error {
		args, err := json.Marshal(rest)
		if matter.Args = string(args); err == nil {
			_, err = contents.Add(kind, matter)
		}
		return err
	}
	for _, b := range seeds.Beliefs {
		if err := add(content.Premise, content.Matter{Text: b.Text}, seedLabel{b, actor.ByBootstrap}); err != nil {
			return err
		}
	}
	for _, m := range seeds.Memories {
		matter := content.Matter{Text: m.Text, From: m.From}
		if !m.Time.IsZero() {
			matter.Time = m.Time.UnixNano()
		}
		if m.From == "" {
			matter.Origin = uint8(actor.FromScene)
		}
		if err := add(content.Said, matter, m); err != nil {
			return err
		}
	}
	e.seeds = nil
	e.runtime.Submit(world.ByHuman, world.Intent{Action: actor.Bootstrap, Input: world.Marshal(actor.Seeds{First: first, Last: contents.Len()})})
	return nil
}

// seedBatch is how many seeds are embedded, and committed, together.
const seedBatch = 512

// bootstrap puts the seeds in the Nexus.
func (l *learning) bootstrap(ctx context.Context, request actor.SeedRequest) (origin actor.Inheritance, err error) {
	n, err := l.host.memory.open(ctx)
	for first := request.First; first <= request.Last && err == nil; first += seedBatch {
		err = l.plant(ctx, n, &origin, request.Request, first, min(request.Last, first+seedBatch-1))
	}
	if err != nil {
		return origin, err
	}
	seq, err := n.Seq(ctx)
	origin.Sequence = uint64(seq)
	return origin, err
}

func (l *learning) plant(ctx context.Context, n *nexus.Nexus, origin *actor.Inheritance, request actor.Request, first, last uint64) error {
	h, now := l.host, timeOf(request.Time)
	items, texts := make([]content.Item, last+1-first), make([]string, last+1-first)
	for i := range items {
		var err error
		if items[i], err = h.contents.Get(first + uint64(i)); err != nil {
			return err
		}
		texts[i] = items[i].Text
	}
	readings, err := h.reader.read(ctx, texts...)
	if err != nil {
		return err
	}
	var beliefs []nexus.Belief
	var seeds []seedLabel
	var positions [][8]float32
	var memories []nexus.Observation
	for i := range items {
		item, handle, vector := &items[i], first+uint64(i), readings[i].Vector
		if _, err := h.contents.Add(content.Reading, readings[i], handle); err != nil {
			return err
		}
		position, err := h.project(vector, request.Seed)
		if err != nil {
			return err
		}
		var seed seedLabel
		var memory helix.Memory
		if item.Kind == content.Premise {
			err = json.Unmarshal([]byte(item.Args), &seed)
			beliefs, seeds, positions = append(beliefs, seed.belief(ownBelief(handle, item.Text, labelOf(item), vector, now))), append(seeds, seed), append(positions, position)
		} else {
			if err = json.Unmarshal([]byte(item.Args), &memory); memory.Time.IsZero() || memory.Time.After(now) {
				memory.Time = now
			}
			memories = append(memories, nexus.Observation{Key: keyOf(handle), From: speaker(item), Text: item.Text, Time: memory.Time, Vector: vector, EvidenceOnly: true})
			origin.Memories = append(origin.Memories, actor.Recollection{Content: handle, Position: position, Importance: float32(memory.Importance)})
		}
		if err != nil {
			return err
		}
	}
	receipts, err := n.Believe(ctx, beliefs)
	if err != nil {
		return err
	}
	for i, seed := range seeds {
		change := heldChange(&receipts[i], label{Category: seed.Category, Mechanism: actor.ByBootstrap})
		change.Position, change.Strength = positions[i], seed.Strength
		change.Past = actor.Past{
			Known: true, Stability: float32(seed.Stability), Verifications: uint32(seed.Verifications),
			Felt: seed.Felt, Omega: float32(seed.Omega), Strain: float32(seed.Strain),
		}
		origin.Changes = append(origin.Changes, change)
	}
	_, err = n.ObserveBatch(ctx, memories)
	return err
}

// belief completes what the Nexus takes. Attrition starts now, whenever the belief was formed.
func (s *seedLabel) belief(b nexus.Belief) nexus.Belief {
	b.Confidence, b.Strength, b.Stability, b.Verifications = s.Confidence, s.Strength, s.Stability, s.Verifications
	if s.Lasting {
		b.Salience = 1
	} else if s.Category.Inner() {
		b.Salience = innerSalience
	}
	return b
}
