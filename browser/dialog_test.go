//go:build e2e

package browser_test

import (
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestDialogsStayOpenUntilAnswered(t *testing.T) {
	for _, c := range []struct {
		name, script string
		dialog       Dialog
		answer       Step
		want         string
	}{
		{"alert", `alert('Saved')`, Dialog{Type: "alert", Message: "Saved"}, Step{Op: OpDialog}, "undefined"},
		{"confirm accepted", `confirm('Sure?')`, Dialog{Type: "confirm", Message: "Sure?"}, AcceptDialog(), "true"},
		{"confirm dismissed", `confirm('Sure?')`, Dialog{Type: "confirm", Message: "Sure?"}, DismissDialog(), "false"},
		{"prompt answered", `prompt('Name?', 'Ann')`, Dialog{Type: "prompt", Message: "Name?", Default: "Ann"}, AnswerDialog("安"), "安"},
		{"prompt accepted", `prompt('Name?', 'Ann')`, Dialog{Type: "prompt", Message: "Name?", Default: "Ann"}, AcceptDialog(), "Ann"},
		{"prompt dismissed", `prompt('Name?', 'Ann')`, Dialog{Type: "prompt", Message: "Name?", Default: "Ann"}, DismissDialog(), "null"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := open(t, `<button onclick="hit(`+c.script+`); out.textContent = 'Answered'">Go</button><p id="out"></p>`)
			receipt := p.act(Click(button("Go")))
			assert.Equal(t, &c.dialog, receipt.Dialog)
			assert.Regexp(t, `(?m)^dialog: .*`+regexp.QuoteMeta(strconv.Quote(c.dialog.Message)), receipt.String())

			meanwhile := p.read(ReadOptions{})
			assert.Equal(t, &c.dialog, meanwhile.Dialog)
			assert.Empty(t, meanwhile.Text)

			receipt = p.act(c.answer)
			assert.Nil(t, receipt.Dialog)
			assertShows(t, receipt.Text, `"Answered"`)
			p.assertHits(c.want)
		})
	}
}

const asker = `<button onclick="hit(confirm('Sure?'))">Ask</button><button onclick="hit('next')">Next</button>`

func TestAnOpenDialogRefusesEverythingElse(t *testing.T) {
	p := open(t, asker)
	receipt := p.try(Batch{Steps: []Step{Click(button("Ask")), Click(button("Next"))}})
	assertRefused(t, receipt, ErrStopped)
	assert.Equal(t, "dialog", receipt.Stopped)
	assert.Equal(t, 1, receipt.Completed)

	for _, step := range []Step{Click(button("Next")), WaitText("Ask"), Extract(CSS("button")), Eval("1"), Reload()} {
		assertRefused(t, p.try(Batch{Steps: []Step{step}}), ErrDialogOpen)
	}
	_, err := p.Capture(bounded(t), CaptureOptions{})
	assert.ErrorIs(t, err, ErrDialogOpen)
	assert.Contains(t, p.fails(ErrInvalidArgument, Step{Op: OpDialog}).Error.Message, "accept")

	p.act(DismissDialog())
	p.assertHits("false")
	p.fails(ErrNotFound, AcceptDialog())
}

func TestABatchAnswersItsOwnDialogs(t *testing.T) {
	for _, c := range []struct {
		name, html string
		steps      []Step
		want       []string
	}{
		{"and goes on", asker, []Step{Click(button("Ask")), AcceptDialog(), Click(button("Next"))}, []string{"true", "next"}},
		{"two in a row", `<button onclick="hit(confirm('One')); hit(prompt('Two'))">Go</button>`, []Step{Click(button("Go")), DismissDialog(), AnswerDialog("x")}, []string{"false", "x"}},
		{"on pressing the button", `<button onmousedown="hit(confirm('Down'))">Go</button>`, []Step{Click(button("Go")), AcceptDialog()}, []string{"true"}},
		{"on a key", `<input onkeydown="hit(confirm('Key'))">`, []Step{Press(CSS("input"), "Enter"), AcceptDialog()}, []string{"true"}},
		{"on filling", `<input oninput="hit(confirm('Input'))">`, []Step{Fill(CSS("input"), "x"), AcceptDialog()}, []string{"true"}},
		{"on selecting", `<select onchange="hit(confirm('Change'))"><option>A<option>B</select>`, []Step{Select(CSS("select"), "B"), AcceptDialog()}, []string{"true"}},
		{"on checking", `<input type="checkbox" onclick="hit(confirm('Check'))">`, []Step{Check(CSS("input"), true), AcceptDialog()}, []string{"true"}},
		{"after a request", `<button onclick="fetch('/').then(() => hit(confirm('Later')))">Go</button>`, []Step{Click(button("Go")), AcceptDialog()}, []string{"true"}},
		{"from a script", ``, []Step{Eval(`hit(confirm('Eval'))`), AcceptDialog()}, []string{"true"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := open(t, c.html)
			p.act(c.steps...)
			p.assertHits(c.want...)
		})
	}
}

