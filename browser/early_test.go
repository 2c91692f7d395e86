//go:build e2e

package browser_test

import (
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
		<button onclick="this.textContent = 'Done'">Go</button>`)
	assertShows(t, p.act(Click(button("Go"))).Text, `button "Done" @`)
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
