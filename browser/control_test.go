//go:build e2e

package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

// findStop is what a page can learn of the Stop button: where its host takes the pointer.
const findStop = `(() => {
	for (const y of [30, innerHeight - 38]) {
		const xs = [...Array(innerWidth).keys()].filter((x) => document.elementFromPoint(x, y)?.localName == "reins-layer");
		if (xs.length) return [xs[xs.length >> 1], y];
	}
})()`

func (p *page) stopButton() (at [2]float64) {
	p.t.Helper()
	p.until(findStop)
	require.NoError(p.t, json.Unmarshal([]byte(p.js(findStop)), &at))
	return at
}

// personClicks sends trusted input that does not come from the Browser.
func (p *page) personClicks(at [2]float64) {
	p.t.Helper()
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		require.NoError(p.t, p.probe.Call("Input.dispatchMouseEvent",
			browsertest.Params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil))
	}
}

func TestTheStopButton(t *testing.T) {
	r := attach(t, desktop(t), Options{Agent: "Test agent"})
	const buttons = `<button onclick="hit('a')">A</button><button onclick="hit('b')">B</button><p id="out"></p>`
	batch := []Step{Click(button("A")), WaitText("Ready").Within(time.Minute), Click(button("B"))}

	for name, html := range map[string]string{
		"ends the call and all later steps": buttons + `<script>addEventListener("click", (e) => e.target.matches("button") || hit("stray"))</script>`,
		"works over a modal dialog":         `<dialog id="d">` + buttons + `</dialog><script>d.showModal()</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := r.open(t, html)
			finish := p.background(bounded(t), batch...)
			p.assertHits("a")
			p.personClicks(p.stopButton())
			receipt := finish()
			require.ErrorIs(t, receipt.Err(), ErrStopped)
			assert.Contains(t, receipt.Error.Message, "pressed Stop")
			assert.Equal(t, 1, receipt.Completed)
			assertRefused(t, p.try(Batch{Steps: []Step{Click(button("B"))}}), ErrStopped)
			p.assertHits("a")
			p.read(ReadOptions{})
			p.act(Click(button("B")))
			p.assertHits("a", "b")
		})
	}

	t.Run("cannot be pressed by the page", func(t *testing.T) {
		p := r.open(t, buttons)
		finish := p.background(bounded(t), batch...)
		at := p.stopButton()
		assert.Equal(t, "null undefined", p.js(fmt.Sprintf(`{
			const host = document.querySelector("reins-layer");
			host.click();
			for (const type of ["pointerdown", "click"]) host.dispatchEvent(new PointerEvent(type, {clientX: %v, clientY: %v, bubbles: true}));
			out.textContent = "Ready";
			host.shadowRoot + " " + typeof reinsSend }`, at[0], at[1])))
		require.NoError(t, finish().Err())
		p.assertHits("a", "b")
	})

	t.Run("is out of the agent's reach and sight", func(t *testing.T) {
		p := r.open(t, `<body style="margin:0"><button style="width:100vw;height:80px" onclick="hit('under')">Wide</button><p id="out"></p>`)
		before := p.capture(CaptureOptions{})
		finish := p.background(bounded(t), Extract(CSS("*"), "text"), WaitText("Ready").Within(time.Minute))
		at := p.stopButton()
		p.js(`out.textContent = "Ready"`)
		assertOmits(t, finish().String(), "Stop", "Test agent")
		p.js(`out.textContent = ""`)
		assert.Equal(t, before.Data, p.capture(CaptureOptions{}).Data, "the bar is in the picture")

		p.act(Click(At(at[0], at[1])), Click(At(at[0], at[1])))
		p.assertHits("under", "under")
		p.until(`!document.querySelector("reins-layer")`)
	})
}

func TestAnOverlayIsThePersonsAlone(t *testing.T) {
	messages := make(chan string, 4)
	overlay := &Overlay{Name: "test", Script: `(kit) => ({ show(text) {
		const button = kit.layer().appendChild(document.createElement("button"));
		button.style.cssText = "position:fixed;left:0;top:0;width:200px;height:100px;pointer-events:auto";
		button.textContent = text;
		button.onclick = () => kit.send(kit.ref(kit.elementAt(20, 20)));
		return "shown";
	} })`, OnMessage: func(_ context.Context, m OverlayMessage) { messages <- string(m.Data) }}
	p := open(t, `<button style="width:200px;height:100px" onclick="hit('page')">Page</button>`)
	before := p.capture(CaptureOptions{})
	var answer string
	require.NoError(t, p.CallOverlay(bounded(t), overlay, "", "show", "Private", &answer))
	assert.Equal(t, "shown", answer)

	assertOmits(t, p.text(), "Private")
	assert.Equal(t, before.Data, p.capture(CaptureOptions{}).Data)
	p.act(Click(At(50, 50)), Click(button("Page")))
	p.assertHits("page", "page")
	assert.Empty(t, messages)

	p.until(`document.elementFromPoint(50, 50).localName == "reins-layer"`)
	p.personClicks([2]float64{50, 50})
	assert.JSONEq(t, `"`+p.ref(`button "Page" @`).Ref+`"`, <-messages)
}

func TestAnOverlayLeavesWhenItsDriverVanishes(t *testing.T) {
	tunnel := browsertest.NewTunnel(t, host(t))
	p := attach(t, host(t), Options{Endpoint: tunnel.Socket}).open(t, "")
	overlay := &Overlay{Name: "test", Script: `(kit) => { const layer = kit.layer(); return { show() {}, detach() { kit.remove(layer) } } }`}
	require.NoError(t, p.CallOverlay(bounded(t), overlay, "", "show", nil, nil))
	const shown = `!!document.querySelector("reins-layer")`
	assert.Equal(t, "true", p.js(`new Promise((done) => setTimeout(() => done(`+shown+`), 3000))`), "it left a living driver")
	tunnel.Cut()
	p.until("!" + shown)
}

func TestTheAgentCannotPointAFrameAtAnotherSite(t *testing.T) {
	site := newSite(t)
	site.Serve("/private", `<p>Classified</p><script>console.log("Classified")</script>`)
	site.Serve("/embedded", `<p>Embedded</p>`)
	site.Serve("/links", `<a href="{{other}}/private">Within</a>`)
	for name, target := range map[string]Target{"a link in the frame": link("Within"), "a link that targets it": link("Into")} {
		t.Run(name, func(t *testing.T) {
			grants := session(t, approval.Options{Sites: []string{"127.0.0.1"}})
			p := attach(t, host(t), Options{Session: grants}).visit(t, site, site.Page(
				`<iframe src="{{other}}/embedded"></iframe><iframe src="/links"></iframe><iframe name="blank"></iframe><a href="{{other}}/private" target="blank">Into</a>`))
			receipt := p.act(Click(target))
			assertShows(t, receipt.Text, `"Embedded"`, "iframe not_granted")
			assertOmits(t, receipt.String()+p.inspect(InspectOptions{}).String(), "Classified")
			_, err := p.Capture(bounded(t), CaptureOptions{})
			require.ErrorIs(t, err, ErrNotGranted)

			require.NoError(t, grants.GrantSite("localhost"))
			assertShows(t, p.text(), `"Classified"`)
		})
	}
}

func TestAProtectedPageIsRefusedHoweverItIsReached(t *testing.T) {
	site := newSite(t)
	site.Serve("/approve", `<button>Allow</button>`)
	site.Handle("/bounce", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, site.Other+"/approve", http.StatusFound)
	})
	grants := session(t, approval.Options{Sites: []string{"*"}, Protected: func(url string) bool { return strings.HasPrefix(url, site.Other) }})
	p := attach(t, host(t), Options{Session: grants}).visit(t, site, site.Page(`<a href="/bounce">Go</a>`))
	assertRefused(t, p.try(Batch{Steps: []Step{Navigate(site.Other + "/approve")}}), ErrNotGranted)
	assertOmits(t, p.try(Batch{Steps: []Step{Click(link("Go"))}}).String(), "Allow")
	_, err := p.Read(bounded(t), ReadOptions{})
	require.ErrorIs(t, err, ErrNotGranted)
}

func TestWithdrawalTakesEffectBeforeTheNextStep(t *testing.T) {
	for _, kind := range []approval.Kind{approval.KindTab, approval.KindSite} {
		t.Run(string(kind), func(t *testing.T) {
			grants := session(t, approval.Options{})
			require.NoError(t, grants.GrantSite("127.0.0.1"))
			p := attach(t, host(t), Options{Session: grants}).open(t, `<button onclick="hit('a')">A</button><button onclick="hit('b')">B</button><p id="out"></p>`)
			finish := p.background(bounded(t), Click(button("A")), WaitText("Ready").Within(time.Minute), Click(button("B")))
			p.assertHits("a")
			held := grants.Grants()
			require.NoError(t, grants.Revoke(held[slices.IndexFunc(held, func(g approval.Grant) bool { return g.Kind == kind })].ID))
			p.js(`out.textContent = "Ready"`)
			require.ErrorIs(t, finish().Err(), ErrNotGranted)
			_, err := p.Read(bounded(t), ReadOptions{})
			require.ErrorIs(t, err, ErrNotGranted)
			p.assertHits("a")
		})
	}
}
