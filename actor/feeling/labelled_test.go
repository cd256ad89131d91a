package feeling_test

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/feeling"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// line is a labelled text, with what it stirred in the actor.
type line struct {
	event.Event
	label  string
	excess num.Vec
}

type dialogue struct {
	lines []line
	told  int
}

func (d *dialogue) Next() (event.Event, error) {
	if d.told == len(d.lines) {
		return event.Event{}, io.EOF
	}
	d.told++
	return d.lines[d.told-1].Event, nil
}

// play tells the default actor some scenes, with ten seconds between lines and three hours between scenes.
func play(t *testing.T, scenes [][]line) []line {
	d, now := &dialogue{}, time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, scene := range scenes {
		for _, each := range scene {
			each.Kind, each.Time, now = event.Message, now, now.Add(10*time.Second)
			d.lines = append(d.lines, each)
		}
		now = now.Add(3 * time.Hour)
	}
	heard := 0
	e, err := sim.New(sim.Default(), d.lines[0].Time, sim.Options{Threads: 1, OnTick: func(s *actor.State) {
		if heard < len(d.lines) && s.Time().Equal(d.lines[heard].Time) {
			d.lines[heard].excess = feeling.Slot.State((*mechanism.State)(s)).Excess
			heard++
		}
	}})
	if err == nil {
		err = errors.Join(e.Play(t.Context(), d), e.Close())
	}
	if err != nil || heard != len(d.lines) {
		t.Fatalf("it heard %d of %d lines: %v", heard, len(d.lines), err)
	}
	return d.lines
}

// meanRecall is over joy, anger, sadness and fear. It comes with its standard error.
func meanRecall(p feeling.Params, lines []line) (mean, spread float64) {
	for _, emotion := range []string{"joy", "anger", "sadness", "fear"} {
		var found, count float64
		for _, each := range lines {
			if each.label != emotion {
				continue
			}
			if count++; p.Name(each.excess) == emotion {
				found++
			}
		}
		share := found / count
		mean, spread = mean+share/4, math.Hypot(spread, math.Sqrt(share*(1-share)/count)/4)
	}
	return mean, spread
}

func TestTheFeelingAgreesWithEmoryNLP(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays 1,344 lines")
	}
	var file struct {
		Episodes []struct {
			Scenes []struct {
				Utterances []struct {
					Speakers            []string
					Transcript, Emotion string
				}
			}
		}
	}
	text, err := os.ReadFile(testenv.Data(t, "emorynlp/emotion-detection-dev.json"))
	if err := errors.Join(err, json.Unmarshal(text, &file)); err != nil {
		t.Fatal(err)
	}
	labels := map[string]string{"Joyful": "joy", "Mad": "anger", "Sad": "sadness", "Scared": "fear"}
	var scenes [][]line
	for _, episode := range file.Episodes {
		for _, scene := range episode.Scenes {
			var lines []line
			for _, u := range scene.Utterances {
				lines = append(lines, line{Event: event.Event{From: u.Speakers[0], Text: u.Transcript}, label: labels[u.Emotion]})
			}
			scenes = append(scenes, lines)
		}
	}
	got, spread := meanRecall(params.Defaults[feeling.Params](), play(t, scenes))
	if t.Logf("the mean recall is %.3f ± %.3f", got, spread); !(got > 0.4) {
		t.Error("that is less than the manual says")
	}
}

// The defaults come from the lines of XED and GoEmotions that the appraisal keeps for tuning. They are the highest
// weight, and then the highest threshold, whose mean recall is within a standard error of the best on the grid.
func TestTheDefaultsFollowFromTheTuningLines(t *testing.T) {
	testenv.Data(t, "goemotions")
	script := filepath.Join(testenv.Root(t), "internal/models/appraisal/train/heldout.py")
	text, err := exec.CommandContext(t.Context(), testenv.Python(t), "-B", script, filepath.Dir(testenv.Data(t, "xed")), "tune").Output()
	var sets map[string][]struct {
		Text   string
		Labels []string
	}
	if err := errors.Join(err, json.Unmarshal(text, &sets)); err != nil {
		t.Fatal(err)
	}
	var lines []line
	for _, each := range slices.Concat(sets["xed"], sets["xed-neutral"], sets["goemotions-wheel"]) {
		if len(each.Labels) <= 1 && each.Text != "" {
			lines = append(lines, line{Event: event.Event{From: "Ann", Text: each.Text}, label: strings.Join(each.Labels, "")})
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	lines = play(t, slices.Collect(slices.Chunk(lines, 14)))

	var grid []feeling.Params
	enough := 0.0
	for _, lesser := range []float64{1, 0.3, 0.1, 0.03, 0.01} {
		for _, threshold := range []float64{0.1, 0.03, 0.01, 0.003, 0.001} {
			grid = append(grid, feeling.Params{Lesser: lesser, Threshold: threshold})
			mean, spread := meanRecall(grid[len(grid)-1], lines)
			enough = max(enough, mean-spread)
			t.Logf("weight %v, threshold %v: %.3f ± %.3f", lesser, threshold, mean, spread)
		}
	}
	chosen := grid[slices.IndexFunc(grid, func(p feeling.Params) bool { mean, _ := meanRecall(p, lines); return mean >= enough })]
	if usual := params.Defaults[feeling.Params](); usual.Lesser != chosen.Lesser || usual.Threshold != chosen.Threshold {
		t.Errorf("the tuning lines give the weight %v and the threshold %v", chosen.Lesser, chosen.Threshold)
	}
}
