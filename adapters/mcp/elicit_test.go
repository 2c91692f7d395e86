package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/approval"
)

// asking has one tool, which needs a site and counts its starts.
type asking struct {
	grants *approval.Session
	starts int
}

func (*asking) Tools() []toolset.Tool {
	return []toolset.Tool{{Name: "visit", Schema: json.RawMessage(`{"type":"object"}`)}}
}

func (a *asking) Start(ctx context.Context, _ string, _ json.RawMessage) <-chan toolset.Result {
	a.starts++
	done := make(chan toolset.Result, 1)
	go func() { done <- toolset.Result{Text: fmt.Sprint("outcome ", a.grants.RequireSite(ctx, "shop.test"))} }()
	return done
}

// dialogue runs a test under a fake clock. say sends a line unless it is empty, and returns the server's next.
func dialogue(t *testing.T, test func(t *testing.T, tool *asking, say func(string) string)) {
	synctest.Test(t, func(t *testing.T) {
		grants, err := approval.NewSession("s", approval.Options{Inbox: "look in the inbox"})
		require.NoError(t, err)
		tool := &asking{grants: grants}
		in, send := io.Pipe()
		receive, out := io.Pipe()
		defer send.Close()
		go func() { assert.NoError(t, serveStream(t.Context(), newServer(t.Context(), tool), in, out)) }()
		lines := bufio.NewReader(receive)
		test(t, tool, func(line string) string {
			fmt.Fprintln(send, line)
			answer, err := lines.ReadString('\n')
			require.NoError(t, err)
			return answer
		})
	})
}

func modernCall(capabilities, more string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"visit",` + more +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":` + capabilities + `}}}`
}

const (
	forms    = `{"elicitation":{}}`
	accepted = `"inputResponses":{"approval":{"action":"accept","content":{"answer":"once"}}},`
)

func stateIn(t *testing.T, answer string) string {
	_, rest, found := strings.Cut(answer, `"requestState":"`)
	require.True(t, found, answer)
	state, _, _ := strings.Cut(rest, `"`)
	return fmt.Sprintf(`"requestState":%q,`, state)
}

func TestARetryResumesTheCallOnce(t *testing.T) {
	dialogue(t, func(t *testing.T, tool *asking, say func(string) string) {
		state := stateIn(t, say(modernCall(forms, accepted)))
		assert.Contains(t, say(modernCall(forms, accepted+`"requestState":"made up",`)), "invalid_argument")
		assert.Contains(t, say(modernCall(forms, accepted+state)), "outcome <nil>")
		assert.Contains(t, say(modernCall(forms, accepted+state)), "invalid_argument")
		assert.Equal(t, 1, tool.starts)
	})
}

func TestALateRetryGrantsNothing(t *testing.T) {
	for wait, want := range map[time.Duration]string{holdTime: "approval_pending", keepTime: "invalid_argument"} {
		dialogue(t, func(t *testing.T, _ *asking, say func(string) string) {
			state := stateIn(t, say(modernCall(forms, "")))
			time.Sleep(wait + time.Second)
			assert.Contains(t, say(modernCall(forms, accepted+state)), want)
		})
	}
}

func TestAClientWithoutFormsIsNotAsked(t *testing.T) {
	dialogue(t, func(t *testing.T, _ *asking, say func(string) string) {
		for _, capabilities := range []string{`{}`, `{"elicitation":{"url":{}}}`} {
			assert.Contains(t, say(modernCall(capabilities, accepted)), "approval_pending")
		}
	})
}

func TestAnUnansweredFormIsWithdrawnInTime(t *testing.T) {
	dialogue(t, func(t *testing.T, tool *asking, say func(string) string) {
		say(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":` + forms + `}}`)
		began := time.Now()
		assert.Contains(t, say(callLine(1, "visit", "{}")), "elicitation/create")
		assert.Contains(t, say(""), "notifications/cancelled")
		assert.Contains(t, say(""), "approval_pending")
		assert.Less(t, time.Since(began), time.Minute)

		late := `{"jsonrpc":"2.0","id":"reins-question-1","result":{"action":"accept","content":{"answer":"conversation"}}}`
		assert.Contains(t, say(late+"\n"+`{"jsonrpc":"2.0","id":2,"method":"ping"}`), `"id":2`)
		assert.Len(t, tool.grants.Pending(), 1)
	})
}
