//go:build e2e

package browser_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestAReceiptSaysHowFarTheBatchGot(t *testing.T) {
	p := open(t, `<button onclick="hit('a')">A</button><button onclick="hit('b')">B</button>`)
	success := p.act(Click(button("A"))).String()
	assert.Regexp(t, `(?m)^completed: 1$`, success)
	assertOmits(t, success, "failed_step", "input_dispatched", "error")

	failure := p.fails(ErrNotFound, Click(button("A")), Click(button("Absent")), Click(button("B")))
	assert.Subset(t, strings.Split(failure.String(), "\n"), []string{"completed: 1", "failed_step: 2", "input_dispatched: false"})
	p.assertHits("a", "a")

	var coded *Error
	_, err := p.Act(bounded(t), failure.ID, Click(button("Absent")))
	require.ErrorAs(t, err, &coded)
	assert.Equal(t, ErrNotFound, coded.Code)
}

const counter = `<h1>Counter</h1><p id="out">Zero</p><button id="b" onclick="out.textContent = 'One'; hit('click')">Add</button>`

func (p *page) observe(how Observe, steps ...Step) *Receipt {
	p.t.Helper()
	return p.run(Batch{Observe: how, Steps: steps})
}

func TestObserveSnapshotShowsThePartInViewOfALargePage(t *testing.T) {
	p := open(t, repeat(1000, `<p>Paragraph %d of many</p>`)+counter)
	receipt := p.act(Click(CSS("#b")))
	assert.Equal(t, ScopeViewport, receipt.Scope)
	assertShows(t, receipt.Text, `"One"`, `button "Add" @`)
	assertOmits(t, receipt.Text, "Paragraph 1 of")

	p = p.load(t, `<p>Top</p><div style="height:3000px"></div>`+counter)
	assertShows(t, p.act(Click(CSS("#b"))).Text, `"Top"`, `"One"`)
}

func TestObserveDiff(t *testing.T) {
	tab := open(t, "")
	t.Run("shows only the change", func(t *testing.T) {
		p := tab.load(t, counter)
		receipt := p.observe(ObserveDiff, Click(CSS("#b")))
		assert.True(t, receipt.Diff)
		assert.Subset(t, strings.Split(receipt.Text, "\n"), []string{`- "Zero"`, `+ "One"`})
		assertOmits(t, receipt.Text, "Counter")
		assert.NotRegexp(t, `(?m)^[+-] `, p.observe(ObserveDiff, Click(p.ref(`button "Add"`))).Text, "nothing changed")
		p.assertHits("click", "click")
	})
	t.Run("finds a change beyond the first page", func(t *testing.T) {
		p := tab.load(t, repeat(1000, `<p>Paragraph %d of many</p>`)+counter)
		assert.Contains(t, p.observe(ObserveDiff, Click(CSS("#b"))).Text, `"One"`)
	})
	t.Run("stays within the limit", func(t *testing.T) {
		p := tab.load(t, `<button onclick="out.innerHTML = '<p>New line</p>'.repeat(3000)">Go</button><div id="out"></div>`)
		assert.Contains(t, p.run(Batch{Observe: ObserveDiff, Limit: 600, Steps: []Step{Click(button("Go"))}}).Text, "New line")
	})
	t.Run("shows a new page whole", func(t *testing.T) {
		p := tab.load(t, `<a href="/article.html">Go</a>`)
		receipt := p.observe(ObserveDiff, Click(link("Go")))
		assert.False(t, receipt.Diff)
		assertShows(t, receipt.Text, `heading "Teapots"`)
	})
}

func TestObserveSummaryAsksForARead(t *testing.T) {
	p := open(t, counter)
	receipt := p.observe(ObserveSummary, Click(CSS("#b")))
	assert.Empty(t, receipt.Text)
	assert.Empty(t, receipt.ID)
	assert.Equal(t, p.url, receipt.Tab.URL)
	assertRefused(t, p.try(Batch{Steps: []Step{Click(CSS("#b"))}}), ErrReadRequired)
	p.read(ReadOptions{})
	p.act(Click(CSS("#b")))
	p.assertHits("click", "click")
}

func TestObserveHandleRefusesRefsUntilItsCursorIsRead(t *testing.T) {
	p := open(t, counter)
	add := p.ref(`button "Add"`)
	handle := p.observe(ObserveHandle, Click(add))
	assert.Empty(t, handle.Text)
	assert.Subset(t, strings.Split(handle.String(), "\n"), []string{"snapshot: " + handle.ID, "cursor: " + handle.Cursor, "refs: read_required"})

	handle = p.run(Batch{Snapshot: handle.ID, Observe: ObserveHandle, Steps: []Step{Click(CSS("#b"))}})
	assertRefused(t, p.try(Batch{Snapshot: handle.ID, Observe: ObserveHandle, Steps: []Step{Click(add)}}), ErrReadRequired)
	p.assertHits("click", "click")

	handle = p.observe(ObserveHandle, Hover(CSS("#b")))
	assertShows(t, p.read(ReadOptions{Cursor: handle.Cursor}).Text, `heading "Counter"`, `"One"`, `button "Add" @`)
	p.run(Batch{Snapshot: handle.ID, Steps: []Step{Click(add)}})
	p.assertHits("click", "click", "click")
}

