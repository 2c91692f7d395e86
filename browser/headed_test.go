//go:build e2e

package browser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestTheWindowShowsOnlyWhereThereIsADisplay(t *testing.T) {
	display := browsertest.Display(t)
	for _, c := range []struct {
		name, display    string
		option, headless bool
	}{
		{"a display", display, false, false},
		{"a display, but headless", display, true, true},
		{"no display", "", false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("DISPLAY", c.display)
			t.Setenv("WAYLAND_DISPLAY", "")
			r, err := startRig(Options{Headless: c.option})
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, r.stop()) })
			assert.Equal(t, c.headless, strings.Contains(r.chromium.Command, "--headless"))
			p := r.open(t, twoButtons)
			p.act(Click(button("A")))
			p.assertHits("a")
		})
	}
}

func TestAHiddenTabIsOperatedWithoutDisturbingThePerson(t *testing.T) {
	r, site := attach(t, desktop(t), Options{}), newSite(t)
	site.Slow("/result", "Result")
	hidden := r.personsTab(t, site.Page(`<input aria-label="Name" id="f"><p id="out"></p><div style="width:40px;height:40px;background:#f00"></div><div style="height:3000px"></div>
		<button onclick="hit('go'); fetch('/result').then((r) => r.text()).then((text) => requestAnimationFrame(() => out.textContent = text))">Go</button>`))
	front := r.personsTab(t, site.Page(`<input id="f"><div style="height:3000px"></div>`))
	hidden.until(`document.hidden`)
	front.until(`!document.hidden`)
	front.js(`f.focus(); for (const type of ["visibilitychange", "keydown", "input", "pointerdown", "wheel", "scroll"]) addEventListener(type, () => hit(type), true)`)
	tab := r.adopt(t, site, r.tabAt(t, hidden.url), hidden.url)

	for _, c := range []struct {
		name string
		use  func(p *page)
	}{
		{"read", func(p *page) { assertShows(p.t, p.text(), `button "Go" @`) }},
		{"capture", func(p *page) { spot(p.t, p.capture(CaptureOptions{}), red) }},
		{"keys", func(p *page) {
			p.act(Fill(textbox("Name"), "An"), Type(focused, "nx"), Press(focused, "Backspace"))
			assert.Equal(p.t, "Ann", p.js(`f.value`))
		}},
		{"scroll", func(p *page) {
			p.act(Scroll(focused, 500))
			assert.Equal(p.t, "500", p.js(`scrollY`))
		}},
		{"click", func(p *page) {
			assertShows(p.t, p.act(Click(button("Go"))).Text, `"Result"`)
			p.assertHits("go")
		}},
		{"frames, after a navigation", func(p *page) {
			p.act(Navigate(site.URL + "/frames.html"))
			p.act(Click(button("Confirm")))
			p.assertHits("confirm true")
		}},
		{"open", func(p *page) { assertShows(p.t, r.open(p.t, `<p>New</p>`).first.Text, `"New"`) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.use(tab.in(t))
			front.in(t).assertHits()
		})
	}

	t.Run("a minimised window gives an image or an error", func(t *testing.T) {
		var window struct{ WindowID int }
		require.NoError(t, front.probe.Call("Browser.getWindowForTarget", nil, &window))
		require.NoError(t, r.probe.Call("Browser.setWindowBounds", browsertest.Params{"windowId": window.WindowID, "bounds": browsertest.Params{"windowState": "minimized"}}, nil))
		capture, err := tab.Capture(bounded(t), CaptureOptions{})
		if assert.NotErrorIs(t, err, ErrTimeout); err == nil {
			decode(t, capture)
		}
	})
}
