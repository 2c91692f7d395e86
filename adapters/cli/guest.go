package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/internal/shortcut"
)

// portableMark is the annotation of a command that makes one call, and needs neither its directory nor its environment.
const portableMark = "portable"

var errNotPortable = errors.New("the command needs its own process")

// portable lets a session's process run a command as a guest.
func portable(command *cobra.Command) *cobra.Command {
	command.Annotations = map[string]string{portableMark: "yes"}
	return command
}

// host is a session's process, as it runs the command lines that come by the shortcut.
type host struct {
	home, session, program string
	greeting               daemon.Greeting
	handle                 func(context.Context, daemon.Request) daemon.Response
	spare                  atomic.Pointer[app] // built between commands
}

// visit is one command line in a host.
type visit struct {
	*host
	line   shortcut.Line
	called bool
}

// rest gets ready for the next line.
func (h *host) rest() {
	if h.spare.Load() == nil {
		h.spare.Store(newApp())
	}
}

// run returns nil for a line that comes to no call, whatever the reason: its own process then does it over.
func (h *host) run(ctx context.Context, line shortcut.Line) *shortcut.Outcome {
	guest := h.spare.Swap(nil)
	if guest == nil {
		guest = newApp()
	}
	command, _, err := guest.root.Find(line.Args)
	if err != nil || command.Annotations[portableMark] == "" || line.Program != h.program || h.program == "" {
		return nil
	}
	var out, complaints strings.Builder
	guest.visit = &visit{host: h, line: line}
	guest.root.SetArgs(line.Args)
	guest.root.SetOut(&out)
	guest.root.SetErr(&complaints)
	command, err = guest.root.ExecuteContextC(ctx)
	if !guest.visit.called {
		return nil
	}
	// Only the command's own process knows whether it was interrupted.
	code := guest.exit(context.WithoutCancel(ctx), command, err)
	return &shortcut.Outcome{Code: code, Out: out.String(), Err: complaints.String()}
}

// sendAsGuest makes the call if the flags describe this very session. A relative path among them never does.
func (a *app) sendAsGuest(ctx context.Context, request daemon.Request) (daemon.Response, error) {
	v := a.visit
	a.settings.order()
	if cmp.Or(a.home, v.line.Home) != v.home || cmp.Or(a.session, v.line.Session) != v.session || a.accept(v.greeting) != nil {
		return daemon.Response{}, errNotPortable
	}
	v.called = true
	return v.handle(ctx, request), nil
}
