package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/fault"
)

func (a *app) openCommand() *cobra.Command {
	var tab string
	var fresh bool
	command := &cobra.Command{
		Use:   "open URL",
		Short: "Load a page and print its snapshot",
		Long:  "Load a page or a local file, and print its snapshot.\nThe session's tab is reused if it has exactly one; otherwise a new one opens.",
		Args:  cobra.ExactArgs(1), ValidArgsFunction: completeFiles,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if tab == "" && !fresh {
				if tab, err = a.onlyTab(command.Context()); err != nil {
					return err
				}
			}
			return a.call(command, "browser_tabs", map[string]string{"action": "open", "url": location(args[0]), "tab": tab})
		},
	}
	tabFlag(command, &tab)
	command.Flags().BoolVar(&fresh, "new", false, "open a new tab")
	command.MarkFlagsMutuallyExclusive("tab", "new")
	return command
}

// onlyTab is the id of the session's tab, or empty unless it has exactly one.
func (a *app) onlyTab(ctx context.Context) (string, error) {
	output, err := a.send(ctx, daemon.Request{Tool: "browser_tabs", JSON: true})
	if failed, ok := errors.AsType[failedCall](err); ok {
		var wire struct{ Error *fault.Error }
		if json.Unmarshal([]byte(failed.Output), &wire) == nil && wire.Error != nil {
			err = wire.Error // to be printed in the form that the person asked for
		}
	}
	if err != nil {
		return "", err
	}
	var tabs browser.TabList
	if err := json.Unmarshal([]byte(output), &tabs); err != nil || len(tabs) != 1 {
		return "", coded(err)
	}
	return tabs[0].ID, nil
}

// location turns the path of a local file into its URL, and leaves anything else as it is.
func location(text string) string {
	if info, err := os.Stat(text); err != nil || !info.Mode().IsRegular() {
		return text
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(absolute(text)), "/")
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func (a *app) tabsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "tabs", Short: "List the session's tabs", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.call(command, "browser_tabs", nil) },
	}
}

func (a *app) requestCommand() *cobra.Command {
	return &cobra.Command{
		Use: "request [HINT]", Short: "Ask the person for one of their tabs", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.call(command, "browser_tabs", map[string]string{"action": "request", "hint": cmp.Or(args...)})
		},
	}
}

func (a *app) closeCommand() *cobra.Command {
	var tab string
	command := &cobra.Command{
		Use: "close [TAB]", Short: "Close a tab", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if tab != "" && len(args) > 0 {
				return invalid("the tab is named twice; give it as the argument or with --tab")
			}
			return a.call(command, "browser_tabs", map[string]string{"action": "close", "tab": cmp.Or(tab, cmp.Or(args...))})
		},
	}
	tabFlag(command, &tab)
	return command
}
