package chat_test

import (
	"context"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
)

// A live actor withdraws its calls when it is stopped.
func TestAWithdrawnCallIsNoFailureOfTheModels(t *testing.T) {
	ctx, withdraw := context.WithCancel(t.Context())
	over := make(chan struct{})
	server := chattest.Serve(t, "openai", func(chattest.Asked) chattest.Answer {
		withdraw()
		<-over
		return fine
	})
	var log strings.Builder
	m := open(t, server, chat.Options{Log: &log})
	_, _, err := m.Ask(ctx, chat.Main, hello)
	close(over)
	if tally := m.Tallies()[0]; err == nil || tally.Failed > 0 || log.Len() > 0 {
		t.Errorf("%v, %+v, and it said %q", err, tally, log.String())
	}
}
