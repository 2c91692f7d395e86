//go:build e2e

package browser_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // as in main_test.go
	"github.com/reins/reins/internal/browsertest"
)

func TestAClickWhoseReleaseThePageHidesIsStillJudged(t *testing.T) {
	p := open(t, `<script>addEventListener('pointerup', (e) => e.stopImmediatePropagation(), true)</script>
		<button onclick="this.textContent = 'Done'">Go</button><a href="/next">Next</a>`)
	p.site.Serve("/next", "<p>Elsewhere")
	assertShows(t, p.act(Click(button("Go"))).Text, `button "Done" @`)
	assert.Contains(t, p.act(Click(link("Next"))).Text, "Elsewhere")
	assertShows(t, p.act(Back()).Text, `link "Next" @`)
}

// The page is at rest, and so is walked, while the request is under way. Only that walk meets the host for the first time.
func TestAWalkThatIsDroppedHidesNoClosedRoot(t *testing.T) {
	p := open(t, repeat(2000, "<p>Line %d</p>")+`<script>
		const host = document.createElement('span');
		host.append('light');
		host.attachShadow({mode: 'closed'}).innerHTML = '<button>Within</button>';
		function go(button) { document.body.prepend(host); fetch('/late').then(() => (button.textContent = 'Done')); }
		document.body.insertAdjacentHTML('afterbegin', '<button onclick="go(this)">Go</button>');
	</script>`)
	p.site.Handle("/late", func(http.ResponseWriter, *http.Request) { time.Sleep(200 * time.Millisecond) })
	assertShows(t, p.act(Click(button("Go"))).Text, `button "Within" @`, `button "Done" @`)
}

func TestAPageThatWasInTheHistoryCacheBeforeWeCameIsRead(t *testing.T) {
	r, site := attach(t, host(t), Options{}), newSite(t)
	first, second := site.Page(`<p>First</p><script>onpageshow = (e) => e.persisted && document.body.append('restored')</script>`), site.Page("<p>Second")
	theirs := r.personsTab(t, first)
	theirs.until(`document.readyState === 'complete'`)
	require.NoError(t, theirs.probe.Call("Page.navigate", browsertest.Params{"url": second}, nil))
	theirs.until(`document.body?.innerText === 'Second'`)

	p := r.adopt(t, site, r.tabAt(t, second), second)
	assert.Contains(t, p.text(), "Second")
	assert.Contains(t, p.act(Back()).Text, "restored")
}

func TestAWalkThatIsDroppedHidesNoChangeOfLabel(t *testing.T) {
	p := open(t, `<button id=draft onclick="hit('draft')">Keep draft</button><button onclick="draft.textContent = 'Delete all'; fetch('/held')">Go</button>`)
	gate, draft := p.site.Gate("/held", ""), p.ref(`button "Keep draft" @`)
	ctx, cancel := context.WithCancel(t.Context())
	receipt := p.background(ctx, Click(button("Go")))
	gate.Await(t)
	p.js(`new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve)))`)
	cancel()
	require.Empty(t, receipt().ID)
	gate.Open()

	p.fails(ErrStaleRef, Click(draft))
	p.assertHits()
}

func TestAPasswordThatIsSetBehindADialogStaysHidden(t *testing.T) {
	p := open(t, `<input type=password id=secret aria-label=Password><p id=shown></p>
		<button onclick="if (confirm('Sure?')) secret.value = 'hunter2-xyzzy'">Make</button><button onclick="shown.textContent = 'It is ' + secret.value">Show</button>`)
	p.act(Click(button("Make")))
	p.act(AcceptDialog())
	assert.Contains(t, p.act(Click(button("Show"))).Text, "It is •••")
}
