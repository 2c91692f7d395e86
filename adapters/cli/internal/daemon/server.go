package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/shortcut"
)

// lastWords is how long a client has to take its response once the session is ending.
const lastWords = 2 * time.Second

// Server is the background end of a session.
type Server struct {
	Greeting Greeting
	Idle     time.Duration // how long to live with no client
	Handle   func(context.Context, Request) Response
	Run      func(context.Context, shortcut.Line) *shortcut.Outcome // nil declines
	Rest     func()                                                 // called after each call, once its client is no longer waiting
	Ready    func()                                                 // called once clients can connect
	Close    func() error                                           // called at the end, before a successor can start
}

// Serve answers until ctx ends, a client stops the session, or it has been idle for long enough.
func (s Server) Serve(ctx context.Context, a Address) error {
	gone := make(chan struct{})
	defer close(gone)
	unlock, err := a.lock(ctx, ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	listener, err := listen(a)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	s.Ready()

	idle := &idleTimer{after: s.Idle, timer: time.AfterFunc(max(s.Idle, time.Second), end)}
	var calls sync.WaitGroup
	var rotating sync.Mutex
	a.rotateLog()
	calls.Go(a.expireLogs)
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		idle.count(+1)
		calls.Add(1)
		go func() {
			defer conn.Close()
			stop := s.answer(ctx, conn)
			if !stop {
				_ = conn.Close()
				s.Rest()
			}
			if rotating.TryLock() {
				a.rotateLog()
				rotating.Unlock()
			}
			idle.count(-1)
			calls.Done()
			if stop {
				end()
				<-gone
			}
		}()
	}
	end()
	calls.Wait()
	return errors.Join(os.Remove(a.file(".sock")), s.Close())
}

// listen replaces any socket that is there: under the session's lock it can only be a dead process's.
func listen(a Address) (listener *net.UnixListener, err error) {
	if err := os.Remove(a.file(".sock")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = a.withSocket(func(path string) (err error) {
		if listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err == nil {
			listener.SetUnlinkOnClose(false)
		}
		return err
	})
	return listener, err
}

// answer serves one connection, and reports whether it asks the session to stop.
func (s Server) answer(ctx context.Context, conn net.Conn) (stop bool) {
	if ctx.Err() != nil {
		return false
	}
	release := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(lastWords)) })
	defer release()

	reader := bufio.NewReader(conn)
	if json.NewEncoder(conn).Encode(s.Greeting) != nil {
		return false
	}
	text, err := takeLine(reader)
	if errors.Is(err, errTooLong) {
		_ = Response{Code: errTooLong.Code, Output: "error: " + errTooLong.Error()}.write(conn)
	}
	if err != nil {
		return false
	}

	call, cancel := context.WithCancel(ctx)
	defer cancel()
	person := newAsker(conn)
	go func() {
		person.listen(reader)
		cancel()
	}()
	if text[0] == shortcut.Mark {
		_, _ = io.WriteString(conn, s.runLine(call, string(text)))
		return false
	}
	var request Request
	if json.Unmarshal(text, &request) != nil || request.Stop {
		return request.Stop
	}
	if request.CanAsk {
		call = approval.WithApprover(call, person)
	}
	_ = s.Handle(call, request).write(conn)
	return false
}

func (s Server) runLine(ctx context.Context, text string) (answer string) {
	if line, ok := shortcut.ParseLine(text); ok {
		if outcome := s.Run(ctx, line); outcome != nil {
			return outcome.String()
		}
	}
	return "\n"
}

// idleTimer runs only while there is no client.
type idleTimer struct {
	after time.Duration
	timer *time.Timer

	mu      sync.Mutex
	clients int
}

func (t *idleTimer) count(change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer.Stop()
	if t.clients += change; t.clients == 0 {
		t.timer.Reset(t.after)
	}
}
