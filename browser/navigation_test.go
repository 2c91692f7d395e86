//go:build e2e

package browser_test

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestTheReceiptShowsWhatTheInputStarted(t *testing.T) {
	tab := open(t, "")
	site := tab.site
	site.Slow("/result", "Result")
	site.Handle("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, site.Other+"/result", http.StatusFound)
	})
	site.Serve("/loader", `<p id="out"></p><script>fetch("/result").then((r) => r.text()).then((text) => out.textContent = text)</script>`)
	const script = `<p id="out">Old</p><script>var get = () => fetch("/result").then((r) => r.text()), show = (text) => { out.textContent = text }</script>`
	for name, control := range map[string]string{
		"a change at once":            `<button id="go" onclick="show('Result')">Go</button>`,
		"a change in the next frame":  `<button id="go" onclick="requestAnimationFrame(() => show('Result'))">Go</button>`,
		"a change in the next task":   `<button id="go" onclick="setTimeout(() => show('Result'))">Go</button>`,
		"a fetch":                     `<button id="go" onclick="get().then(show)">Go</button>`,
		"a fetch and its render":      `<button id="go" onclick="get().then((text) => requestAnimationFrame(() => show(text)))">Go</button>`,
		"one fetch after another":     `<button id="go" onclick="get().then(get).then(show)">Go</button>`,
		"an XMLHttpRequest":           `<button id="go" onclick="const x = new XMLHttpRequest; x.onload = () => show(x.response); x.open('GET', '/result'); x.send()">Go</button>`,
		"a link":                      `<a id="go" href="/result">Go</a>`,
		"a redirect to another site":  `<a id="go" href="/redirect">Go</a>`,
		"a form":                      `<form method="post" action="/result"><button id="go">Go</button></form>`,
		"a navigation after a fetch":  `<button id="go" onclick="get().then(() => location = '/result')">Go</button>`,
		"a page that fetches on load": `<a id="go" href="/loader">Go</a>`,
	} {
		t.Run(name, func(t *testing.T) {
			receipt := tab.load(t, script+control).act(Click(CSS("#go")))
			assertShows(t, receipt.Text, `"Result"`)
			assertOmits(t, receipt.Text, "Old")
			assert.Empty(t, receipt.Busy)
		})
	}
}

func TestAFormOfTenFieldsIsOneCall(t *testing.T) {
	site := newSite(t)
	site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, r.ParseForm())
		site.Write(w, "<title>Saved</title>"+html.EscapeString(r.PostForm.Encode()))
	})
	p := shared(t).visit(t, site, site.Page(`<form method="post" action="/save">`+repeat(10, `<label>Field %[1]d <input name="f%[1]d"></label>`)+`<button>Save</button></form>`))
	var steps []Step
	want := url.Values{}
	for i := 1; i <= 10; i++ {
		steps = append(steps, Fill(p.ref(fmt.Sprintf(`textbox "Field %d"`, i)), fmt.Sprint("value ", i)))
		want.Set(fmt.Sprint("f", i), fmt.Sprint("value ", i))
	}
	receipt := p.act(append(steps, Click(button("Save")))...)
	assert.Equal(t, TabInfo{ID: p.ID(), Title: "Saved", URL: site.URL + "/save"}, receipt.Tab)
	assertShows(t, receipt.Text, `"`+want.Encode()+`"`)
	assert.Equal(t, 1, site.Requests("/save"))
	assert.Empty(t, receipt.Stopped)
}

