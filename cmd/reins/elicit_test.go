//go:build e2e

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/browsertest"
)

// prompts is a client's form. It takes the next reply, and picks the option that contains it.
// With no reply queued it declines, as clients do that never show the form.
type prompts chan string

func (p prompts) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	var schema struct {
		Properties struct{ Answer struct{ Enum []string } }
	}
	text, _ := json.Marshal(request.Params.RequestedSchema)
	result := &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionDecline}}
	if err := json.Unmarshal(text, &schema); err != nil || len(p) == 0 {
		return result, err
	}
	reply := <-p
	result.Action = mcp.ElicitationResponseActionAccept
	for _, option := range schema.Properties.Answer.Enum {
		if strings.Contains(option, reply) {
			result.Content = map[string]any{"answer": option}
		}
	}
	return result, nil
}

func TestThePersonAnswersInTheirClient(t *testing.T) {
	site, chromium := newSite(t), browsertest.Start(t, "")
	probe, err := chromium.Dial()
	require.NoError(t, err)
	defer probe.Close()
	for _, path := range []string{"/", "/page/private"} {
		require.NoError(t, probe.Call("Target.createTarget", browsertest.Params{"url": site.URL + path}, nil))
	}
	site.await(t, "visit private")
	tab, err := probe.Attach(site.URL + "/")
	require.NoError(t, err)
	browsertest.Until(t, "the form", func() bool {
		multiple, _ := tab.Eval(`document.querySelector("#file").multiple = true`)
		return multiple == "true"
	})
	dir := t.TempDir()
	batch := fmt.Sprintf(`{"steps":[{"op":"click","selector":"#mark"},{"op":"upload","selector":"#file","files":[%q,%q]}]}`,
		writeFile(t, dir, "a.txt", "a"), writeFile(t, dir, "b.txt", "b"))

	replies := make(prompts, 2)
	eachClient(t, []string{"--cdp", chromium.Port}, func(t *testing.T, a agent) {
		site.take()
		text := a.fails(t, "approval_pending", "browser_tabs", `{"action":"request"}`)
		assert.Contains(t, text, "reins manage")
		assert.NotRegexp(t, "Desk|private", text)
		replies <- "Desk"
		assert.NotContains(t, a.ok(t, "browser_tabs", `{"action":"request"}`), "private")

		replies <- "deny"
		a.fails(t, "denied", "browser_act", batch)
		replies <- "no such option"
		a.fails(t, "approval_pending", "browser_act", batch)
		site.take()
		replies <- "once"
		replies <- "conversation"
		a.ok(t, "browser_act", batch)
		assert.Equal(t, []string{"mark"}, site.take())
		assert.Contains(t, a.fails(t, "approval_pending", "browser_act", batch), "a.txt")
		replies <- "once"
		a.ok(t, "browser_act", batch)
	}, client.WithElicitationHandler(replies))
}
