package actor

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/actor/internal/sentinel"
)

// Most of these hold the physics clear of a flaw measured in Helix's own source.

func TestWhatSurfacesIsTheTrueStrongestNotTheNearest(t *testing.T) {
	l := born(t)
	l.chat(300, nil)
	s := l.State()
	g, points := &s.params().Gravity, s.space.Memories.Points()
	distant := 0
	for topic := range uint64(30) {
		at := s.space.Place(g, about(topic, 7).Position)
		squared := func(p manifold.Point) float64 { d := num.Widen(p.Position).Minus(at); return d.Dot(d) }
		best := slices.MaxFunc(points, func(a, b manifold.Point) int {
			return cmp.Compare(float64(a.Weight)/(squared(a)+g.Softening), float64(b.Weight)/(squared(b)+g.Softening))
		})
		pulls := s.space.Strongest(g, at)
		if got := pulls[slices.IndexFunc(pulls, func(p manifold.Pull) bool { return p.Point.Kind == manifold.Memory })]; got.Point.Key != best.Key {
			t.Errorf("topic %d: memory %d came first, but %d pulls hardest", topic, got.Point.Key, best.Key)
		}
		if len(slices.DeleteFunc(slices.Clone(points), func(p manifold.Point) bool { return squared(p) >= squared(best) })) >= 16 {
			distant++
		}
	}
	if distant == 0 {
		t.Error("no winner lay beyond the 16 nearest, so this shows nothing")
	}
}

func TestAttentionSettlesOnATopicAndFollowsANewOne(t *testing.T) {
	l := born(t)
	l.chat(100, nil)
	for _, topic := range []Percept{about(50, 1), about(51, 1)} {
		before := l.distance(topic)
		l.hear(10*time.Second, topic)
		if first := l.distance(topic); first < 0.15*before {
			t.Errorf("attention has no inertia: from %v to %v in one pulse", before, first)
		}
		for range 30 {
			l.hear(10*time.Second, topic)
		}
		if after := l.distance(topic); after > 0.1*before {
			t.Errorf("attention is still %v from the topic, having been %v", after, before)
		}
		l.expect("attention_speed", 0, 0.002)
	}
}

func TestReadingsAndEmotionsKeepOffTheirBounds(t *testing.T) {
	l := born(t)
	emotions := affect.Names()
	names := append(emotions[:], "entropy", "divergence", "omega", "strain")
	pinned, low, high := map[string]int{}, map[string]float64{}, map[string]float64{}
	l.chat(20, nil)
	l.chat(200, func() {
		for _, name := range names {
			x := l.value(name)
			if x < 0.02 || x > 0.98 || name == "omega" && x > 0.88 {
				pinned[name]++
			}
			low[name], high[name] = min(cmp.Or(low[name], x), x), max(high[name], x)
		}
	})
	for _, name := range names {
		if pinned[name] > 20 || high[name]-low[name] < 0.02 {
			t.Errorf("%s was at a bound on %d of 200 turns, and ranged from %v to %v", name, pinned[name], low[name], high[name])
		}
	}
	if severity := l.State().Readings()["severity"]; severity == "critical" {
		t.Error("an ordinary conversation reads as critical")
	}
}

func TestAffectiveMassSurvivesAndFollowsTheMoodOfFormation(t *testing.T) {
	mass := func(l *life) float64 {
		l.news = []BeliefChange{belief(900, 0, about(3, 3))}
		l.hear(time.Second, about(3, 3))
		point, _, _ := l.State().Belief(&BeliefChange{Proposition: 900})
		return point.Mass
	}
	content, shaken := born(t), born(t)
	content.chat(20, nil)
	shaken.hold(0.9, 0, 10*time.Minute)
	if a, b := mass(content), mass(shaken); a < 0.8 || b > a-0.3 {
		t.Errorf("a belief of strength 0.5 weighs %v when formed at ease and %v in crisis", a, b)
	}
}