func TestABusyPageIsSaidToBeBusy(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="fetch('/never')">Load</button><button onclick="hit('quiet')">Quiet</button>`)
	p.site.Gate("/never", "")
	receipt := p.act(Click(button("Load")))
	assert.NotEmpty(t, receipt.Busy)
	assert.Contains(t, receipt.String(), "\nbusy: ")
	assert.Empty(t, p.act(Click(button("Quiet"))).Busy, "the open request is not this click's")
	p.assertHits("quiet")
}

func TestANavigationThatNeverAnswersDoesNotHang(t *testing.T) {
	t.Parallel()
	p := open(t, `<a href="/never">Go</a>`)
	p.site.Gate("/never", "")
	p.fails(ErrTimeout, Navigate(p.site.URL+"/never").Within(time.Second))
	assertShows(t, p.text(), `link "Go" @`)
	receipt := p.try(Batch{Steps: []Step{Click(link("Go")).Within(2 * time.Second)}})
	assert.True(t, receipt.Busy != "" || errors.Is(receipt.Err(), ErrTimeout), "%s", receipt)
	assertShows(t, p.act(Navigate(p.site.Page("Next"))).Text, `"Next"`)
}

func TestAPageWithAnImageThatNeverLoadsOpens(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	site.Gate("/never", "")
	assertShows(t, shared(t).visit(t, site, site.Page(`<p>Text</p><img src="/never">`)).first.Text, `"Text"`)
}

func TestNoInputFollowsANavigation(t *testing.T) {
	tab := open(t, "")
	const form = `<input id="f" oninput="hit('input')"><div style="height:3000px"></div>`
	tab.site.Serve("/next", form)
	tab.site.Slow("/slow", form)
	for name, c := range map[string]struct{ script, url string }{
		"a new page":   {`location = '/next'`, "/next"},
		"a slow page":  {`location = '/slow'`, "/slow"},
		"a reload":     {`location.reload()`, "/page"},
		"a route":      {`history.pushState(null, '', '/route')`, "/route"},
		"only a query": {`history.replaceState(null, '', '?step=2')`, "?step=2"},
		"only a hash":  {`location.hash = 'two'`, "#two"},
	} {
		t.Run(name, func(t *testing.T) {
			p := tab.load(t, `<button onclick="`+c.script+`">Go</button>`+form)
			receipt := p.try(Batch{Steps: []Step{Click(button("Go")), WaitVisible(CSS("#f")), Extract(CSS("#f"), "value"), Scroll(focused, 100), Fill(CSS("#f"), "x")}})
			assertRefused(t, receipt, ErrStopped)
			assert.Equal(t, []int{4, 5}, []int{receipt.Completed, receipt.FailedStep})
			assert.Contains(t, receipt.String(), "\nstopped: navigation")
			assert.Contains(t, receipt.Tab.URL, c.url)
			assert.Equal(t, `["",100]`, p.js(`[f.value, scrollY]`))

			p.act(Fill(Ref(find(t, receipt.Text, `textbox @`).Ref), "x"))
			assert.Equal(t, "x", p.js(`f.value`))
		})
	}
	t.Run("straight after the click", func(t *testing.T) {
		p := tab.load(t, `<form action="/slow"><button>Go</button></form><button onclick="navigator.sendBeacon('/paid')">Pay</button>`)
		assert.Equal(t, "navigation", p.fails(ErrStopped, Click(button("Go")), Click(button("Pay"))).Stopped)
		assert.Zero(t, p.site.Requests("/paid"))
	})
	t.Run("nor a navigate step", func(t *testing.T) {
		p := tab.load(t, form)
		assert.Equal(t, "navigation", p.fails(ErrStopped, Navigate(p.site.URL+"/next"), Press(focused, "Enter")).Stopped)
	})
	t.Run("an answer without content is no navigation", func(t *testing.T) {
		tab.site.Handle("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		p := tab.load(t, `<a href="/empty">Go</a>`+form)
		p.act(Click(link("Go")), Fill(CSS("#f"), "x"))
		p.assertHits("input")
	})
}

func TestHistory(t *testing.T) {
	p := open(t, `<button onclick="hit('one')">One</button>`)
	two := p.site.Serve("/two", `<p>Two</p>`)
	assertShows(t, p.act(Navigate(two)).Text, `"Two"`)
	assert.Error(t, p.try(Batch{Steps: []Step{Forward()}}).Err(), "there is nothing ahead")

	back := p.act(Back())
	assert.Equal(t, p.url, back.Tab.URL)
	p.act(Click(Ref(find(t, back.Text, `button "One"`).Ref)))
	p.assertHits("one")

	assertShows(t, p.act(Forward()).Text, `"Two"`)
	before := p.site.Requests("/two")
	p.act(Reload())
	assert.Equal(t, before+1, p.site.Requests("/two"))

	assert.Equal(t, two+"#part", p.act(Navigate(two+"#part")).Tab.URL)
	assert.Equal(t, two, p.act(Back()).Tab.URL)
}

func TestGoingBackRestoresFrames(t *testing.T) {
	p := fixture(t, "frames.html")
	p.act(Navigate(p.site.Page("Away")), Back(), WaitText("One-time code"))
	p.act(Click(button("Confirm")))
	p.assertHits("confirm true")
}

// hangUp makes a load fail.
func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestAFailedLoadIsReportedAndTheTabGoesOn(t *testing.T) {
	p := open(t, "")
	p.site.Handle("/broken", hangUp)
	p.site.Handle("/gone", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No such order", http.StatusNotFound) })
	assert.Contains(t, p.fails(ErrNavigation, Navigate(p.site.URL+"/broken")).Error.Message, "ERR_EMPTY_RESPONSE")
	assert.ErrorIs(t, p.Navigate(bounded(t), p.site.URL+"/broken"), ErrNavigation)
	assertShows(t, p.act(Navigate(p.site.URL+"/gone")).Text, `"No such order"`)
}

func TestWait(t *testing.T) {
	tab := open(t, "")
	for _, c := range []struct {
		name   string
		step   Step
		change string
	}{
		{"for an element", WaitVisible(button("Late")), `box.innerHTML = "<button>Late</button>"`},
		{"for a style", WaitVisible(CSS("#veiled")), `document.styleSheets[0].deleteRule(0)`},
		{"for hiding", WaitHidden(CSS("#spinner")), `spinner.hidden = true`},
		{"for removal", WaitHidden(Named("progressbar", "Loading")), `spinner.remove()`},
		{"for text", WaitText("All done"), `box.innerHTML = "All <b>done</b>"`},
		{"for hidden text to show", WaitText("Veiled"), `veiled.style.display = "block"`},
		{"for text in a shadow root", WaitText("Deep"), `box.attachShadow({mode: "closed"}).innerHTML = "Deep"`},
		{"for text on the next page", WaitText("Teapots"), `location = "/article.html"`},
		{"for a part of the URL", WaitURL("/orders/"), `history.pushState(null, "", "/orders/7")`},
		{"for a URL pattern", WaitURL("*/orders/*/paid"), `history.pushState(null, "", "/orders/7/paid")`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, `<style>#veiled{display:none}</style><div id="box"></div><p id="veiled">Veiled</p><progress id="spinner" aria-label="Loading"></progress>`)
			assertRefused(t, p.try(Batch{Steps: []Step{c.step.Within(50 * time.Millisecond)}}), ErrTimeout)
			waiting := p.background(bounded(t), Eval(`hit("waiting")`), c.step.Within(patience))
			p.assertHits("waiting")
			p.js(`void setTimeout(() => { ` + c.change + ` }, 50)`)
			assert.NoError(t, waiting().Err())
		})
	}
}
