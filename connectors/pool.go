package connectors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

const maxConnections = 32

// Pool is one conversation's connections. It is safe for concurrent use.
type Pool struct {
	hub     *Hub
	session *approval.Session // nil for a trusted program
	locks   *approval.Locks

	mu          sync.Mutex
	connections []*Connection
	made        int
	closed      bool
}

// Pool begins a conversation's connections. With a nil session, for a trusted program, nothing is asked.
func (h *Hub) Pool(session *approval.Session) *Pool {
	p := &Pool{hub: h, session: session, locks: &approval.Locks{}}
	if session != nil {
		p.locks = session.Locks()
		session.OnRevoke(func(g approval.Grant) {
			p.end(errWithdrawn, func(c *Connection) bool {
				named := g.App == c.app && g.Kind == approval.KindConnect && g.Name == c.asked
				if named {
					_ = c.remember("") // a file that cannot be written vouches for nothing anyway
				}
				return named || g.App == c.app && g.Kind == approval.KindApp
			})
		})
	}
	return p
}

// Close ends the connections and their processes.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.end(fault.New(fault.Stopped, "the conversation has ended"), func(*Connection) bool { return true })
	return nil
}

func (p *Pool) end(cause error, ends func(*Connection) bool) {
	p.mu.Lock()
	ending := slices.Clone(p.connections)
	p.mu.Unlock()
	ending = slices.DeleteFunc(ending, func(c *Connection) bool { return !ends(c) })
	p.hub.endLeases(func(l *lease) bool {
		return slices.ContainsFunc(ending, func(c *Connection) bool { return c.lease == l })
	}, cause)
}

func (p *Pool) requireApp(ctx context.Context, app string) error {
	switch {
	case app == "" || approval.ReachOf(app) == approval.ReachScreen:
		return invalid("app: give a reference from app_list, or an executable's name")
	case p.session == nil:
		return nil
	}
	return p.session.RequireApp(ctx, app)
}

// Connect reaches a granted app, by its executable, through a connector. It asks the person, and installs,
// where that is needed. A second call returns the same connection.
func (p *Pool) Connect(ctx context.Context, app string, choice Choice) (_ *Connection, err error) {
	app = approval.AppName(app)
	if p.session != nil {
		ctx = p.session.Call(ctx)
	}
	if err := p.requireApp(ctx, app); err != nil {
		return nil, err
	}
	r, err := p.hub.resolve(ctx, choice)
	if err != nil {
		return nil, err
	}
	values := p.hub.valuesOf(r)
	if missing := r.Connector.missing(values); len(missing) > 0 {
		return nil, fault.New(fault.RequiresConfiguration,
			"%s needs %s (requiresConfiguration); its form is under Connectors: ask the person to %s, never to send the values in the chat, then connect again",
			quote(r.Connector.ID), budget.QuoteClip(strings.Join(missing, ", "), 300), p.hub.options.Where)
	}
	c, err := p.connection(app, r, values)
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.lease.during(ctx)
	defer cancel()
	if err = c.check(ctx); err != nil && ctx.Err() != nil {
		err = fault.From(context.Cause(ctx))
	}
	if p.record("connect", app, err); err != nil {
		return nil, err
	}
	return c, nil
}

// connection returns the one for this app and this state of a connector, which is yet to be opened if it is new.
func (p *Pool) connection(app string, r *record, values Values) (*Connection, error) {
	p.hub.review()
	digest := r.Connector.digest(values)
	p.end(errWithdrawn, func(c *Connection) bool { return c.connector.ID == r.Connector.ID && c.digest != digest })
	tried := 0
	p.end(fault.New(fault.Stopped, "newer attempts to connect have taken its place"), func(c *Connection) bool {
		if !c.opened.Load() {
			tried++
		}
		return !c.opened.Load() && tried == 1 && p.full()
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.connections, func(c *Connection) bool { return c.app == app && c.digest == digest && c.lease.Err() == nil }); i >= 0 {
		return p.connections[i], nil
	}
	if p.closed || len(p.connections) >= maxConnections {
		return nil, fault.New(fault.Unavailable, "this conversation has ended, or has %d connections already", maxConnections)
	}
	p.made++
	c := &Connection{
		pool: p, id: fmt.Sprint("c", p.made), app: app, connector: r.Connector, values: values, digest: digest,
		asked: r.Connector.ID + " (" + r.Connector.standing() + ")", opening: wait.NewTurn(),
	}
	c.lease = p.hub.lease(r, c.ended)
	p.connections = append(p.connections, c)
	return c, nil
}

func (p *Pool) full() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.connections) >= maxConnections
}

// Connections lists those that are open, oldest first.
func (p *Pool) Connections() []*Connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.connections), func(c *Connection) bool { return !c.opened.Load() })
}

// Connection returns the one that is open for an app, with its own or its connector's id. Either may be empty.
func (p *Pool) Connection(app, id string) (*Connection, error) {
	p.hub.review()
	open := slices.DeleteFunc(p.Connections(), func(c *Connection) bool {
		return app != "" && app != c.app || id != "" && id != c.id && id != c.connector.ID
	})
	switch len(open) {
	case 0:
		return nil, fault.New(fault.NotFound, "the connection is not open, and may have been revoked; call app_connect")
	case 1:
		return open[0], nil
	}
	return nil, fault.New(fault.Ambiguous, "several connections are open; name one as app_connect gave it")
}

func (p *Pool) record(op, app string, err error) {
	if p.session != nil && !errors.Is(err, fault.ApprovalPending) {
		p.session.Record(approval.Action{Op: op, App: app, Outcome: fault.Outcome(err)})
	}
}
