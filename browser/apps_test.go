//go:build e2e

package browser_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
	"github.com/reins/reins/internal/realpages"
)

// realSite serves the real pages, and returns what they have reported so far.
func realSite(t *testing.T) (site *browsertest.Site, reports func() []map[string]any) {
	t.Helper()
	handler, err := realpages.Handler()
	require.NoError(t, err)
	var mu sync.Mutex
	var all []map[string]any
	site = newSite(t)
	site.Handle("/", handler.ServeHTTP)
	site.Handle("/table", handler.ServeHTTP)
	site.Handle(realpages.ReportPath, func(w http.ResponseWriter, r *http.Request) {
		var report map[string]any
		if json.NewDecoder(io.TeeReader(r.Body, w)).Decode(&report) == nil {
			mu.Lock()
			defer mu.Unlock()
			all = append(all, report)
		}
	})
	return site, func() []map[string]any {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(all)
	}
}

func realPage(t *testing.T, path string) *page {
	t.Helper()
	site, _ := realSite(t)
	p := shared(t).visit(t, site, site.URL+path)
	if strings.HasPrefix(path, "/apps/") {
		p.act(WaitText("New order"))
	}
	return p
}

func TestCompletingTheFormsOfRealApps(t *testing.T) {
	for _, c := range []struct {
		app   string
		steps []Step
		more  map[string]any
	}{
		{"react", []Step{Click(CSS(`[role=combobox]`)), Click(Named("option", "Japan")), WaitHidden(CSS(`[role=listbox]`)),
			Fill(textbox("Delivery"), "2030-01-02"), Fill(textbox("Notes"), "Ring twice 🔔")}, map[string]any{"notes": "Ring twice 🔔"}},
		{"vue", []Step{Click(Named("combobox", "Country")), Click(Named("option", "Japan")),
			Fill(Named("combobox", "Delivery"), "2030-01-02"), Click(Named("heading", "New order"))}, nil},
		{"components", []Step{Click(Named("combobox", "Country")), Click(Named("option", "Japan")),
			Fill(textbox("Delivery"), "2030-01-02")}, nil},
	} {
		t.Run(c.app, func(t *testing.T) {
			site, reports := realSite(t)
			p := shared(t).visit(t, site, site.URL+"/apps/"+c.app+"/#new")
			steps := []Step{WaitVisible(textbox("Customer")), Fill(textbox("Customer"), "Ann 安"), Check(Named("checkbox", "Gift wrap"), true)}
			receipt := p.act(append(append(steps, c.steps...), Click(button("Save order")))...)

			want := map[string]any{"event": "order", "customer": "Ann 安", "country": "Japan", "gift": true, "delivery": "2030-01-02"}
			maps.Copy(want, c.more)
			assert.Contains(t, receipt.Text, "Saved the order for Ann 安")
			assert.Equal(t, []map[string]any{want}, reports())
		})
	}
}

func TestWorkingThroughTheTablesOfRealApps(t *testing.T) {
	for _, app := range []string{"react", "vue", "components"} {
		t.Run(app, func(t *testing.T) {
			site, reports := realSite(t)
			p := shared(t).visit(t, site, site.URL+"/apps/"+app+"/")
			first := p.act(WaitVisible(button("Open 1001"))).Text
			assertShows(t, first, `row "1001 | Acme | Open | 20 EUR"`, `button "Open 1001" @`)
			assertRefused(t, p.try(Batch{Steps: []Step{Click(button("Previous page"))}}), ErrDisabled)

			assert.Contains(t, p.act(Click(button("Next page"))).Text, "Page 2 of 100")
			p.fails(ErrStaleRef, Click(Ref(find(t, first, `button "Open 1001"`).Ref)))

			modal := p.act(Click(button("Open 1012")), WaitVisible(button("Archive")))
			assert.True(t, matching(t, `dialog "Order 1012" modal`)(parse(t, modal.Text)[0]), "%.300s", modal.Text)
			assert.Contains(t, p.act(Click(button("Archive"))).Text, "1012 | Hooli | Archived")
			assert.Equal(t, []map[string]any{{"event": "page", "page": 2.0}, {"event": "archive", "id": 1012.0}}, reports())
		})
	}
}

func TestNoVisibleWordOfAManualIsLost(t *testing.T) {
	for _, path := range []string{"/python/library/datetime.html", "/postgres/monitoring-stats.html"} {
		t.Run(path, func(t *testing.T) {
			p := realPage(t, path)
			_, shown := content(readAll(t, p, ReadOptions{Limit: 30_000}))
			words := regexp.MustCompile(`\w+`).FindAllString(p.js(`document.body.innerText`), -1)
			require.Greater(t, len(words), 5000)
			slices.Sort(words)
			assert.Empty(t, slices.DeleteFunc(slices.Compact(words), func(word string) bool { return strings.Contains(shown, word) }))
		})
	}
}
