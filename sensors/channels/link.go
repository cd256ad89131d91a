package channels

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
)

var tokenShape = regexp.MustCompile(`^[\w.:=+-]+$`)

func token(variable string) (string, error) {
	token := strings.TrimPrefix(strings.TrimSpace(os.Getenv(variable)), "Bot ")
	switch {
	case token == "":
		return "", fault.Errorf("%s is not set; set it to your bot's token, or remove that service's ids from the contacts", variable)
	case !tokenShape.MatchString(token):
		return "", fault.Errorf("%s holds a space, quote or other character that no token has; set it to the token alone", variable)
	}
	return token, nil
}

// errRefused is a service's refusal of the token.
var errRefused = errors.New("the token was refused")

// notTaken is a failure after which a request can safely be repeated.
type notTaken struct {
	error
	wait time.Duration // as the service asked; zero if it was not reached
}

func (e *notTaken) Unwrap() error { return e.error }

func rateLimited(wait time.Duration) error {
	return &notTaken{fmt.Errorf("rate limited for %v", wait), max(wait, time.Millisecond)}
}

// patiently calls try again while that is safe, within a minute in all.
func patiently(ctx context.Context, try func() error) error {
	limit := time.Now().Add(time.Minute)
	for unreached := 0; ; {
		err := try()
		var again *notTaken
		if !errors.As(err, &again) {
			return err
		}
		wait := again.wait
		if wait == 0 {
			wait, unreached = time.Second<<unreached, unreached+1
		}
		if unreached > 3 || time.Now().Add(wait).After(limit) {
			return err
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A link is what the services have in common: an address, a token to keep out of errors, and a connection that breaks.
type link struct {
	name, url, token string
	log              io.Writer
	pause            time.Duration // before the next try; zero while connected
}

func newLink(name, url, token string, log io.Writer) link {
	return link{name: name, url: strings.TrimSuffix(url, "/"), token: token, log: log}
}

// masked returns an error with no token in it, nor in anything that it wraps.
func (l *link) masked(err error) error {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err
	}
	text := strings.NewReplacer(l.token, "***", url.QueryEscape(l.token), "***").Replace(err.Error())
	clean := fmt.Errorf("%.300s", strings.Join(strings.Fields(text), " "))
	if dial := new(net.OpError); errors.As(err, &dial) && dial.Op == "dial" {
		return &notTaken{error: clean}
	}
	return clean
}

// lost waits before the next try, longer each time. An outage is told once.
func (l *link) lost(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if l.pause == 0 {
		fmt.Fprintf(l.log, "Lost %s, and trying again: %v\n", l.name, cause)
	}
	l.pause = min(max(250*time.Millisecond, 2*l.pause), 30*time.Second)
	if asked := new(notTaken); errors.As(cause, &asked) {
		return sleep(ctx, max(l.pause, asked.wait))
	}
	return sleep(ctx, l.pause)
}

func (l *link) connected() {
	if l.pause != 0 {
		fmt.Fprintf(l.log, "Connected to %s again.\n", l.name)
	}
	l.pause = 0
}
