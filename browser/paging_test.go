//go:build e2e

package browser_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

// readAll follows the cursor to its end, and holds every page to the limit.
func readAll(t require.TestingT, p *page, options ReadOptions) []browsertest.Node {
	var nodes []browsertest.Node
	for seen := map[string]bool{}; ; {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		snapshot, err := p.Read(ctx, options)
		cancel()
		require.NoError(t, err)
		assertWire(t, snapshot.String(), options.Limit)
		nodes = append(nodes, parse(t, snapshot.Text)...)
		if snapshot.Cursor == "" {
			return nodes
		}
		require.Contains(t, snapshot.String(), "\ncursor: "+snapshot.Cursor)
		require.NotEmpty(t, snapshot.Text, "a page that makes no progress")
		require.False(t, seen[snapshot.Cursor], "the cursor %s came twice", snapshot.Cursor)
		seen[snapshot.Cursor] = true
		options = ReadOptions{Cursor: snapshot.Cursor, Limit: options.Limit}
	}
}

// content is what paging must keep. A long text may be split over lines, so words are compared joined.
func content(nodes []browsertest.Node) (structure []string, words string) {
	var all strings.Builder
	for _, n := range nodes {
		if n.Role != "" {
			structure = append(structure, fmt.Sprint(n.Depth, n.Role, n.Ref, n.States))
		}
		all.WriteString(strings.Join(strings.Fields(n.Name), ""))
	}
	return structure, all.String()
}

// document draws a page in which every piece of text has a number of its own, such as §12§, in order.
type document struct {
	*rapid.T
	test    *testing.T
	site    *browsertest.Site
	numbers int
}

func numbers(words string) string {
	return strings.Join(regexp.MustCompile(`§\d+§`).FindAllString(words, -1), "")
}

