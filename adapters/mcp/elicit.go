package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/reins/reins/approval"
)

const (
	// promptTime is how long the person has while their call stays open, which many clients end at 60 s.
	promptTime = 50 * time.Second
	// answerField is the one field of the form, and refusal is its last option.
	answerField = "answer"
	refusal     = "deny"
)

// elicits reports whether the client has declared that it shows forms, and whether it speaks a revision
// in which it answers them by retrying the call.
func elicits(ctx context.Context) (declared, byRetry bool) {
	var forms *protocol.ElicitationCapability
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		if byRetry = true; info.ClientCapabilities != nil {
			forms = info.ClientCapabilities.Elicitation
		}
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		forms = session.GetClientCapabilities().Elicitation
	}
	return forms != nil && (forms.Form != nil || forms.URL == nil), byRetry
}

// elicit asks by a request of the server's own, as the revisions before 2026-07-28 do.
func elicit(ctx context.Context, request approval.Request) (approval.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, promptTime)
	defer cancel()
	f := formFor(request)
	reply, err := server.ServerFromContext(ctx).RequestElicitation(ctx, protocol.ElicitationRequest{Params: f.params()})
	if err != nil {
		return approval.Answer{}, approval.ErrPending
	}
	return f.read(reply)
}

// form is a request as one question with fixed options. It goes to the client's prompt, never into a
// result's content, so the model does not see the tabs that it lists.
type form struct {
	question string
	options  []string
	answers  []approval.Answer
}

func formFor(request approval.Request) form {
	f := form{question: request.String()}
	offer := func(option string, answer approval.Answer) {
		f.options, f.answers = append(f.options, option), append(f.answers, answer)
	}
	for i, choice := range request.Choices {
		offer(fmt.Sprintf("%d. %s", i+1, choice), approval.Answer{Scope: approval.Conversation, Choice: choice.ID})
	}
	if request.Kind != approval.KindTab {
		offer("once", approval.Answer{Scope: approval.Once})
	}
	if request.Kind != approval.KindTab && request.Kind != approval.KindInstall {
		offer("conversation", approval.Answer{Scope: approval.Conversation})
	}
	offer(refusal, approval.Answer{})
	return f
}

func (f form) params() protocol.ElicitationParams {
	return protocol.ElicitationParams{Message: f.question, RequestedSchema: map[string]any{
		"type":       "object",
		"required":   []string{answerField},
		"properties": map[string]any{answerField: map[string]any{"type": "string", "title": "Allow", "enum": f.options}},
	}}
}

// read takes only a chosen option for the person's word: clients decline, and some accept, forms that they never show.
func (f form) read(reply *protocol.ElicitationResult) (approval.Answer, error) {
	if reply != nil && reply.Action == protocol.ElicitationResponseActionAccept {
		content, _ := reply.Content.(map[string]any)
		option, _ := content[answerField].(string)
		if i := slices.Index(f.options, option); i >= 0 {
			return f.answers[i], nil
		}
	}
	return approval.Answer{}, approval.ErrPending
}
