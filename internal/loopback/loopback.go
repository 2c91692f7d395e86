// Package loopback serves HTTP to programs on this machine, and not to the web pages that it shows.
package loopback

import (
	"context"
	"math"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/fault"
)

// Listener is a bound address with the host name under which the person asked for it.
type Listener struct {
	socket net.Listener
	host   string
}

// ListenFrom binds 127.0.0.1 at the first free one of count ports. A port that is held is left alone.
func ListenFrom(ctx context.Context, first, count int) (*Listener, error) {
	if first < 1 || first > math.MaxUint16 {
		return nil, fault.New(fault.InvalidArgument, "%d is not a port; give one from 1 to 65535", first)
	}
	last := min(first+count-1, math.MaxUint16)
	for port := first; port <= last; port++ {
		if l, err := Listen(ctx, strconv.Itoa(port)); err == nil {
			return l, nil
		}
	}
	return nil, fault.New(fault.Unavailable, "no loopback port from %d to %d is free; end another reins process, or choose other ports with --port", first, last)
}

// Port is the port that is bound.
func (l *Listener) Port() int { return int(netip.MustParseAddrPort(l.socket.Addr().String()).Port()) }

// Close frees the port of a listener that will not serve.
func (l *Listener) Close() error { return l.socket.Close() }

// Listen binds "port", ":port" or "host:port". Without a host it binds 127.0.0.1.
func Listen(ctx context.Context, address string) (*Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fault.New(fault.InvalidArgument, "%q is not an address; give a port, or host:port", address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fault.New(fault.Unavailable, "%w; choose another address", err)
	}
	return &Listener{socket: socket, host: host}, nil
}

// URL is the origin at which the listener is bound.
func (l *Listener) URL() string { return "http://" + l.socket.Addr().String() }

// Local reports whether only this machine can connect.
func (l *Listener) Local() bool {
	address, ok := l.socket.Addr().(*net.TCPAddr)
	return ok && address.IP.IsLoopback()
}

// Serve answers until ctx ends, which also cancels the requests, and closes the listener.
// A request with a foreign Host or Origin gets 403 and does not reach the handler, which has to
// check Origin itself at the paths in anyOrigin.
func (l *Listener) Serve(ctx context.Context, handler http.Handler, anyOrigin ...string) error {
	server := &http.Server{
		Handler:           guard(handler, l.host, l.Local(), anyOrigin...),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       10 * time.Minute,
	}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	if err := server.Serve(l.socket); ctx.Err() == nil {
		return err
	}
	return nil
}

func guard(next http.Handler, named string, local bool, anyOrigin ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !ownHost(r.Host, named, local) {
			http.Error(w, "forbidden: this server does not answer to that Host", http.StatusForbidden)
			return
		}
		for _, origin := range r.Header.Values("Origin") {
			if !strings.EqualFold(origin, "http://"+r.Host) && !slices.Contains(anyOrigin, r.URL.Path) {
				http.Error(w, "forbidden: web pages from another origin may not call this server", http.StatusForbidden)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// ownHost defeats DNS rebinding, which needs a name. The port is not compared, since a tunnel may change it.
func ownHost(authority, named string, local bool) bool {
	host := (&url.URL{Host: authority}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || !local
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, named)
}
