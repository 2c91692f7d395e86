package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/shortcut"
)

const exitHelp = `Exit codes: 0 done, 1 failed in the page, 2 bad arguments, 3 not granted, 4 timed out,
5 no browser or session, 130 interrupted.`

// failedCall is a tool's failure, as the session's process has written it.
type failedCall daemon.Response

func (f failedCall) Error() string { return f.Output }

func (a *app) print(text string, value any) error {
	if a.json {
		text = encode(value)
	}
	return a.println(text)
}

func (a *app) println(text string) error {
	if _, err := fmt.Fprintln(a.root.OutOrStdout(), text); err != nil {
		return fault.From(err)
	}
	return nil
}

// exit reports a failure: as text on standard error, or as JSON on standard output.
func (a *app) exit(ctx context.Context, command *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	var failed failedCall
	if !errors.As(err, &failed) {
		var cause *fault.Error
		if !errors.As(err, &cause) {
			// Our own errors all have codes, so this one is from parsing the command line.
			cause = fault.New(fault.InvalidArgument, "%s; usage: %s", strings.Join(strings.Fields(err.Error()), " "), usage(command))
			a.json = a.json || asksForJSON(os.Args[1:])
		}
		failed = failedCall{Code: cause.Code, Output: "error: " + cause.Error()}
		if a.json {
			failed.Output = encodeError(cause)
		}
	}
	out := a.root.ErrOrStderr()
	if a.json {
		out = a.root.OutOrStdout()
	}
	_, _ = fmt.Fprintln(out, failed.Output)
	if ctx.Err() != nil {
		return shortcut.Interrupted
	}
	return exitCode(failed.Code)
}

// asksForJSON finds the flag in a command line whose parsing may have stopped before it.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}

func usage(command *cobra.Command) string {
	if !command.HasParent() {
		return "reins COMMAND (see reins --help)"
	}
	return fmt.Sprintf("%s (see %s --help)", strings.TrimSuffix(command.UseLine(), " [flags]"), command.CommandPath())
}

func exitCode(code fault.Code) int {
	return cmp.Or(map[fault.Code]int{
		fault.InvalidArgument: 2,
		fault.NotGranted:      3,
		fault.ApprovalPending: 3,
		fault.Denied:          3,
		fault.Timeout:         4,
		fault.Unavailable:     5,
	}[code], 1)
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return encodeError(fault.From(err))
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func encodeError(err *fault.Error) string { return encode(map[string]*fault.Error{"error": err}) }

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}

// coded gives an error a code, and leaves nil as it is.
func coded(err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err)
}
