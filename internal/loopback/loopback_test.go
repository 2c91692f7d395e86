package loopback

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/fault"
)

func TestListenStaysOnLoopback(t *testing.T) {
	for _, address := range []string{"0", ":0", "127.0.0.1:0", "localhost:0"} {
		listener, err := Listen(t.Context(), address)
		require.NoError(t, err, address)
		assert.True(t, listener.Local(), "%s is bound to %s", address, listener.URL())
		require.NoError(t, listener.socket.Close())
	}
	for _, address := range []string{"", "localhost", "70000", "http://localhost:1/mcp"} {
		_, err := Listen(t.Context(), address)
		assert.ErrorIs(t, err, fault.InvalidArgument, address)
	}
}

func TestGuard(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		local        bool
		want         int
	}{
		{"127.0.0.1:80", "", true, 200},
		{"LOCALHOST:9", "", true, 200},
		{"[::1]:9", "", true, 200},
		{"named.test:9", "", false, 200},
		{"192.0.2.1:9", "", false, 200},
		{"127.0.0.1:9", "http://127.0.0.1:9", true, 200},
		{"192.0.2.1:9", "", true, 403},
		{"rebound.test:9", "", true, 403},
		{"rebound.test:9", "http://rebound.test:9", false, 403},
		{"localhost.rebound.test", "", true, 403},
		{"127.0.0.1:9", "http://127.0.0.1:10", true, 403},
		{"127.0.0.1:9", "null", true, 403},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response := httptest.NewRecorder()
		guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), "named.test", c.local).ServeHTTP(response, request)
		assert.Equal(t, c.want, response.Code, "%+v", c)
	}
}
