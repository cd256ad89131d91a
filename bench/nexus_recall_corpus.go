package bench

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus"
)

const (
	recallDims       = 384
	recallVocabulary = 50_000
	turnsPerSpeaker  = 1000
)

var recallOpening = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// recallTurn is a made-up message: one claim, then a dozen words that are as
// unevenly common as those of English. Its number alone decides it.
type recallTurn struct {
	nexus.Observation
	verb  string
	topic []string
}

func madeUpWord(rank int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var word []byte
	for rank += len(consonants) * len(vowels); rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word)
}

func newRecallTurn(i, n int) recallTurn {
	random := rand.New(rand.NewPCG(uint64(i), 5))
	word := func() string { // Zipf's law, less the ten commonest words, which are stop words
		return madeUpWord(int(10 * math.Pow(recallVocabulary/10, random.Float64())))
	}
	var t recallTurn
	for range 12 {
		t.topic = append(t.topic, word())
	}
	const conversation = 20 // turns, between two speakers
	speaker := (i/conversation*2 + i%2) % max(2, n/turnsPerSpeaker)
	t.verb = []string{"like", "own", "play", "use", "study", "prefer", "eat", "drink", "speak", "have"}[random.IntN(10)]
	t.Observation = nexus.Observation{
		Key: strconv.Itoa(i), From: "Q" + madeUpWord(speaker), Time: recallOpening.Add(time.Duration(i/conversation) * time.Hour),
		Text:   fmt.Sprintf("I %s %s. About the %s and a %s.", t.verb, t.topic[0], strings.Join(t.topic[1:6], " "), strings.Join(t.topic[6:], " ")),
		Vector: randomDirection(random, make([]float32, recallDims)),
	}
	return t
}

// randomDirection adds a random unit vector to v, and scales the sum to length 1.
func randomDirection(random *rand.Rand, v []float32) []float32 {
	var sum float64
	for d := range v {
		v[d] += (2*random.Float32() - 1) * float32(math.Sqrt(3.0/recallDims))
		sum += float64(v[d] * v[d])
	}
	for d := range v {
		v[d] /= float32(math.Sqrt(sum))
	}
	return v
}

// query asks for the turn with a vector near its own, and either by three of its words or by its claim.
func (t recallTurn) query(random *rand.Rand, byClaim bool) nexus.Query {
	text := fmt.Sprintf("What did %s say about the %s?", t.From, strings.Join(t.topic[:3], " and "))
	if byClaim {
		text = fmt.Sprintf("Does %s %s %s?", t.From, t.verb, t.topic[0])
	}
	return nexus.Query{Text: text, Vector: randomDirection(random, t.Vector)}
}

// fillForRecall observes n turns into a store in dir, and with forPeer also writes them there as plain files.
func fillForRecall(ctx context.Context, dir string, n int, forPeer bool) (err error) {
	memory, err := nexus.Open(ctx, nexus.Options{Dir: dir, NoSync: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, memory.Close()) }()
	var files [2]*bufio.Writer
	for i, name := range []string{"texts.txt", "vectors.f32"} {
		file, createErr := os.Create(filepath.Join(dir, name))
		if createErr != nil {
			return createErr
		}
		files[i] = bufio.NewWriter(file)
		defer func() { err = errors.Join(err, files[i].Flush(), file.Close()) }()
	}
	for done := 0; done < n; done += intakeBatch {
		var batch []nexus.Observation
		for i := done; i < min(done+intakeBatch, n); i++ {
			turn := newRecallTurn(i, n)
			batch = append(batch, turn.Observation)
			if forPeer {
				fmt.Fprintln(files[0], turn.From+":", turn.Text)
				if err := binary.Write(files[1], binary.LittleEndian, turn.Vector); err != nil {
					return err
				}
			}
		}
		if _, err := memory.ObserveBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}
