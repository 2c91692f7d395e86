package browsertest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
)

// Tunnel relays the protocol to a browser, as a port forward or a hosted service does, and records it.
type Tunnel struct {
	Socket string // the ws:// URL

	mu     sync.Mutex
	header http.Header
	sent   strings.Builder
	cut    context.CancelFunc
}

// NewTunnel relays until the test ends. Commands pass through a [strings.Replacer] of the given pairs.
func NewTunnel(t testing.TB, c *Chromium, oldNew ...string) *Tunnel {
	tunnel, replacer := &Tunnel{}, strings.NewReplacer(oldNew...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		tunnel.mu.Lock()
		tunnel.header, tunnel.cut = r.Header, cancel
		tunnel.mu.Unlock()
		client, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = client.CloseNow() }()
		browser, _, err := websocket.Dial(ctx, c.Socket, nil) //nolint:bodyclose // the socket owns the body
		if err != nil {
			return
		}
		defer func() { _ = browser.CloseNow() }()
		go func() {
			defer cancel()
			relay(ctx, browser, client, func(message string) string { return message })
		}()
		relay(ctx, client, browser, func(message string) string {
			tunnel.mu.Lock()
			defer tunnel.mu.Unlock()
			tunnel.sent.WriteString(message + "\n")
			return replacer.Replace(message)
		})
	}))
	t.Cleanup(server.Close)
	tunnel.Socket = "ws" + strings.TrimPrefix(server.URL, "http") + "/tunnel"
	return tunnel
}

func relay(ctx context.Context, from, to *websocket.Conn, edit func(string) string) {
	from.SetReadLimit(-1)
	for {
		kind, message, err := from.Read(ctx)
		if err != nil || to.Write(ctx, kind, []byte(edit(string(message)))) != nil {
			return
		}
	}
}

// Header is that of the last connection.
func (t *Tunnel) Header() http.Header {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.header
}

// Sent is every command so far, one a line.
func (t *Tunnel) Sent() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sent.String()
}

// Cut drops the last connection.
func (t *Tunnel) Cut() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut()
}
