package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reins/reins/browser"
)

const defaultScroll = 600 // pixels

type builder = func(browser.Target, []string) (browser.Step, error)

func (a *app) stepCommands() (commands []*cobra.Command) {
	for _, spec := range []stepSpec{
		clickSpec(),
		hoverSpec(),
		{use: "fill TARGET TEXT", short: "Replace a field's value", target: needsTarget, least: 1, most: 1, build: withText(browser.Fill)},
		{use: "type [TARGET] TEXT", short: "Type text key by key", target: mayTarget, least: 1, most: 1, build: withText(browser.Type)},
		{use: "press [TARGET] KEYS", short: "Press a key or chord, such as Enter or Control+A", target: mayTarget, least: 1, most: 1,
			build: withText(browser.Press)},
		{use: "select TARGET OPTION...", short: "Choose options by label or value", target: needsTarget, least: 1, most: many,
			build: func(t browser.Target, args []string) (browser.Step, error) { return browser.Select(t, args...), nil }},
		{use: "check TARGET", short: "Turn on a checkbox, radio button or switch", target: needsTarget, build: checking(true)},
		{use: "uncheck TARGET", short: "Turn off a checkbox or switch", target: needsTarget, build: checking(false)},
		{use: "scroll [TARGET] [up|down|left|right [PIXELS]]", short: "Scroll the page or a panel; with no direction, bring TARGET into view",
			target: mayTarget, most: 2, words: []string{"up", "down", "left", "right"}, hasTarget: scrollHasTarget, build: scroll},
		dragSpec(),
		{use: "upload TARGET FILE...", short: "Give files to a file input or a chooser's button; needs --allow-path",
			target: needsTarget, least: 1, most: many, files: true, build: withFiles(browser.Upload)},
		{use: "drop TARGET FILE...", short: "Drop files on an element; needs --allow-path",
			target: needsTarget, least: 1, most: many, files: true, build: withFiles(browser.Drop)},
		waitSpec(),
		extractSpec(),
		{use: "dialog accept [TEXT] | dismiss", short: "Answer the open dialog", least: 1, most: 2, words: []string{"accept", "dismiss"}, build: dialog},
		{use: "navigate URL", aliases: []string{"goto"}, short: "Load a page in the tab", least: 1, most: 1, files: true,
			build: func(_ browser.Target, args []string) (browser.Step, error) {
				return browser.Navigate(location(args[0])), nil
			}},
		{use: "back", short: "Go back in the tab's history", build: fixed(browser.Back())},
		{use: "forward", short: "Go forward in the tab's history", build: fixed(browser.Forward())},
		{use: "reload", short: "Load the page again", build: fixed(browser.Reload())},
		{use: "eval SCRIPT", short: "Run JavaScript in the page; needs --allow-eval", least: 1, most: 1,
			build: func(_ browser.Target, args []string) (browser.Step, error) { return browser.Eval(args[0]), nil }},
	} {
		commands = append(commands, a.stepCommand(spec))
	}
	return commands
}

func fixed(step browser.Step) builder {
	return func(browser.Target, []string) (browser.Step, error) { return step, nil }
}

func withText(step func(browser.Target, string) browser.Step) builder {
	return func(t browser.Target, args []string) (browser.Step, error) { return step(t, args[0]), nil }
}

func withFiles(step func(browser.Target, ...string) browser.Step) builder {
	return func(t browser.Target, args []string) (browser.Step, error) { return step(t, absolutes(args)...), nil }
}

func checking(checked bool) builder {
	return func(t browser.Target, _ []string) (browser.Step, error) { return browser.Check(t, checked), nil }
}

// aimed completes a step that flags have filled in.
func aimed(step *browser.Step) builder {
	return func(t browser.Target, _ []string) (browser.Step, error) {
		step.Target = t
		return *step, nil
	}
}

func modifiersFlag(command *cobra.Command, step *browser.Step) {
	command.Flags().StringSliceVar(&step.Modifiers, "modifiers", nil, "hold these `keys`: Alt, Control, Meta, Shift")
}

func clickSpec() stepSpec {
	step := &browser.Step{Op: browser.OpClick}
	return stepSpec{use: "click TARGET", short: "Click", target: needsTarget, build: aimed(step), flags: func(command *cobra.Command) {
		choiceFlag(command, &step.Button, "button", "the mouse button", "left", "right", "middle")
		command.Flags().IntVar(&step.Count, "count", 0, "2 for a double click, 3 for a triple")
		modifiersFlag(command, step)
	}}
}

