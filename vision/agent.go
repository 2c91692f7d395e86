package vision

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const maxPrompt = 20_000 // bytes

// Options configure an [Agent].
type Options struct {
	Model Model
	// Context is the person's own guidance for planning, such as an app's conventions.
	Context string
	// MaxSteps bounds one act. The default is $MIDSCENE_REPLANNING_CYCLE_LIMIT, else 20.
	MaxSteps int
}

// Agent carries out requests in words. It is safe for concurrent use on different surfaces.
type Agent struct {
	options Options
	memory  memory
}

// NewAgent contacts nothing. The environment is read anew for each request.
func NewAgent(options Options) *Agent { return &Agent{options: options} }

// Action is a kind of [Request].
type Action string

// The actions.
const (
	Tap     Action = "tap"     // the element that Prompt describes
	Enter   Action = "input"   // Value into the field that Prompt describes, in place of what it holds
	Act     Action = "act"     // towards the goal Prompt, step by step
	Query   Action = "query"   // for the data that Demand describes
	Assert  Action = "assert"  // that Prompt is true
	Boolean Action = "boolean" // whether Prompt is true
	Back    Action = "back"
)

// Request is one thing to do or to find out.
type Request struct {
	Action Action  `json:"action"`
	Prompt string  `json:"prompt,omitempty"`
	Value  *string `json:"value,omitempty"`
	Demand string  `json:"demand,omitempty"`
	Msg    string  `json:"msg,omitempty"` // is repeated if an assertion fails
}

// Validate names the field that a request lacks.
func (r Request) Validate() error {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch r.Action {
	case Tap, Enter, Act, Assert, Boolean:
		if blank(r.Prompt) {
			return invalid("%s needs prompt", r.Action)
		}
	case Query:
		if blank(r.Demand) {
			return invalid("query needs demand")
		}
	case Back:
	default:
		return invalid("action: use tap, act, input, query, assert, boolean or back")
	}
	switch {
	case r.Action == Enter && r.Value == nil:
		return invalid("input needs value")
	case r.Action != Enter && r.Value != nil && *r.Value != "":
		return invalid("value goes only with input")
	case len(r.Prompt)+len(r.Demand)+len(r.Msg) > maxPrompt:
		return invalid("prompt, demand and msg are over %d bytes", maxPrompt)
	}
	return nil
}

// task is one request on its way.
type task struct {
	*Agent
	*Outcome
	surface Surface
}

// Do carries out a request. The outcome is never nil, and holds the error too. An assertion that fails is no error.
func (a *Agent) Do(ctx context.Context, surface Surface, request Request) (*Outcome, error) {
	t := task{a, &Outcome{}, surface}
	err := request.Validate()
	if err == nil {
		switch request.Action {
		case Tap:
			err = t.aimed(ctx, request.Prompt, Input{Kind: InputTap})
		case Enter:
			err = t.aimed(ctx, request.Prompt, Input{Kind: InputText, Value: *request.Value})
		case Back:
			err = t.send(ctx, Input{Kind: InputBack})
		case Act:
			err = t.act(ctx, request.Prompt)
		case Query:
			err = t.query(ctx, request.Demand)
		case Boolean:
			t.Value, err = t.judge(ctx, request.Prompt)
		case Assert:
			if t.Pass, err = t.judge(ctx, request.Prompt); err == nil && !*t.Pass {
				t.Msg = request.Msg
			}
		}
	}
	if t.Error = fault.From(err); err != nil {
		return t.Outcome, t.Error
	}
	return t.Outcome, nil
}

func (t task) send(ctx context.Context, input Input) error {
	receipt, err := t.surface.Send(ctx, input)
	t.hear(receipt.Text)
	if t.Dispatched, t.Receipt = t.Dispatched || receipt.Dispatched, receipt.Text; err == nil {
		t.Steps = append(t.Steps, input.describe())
	}
	return err
}

// hear keeps the news in a header. A surface tells it once, and the caller sees only the last receipt.
func (t task) hear(header string) {
	for line := range strings.SplitSeq(header, "\n") {
		if isNews(line) && !slices.Contains(t.News, line) {
			t.News = append(t.News, line)
		}
	}
}

func isNews(line string) bool {
	return strings.HasPrefix(line, "popup: ") || strings.HasPrefix(line, "download: ")
}

// describe leaves out the text of an input, which may be a password.
func (in Input) describe() string {
	text := string(in.Kind)
	switch {
	case in.Control != nil:
		text += " " + in.Control.Role + " " + budget.QuoteClip(in.Control.Name, 80) + " " + in.Control.Ref
	case in.Point != nil:
		text += fmt.Sprintf(" at %d,%d", in.Point.X, in.Point.Y)
	}
	switch in.Kind {
	case InputPress:
		text += " " + budget.QuoteClip(in.Value, 40)
	case InputScroll:
		text += fmt.Sprintf(" by %d,%d", in.Amount.X, in.Amount.Y)
	}
	return text
}