func TestOmegaMovesByItsDriversAndNoMore(t *testing.T) {
	l := born(t, "affect.enabled", "false", "gravity.enabled", "false")
	l.hear(0, Percept{})
	l.expect("omega", 0.52-1e-12, 0.52+1e-12)
	for range 60 {
		l.wait(time.Minute)
		l.expect("omega", 0.5, 0.52)
	}
	l.expect("omega", 0.514, 0.515) // 0.005 of the excess a minute
	for range 500 {
		l.hear(time.Second, Percept{})
	}
	l.expect("omega", 0.85, 0.9)

	for name, c := range map[string]struct {
		origin Origin
		change string
		want   float64
	}{
		"tool":          {FromTool, "", 0.51},
		"failed tool":   {FromFailedTool, "", 0.49},
		"belief":        {FromScene, Formed, 0.52},
		"contradiction": {FromScene, Contradicted, 0.47},
	} {
		l := born(t, "affect.enabled", "false")
		if c.change != "" {
			l.news = []BeliefChange{{Change: c.change, Proposition: 1}}
		}
		if l.hear(0, Percept{Origin: c.origin}); math.Abs(l.value("omega")-c.want) > 1e-12 {
			t.Errorf("after a %s, Ω is %v, want %v", name, l.value("omega"), c.want)
		}
	}
}

func TestAffectNudgesOmegaAndSteersAttention(t *testing.T) {
	after := func(settings ...string) *life {
		l := born(t, settings...)
		for n := range uint64(20) {
			l.hear(20*time.Second, kind(n))
		}
		l.hear(20*time.Second, about(1, 1))
		return l
	}
	full := after()
	if flat := after("affect.nudge", "0"); full.value("omega") < flat.value("omega")+0.002 {
		t.Errorf("Ω is %v with the nudge and %v without", full.value("omega"), flat.value("omega"))
	}
	if held := after("affect.steering", "3"); held.value("attention_speed") > 0.8*full.value("attention_speed") {
		t.Error("steering did not hold attention near where the feeling arose")
	}
}

func TestSurpriseFadesBeforeTrust(t *testing.T) {
	p := configOf(t).Params.Affect
	field := affect.NewField(nil)
	strong := affect.Neutral()
	strong[affect.Surprise], strong[affect.Trust] = 0.5, 1
	field.Add(field.Next(&p, strong, num.Vec{}, 0))
	var feeling affect.Feeling
	for range 10 {
		packet := field.Next(&p, affect.Neutral(), num.Vec{}, 0)
		feeling = field.Sample(&p, &packet, num.Vec{})
		field.Add(packet)
	}
	if surprise, trust := feeling.Emotion[affect.Surprise], feeling.Emotion[affect.Trust]-0.5; surprise <= 0 || surprise > trust/1.5 {
		t.Errorf("of equal surprise and trust, %v and %v are left", surprise, trust)
	}
}

func TestTheDamperNeitherOvershootsNorReverses(t *testing.T) {
	p := configOf(t, "sentinel.calibration_time", "2592000").Params.Sentinel
	for _, step := range []float64{0.01, 0.2, 0.7} {
		s := sentinel.Calm()
		rest, last := s.Strain, s.Strain
		for range 20 {
			s.Watch(&p, 60, sentinel.Health{Physical: sentinel.Calm().Usual + step}, 0)
			if s.Strain < last || s.Strain > rest+step {
				t.Fatalf("a step of %v took strain from %v to %v", step, last, s.Strain)
			}
			last = s.Strain
		}
		if moved := s.Strain - rest; step < p.StaticFriction && moved != 0 || step > p.StaticFriction && moved < step-0.011 {
			t.Errorf("a step of %v moved strain by %v", step, moved)
		}
	}
}

func TestTheSentinelCalibratesToItsOwnBaseline(t *testing.T) {
	l := born(t)
	l.hold(0.9, 0, 15*time.Minute)
	acute := l.State().Readings()["severity"]
	l.wait(72 * time.Hour)
	if chronic := l.State().Readings()["severity"]; acute != "warning" && acute != "critical" || chronic != "all_clear" {
		t.Errorf("a new crisis reads %s, and a lasting one %s", acute, chronic)
	}
}

func TestMemoriesKeepTheirSomaticStateAndEchoIt(t *testing.T) {
	revisit := func(settings ...string) *life {
		l := born(t, settings...)
		for n := range uint64(15) {
			l.hear(30*time.Second, hostile(n))
		}
		l.wait(9 * time.Hour)
		l.hear(0, about(99, 20))
		return l
	}
	l := revisit()
	formed := slices.Collect(l.State().Points())[14]
	if formed.FiringMode != "burst" || formed.Strain < 0.6 || formed.Omega > 0.45 {
		t.Errorf("a memory formed in crisis holds %+v", formed)
	}
	if numb := revisit("sentinel.echo", "0"); l.value("stress") < numb.value("stress")+0.03 {
		t.Errorf("recalling it gives stress %v, and %v with no echo", l.value("stress"), numb.value("stress"))
	}
}

