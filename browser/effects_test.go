//go:build e2e

package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestAReceiptWaitsForEffectsThatComeLater(t *testing.T) {
	const done = `<p id="out">Old</p><script>const done = () => { out.textContent = "Done" }</script>`
	click := Click(CSS("#go"))
	p := open(t, "")
	for name, c := range map[string]struct {
		html string
		step Step
	}{
		"a timer after a first change": {`<button id="go" onclick="out.textContent = 'Working'; setTimeout(done, 300)">Go</button>`, click},
		"a timer after a request":      {`<button id="go" onclick="fetch('/none').then(() => setTimeout(done, 100))">Go</button>`, click},
		"two alike timers in a row": {`<button id="go" onclick="later(() => later(done))">Go</button>
			<script>const later = (then) => setTimeout(() => then(), 50)</script>`, click},
		"a debounce beside a counter": {`<input id="go" oninput="out.textContent = value.length; setTimeout(done, 500)">`, Fill(CSS("#go"), "abc")},
		"a view transition":           {`<button id="go" onclick="document.startViewTransition(done)">Go</button>`, click},
		"a smooth scroll": {`<style>html { scroll-behavior: smooth }</style><a id="go" href="#out" onclick="done()">Go</a>` +
			repeat(600, `<p>Paragraph number %d</p>`), click},
	} {
		t.Run(name, func(t *testing.T) {
			assertShows(t, p.load(t, c.html+done).act(c.step).Text, `"Done"`)
		})
	}
	t.Run("a long timer is named", func(t *testing.T) {
		assert.Contains(t, p.load(t, `<button id="go" onclick="setTimeout(done, 4000)">Go</button>`+done).act(click).Busy, "timer")
	})
}

func TestAValueThatDoesNotStayIsNoSuccess(t *testing.T) {
	p := open(t, "")
	for name, c := range map[string]struct {
		attributes string
		step       Step
	}{
		"clamped on leaving": {`onchange="value = Math.min(value, 10)"`, Fill(CSS("#a"), "50")},
		"cleared by a timer": {`oninput="setTimeout(() => value = '', 50)"`, Fill(CSS("#a"), "50")},
		"replaced":           {`oninput="outerHTML = '<input id=a>'"`, Fill(CSS("#a"), "50")},
		"stripped":           {`oninput="value = value.replace(/\D/g, '')"`, Fill(CSS("#a"), "1/2")},
		"cut short":          {`maxlength="4"`, Type(CSS("#a"), "123456")},
	} {
		t.Run(name, func(t *testing.T) {
			p := p.load(t, `<input id="a" `+c.attributes+`><input id="b"><button onclick="hit('sent')">Send</button>`)
			p.fails(ErrNoEffect, c.step, Fill(CSS("#b"), "x"), Click(button("Send")))
			p.assertHits()
		})
	}
}

func TestARefFollowsTheRecordAndNotTheRow(t *testing.T) {
	p := open(t, `<table><tr><td>Active<td id="a">Acme<td id="age">5 s<td><button onclick="hit(a.textContent)">Delete</button>
		<tr><td>Active<td id="b">Globex<td>7 s<td><button>Delete</button></table>
		<button onclick="[a.textContent, b.textContent] = [b.textContent, a.textContent]">Sort</button>
		<ul><li><span id="state">Saved</span><input aria-label="Name" oninput="state.textContent = 'Edited'"><button onclick="hit('saved')">Save</button></ul>`)
	remove := Click(p.ref(`button "Delete" @`))
	p.js(`age.textContent = "6 s"`)
	p.act(remove, Fill(p.ref(`textbox "Name" @`), "x"), Click(p.ref(`button "Save" @`)))
	assert.Equal(t, 2, p.fails(ErrStaleRef, Click(button("Sort")), remove).FailedStep)
	p.assertHits("Acme", "saved")
}

func TestStylesThatHideAndThoseThatOnlySeemTo(t *testing.T) {
	p := open(t, `<style>:root { --none: transparent; --zero: 0 } .colour { color: var(--none) } .size { font-size: var(--zero) }
		.strip { overflow: hidden; width: 300px } .track { display: flex; transform: translateX(-300px) } .track > * { flex: 0 0 300px }</style>
		<p class="colour">Hidden</p><p class="size">Hidden</p><p style="transform:scale(0)">Hidden</p><p style="clip-path:inset(100%)">Hidden</p>
		<p style="filter:opacity(0)">Hidden</p><p style="position:relative;left:-9999px">Hidden</p>
		<div class="strip"><div class="track"><div>Hidden</div><div>Slide</div><div>Hidden</div></div></div>
		<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text"><span>Gradient</span></p>
		<div contenteditable><p>One <a href="/x">Link</a></p><p><br></p><p>Two</p></div>`)
	assertOmits(t, p.first.Text, "Hidden")
	assertShows(t, p.first.Text, `"Slide"`, `"Gradient"`, `link "Link" @`)
	assert.Contains(t, p.first.Text, `value="One Link\n\nTwo"`)
}

func TestAWidgetDrawnOverItsFieldIsOperated(t *testing.T) {
	p := open(t, `<label for="f">City</label><div style="position:relative;width:200px" onmousedown="list.hidden = false">
		<input id="f" role="combobox" readonly style="width:200px"><span style="position:absolute;inset:0">Oslo</span></div>
		<div id="list" hidden><div onclick="hit('Lima')">Lima</div></div>`)
	p.act(Select(Named("combobox", "City"), "Lima"))
	p.assertHits("Lima")
}

func TestAnUntitledPageDoesNotShowItsURLAsItsTitle(t *testing.T) {
	p := open(t, "")
	p.site.Serve("/untitled", "Text")
	receipt, err := p.Run(bounded(t), Batch{Steps: []Step{Navigate(p.site.URL + "/untitled?access_token=abc123XYZ&q=a%20b")}, Observe: ObserveSummary})
	require.NoError(t, err)
	assertOmits(t, receipt.String()+p.rig.tabs(t).String(), "abc123XYZ")
}
