package world_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/sim/world"
)

type sample struct {
	Flag  bool
	Wide  uint32
	Pair  [2]int8
	Name  string
	Parts []struct {
		X    float32
		Tags []string
	}
}

func TestCanonicalFormHasNoPadding(t *testing.T) {
	want := []byte{1, 2, 1, 0, 0, 0xff, 3, 2, 'h', 'i', 0}
	if got := world.Marshal(sample{Flag: true, Wide: 0x102, Pair: [2]int8{-1, 3}, Name: "hi"}); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzCodec(f *testing.F) {
	f.Add([]byte{1, 2, 1, 0, 0, 0xff, 3, 2, 'h', 'i', 1, 0, 0, 0x80, 0x3f, 2, 1, 'a', 0})
	f.Add([]byte{2, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0x7f})
	codec := world.NewCodec[sample]()
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := codec.Decode(data)
		if err != nil {
			if !reflect.ValueOf(v).IsZero() {
				t.Error("a failed Decode returned part of a value")
			}
			return
		}
		again, err := codec.Decode(world.Marshal(v))
		if err != nil || !bytes.Equal(world.Marshal(again), world.Marshal(v)) {
			t.Errorf("%+v came back as %+v, %v", v, again, err)
		}
	})
}

func TestStringsOfAnyLengthComeBackApartFromTheInput(t *testing.T) {
	var texts []string
	for n := range 600 {
		texts = append(texts, strings.Repeat(string(rune('a'+n%26)), n*n%307))
	}
	data := world.Marshal(texts)
	got, err := world.NewCodec[[]string]().Decode(data)
	if clear(data); err != nil || !slices.Equal(got, texts) {
		t.Errorf("the strings did not come back as they were: %v", err)
	}
}
