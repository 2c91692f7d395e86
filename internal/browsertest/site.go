// Package browsertest holds what tests on a real browser share: fixture sites, a Chromium with a debugging
// port, a protocol client that shares no code with the product, and a parser for snapshots.
package browsertest

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. Only a hang should reach it, even on a loaded machine.
const Patience = 40 * time.Second

// prelude starts every page. hit records an effect in the top page's hits, from any frame.
const prelude = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
var hits = [];
function hit(what) { top === window ? hits.push(String(what)) : top.postMessage({hit: String(what)}, "*"); }
addEventListener("message", (event) => { if (event.data.hit) hits.push(event.data.hit); });
</script>`

// Site is one loopback server under two names, which a browser treats as different sites.
type Site struct {
	URL   string // http://127.0.0.1:port, {{self}} in a page
	Other string // http://localhost:port, {{other}} in a page

	mux    *http.ServeMux
	closed chan struct{}

	mu       sync.Mutex
	pages    int
	requests map[string]int
}

// NewSite serves each file of pages as /NAME until the test ends.
func NewSite(t testing.TB, pages fs.FS) *Site {
	s := &Site{mux: http.NewServeMux(), closed: make(chan struct{}), requests: map[string]int{}}
	s.mux.HandleFunc("/{file}", func(w http.ResponseWriter, r *http.Request) {
		html, err := fs.ReadFile(pages, r.PathValue("file"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		s.Write(w, string(html))
	})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests[r.URL.Path]++
		s.mu.Unlock()
		s.mux.ServeHTTP(w, r)
	}))
	s.URL = "http://" + server.Listener.Addr().String()
	s.Other = strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	server.Start()
	t.Cleanup(func() {
		close(s.closed)
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// Write answers with a page.
func (s *Site) Write(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, prelude+strings.NewReplacer("{{self}}", s.URL, "{{other}}", s.Other).Replace(html))
}

// Handle serves a pattern of [http.ServeMux].
func (s *Site) Handle(pattern string, handler http.HandlerFunc) { s.mux.Handle(pattern, handler) }

// Serve serves a page at a path, and returns its URL.
func (s *Site) Serve(path, html string) string {
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) { s.Write(w, html) })
	return s.URL + path
}

// Page serves a page at a new path, and returns its URL.
func (s *Site) Page(html string) string {
	s.mu.Lock()
	s.pages++
	path := fmt.Sprintf("/page%d", s.pages)
	s.mu.Unlock()
	return s.Serve(path, html)
}

// Slow serves a body with the latency of a distant server, so that a caller who does not wait misses it.
func (s *Site) Slow(path, body string) {
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(150 * time.Millisecond):
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, body)
		case <-r.Context().Done():
		}
	})
}

// Requests counts the requests for a path so far.
func (s *Site) Requests(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[path]
}

// Gate holds requests until the test opens it.
type Gate struct {
	arrived, open, closed chan struct{}
	arrive                sync.Once
}

// NewGate returns a gate for a handler of the caller's own.
func (s *Site) NewGate() *Gate {
	return &Gate{arrived: make(chan struct{}), open: make(chan struct{}), closed: s.closed}
}

// Gate serves a page at a path once the gate is open.
func (s *Site) Gate(path, html string) *Gate {
	g := s.NewGate()
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		g.Hold(r)
		s.Write(w, html)
	})
	return g
}

// Hold blocks until the gate opens, the client leaves or the test ends.
func (g *Gate) Hold(r *http.Request) {
	g.arrive.Do(func() { close(g.arrived) })
	select {
	case <-g.open:
	case <-g.closed:
	case <-r.Context().Done():
	}
}

// Await waits for the first request.
func (g *Gate) Await(t testing.TB) {
	t.Helper()
	select {
	case <-g.arrived:
	case <-time.After(Patience):
		t.Fatal("no request reached the gate")
	}
}

// Open lets every request through, now and later.
func (g *Gate) Open() { close(g.open) }

// Until polls on the test's own goroutine, so that done may fail the test.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !Poll(done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Poll reports whether done came true within [Patience].
func Poll(done func() bool) bool {
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(Patience); !done(); <-tick.C {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