func TestADialogOnLoad(t *testing.T) {
	const greeter = `<script>hit(confirm("Welcome"))</script><p>Loaded</p>`
	answer := func(p *page, events Events) {
		require.Equal(p.t, &Dialog{Type: "confirm", Message: "Welcome"}, events.Dialog)
		assertShows(p.t, p.act(AcceptDialog()).Text, `"Loaded"`)
		p.assertHits("true")
	}
	t.Run("of a new tab", func(t *testing.T) {
		p := open(t, greeter)
		answer(p, p.first.Events)
	})
	t.Run("after a navigation", func(t *testing.T) {
		p := open(t, "")
		answer(p, p.act(Navigate(p.site.Page(greeter))).Events)
	})
	t.Run("of a popup", func(t *testing.T) {
		p := open(t, `<a href="/greeter" target="_blank">Go</a>`)
		popup := p.popup(p.site.Serve("/greeter", greeter), Click(link("Go")))
		answer(popup, popup.awaitDialog())
	})
	t.Run("of a popup that shares its opener's process", func(t *testing.T) {
		p := open(t, `<button onclick="window.open('/greeter')">Go</button>`)
		popup := p.popup(p.site.Serve("/greeter", greeter), Click(button("Go")))
		answer(popup, popup.awaitDialog())
		assertShows(t, p.text(), `button "Go"`)
	})
}

func (p *page) awaitDialog() (events Events) {
	p.t.Helper()
	browsertest.Until(p.t, "a dialog", func() bool {
		events = p.read(ReadOptions{}).Events
		return events.Dialog != nil
	})
	return events
}

func TestADialogOnLeaving(t *testing.T) {
	const guarded = `<input aria-label="Draft"><a href="/article.html">Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>`
	for name, leave := range map[string]func(*page) Step{
		"by a link":     func(*page) Step { return Click(link("Leave")) },
		"by navigating": func(p *page) Step { return Navigate(p.site.URL + "/article.html") },
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, guarded)
			receipt := p.act(Click(textbox("Draft")), Type(focused, "x"), leave(p))
			require.NotNil(t, receipt.Dialog)
			assert.Equal(t, "beforeunload", receipt.Dialog.Type)
			assertShows(t, p.act(DismissDialog()).Text, `textbox "Draft" value="x"`)
			assertShows(t, p.act(leave(p), AcceptDialog()).Text, `heading "Teapots"`)
		})
	}
	t.Run("does not keep a tab from closing", func(t *testing.T) {
		p := open(t, guarded)
		p.act(Click(textbox("Draft")), Type(focused, "x"))
		require.NoError(t, p.Close(bounded(t)))
		p.awaitClosed()
	})
}

func TestADialogInAFrame(t *testing.T) {
	for _, origin := range []string{"{{self}}", "{{other}}"} {
		t.Run(origin, func(t *testing.T) {
			site := newSite(t)
			site.Serve("/asker", asker)
			p := shared(t).visit(t, site, site.Page(`<iframe src="`+origin+`/asker"></iframe>`))
			assert.Equal(t, &Dialog{Type: "confirm", Message: "Sure?"}, p.act(Click(button("Ask"))).Dialog)
			assert.NotNil(t, p.read(ReadOptions{}).Dialog)
			p.act(AcceptDialog())
			p.assertHits("true")
		})
	}
}

func TestADialogThatThePageRaisesByItself(t *testing.T) {
	t.Run("between calls, with a huge message", func(t *testing.T) {
		p := open(t, `<p>Page</p>`)
		p.js(`void setTimeout(() => alert("Timed\nerror: out ".repeat(5000)))`)
		assert.Contains(t, p.awaitDialog().Dialog.Message, "Timed")
		assert.NotContains(t, p.read(ReadOptions{Limit: 400}).String(), "\nerror:")
		assertShows(t, p.act(AcceptDialog()).Text, `"Page"`)
	})
	t.Run("during a wait", func(t *testing.T) {
		p := open(t, `<p>Page</p>`)
		receipt := p.try(Batch{Steps: []Step{Eval(`void setTimeout(() => alert("Expired"), 200)`), WaitText("Never").Within(patience + 10*time.Second)}})
		assert.Error(t, receipt.Err())
		assert.Equal(t, &Dialog{Type: "alert", Message: "Expired"}, receipt.Dialog)
	})
}
