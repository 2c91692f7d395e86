//go:build e2e

package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

// awaitLog returns a log once it mentions every part, since events reach it a little after they happen.
func (p *page) awaitLog(kind LogKind, parts ...string) (log *Log) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() {
			p.t.Log(log)
		}
	}()
	browsertest.Until(p.t, fmt.Sprintf("%q in the %s log", parts, kind), func() bool {
		log = p.inspect(InspectOptions{Kind: kind})
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(log.String(), part) })
	})
	return log
}

func entry(t *testing.T, log *Log, part string) Entry {
	t.Helper()
	i := slices.IndexFunc(log.Entries, func(e Entry) bool { return strings.Contains(e.Text+e.URL, part) })
	require.NotEqual(t, -1, i, "no %s in:\n%s", part, log)
	return log.Entries[i]
}

func TestConsoleErrorsAreGivenOnRequestOnly(t *testing.T) {
	site := newSite(t)
	site.Serve("/framed", `<script>console.error("In a frame")</script>`)
	p := shared(t).visit(t, site, site.Page(`<script>console.error("On load", 42)</script><iframe src="{{other}}/framed"></iframe>
		<button onclick="console.warn('Careful'); Promise.reject(new Error('Rejected')); throw new Error('Thrown')">Go</button>`))
	assertOmits(t, p.first.String()+p.act(Click(button("Go"))).String(), "On load", "Thrown")

	log := p.awaitLog(LogConsole, "On load 42", "In a frame", "Careful", "Thrown", "Rejected")
	assert.Equal(t, "error", entry(t, log, "On load").Level)
	assert.Equal(t, "error", entry(t, log, "Thrown").Level)
	assert.Contains(t, entry(t, log, "Careful").Level, "warn")
	assert.Len(t, p.inspect(InspectOptions{Kind: LogConsole, Query: "careful"}).Entries, 1)
	assert.Empty(t, open(t, "").inspect(InspectOptions{Kind: LogConsole}).Entries, "a tab has its own log")
}

func TestTheLogCursorLosesAndRepeatsNothing(t *testing.T) {
	p := open(t, `<script>for (let i = 1; i <= 150; i++) console.error("Line " + i + "; " + "x".repeat(150))</script>`)
	browsertest.Until(t, "the last line", func() bool { return len(p.inspect(InspectOptions{Kind: LogConsole, Query: "Line 150;"}).Entries) == 1 })
	var lines strings.Builder
	for options := (InspectOptions{Kind: LogConsole}); lines.Len() < 5000; {
		log := p.inspect(options)
		for _, e := range log.Entries {
			lines.WriteString(strings.TrimRight(e.Text, "x"))
		}
		if options.Cursor = log.Cursor; log.Cursor == "" || len(log.Entries) == 0 {
			break
		}
	}
	assert.Equal(t, repeat(150, "Line %d; "), lines.String())
}

func TestANoisyPageKeepsEveryResultSmall(t *testing.T) {
	p := open(t, `<button onclick="hit('go')">Go</button><script>
		for (let i = 0; i < 3000; i++) console.error("Noise " + i);
		console.error("Huge " + "😀".repeat(200000));
		setInterval(() => { for (let i = 0; i < 10; i++) console.log("Chatter") }, 10);
	</script>`)
	assert.Less(t, len(p.act(Click(button("Go"))).String()), 300)
	p.assertHits("go")
	browsertest.Until(t, "old entries to be dropped", func() bool { return p.inspect(InspectOptions{Kind: LogConsole}).Dropped > 0 })
	p.inspect(InspectOptions{Kind: LogConsole, Query: "Huge"})
}

func TestNetworkRequestsAreListedWithoutCredentials(t *testing.T) {
	p := open(t, `<button onclick="go()">Go</button><script>function go() {
		fetch("/article.html?page=2&access_token=SECRET&api_key=SECRET&password=SECRET", {headers: {Authorization: "Bearer SECRET"}});
		fetch("/absent?token=SECRET", {method: "POST", body: "SECRET"});
		fetch("/broken");
		const x = new XMLHttpRequest; x.open("GET", "{{self}}/dots.html".replace("//", "//ann:SECRET@")); x.send();
	}</script>`)
	p.site.Handle("/broken", hangUp)
	assertOmits(t, p.act(Click(button("Go"))).String(), "article.html")

	log := p.awaitLog(LogNetwork, "page=2", "404", "ERR_EMPTY_RESPONSE", "dots.html")
	assert.Equal(t, http.StatusOK, entry(t, log, p.url).Status, "the page's own load")
	absent := entry(t, log, "/absent")
	assert.Equal(t, []any{"POST", http.StatusNotFound}, []any{absent.Method, absent.Status})
	assertOmits(t, everything(t, log)+everything(t, p.inspect(InspectOptions{Kind: LogConsole})), "SECRET")
	assert.Len(t, p.inspect(InspectOptions{Kind: LogNetwork, Query: "absent"}).Entries, 1)
	assert.Empty(t, p.inspect(InspectOptions{Kind: LogNetwork, Query: "SECRET"}).Entries, "a query must not confirm a credential")
}
