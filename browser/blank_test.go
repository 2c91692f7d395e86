//go:build e2e

package browser_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // as in main_test.go
	"github.com/reins/reins/internal/browsertest"
)

// awaitPages waits until the browser's tabs show exactly these URLs.
func (r *rig) awaitPages(t *testing.T, want ...string) {
	t.Helper()
	slices.Sort(want)
	browsertest.Until(t, fmt.Sprint("the tabs ", want), func() bool {
		targets, err := r.probe.Targets()
		require.NoError(t, err)
		var urls []string
		for _, target := range targets {
			if target.Type == "page" {
				urls = append(urls, target.URL)
			}
		}
		slices.Sort(urls)
		return slices.Equal(urls, want)
	})
}

func TestAPoolsBlankTabIsUsedAndGivenBack(t *testing.T) {
	r := attach(t, browsertest.Start(t, browsertest.Display(t)), Options{})
	r.awaitPages(t, "about:blank")
	p := r.open(t, `<button onclick="hit('go')">Go</button>`)
	r.awaitPages(t, p.url)
	p.act(Click(button("Go")))
	p.fails(ErrNotFound, Back())

	require.NoError(t, p.Close(bounded(t)))
	r.awaitPages(t, "about:blank")
}

func TestAPoolsBlankTabIsLeftIfItIsInUse(t *testing.T) {
	for name, use := range map[string]string{
		"written in":  `document.body.append('notes')`,
		"has history": `history.pushState(null, '')`,
		"debugged":    ``,
	} {
		t.Run(name, func(t *testing.T) {
			chromium := browsertest.Start(t, "")
			other, err := chromium.Dial()
			require.NoError(t, err)
			defer other.Close()
			blank, err := other.Attach("about:blank")
			require.NoError(t, err)
			if _, err = blank.Eval(use + ";0"); use != "" {
				other.Close()
			}
			require.NoError(t, err)

			r := attach(t, chromium, Options{})
			r.awaitPages(t, "about:blank", r.open(t, "<p>Ours").url)
		})
	}
}

func TestAPoolsBlankTabGoesToOneOfSeveralSessions(t *testing.T) {
	chromium, site := browsertest.Start(t, ""), newSite(t)
	var rigs []*rig
	var urls []string
	for i := range 4 {
		rigs, urls = append(rigs, attach(t, chromium, Options{})), append(urls, site.Page(fmt.Sprint("<p>Page ", i)))
	}
	rigs[0].awaitPages(t, "about:blank")
	var opening sync.WaitGroup
	tabs := make([]*Tab, len(rigs))
	for i, r := range rigs {
		opening.Go(func() {
			var err error
			tabs[i], err = r.Open(bounded(t), urls[i])
			assert.NoError(t, err)
		})
	}
	opening.Wait()
	require.False(t, t.Failed())
	for i, tab := range tabs {
		snapshot, err := tab.Read(bounded(t), ReadOptions{})
		require.NoError(t, err)
		assert.Contains(t, snapshot.Text, fmt.Sprint("Page ", i))
	}
}
