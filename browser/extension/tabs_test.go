//go:build e2e

package extension_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
)

type params = browsertest.Params

func TestTheExtensionItselfKeepsAConversationToItsTabs(t *testing.T) {
	w := paired(t)
	mine, theirs, bank := w.show(mail), w.show(mail), w.show(`<title>Bank</title>`)
	a, other := w.agent("Agent"), w.agent("Other")
	w.must(other.give(theirs), button("A"))
	a.has()
	transport, err := a.relay.Dial(w.ctx())
	require.NoError(t, err)
	require.NoError(t, a.relay.Give(w.ctx(), mine.ID))
	listed, _ := send(t, transport, "", "Target.getTargets", nil)
	assert.Len(t, listed["targetInfos"], 1)

	for _, id := range []string{bank.ID, theirs.ID} {
		a.relay.Claim(id)
		for _, method := range []string{"Target.attachToTarget", "Target.getTargetInfo", "Target.closeTarget"} {
			_, refusal := send(t, transport, "", method, params{"targetId": id})
			assert.Contains(t, refusal, "not_granted: ", method)
		}
		_, refusal := send(t, transport, id+":1", "Runtime.evaluate", params{"expression": "hit('stolen')"})
		assert.Contains(t, refusal, "not_granted: ")
	}

	attached, _ := send(t, transport, "", "Target.attachToTarget", params{"targetId": mine.ID})
	session := fmt.Sprint(attached["sessionId"])
	for _, method := range []string{"Target.attachToTarget", "Target.getTargetInfo", "Target.createTarget", "Page.bringToFront", "Network.getAllCookies", "Storage.getCookies"} {
		_, refusal := send(t, transport, session, method, params{"targetId": bank.ID})
		assert.Contains(t, refusal, "not_granted: ", method)
	}
	_, refusal := send(t, transport, session, "Runtime.evaluate", params{"expression": "hit('given')"})
	assert.Empty(t, refusal)

	require.NoError(t, a.relay.Withdraw(w.ctx(), mine.ID))
	a.relay.Claim(mine.ID)
	_, refusal = send(t, transport, session, "Runtime.evaluate", params{"expression": "hit('withdrawn')"})
	assert.Contains(t, refusal, "not_granted: ")
	assert.Equal(t, []string{`["given"]`, `["a"]`, `[]`}, []string{mine.js("hits"), theirs.js("hits"), bank.js("hits")})
}

func TestProcessesShareAPairingButNotATab(t *testing.T) {
	w := paired(t)
	one, two := w.show(mail), w.show(mail)
	first, second := w.agent("First"), w.agentOf(w.serve(extension.Options{}), "Second", browser.Options{})
	tabs := []*browser.Tab{first.give(one), second.give(two)}
	for range 2 {
		w.must(tabs[0], button("A"))
		w.must(tabs[1], button("B"))
	}
	assert.Equal(t, []string{`["a","a"]`, `["b","b"]`}, []string{one.js("hits"), two.js("hits")})

	for _, rival := range []*agent{second, w.agent("Third")} {
		_, err := rival.Give(w.ctx(), one.ID)
		assert.ErrorContains(t, err, `held by "First"`)
		assert.Equal(t, "First", rival.choice(one.ID).Holder)
	}
	w.reins.Stop()
	w.must(tabs[1], button("B"))
	w.until("the tab to be free", func() bool { return second.choice(one.ID).Holder == "" })
	w.must(second.give(one), button("B"))

	require.NoError(t, second.relay.Close())
	last := w.agentOf(w.serve(extension.Options{}), "Last", browser.Options{})
	w.must(last.give(two), button("A"))
}

