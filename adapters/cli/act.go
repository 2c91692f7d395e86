package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/reins/reins/browser"
)

// batchFlags are the arguments of browser_act that every step command shares.
type batchFlags struct {
	onTab
	browser.Batch
	Steps any `json:"steps"` // in place of Batch's, so that it can also be the person's own JSON
}

func (b *batchFlags) bind(command *cobra.Command) {
	tabFlag(command, &b.Tab)
	limitFlag(command, &b.Limit)
	choiceFlag(command, &b.Observe, "observe", "what to print afterwards",
		browser.ObserveSnapshot, browser.ObserveDiff, browser.ObserveHandle, browser.ObserveSummary)
	flags := command.Flags()
	flags.StringVar(&b.Snapshot, "snapshot", "", "refuse unless this `id` is the latest snapshot's")
	expect := func() *browser.Expect {
		if b.Expect == nil {
			b.Expect = &browser.Expect{}
		}
		return b.Expect
	}
	flags.Func("expect-text", "fail unless the page then shows this `text`", func(text string) error {
		expect().Text = &text
		return nil
	})
	flags.Func("expect-url", "fail unless the URL then contains this `text`", func(text string) error {
		expect().URL = text
		return nil
	})
}

func (a *app) actCommand() *cobra.Command {
	var batch batchFlags
	command := &cobra.Command{
		Use: "act [JSON]", Short: "Run an array of steps in one call, given in JSON or on standard input",
		Example: `  reins act '[{"op":"fill","ref":"e3","value":"Ann"},{"op":"click","ref":"e5"}]'`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if batch.Steps, err = a.jsonArgument(command, args); err != nil {
				return err
			}
			return a.call(command, "browser_act", batch)
		},
	}
	batch.bind(command)
	return command
}

// targeting is whether a step's command takes a target before its other arguments.
type targeting int

const (
	noTarget targeting = iota
	needsTarget
	mayTarget // it has one if it has more than its least number of arguments
)

const many = math.MaxInt

// stepSpec describes a command that runs one step.
type stepSpec struct {
	use, short  string
	aliases     []string
	target      targeting
	least, most int // arguments after the target
	files       bool
	words       []string // that complete its first argument

	// hasTarget, if set, replaces the rule of mayTarget.
	hasTarget func(args []string) bool
	flags     func(*cobra.Command)
	build     func(target browser.Target, args []string) (browser.Step, error)
}

func (a *app) stepCommand(spec stepSpec) *cobra.Command {
	var batch batchFlags
	var flags targetFlags
	command := &cobra.Command{
		Use: spec.use, Short: spec.short, Aliases: spec.aliases, ValidArgs: spec.words, Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			step, err := spec.parse(&flags, args)
			if err != nil {
				return err
			}
			batch.Steps = []browser.Step{step}
			return a.call(command, "browser_act", batch)
		},
	}
	batch.bind(command)
	if spec.target != noTarget {
		command.Long = spec.short + ".\n\n" + targetHelp
		flags.bind(command)
	}
	if spec.files {
		command.ValidArgsFunction = completeFiles
	} else {
		portable(command)
	}
	if spec.flags != nil {
		spec.flags(command)
	}
	return command
}

func (spec stepSpec) parse(flags *targetFlags, args []string) (browser.Step, error) {
	inArgs := spec.target == needsTarget || spec.target == mayTarget && len(args) > spec.least
	if spec.hasTarget != nil {
		inArgs = spec.hasTarget(args)
	}
	target, rest, err := flags.take(args, inArgs)
	switch {
	case err != nil:
		return browser.Step{}, err
	case len(rest) < spec.least, spec.target == needsTarget && !flags.named() && len(args) == 0:
		return browser.Step{}, errors.New("an argument is missing")
	case len(rest) > spec.most:
		return browser.Step{}, fmt.Errorf("%q is one argument too many (put text with spaces in quotes)", rest[spec.most])
	}
	return spec.build(target, rest)
}
