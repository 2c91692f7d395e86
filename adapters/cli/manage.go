package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reins/reins"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/process"
	"github.com/reins/reins/internal/shortcut"
)

func (a *app) manageCommand() *cobra.Command {
	var noOpen bool
	command := &cobra.Command{
		Use: "manage", Short: "Open the page where you pair the extension, answer requests and revoke grants", Args: cobra.NoArgs,
		Long: `Open the page where you pair the extension, answer requests and revoke grants.
It reaches every reins process with the same state directory, and runs until Ctrl-C.
Whoever has the printed link can approve, so never show it to an agent.`,
		RunE: func(command *cobra.Command, _ []string) error {
			m, err := a.listen(command.Context(), reins.Options{Home: a.home})
			if err != nil {
				return coded(err)
			}
			defer m.Close()
			links, err := m.Links()
			if err != nil {
				return coded(err)
			}
			if err := a.print(fmt.Sprintf("manage: %s\nsetup: %s", links.Manage, links.Setup), links); err != nil {
				return err
			}
			if shortcut.IsTerminal(os.Stdout) {
				command.PrintErrln("Keep these links to yourself. Press Ctrl-C when you are done.")
				if !noOpen {
					_ = process.OpenURL(links.Once) // the links are printed too
				}
			}
			<-command.Context().Done()
			return coded(m.Close())
		},
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the links")
	return command
}

func (a *app) extensionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "extension [DIR]", Short: "Write out the Chrome and Edge extension, and say how to load it",
		Long: "Write out the Chrome and Edge extension, and say how to load it.\nWith no DIR it goes in the state directory.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeFiles,
		RunE: func(_ *cobra.Command, args []string) error {
			home, err := reins.Home(a.home)
			if err != nil {
				return coded(err)
			}
			port, err := a.settings.firstPort()
			if err != nil {
				return err
			}
			dir := cmp.Or(absolute(cmp.Or(args...)), filepath.Join(home, "extension"))
			if err := extension.Write(dir, port); err != nil {
				return coded(err)
			}
			return a.print(fmt.Sprintf(`extension: %s

1. Open chrome://extensions or edge://extensions, and turn on Developer mode.
2. Choose "Load unpacked", and pick the directory above.
3. For uploads and file: pages, turn on "Allow access to file URLs" in the extension's details.
4. To pair it, run: reins manage%s`, dir, a.placeFlags(port)), map[string]string{"extension": dir})
		},
	}
}
