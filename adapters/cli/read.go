package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/reins/reins/browser"
)

type onTab struct {
	Tab string `json:"tab,omitempty"`
}

func (a *app) readCommand() *cobra.Command {
	var in struct {
		onTab
		browser.ReadOptions
	}
	command := &cobra.Command{
		Use: "read [SELECTOR]", Aliases: []string{"snapshot"}, Short: "Print a snapshot of the page, or of a part",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if in.Selector != "" && len(args) > 0 {
				return invalid("the selector is named twice; give it as the argument or with --selector")
			}
			in.Selector = cmp.Or(in.Selector, cmp.Or(args...))
			return a.call(command, "browser_read", in)
		},
	}
	tabFlag(command, &in.Tab)
	limitFlag(command, &in.Limit)
	choiceFlag(command, &in.Scope, "scope", "the part to read", browser.ScopePage, browser.ScopeViewport, browser.ScopeMain)
	choiceFlag(command, &in.Mode, "mode", "what to show", browser.ModeTree, browser.ModeInteractive, browser.ModeText)
	flags := command.Flags()
	flags.StringVar(&in.Selector, "selector", "", "read only what this `CSS` selector matches")
	flags.StringVarP(&in.Query, "query", "q", "", "show only the lines with this `text`")
	flags.IntVar(&in.Depth, "depth", 0, "show only this many `levels`")
	flags.StringVar(&in.Cursor, "cursor", "", "go on from an earlier result's `cursor`")
	return command
}

func (a *app) inspectCommand() *cobra.Command {
	var in struct {
		onTab
		browser.InspectOptions
	}
	command := &cobra.Command{
		Use: "inspect console|network|downloads", Short: "Print a tab's console messages, requests or downloads",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{string(browser.LogConsole), string(browser.LogNetwork), string(browser.LogDownloads)},
		RunE: func(command *cobra.Command, args []string) error {
			in.Kind = browser.LogKind(args[0])
			return a.call(command, "browser_inspect", in)
		},
	}
	tabFlag(command, &in.Tab)
	command.Flags().StringVarP(&in.Query, "query", "q", "", "show only the entries with this `text`")
	command.Flags().StringVar(&in.Cursor, "cursor", "", "go on from an earlier result's `cursor`")
	return command
}
