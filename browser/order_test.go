//go:build e2e

package browser_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

// hold starts a batch whose middle step lasts until the gate opens.
func (p *page) hold(ctx context.Context) (*browsertest.Gate, func() *Receipt) {
	p.t.Helper()
	gate := p.site.Gate("/gate", "")
	running := p.background(ctx, Click(button("A")), Eval(`fetch("/gate").then(() => {})`).Within(patience), Click(button("B")))
	gate.Await(p.t)
	return gate, running
}

const twoButtons = `<button onclick="hit('a')">A</button><button onclick="hit('b')">B</button>`

func TestCallsOnOneTabWaitTheirTurnWhileOtherTabsGoOn(t *testing.T) {
	p, other := open(t, twoButtons), open(t, twoButtons)
	gate, first := p.hold(bounded(t))
	second := p.background(bounded(t), Eval(`hit("queued")`))

	other.act(Click(button("B")))
	other.assertHits("b")
	assert.Contains(t, p.rig.tabs(t).String(), p.url)
	p.assertHits("a")

	gate.Open()
	assert.NoError(t, first().Err())
	assert.NoError(t, second().Err())
	p.assertHits("a", "b", "queued")
}

func TestConcurrentBatchesNeitherMixNorStray(t *testing.T) {
	const html = `<textarea></textarea>`
	pages := []*page{open(t, html), open(t, html)}
	letters := []string{"abcd", "wxyz"}
	var running []func() *Receipt
	for i, p := range pages {
		for letter := range strings.SplitSeq(letters[i], "") {
			running = append(running, p.background(bounded(t), Type(CSS("textarea"), letter+letter), Type(focused, letter+" ")))
		}
	}
	for _, receipt := range running {
		assert.NoError(t, receipt().Err())
	}
	const typed = `document.querySelector("textarea").value`
	assert.ElementsMatch(t, []string{"aaa", "bbb", "ccc", "ddd"}, strings.Fields(pages[0].js(typed)))
	assert.ElementsMatch(t, []string{"www", "xxx", "yyy", "zzz"}, strings.Fields(pages[1].js(typed)))
}

func TestCancelling(t *testing.T) {
	t.Run("stops later steps and reports the completed ones", func(t *testing.T) {
		p := open(t, twoButtons)
		ctx, cancel := context.WithCancel(bounded(t))
		defer cancel()
		gate, running := p.hold(ctx)
		cancel()
		receipt := running()
		assert.ErrorIs(t, receipt.Err(), ErrStopped)
		assert.Equal(t, []int{1, 2}, []int{receipt.Completed, receipt.FailedStep})
		gate.Open()
		p.read(ReadOptions{})
		p.act(Click(button("A")))
		p.assertHits("a", "a")
	})
	t.Run("frees a call that waits its turn", func(t *testing.T) {
		p := open(t, twoButtons)
		gate, first := p.hold(bounded(t))
		ctx, cancel := context.WithCancel(bounded(t))
		queued := p.background(ctx, Click(button("A")))
		cancel()
		assertRefused(t, queued(), ErrStopped)
		gate.Open()
		assert.NoError(t, first().Err())
		p.assertHits("a", "b")
	})
	t.Run("a drag lets go of the button", func(t *testing.T) {
		p := open(t, twoButtons+`<script>onpointerdown = onpointerup = (e) => hit(e.type)</script>`)
		ctx, cancel := context.WithCancel(bounded(t))
		running := p.background(ctx, with(Drag(CSS("button:first-of-type"), CSS("button:last-of-type")), func(s *Step) { s.DurationMS = 5000 }))
		p.assertHits("pointerdown")
		cancel()
		receipt := running()
		assert.ErrorIs(t, receipt.Err(), ErrStopped)
		assert.True(t, receipt.InputDispatched)
		p.until(`hits.includes("pointerup")`)
	})
	t.Run("an open leaves no tab", func(t *testing.T) {
		r, site := shared(t), newSite(t)
		gate, before := site.Gate("/gate", ""), r.tabs(t)
		ctx, cancel := context.WithCancel(bounded(t))
		failed := make(chan error, 1)
		go func() {
			_, err := r.Open(ctx, site.URL+"/gate")
			failed <- err
		}()
		gate.Await(t)
		cancel()
		assert.ErrorIs(t, <-failed, ErrStopped)
		assert.Subset(t, before, r.tabs(t))
	})
}
