//go:build e2e

package browser_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestACrashedTabFailsItsCallAndThenWorks(t *testing.T) {
	p := launch(t, Options{}).open(t, twoButtons)
	_, running := p.hold(bounded(t))
	require.NoError(t, p.probe.Send("Page.crash", nil))
	receipt := running()
	assert.ErrorIs(t, receipt.Err(), ErrUnavailable)
	assert.ErrorContains(t, receipt.Err(), "crash")
	assert.Equal(t, 1, receipt.Completed)

	assertShows(t, p.text(), `button "A" @`)
	p.act(Click(button("B")))
	p.assertHits("b")
}

func TestACrashedFrameHidesNothingElse(t *testing.T) {
	p := launch(t, Options{}).fixture(t, "frames.html")
	frame, err := p.rig.probe.Attach(p.site.Other + "/frames-middle.html")
	require.NoError(t, err)
	require.NoError(t, frame.Send("Page.crash", nil))
	browsertest.Until(t, "the frame to leave the snapshot", func() bool { return !strings.Contains(p.text(), "Saved cards") })
	assertShows(t, p.act(Click(button("Pay"))).Text, `button "Pay"`, `"After the frames"`)
	p.assertHits("top")
}

func TestAPageThatAClickFreezesFailsThatCallAndThenWorks(t *testing.T) {
	t.Parallel()
	p := launch(t, Options{}).open(t, `<button onclick="hit('frozen'); for (;;);">Freeze</button>`+twoButtons)
	receipt := p.fails(ErrTimeout, Click(button("Freeze")).Within(3*time.Second), Click(button("A")))
	assert.True(t, receipt.InputDispatched)
	p.read(ReadOptions{})
	p.act(Click(button("B")))
	p.assertHits("frozen", "b")
}

// freeze returns once a script of the page is about to loop for ever.
func (p *page) freeze() {
	p.t.Helper()
	gate := p.site.Gate("/freezing", "")
	gate.Open()
	p.js(`void setTimeout(() => { const x = new XMLHttpRequest; x.open("GET", "/freezing", false); x.send(); for (;;); })`)
	gate.Await(p.t)
}

func TestAPageThatFreezesByItselfFailsOneReadAndThenWorks(t *testing.T) {
	t.Parallel()
	p := launch(t, Options{Timeout: 6 * time.Second}).open(t, twoButtons)
	p.freeze()
	ctx := bounded(t)
	_, err := p.Read(ctx, ReadOptions{})
	require.NoError(t, ctx.Err(), "the call hung")
	assert.ErrorIs(t, err, ErrTimeout)
	assertShows(t, p.text(), `button "A" @`)
}

func TestAFrozenTabStallsNothingElse(t *testing.T) {
	chromium := browsertest.Start(t, "")
	frozen := attach(t, chromium, Options{}).open(t, `<title>Frozen</title>`)
	frozen.freeze()

	tunnel := browsertest.NewTunnel(t, chromium)
	r := attach(t, chromium, Options{Endpoint: tunnel.Socket})
	assert.Contains(t, r.tabs(t).String(), `"Frozen"`)
	assertOmits(t, tunnel.Sent(), "Target.attachToTarget")
	p := r.open(t, twoButtons)
	p.act(Click(button("A")))
	p.assertHits("a")

	require.NoError(t, frozen.Close(bounded(t)))
	frozen.awaitClosed()
}

func TestALostBrowserFailsItsCallAndIsStartedAgain(t *testing.T) {
	r := launch(t, Options{Session: session(t, approval.Options{Eval: true})})
	p, lost := r.open(t, twoButtons), r.chromium
	_, running := p.hold(bounded(t))
	family := lost.Family()
	require.NoError(t, lost.Process.Kill())
	assert.ErrorIs(t, running().Err(), ErrUnavailable)
	browsertest.AwaitExit(t, family)
	assert.Empty(t, r.tabs(t))

	tab, err := r.Open(bounded(t), p.url)
	require.NoError(t, err)
	assert.NotEqual(t, p.ID(), tab.ID())
	r.probe.Close()
	require.NoError(t, r.findChromium())
	again := r.adopt(t, p.site, tab, p.url)
	again.read(ReadOptions{})
	assert.Error(t, p.try(Batch{Steps: []Step{Click(button("A"))}}).Err(), "the old tab is gone")
	again.act(Click(button("B")))
	again.assertHits("b")

	require.NoError(t, r.Close())
	assert.NoDirExists(t, lost.Profile)
}

func TestALostConnectionFailsItsCallAndIsMadeAgain(t *testing.T) {
	chromium := browsertest.Start(t, "")
	tunnel := browsertest.NewTunnel(t, chromium)
	r := attach(t, chromium, Options{Endpoint: tunnel.Socket})
	_, running := r.open(t, twoButtons).hold(bounded(t))
	tunnel.Cut()
	assert.ErrorIs(t, running().Err(), ErrUnavailable)
	assertShows(t, r.open(t, `<p>Again</p>`).first.Text, `"Again"`)
}
