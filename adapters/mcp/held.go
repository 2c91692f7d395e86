package mcp

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
)

const (
	// holdTime is how long a call waits, with its tab, for the retry that brings the answer.
	holdTime = 2 * time.Minute
	// keepTime is how long a retry can still collect the call's result.
	keepTime = 10 * time.Minute
	inputID  = "approval"
)

// heldCalls serves the revisions in which a client answers a form by retrying the call. The retry resumes
// the first call where it stopped, so no step runs twice. Its state is a random key that works once.
type heldCalls struct {
	life context.Context
	set  calls

	mu      sync.Mutex
	byState map[string]*heldCall
}

type heldCall struct {
	tool      string
	done      <-chan toolset.Result
	questions chan question
	end       func()

	asked  question
	expiry *time.Timer
}

type question struct {
	form
	reply chan *protocol.ElicitationResult
}

func (h *heldCalls) start(ctx context.Context, params protocol.CallToolParams) *protocol.CallToolResult {
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	release := context.AfterFunc(h.life, cancel)
	c := &heldCall{tool: params.Name, questions: make(chan question), end: func() { release(); cancel() }}
	c.done = h.set.Start(approval.WithApprover(running, c), params.Name, params.RawArguments)
	return h.await(ctx, c)
}

func (h *heldCalls) resume(ctx context.Context, params protocol.CallToolParams) *protocol.CallToolResult {
	c := h.take(params.RequestState, params.Name)
	if c == nil {
		err := fault.New(fault.InvalidArgument, "requestState is unknown, used or expired, and the call may have had an effect; read the page before going on")
		return translate(toolset.Result{Text: "error: " + err.Error(), Err: err})
	}
	c.asked.reply <- server.ElicitationResponse(params.InputResponses, inputID)
	return h.await(ctx, c)
}

// await returns the call's result, or its next question.
func (h *heldCalls) await(ctx context.Context, c *heldCall) *protocol.CallToolResult {
	defer context.AfterFunc(ctx, c.end)()
	admit(ctx)
	select {
	case result := <-c.done:
		c.end()
		return translate(result)
	case c.asked = <-c.questions:
	}
	state := rand.Text()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byState[state] = c
	c.expiry = time.AfterFunc(keepTime, func() {
		if h.take(state, c.tool) != nil {
			c.end()
		}
	})
	return server.NewInputRequestBuilder(state).Elicit(inputID, c.asked.params()).ToolResult()
}

func (h *heldCalls) take(state, tool string) *heldCall {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.byState[state]
	if c == nil || c.tool != tool {
		return nil
	}
	delete(h.byState, state)
	c.expiry.Stop()
	return c
}

// Approve hands the question to the request that awaits the call, and waits for the retry.
func (c *heldCall) Approve(ctx context.Context, request approval.Request) (approval.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, holdTime)
	defer cancel()
	q := question{form: formFor(request), reply: make(chan *protocol.ElicitationResult, 1)}
	select {
	case c.questions <- q:
	case <-ctx.Done():
	}
	select {
	case reply := <-q.reply:
		return q.read(reply)
	case <-ctx.Done():
		return approval.Answer{}, approval.ErrPending
	}
}
