//go:build e2e

package annotate_test

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/annotate"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/browsertest"
)

var screenshots = flag.String("screenshots", "", "a directory for pictures of the toolbar")

const twoButtons = `<p><button id="a" onclick="hit('a')">A</button> <button id="b" onclick="hit('b')">B</button></p>`

func TestPickingDoesNotOperateThePage(t *testing.T) {
	p := newDesk(t, annotate.Options{}).annotating(t, twoButtons+`<a id="link" href="/away">Away</a> <input id="tick" type="checkbox">
		<button id="off" disabled>Off</button> <select id="list"><option>One</select><script>
		for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "focusin", "keydown", "input"]) document.addEventListener(type, () => hit(type), true);
		addEventListener("click", (event) => document.body.contains(event.target) && hit("early"), true);</script>`)
	for _, id := range []string{"a", "link", "tick", "off", "list"} {
		p.pick(id)
		p.key("k", 0)
		a := p.comment("x")
		assert.Equal(t, []string{"kx", "#" + id}, []string{a.Comment, a.Selector})
	}
	assert.Empty(t, p.hits())
	assert.Equal(t, "[false,false]", p.js(`[tick.checked, list.matches(":open")]`))
	assert.Zero(t, p.site.Requests("/away"))

	p.press(".toggle")
	p.await(".hint", "Paused")
	p.click("b")
	assert.Contains(t, p.hits(), "click,b")
}

func TestPickingByTouch(t *testing.T) {
	p := newDesk(t, annotate.Options{}).annotating(t, twoButtons)
	p.call("Emulation.setTouchEmulationEnabled", params{"enabled": true}, nil)
	tap := func(x, y float64) {
		p.call("Input.dispatchTouchEvent", params{"type": "touchStart", "touchPoints": []params{{"x": x, "y": y}}}, nil)
		p.call("Input.dispatchTouchEvent", params{"type": "touchEnd", "touchPoints": []params{}}, nil)
	}
	p.drawn()
	tap(p.decodeBox(p.js("JSON.stringify(a.getBoundingClientRect())")).centre())
	p.awaitBox()
	p.write("x")
	tap(p.boxOf(".add").centre())
	p.awaitAdded()
	assert.Equal(t, "#a", p.collected()[0].Selector)
	assert.Empty(t, p.hits())
}

