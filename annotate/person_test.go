//go:build e2e

package annotate_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/reins/reins/annotate"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/browsertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type params = browsertest.Params

// desk is an annotator in its own browser, and a probe that sees the browser without it.
type desk struct {
	*annotate.Annotator
	browser *browser.Browser
	probe   *browsertest.Probe
	site    *browsertest.Site
}

func newDesk(t *testing.T, options annotate.Options) *desk {
	t.Helper()
	d, mark := &desk{Annotator: annotate.New(options), site: browsertest.NewSite(t, os.DirFS("testdata"))}, rand.Text()
	var err error
	d.browser, err = browser.Launch(t.Context(), browser.Options{
		Headless: true, Args: browsertest.Marked(mark), Timeout: browsertest.Patience, Overlays: []*browser.Overlay{d.Overlay()}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.browser.Close()) })
	chromium, err := browsertest.Find(mark)
	require.NoError(t, err)
	d.dial(t, chromium)
	return d
}

func (d *desk) dial(t *testing.T, chromium *browsertest.Chromium) {
	t.Helper()
	var err error
	d.probe, err = chromium.Dial()
	require.NoError(t, err)
	t.Cleanup(d.probe.Close)
}

// person uses a tab with trusted input, over a connection of their own.
type person struct {
	*desk
	t    *testing.T
	tab  *browser.Tab
	page *browsertest.Probe
}

// visit opens a URL, without the toolbar.
func (d *desk) visit(t *testing.T, url string) *person {
	t.Helper()
	tab, err := d.browser.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = tab.Close(context.WithoutCancel(t.Context())) })
	page, err := d.probe.Attach(url)
	require.NoError(t, err)
	p := &person{desk: d, t: t, tab: tab, page: page}
	p.call("Page.bringToFront", nil, nil)
	return p
}

// annotating opens a page with the toolbar.
func (d *desk) annotating(t *testing.T, html string) *person {
	t.Helper()
	p := d.visit(t, d.site.Page(html))
	p.start()
	return p
}

func (p *person) start() {
	p.t.Helper()
	require.NoError(p.t, p.Start(p.t.Context(), p.tab))
}

func (p *person) call(method string, with params, result any) {
	p.t.Helper()
	require.NoError(p.t, p.page.Call(method, with, result))
}

func (p *person) js(script string) string {
	p.t.Helper()
	value, err := p.page.Eval(script)
	require.NoError(p.t, err)
	return value
}

