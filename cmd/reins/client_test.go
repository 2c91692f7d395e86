//go:build e2e

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// server is a running "reins mcp", with its standard streams.
type server struct {
	*exec.Cmd
	home   string
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Reader
	errors *bufio.Reader
	exited chan struct{}
}

func startServer(t testing.TB, program string, env []string, flags ...string) *server {
	t.Helper()
	s := &server{home: t.TempDir(), exited: make(chan struct{})}
	s.Cmd = exec.Command(program, slices.Concat([]string{"mcp"}, launchFlags, flags)...)
	s.Env = append(environment(s.home), env...)
	var theirs []*os.File
	pipe := func(childReads bool) (ours, child *os.File) {
		ours, child, err := os.Pipe()
		require.NoError(t, err)
		if childReads {
			ours, child = child, ours
		}
		theirs = append(theirs, child)
		t.Cleanup(func() { ours.Close() })
		return ours, child
	}
	var stderr *os.File
	s.in, s.Stdin = pipe(true)
	s.out, s.Stdout = pipe(false)
	stderr, s.Stderr = pipe(false)
	s.lines, s.errors = bufio.NewReader(s.out), bufio.NewReader(stderr)
	require.NoError(t, s.Start())
	for _, file := range theirs {
		file.Close()
	}
	go func() {
		_ = s.Wait()
		close(s.exited)
	}()
	t.Cleanup(func() {
		_ = s.Process.Signal(syscall.SIGTERM)
		<-s.exited
		rest, _ := io.ReadAll(s.errors)
		assert.Empty(t, string(rest), "standard error")
	})
	return s
}

// send writes a call without waiting for its result.
func (s *server) send(t testing.TB, id int, tool, arguments string) {
	t.Helper()
	_, err := fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
	require.NoError(t, err)
}

func (s *server) receive(t testing.TB) (id int, text string) {
	t.Helper()
	line, err := s.lines.ReadBytes('\n')
	require.NoError(t, err)
	var response struct {
		ID     int
		Result struct{ Content []struct{ Text string } }
	}
	require.NoError(t, json.Unmarshal(line, &response))
	require.NotEmpty(t, response.Result.Content, string(line))
	return response.ID, response.Result.Content[0].Text
}

func (s *server) ok(t testing.TB, tool, arguments string) string {
	t.Helper()
	s.send(t, 0, tool, arguments)
	_, text := s.receive(t)
	require.Empty(t, header(text, "error"))
	return text
}

// startHTTP returns the server's URL, and the token if it printed one.
func startHTTP(t *testing.T, env []string, flags ...string) (s *server, url, token string) {
	t.Helper()
	s = startServer(t, binary, env, append(flags, "--http", ":0")...)
	var said string
	for url == "" {
		line, err := s.errors.ReadString('\n')
		require.NoError(t, err, said)
		said += line
		url, token = header(said, "listening"), header(said, "token")
	}
	return s, url, token
}

// agent is mcp-go's own client.
type agent struct{ *client.Client }

func connect(t *testing.T, over transport.Interface, options ...client.ClientOption) agent {
	t.Helper()
	c := client.NewClient(over, options...)
	require.NoError(t, c.Start(t.Context()))
	t.Cleanup(func() { _ = c.Close() })
	_, err := c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}})
	require.NoError(t, err)
	return agent{c}
}

func (s *server) stdio() transport.Interface {
	return transport.NewIO(s.out, s.in, io.NopCloser(strings.NewReader("")))
}

func overHTTP(t *testing.T, url, token string) transport.Interface {
	t.Helper()
	over, err := transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	require.NoError(t, err)
	return over
}

// eachClient runs a test on both transports, with and without the handshake of the older protocol revisions.
func eachClient(t *testing.T, flags []string, test func(t *testing.T, a agent), more ...client.ClientOption) {
	//nolint:staticcheck // clients with the older handshake are still in use
	for era, options := range map[string][]client.ClientOption{"current": nil, "legacy": {client.WithLegacyProtocolOnly()}} {
		options = append(options, more...)
		t.Run("stdio/"+era, func(t *testing.T) {
			test(t, connect(t, startServer(t, binary, nil, flags...).stdio(), options...))
		})
		t.Run("http/"+era, func(t *testing.T) {
			_, url, token := startHTTP(t, nil, flags...)
			test(t, connect(t, overHTTP(t, url, token), options...))
		})
	}
}

func (a agent) try(ctx context.Context, tool, arguments string) (*mcp.CallToolResult, error) {
	return a.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
}

func (a agent) call(t *testing.T, tool, arguments string) (text string, result *mcp.CallToolResult) {
	t.Helper()
	result, err := a.try(t.Context(), tool, arguments)
	require.NoError(t, err)
	text = mcp.GetTextFromContent(result.Content[0])
	assert.Nil(t, result.StructuredContent)
	assert.Equal(t, header(text, "error") != "", result.IsError, text)
	return text, result
}

func (a agent) ok(t *testing.T, tool, arguments string) string {
	t.Helper()
	text, result := a.call(t, tool, arguments)
	require.False(t, result.IsError, text)
	return text
}

func open(url string) string { return fmt.Sprintf(`{"action":"open","url":%q}`, url) }
