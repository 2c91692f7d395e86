package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Params are the parameters of a protocol command.
type Params = map[string]any

// Probe looks at a browser, and changes it, behind the back of the code under test.
type Probe struct {
	conn    *probeConn
	session string
}

type probeConn struct {
	mu     sync.Mutex
	socket *websocket.Conn
	id     int
}

// Target is a tab or an out-of-process frame.
type Target struct {
	ID       string `json:"targetId"`
	Type     string
	URL      string
	Attached bool
}

// Dial connects a probe to the browser itself.
func (c *Chromium) Dial() (*Probe, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, c.Socket, nil) //nolint:bodyclose // the socket owns the body
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	return &Probe{conn: &probeConn{socket: socket}}, nil
}

// Close ends the connection, for the probes that Attach returned too.
func (p *Probe) Close() { _ = p.conn.socket.CloseNow() }

// Send sends a command and does not wait, for those that never answer.
func (p *Probe) Send(method string, params Params) error {
	p.conn.mu.Lock()
	defer p.conn.mu.Unlock()
	return p.send(method, params)
}

func (p *Probe) send(method string, params Params) error {
	p.conn.id++
	return wsjson.Write(context.Background(), p.conn.socket, struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{p.conn.id, p.session, method, params})
}

// Call sends a command and decodes its result, unless result is nil. Events are dropped.
func (p *Probe) Call(method string, params Params, result any) error {
	p.conn.mu.Lock()
	defer p.conn.mu.Unlock()
	if err := p.send(method, params); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for {
		var reply struct {
			ID     int
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err := wsjson.Read(ctx, p.conn.socket, &reply); {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case reply.ID != p.conn.id:
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}

// Targets lists what the browser holds.
func (p *Probe) Targets() ([]Target, error) {
	var result struct{ TargetInfos []Target }
	err := p.Call("Target.getTargets", nil, &result)
	return result.TargetInfos, err
}

// Attach returns a probe of the tab or out-of-process frame that shows a URL, once there is one.
func (p *Probe) Attach(url string) (*Probe, error) {
	var id string
	var err error
	Poll(func() bool {
		var targets []Target
		targets, err = p.Targets()
		for _, target := range targets {
			if target.URL == url {
				id = target.ID
			}
		}
		return id != "" || err != nil
	})
	if id == "" {
		return nil, errors.Join(fmt.Errorf("no tab shows %s", url), err)
	}
	return p.AttachID(id)
}

// AttachID returns a probe of a target.
func (p *Probe) AttachID(id string) (*Probe, error) {
	var result struct{ SessionID string }
	err := p.Call("Target.attachToTarget", Params{"targetId": id, "flatten": true}, &result)
	return &Probe{conn: p.conn, session: result.SessionID}, err
}

// Eval awaits a script in the page's own world. It returns a string as it is, and any other value as JSON.
func (p *Probe) Eval(script string) (string, error) {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	if err := p.Call("Runtime.evaluate", Params{"expression": script, "returnByValue": true, "awaitPromise": true}, &reply); err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", errors.New(reply.ExceptionDetails.Exception.Description)
	}
	text := string(reply.Result.Value)
	_ = json.Unmarshal(reply.Result.Value, &text)
	return text, nil
}
