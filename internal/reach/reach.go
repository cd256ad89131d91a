// Package reach tells whether an address lies beyond this machine.
package reach

import (
	"net"
	"net/url"
	"strings"
)

// Host returns a URL's host and port, with no password, or "" if it has none.
func Host(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

// Remote reports whether a host, with or without a port, is another machine.
func Remote(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip := net.ParseIP(name)
	return name != "" && !strings.EqualFold(name, "localhost") && !ip.IsLoopback() && !ip.IsUnspecified()
}
