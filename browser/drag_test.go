//go:build e2e

package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestDrag(t *testing.T) {
	for _, c := range []struct{ name, from, to, list, want string }{
		{"an HTML5 list", "#n1", "#n3", "native", "Two,Three,One"},
		{"a pointer-event list", "#p1", "#p2", "pointer", "Two,One,Three"},
		{"to a target far below", "#n2", "#bin", "native", "One,Three"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := fixture(t, "drag.html")
			p.act(Drag(CSS(c.from), CSS(c.to)))
			assert.Equal(t, c.want, p.js(`order(`+c.list+`)`))
		})
	}
	t.Run("by refs, twice", func(t *testing.T) {
		p := open(t, `<button draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</button>
			<button style="margin:99px" ondragover="return false" ondrop="hit(event.dataTransfer.getData('text/plain'))">Done</button>`)
		drag := Drag(p.ref(`button "Card"`), p.ref(`button "Done"`))
		p.act(drag, drag)
		p.assertHits("card", "card")
	})
	t.Run("in a cross-site frame", func(t *testing.T) {
		site := newSite(t)
		p := shared(t).visit(t, site, site.Page(`<iframe src="{{other}}/drag.html" style="margin:50px;width:500px;height:400px"></iframe>`))
		receipt := p.act(Drag(CSS("#n1").In("iframe"), CSS("#n3")), Drag(CSS("#p1").In("iframe"), CSS("#p2")), Extract(CSS("li").In("iframe")))
		assert.Equal(t, rows("text", "Two", "Three", "One", "Two", "One", "Three"), receipt.Outputs[0].Rows)
	})
	t.Run("for a duration", func(t *testing.T) {
		p := fixture(t, "drag.html")
		p.act(with(Drag(CSS("#p1"), CSS("#p3")), func(s *Step) { s.DurationMS = 600 }))
		assert.Equal(t, `["Two,Three,One",true]`, p.js(`[order(pointer), took > 300]`))
	})
	t.Run("to nowhere presses nothing", func(t *testing.T) {
		p := fixture(t, "drag.html")
		assertRefused(t, p.try(Batch{Steps: []Step{Drag(CSS("#p1"), CSS("#absent"))}}), ErrNotFound)
		assert.Equal(t, "undefined", p.js(`typeof began`))
	})
}

func TestScroll(t *testing.T) {
	tab := open(t, "")
	const (
		long  = `<div id="panel" style="height:100px;width:300px;overflow:auto"><button>Inside</button><div style="height:2000px;width:2000px"></div></div><div style="height:5000px;width:5000px"></div><p id="end">End</p>`
		shell = `<body style="margin:0;overflow:hidden"><div id="panel" style="height:100vh;overflow:auto"><div style="height:5000px">App</div></div>`
		state = `[scrollX, scrollY, panel.scrollLeft, panel.scrollTop]`
	)
	for _, c := range []struct {
		name, html string
		steps      []Step
		want       string
	}{
		{"the page", long, []Step{Scroll(focused, 700)}, `[0,700,0,0]`},
		{"down, then up", long, []Step{Scroll(focused, 700), Scroll(focused, -200)}, `[0,500,0,0]`},
		{"sideways", long, []Step{{Op: OpScroll, AmountX: 300}}, `[300,0,0,0]`},
		{"a panel", long, []Step{Scroll(CSS("#panel"), 250)}, `[0,0,0,250]`},
		{"the panel around a target", long, []Step{Scroll(button("Inside"), 250)}, `[0,0,0,250]`},
		{"a page that scrolls in a panel", shell, []Step{Scroll(focused, 400)}, `[0,0,0,400]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, c.html)
			p.act(c.steps...)
			assert.Equal(t, c.want, p.js(state))
		})
	}
	t.Run("a target into view", func(t *testing.T) {
		p := tab.load(t, long)
		p.act(Scroll(CSS("#end"), 0))
		assert.Equal(t, "true", p.js(`end.getBoundingClientRect().top < innerHeight`))
	})
	t.Run("the receipt shows what scrolling loaded", func(t *testing.T) {
		p := tab.load(t, `<div style="height:2000px"></div><p id="end">End</p>
			<script>new IntersectionObserver(([e]) => { if (e.isIntersecting) end.textContent = "More rows" }).observe(end)</script>`)
		assertShows(t, p.act(Scroll(focused, 5000)).Text, `"More rows"`)
	})
}
