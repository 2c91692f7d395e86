package connectors

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const (
	// maxMessage bounds one message from a server, and so the memory that a call can take.
	maxMessage = 64 << 20
	maxTools   = 10_000
	// probePatience is how long a server gets to answer the newest handshake, which some older ones ignore.
	probePatience = 5 * time.Second
)

// Server is how to reach an MCP server: a Command for stdio, or a URL for Streamable HTTP.
type Server struct {
	Command string
	Args    []string
	Dir     string
	Env     map[string]string // beside the few variables that every program needs
	URL     string
	Headers map[string]string

	secrets redactor
	oauth   *transport.OAuthConfig
}

// Tool is one of a server's tools. Its texts are foreign.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
	Annotations struct {
		ReadOnlyHint bool `json:"readOnlyHint,omitempty"`
	} `json:"annotations,omitzero"`
}

// Reply is a tool's result as the server sent it.
type Reply struct {
	Content           []Content       `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent"`
	IsError           bool            `json:"isError"`
}

// Content is one block of a [Reply].
type Content struct {
	Type     string   `json:"type"`
	Text     string   `json:"text"`
	Data     string   `json:"data"` // in base64
	Blob     string   `json:"blob"` // of a resource, in base64
	MIMEType string   `json:"mimeType"`
	URI      string   `json:"uri"`
	Resource *Content `json:"resource"`
}

// Client is a bare connection to an MCP server, with no approval, lock or budget. It is safe for concurrent use.
type Client struct {
	mcp      *client.Client
	server   Server
	child    *child // nil over HTTP
	hangUp   func()
	lost     atomic.Bool
	tools    atomic.Pointer[[]Tool]
	instruct string
}

// Dial starts or contacts a server. The connection outlives ctx, and a child's whole process tree ends with it.
func Dial(ctx context.Context, server Server) (_ *Client, err error) {
	c := &Client{server: server, hangUp: func() {}}
	var over transport.Interface
	if server.URL != "" {
		over, err = c.overHTTP()
	} else if c.child, err = startChild(server); err == nil {
		over = rawStdio{transport.NewIO(c.child.output, c.child.input, io.NopCloser(nil))}
	}
	if err != nil {
		return nil, c.failure(ctx, err)
	}
	c.mcp = client.NewClient(over, client.WithDiscoverTimeout(probePatience))
	c.mcp.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == mcp.MethodNotificationToolsListChanged {
			c.tools.Store(nil)
		}
	})
	var hello *mcp.InitializeResult
	if err = c.mcp.Start(context.WithoutCancel(ctx)); err == nil {
		hello, err = c.mcp.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "reins", Version: "1"}}})
	}
	if err != nil {
		err = c.failure(ctx, err)
		c.lost.Store(true)
		_ = c.Close()
		return nil, err
	}
	c.instruct = hello.Instructions
	return c, nil
}

func (c *Client) overHTTP() (transport.Interface, error) {
	if err := checkEndpoint(c.server.URL); err != nil {
		return nil, err
	}
	web := httpClient(c.server.URL, true)
	c.hangUp = web.CloseIdleConnections
	options := []transport.StreamableHTTPCOption{
		transport.WithHTTPBasicClient(web), transport.WithHTTPHeaders(c.server.Headers),
		transport.WithHTTPMaxMessageBytes(maxMessage), transport.WithHTTPLogger(slog.New(slog.DiscardHandler)),
	}
	if c.server.oauth != nil {
		options = append(options, transport.WithHTTPOAuth(*c.server.oauth))
	}
	over, err := transport.NewStreamableHTTP(c.server.URL, options...)
	return rawHTTP{over}, err
}

// Close ends the connection. A child gets a moment to exit by itself.
func (c *Client) Close() error {
	defer c.hangUp()
	if c.child != nil {
		c.child.stop(!c.lost.Load())
	}
	_ = c.mcp.Close() // it can only complain of pipes that are closed already
	return nil
}

