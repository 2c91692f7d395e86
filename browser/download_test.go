//go:build e2e

package browser_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func attachment(name, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		_, _ = io.WriteString(w, content)
	}
}

// awaitDownloads waits for n downloads to reach a state. Meanwhile any path that is given must exist.
func (p *page) awaitDownloads(n int, state string) (downloads []Download) {
	p.t.Helper()
	browsertest.Until(p.t, fmt.Sprint(n, " downloads that are ", state), func() bool {
		downloads = nil
		for _, e := range p.inspect(InspectOptions{Kind: LogDownloads}).Entries {
			if e.Download.Path != "" {
				require.FileExists(p.t, e.Download.Path)
			}
			if e.Download.State == state {
				downloads = append(downloads, *e.Download)
			}
		}
		return len(downloads) == n
	})
	return downloads
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestDownloadsAppearInTheReceipt(t *testing.T) {
	for name, html := range map[string]string{
		"a link":              `<a href="/file">Get</a>`,
		"a link to a new tab": `<a href="/file" target="_blank">Get</a>`,
		"a blob":              `<a id="a" download="report.csv">Get</a><script>a.href = URL.createObjectURL(new Blob(["a,b"]))</script>`,
		"a cross-site frame":  `<iframe src="{{other}}/framed"></iframe>`,
		"navigating":          ``,
	} {
		t.Run(name, func(t *testing.T) {
			site := newSite(t)
			site.Handle("/file", attachment("report.csv", "a,b"))
			site.Serve("/framed", `<a href="/file">Get</a>`)
			p, step := shared(t).visit(t, site, site.Page(html)), Click(link("Get"))
			if html == "" {
				step = Navigate(site.URL + "/file")
			}
			receipt := p.act(step)
			require.Len(t, receipt.Downloads, 1, "%s", receipt)
			assert.Regexp(t, `(?m)^download: .*report.*\.csv`, receipt.String())
			assert.Equal(t, p.url, receipt.Tab.URL)
			download := p.awaitDownloads(1, "completed")[0]
			assert.Equal(t, "a,b", readFile(t, download.Path))
			assert.EqualValues(t, 3, download.Bytes)
		})
	}
}

func TestASlowDownloadHasNoPathUntilItEnds(t *testing.T) {
	t.Parallel()
	p, start := open(t, `<a href="/file">Get</a>`), strings.Repeat("x", 4096)
	gate := p.site.NewGate()
	p.site.Handle("/file", func(w http.ResponseWriter, r *http.Request) {
		attachment("slow.txt", start)(w, r)
		_ = http.NewResponseController(w).Flush()
		gate.Hold(r)
		_, _ = io.WriteString(w, "end")
	})
	receipt := p.act(Click(link("Get")))
	require.Len(t, receipt.Downloads, 1)
	assert.Equal(t, "in_progress", receipt.Downloads[0].State)
	assert.Empty(t, receipt.Downloads[0].Path)
	gate.Open()
	assert.Equal(t, start+"end", readFile(t, p.awaitDownloads(1, "completed")[0].Path))
}

func TestABrokenDownloadIsNotCalledComplete(t *testing.T) {
	p := open(t, `<a href="/file">Get</a>`)
	p.site.Handle("/file", func(w http.ResponseWriter, r *http.Request) {
		attachment("broken.txt", strings.Repeat("x", 4096))(w, r)
		_ = http.NewResponseController(w).Flush()
		hangUp(w, r)
	})
	p.act(Click(link("Get")))
	assert.Empty(t, p.awaitDownloads(1, "canceled")[0].Path)
}

func TestDownloadsStayInTheirDirectoryAndOverwriteNothing(t *testing.T) {
	dir := t.TempDir()
	existing := writeFile(t, dir, "report.csv", "mine")
	p := launch(t, Options{Downloads: dir}).open(t, `<a href="/one">One</a><a href="/two">Two</a><a href="/three">Three</a>`)
	p.site.Handle("/one", attachment("report.csv", "one"))
	p.site.Handle("/two", attachment("report.csv", "two"))
	p.site.Handle("/three", attachment("../report.csv", "three"))
	p.act(Click(link("One")), Click(link("Two")), Click(link("Three")))
	downloads := p.awaitDownloads(3, "completed")
	require.NoError(t, p.rig.Close())

	var contents []string
	for _, download := range downloads {
		assert.True(t, strings.HasPrefix(filepath.Clean(download.Path), dir+"/"), download.Path)
		contents = append(contents, readFile(t, download.Path))
	}
	assert.ElementsMatch(t, []string{"one", "two", "three"}, contents)
	assert.Equal(t, "mine", readFile(t, existing))
}