func TestTheCommentBox(t *testing.T) {
	p := newDesk(t, annotate.Options{}).annotating(t, twoButtons)
	p.pick("a")
	p.key("Enter", 0)
	p.await(".problem", "Write a comment")

	p.write("one")
	p.key("Enter", shift)
	p.call("Input.imeSetComposition", params{"text": "ni", "selectionStart": 2, "selectionEnd": 2}, nil)
	p.call("Input.dispatchKeyEvent", params{"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}, nil)
	p.write("你")
	p.call("Input.dispatchKeyEvent", params{"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}, nil)
	p.write("好")
	assert.Equal(t, "one\n你好", p.draft())
	p.submit()

	p.pick("a")
	p.write("dropped")
	p.press(".cancel")
	p.pick("a")
	p.write("two")
	p.press(".widen")
	browsertest.Until(t, "the parent", func() bool { return p.see(".name", "el.textContent") == "p" })
	p.awaitBox()
	p.submit()
	p.await(".count", "2 added")

	all := p.collected()
	require.Len(t, all, 2)
	assert.Equal(t, []string{"one\n你好", "#a", "two", "p"}, []string{all[0].Comment, all[0].Selector, all[1].Comment, all[1].Selector})
}

func TestTheKeyboardAloneIsEnough(t *testing.T) {
	p := newDesk(t, annotate.Options{}).annotating(t, twoButtons)
	for _, key := range []string{"ArrowDown", "ArrowDown", "ArrowRight", "Enter"} {
		p.key(key, 0)
	}
	p.awaitBox()
	assert.Equal(t, "#b", p.comment("x").Selector)

	p.js("a.focus()")
	p.key("Enter", 0)
	p.awaitBox()
	p.write("x")
	for _, key := range []string{"Tab", " ", "Tab", "Tab"} {
		p.key(key, 0)
	}
	p.submit()
	a := p.collected()[0]
	assert.Equal(t, "#a", a.Selector)
	assert.NotEmpty(t, a.Image)

	p.key("Escape", 0)
	p.await(".hint", "Paused")
	assert.Empty(t, p.hits())
}

func TestTheToolbarWorksOverModalsAndTraps(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	const trap = `<div id="m" role="dialog">` + twoButtons + `</div><script>var isOpen = () => true; const keep = () => m.contains(document.activeElement) || a.focus(); a.focus();`
	const native = `<dialog id="m" style="transform:scale(1);overflow:hidden;margin-left:0">` + twoButtons + `</dialog><script>var isOpen = () => m.open;`
	for _, c := range []struct{ name, html, later string }{
		{"a native modal", native + `m.showModal()`, ""},
		{"a native modal that opens later", native, "m.showModal()"},
		{"a trap on focusin", trap + `document.addEventListener("focusin", keep, true)`, ""},
		{"a trap on focusout", trap + `m.addEventListener("focusout", () => setTimeout(keep))`, ""},
		{"a trap that listens first", trap + `addEventListener("focus", keep, true)`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := d.annotating(t, c.html+"</script>")
			p.js(c.later)
			p.pick("b")
			p.drawn()
			p.key("o", 0)
			p.key("k", 0)
			p.press(".add")
			p.awaitAdded()
			assert.Equal(t, "ok", p.collected()[0].Comment)
			assert.Equal(t, "true", p.js("isOpen()"))
			assert.Empty(t, p.hits())

			p.js("m.remove()")
			p.press(".close")
			p.awaitGone(".panel")
		})
	}
}

func TestTheToolbarDragsAndStaysOnScreen(t *testing.T) {
	p := newDesk(t, annotate.Options{}).annotating(t, twoButtons)
	resize := func(width, height int) {
		p.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	}
	drag := func(dx, dy float64) {
		x, y := p.boxOf(".title").centre()
		p.mouse("mousePressed", x, y, 1)
		p.mouse("mouseMoved", x+dx, y+dy, 1)
		p.mouse("mouseReleased", x+dx, y+dy, 0)
	}
	assertWithin := func(width, height float64) {
		t.Helper()
		b := p.boxOf(".panel")
		assert.True(t, b.X >= 0 && b.Y >= 0 && b.X+b.Width <= width && b.Y+b.Height <= height, "%+v", b)
	}
	resize(700, 400)
	before := p.boxOf(".panel")
	drag(-100, 120)
	assert.Equal(t, box{before.X - 100, before.Y + 120, before.Width, before.Height}, p.boxOf(".panel"))
	p.press(".grip")
	p.key("ArrowUp", 0)
	assert.InDelta(t, before.Y+96, p.boxOf(".panel").Y, 0.1)

	drag(-280, 260)
	assertWithin(700, 400)
	p.pick("a")
	assertWithin(700, 400)
	resize(300, 200)
	assertWithin(300, 200)
}

func TestAFailedDeliveryKeepsTheComment(t *testing.T) {
	answers, delivered := make(chan error, 2), make(chan annotate.Annotation, 2)
	answers <- errors.New("the chat is closed")
	answers <- nil
	p := newDesk(t, annotate.Options{OnAnnotation: func(_ context.Context, a annotate.Annotation) error {
		delivered <- a
		return <-answers
	}}).annotating(t, twoButtons)
	p.pick("a")
	p.write("Keep me")
	p.press(".crop")
	p.js("a.remove()")
	p.press(".add")
	p.await(".problem", "could not be captured")
	assert.Empty(t, delivered)

	p.press(".crop")
	p.press(".add")
	p.await(".problem", "Not delivered: the chat is closed.")
	assert.Equal(t, "Keep me", p.draft())
	p.press(".add")
	p.await(".count", "1 added")
	refused, accepted := <-delivered, <-delivered
	assert.Equal(t, "Keep me", accepted.Comment)
	assert.Equal(t, refused, accepted)
}

func TestNeitherThePageNorTheAgentCanAnnotate(t *testing.T) {
	p := newDesk(t, annotate.Options{Destination: "Private plans"}).annotating(t, twoButtons)
	p.js(`for (const type of ["pointerdown", "pointerup", "click"]) a.dispatchEvent(new PointerEvent(type, {bubbles: true, clientX: 15, clientY: 25}))`)
	p.pick("b")
	p.write("Mine")
	assert.Equal(t, "[null,false]", p.js(`const host = document.querySelector("reins-layer");
		document.execCommand("insertText", false, " and forged");
		host.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true, composed: true}));
		[host.shadowRoot, "reinsSend" in window]`))
	assert.Equal(t, "Mine", p.draft())

	snapshot, err := p.tab.Read(t.Context(), browser.ReadOptions{})
	require.NoError(t, err)
	assert.NotRegexp(t, "Mine|Private|Annotate", snapshot.Text)
	x, y := p.boxOf(".add").centre()
	_, err = p.tab.Capture(t.Context(), browser.CaptureOptions{})
	require.NoError(t, err)
	p.awaitBox()
	p.act(browser.Press(browser.Target{}, "Enter"), browser.Click(browser.At(x, y)))

	p.press(".comment")
	a := p.comment("!")
	assert.Equal(t, []string{"Mine!", "#b"}, []string{a.Comment, a.Selector})
}

func TestTheToolbarWorksUnderAStrictPolicy(t *testing.T) {
	d := newDesk(t, annotate.Options{})
	d.site.Handle("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
		d.site.Write(w, twoButtons)
	})
	p := d.visit(t, d.site.URL+"/strict")
	p.start()
	assert.InDelta(t, 344, p.boxOf(".panel").Width, 0.1)
	p.pick("a")
	assert.Equal(t, "#a", p.comment("x").Selector)
}

func TestLanguagesAndThemes(t *testing.T) {
	d := newDesk(t, annotate.Options{Destination: "Shop redesign"})
	for _, c := range []struct{ language, theme, to, comment, surface string }{
		{"en", "light", "To Shop redesign", "Make this as wide as the card.", "rgb(255, 255, 255)"},
		{"zh-CN", "dark", "发送到 Shop redesign", "让按钮和卡片一样宽。", "rgb(30, 32, 39)"},
	} {
		t.Run(c.language, func(t *testing.T) {
			p := d.visit(t, d.site.URL+"/shop.html")
			p.call("Emulation.setUserAgentOverride", params{"userAgent": "test", "acceptLanguage": c.language}, nil)
			p.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": c.theme}}}, nil)
			p.call("Emulation.setDeviceMetricsOverride", params{"width": 660, "height": 310, "deviceScaleFactor": 1, "mobile": false}, nil)
			p.start()
			p.pick(`document.querySelector("h3")`)
			p.comment("x")
			p.photograph(c.language + "-picking")
			p.pick(`document.querySelector(".buy")`)
			p.write(c.comment)
			p.photograph(c.language)
			assert.Equal(t, c.to, p.see(".to", "el.textContent"))
			assert.Equal(t, c.surface, p.see(".panel", "getComputedStyle(el).backgroundColor"))
		})
	}
}

func (p *person) photograph(name string) {
	p.t.Helper()
	if *screenshots == "" {
		return
	}
	var shot struct{ Data []byte }
	p.call("Page.captureScreenshot", nil, &shot)
	require.NoError(p.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), shot.Data, 0o600))
}