func TestExpect(t *testing.T) {
	tab := open(t, `<p id="out">Order saved</p><input id="f" value="Ann"><input type="checkbox" id="c" checked><p id="h" hidden>Unseen</p><button onclick="hit(1)">Go</button>`)
	for _, c := range []struct {
		name   string
		expect Expect
		holds  bool
	}{
		{"text on the page", Expect{Text: new("saved")}, true},
		{"text that is absent", Expect{Text: new("failed")}, false},
		{"text that is hidden", Expect{Text: new("Unseen")}, false},
		{"text of a target", Expect{Target: CSS("#out"), Text: new("Order")}, true},
		{"text of another element", Expect{Target: CSS("#out"), Text: new("Go")}, false},
		{"a value", Expect{Target: CSS("#f"), Value: new("Ann")}, true},
		{"a part of the value", Expect{Target: CSS("#f"), Value: new("An")}, false},
		{"an empty value", Expect{Target: CSS("#f"), Value: new("")}, false},
		{"checked", Expect{Target: CSS("#c"), Checked: new(true)}, true},
		{"unchecked", Expect{Target: CSS("#c"), Checked: new(false)}, false},
		{"visible", Expect{Target: button("Go"), Visible: new(true)}, true},
		{"not visible, but it is", Expect{Target: button("Go"), Visible: new(false)}, false},
		{"hidden", Expect{Target: CSS("#h"), Visible: new(false)}, true},
		{"absent counts as hidden", Expect{Target: CSS("#absent"), Visible: new(false)}, true},
		{"absent is not visible", Expect{Target: CSS("#absent"), Visible: new(true)}, false},
		{"one of two is wrong", Expect{Target: CSS("#f"), Visible: new(true), Value: new("Bob")}, false},
		{"the URL", Expect{URL: "/page1"}, true},
		{"another URL", Expect{URL: "/thanks"}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.in(t)
			p.js(`hits = []`)
			receipt := p.try(Batch{Steps: []Step{Click(button("Go"))}, Expect: &c.expect})
			if c.holds {
				assert.NoError(t, receipt.Err())
			} else {
				assert.ErrorIs(t, receipt.Err(), ErrExpectFailed)
			}
			assert.Equal(t, []int{1, 0}, []int{receipt.Completed, receipt.FailedStep})
			p.assertHits("1")
		})
	}
	t.Run("on the page that the batch led to", func(t *testing.T) {
		p := tab.load(t, `<a href="/article.html">Go</a>`)
		p.run(Batch{Steps: []Step{Click(link("Go"))}, Expect: &Expect{Target: CSS("h1"), Text: new("Teapots")}})
	})
}

func rows(field string, values ...string) []map[string]string {
	var all []map[string]string
	for _, value := range values {
		all = append(all, map[string]string{field: value})
	}
	return all
}

func TestExtract(t *testing.T) {
	p := open(t, `<a href="/a">First <b>link</b></a><a href="/h" hidden>Hidden</a><x-a><template shadowrootmode="open"><a href="b?c">Second</a></template></x-a>
		<input value="typed">`+repeat(150, `<p>Row %d</p>`))
	receipt := p.act(Extract(CSS("a"), "text", "href"), Extract(CSS("input"), "value"), with(Extract(CSS("p")), func(s *Step) { s.MaxRows = 2 }))
	assert.Equal(t, []Output{
		{Step: 1, Rows: []map[string]string{{"text": "First link", "href": p.site.URL + "/a"}, {"text": "Second", "href": p.site.URL + "/b?c"}}},
		{Step: 2, Rows: rows("value", "typed")},
		{Step: 3, Rows: rows("text", "Row 1", "Row 2"), More: 148},
	}, receipt.Outputs)
	assert.Contains(t, receipt.String(), "/b?c")

	byDefault := p.act(Extract(CSS("p"))).Outputs[0]
	assert.Equal(t, []int{100, 50}, []int{len(byDefault.Rows), byDefault.More})
	assert.Contains(t, p.run(Batch{Steps: []Step{Extract(CSS("p"))}, Limit: 500}).String(), "Row 1")
	assert.Len(t, p.fails(ErrNotFound, Extract(CSS("input"), "value"), Click(CSS("#absent"))).Outputs, 1, "a failure keeps earlier outputs")
}

func TestEval(t *testing.T) {
	tab := open(t, `<script>var own = {a: [1, "é"]}</script>`)
	for script, want := range map[string]string{
		`1 + 1`:                          `2`,
		`own`:                            `{"a": [1, "é"]}`,
		`const x = 2; x * 3`:             `6`,
		`Promise.resolve("later")`:       `"later"`,
		`() => own.a.length`:             `2`,
		`async function () { return 7 }`: `7`,
		`null`:                           `null`,
	} {
		t.Run(script, func(t *testing.T) {
			assert.JSONEq(t, want, string(tab.in(t).act(Eval(script)).Outputs[0].Value))
		})
	}
	for script, cause := range map[string]string{`throw new Error("boom")`: "boom", `Promise.reject(new Error("late"))`: "late", `1 +`: "SyntaxError"} {
		t.Run(script, func(t *testing.T) {
			assert.Contains(t, tab.in(t).fails(ErrScript, Eval(script)).Error.Message, cause)
		})
	}
	assert.Contains(t, tab.act(Eval(`"x".repeat(1e6)`)).String(), "xxxx")
	tab.fails(ErrTimeout, Eval(`new Promise(() => {})`).Within(100*time.Millisecond))
}
