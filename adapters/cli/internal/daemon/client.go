package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
)

// ErrNotRunning says that no process serves the address. Nothing was sent.
var ErrNotRunning = errors.New("the session is not running")

// Conn is good for one call. The server does not exit for idleness while it is open.
type Conn struct {
	Greeting Greeting
	address  Address
	socket   *net.UnixConn
	reader   *bufio.Reader
}

// Dial connects to a running session.
func Dial(ctx context.Context, a Address) (*Conn, error) {
	c := &Conn{address: a}
	err := a.withSocket(func(path string) (err error) {
		c.socket, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
		return err
	})
	if errors.Is(err, os.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, ErrNotRunning
	}
	c.reader = bufio.NewReaderSize(c.socket, 64<<10)

	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	stop := context.AfterFunc(wait, c.Close)
	err = readLine(c.reader, &c.Greeting)
	if stop() && err == nil {
		return c, nil
	}
	c.Close()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case wait.Err() != nil:
		return nil, fault.New(fault.Unavailable, "the process of session %q does not answer; end it", a.name)
	}
	return nil, ErrNotRunning // it was on its way out
}

// Close hangs up.
func (c *Conn) Close() { _ = c.socket.Close() }

// Call sends the request, once. If ctx ends, the call is cancelled and its response says how far it got.
// The approver, if not nil, is asked for what the call needs.
func (c *Conn) Call(ctx context.Context, request Request, approver approval.Approver) (response Response, err error) {
	if err := ctx.Err(); err != nil {
		return Response{}, err
	}
	request.CanAsk = approver != nil
	if err = json.NewEncoder(c.socket).Encode(request); err == nil {
		stop := context.AfterFunc(ctx, func() { _ = c.socket.CloseWrite() })
		defer stop()
		response, err = c.converse(ctx, approver)
	}
	if err != nil {
		return Response{}, c.address.Ended()
	}
	return response, nil
}

// Stop ends the session, and returns once its browser has gone.
func (c *Conn) Stop(ctx context.Context) error {
	if err := json.NewEncoder(c.socket).Encode(Request{Stop: true}); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, c.Close)
	defer stop()
	_ = c.socket.SetReadDeadline(time.Now().Add(patience))
	if _, err := io.Copy(io.Discard, c.reader); errors.Is(err, os.ErrDeadlineExceeded) {
		return fault.New(fault.Timeout, "session %q is still stopping; see %s", c.address.name, c.address.file(".log"))
	}
	return ctx.Err()
}
