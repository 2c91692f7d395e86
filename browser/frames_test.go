//go:build e2e

package browser_test

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestNestedCrossSiteFramesAreRead(t *testing.T) {
	p := fixture(t, "frames.html")
	assertShows(t, p.first.Text, `button "Pay" @`, `iframe "Card"`, `textbox "Number" @`, `clickable "Saved cards" @`, `clickable "Add a card" @`,
		`iframe "Bank"`, `"One-time code"`, `button "Confirm" @`, `button "Resend" @`, `"After the frames"`)
	number, confirm := find(t, p.first.Text, `textbox "Number"`), find(t, p.first.Text, `button "Confirm"`)
	assert.Equal(t, []int{1, 2}, []int{number.Depth, confirm.Depth})
	assert.Regexp(t, `^f\d+e\d+$`, number.Ref)
	assert.NotEqual(t, frameOf(number.Ref), frameOf(confirm.Ref))
	assertShows(t, p.read(ReadOptions{Query: "one-time"}).Text, `"One-time code"`)
	assertOmits(t, p.read(ReadOptions{Scope: ScopeViewport}).Text, "Number", "Confirm")
}

func frameOf(ref string) string { return ref[:strings.IndexByte(ref, 'e')] }

func TestInputReachesOffsetAndScrolledFrames(t *testing.T) {
	confirm := func(p *page) Target { return p.ref(`button "Confirm"`) }
	for name, target := range map[string]func(*page) Target{
		"ref":               confirm,
		"role and name":     func(*page) Target { return button("Confirm") },
		"frame by selector": func(*page) Target { return CSS("#confirm").In("#middle >> #inner") },
		"frame by id":       func(p *page) Target { return CSS("#confirm").In(frameOf(confirm(p).Ref)) },
	} {
		t.Run(name, func(t *testing.T) {
			p := fixture(t, "frames.html")
			receipt := p.act(Click(target(p)))
			p.assertHits("confirm true")
			assertShows(t, receipt.Text, `"Confirmed"`)
		})
	}
	t.Run("back and forth between frames", func(t *testing.T) {
		p := fixture(t, "frames.html")
		p.act(Type(textbox("Code"), "7"), Click(button("Resend")), Fill(textbox("Number"), "4242"),
			Click(Named("clickable", "Saved cards")), Click(Named("clickable", "Add a card")), Click(button("Confirm")), WaitText("Confirmed"), Click(button("Pay")))
		p.assertHits("code 7", "resend", "number 4242", "pointer", "listener", "confirm true", "top")
	})
}

func TestEveryKindOfFrameIsOperated(t *testing.T) {
	tab := open(t, "")
	const content = `<button style="margin:60px 0 0 150px" onclick="top.postMessage({hit: 1 + ''}, '*')">Inside</button>`
	tab.site.Serve("/inside", content)
	for name, frame := range map[string]string{
		"same origin":             `<iframe src="/inside"></iframe>`,
		"srcdoc":                  `<iframe srcdoc="` + html.EscapeString(content) + `"></iframe>`,
		"sandboxed":               `<iframe sandbox="allow-scripts" src="/inside"></iframe>`,
		"another port":            `<iframe src="` + newSite(t).Page(content) + `"></iframe>`,
		"scaled":                  `<iframe src="{{other}}/inside" style="transform:scale(0.5);margin:90px"></iframe>`,
		"in a closed shadow root": `<x-box><template shadowrootmode="closed"><iframe src="{{other}}/inside"></iframe></template></x-box>`,
		"in a frameset":           `<frameset cols="200,*"><frame src="about:blank"><frame src="/inside"></frameset>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := tab.load(t, frame)
			p.act(Click(p.ref(`button "Inside" @`)))
			p.assertHits("1")
		})
	}
}

func TestAFrameThatChangedTakesNoOldInput(t *testing.T) {
	for _, c := range []struct {
		name, change string
		codes        []Code
	}{
		{"removed", `middle.remove()`, []Code{ErrStaleRef}},
		{"reloaded", `new Promise((done) => { middle.onload = () => done(); middle.src += "?again" })`, []Code{ErrStaleRef, ErrStaleSnapshot}},
		{"covered from outside", `document.body.insertAdjacentHTML("beforeend", '<div style="position:fixed;inset:0" onclick="hit(0)">Sale</div>')`, []Code{ErrCovered}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := fixture(t, "frames.html")
			p.js(c.change)
			assertRefused(t, p.try(Batch{Steps: []Step{Click(p.ref(`clickable "Saved cards"`))}}), c.codes...)
			p.assertHits()
		})
	}
}

func TestAFrameThatMovesToAnotherSiteIsFollowed(t *testing.T) {
	site := newSite(t)
	site.Serve("/first", `<a href="{{other}}/second">Onward</a>`)
	site.Serve("/second", `<a href="{{self}}/third">Return</a>`)
	site.Serve("/third", `<button onclick="hit('done')">Done</button>`)
	p := shared(t).visit(t, site, site.Page(`<iframe src="/first"></iframe>`))
	assertShows(t, p.act(Click(link("Onward"))).Text, `link "Return" @`)
	assertShows(t, p.act(Click(link("Return"))).Text, `button "Done" @`)
	p.act(Click(button("Done")))
	p.assertHits("done")
}

func TestAReadNeverLeavesOutALoadingFrameInSilence(t *testing.T) {
	p := open(t, `<div id="slot"></div>`)
	gate := p.site.Gate("/late", `<button>Late</button>`)
	p.js(`slot.innerHTML = '<iframe src="` + p.site.Other + `/late"></iframe>'`)
	gate.Await(t)
	assert.Regexp(t, `(?m)^(busy|note): |loading`, p.read(ReadOptions{}).String())
	gate.Open()
	assertShows(t, p.act(WaitText("Late")).Text, `button "Late" @`)
}

func TestFramesThatComeAndGoDoNotFailARead(t *testing.T) {
	site := newSite(t)
	site.Serve("/ad", `<button>Ad</button>`)
	p := shared(t).visit(t, site, site.Page(`<p>Before</p><div id="slot"></div><p>After</p><iframe src="{{other}}/ad"></iframe>`))
	p.js(`setInterval(() => { slot.innerHTML = '<iframe src="/ad"></iframe><iframe src="` + site.Other + `/ad"></iframe>' }, 60)`)
	start := site.Requests("/ad")
	browsertest.Until(t, "many frames to pass", func() bool {
		assertShows(t, p.text(), `"Before"`, `"After"`)
		return site.Requests("/ad") > start+30
	})
}

func TestAFrameThatNeverLoadsHidesNothingElse(t *testing.T) {
	p := open(t, `<button onclick="hit('go')">Go</button><div id="slot"></div><p>After</p>`)
	gate := p.site.Gate("/never", "")
	p.js(`slot.innerHTML = '<iframe src="` + p.site.Other + `/never"></iframe>'`)
	gate.Await(t)
	assertShows(t, p.act(Click(button("Go"))).Text, `button "Go" @`, `"After"`)
	p.assertHits("go")
}