func hoverSpec() stepSpec {
	step := &browser.Step{Op: browser.OpHover}
	return stepSpec{use: "hover TARGET", short: "Move the pointer onto an element", target: needsTarget, build: aimed(step),
		flags: func(command *cobra.Command) { modifiersFlag(command, step) }}
}

func extractSpec() stepSpec {
	step := &browser.Step{Op: browser.OpExtract}
	return stepSpec{use: "extract TARGET", short: "Print fields of every element that matches", target: needsTarget, build: aimed(step),
		flags: func(command *cobra.Command) {
			command.Flags().StringSliceVar(&step.Fields, "fields", nil, "the `fields` to print: text (the default), value, href")
			command.Flags().IntVar(&step.MaxRows, "max-rows", 0, "print at most this many `rows` (default 100)")
		}}
}

func dragSpec() stepSpec {
	var takes duration
	return stepSpec{use: "drag TARGET TO", short: "Drag an element to a ref, a selector or x,y", target: needsTarget, least: 1, most: 1,
		flags: func(command *cobra.Command) { command.Flags().Var(&takes, "duration", "how long the movement takes") },
		build: func(t browser.Target, args []string) (browser.Step, error) {
			step := browser.Drag(t, parseTarget(args[0]))
			step.DurationMS = takes.milliseconds()
			return step, nil
		}}
}

func waitSpec() stepSpec {
	var text, url string
	var hidden bool
	var timeout duration
	return stepSpec{use: "wait [TARGET]", short: "Wait for an element, a text or a URL", target: mayTarget,
		flags: func(command *cobra.Command) {
			flags := command.Flags()
			flags.StringVar(&text, "text", "", "wait for this `text` to show")
			flags.StringVar(&url, "url", "", "wait for the URL to contain this `text`, or match it with *")
			flags.BoolVar(&hidden, "hidden", false, "wait for it to be hidden or gone")
			flags.Var(&timeout, "timeout", "how long to wait (default 5s)")
		},
		build: func(t browser.Target, _ []string) (browser.Step, error) {
			step := browser.Step{Op: browser.OpWait, Target: t, URL: url, TimeoutMS: timeout.milliseconds()}
			if text != "" {
				step.Value = &text
			}
			if hidden {
				step.State = "hidden"
			}
			return step, nil
		}}
}

// direction is a scroll's sign along each axis, or zeros for a word that is none.
func direction(word string) (down, right float64) {
	signs := map[string][2]float64{"down": {1, 0}, "up": {-1, 0}, "right": {0, 1}, "left": {0, -1}}[word]
	return signs[0], signs[1]
}

func scrollHasTarget(args []string) bool {
	if len(args) == 0 {
		return false
	}
	down, right := direction(args[0])
	_, err := strconv.ParseFloat(args[0], 64)
	return down == 0 && right == 0 && err != nil
}

func scroll(t browser.Target, args []string) (browser.Step, error) {
	step := browser.Scroll(t, 0)
	if len(args) == 0 {
		if t == (browser.Target{}) {
			step.Amount = defaultScroll
		}
		return step, nil
	}
	down, right := direction(args[0])
	if down == 0 && right == 0 {
		return step, fmt.Errorf("%q is not a direction", args[0])
	}
	pixels := float64(defaultScroll)
	if len(args) > 1 {
		var err error
		if pixels, err = strconv.ParseFloat(args[1], 64); err != nil || !(pixels > 0) || math.IsInf(pixels, 0) {
			return step, fmt.Errorf("%q is not a number of pixels", args[1])
		}
	}
	step.Amount, step.AmountX = down*pixels, right*pixels
	return step, nil
}

func dialog(_ browser.Target, args []string) (browser.Step, error) {
	switch {
	case args[0] == "accept" && len(args) == 2:
		return browser.AnswerDialog(args[1]), nil
	case args[0] == "accept":
		return browser.AcceptDialog(), nil
	case args[0] == "dismiss" && len(args) == 1:
		return browser.DismissDialog(), nil
	}
	return browser.Step{}, errors.New("say accept, with a prompt's text if any, or dismiss")
}
