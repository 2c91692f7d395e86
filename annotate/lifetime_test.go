//go:build e2e

package annotate_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/annotate"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/browsertest"
)

// portRelay relays a browser's debugging port, since only a relay's tabs go idle.
type portRelay struct {
	url    string
	socket *websocket.Conn
}

func (r *portRelay) Connected() bool                                    { return true }
func (r *portRelay) Choices(context.Context) ([]approval.Choice, error) { return nil, nil }
func (r *portRelay) Give(context.Context, string) error                 { return errors.ErrUnsupported }
func (r *portRelay) Withdraw(context.Context, string) error             { return nil }
func (r *portRelay) Close() error                                       { return r.socket.CloseNow() }

func (r *portRelay) Dial(ctx context.Context) (browser.Transport, error) {
	socket, _, err := websocket.Dial(ctx, r.url, nil) //nolint:bodyclose // the socket owns the body
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	return &portRelay{socket: socket}, nil
}

func (r *portRelay) Read() ([]byte, error) {
	_, message, err := r.socket.Read(context.Background())
	return message, err
}

func (r *portRelay) Write(message []byte) error {
	return r.socket.Write(context.Background(), websocket.MessageText, message)
}

// personsDesk works in a browser with a window.
func personsDesk(t *testing.T, idle time.Duration) *desk {
	t.Helper()
	chromium := browsertest.Start(t, browsertest.Display(t))
	d := &desk{Annotator: annotate.New(annotate.Options{Destination: "Shop redesign"}), site: browsertest.NewSite(t, os.DirFS("testdata"))}
	d.browser = browser.New(browser.Options{Relay: &portRelay{url: chromium.Socket}, OpenInRelay: true, Idle: idle,
		Timeout: browsertest.Patience, Overlays: []*browser.Overlay{d.Overlay()}})
	t.Cleanup(func() { assert.NoError(t, d.browser.Close()) })
	d.dial(t, chromium)
	return d
}

func (p *person) awaitClosed() {
	p.t.Helper()
	browsertest.Until(p.t, "the annotator to hear that the toolbar has gone", func() bool {
		c, err := p.Collect(p.t.Context(), p.tab, 0)
		return err == nil && !c.Open
	})
}

func TestAControlledPageHasTheButton(t *testing.T) {
	d := personsDesk(t, time.Hour)
	p := d.visit(t, d.site.Page(twoButtons))
	_, err := p.tab.Read(t.Context(), browser.ReadOptions{})
	require.NoError(t, err)
	p.await(".launch", "Annotate")
	p.photograph("button")
	p.click("b")
	assert.Equal(t, "b", p.hits(), "the button alone takes nothing from the page")

	p.press(".launch")
	p.await(".to", "Shop redesign")
	p.pick("a")
	assert.Equal(t, "#a", p.comment("x").Selector)
	p.press(".close")
	p.await(".launch", "Annotate")
	p.click("a")
	assert.Equal(t, "b,a", p.hits())
}

func TestIdleReleaseKeepsTheDraftInThePage(t *testing.T) {
	p := personsDesk(t, 4*time.Second).annotating(t, twoButtons)
	p.pick("a")
	p.write("Unsent")
	p.awaitClosed()
	p.awaitGone(".panel")
	assert.Equal(t, "[false,0,0]", p.js(`[/Unsent|reins-layer/.test(document.body.parentNode.outerHTML), localStorage.length, sessionStorage.length]`))
	p.click("b")
	assert.Equal(t, "b", p.hits())

	p.start()
	assert.Equal(t, "Unsent", p.draft())
	p.await(".problem", "Pick the element")
	p.pick("b")
	a := p.comment(" no more")
	assert.Equal(t, []string{"Unsent no more", "#b"}, []string{a.Comment, a.Selector})
}

func TestClosingClearsTheDraft(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	for name, closeIt := range map[string]func(*person){
		"by the person": func(p *person) {
			p.press(".close")
			p.awaitClosed()
		},
		"by Stop": func(p *person) { require.NoError(p.t, p.Stop(p.t.Context(), p.tab)) },
	} {
		t.Run(name, func(t *testing.T) {
			p := d.annotating(t, twoButtons)
			p.pick("a")
			p.write("Unsent")
			closeIt(p)
			assert.False(t, p.shows(".panel"))
			p.click("b")
			assert.Equal(t, "b", p.hits())
			p.start()
			p.pick("a")
			assert.Equal(t, "New", p.comment("New").Comment)
		})
	}
}

func TestTheToolbarFollowsNavigation(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	d.site.Serve("/next", `<h1 id="next" style="width:100px">Next</h1>`)
	p := d.annotating(t, twoButtons)
	first := p.js("location.href")
	p.pick("a")
	p.write("First")
	p.submit()
	p.pick("b")
	p.write("Unsent")
	p.press(".toggle")
	p.await(".toggle", "Pick")

	p.js(`location = "` + d.site.Other + `/next"`)
	p.await(".problem", "Pick the element")
	p.await(".count", "1 added")
	assert.Equal(t, "Unsent", p.draft())
	p.press(".toggle")
	p.pick("next")
	p.submit()
	all := p.collected()
	require.Len(t, all, 2)
	assert.Equal(t, []string{first, d.site.Other + "/next", "#next"}, []string{all[0].URL, all[1].URL, all[1].Selector})

	p.js("history.back()")
	browsertest.Until(t, "the first page", func() bool {
		url, _ := p.page.Eval("location.href")
		return url == first
	})
	p.await(".count", "2 added")
	p.pick("b")
	assert.Equal(t, first, p.comment("Back").URL)
}

func TestAFrameThatComesLaterCanBePicked(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	d.site.Serve("/late", `<button id="late" style="width:200px;height:100px">Late</button>`)
	for _, c := range []struct{ name, html, script string }{
		{"loaded later", `<iframe id="frame"></iframe>`, `frame.src = "` + d.site.Other + `/late"`},
		{"shown later", `<iframe id="frame" hidden src="{{other}}/late"></iframe>`, `frame.hidden = false`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := d.annotating(t, c.html)
			p.js(c.script)
			p.pickButtonInFrame(60, 60)
			assert.Equal(t, "#late", p.comment("x").Selector)
		})
	}
}

func TestCollectWaitsForThePerson(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	other := d.annotating(t, twoButtons)
	p := d.annotating(t, twoButtons)
	p.pick("a")
	p.write("Wake up")
	p.key("Enter", 0)
	c, err := p.Collect(t.Context(), p.tab, browsertest.Patience)
	require.NoError(t, err)
	require.Len(t, c.Annotations, 1)
	assert.True(t, c.Open)

	p.awaitAdded()
	p.pick("b")
	p.write("Mine")
	p.submit()
	assert.Empty(t, other.collected())
	assert.Len(t, p.collected(), 1)
}
