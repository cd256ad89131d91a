package health

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
)

// ramp is 0 at fine and 1 at dire.
func ramp(x, fine, dire float64) float64 { return max(0, min(1, (x-fine)/(dire-fine))) }

// processor returns a probe of how busy the cores have been over about a minute.
// A busy machine slows the actor and does not stop it, so it counts for half at most.
func processor() func(context.Context) (float64, error) {
	var last cpu.TimesStat
	var busy float64
	total := func(t cpu.TimesStat) float64 {
		return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal + t.Idle + t.Iowait
	}
	return func(ctx context.Context) (float64, error) {
		times, err := cpu.TimesWithContext(ctx, false)
		if err != nil || len(times) == 0 {
			return 0, errors.Join(err, errors.New("no processor times"))
		}
		now := times[0]
		if passed := total(now) - total(last); passed > 0 && total(last) > 0 {
			busy += (1 - (now.Idle+now.Iowait-last.Idle-last.Iowait)/passed - busy) / 3
		}
		last = now
		return ramp(busy, 0.85, 1) / 2, nil
	}
}

func memory(ctx context.Context) (float64, error) {
	m, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil || m.Total == 0 {
		return 0, errors.Join(err, errors.New("no memory figures"))
	}
	return ramp(float64(m.Available)/float64(m.Total), 0.15, 0.02), nil
}

func space(ctx context.Context, dir string) (float64, error) {
	usage, err := disk.UsageWithContext(ctx, dir)
	if err != nil {
		return 0, err
	}
	return ramp(float64(usage.Free), 2<<30, 100<<20), nil
}

// distinct returns the scheme and host of each URL, once.
func distinct(addresses []string) (endpoints []url.URL) {
	for _, address := range addresses {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			if endpoint := (url.URL{Scheme: u.Scheme, Host: u.Host}); !slices.Contains(endpoints, endpoint) {
				endpoints = append(endpoints, endpoint)
			}
		}
	}
	return endpoints
}

// unreachable is 0 if every endpoint answers, and from a half to 1 as more of them do not.
func unreachable(ctx context.Context, endpoints []url.URL) float64 {
	down := 0.0
	for _, endpoint := range endpoints {
		if knock(ctx, &endpoint) != nil {
			down++
		}
	}
	if down == 0 {
		return 0
	}
	return max(0.5, down/float64(len(endpoints)))
}

// knock costs no tokens and carries no key.
func knock(ctx context.Context, endpoint *url.URL) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	request := (&http.Request{Method: http.MethodHead, URL: endpoint, Header: http.Header{}, Close: true}).WithContext(ctx)
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil {
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(endpoint.Hostname(), cmp.Or(endpoint.Port(), endpoint.Scheme)))
	if err != nil {
		return err
	}
	return conn.Close()
}