func (d *document) text(most int) string {
	d.numbers++
	filler := rapid.SampledFrom([]string{"word ", "😀", "👩‍👩‍👧", "漢字", `"\`, "x"}).Draw(d.T, "filler")
	return fmt.Sprintf("§%d§", d.numbers) + strings.Repeat(filler, rapid.IntRange(0, most).Draw(d.T, "length"))
}

func (d *document) blocks(depth int) string {
	kinds := []string{"text", "long", "button", "heading", "row", "select", "region", "shadow", "frame", "cross-site frame"}
	if depth == 2 {
		kinds = kinds[:6]
	}
	var html strings.Builder
	for range rapid.IntRange(3, 10-3*depth).Draw(d.T, "blocks") {
		switch rapid.SampledFrom(kinds).Draw(d.T, "kind") {
		case "text":
			html.WriteString("<p>" + d.text(9) + `<a href="/">` + d.text(3) + "</a>" + d.text(9) + "</p>")
		case "long":
			html.WriteString("<p>" + d.text(400) + d.text(400) + "</p>")
		case "button":
			html.WriteString("<button>" + d.text(5) + "</button>")
		case "heading":
			html.WriteString("<h2>" + d.text(5) + "</h2>")
		case "row":
			html.WriteString("<table><tr><td>" + d.text(150) + "<td>" + d.text(5) + "<td><button>" + d.text(2) + "</button></table>")
		case "select":
			html.WriteString("<select><option>" + d.text(2) + "<option>" + d.text(2) + "</select>")
		case "region":
			html.WriteString("<nav>" + d.blocks(depth+1) + "</nav>")
		case "shadow":
			html.WriteString(`<x-box><template shadowrootmode="closed">` + d.blocks(depth+1) + "</template></x-box>")
		case "frame":
			html.WriteString(`<iframe src="` + d.site.Page(d.blocks(depth+1)) + `"></iframe>`)
		case "cross-site frame":
			html.WriteString(`<iframe src="` + strings.Replace(d.site.Page(d.blocks(depth+1)), d.site.URL, d.site.Other, 1) + `"></iframe>`)
		}
	}
	return html.String()
}

// Errorf also logs to the test, since rapid shows only a replay, in which a race may not recur.
func (d *document) Errorf(format string, args ...any) {
	d.test.Logf("%.3000s", fmt.Sprintf(format, args...))
	d.T.Errorf(format, args...)
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	p := open(t, "")
	rapid.Check(t, func(rt *rapid.T) {
		d := &document{T: rt, test: t, site: p.site}
		require.NoError(d, p.Navigate(bounded(t), p.site.Page(d.blocks(0))))
		p.until(`document.readyState == "complete"`)
		limit := rapid.IntRange(400, 2500).Draw(rt, "limit")
		mode := rapid.SampledFrom([]Mode{ModeTree, ModeText, ModeInteractive}).Draw(rt, "mode")

		structure, words := content(readAll(d, p, ReadOptions{Mode: mode, Limit: limit}))
		wholeStructure, wholeWords := content(readAll(d, p, ReadOptions{Mode: mode, Limit: noLimit}))
		require.Equal(d, numbers(wholeWords), numbers(words))
		require.Equal(d, wholeStructure, structure)
		require.Equal(d, wholeWords, words)
		require.NotContains(d, words, "\ufffd", "a character was cut in two")
		if mode == ModeTree {
			require.Equal(d, repeat(d.numbers, "§%d§"), numbers(words))
		}
	})
}

func TestTheCursorReachesTheLastRowOfAHugeTable(t *testing.T) {
	p := realPage(t, "/table")
	assert.NotEmpty(t, p.first.Cursor)
	assert.Greater(t, characters(p.first.String()), defaultLimit*3/4, "the budget should be used")
	rows := 0
	for _, node := range readAll(t, p, ReadOptions{Limit: 50_000}) {
		if node.Role == "button" {
			rows++
			require.Equal(t, fmt.Sprint("Edit ", rows), node.Name)
		}
	}
	assert.Equal(t, 10_000, rows)

	found := p.read(ReadOptions{Query: "Edit 9999"})
	p.act(Click(Ref(find(t, found.Text, `button "Edit 9999" @`).Ref)))
	assert.Contains(t, p.js(`document.getElementById("status").textContent`), "9999")
}

func TestTheWalkStopsWhenTheBudgetIsFull(t *testing.T) {
	p := open(t, repeat(2000, `<button>Number %d</button>`)+`<p id="end">Before</p>`)
	p.js(`end.textContent = "After"`)
	nodes := readAll(t, p, ReadOptions{Cursor: p.first.Cursor})
	assert.Equal(t, "After", nodes[len(nodes)-1].Name, "the first read had already walked to the end")
}

func TestCursors(t *testing.T) {
	tab, html := open(t, ""), repeat(2000, `<button onclick="hit(%[1]d)">Number %[1]d</button>`)
	t.Run("refs of every page work under the one snapshot", func(t *testing.T) {
		p := tab.load(t, html)
		second := p.read(ReadOptions{Cursor: p.first.Cursor})
		assert.Equal(t, p.first.ID, second.ID)
		node := parse(t, second.Text)[0]
		p.run(Batch{Snapshot: p.first.ID, Steps: []Step{Click(p.ref(`button "Number 1"`)), Click(Ref(node.Ref))}})
		p.assertHits("1", strings.TrimPrefix(node.Name, "Number "))
	})
	t.Run("asking twice skips nothing", func(t *testing.T) {
		p := tab.load(t, html)
		second := p.read(ReadOptions{Cursor: p.first.Cursor})
		assert.Equal(t, second.Text, p.read(ReadOptions{Cursor: p.first.Cursor}).Text)
	})
	t.Run("removing what was read loses nothing", func(t *testing.T) {
		p := tab.load(t, html)
		read := len(parse(t, p.first.Text))
		p.js(fmt.Sprintf(`[...document.querySelectorAll("button")].slice(0, %d).forEach((b) => b.remove())`, read))
		assert.Equal(t, fmt.Sprint("Number ", read+1), parse(t, p.read(ReadOptions{Cursor: p.first.Cursor}).Text)[0].Name)
	})
	t.Run("a navigation ends it", func(t *testing.T) {
		p := tab.load(t, html)
		require.NoError(t, p.Navigate(bounded(t), p.site.Page(html)))
		_, err := p.Read(bounded(t), ReadOptions{Cursor: p.first.Cursor})
		assert.ErrorIs(t, err, ErrStaleSnapshot)
	})
}
