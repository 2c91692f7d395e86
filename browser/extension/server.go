package extension

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/reins/reins/internal/fault"
)

const (
	// greetingTime bounds each exchange with a socket that is not yet trusted.
	greetingTime = 10 * time.Second
	// discoveryTime is how long a running extension may take to find a new server.
	discoveryTime = 6 * time.Second
)

// Options configure a [Server].
type Options struct {
	// Home is the directory that keeps the pairing.
	Home string
	// Port is the one that the extension dials. By default it is the port on which a request arrives.
	Port int
	// OnAnnotate is called, on its own goroutine, when the person asks in the popup to annotate a tab.
	// The conversation has the tab by then.
	OnAnnotate func(conversation, targetID string)
	// OnGiven is called, on its own goroutine, when a conversation that is not connected gets a tab.
	OnGiven func(conversation string)
}

// Server is the [http.Handler] for the path /extension of a loopback listener. It checks the Origin
// itself, and leaves the Host to the listener. It is safe for concurrent use.
type Server struct {
	options Options
	store   store
	created time.Time
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	// mu guards the fields below, and those of every peer, relay and transport.
	mu       sync.Mutex
	peers    []*peer // oldest first
	relays   []*Relay
	serial   int           // numbers relays, transports and requests
	changed  chan struct{} // closed when a peer arrives or a relay closes
	offers   []*offer
	attempts []time.Time // of recent pairings
	watched  time.Time   // when Pairings was last called
}

// NewServer does no I/O.
func NewServer(options Options) *Server {
	s := &Server{
		options: options, store: store{filepath.Join(options.Home, "pairing.json")},
		created: time.Now(), changed: make(chan struct{}),
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// ServeHTTP answers the extension's search (POST), and takes its socket (GET).
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Origin") != "chrome-extension://"+ID {
		http.Error(w, "forbidden: only the Reins extension may call this", http.StatusForbidden)
		return
	}
	s.mu.Lock()
	open, watched := s.life.Err() == nil, time.Since(s.watched) < discoveryTime
	if open {
		s.running.Add(1)
		defer s.running.Done()
	}
	s.mu.Unlock()
	switch {
	case !open:
		http.Error(w, "Reins is closing", http.StatusServiceUnavailable)
	case r.Method == http.MethodPost:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"reins": protocol, "watched": watched})
	default:
		s.serveSocket(w, r)
	}
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{ID}})
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	v := visitor{socket: socket, port: s.options.Port}
	if local, ok := ctx.Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && v.port == 0 {
		v.port = local.Port
	}
	switch first, err := v.hear(ctx); {
	case err != nil || first.Protocol != protocol:
	case first.Type == "pair":
		s.pair(ctx, v, first)
	case first.Type == "hello":
		if s.prove(ctx, v, first) {
			s.serve(ctx, socket, first.Browser)
		}
	}
}

// visitor is a socket that is not yet trusted.
type visitor struct {
	socket *websocket.Conn
	port   int
}

func (v visitor) hear(ctx context.Context) (g greeting, err error) {
	ctx, cancel := context.WithTimeout(ctx, greetingTime)
	defer cancel()
	err = wsjson.Read(ctx, v.socket, &g)
	return g, err
}

func (v visitor) ask(ctx context.Context, g greeting) (greeting, error) {
	if err := wsjson.Write(ctx, v.socket, g); err != nil {
		return greeting{}, err
	}
	return v.hear(ctx)
}

// Paired is a browser that the person has paired.
type Paired struct {
	ID        string `json:"id"`
	Name      string `json:"name"` // the browser's own word; show it as foreign text
	Connected bool   `json:"connected"`
}

// Browsers lists the paired browsers.
func (s *Server) Browsers() []Paired {
	all, _ := s.store.load() // Dial reports a damaged file
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]Paired, len(all))
	for i, c := range all {
		list[i] = Paired{ID: c.ID, Name: c.Name, Connected: slices.ContainsFunc(s.peers, func(p *peer) bool { return p.browser == c.ID })}
	}
	return list
}

// Unpair forgets a browser. It takes back its tabs, from every process.
func (s *Server) Unpair(id string) error {
	if _, ok := s.store.find(id); !ok {
		return fault.New(fault.NotFound, "that browser is not paired")
	}
	err := s.store.update(func(all []credentials) []credentials {
		return slices.DeleteFunc(all, func(c credentials) bool { return c.ID == id })
	})
	if err == nil {
		s.dismiss(id)
	}
	return err
}

// dismiss tells a browser that it is no longer paired, and stops listening to it.
func (s *Server) dismiss(browser string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range slices.Clone(s.peers) {
		if p.browser == browser {
			p.tell(message{Type: "unpaired"})
			s.drop(p)
		}
	}
}

// Close disconnects the browsers, which frees their tabs, and waits for that.
func (s *Server) Close() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.running.Wait()
	return nil
}

// next returns a new number. The lock is held.
func (s *Server) next() int {
	s.serial++
	return s.serial
}

// notify wakes those who wait for a browser. The lock is held.
func (s *Server) notify() {
	close(s.changed)
	s.changed = make(chan struct{})
}
