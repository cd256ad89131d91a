package sim

import (
	"context"
	"fmt"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/journal"
	"github.com/orrery/orrery/sim/world"
)

var stimulusCodec = world.NewCodec[actor.Stimulus]()

// receive turns an event into proposals.
func (e *Engine) receive(ev *event.Event) (err error) {
	e.event = journal.Event{Kind: ev.Kind, ID: ev.ID, Name: ev.Name}
	switch ev.Kind {
	case event.Stimulus:
		e.event.Stress, e.event.Support = ev.Stress, ev.Support
		e.input = stimulusCodec.Append(e.input[:0], &actor.Stimulus{Stress: ev.Stress, Support: ev.Support})
		e.runtime.Submit(world.BySensor, world.Intent{Action: actor.ReceiveStimulus, Input: e.input})
	case event.Sensor:
		e.event.Value = ev.Value
		return e.sense(ev)
	case event.Message, event.Speech, event.Scene, event.Tool:
		e.event.OK = ev.OK && ev.Kind == event.Tool
		e.event.Content, err = e.hear(matterOf(ev))
	default:
		return fmt.Errorf("an event of unknown kind %q", ev.Kind)
	}
	return err
}

// matterOf returns the personal part of an event that has text.
func matterOf(ev *event.Event) content.Matter {
	origin := actor.FromWords
	switch {
	case ev.Kind == event.Scene:
		origin = actor.FromScene
	case ev.Kind == event.Tool && ev.OK:
		origin = actor.FromTool
	case ev.Kind == event.Tool:
		origin = actor.FromFailedTool
	}
	matter := content.Matter{Text: ev.Text, From: ev.From, Args: ev.Args, Origin: uint8(origin), Envelope: content.Envelope{ID: ev.ID}}
	switch ev.Kind {
	case event.Speech:
		matter.Form = formSpeech
	case event.Tool:
		matter.From = ev.Name
	}
	return matter
}

// hear stores a text and tells the actor its handle.
func (e *Engine) hear(matter content.Matter) (uint64, error) {
	matter.Time = e.State().Time().UnixNano()
	handle, err := e.host.contents.Add(content.Said, matter)
	if err == nil {
		e.runtime.Submit(world.BySensor, world.Intent{Action: actor.ReceiveMessage, Input: world.Marshal(handle)})
	}
	return handle, err
}

// sense applies each of a sensor's mappings. A scene is seen only when it changes.
func (e *Engine) sense(ev *event.Event) error {
	for slot := range e.setup.Sensors {
		sensor := &e.setup.Sensors[slot]
		if sensor.Name != ev.Name {
			continue
		}
		reading := sensor.read(slot, ev.Value)
		last, seen := e.State().Sensor(reading.Slot)
		e.runtime.Submit(world.BySensor, world.Intent{Action: actor.ReadSensor, Input: world.Marshal(reading)})
		if text := sensor.scene(reading.Level); reading.To == actor.ToScene && (!seen || last != reading) && text != "" {
			handle, err := e.hear(content.Matter{Text: text, Origin: uint8(actor.FromScene)})
			if err != nil {
				return err
			}
			e.event.Content = handle
		}
	}
	return nil
}

// instil gives the actor its premises.
func (e *Engine) instil(ctx context.Context) error {
	if !e.State().Config().Params.Memory.Enabled {
		return nil
	}
	for _, premise := range e.setup.Premises {
		handle, err := e.host.contents.Add(content.Premise, content.Matter{Text: premise})
		if err != nil {
			return err
		}
		e.runtime.Submit(world.ByHuman, world.Intent{Action: actor.InstilBelief, Input: world.Marshal(handle)})
	}
	if err := e.sow(); err != nil {
		return err
	}
	return e.settle(ctx)
}