func (c *Client) alive() bool {
	return c != nil && !c.lost.Load() && (c.child == nil || c.child.alive())
}

// Tools lists the server's tools, from memory unless it has announced a change or refresh is set.
func (c *Client) Tools(ctx context.Context, refresh bool) (tools []Tool, err error) {
	if known := c.tools.Load(); known != nil && !refresh {
		return *known, nil
	}
	var request mcp.ListToolsRequest
	for seen := []mcp.Cursor{""}; len(tools) < maxTools && len(seen) < maxTools/10; {
		var page struct {
			Tools      []Tool
			NextCursor mcp.Cursor
		}
		if err := c.request(ctx, &page, "", func(ctx context.Context) error {
			_, err := c.mcp.ListToolsByPage(ctx, request)
			return err
		}); err != nil {
			return nil, err
		}
		if tools = append(tools, page.Tools...); slices.Contains(seen, page.NextCursor) {
			c.tools.Store(&tools)
			return tools, nil
		}
		request.Params.Cursor, seen = page.NextCursor, append(seen, page.NextCursor)
	}
	return nil, fault.New(fault.Unavailable, "the server's list of tools does not end")
}

// Call calls a tool once. An error with the code [ErrToolFailed] is the server's own answer; after any other,
// the tool may or may not have run.
func (c *Client) Call(ctx context.Context, tool string, arguments any) (*Reply, error) {
	var reply Reply
	err := c.request(ctx, &reply, `{"content":[]}`, func(ctx context.Context) error {
		_, err := c.mcp.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
		return err
	})
	if err == nil && reply.Content == nil && compact(reply.StructuredContent) == "" && !reply.IsError {
		err = fault.New(fault.Unavailable, "the server's answer holds no result")
	}
	if err != nil {
		return nil, err
	}
	return &reply, nil
}

// request decodes a result from its own bytes. It gives up with ctx even while a child does not read its input.
func (c *Client) request(ctx context.Context, into any, stand string, send func(context.Context) error) error {
	raw, done := &rawResult{stand: stand}, make(chan error, 1)
	go func() { done <- send(context.WithValue(ctx, rawKey{}, raw)) }()
	select {
	case err := <-done:
		switch status := raw.status.Load(); {
		case status >= http.StatusInternalServerError: // a gateway's word, whatever its body looks like
			err = fmt.Errorf("it answered %d", status)
		case raw.refusal != nil && (status == http.StatusBadRequest || status == http.StatusNotFound):
			c.lost.Store(true)
			return fault.New(fault.ToolFailed, "the server refused: %s; if it has restarted, the next call reconnects", budget.QuoteClip(c.redactor().text(raw.refusal.Message), 1000))
		case raw.refusal != nil:
			return fault.New(fault.ToolFailed, "the server refused: %s", budget.QuoteClip(c.redactor().text(raw.refusal.Message), 1000))
		case err == nil:
			err = json.Unmarshal(raw.result, into)
		}
		if err != nil && ctx.Err() == nil {
			c.lost.Store(true)
		}
		return c.failure(ctx, err)
	case <-ctx.Done():
		return fault.From(context.Cause(ctx))
	}
}

func (c *Client) redactor() redactor {
	if c.server.oauth != nil {
		if token, err := c.server.oauth.TokenStore.GetToken(context.Background()); err == nil {
			return c.server.secrets.with(token.AccessToken).with(token.RefreshToken)
		}
	}
	return c.server.secrets
}

// failure gives an error its code and, for a child, the last words of that. It holds no secret.
func (c *Client) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fault.From(context.Cause(ctx))
	}
	if _, coded := errors.AsType[*fault.Error](err); coded || wantsCredentials(err) {
		return err
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the address
	}
	said := err.Error()
	if c.child != nil {
		said = cmp.Or(c.child.lastWords(), said)
	}
	return fault.New(fault.Unavailable, "the connector failed: %s", budget.QuoteClip(c.redactor().text(said), 1500))
}
