package health

import (
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/sim/event"
)

func TestTroubleIsToldWhenItBeginsAndEnds(t *testing.T) {
	server := httptest.NewServer(nil)
	var behind atomic.Int64
	p := New(Options{Dir: t.TempDir(), Endpoints: []string{server.URL + "/v1", server.URL}, Loop: func() time.Duration { return time.Duration(behind.Load()) }})
	p.round = time.Millisecond
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	got := map[string][]float64{}
	err := p.Run(ctx, func(e event.Event) error {
		if !slices.Contains(Names, e.Name) || e.Kind != event.Sensor || e.Value < 0 || e.Value > 1 {
			t.Errorf("%+v", e)
		}
		switch got[e.Name] = append(got[e.Name], e.Value); {
		case e.Name == modelsName && e.Value == 0:
			server.Close()
		case e.Name == modelsName:
			behind.Store(int64(time.Minute))
		case e.Name == loopName && len(got[loopName]) == 2:
			behind.Store(0)
		case e.Name == loopName && len(got[loopName]) == 3:
			stop()
		}
		return nil
	})
	if err != nil || len(got) != 5 || !slices.Equal(got[modelsName], []float64{0, 1}) || !slices.Equal(got[loopName], []float64{0, 1, 0}) {
		t.Errorf("got %v, %v", got, err)
	}
	if p.Leaves() != nil || len(New(Options{Endpoints: []string{"https://models.example/v1"}}).Leaves()) != 1 {
		t.Error("only a probe of another machine leaves this one")
	}
}

func TestAHoveringOrUnreadableProbeIsToldOnce(t *testing.T) {
	var level float64
	p := probe{name: "x", read: func(context.Context) (float64, error) {
		if level < 0 {
			return 0, errors.New("unreadable")
		}
		return level, nil
	}}
	var got []event.Event
	for _, level = range []float64{0, 0.12, 0.13, 0.12, 0.5, 0.4, 0.36, -1, -1, 0.5} {
		if e, changed := p.take(t.Context()); changed {
			got = append(got, event.Event{Name: e.Name, Value: e.Value})
		}
	}
	if want := []event.Event{{Name: "x"}, {Name: "x", Value: 0.5}, {Name: "x.unreadable", Value: 1}, {Name: "x", Value: 0.5}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
