//go:build e2e

package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHTTPRefusesStrangers(t *testing.T) {
	_, url, token := startHTTP(t, nil)
	require.True(t, strings.HasPrefix(url, "http://127.0.0.1:"), url)
	require.GreaterOrEqual(t, len(token), 26)
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`
	for name, c := range map[string]struct {
		method, path, token, host, origin string
		want                              int
	}{
		"the client":         {token: token, want: 200},
		"no token":           {want: 401},
		"a wrong token":      {token: token + "x", want: 401},
		"a stream, no token": {method: "GET", want: 401},
		"a foreign Host":     {token: token, host: "rebound.test", want: 403},
		"on any route":       {token: token, host: "rebound.test", path: "/other", want: 403},
		"a foreign Origin":   {token: token, origin: "https://site.test", want: 403},
		"another local page": {token: token, origin: "http://127.0.0.1:1", want: 403},
		"a preflight":        {method: "OPTIONS", origin: "http://127.0.0.1:1", want: 403},
		"another route":      {token: token, path: "/other", want: 404},
	} {
		t.Run(name, func(t *testing.T) {
			request, err := http.NewRequestWithContext(t.Context(), cmp.Or(c.method, "POST"), url+c.path, strings.NewReader(initialize))
			require.NoError(t, err)
			request.Host = c.host
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Authorization", "Bearer "+c.token)
			if c.origin != "" {
				request.Header.Set("Origin", c.origin)
			}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			defer response.Body.Close()
			assert.Equal(t, c.want, response.StatusCode)
			assert.NotContains(t, fmt.Sprint(response.Header), "Access-Control")
		})
	}
}

func TestEachTokenIsItsOwnSession(t *testing.T) {
	site := newSite(t)
	s, url, printed := startHTTP(t, []string{"REINS_TOKEN=first,second"})
	assert.Empty(t, printed)
	first, second := connect(t, overHTTP(t, url, "first")), connect(t, overHTTP(t, url, "second"))
	tab := tabOf(first.ok(t, "browser_tabs", open(site.URL)))

	assert.Contains(t, connect(t, overHTTP(t, url, "first")).ok(t, "browser_tabs", `{}`), site.URL)
	assert.NotContains(t, second.ok(t, "browser_tabs", `{}`), site.URL)
	text, _ := second.call(t, "browser_read", fmt.Sprintf(`{"tab":%q}`, tab))
	assert.Contains(t, header(text, "error"), "not_found")

	second.ok(t, "browser_tabs", open(site.URL))
	processes := family(t, s.Process.Pid)
	require.NoError(t, s.Process.Signal(syscall.SIGTERM))
	requireGone(t, processes)
}