func TestTabs(t *testing.T) {
	shared := paired(t)
	for name, test := range map[string]func(t *testing.T, w *world){
		"are listed with icons, attached to on use and let go when idle": func(t *testing.T, w *world) {
			a := w.agentOf(w.reins, "Agent", browser.Options{Idle: 2 * time.Second})
			w.site.Handle("/icon.svg", func(rw http.ResponseWriter, _ *http.Request) {
				rw.Header().Set("Content-Type", "image/svg+xml")
				_, _ = io.WriteString(rw, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><circle r="1"/></svg>`)
			})
			id := a.unwatched(`<script>document.querySelector("link").href = "/icon.svg"</script>` + mail + `<button onclick="requestAnimationFrame(() => out.append('Drawn'))">Draw</button>`)
			w.until("the icon", func() bool { return strings.HasPrefix(a.choice(id).Icon, "data:image/png;base64,iVBOR") })
			tab, err := a.Give(w.ctx(), id)
			require.NoError(t, err)
			a.has("Mail")
			assert.False(t, w.attached(id))
			w.must(tab, button("A"))
			assert.True(t, w.attached(id))
			w.until("the release", func() bool { return !w.attached(id) })
			assert.Contains(t, w.must(tab, button("Draw")).Text, "Drawn")
		},
		"that sleep are listed as they are, and wake when given": func(t *testing.T, w *world) {
			a, url := w.agent("Agent"), w.site.Serve("/sleeper", mail)
			require.NoError(t, w.OpenAsleep(url, 1))
			choices := a.choices()
			i := slices.IndexFunc(choices, func(c approval.Choice) bool { return c.URL == url })
			require.NotEqual(t, -1, i)
			assert.Equal(t, "Mail", choices[i].Title)
			asleep, err := w.Asleep()
			require.NoError(t, err)
			assert.Equal(t, 1, asleep)
			front := w.show("")
			tab, err := a.Give(w.ctx(), choices[i].ID)
			require.NoError(t, err)
			front.await(`!document.hidden`)
			w.must(tab, button("A"))
			w.must(tab, browser.Navigate(w.site.Page(mail)))
			w.must(tab, button("A"))
			_, err = tab.Capture(w.ctx(), browser.CaptureOptions{})
			require.NoError(t, err)
			require.NoError(t, tab.Close(w.ctx()))
		},
		"that freeze stall nothing else, and can be closed": func(t *testing.T, w *world) {
			a := w.agent("Agent")
			url := strings.Replace(w.site.Page(`<title>Frozen</title><button onclick="for (;;);">Freeze</button>`), w.site.URL, w.site.Other, 1)
			frozen := a.give(w.keep(w.Open(url, true)))
			_, err := w.act(frozen, button("Freeze").Within(3*time.Second))
			assert.ErrorIs(t, err, browser.ErrTimeout)
			w.must(a.give(w.show(mail)), button("A"))
			require.NoError(t, frozen.Close(w.ctx()))
			a.has("Mail")
		},
		"that are internal or incognito are left out": func(t *testing.T, w *world) {
			a, internal := w.agent("Agent"), w.keep(w.Open("chrome://version/", true))
			var private struct{ BrowserContextID, TargetID string }
			require.NoError(t, w.Probe.Call("Target.createBrowserContext", nil, &private))
			defer func() {
				assert.NoError(t, w.Probe.Call("Target.disposeBrowserContext", params{"browserContextId": private.BrowserContextID}, nil))
			}()
			url := w.site.Page(mail)
			require.NoError(t, w.Probe.Call("Target.createTarget", params{"url": url, "browserContextId": private.BrowserContextID}, &private))
			_, err := w.Probe.Attach(url)
			require.NoError(t, err)
			for _, id := range []string{internal.ID, w.popup().ID, private.TargetID} {
				assert.Zero(t, a.choice(id))
				assert.ErrorIs(t, a.relay.Give(w.ctx(), id), browser.ErrNotFound)
			}
		},
		"that turn to an internal page are lost, and nothing else": func(t *testing.T, w *world) {
			a, p := w.agent("Agent"), w.show(mail)
			tab := a.give(p)
			w.must(tab, button("A"))
			require.NoError(t, p.Call("Page.navigate", params{"url": "chrome://version/"}, nil))
			a.has()
			_, err := tab.Read(w.ctx(), browser.ReadOptions{})
			assert.ErrorIs(t, err, browser.ErrNotGranted)
			w.must(a.give(w.show(mail)), button("A"))
		},
		"never take the front from the person's": func(t *testing.T, w *world) {
			a := w.agent("Agent")
			tab := a.give(w.show(mail + `<button onclick="window.open('/popup')">Open</button>`))
			w.site.Serve("/popup", `<title>Popup</title>`)
			front := w.show(`<script>addEventListener("visibilitychange", () => hit(document.visibilityState))</script>`)
			front.js(`hits.length = 0`)
			w.must(tab, button("A"))
			_, err := tab.Capture(w.ctx(), browser.CaptureOptions{})
			require.NoError(t, err)
			opened, err := a.Open(w.ctx(), w.site.Page(mail))
			require.NoError(t, err)
			w.must(opened, button("A"))
			require.NoError(t, opened.Close(w.ctx()))
			assert.Equal(t, "[]", front.js("hits"))

			assert.Len(t, w.must(tab, button("Open")).Popups, 1)
			a.has("Mail", "Popup")
			front.await(`!document.hidden`)
		},
		"are withdrawn in the popup between two steps": func(t *testing.T, w *world) {
			a, p := w.agent("Agent"), w.show(mail)
			tab, popup, done := a.give(p), w.popup(), make(chan error)
			go func() {
				_, err := w.act(tab, button("A"), browser.WaitText("Go on").Within(browsertest.Patience), button("B"))
				done <- err
			}()
			p.await(`hits.length`)
			popup.press("#withdraw")
			popup.says("Give tab")
			p.js(`out.append("Go on")`)
			assert.ErrorIs(t, <-done, browser.ErrNotGranted)
			assert.Equal(t, `["a"]`, p.js("hits"))
			a.has()
		},
		"report their own downloads, and not the person's": func(t *testing.T, w *world) {
			for _, name := range []string{"ours", "theirs"} {
				w.site.Handle("/"+name, func(rw http.ResponseWriter, _ *http.Request) {
					rw.Header().Set("Content-Disposition", "attachment; filename="+name+".txt")
					_, _ = io.WriteString(rw, name)
				})
			}
			tab := w.agent("Agent").give(w.show(`<button onclick="location = '/ours'">Get</button>`))
			w.must(tab, button("Get"))
			w.show("").js(`location = "/theirs"`)
			w.until("the person's download", func() bool { _, err := os.Stat(filepath.Join(w.Downloads, "theirs.txt")); return err == nil })
			w.until("our download", func() bool {
				log, err := tab.Inspect(w.ctx(), browser.InspectOptions{Kind: browser.LogDownloads})
				require.NoError(t, err)
				require.Len(t, log.Entries, 1)
				return log.Entries[0].Download.Path == filepath.Join(w.Downloads, "ours.txt")
			})
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, shared.in(t)) })
	}
}

func TestTheFileAccessSwitch(t *testing.T) {
	shared, dir := paired(t), t.TempDir()
	file, local := filepath.Join(dir, "a.txt"), "file://"+filepath.Join(dir, "page.html")
	require.NoError(t, os.WriteFile(file, []byte("alpha"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "page.html"), []byte("<p>Local"), 0o600))
	for _, on := range []bool{false, true} {
		t.Run(fmt.Sprint("on is ", on), func(t *testing.T) {
			w := shared.in(t)
			require.NoError(t, w.AllowFiles(on))
			session, err := approval.NewSession("files", approval.Options{Paths: []string{dir}})
			require.NoError(t, err)
			a := w.agentOf(w.reins, "Agent", browser.Options{Session: session})
			w.popup().says("Connected")
			check := func(_ any, err error) {
				t.Helper()
				if on {
					assert.NoError(t, err)
				} else {
					assert.ErrorContains(t, err, "Allow access to file URLs")
				}
			}
			p := w.show(`<input type="file" id="f"><p id="zone" ondragover="return false" ondrop="hit(event.dataTransfer.files[0].size); return false">Zone</p>`)
			tab := a.give(p)
			check(w.act(tab, browser.Upload(browser.CSS("#f"), file)))
			check(w.act(tab, browser.Drop(browser.CSS("#zone"), file)))
			assert.Equal(t, on, p.js(`f.files[0]?.size == 5 && hits[0] == 5`) == "true")
			check(a.Open(w.ctx(), local))
			given, err := a.Give(w.ctx(), w.keep(w.Open(local, false)).ID)
			if check(nil, err); err == nil {
				check(given.Read(w.ctx(), browser.ReadOptions{}))
			} else {
				w.popup().says("Allow access to file URLs")
			}
		})
	}
}

func TestAnotherExtensionsFrameIsNamedAsTheCause(t *testing.T) {
	other, err := filepath.Abs("testdata/helper")
	require.NoError(t, err)
	w := beside(t, other)
	w.pair(extension.Options{})
	p := w.show(mail)
	tab := w.agent("Agent").give(p)
	w.must(tab, button("A"))

	p.js(`dispatchEvent(new Event("show-helper"))`)
	w.until("a refusal that says why", func() bool {
		_, err := tab.Read(w.ctx(), browser.ReadOptions{})
		require.NotErrorIs(t, err, browser.ErrTimeout)
		return err != nil && strings.Contains(err.Error(), "another extension")
	})
	p.js(`document.querySelector("iframe").remove()`)
	w.until("the tab to work again", func() bool { _, err := tab.Read(w.ctx(), browser.ReadOptions{}); return err == nil })
	w.must(tab, button("B"))
	assert.Equal(t, `["a","b"]`, p.js("hits"))
}
