package cli

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/adapters/toolset"
)

func (a *app) callCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call TOOL [JSON]",
		Short:   "Call any tool, with its arguments in JSON or on standard input",
		Example: `  reins call browser_read '{"mode":"text"}'` + "\n  reins call browser_act < batch.json",
		Args:    cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if tools, _ := toolset.Catalogue(); len(args) == 0 {
				for _, tool := range tools {
					names = append(names, tool.Name)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			arguments, err := a.jsonArgument(command, args[1:])
			if err != nil {
				return err
			}
			return a.run(command.Context(), daemon.Request{Tool: args[0], Arguments: arguments})
		},
	}
}

// jsonArgument is the one argument; for "-" standard input; and for none, whatever is piped in.
func (a *app) jsonArgument(command *cobra.Command, args []string) (string, error) {
	if len(args) > 0 && args[0] != "-" {
		return args[0], nil
	}
	if a.visit != nil {
		return "", errNotPortable
	}
	if info, err := os.Stdin.Stat(); len(args) == 0 && (err != nil || info.Mode()&os.ModeCharDevice != 0) {
		return "", nil
	}
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(os.Stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimPrefix(string(text), "\uFEFF"), coded(err) // PowerShell writes a byte order mark
	case <-command.Context().Done():
		return "", coded(command.Context().Err())
	}
}

func (a *app) toolsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "tools", Short: "Describe the tools; with --json, their schemas too", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			tools, err := a.settings.catalogue()
			if err != nil {
				return err
			}
			var parts []string
			for _, tool := range tools {
				parts = append(parts, tool.Name+"\n  "+strings.ReplaceAll(tool.Description, "\n", "\n  "))
			}
			return a.print(strings.Join(parts, "\n\n"), tools)
		},
	}
}
