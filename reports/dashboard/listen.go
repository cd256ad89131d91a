package dashboard

import (
	"errors"
	"fmt"
	"html"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/orrery/orrery/internal/fault"
)

// DefaultAddress is reached from this machine alone.
const DefaultAddress = "127.0.0.1:5050"

// Listen opens HOST:PORT. Port 0 takes a free one. With no host, it is 127.0.0.1:
// other machines are let in only by naming an address that they reach.
func Listen(address string) (net.Listener, error) {
	host, port, err := split(address)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	const inUseOnWindows = syscall.Errno(10048)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, inUseOnWindows):
		return nil, fault.Errorf("port %s on %s is already in use, perhaps by another Orrery; stop that program, or take a free port with --listen %s", port, host, net.JoinHostPort(host, "0"))
	case errors.Is(err, os.ErrPermission):
		return nil, fault.Errorf("permission to listen on port %s was denied; give --listen a port above 1023", port)
	}
	return nil, fault.Errorf("%w; give --listen an address of this machine, such as %s", err, DefaultAddress)
}

func split(address string) (host, port string, err error) {
	if port = address; strings.Contains(address, ":") {
		host, port, err = net.SplitHostPort(address)
	}
	if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil {
		return "", "", fault.Errorf("--listen takes HOST:PORT, such as %s, not %q", DefaultAddress, address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return host, port, nil
}

// URL is where a browser on this machine finds a listener.
func URL(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d/", address.Port)
	}
	return "http://" + address.String() + "/"
}

// Exposed reports whether other machines may reach the dashboard.
func (s *Server) Exposed() bool { return s.guard.exposed }

// Link writes a page that only this user can read, and that leads on to an address. A terminal hands a clicked
// address to the browser as an argument, which every user can see, so one with a token is opened through the page.
func Link(address string) (link string, remove func(), err error) {
	file, err := os.CreateTemp("", "orrery-dashboard-*.html")
	if err != nil {
		return "", nil, fmt.Errorf("writing the dashboard's link: %w; point TMPDIR at a folder of your own", err)
	}
	remove = func() { _ = os.Remove(file.Name()) } // one that stays behind is still private
	_, err = fmt.Fprintf(file, `<!doctype html><title>Orrery</title><meta http-equiv="refresh" content="0;url=%s">`, html.EscapeString(address))
	path, lost := filepath.Abs(file.Name())
	if err = errors.Join(err, lost, file.Close()); err != nil {
		remove()
		return "", nil, err
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), remove, nil
}
