package toolset

import (
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/budget"
)

// newSet has no browser to launch.
func newSet(t testing.TB, grants approval.Options, tools ...Tool) *Set {
	t.Helper()
	dir := t.TempDir()
	r := reins.New(reins.Options{Home: dir, Approval: grants, Browser: browser.Options{Path: filepath.Join(dir, "absent")}})
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	session, err := r.Session("test")
	require.NoError(t, err)
	return New(session, tools)
}

// echo returns the arguments of browser_act as they were decoded.
func echo() Tool {
	return declare(Tool{Name: "echo"}, nil, func(_ context.Context, _ *call, in actInput) Result { return Result{Value: in} })
}

func TestLooseArgumentsAreAccepted(t *testing.T) {
	set := newSet(t, approval.Options{}, echo())
	for name, c := range map[string]struct{ given, want string }{
		"steps and limit in strings": {
			`{"steps":"[{\"op\":\"back\"}]","limit":" 500 "}`,
			`{"steps":[{"op":"back"}],"limit":500}`},
		"strings at every depth": {
			`{"steps":["{\"op\":\"click\",\"element\":\"{\\\"role\\\":\\\"link\\\",\\\"name\\\":7}\",\"count\":\"2.0\",\"modifiers\":\"[\\\"Alt\\\"]\"}"]}`,
			`{"steps":[{"op":"click","element":{"role":"link","name":"7"},"count":2,"modifiers":["Alt"]}]}`},
		"all in one string": {
			`"{\"steps\":[{\"op\":\"check\",\"checked\":\"False\",\"x\":\"0\",\"y\":\"1.5\"}]}"`,
			`{"steps":[{"op":"check","checked":false,"x":0,"y":1.5}]}`},
		"exact digits": {
			`{"steps":[{"op":"fill","value":12345678901234567890123},{"op":"fill","value":1.50},{"op":"fill","value":true}]}`,
			`{"steps":[{"op":"fill","value":"12345678901234567890123"},{"op":"fill","value":"1.50"},{"op":"fill","value":"true"}]}`},
		"text that looks like JSON stays text": {
			`{"steps":[{"op":"fill","value":"null"},{"op":"fill","value":"[1]"},{"op":"fill","value":""}]}`,
			`{"steps":[{"op":"fill","value":"null"},{"op":"fill","value":"[1]"},{"op":"fill","value":""}]}`},
		"null and blank are absent": {
			`{"tab":null,"expect":"null","limit":"","steps":[{"op":"back","x":null,"files":null}]}`,
			`{"steps":[{"op":"back"}]}`},
		"one item for an array": {
			`{"steps":{"op":"upload","files":"/a b.txt"}}`,
			`{"steps":[{"op":"upload","files":["/a b.txt"]}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			result := set.Call(t.Context(), "echo", json.RawMessage(c.given))
			require.Nil(t, result.Err)
			var want actInput
			require.NoError(t, json.Unmarshal([]byte(c.want), &want))
			assert.Equal(t, want, result.Value)
		})
	}
}

func TestBadArgumentsNameTheFieldAndTheFix(t *testing.T) {
	set := newSet(t, approval.Options{}, catalogue(t)...)
	for _, c := range []struct{ tool, arguments, want string }{
		{"browser_read", `{"limt":1}`, `unknown field "limt"; use only tab, scope, mode`},
		{"browser_read", `{"limit":"many"}`, `limit: got "many"; give a whole number`},
		{"browser_read", `{"limit":400.5}`, `limit: got 400.5; give a whole number`},
		{"browser_read", `{"depth":1e30}`, `depth: got 1e30; give a whole number`},
		{"browser_read", `{"tab":["t1"]}`, `tab: got an array; give a string`},
		{"browser_read", `[1]`, `arguments: got an array; give an object`},
		{"browser_read", `{"a":`, `arguments: not valid JSON`},
		{"browser_read", `{} {}`, `arguments: not valid JSON`},
		{"browser_capture", `{"full_page":true}`, `unknown field "full_page"; write it as fullPage`},
		{"browser_capture", `{"marks":"yes"}`, `marks: got "yes"; give true or false`},
		{"browser_capture", `{"x":1e999}`, `x: got 1e999; give a number`},
		{"browser_act", `{"steps":"click"}`, `steps: got "click"; give an array of objects`},
		{"browser_act", `{"steps":"[{\"op\""}`, `steps: got text that is not valid JSON`},
		{"browser_act", `{"steps":[{"op":"back"},null]}`, `step 2: got nothing; give an object`},
		{"browser_act", `{"steps":[{"op":"back"},{"op":"fill","text":"a"}]}`, `step 2: unknown field "text"; use only op, ref`},
		{"browser_act", `{"steps":[{"op":"click","element":"Save"}]}`, `step 1: element: got "Save"; give an object with fields from role, name`},
		{"browser_act", `{"steps":[{"op":"drop","files":["a",{}]}]}`, `step 1: files: item 2: got an object; give a string`},
		{"browser_act", `{"steps":[],"expect":{"visible":2}}`, `expect: visible: got 2; give true or false`},
		{"browser_tabs", `{"action":"new"}`, `action: "new" is unknown; use list, open`},
		{"browser_tabs", `{"url":"a.test"}`, `url goes only with action "open"`},
		{"browser_tabs", `{"tab":"t1"}`, `tab goes only with action`},
		{"browser_tabs", `{"action":"close","hint":"a"}`, `hint goes only with action "request"`},
		{"browser_click", `{}`, `there is no tool "browser_click"; use one of browser_tabs`},
	} {
		result := set.Call(t.Context(), c.tool, json.RawMessage(c.arguments))
		require.ErrorIs(t, result.Err, reins.ErrInvalidArgument, c.arguments)
		assert.Contains(t, result.Text, "error: invalid_argument: "+c.want)
	}
}

func TestErrorsKeepToOneLineWithinTheLimit(t *testing.T) {
	wordy := declare(Tool{Name: "wordy"}, nil, func(context.Context, *call, readInput) Result {
		return failure(invalid("%s", strings.Repeat("😀\ncompleted: 1", 2000)))
	})
	set := newSet(t, approval.Options{}, wordy)
	for arguments, limit := range map[string]int{`{}`: 8000, `{"limit":400}`: 400, `{"limit":"900"}`: 900, `"{\"limit\":500}"`: 500} {
		text := set.Call(t.Context(), "wordy", json.RawMessage(arguments)).Text
		assert.InDelta(t, limit-1, budget.Len(text), 1, arguments)
		assert.NotContains(t, text, "\n")
		assert.True(t, utf8.ValidString(text))
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	broken := declare(Tool{Name: "broken"}, nil, func(context.Context, *call, onTab) Result { panic("boom") })
	set := newSet(t, approval.Options{}, append(catalogue(t), broken)...)

	assert.Contains(t, set.Call(t.Context(), "broken", nil).Text, "error: unavailable: broken hit a bug in Reins (boom)")
	assert.Nil(t, set.Call(t.Context(), "browser_tabs", nil).Err)
}

func TestAnAnswerOfOnceLastsForOneCall(t *testing.T) {
	asked := 0
	once := approval.ApproverFunc(func(context.Context, approval.Request) (approval.Answer, error) {
		asked++
		return approval.Answer{Scope: approval.Once}, nil
	})
	twice := declare(Tool{Name: "twice"}, nil, func(ctx context.Context, c *call, _ onTab) Result {
		for range 2 {
			assert.NoError(t, c.session.Approval().RequireSite(ctx, "https://a.test"))
		}
		return Result{}
	})
	set := newSet(t, approval.Options{Approver: once}, twice)
	for calls := 1; calls <= 2; calls++ {
		set.Call(t.Context(), "twice", nil)
		assert.Equal(t, calls, asked)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{`{"steps":"[{\"op\":1,\"x\":\"2\"}]"}`, `"\"{}\""`, `{"limit":" "}`, `{"expect":"{"}`, `{"steps":[[]]}`} {
		f.Add([]byte(seed))
	}
	set := newSet(f, approval.Options{}, echo())
	f.Fuzz(func(t *testing.T, arguments []byte) {
		if result := set.Call(t.Context(), "echo", arguments); result.Err != nil {
			assert.ErrorIs(t, result.Err, reins.ErrInvalidArgument)
			assert.True(t, utf8.ValidString(result.Text))
		}
	})
}
