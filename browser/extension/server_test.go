package extension

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/fault"
)

type served struct {
	*Server
	url  string
	port int
	key  []byte
}

// servePaired runs a server that knows one browser, "known".
func servePaired(t *testing.T) served {
	s := served{Server: NewServer(Options{Home: t.TempDir()}), key: bytes.Repeat([]byte{7}, 32)}
	require.NoError(t, s.store.update(func([]credentials) []credentials { return []credentials{{ID: "known", Key: s.key}} }))
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	s.url, s.port = web.URL, web.Listener.Addr().(*net.TCPAddr).Port
	return s
}

func (s served) visit(t *testing.T) visitor {
	//nolint:bodyclose // the socket owns the body
	socket, _, err := websocket.Dial(t.Context(), s.url, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"chrome-extension://" + ID}}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return visitor{socket: socket}
}

func TestOnlyTheExtensionsOriginIsAnswered(t *testing.T) {
	s := servePaired(t)
	for _, origin := range []string{"", "null", s.url, "https://" + ID, "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"} {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodOptions} {
			request, response := httptest.NewRequest(method, "/extension", nil), httptest.NewRecorder()
			request.Header.Set("Origin", origin)
			s.ServeHTTP(response, request)
			assert.Equal(t, http.StatusForbidden, response.Code, "%s from %q", method, origin)
			assert.Empty(t, response.Header().Get("Access-Control-Allow-Origin"))
		}
	}
}

func TestAVisitorIsTrustedOnlyWithTheRightProof(t *testing.T) {
	nonce := make([]byte, nonceSize)
	for name, c := range map[string]struct {
		answer  func(s served, challenge greeting) []byte
		trusted bool
	}{
		"the right one": {func(s served, g greeting) []byte { return proof(s.key, "extension", s.port, nonce, g.Nonce) }, true},
		"none":          {answer: func(served, greeting) []byte { return nil }},
		"another key":   {answer: func(s served, g greeting) []byte { return proof(nonce, "extension", s.port, nonce, g.Nonce) }},
		"our own":       {answer: func(_ served, g greeting) []byte { return g.Proof }},
		"another port":  {answer: func(s served, g greeting) []byte { return proof(s.key, "extension", s.port+1, nonce, g.Nonce) }},
		"an old one":    {answer: func(s served, _ greeting) []byte { return proof(s.key, "extension", s.port, nonce, nonce) }},
	} {
		t.Run(name, func(t *testing.T) {
			s := servePaired(t)
			relay, v := s.Conversation("c", "Secret plans"), s.visit(t)
			challenge, err := v.ask(t.Context(), greeting{Type: "hello", Protocol: protocol, Browser: "known", Nonce: nonce})
			require.NoError(t, err)
			_, err = v.ask(t.Context(), greeting{Type: "proof", Proof: c.answer(s, challenge)})
			assert.Equal(t, c.trusted, err == nil, "whether anything more is said")
			assert.Equal(t, c.trusted, relay.Connected())
		})
	}
}

func TestABadFirstMessageGetsNoAnswer(t *testing.T) {
	s, nonce := servePaired(t), make([]byte, nonceSize)
	for name, first := range map[string]greeting{
		"an unknown browser": {Type: "hello", Protocol: protocol, Browser: "other", Nonce: nonce},
		"a short nonce":      {Type: "hello", Protocol: protocol, Browser: "known", Nonce: nonce[1:]},
		"another protocol":   {Type: "hello", Protocol: protocol + 1, Browser: "known", Nonce: nonce},
		"no greeting":        {Type: "held", Protocol: protocol},
	} {
		_, err := s.visit(t).ask(t.Context(), first)
		assert.Error(t, err, name)
	}
}

func TestPairingCannotBeSteeredOrTriedWithoutEnd(t *testing.T) {
	s, unrelated := servePaired(t), sha256.Sum256(nil)
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(t, err)
	first := greeting{Type: "pair", Protocol: protocol, Commitment: unrelated[:]}
	for range maxAttempts {
		v := s.visit(t)
		_, err := v.ask(t.Context(), first)
		require.NoError(t, err)
		_, err = v.ask(t.Context(), greeting{Type: "key", Key: key.PublicKey().Bytes()})
		require.Error(t, err, "the key is not the one committed to")
		require.Empty(t, s.Pairings())
	}
	_, err = s.visit(t).ask(t.Context(), first)
	assert.Error(t, err)
}

func TestAStoreOfAnotherVersionIsNamedAndKept(t *testing.T) {
	s, later := servePaired(t), `{"version":2}`
	require.NoError(t, os.WriteFile(s.store.path, []byte(later), 0o600))
	_, err := s.Conversation("c", "").Dial(t.Context())
	assert.ErrorIs(t, err, fault.Unavailable)
	assert.ErrorContains(t, err, s.store.path)
	assert.Error(t, s.store.update(func([]credentials) []credentials { return nil }))
	content, err := os.ReadFile(s.store.path)
	require.NoError(t, err)
	assert.Equal(t, later, string(content))
}

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return content
	}
	assert.ErrorIs(t, Write(dir, 65530), fault.InvalidArgument)
	require.NoError(t, Write(dir, 0))
	assert.Contains(t, string(read("worker/ports.js")), "= 43187;")
	require.NoError(t, Write(dir, 21000))
	assert.Contains(t, string(read("worker/ports.js")), "= 21000;")

	var english, chinese map[string]any
	require.NoError(t, json.Unmarshal(read("_locales/en/messages.json"), &english))
	require.NoError(t, json.Unmarshal(read("_locales/zh_CN/messages.json"), &chinese))
	assert.Equal(t, slices.Sorted(maps.Keys(english)), slices.Sorted(maps.Keys(chinese)))
}
