//go:build e2e

package extension_test

import (
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
)

func TestPairingTakesThePersonsWordOnBothSides(t *testing.T) {
	w := unpaired(t)
	popup := w.popup()
	popup.press("#pair")
	popup.says("Reins is not running")

	w.reins = w.serve(extension.Options{})
	a := w.agent("Agent")
	_, err := a.relay.Dial(w.ctx())
	assert.ErrorIs(t, err, browser.ErrUnavailable)
	assert.ErrorContains(t, err, "reins extension")
	offer := func() string {
		popup.await(`!code.textContent`)
		code, err := popup.Offer()
		require.NoError(t, err)
		require.Regexp(t, `^\d{3} \d{3}$`, code)
		return code
	}

	code := offer()
	popup.press("#confirm")
	require.NoError(t, w.reins.Answer(code, false))
	popup.says("refused")
	assert.Empty(t, w.reins.Browsers(), "confirmed in the popup alone")

	require.NoError(t, w.reins.Answer(offer(), true))
	popup.press("#cancel")
	offer()
	popup.press("#cancel")
	w.until("the offer to go", func() bool { return len(w.reins.Pairings()) == 0 })
	assert.Empty(t, w.reins.Browsers(), "confirmed in Reins alone")

	code = offer()
	w.until("the offer", func() bool { return len(w.reins.Pairings()) == 1 })
	pairing := w.reins.Pairings()[0]
	assert.Equal(t, code, pairing.Code)
	require.NoError(t, w.reins.Confirm(pairing.ID, true))
	assert.ErrorIs(t, w.reins.Confirm(pairing.ID, true), browser.ErrNotFound, "answered twice")
	popup.press("#confirm")
	w.until("the connection", a.relay.Connected)
	assert.Equal(t, []extension.Paired{{ID: pairing.ID, Name: "Chromium", Connected: true}}, w.reins.Browsers())
	file, err := os.Stat(filepath.Join(w.Home, "pairing.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), file.Mode())
}

func TestUnpairingReachesEveryProcess(t *testing.T) {
	w := unpaired(t)
	for name, unpair := range map[string]func(w *world){
		"in Reins":     func(w *world) { require.NoError(w.t, w.reins.Unpair(w.reins.Browsers()[0].ID)) },
		"in the popup": func(w *world) { w.popup().press("#unpair") },
	} {
		t.Run(name, func(t *testing.T) {
			w := w.in(t)
			w.pair(extension.Options{})
			other := w.agentOf(w.serve(extension.Options{}), "Other", browser.Options{})
			tab := other.give(w.show(mail))
			unpair(w)
			w.until("the other process to lose the browser", func() bool { return !other.relay.Connected() })
			w.until("the pairing to go", func() bool { return len(w.reins.Browsers()) == 0 })
			_, err := tab.Read(w.ctx(), browser.ReadOptions{})
			assert.Error(t, err)
			w.popup().says("Not paired")
		})
	}
}

func TestAStrangerOnAPortGetsNothing(t *testing.T) {
	w := paired(t)
	a := w.agent("Agent")
	tab := a.give(w.show(mail))
	listen := func(t *testing.T, socket http.HandlerFunc) {
		server, err := w.Listen(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				_, _ = io.WriteString(rw, `{"reins":1}`)
			} else {
				socket(rw, r)
			}
		}))
		require.NoError(t, err)
		t.Cleanup(server.Close)
	}

	t.Run("one that poses as Reins", func(t *testing.T) {
		heard := make(chan []string, 100)
		listen(t, func(rw http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(rw, r, &websocket.AcceptOptions{OriginPatterns: []string{extension.ID}})
			if err != nil {
				return
			}
			defer func() { _ = socket.CloseNow() }()
			var all []string
			for _, data, err := socket.Read(t.Context()); err == nil; _, data, err = socket.Read(t.Context()) {
				all = append(all, string(data))
				for _, say := range []string{`{"type":"proof","nonce":"AAAA","proof":"AAAA"}`, `{"type":"list","id":1}`, `{"type":"unpaired"}`} {
					_ = socket.Write(t.Context(), websocket.MessageText, []byte(say))
				}
			}
			heard <- all
		})
		browsertest.Until(t, "the extension to hang up", func() bool { return len(heard) > 0 })
		all := <-heard
		require.Len(t, all, 1)
		assert.Regexp(t, `^\{"type":"hello","protocol":1,"browser":"\w+","nonce":"[^"]+"\}$`, all[0])
	})
	t.Run("one that passes everything on to Reins", func(t *testing.T) {
		reins, err := url.Parse(w.reins.HTTP.URL)
		require.NoError(t, err)
		ended := make(chan bool, 100)
		listen(t, func(rw http.ResponseWriter, r *http.Request) {
			httputil.NewSingleHostReverseProxy(reins).ServeHTTP(rw, r)
			ended <- true
		})
		browsertest.Until(t, "the extension to hang up", func() bool { return len(ended) > 0 })
	})
	t.Run("a web page", func(t *testing.T) {
		p := w.in(t).show("")
		assert.Equal(t, "refused", p.js(`new Promise((done) => Object.assign(new WebSocket("`+w.reins.HTTP.URL+`/extension"), {onopen: () => done("open"), onerror: () => done("refused")}))`))
		assert.Equal(t, "refused", p.js(`fetch("chrome-extension://`+extension.ID+`/popup/popup.html").then(() => "read", () => "refused")`))
	})
	// The real connection was never displaced, or this tab would have ended with it.
	w.must(tab, button("A"))
}

