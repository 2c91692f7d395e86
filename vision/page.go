package vision

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"strings"
	"time"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/lazy"
	"github.com/reins/reins/internal/wait"
)

// Page is a tab as a [Surface].
func Page(tab *browser.Tab) Surface { return &page{tab: tab} }

type page struct {
	tab      *browser.Tab
	snapshot string
}

func (p *page) Read(ctx context.Context) (*View, error) {
	if err := p.tab.Halted(); err != nil {
		return nil, err
	}
	snapshot, err := p.tab.Read(ctx, browser.ReadOptions{Limit: budget.Max})
	if err != nil {
		return nil, err
	}
	view := p.view(snapshot)
	if snapshot.Cursor != "" {
		view.Controls = nil // in a part of a page, nothing is known to be the only one of its name
	}
	return view, nil
}

func (p *page) Look(ctx context.Context) (*View, error) {
	if err := p.tab.Halted(); err != nil {
		return nil, err
	}
	capture, err := p.tab.Capture(ctx, browser.CaptureOptions{Boxes: true})
	if err != nil {
		return nil, err
	}
	view := p.view(&capture.Snapshot)
	view.Picture = Picture{capture.MIME, capture.Data, image.Pt(capture.Width, capture.Height)}
	for i := range view.Controls {
		view.Controls[i].Box = capture.Boxes[view.Controls[i].Ref]
	}
	return view, nil
}

func (p *page) deciding(ctx context.Context, decide func(context.Context) error) error {
	return p.tab.Deciding(ctx, decide)
}

var (
	controlLine = lazy.Regexp(`^ *([\w-]+)(?: ("(?:[^"\\]|\\.)*"))? ((?:f\d+)?e\d+)\b(.*)`)
	// passing matches what changes as a form is filled in, and says nothing of which control is which.
	passing = lazy.Regexp(` value="(?:[^"\\]|\\.)*"| focused\b`)
)

func (p *page) view(snapshot *browser.Snapshot) *View {
	p.snapshot = snapshot.ID
	view := &View{Place: snapshot.Tab.URL, Text: snapshot.Text, News: (&browser.Snapshot{Events: snapshot.Events}).String()}
	for line := range strings.Lines(snapshot.Text) {
		if strings.HasPrefix(strings.TrimLeft(line, " "), `"`) {
			continue
		}
		if match := controlLine().FindStringSubmatch(line); match != nil {
			control := Control{Role: match[1], Ref: match[3], States: strings.TrimSpace(passing().ReplaceAllString(match[4], ""))}
			_ = json.Unmarshal([]byte(match[2]), &control.Name) // a control may have none
			view.Controls = append(view.Controls, control)
		}
	}
	return view
}

func (p *page) Send(ctx context.Context, input Input) (Receipt, error) {
	var target browser.Target
	if input.Control != nil {
		target = browser.Ref(input.Control.Ref)
	} else if input.Point != nil {
		target = browser.At(float64(input.Point.X), float64(input.Point.Y))
	}
	var steps []browser.Step
	switch input.Kind {
	case InputTap:
		steps = append(steps, browser.Click(target))
	case InputText:
		steps = enter(target, input.Value)
	case InputPress:
		steps = append(steps, browser.Press(browser.Target{}, input.Value))
	case InputScroll:
		steps = append(steps, browser.Step{Op: browser.OpScroll, Target: target, Amount: float64(input.Amount.Y), AmountX: float64(input.Amount.X)})
	case InputBack:
		steps = append(steps, browser.Back())
	case InputWait:
		if wait.Sleep(ctx, time.Second) != nil {
			return Receipt{}, fault.From(context.Cause(ctx))
		}
		return Receipt{}, nil
	}
	receipt, err := p.run(ctx, steps...)
	// A snapshot does not tell a list to choose from from one to type in, and the page refuses the wrong op unsent.
	if c := input.Control; input.Kind == InputText && c != nil && (c.Role == "combobox" || c.Role == "listbox") &&
		!receipt.Dispatched && errors.Is(err, ErrInvalidArgument) {
		return p.run(ctx, browser.Select(target, input.Value))
	}
	return receipt, err
}

func (p *page) run(ctx context.Context, steps ...browser.Step) (Receipt, error) {
	receipt, err := p.tab.Run(ctx, browser.Batch{Snapshot: p.snapshot, Steps: steps, Observe: browser.ObserveSummary})
	return Receipt{receipt.InputDispatched || receipt.Completed > 0, receipt.String()}, err
}

// enter does at a point what a person does, as no field is known there.
func enter(target browser.Target, value string) []browser.Step {
	if target.Ref != "" {
		return []browser.Step{browser.Fill(target, value)}
	}
	var focused browser.Target
	steps := []browser.Step{browser.Click(target), browser.Press(focused, "ControlOrMeta+A"), browser.Press(focused, "Backspace")}
	if value != "" {
		steps = append(steps, browser.Type(focused, value))
	}
	return steps
}
