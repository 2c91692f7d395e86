package connectors

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

// handshakePatience allows for a command such as npx that downloads before it answers.
const handshakePatience = 45 * time.Second

// Connection is one connector in use for one app. It needs no window, and outlives a crash of its server,
// which the next call starts again. It is safe for concurrent use.
type Connection struct {
	pool      *Pool
	id, app   string
	connector Connector
	values    Values
	digest    string
	asked     string // its name in a request
	lease     *lease
	opened    atomic.Bool

	opening  wait.Turn // guards what follows
	approved bool
	client   *Client // nil for a CLI
	server   Server
}

// ID names the connection within its conversation.
func (c *Connection) ID() string { return c.id }

// App is the executable whose grant and uncertainty lock apply.
func (c *Connection) App() string { return c.app }

// Connector is the id of the connector.
func (c *Connection) Connector() string { return c.connector.ID }

// Close ends the connection and its processes.
func (c *Connection) Close() error {
	c.pool.hub.release(c.lease, fault.New(fault.Stopped, "the connection was closed"))
	return nil
}

// ended clears up after the lease. The grant goes too, if the person has changed or revoked the connector.
func (c *Connection) ended() {
	p := c.pool
	p.mu.Lock()
	p.connections = slices.DeleteFunc(p.connections, func(other *Connection) bool { return other == c })
	p.mu.Unlock()
	if p.session != nil && errors.Is(context.Cause(c.lease), errWithdrawn) {
		p.session.Forget(func(s approval.Subject) bool {
			return s.Name == c.asked && (s.Kind == approval.KindInstall || s.App == c.app)
		})
	}
	_ = c.opening.Take(context.Background())
	defer c.opening.Leave()
	if c.client != nil {
		_ = c.client.Close()
	}
}

// check opens the connection, and does so anew if the server no longer knows one that was open.
func (c *Connection) check(ctx context.Context) error {
	was := c.opened.Load()
	client, err := c.open(ctx)
	if err != nil || !was || client == nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	if _, err = client.Tools(asking, true); err != nil && !client.alive() {
		_, err = c.open(ctx)
	}
	return c.unauthorized(ctx, err)
}

// open approves, installs and dials, as far as that has not been done.
func (c *Connection) open(ctx context.Context) (_ *Client, err error) {
	if c.opening.Take(ctx) != nil {
		return nil, context.Cause(ctx)
	}
	defer c.opening.Leave()
	if err := context.Cause(c.lease); err != nil {
		return nil, err
	}
	if c.opened.Load() && (c.connector.CLI || c.client.alive()) {
		return c.client, nil
	}
	if !c.approved {
		if err := c.approve(ctx); err != nil {
			return nil, err
		}
		c.approved = true
	}
	server, err := c.prepare(ctx)
	if err == nil && !c.opened.Load() {
		c.server = server // calls read it with no lock, once the connection is open
	}
	if err == nil && c.connector.CLI {
		_, err = server.command()
	} else if err == nil {
		err = c.dial(ctx)
	}
	if err != nil {
		// An answer of "once" is used up by a failure, unless the person is still signing in.
		c.approved = c.opened.Load() || errors.Is(err, ErrConfiguration)
		return nil, err
	}
	c.opened.Store(true)
	return c.client, nil
}

// approve asks the one question that the connector needs, if it needs one, and remembers a yes.
func (c *Connection) approve(ctx context.Context) error {
	h, session, connector := c.pool.hub, c.pool.session, c.connector
	content, err := h.load()
	if err != nil || session == nil {
		return err
	}
	r := content.unchanged(connector.ID, c.lease.serial)
	if r == nil {
		return errWithdrawn
	}
	trusted := slices.ContainsFunc(content.Settings.Trusted, func(publisher string) bool { return strings.EqualFold(publisher, connector.Publisher) })
	switch status := h.status(r, c.app); {
	case status == Ready:
		return nil
	case content.Settings.SkipKnownInstalls && trusted && connector.Package != nil && connector.Source != SourceProposed && r.Approved[c.app] == c.digest:
		return nil
	case status == NeedsInstall:
		err = session.RequireInstall(ctx, c.asked, connector.Package.installation()+"; then, for "+c.app+": "+connector.Shown(c.values))
	default:
		err = session.RequireConnect(ctx, c.app, c.asked, connector.Shown(c.values))
	}
	if err != nil {
		return err
	}
	return c.remember(c.digest)
}

// remember stores what the person has approved for the app, or with no digest that they have taken it back.
func (c *Connection) remember(digest string) error {
	return c.pool.hub.amend(c.connector.ID, c.lease.serial, func(r *record) {
		if r.Approved == nil {
			r.Approved = map[string]string{}
		}
		if r.Approved[c.app] = digest; digest == "" {
			delete(r.Approved, c.app)
		}
	})
}

// prepare installs the package, if there is one, and returns what to run.
func (c *Connection) prepare(ctx context.Context) (Server, error) {
	h, server := c.pool.hub, c.connector.server(c.values, false)
	server.secrets = c.connector.redactor(c.values)
	if c.connector.Package == nil {
		return server, nil
	}
	if c.opened.Load() && !h.Installed(*c.connector.Package) {
		c.approved = false
		c.opened.Store(false)
		return server, fault.New(fault.Unavailable, "the connector's package has been removed; call app_connect")
	}
	defer h.report(c.connector.ID, "")
	report := progressOf(ctx)
	command, err := h.Install(WithProgress(ctx, func(message string) {
		h.report(c.connector.ID, message)
		report(message)
	}), *c.connector.Package)
	if err == nil {
		server.Command, server.Args = command[0], append(command[1:], server.Args...)
	}
	return server, err
}

func (c *Connection) dial(ctx context.Context) (err error) {
	if c.client != nil {
		_ = c.client.Close()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, handshakePatience,
		fault.New(fault.Timeout, "the server did not answer within %s; check its command, or use app_desktop", handshakePatience))
	defer cancel()
	h, server := c.pool.hub, c.server
	if server.URL != "" {
		server.oauth = h.oauth(c.connector.ID, c.lease.serial, server.URL)
	}
	client, err := Dial(ctx, server)
	if err != nil {
		return c.unauthorized(ctx, err)
	}
	c.client = client
	return nil
}
