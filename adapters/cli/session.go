package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/shortcut"
)

// address settles the home and the session's name, and says where that session is.
func (a *app) address() (address daemon.Address, err error) {
	a.session = cmp.Or(a.session, os.Getenv("REINS_SESSION"), "default")
	if a.home, err = reins.Home(a.home); err != nil {
		return address, err
	}
	return daemon.At(a.home, a.session)
}

// connect reaches the session, starting it if need be, and checks that it is the one that the flags describe.
func (a *app) connect(ctx context.Context) (*daemon.Conn, error) {
	address, err := a.address()
	if err != nil {
		return nil, err
	}
	if shortcut.Lost() {
		return nil, address.Ended()
	}
	a.settings.normalize()
	conn, err := daemon.Dial(ctx, address)
	if errors.Is(err, daemon.ErrNotRunning) {
		args := []string{"daemon", "--home", a.home, "--session", a.session}
		conn, a.started, err = daemon.Start(ctx, address, args, []byte(encode(a.settings)))
	}
	if err != nil {
		return nil, err
	}
	if err := a.accept(conn.Greeting); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (a *app) accept(running daemon.Greeting) error {
	stop := "reins stop --session " + a.session
	if running.Version != reins.Version() {
		return fault.New(fault.Unavailable, "session %q runs reins %s and this is %s; run %q first",
			a.session, running.Version, reins.Version(), stop)
	}
	names, err := a.settings.conflicts(a.root.PersistentFlags(), running.Settings)
	if len(names) > 0 {
		return invalid("session %q is running with a different %s; run %q first, or name another --session",
			a.session, strings.Join(names, ", "), stop)
	}
	return err
}

// send makes one call in the session and returns what to print.
func (a *app) send(ctx context.Context, request daemon.Request) (string, error) {
	deliver := a.sendBySocket
	if a.visit != nil {
		deliver = a.sendAsGuest
	}
	response, err := deliver(ctx, request)
	if err != nil || response.Code == "" {
		return response.Output, coded(err)
	}
	if response.Code == fault.Unavailable && a.started && strings.HasPrefix(request.Tool, "browser_") {
		// With no browser the session is of no use, and would refuse the corrected flags.
		_, _ = a.stop(ctx)
	}
	return "", failedCall(response)
}

func (a *app) sendBySocket(ctx context.Context, request daemon.Request) (daemon.Response, error) {
	conn, err := a.connect(ctx)
	if err != nil {
		return daemon.Response{}, err
	}
	defer conn.Close()
	return conn.Call(ctx, request, a.terminal())
}

// terminal is the approver for a person who sits at this command, and nil where it runs in a pipe or a script.
func (a *app) terminal() approval.Approver {
	if !shortcut.AtTerminal() {
		return nil
	}
	return approval.Terminal(os.Stdin, os.Stderr)
}

// run makes one call and prints its result.
func (a *app) run(ctx context.Context, request daemon.Request) error {
	request.JSON = a.json
	output, err := a.send(ctx, request)
	if err != nil {
		return err
	}
	return a.println(output)
}

func (a *app) call(command *cobra.Command, tool string, arguments any) error {
	output, err := a.send(command.Context(), daemon.Request{Tool: tool, Arguments: encode(arguments), JSON: a.json})
	if failed, ok := errors.AsType[failedCall](err); ok {
		failed.Output = inCommands(failed.Output)
		return failed
	} else if err != nil {
		return err
	}
	return a.println(inCommands(output))
}

func (a *app) stop(ctx context.Context) (wasRunning bool, err error) {
	address, err := a.address()
	if err != nil {
		return false, err
	}
	conn, err := daemon.Dial(ctx, address)
	if errors.Is(err, daemon.ErrNotRunning) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer conn.Close()
	return true, conn.Stop(ctx)
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "End the session, and the browser that it launched", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			stopped, err := a.stop(command.Context())
			if err != nil {
				return coded(err)
			}
			text := "stopped: " + a.session
			if !stopped {
				text = "not running: " + a.session
			}
			return a.print(text, map[string]any{"session": a.session, "stopped": stopped})
		},
	}
}
