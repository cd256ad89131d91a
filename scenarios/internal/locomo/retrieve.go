package locomo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/nexus"
)

// Params say how turns are retrieved.
type Params struct {
	Method   string `yaml:"method" default:"nexus" oneof:"nexus,bm25,vector,gravity" doc:"nexus is the recall of the actor and of 'orrery memory recall'"`
	Captions bool   `yaml:"captions" default:"true" doc:"add the caption of a turn's photo to its text"`
	Context  bool   `yaml:"context" default:"false" doc:"bm25: stem the words, index the date, and add half the score of the better neighbour"`

	Projection string  `yaml:"projection" default:"random" oneof:"random,learned" doc:"gravity: random axes, or the principal axes of the conversation's own turns"`
	Dimensions int64   `yaml:"dimensions" default:"8" range:"1,64" doc:"gravity: dimensions of the space"`
	Recency    float64 `yaml:"recency" default:"1" range:"0,1" doc:"gravity: exponent on a memory's weight; 0 makes all ages alike"`
	Prior      float64 `yaml:"prior" default:"0" range:"0,1" doc:"vector: weight of the logarithm of gravity's score, added to the cosine of the nearest 100"`

	Rerank int64 `yaml:"rerank" default:"0" range:"0,200" doc:"how many of the best turns a cross-encoder ranks again; 0 for none"`
}

// UsesGravity reports whether the parameters of gravity matter.
func (p Params) UsesGravity() bool {
	return p.Method == "gravity" || p.Method == "vector" && p.Prior > 0
}

// Depth is how many turns are retrieved for a question.
const Depth = 25

// Tools are what retrievers need from outside.
type Tools struct {
	Embed Embedding
	// CrossEncode scores passages for a question, higher for better.
	CrossEncode func(ctx context.Context, question string, passages []string) ([]float32, error)
	Actor       *actor.Params // for gravity's constants
	Backend     kernels.Backend
}

// Embedding is a function that serves as the Nexus's embedder.
type Embedding func(ctx context.Context, texts []string) ([][]float32, error)

// Embed calls it.
func (e Embedding) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return e(ctx, texts)
}

// ranker returns the places of the best turns for question number i, best first.
type ranker func(i, limit int) ([]int, error)

// search is one conversation, and the questions put to it.
type search struct {
	Params
	Tools
	turns     []Turn
	questions []string
}

// Retrieve returns for each question the places of its best turns, best first. An empty question has none.
func Retrieve(ctx context.Context, turns []Turn, questions []string, p Params, tools Tools) (found [][]int, err error) {
	s := &search{p, tools, turns, questions}
	var rank ranker
	switch p.Method {
	case "bm25":
		rank = s.bm25()
	case "vector":
		rank, err = s.vector(ctx)
	case "gravity":
		rank, err = s.gravity(ctx)
	default:
		var memory *nexus.Nexus
		if memory, err = nexus.Open(ctx, nexus.Options{Threads: 1, Embedder: tools.Embed}); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, memory.Close()) }()
		rank, err = s.recall(ctx, memory)
	}
	if err != nil {
		return nil, err
	}
	found = make([][]int, len(questions))
	for i, question := range questions {
		if question == "" {
			continue
		}
		best, err := rank(i, max(Depth, int(p.Rerank)))
		if err == nil && p.Rerank > 0 {
			err = s.rerank(ctx, question, best[:min(len(best), int(p.Rerank))])
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		found[i] = best[:min(len(best), Depth)]
	}
	return found, nil
}

func (s *search) text(i int) string {
	if s.Captions {
		return s.turns[i].Captioned
	}
	return s.turns[i].Text
}

// spoken names the speaker, for the methods that have no other way to know who it was.
func (s *search) spoken(i int) string { return s.turns[i].Speaker + ": " + s.text(i) }

// embed returns the vectors of the turns, in some wording, and of the questions.
func (s *search) embed(ctx context.Context, wording func(int) string) (turns, questions [][]float32, err error) {
	texts := make([]string, len(s.turns))
	for i := range texts {
		texts[i] = wording(i)
	}
	vectors, err := s.Embed(ctx, append(texts, s.questions...))
	if err != nil {
		return nil, nil, err
	}
	return vectors[:len(texts)], vectors[len(texts):], nil
}

// recall observes every turn, and asks the Nexus with its defaults at the time of the last.
func (s *search) recall(ctx context.Context, memory *nexus.Nexus) (ranker, error) {
	observations := make([]nexus.Observation, len(s.turns))
	for i, turn := range s.turns {
		observations[i] = nexus.Observation{Key: strconv.Itoa(i), From: turn.Speaker, Text: s.text(i), Time: turn.Time}
	}
	_, err := memory.ObserveBatch(ctx, observations)
	return func(i, limit int) (best []int, err error) {
		answer, err := memory.Recall(ctx, nexus.Query{Text: s.questions[i], Time: s.turns[len(s.turns)-1].Time, Limit: limit})
		for _, item := range answer.Items {
			if place, err := strconv.Atoi(item.Key); err == nil && item.Kind == nexus.KindObservation {
				best = append(best, place)
			}
		}
		return best, err
	}, err
}

// rerank fuses the first ranking with a cross-encoder's, by reciprocal rank.
func (s *search) rerank(ctx context.Context, question string, best []int) error {
	passages := make([]string, len(best))
	for rank, i := range best {
		passages[rank] = s.spoken(i)
	}
	scores, err := s.CrossEncode(ctx, question, passages)
	if err != nil {
		return err
	}
	const damping = 10
	fused := make([]float64, len(best))
	for second, first := range top(scores, len(scores)) {
		fused[first] = 1/float64(damping+first) + 1/float64(damping+second)
	}
	before := slices.Clone(best)
	for rank, first := range top(fused, len(fused)) {
		best[rank] = before[first]
	}
	return nil
}

// top returns the places of the highest scores. Ties go to the earlier.
func top[T float32 | float64](scores []T, limit int) []int {
	places := make([]int, len(scores))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return places[:min(limit, len(places))]
}
