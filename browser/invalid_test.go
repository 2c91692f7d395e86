//go:build e2e

package browser_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

const spied = `<button id="b">Go</button><input id="f"><script>for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, () => hit(type), true)</script>`

func TestABadStepIsNamedAndNothingIsDispatched(t *testing.T) {
	tab := open(t, spied)
	b, f := CSS("#b"), CSS("#f")
	for _, c := range []struct {
		name, field string
		step        Step
	}{
		{"no op", "op", Step{Target: b}},
		{"an unknown op", "click", Step{Op: "tap", Target: b}},
		{"no target", "target", Click(Target{})},
		{"two targets", "selector", Click(Target{Ref: "e1", Selector: "#b"})},
		{"a selector as a ref", "ref", Click(Ref("#b"))},
		{"no role", "role", Click(Named("", "Go"))},
		{"a frame without a selector", "frame", Click(Ref("e1").In("f1"))},
		{"x without y", "y", Click(Target{X: new(1.0)})},
		{"a negative pixel", "x", Click(At(-1, 5))},
		{"a pixel that is no number", "x", Click(At(math.NaN(), 5))},
		{"a malformed selector", "selector", Click(CSS("button[["))},
		{"a selector of another tool", "selector", Click(CSS(`button:has-text("Go")`))},
		{"an unknown button", "button", Step{Op: OpClick, Target: b, Button: "fourth"}},
		{"too many clicks", "count", Step{Op: OpClick, Target: b, Count: 4}},
		{"a negative count", "count", Step{Op: OpClick, Target: b, Count: -1}},
		{"an unknown modifier", "modifiers", Step{Op: OpClick, Target: b, Modifiers: []string{"Hyper"}}},
		{"a value on a click", "value", Step{Op: OpClick, Target: b, Value: new("x")}},
		{"files on a fill", "files", with(Fill(f, "x"), func(s *Step) { s.Files = []string{"/a"} })},
		{"a target on a reload", "", Step{Op: OpReload, Target: b}},
		{"fill without a value", "value", Step{Op: OpFill, Target: f}},
		{"type without a value", "value", Step{Op: OpType, Target: f}},
		{"select without a value", "value", Step{Op: OpSelect, Target: f}},
		{"no key", "value", Press(f, "")},
		{"an unknown key", "Bogus", Press(f, "Bogus")},
		{"an unknown modifier in a chord", "Hyper", Press(f, "Hyper+A")},
		{"a scroll of nothing", "amount", Step{Op: OpScroll}},
		{"an endless scroll", "amount", Scroll(focused, math.Inf(1))},
		{"a drag to nowhere", "toRef", Drag(b, Target{})},
		{"a drag to two places", "to", Step{Op: OpDrag, Target: b, ToRef: "e1", ToSelector: "#f"}},
		{"a negative duration", "durationMs", with(Drag(b, f), func(s *Step) { s.DurationMS = -1 })},
		{"an upload of nothing", "files", Upload(f)},
		{"a drop of nothing", "files", Drop(f)},
		{"a wait for nothing", "url", Step{Op: OpWait}},
		{"an unknown state", "state", Step{Op: OpWait, Target: b, State: "ready"}},
		{"a negative timeout", "timeout", Step{Op: OpWait, Target: b, TimeoutMS: -1}},
		{"an unknown field", "fields", Extract(b, "html")},
		{"negative rows", "maxRows", Step{Op: OpExtract, Target: b, MaxRows: -1}},
		{"no URL", "value", Navigate("")},
		{"a malformed URL", "URL", Navigate("http://[")},
		{"no script", "value", Step{Op: OpEval}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.in(t)
			p.js(`hits = []`)
			receipt := p.try(Batch{Steps: []Step{Click(b), c.step}})
			assertRefused(t, receipt, ErrInvalidArgument)
			assert.Regexp(t, `^step 2: .*`+c.field, receipt.Error.Message)
			assert.Regexp(t, `[;,] |give |use |cannot be`, receipt.Error.Message, "the message should go on to the fix")
			assert.Equal(t, []int{0, 2}, []int{receipt.Completed, receipt.FailedStep})
			assert.Empty(t, receipt.Text)
			p.assertHits()
		})
	}
}

func TestABadBatchIsNamedAndCostsNoSnapshot(t *testing.T) {
	tab := open(t, spied)
	click := []Step{Click(CSS("#b"))}
	for _, c := range []struct {
		name, field string
		batch       Batch
	}{
		{"no steps", "steps", Batch{}},
		{"too many steps", "32", Batch{Steps: slices.Repeat(click, 33)}},
		{"an unknown observe", "observe", Batch{Steps: click, Observe: "all"}},
		{"a small limit", "limit", Batch{Steps: click, Limit: 399}},
		{"a large limit", "limit", Batch{Steps: click, Limit: noLimit + 1}},
		{"an empty expect", "expect", Batch{Steps: click, Expect: &Expect{}}},
		{"an expected value of nothing", "expect", Batch{Steps: click, Expect: &Expect{Value: new("x")}}},
		{"an expect with a bad ref", "expect", Batch{Steps: click, Expect: &Expect{Target: Ref("b"), Visible: new(true)}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.in(t)
			receipt := p.try(c.batch)
			assertRefused(t, receipt, ErrInvalidArgument)
			assert.Contains(t, receipt.Error.Message, c.field)
			p.assertHits()
		})
	}
	tab.run(Batch{Snapshot: tab.first.ID, Steps: slices.Repeat(click, 32)})
	assert.Equal(t, "32", tab.js(`hits.length`))
}

func TestBadOptionsAreNamed(t *testing.T) {
	p := open(t, spied)
	for i, c := range []struct {
		field   string
		options any
	}{
		{"scope", ReadOptions{Scope: "all"}},
		{"mode", ReadOptions{Mode: "html"}},
		{"depth", ReadOptions{Depth: -1}},
		{"limit", ReadOptions{Limit: 399}},
		{"limit", ReadOptions{Limit: -1}},
		{"selector", ReadOptions{Selector: "p[["}},
		{"cursor", ReadOptions{Cursor: "not a cursor"}},
		{"format", CaptureOptions{Format: "gif"}},
		{"fullPage", CaptureOptions{Target: CSS("#b"), FullPage: true}},
		{"marks", CaptureOptions{Format: FormatPDF, Marks: true}},
		{"ref", CaptureOptions{Target: Ref("b")}},
		{"kind", InspectOptions{Kind: "cookies"}},
		{"cursor", InspectOptions{Kind: LogConsole, Cursor: "not a cursor"}},
	} {
		t.Run(fmt.Sprint(i, " ", c.field), func(t *testing.T) {
			var err error
			switch options := c.options.(type) {
			case ReadOptions:
				_, err = p.Read(bounded(t), options)
			case CaptureOptions:
				_, err = p.Capture(bounded(t), options)
			case InspectOptions:
				_, err = p.Inspect(bounded(t), options)
			}
			assert.ErrorIs(t, err, ErrInvalidArgument)
			assert.ErrorContains(t, err, c.field)
		})
	}
}