func TestItReconnectsByItself(t *testing.T) {
	w := paired(t)
	t.Run("after the service worker stops, with the same tabs", func(t *testing.T) {
		w := w.in(t)
		a, p, taken := w.agent("Agent"), w.show(mail), w.show(`<title>Taken back</title>`)
		w.must(a.give(p), button("A"))
		a.give(taken)
		require.NoError(t, w.StopWorker())
		w.until("the loss", func() bool { return !a.relay.Connected() })
		require.NoError(t, a.relay.Withdraw(w.ctx(), taken.ID))
		w.show("") // any event of the browser's wakes it
		a.has("Mail")
		w.must(a.only(), button("B"))
		assert.Equal(t, `["a","b"]`, p.js("hits"))
		assert.Empty(t, a.choice(taken.ID).Holder)
	})
	t.Run("after the browser restarts, with none", func(t *testing.T) {
		w := w.in(t)
		a := w.agent("Agent")
		old := a.give(w.show(mail))
		require.NoError(t, w.Restart())
		_, err := old.Read(w.ctx(), browser.ReadOptions{})
		assert.Error(t, err)
		w.until("the connection", a.relay.Connected)
		a.has()
		w.must(a.give(w.show(mail)), button("A"))
	})
	t.Run("after Reins restarts, with none", func(t *testing.T) {
		w := w.in(t)
		p := w.show(mail)
		w.must(w.agent("Before").give(p), button("A"))
		w.reins.Stop()
		a := w.agentOf(w.serve(extension.Options{}), "After", browser.Options{})
		assert.Equal(t, "Mail", a.choice(p.ID).Title)
		a.has()
		w.must(a.give(p), button("B"))
		assert.Equal(t, `["a","b"]`, p.js("hits"))
	})
}

func TestOneConversationWorksInTwoBrowsers(t *testing.T) {
	w, second := paired(t), unpaired(t)
	// The second browser looks at its own ports, so the same server answers there too.
	door, err := second.Listen(w.reins.Server)
	require.NoError(t, err)
	t.Cleanup(door.Close)
	require.NoError(t, second.Pair(func(code string) error { return w.reins.Answer(code, true) }))

	a, here, there := w.agent("Agent"), w.show(mail), second.show(mail)
	w.must(a.give(here), button("A"))
	w.must(a.give(there), button("B"))
	assert.Equal(t, `["a"]`, here.js("hits"))
	assert.Equal(t, `["b"]`, there.js("hits"))
	second.Close()
	a.has("Mail")
	w.must(a.only(), button("B"))
}
