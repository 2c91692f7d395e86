package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/coder/websocket"

	"github.com/reins/reins/internal/fault"
)

// Dial connects to a ws:// or wss:// URL, the http:// address of a debugging port, or a local port number.
// Its errors name the host alone, as the rest of an endpoint often holds a token.
func Dial(ctx context.Context, endpoint string, header http.Header) (Transport, error) {
	u, err := parseEndpoint(endpoint)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse // a redirect would carry the credentials elsewhere
	}}
	if strings.HasPrefix(u.Scheme, "http") {
		err = discover(ctx, client, u, header)
	}
	if err == nil {
		var conn *websocket.Conn
		//nolint:bodyclose // the library owns the handshake's body
		if conn, _, err = websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client, HTTPHeader: header}); err == nil {
			conn.SetReadLimit(maxMessage)
			return socket{conn}, nil
		}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return nil, fault.New(fault.Unavailable, "no browser answers at %s: %w; check the endpoint and that the browser has remote debugging on", u.Host, err)
}

func parseEndpoint(endpoint string) (*url.URL, error) {
	endpoint = strings.TrimSpace(endpoint)
	if _, err := strconv.ParseUint(endpoint, 10, 16); err == nil {
		endpoint = "127.0.0.1:" + endpoint
	}
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	if u, err := url.Parse(endpoint); err == nil && u.Host != "" {
		switch u.Scheme {
		case "http", "https", "ws", "wss":
			return u, nil
		}
	}
	return nil, fault.New(fault.InvalidArgument, "the CDP endpoint is not usable; give a ws://, wss://, http:// or https:// URL, or a port")
}

// discover points u at the browser's socket. The host stays: behind a proxy or tunnel a browser
// reports its own address, not the one that reaches it.
func discover(ctx context.Context, client *http.Client, u *url.URL, header http.Header) error {
	version := *u
	version.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, version.String(), nil)
	if err != nil {
		return err
	}
	request.Header = header.Clone()
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var info struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&info) != nil || info.Socket == "" {
		return fmt.Errorf("/json/version (HTTP %d) names no debugging socket", response.StatusCode)
	}
	named, err := url.Parse(info.Socket)
	if err != nil {
		return err
	}
	u.Path = named.Path
	if named.RawQuery != "" {
		u.RawQuery = named.RawQuery
	}
	return nil
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
