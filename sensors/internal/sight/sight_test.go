package sight

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models/detr"
)

var body = Box{Left: 0.4, Top: 0.2, Right: 0.6, Bottom: 0.9}

// room draws a noisy grey picture, with dark boxes in it.
func room(tenth int, light float64, boxes ...Box) *Frame {
	const w, h = 200, 150
	p := image.NewYCbCr(image.Rect(0, 0, w, h), image.YCbCrSubsampleRatio420)
	noise := rand.New(rand.NewPCG(1, uint64(tenth)))
	for i := range p.Y {
		x, y, shade := float64(i%w)/w, float64(i/w)/h, light
		if slices.ContainsFunc(boxes, func(b Box) bool { return x > b.Left && x < b.Right && y > b.Top && y < b.Bottom }) {
			shade /= 4
		}
		p.Y[i] = uint8(shade + 8*noise.Float64())
	}
	return &Frame{p, SketchOf(p), time.Duration(tenth) * time.Second / 10}
}

func watch(t *testing.T, eye Eye, tenths int, frame func(int) *Frame) (scenes []string, looks int) {
	for i := range tenths {
		if f := frame(i); eye.Wants(f) {
			looks++
			if s, err := eye.See(t.Context(), f); err == nil && s.Scene != "" {
				scenes = append(scenes, s.Scene)
			}
		}
	}
	return scenes, looks
}

func person(score float64) []detr.Object {
	return []detr.Object{{Label: "person", Score: score, Box: body}}
}

func TestAStillSceneGetsOneLook(t *testing.T) {
	for _, eye := range []Eye{
		NewLocal(func(*image.RGBA, float64) ([]detr.Object, error) { return person(0.99), nil }),
		NewModel(func(context.Context, string, string, []byte) (string, error) { return "A room.", nil }),
	} {
		// The exposure hunts by a tenth.
		if scenes, looks := watch(t, eye, 300, func(i int) *Frame { return room(i, 150+float64(i%16), body) }); looks != 1 || len(scenes) != 1 {
			t.Errorf("%T: %d looks, %q", eye, looks, scenes)
		}
	}
}

func TestSomeoneWhomTheDetectorLosesStaysUntilThePictureChanges(t *testing.T) {
	found := person(0.99)
	eye := NewLocal(func(*image.RGBA, float64) (objects []detr.Object, _ error) {
		objects, found = found, nil
		return objects, nil
	})
	frame := func(i int) *Frame {
		if i >= 60 {
			return room(i, 150)
		}
		return room(i, 150, body, Box{Right: 0.2, Bottom: 0.1 + 0.1*float64(i%7)})
	}
	if scenes, looks := watch(t, eye, 60, frame); len(scenes) != 1 || looks < 5 {
		t.Fatalf("%d looks, %q", looks, scenes)
	}
	if scenes, _ := watch(t, eye, 20, func(i int) *Frame { return frame(60 + i) }); !slices.Equal(scenes, []string{"The person has left. Nobody is in view."}) {
		t.Errorf("%q", scenes)
	}
}

func TestOneFalseDetectionIsNoVisitAndMotionIsToldOnce(t *testing.T) {
	calls := 0
	eye := NewLocal(func(*image.RGBA, float64) ([]detr.Object, error) {
		if calls++; calls == 3 {
			return person(0.99), nil // where nothing has moved
		}
		return nil, nil
	})
	scenes, looks := watch(t, eye, 300, func(i int) *Frame { return room(i, 150, Box{Right: 0.2, Bottom: 0.1 + 0.1*float64(i%7)}) })
	if want := []string{"Nobody is in view. The place is well lit.", "Something is moving on the left."}; !slices.Equal(scenes, want) || looks > 50 {
		t.Errorf("%d looks, %q", looks, scenes)
	}
}

func TestDarknessIsNotALeaving(t *testing.T) {
	eye := NewLocal(func(*image.RGBA, float64) ([]detr.Object, error) { return person(0.99), nil })
	scenes, looks := watch(t, eye, 90, func(i int) *Frame { return room(i, []float64{150, 0, 150}[i/30], body) })
	if looks != 3 || !slices.Equal(scenes[1:], []string{"It has gone too dark to see.", "The light has grown brighter."}) {
		t.Errorf("%d looks, %q", looks, scenes)
	}
}

func TestAModelIsShownTheLastTenScenes(t *testing.T) {
	var prompts []string
	eye := NewModel(func(_ context.Context, _, prompt string, _ []byte) (string, error) {
		switch prompts = append(prompts, prompt); len(prompts) {
		case 2:
			return "", errors.New("down")
		case 3:
			return "No change.\n", nil
		}
		return fmt.Sprintf("Scene <%d>.", len(prompts)), nil
	})
	scenes, _ := watch(t, eye, 190, func(i int) *Frame { return room(i, 150, Box{Right: 0.4, Bottom: 0.1 + 0.1*float64(i%7)}) })
	last := prompts[len(prompts)-1]
	if len(prompts) != 15 || len(scenes) != 13 || strings.Count(last, "Scene <") != 10 || !strings.Contains(last, "<14>") || strings.Contains(last, "<4>") {
		t.Errorf("%d prompts, scenes %q, last prompt %q", len(prompts), scenes, last)
	}
}

func TestAFocusIsAnsweredOrSaidToBeBeyondTheDetector(t *testing.T) {
	eye := NewLocal(func(*image.RGBA, float64) ([]detr.Object, error) {
		return append(person(0.99), detr.Object{Label: "cup", Score: 0.95, Box: Box{Right: 0.1, Bottom: 0.1}}), nil
	})
	for focus, want := range map[string]string{"any cups?": "The cup may be on the left.", "who is it": "The person is in the middle.", "the sign": "cannot be made out"} {
		if got, err := eye.Describe(t.Context(), room(0, 150).Picture, focus); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: %q, %v", focus, got, err)
		}
	}
}
