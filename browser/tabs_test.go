//go:build e2e

package browser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestTabsAreListedFoundAndClosed(t *testing.T) {
	r := launch(t, Options{Session: session(t, approval.Options{})})
	assert.Empty(t, r.tabs(t))
	_, err := r.Tab(bounded(t), "")
	assert.ErrorIs(t, err, ErrNotFound)

	one := r.open(t, `<title>One</title>`+repeat(2000, `<p>Line %d</p>`))
	only, err := r.Tab(bounded(t), "")
	require.NoError(t, err)
	assert.Equal(t, "t1", only.ID())

	two := r.open(t, `<title>Two</title>`)
	assert.Equal(t, TabList{{ID: "t1", Title: "One", URL: one.url}, {ID: "t2", Title: "Two", URL: two.url}}, r.tabs(t))
	assert.Contains(t, r.tabs(t).String(), `t2 "Two" `+two.url)
	for id, want := range map[string]string{"t2": "t2", two.first.ID: "t2", one.first.Cursor: "t1"} {
		tab, err := r.Tab(bounded(t), id)
		require.NoError(t, err)
		assert.Equal(t, want, tab.ID())
	}
	_, err = r.Tab(bounded(t), "")
	assert.ErrorContains(t, err, "t2", "with two tabs, the error should list them")

	require.NoError(t, one.Close(bounded(t)))
	require.NoError(t, two.Close(bounded(t)))
	two.awaitClosed()
	assert.Empty(t, r.tabs(t))
	_, err = r.Tab(bounded(t), "t1")
	assert.ErrorIs(t, err, ErrNotFound)
	_, err = one.Read(bounded(t), ReadOptions{})
	assert.ErrorIs(t, err, ErrNotFound)
	assert.Equal(t, "t3", r.open(t, "").ID(), "an id is never used again")
}

// shows reports whether Chromium itself has a tab at the URL.
func (r *rig) shows(t *testing.T, url string) bool {
	t.Helper()
	targets, err := r.probe.Targets()
	require.NoError(t, err)
	return slices.ContainsFunc(targets, func(target browsertest.Target) bool { return target.URL == url })
}

func (p *page) awaitClosed() {
	p.t.Helper()
	browsertest.Until(p.t, "the tab to close", func() bool { return !p.rig.shows(p.t, p.url) })
}

func TestOpenAddsAMissingScheme(t *testing.T) {
	site := newSite(t)
	for _, origin := range []string{site.URL, site.Other} {
		tab, err := shared(t).Open(bounded(t), strings.TrimPrefix(origin, "http://")+"/article.html")
		require.NoError(t, err)
		assertShows(t, shared(t).adopt(t, site, tab, origin+"/article.html").text(), `heading "Teapots"`)
	}
}

func TestAFailedOpenLeavesNoTab(t *testing.T) {
	r, site := shared(t), newSite(t)
	site.Handle("/broken", hangUp)
	before := r.tabs(t)
	_, err := r.Open(bounded(t), site.URL+"/broken")
	assert.ErrorIs(t, err, ErrNavigation)
	assert.Subset(t, before, r.tabs(t))
	browsertest.Until(t, "the tab to close", func() bool { return !r.shows(t, site.URL+"/broken") })
}

// popup runs a step, and returns the one tab that its receipt announces.
func (p *page) popup(url string, step Step) *page {
	p.t.Helper()
	receipt := p.act(step)
	require.Len(p.t, receipt.Popups, 1, "%s", receipt)
	assert.Contains(p.t, receipt.String(), "\npopup: "+receipt.Popups[0].ID+" ")
	assert.Equal(p.t, p.ID(), receipt.Tab.ID)
	tab, err := p.rig.Tab(bounded(p.t), receipt.Popups[0].ID)
	require.NoError(p.t, err)
	return p.rig.adopt(p.t, p.site, tab, url)
}

func TestPopupsAreAnnouncedAndBelongToTheSession(t *testing.T) {
	r := launch(t, Options{Session: session(t, approval.Options{})})
	for name, opener := range map[string]string{
		"a blank target": `<a id="go" href="{{other}}/popup" target="_blank">Go</a>`,
		"window.open":    `<button id="go" onclick="window.open('{{other}}/popup', '', 'width=400,height=300')">Go</button>`,
		"no opener":      `<button id="go" onclick="window.open('{{other}}/popup', '', 'noopener')">Go</button>`,
		"a form":         `<form method="post" action="{{other}}/popup" target="_blank"><button id="go">Go</button></form>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := r.open(t, opener)
			p.site.Serve("/popup", `<button onclick="hit('popup')">Inside</button>`)
			popup := p.popup(p.site.Other+"/popup", Click(CSS("#go")))
			assertShows(t, popup.text(), `button "Inside" @`)
			popup.act(Click(button("Inside")))
			popup.assertHits("popup")
			assert.Len(t, r.tabs(t), 2)
			assert.Empty(t, p.read(ReadOptions{}).Popups, "a popup is announced once")
		})
	}
}

func TestALoginPopupThatClosesItself(t *testing.T) {
	p := open(t, `<button onclick="window.open('{{other}}/login')">Sign in</button>`)
	p.site.Serve("/login", `<button onclick="opener.postMessage({hit: 'token'}, '*'); window.close()">Allow</button>`)
	popup := p.popup(p.site.Other+"/login", Click(button("Sign in")))
	popup.read(ReadOptions{})
	assert.Equal(t, 1, popup.try(Batch{Steps: []Step{Click(button("Allow"))}}).Completed, "the click worked")
	p.assertHits("token")
	popup.awaitClosed()
	assert.NotContains(t, p.rig.tabs(t).String(), "/login")
}

func TestATabThatThePersonClosesFailsItsCall(t *testing.T) {
	p := open(t, "")
	running := p.background(bounded(t), Eval(`hit("waiting")`), WaitText("Never").Within(patience))
	p.assertHits("waiting")
	require.NoError(t, p.probe.Send("Page.close", nil))
	receipt := running()
	require.NotNil(t, receipt.Error)
	assert.Contains(t, []Code{ErrNotFound, ErrUnavailable}, receipt.Error.Code, "%s", receipt)
}