func TestADormantMemorySurfacesWithItsEmotion(t *testing.T) {
	l := born(t)
	for n := range uint64(8) {
		l.hear(20*time.Second, hostile(n))
	}
	l.hold(0, 0.9, 4*time.Minute)
	l.hold(0, 0, time.Minute)
	for n := range uint64(6) {
		elsewhere := hostile(n)
		elsewhere.Position = about(5, n).Position
		l.hear(20*time.Second, elsewhere)
	}
	if recalls := l.State().Recalls(); !slices.ContainsFunc(recalls, func(r Recall) bool { return r.Via == "affect" && r.Content <= 8 }) {
		t.Errorf("no memory of the first quarrel came up: %+v", recalls)
	}
}

func TestLayerTwoCentroidsAndTheIdentityCentre(t *testing.T) {
	l := born(t)
	doubtful := belief(2, 70, about(2, 2))
	doubtful.Confidence, doubtful.Strength = 0.5, 0.1
	l.news = []BeliefChange{belief(1, 70, about(1, 1)), doubtful}
	l.hear(0, about(1, 1))
	points := l.State().space.Beliefs.Points()
	centroid, a, b := points[0], points[1], points[2]
	want := num.Widen(a.Position).Times(a.Mass()).Plus(b.Mass(), num.Widen(b.Position)).Times(1 / (a.Mass() + b.Mass()))
	if centroid.Kind != manifold.Centroid || centroid.Position != want.Narrow() {
		t.Errorf("the centroid is at %v, want %v", centroid.Position, want)
	}
	if l.State().attention.Identity.Narrow() != a.Position {
		t.Error("the identity centre is not the one sure belief")
	}

	l.news = []BeliefChange{{Change: Superseded, Assertion: 1}}
	l.hear(time.Minute, about(1, 2))
	l.wait(10 * time.Second)
	if l.State().space.Beliefs.Points()[0].Position != b.Position || slices.ContainsFunc(l.State().Recalls(), func(r Recall) bool { return r.Content == a.Content }) {
		t.Error("a superseded belief still pulls")
	}
}

func TestExpansionStartsAtHelixsRateAndIsBounded(t *testing.T) {
	g := configOf(t).Params.Gravity
	expansion := func(n int) float64 {
		points := make([]manifold.Point, n)
		for i := range points {
			points[i] = manifold.Point{Key: uint64(i), Archived: true}
		}
		field, err := manifold.NewField(points, "")
		if err != nil {
			t.Fatal(err)
		}
		return manifold.Space{Beliefs: field}.Expansion(&g)
	}
	if one, many := expansion(1), expansion(20_000); math.Abs(one-1.0005) > 1e-6 || many > 2 || many < 1.99 {
		t.Errorf("the space grows by %v with one belief and %v with 20,000", one, many)
	}
}

func TestTheAnchorFieldIsTheSummedPotential(t *testing.T) {
	l := born(t)
	l.chat(30, nil)
	anchors, err := l.State().Anchors()
	if err != nil || len(anchors) != 512 {
		t.Fatal(len(anchors), err)
	}
	want := 0.0
	for p := range l.State().Points() {
		d := num.Widen(p.Position).Minus(num.Widen(anchors[17].Position))
		want += float64(p.Weight) / math.Sqrt(d.Dot(d)+0.05)
	}
	if got := anchors[17].Potential; math.Abs(got-want) > 1e-5*want {
		t.Errorf("the potential is %v, want %v", got, want)
	}
}

func TestWeightsCoolWithAgeInFewRewrites(t *testing.T) {
	l := born(t, "pulse.timeout", "24h", "pulse.slow_cadence", "10")
	l.hear(0, about(1, 1))
	var weights []float32
	for range 600 {
		l.wait(10 * time.Second)
		weights = append(weights, l.State().space.Memories.Points()[0].Weight)
	}
	weights = slices.Compact(weights)
	if !slices.IsSortedFunc(weights, func(a, b float32) int { return cmp.Compare(b, a) }) || len(weights) > 12 || weights[len(weights)-1] > weights[0]/20 {
		t.Errorf("its weights were %v", weights)
	}
}