// drawn waits until the page's last change is on screen, and so in the browser's hit tests.
func (p *person) drawn() {
	p.t.Helper()
	p.js(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`)
}

type node struct {
	BackendNodeID         int
	LocalName             string
	Children, ShadowRoots []node
}

func (n node) layers() (found []int) {
	if n.LocalName == "reins-layer" && len(n.ShadowRoots) > 0 {
		return []int{n.ShadowRoots[0].BackendNodeID}
	}
	for _, child := range append(n.Children, n.ShadowRoots...) {
		found = append(found, child.layers()...)
	}
	return found
}

// see evaluates an expression of el, a part of the toolbar, as only a debugger can. It is "" without one.
func (p *person) see(part, expression string) string {
	p.t.Helper()
	var document struct{ Root node }
	if p.page.Call("DOM.getDocument", params{"depth": -1, "pierce": true}, &document) != nil {
		return ""
	}
	for _, id := range document.Root.layers() {
		var root struct{ Object struct{ ObjectID string } }
		var reply struct{ Result struct{ Value string } }
		function := fmt.Sprintf(`function () { const el = this.querySelector(%q); return el?.checkVisibility() ? String(%s) : "" }`, part, expression)
		// A navigation may take the document between two calls.
		if p.page.Call("DOM.resolveNode", params{"backendNodeId": id}, &root) == nil &&
			p.page.Call("Runtime.callFunctionOn", params{"objectId": root.Object.ObjectID, "functionDeclaration": function}, &reply) == nil &&
			reply.Result.Value != "" {
			return reply.Result.Value
		}
	}
	return ""
}

func (p *person) shows(part string) bool { return p.see(part, "true") != "" }

func (p *person) await(part, text string) {
	p.t.Helper()
	browsertest.Until(p.t, part+" to show "+text, func() bool { return strings.Contains(p.see(part, `">" + el.textContent`), text) && p.shows(part) })
}

func (p *person) awaitGone(part string) {
	p.t.Helper()
	browsertest.Until(p.t, part+" to go", func() bool { return !p.shows(part) })
}

// awaitAdded waits for the comment box to fold, which is not the same as being hidden for a crop.
func (p *person) awaitAdded() {
	p.t.Helper()
	browsertest.Until(p.t, "the comment to be added", func() bool { return p.see(".panel", `el.querySelector(".composer").hidden`) == "true" })
}

func (p *person) awaitBox() {
	p.t.Helper()
	browsertest.Until(p.t, "the comment box to have the focus", func() bool { return p.see(".comment", "this.activeElement === el") == "true" })
}

func (p *person) draft() string { return p.see(".comment", "el.value") }

type box struct{ X, Y, Width, Height float64 }

func (b box) centre() (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

func (p *person) decodeBox(text string) (b box) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(text), &b))
	return b
}

func (p *person) boxOf(part string) box {
	p.t.Helper()
	p.await(part, "")
	p.drawn()
	return p.decodeBox(p.see(part, "JSON.stringify(el.getBoundingClientRect())"))
}

func (p *person) mouse(kind string, x, y float64, buttons int) {
	p.t.Helper()
	button := "left"
	if kind == "mouseMoved" && buttons == 0 {
		button = "none"
	}
	p.call("Input.dispatchMouseEvent", params{"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1}, nil)
}

func (p *person) clickAt(x, y float64) {
	p.t.Helper()
	p.mouse("mouseMoved", x, y, 0)
	p.mouse("mousePressed", x, y, 1)
	p.mouse("mouseReleased", x, y, 0)
}

// press clicks a part of the toolbar.
func (p *person) press(part string) {
	p.t.Helper()
	p.clickAt(p.boxOf(part).centre())
}

// click clicks the page's element that a script yields.
func (p *person) click(element string) {
	p.t.Helper()
	p.drawn()
	p.clickAt(p.decodeBox(p.js("JSON.stringify(" + element + ".getBoundingClientRect())")).centre())
}

func (p *person) pick(element string) {
	p.t.Helper()
	p.click(element)
	p.awaitBox()
}

// pickButtonInFrame tries until it works, since a frame of another process takes the pointer only once it has drawn.
func (p *person) pickButtonInFrame(x, y float64) {
	p.t.Helper()
	browsertest.Until(p.t, "the pick", func() bool {
		p.drawn()
		p.clickAt(x, y)
		return p.see(".name", "el.textContent") == "button"
	})
	p.awaitBox()
}

const shift = 8

func (p *person) key(key string, modifiers int) {
	p.t.Helper()
	codes := map[string]int{"Enter": 13, "Escape": 27, "Tab": 9, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
	text := map[string]string{"Enter": "\r"}[key]
	if codes[key] == 0 {
		text = key
	}
	p.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": codes[key], "modifiers": modifiers}, nil)
	p.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": codes[key], "modifiers": modifiers}, nil)
}

func (p *person) write(text string) {
	p.t.Helper()
	p.call("Input.insertText", params{"text": text}, nil)
}

// submit presses Enter and waits for the toolbar to confirm.
func (p *person) submit() {
	p.t.Helper()
	p.key("Enter", 0)
	p.awaitAdded()
}

// comment comments on what was picked, and returns the annotation.
func (p *person) comment(text string) annotate.Annotation {
	p.t.Helper()
	p.write(text)
	p.submit()
	all := p.collected()
	require.Len(p.t, all, 1)
	return all[0]
}

func (p *person) collected() []annotate.Annotation {
	p.t.Helper()
	c, err := p.Collect(p.t.Context(), p.tab, 0)
	require.NoError(p.t, err)
	return c.Annotations
}

func (p *person) hits() string { return p.js(`hits.join()`) }

// act runs steps as the agent.
func (p *person) act(steps ...browser.Step) {
	p.t.Helper()
	snapshot, err := p.tab.Read(p.t.Context(), browser.ReadOptions{})
	require.NoError(p.t, err)
	_, err = p.tab.Act(p.t.Context(), snapshot.ID, steps...)
	require.NoError(p.t, err)
}
