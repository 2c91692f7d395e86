package extension

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/reins/reins/internal/fault"
)

const (
	maxMessage = 256 << 20
	// requestTime bounds a request, which the extension answers without any page's help.
	requestTime = 15 * time.Second
)

var errDisconnected = fault.New(fault.Unavailable, "the browser's Reins extension went away; try again once the browser is running")

// peer is a browser that has proved itself.
type peer struct {
	browser  string
	outbox   *queue
	requests map[int]chan message
	gone     chan struct{}
}

// serve carries a trusted socket until it ends.
func (s *Server) serve(ctx context.Context, socket *websocket.Conn, browser string) {
	socket.SetReadLimit(maxMessage)
	p := &peer{browser: browser, outbox: newQueue(), requests: map[int]chan message{}, gone: make(chan struct{})}
	s.join(p)
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(p)
	}()
	defer context.AfterFunc(ctx, func() { _ = socket.CloseNow() })()
	s.running.Go(func() {
		for {
			data, ok := p.outbox.next()
			if !ok || socket.Write(context.Background(), websocket.MessageText, data) != nil {
				_ = socket.Close(websocket.StatusNormalClosure, "")
				return
			}
		}
	})
	for {
		_, data, err := socket.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		if start := bytes.IndexByte(data, '{'); start > 0 {
			s.deliver(p, data[:start], data[start:])
		} else if json.Unmarshal(data, &m) != nil {
			return
		} else {
			s.receive(p, m)
		}
	}
}

func (s *Server) receive(p *peer, m message) {
	switch m.Type {
	case "ping":
		// A process that the browser had not found may have unpaired it.
		if _, paired := s.store.find(p.browser); !paired {
			s.dismiss(p.browser)
		}
	case "unpair":
		_ = s.Unpair(p.browser) // another process may have been first
	default:
		s.handle(p, m)
	}
}

func (s *Server) join(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range slices.Clone(s.peers) {
		if old.browser == p.browser {
			s.drop(old)
		}
	}
	s.peers = append(s.peers, p)
	s.announce()
	for _, r := range s.relays {
		r.resume(p)
	}
	s.notify()
}

// drop ends a peer, if that has not been done. The lock is held.
func (s *Server) drop(p *peer) {
	i := slices.Index(s.peers, p)
	if i < 0 {
		return
	}
	s.peers = slices.Delete(s.peers, i, i+1)
	p.outbox.close()
	close(p.gone)
	for _, r := range s.relays {
		r.suspend(p)
	}
}

// announce tells every browser which conversations there are. The lock is held.
func (s *Server) announce() {
	m := message{Type: "conversations"}
	for _, r := range s.relays {
		m.Conversations = append(m.Conversations, conversation{Number: r.number, Label: r.label})
	}
	for _, p := range s.peers {
		p.tell(m)
	}
}

func (s *Server) deliver(p *peer, header, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.relays {
		if t := r.transport; t != nil && t.header == string(header) && slices.Contains(s.peers, p) {
			t.inbox.add(data)
		}
	}
}

func (s *Server) handle(p *peer, m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reply, ok := p.requests[m.ID]; ok {
		delete(p.requests, m.ID)
		reply <- m
		return
	}
	i := slices.IndexFunc(s.relays, func(r *Relay) bool { return r.number == m.Conversation })
	if i < 0 || !slices.Contains(s.peers, p) {
		return
	}
	switch r := s.relays[i]; {
	case m.Type == "held" && m.Tab != nil:
		if r.hold(p, *m.Tab); r.transport == nil && s.options.OnGiven != nil {
			go s.options.OnGiven(r.id)
		}
	case m.Type == "changed" && m.Tab != nil:
		r.update(*m.Tab)
	case m.Type == "released":
		r.release(m.Target, m.Closed)
	case m.Type == "annotate" && s.options.OnAnnotate != nil && r.find(m.Target) != nil:
		go s.options.OnAnnotate(r.id, m.Target) // not waited for: it may be what closes the server
	}
}

func (p *peer) tell(m message) { p.outbox.add(encode(m)) }

func (s *Server) request(ctx context.Context, p *peer, m message) (message, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTime, fault.New(fault.Timeout, "the browser's Reins extension did not answer; try again"))
	defer cancel()
	reply := make(chan message, 1)
	s.mu.Lock()
	m.ID = s.next()
	p.requests[m.ID] = reply
	p.tell(m)
	s.mu.Unlock()
	select {
	case answer := <-reply:
		if code, text, failed := strings.Cut(answer.Error, ": "); failed {
			return answer, fault.New(fault.Code(code), "%s", text)
		}
		return answer, nil
	case <-p.gone:
		return message{}, errDisconnected
	case <-ctx.Done():
		return message{}, fault.From(context.Cause(ctx))
	}
}

// encode is for values of this package, all of which can be encoded.
func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
