package cli

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/annotate"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/shortcut"
)

func (a *app) daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "daemon", Short: "Be a session's background process", Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			announced := false
			err := a.serveSession(command.Context(), command.InOrStdin(), func() {
				announced = true
				daemon.Announce(command.OutOrStdout(), nil)
			})
			if !announced {
				daemon.Announce(command.OutOrStdout(), err)
			}
			return coded(err)
		},
	}
}

func (a *app) serveSession(ctx context.Context, in io.Reader, ready func()) error {
	address, err := a.address()
	if err != nil {
		return err
	}
	if err := json.NewDecoder(in).Decode(&a.settings); err != nil {
		return err
	}
	r, tools, err := a.compose(ctx, "shell")
	if err != nil {
		return err
	}
	defer r.Close()
	session, err := r.Session(a.session)
	if err != nil {
		return err
	}
	set := toolset.New(session, tools)
	h := &host{
		home: a.home, session: a.session, program: shortcut.Program(),
		greeting: daemon.Greeting{Version: reins.Version(), Settings: json.RawMessage(encode(a.settings))},
		handle: func(ctx context.Context, request daemon.Request) daemon.Response {
			return respond(request, set.Call(ctx, request.Tool, json.RawMessage(request.Arguments)), session.Files())
		},
	}
	return daemon.Server{
		Greeting: h.greeting, Idle: time.Duration(a.settings.Idle), Ready: ready, Close: r.Close, Handle: h.handle, Run: h.run, Rest: h.rest,
	}.Serve(ctx, address)
}

// respond writes a result for a terminal, where a picture can only be a file.
func respond(request daemon.Request, result toolset.Result, files string) daemon.Response {
	if capture, ok := result.Value.(*browser.Capture); ok {
		if err := save(capture, request.File, files); err != nil {
			result = toolset.Result{Text: "error: " + err.Error(), Err: err}
		} else {
			result.Text = capture.String()
		}
	}
	if collected, ok := result.Value.(*annotate.Collected); ok && !request.JSON {
		result.Text += saveImages(collected, files)
	} else if _, saved := result.Value.(*browser.Capture); !saved && !request.JSON {
		result.Text = saveAll(result, files)
	}
	response := daemon.Response{Output: result.Text}
	if result.Err != nil {
		response.Code = result.Err.Code
	}
	if request.JSON && result.Value != nil {
		response.Output = encode(result.Value)
	} else if request.JSON {
		response.Output = encodeError(result.Err)
	}
	return response
}
