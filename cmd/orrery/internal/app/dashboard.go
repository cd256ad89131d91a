package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/reports/dashboard"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/view"
)

// Dashboard serves a recorded run until ctx ends. It calls ready with its address.
func Dashboard(ctx context.Context, dir, address string, o Options, ready func(Address) error) error {
	if _, err := sim.View(ctx, dir, nil); err != nil {
		return err
	}
	token, err := dashboardToken()
	if err != nil {
		return err
	}
	address = cmp.Or(address, dashboard.DefaultAddress)
	listener, err := dashboard.Listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()

	changed := make(chan struct{}, 1)
	source := o.recordedSource(dir)
	source.Changed = changed
	source.Now = func(ctx context.Context) (*view.View, error) { return sim.View(ctx, dir, nil) }
	source.Review = func(ctx context.Context, v dashboard.Verdict) error {
		_, err := o.amend(context.WithoutCancel(ctx), dir, deciding(v))
		select {
		case changed <- struct{}{}:
		default:
		}
		return err
	}
	server := dashboard.New(source, address, token)
	if server.Exposed() {
		fmt.Fprintf(o.Log, "notice: all that the dashboard shows goes, unencrypted, to whoever reaches %s with the token\n", address)
	}
	at, remove := o.addressOf(listener, token)
	defer remove()
	if err := ready(at); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}

// Address is where a dashboard is.
type Address struct {
	URL  string `json:"dashboard"`      // with the token
	Link string `json:"link,omitempty"` // a private file that leads there
}

// addressOf also returns a function that removes the link.
func (o Options) addressOf(listener net.Listener, token string) (at Address, remove func()) {
	at.URL = dashboard.URL(listener) + "?token=" + url.QueryEscape(token)
	var err error
	if at.Link, remove, err = dashboard.Link(at.URL); err != nil {
		fmt.Fprintln(o.Log, "notice:", err)
		return at, func() {}
	}
	return at, remove
}

const tokenVariable = "ORRERY_TOKEN"

func dashboardToken() (string, error) {
	token := cmp.Or(os.Getenv(tokenVariable), rand.Text())
	if len(token) < 16 {
		return "", fault.Errorf("%s has %d characters; give it 16 or more, or unset it for a random token", tokenVariable, len(token))
	}
	return token, nil
}

func deciding(v dashboard.Verdict) func(*sim.Engine) error {
	return func(e *sim.Engine) error {
		return e.Decide(sim.Verdict{ID: v.ID, Decision: v.Decision, Meaning: v.Meaning, Reviewer: "dashboard"})
	}
}
