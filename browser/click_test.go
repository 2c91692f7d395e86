//go:build e2e

package browser_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestClickLands(t *testing.T) {
	tab := open(t, "")
	const target = `<button onclick="hit(event.isTrusted)">Go</button>`
	for name, html := range map[string]string{
		"in view":                    target,
		"far below":                  `<div style="height:3000px"></div>` + target,
		"far right":                  `<div style="margin-left:4000px">` + target + `</div>`,
		"with smooth scrolling":      `<style>html{scroll-behavior:smooth}</style><div style="height:3000px"></div>` + target,
		"in nested panels":           `<div style="height:200px;overflow:auto"><div style="margin-top:900px;height:100px;overflow:auto"><div style="height:900px"></div>` + target + `</div></div>`,
		"under a sticky header":      `<div style="position:fixed;top:0;height:120px;width:100%;background:#fff" onclick="hit('header')"></div><div style="height:2000px"></div>` + target + `<div style="height:2000px"></div><script>scrollTo(0, 1980)</script>`,
		"with its centre covered":    `<style>button{width:300px;height:90px}</style>` + target + `<div style="position:absolute;left:130px;top:30px;width:60px;height:50px" onclick="hit('badge')"></div>`,
		"through a harmless overlay": target + `<div style="position:fixed;inset:0;pointer-events:none"></div>`,
		"taller than the window":     `<style>button{height:5000px}</style>` + target,
		"rotated":                    `<div style="transform:rotate(40deg) scale(1.5);margin:200px;width:60px">` + target + `</div>`,
		"zoomed":                     `<div style="zoom:1.7;margin:150px">` + target + `</div>`,
		"wrapped over two lines":     `<p style="width:20ch;font-family:monospace;line-height:4">0123456789012345678 <span role="button" aria-label="Go" onclick="hit(event.isTrusted)">a<br>b</span></p>`,
		"in nested shadow roots":     `<x-a><template shadowrootmode="closed"><x-b><template shadowrootmode="open"><x-c><template shadowrootmode="closed">` + target + `</template></x-c></template></x-b></template></x-a>`,
		"on slotted content":         `<x-a><template shadowrootmode="closed"><button onclick="hit(event.isTrusted)"><slot></slot></button></template><b>Go</b></x-a>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := tab.load(t, html)
			p.act(Click(p.ref(`button "Go" @`)))
			p.assertHits("true")
		})
	}
}

func TestPointerEvents(t *testing.T) {
	tab := open(t, "")
	click := Click(CSS("#b"))
	for _, c := range []struct {
		name, events string
		step         Step
		want         []string
	}{
		{"the whole sequence", "mouseover pointerdown mousedown pointerup mouseup click", click,
			[]string{"mouseover 0", "pointerdown 0", "mousedown 0", "pointerup 0", "mouseup 0", "click 0"}},
		{"double", "click dblclick", with(click, func(s *Step) { s.Count = 2 }), []string{"click 0", "click 0", "dblclick 0"}},
		{"right", "click contextmenu", with(click, func(s *Step) { s.Button = "right" }), []string{"contextmenu 2"}},
		{"middle", "click auxclick", with(click, func(s *Step) { s.Button = "middle" }), []string{"auxclick 1"}},
		{"modifiers", "click", with(click, func(s *Step) { s.Modifiers = []string{"Shift", "Alt"} }), []string{"click 0 shift alt"}},
		{"hover", "mouseover mousedown", with(Hover(CSS("#b")), func(s *Step) { s.Modifiers = []string{"Control"} }), []string{"mouseover 0 ctrl"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, `<p>Away</p><button id="b" style="margin:200px" oncontextmenu="return false">Go</button>`)
			p.act(Hover(CSS("p")))
			p.js(`"` + c.events + `".split(" ").forEach((type) => b.addEventListener(type, (e) =>
				hit([type, e.button, ...["shift", "alt", "ctrl", "meta"].filter((key) => e[key + "Key"])].join(" "))))`)
			p.act(c.step)
			p.assertHits(c.want...)
		})
	}
}

func TestHoverOpensAMenu(t *testing.T) {
	p := open(t, `<style>nav:not(:hover) a{display:none}</style><nav style="margin:99px"><button>Account</button><a href="#" onclick="hit('out'); return false">Sign out</a></nav>`)
	assertOmits(t, p.first.Text, "Sign out")
	assertShows(t, p.act(Hover(button("Account"))).Text, `link "Sign out" @`)
	p.act(Click(link("Sign out")))
	p.assertHits("out")
}

func TestClickIsRefusedWithItsCause(t *testing.T) {
	tab := open(t, "")
	const spy = `<script>addEventListener("pointerdown", () => hit("pressed"), true)</script>`
	for _, c := range []struct {
		name, html string
		target     Target
		code       Code
		cause      string
	}{
		{"an overlay", `<button>Go</button><div style="position:fixed;inset:0">We use cookies</div>`, button("Go"), ErrCovered, "We use cookies"},
		{"a modal", `<button>Go</button><dialog id="d" aria-label="Sign in first">…</dialog><script>d.showModal()</script>`, CSS("button"), ErrCovered, "Sign in first"},
		{"a frame on top", `<button>Go</button><iframe title="Consent" style="position:fixed;inset:0" srcdoc="Hi"></iframe>`, button("Go"), ErrCovered, "Consent"},
		{"disabled", `<button disabled>Go</button>`, button("Go"), ErrDisabled, "Go"},
		{"aria-disabled", `<div role="button" aria-disabled="true">Go</div>`, button("Go"), ErrDisabled, "Go"},
		{"a disabled fieldset", `<fieldset disabled><button>Go</button></fieldset>`, button("Go"), ErrDisabled, "Go"},
		{"two of one name", `<button>Go</button><button>Go</button>`, button("Go"), ErrAmbiguous, "2"},
		{"one name in two frames", `<button>Go</button><iframe srcdoc="<button>Go</button>"></iframe>`, button("Go"), ErrAmbiguous, "2"},
		{"three for a selector", `<button>A</button><button>B</button><button>C</button>`, CSS("button"), ErrAmbiguous, "3"},
		{"a part of the name", `<button>Go on</button>`, button("Go"), ErrNotFound, "Go"},
		{"another role", `<a href="/">Go</a>`, button("Go"), ErrNotFound, "Go"},
		{"no match", `<button>Go</button>`, CSS("#absent"), ErrNotFound, "#absent"},
		{"no such frame", `<button>Go</button>`, CSS("button").In("#absent"), ErrNotFound, "#absent"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, spy+c.html)
			// The step may take longer than the test allows, so waiting its time out fails.
			receipt := p.try(Batch{Steps: []Step{Click(c.target).Within(patience + 10*time.Second), Eval(`hit("later")`)}})
			assertRefused(t, receipt, c.code)
			assert.Contains(t, receipt.Error.Message, c.cause)
			assert.Equal(t, []int{0, 1}, []int{receipt.Completed, receipt.FailedStep})
			assert.NotEmpty(t, receipt.Text, "a failure carries the page")
			p.assertHits()
		})
	}
}

func TestASelectorIgnoresHiddenMatches(t *testing.T) {
	p := open(t, `<button hidden onclick="hit('hidden')">Go</button><x-a><template shadowrootmode="closed"><button onclick="hit('shown')">Go</button></template></x-a>`)
	p.act(Click(CSS("button")), Click(button("Go")))
	p.assertHits("shown", "shown")
}

func TestACoverThatAppearsOnHoverIsNotClicked(t *testing.T) {
	p := open(t, `<button style="margin:99px" onclick="hit('button')" onmouseover="ad.hidden = false">Go</button>
		<div id="ad" hidden style="position:fixed;inset:0" onclick="hit('ad')">Advert</div>`)
	p.fails(ErrCovered, Click(button("Go")))
	p.assertHits()
}

func TestAStaleRefNeverLandsOnAnotherElement(t *testing.T) {
	tab := open(t, "")
	const (
		row  = `<table><tr id="row"><td id="who">Alice<td><button id="b" onclick="hit(who.textContent)">Delete</button></table>`
		item = `<ul><li><span id="who">Alice</span> <button id="b" onclick="hit(who.textContent)">Delete</button></ul>`
	)
	for _, c := range []struct {
		name, html, change string
		code               Code
	}{
		{"removed", row, `row.remove()`, ErrStaleRef},
		{"replaced by its like", row, `row.outerHTML = row.outerHTML.replace("Alice", "Bob")`, ErrStaleRef},
		{"a recycled row", row, `who.textContent = "Bob"`, ErrStaleRef},
		{"a recycled list item", item, `who.firstChild.data = "Bob"`, ErrStaleRef},
		{"renamed", `<button id="b" onclick="hit(0)">Delete</button>`, `b.textContent = "Delete everything"`, ErrStaleRef},
		{"hidden", row, `b.hidden = true`, ErrNotVisible},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, c.html)
			p.js(c.change)
			assertRefused(t, p.try(Batch{Steps: []Step{Click(p.ref(`button "Delete"`))}}), c.code)
			p.assertHits()
		})
	}
	t.Run("recycled by an earlier step", func(t *testing.T) {
		p := tab.load(t, row+`<button onclick="who.textContent = 'Bob'">Next</button>`)
		assert.Equal(t, 1, p.fails(ErrStaleRef, Click(button("Next")), Click(p.ref(`button "Delete"`))).Completed)
		p.assertHits()
	})
	t.Run("recycled, and tried again after the refusal", func(t *testing.T) {
		p := tab.load(t, row)
		p.js(`who.textContent = "Bob"`)
		refusal := p.fails(ErrStaleRef, Click(p.ref(`button "Delete"`)))
		p.act(Click(Ref(find(t, refusal.Text, `button "Delete"`).Ref)))
		p.assertHits("Bob")
	})
	t.Run("from the page before", func(t *testing.T) {
		old := tab.load(t, row).ref(`button "Delete"`)
		p := tab.load(t, item)
		assertRefused(t, p.try(Batch{Steps: []Step{Click(old)}}), ErrStaleRef, ErrNotFound)
		p.assertHits()
	})
	t.Run("never given out", func(t *testing.T) {
		p := tab.load(t, row)
		for _, ref := range []string{"e99999", "f99e1"} {
			assertRefused(t, p.try(Batch{Steps: []Step{Click(Ref(ref))}}), ErrStaleRef, ErrNotFound)
		}
		p.assertHits()
	})
}

func TestAnElementKeepsItsRef(t *testing.T) {
	p := open(t, `<div id="list"><button id="a" onclick="hit('a')">A</button><button id="b">B</button></div>
		<button onclick="textContent = 'Pause'; hit('play')">Play</button>`)
	p.js(`b.remove(); list.append(a); list.insertAdjacentHTML("afterbegin", "<button>New</button>")`)
	text := p.act(Click(p.ref(`button "A"`)), Click(p.ref(`button "Play"`))).Text
	p.assertHits("a", "play")
	assert.Equal(t, p.ref(`button "A"`).Ref, find(t, text, `button "A"`).Ref)
	assert.Equal(t, p.ref(`button "Play"`).Ref, find(t, text, `button "Pause"`).Ref)
	assert.NotContains(t, p.first.Text+"\n", " "+find(t, text, `button "New"`).Ref+"\n")
}

func TestARefSurvivesWhatItsOwnBatchDoesToItsRow(t *testing.T) {
	p := open(t, `<table><tr><td>Tea<td><input aria-label="Amount"><td><input type="checkbox" aria-label="Gift"><td><button onclick="hit('saved')">Save</button></table>`)
	p.act(Fill(p.ref(`textbox "Amount"`), "3"), Check(p.ref(`checkbox "Gift"`), true), Click(p.ref(`button "Save"`)))
	p.assertHits("saved")
}

func TestInputNeedsTheCurrentSnapshot(t *testing.T) {
	const html = `<button onclick="hit('go')">Go</button>`
	click := []Step{Click(CSS("button"))}
	t.Run("none was taken", func(t *testing.T) {
		site := newSite(t)
		p := shared(t).unread(t, site, site.Page(html))
		assertRefused(t, p.try(Batch{Steps: click}), ErrReadRequired)
		p.assertHits()
	})
	t.Run("waiting and extracting need none", func(t *testing.T) {
		site := newSite(t)
		p := shared(t).unread(t, site, site.Page(html))
		assert.Equal(t, "Go", p.act(WaitText("Go"), Extract(CSS("button"))).Outputs[0].Rows[0]["text"])
	})
	t.Run("an older one", func(t *testing.T) {
		p := open(t, html)
		newer := p.read(ReadOptions{})
		assertRefused(t, p.try(Batch{Snapshot: p.first.ID, Steps: click}), ErrStaleSnapshot)
		assert.NotEqual(t, p.first.ID, newer.ID)
		p.assertHits()
	})
	t.Run("a batch is not replayed", func(t *testing.T) {
		p := open(t, html)
		p.run(Batch{Snapshot: p.first.ID, Steps: click})
		assertRefused(t, p.try(Batch{Snapshot: p.first.ID, Steps: click}), ErrStaleSnapshot)
		p.assertHits("go")
	})
	t.Run("another tab's", func(t *testing.T) {
		p, other := open(t, html), open(t, html)
		assertRefused(t, p.try(Batch{Snapshot: other.first.ID, Steps: click}), ErrStaleSnapshot)
		p.assertHits()
	})
	for name, change := range map[string]string{"reloaded": `location.reload()`, "routed": `history.pushState(null, "", "/next"); old = false`} {
		t.Run("the page "+name+" by itself", func(t *testing.T) {
			p := open(t, html)
			p.js(`var old = true;` + change)
			p.until(`!window.old && document.readyState == "complete"`)
			assertRefused(t, p.try(Batch{Steps: click}), ErrStaleSnapshot)
			p.assertHits()
		})
	}
}
