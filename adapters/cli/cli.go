// Package cli is the reins command: the tool catalogue as an MCP server, and as commands for a shell.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/reins/reins"
)

// app is one run of the command.
type app struct {
	root     *cobra.Command
	home     string
	session  string
	json     bool
	settings settings

	started bool   // this run started the session's process
	visit   *visit // set if this run is within that process
}

// Main runs the process's command line and returns its exit code. The program must be one that calls
// Main whatever its arguments, since a session's background process is the same executable.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := newApp()
	completeChoices(a.root)
	command, err := a.root.ExecuteContextC(ctx)
	return a.exit(ctx, command, err)
}

func newApp() *app {
	a := &app{root: &cobra.Command{
		Use:   "reins",
		Short: "Let an AI agent read and drive a browser and desktop apps",
		Long: `Let an AI agent read and drive a browser and desktop apps.

"reins mcp" serves the tools to an MCP client. The other commands call them from a shell, on a browser
that a background process keeps open between commands.

` + targetHelp + "\n\n" + exitHelp,
		Example: `  reins open example.com
  reins fill e3 ann@example.com
  reins click --role button --name "Sign up"
  reins stop`,
		Version:       reins.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}}
	flags := a.root.PersistentFlags()
	flags.StringVar(&a.home, "home", "", "keep state in this `directory` (default $REINS_HOME, else in the user's config directory)")
	flags.StringVarP(&a.session, "session", "s", "", "the session's `name` (default $REINS_SESSION, else \"default\")")
	flags.BoolVar(&a.json, "json", false, "print the typed result as JSON")
	a.settings.bind(flags)
	_ = a.root.MarkPersistentFlagDirname("home")
	_ = a.root.MarkPersistentFlagDirname("profile")

	a.group("Set-up", a.setupCommand(), a.doctorCommand(), a.skillCommand())
	a.group("Tabs and pages", a.openCommand(), portable(a.readCommand()), a.captureCommand(), portable(a.inspectCommand()),
		portable(a.tabsCommand()), a.requestCommand(), portable(a.closeCommand()), a.annotateCommand())
	a.group("Steps", append(a.stepCommands(), portable(a.actCommand()))...)
	a.group("Desktop", a.appCommand(), a.profileCommand(), a.installCommand())
	a.group("Your browser and your approvals", a.manageCommand(), a.extensionCommand())
	a.group("Tools and sessions", a.mcpCommand(), a.dshCommand(), portable(a.callCommand()), a.toolsCommand(), a.stopCommand(), a.versionCommand())
	a.root.AddCommand(a.daemonCommand())
	return a
}

func (a *app) group(title string, commands ...*cobra.Command) {
	a.root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		if command.ValidArgsFunction == nil && command.ValidArgs == nil {
			command.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	a.root.AddCommand(commands...)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print("reins "+reins.Version(), map[string]string{"version": reins.Version()})
		},
	}
}
