package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/desktop"
)

// arguments are a tool's, as flags and words fill them in.
type arguments map[string]any

// optional adds a flag that sets an argument only if it is given. The tool checks and converts the value.
func (in arguments) optional(command *cobra.Command, name, usage string) {
	set := func(value string) error {
		in[name] = value
		return nil
	}
	if strings.Contains(usage, "`") {
		command.Flags().Func(name, usage, set)
	} else {
		command.Flags().BoolFunc(name, usage, set)
	}
}

// toolCommand makes a command whose words are these arguments of a tool, of which the first least are needed.
func (a *app) toolCommand(use, short, tool string, in arguments, least int, words ...string) *cobra.Command {
	return portable(&cobra.Command{
		Use: use, Short: short, Args: cobra.RangeArgs(least, len(words)), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			for i, word := range args {
				in[words[i]] = word
			}
			return a.call(command, tool, in)
		},
	})
}

func (a *app) appCommand() *cobra.Command {
	parent := &cobra.Command{
		Use: "app", Short: "Read and drive desktop apps",
		Long: "Read and drive desktop apps.\n\nAPP is a reference from \"reins app list\", the name of an executable with one window, or screen.\n" +
			"A TARGET is a ref from a snapshot, or x,y in pixels of its screenshot.",
		Example: "  reins app read mousepad\n  reins app type mousepad e4 Hello --observe snapshot",
		Args:    cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	list, read, record := arguments{}, arguments{}, arguments{"action": "record"}
	listCommand := a.toolCommand("list [QUERY]", "List open windows or installed apps", "app_list", list, 0, "query")
	list.optional(listCommand, "installed", "list installed apps")
	readCommand := a.toolCommand("read APP [QUERY]", "Print a snapshot of a window", "app_desktop", read, 1, "app", "query")
	for name, usage := range map[string]string{
		"screenshot": "save a picture too", "tree": "read the controls (default true)", "refresh": "do without the cache",
		"foreground": "raise the window (default: on the first read)", "cursor": "go on from an earlier result's `cursor`",
		"limit": "print at most this many `characters`",
	} {
		read.optional(readCommand, name, usage)
	}
	recordCommand := a.toolCommand("record APP [MILLISECONDS]", "Record a window to a video file", "app_manage", record, 1, "app", "durationMs")
	parent.AddCommand(listCommand, readCommand, recordCommand,
		a.toolCommand("capabilities APP", "Say what works in the background", "app_desktop", arguments{"action": "capabilities"}, 1, "app"),
		a.toolCommand("launch NAME", "Start an installed app", "app_manage", arguments{"action": "launch"}, 1, "app"),
		a.toolCommand("focus APP", "Restore and raise a window", "app_manage", arguments{"action": "focus"}, 1, "app"),
		a.toolCommand("close APP", "Ask a window to close", "app_manage", arguments{"action": "close"}, 1, "app"),
	)
	parent.AddCommand(a.appStepCommands()...)
	parent.AddCommand(a.connectorCommands()...)
	return parent
}

func (a *app) appStepCommands() []*cobra.Command {
	batch := func(use, short string, least, most int, steps func(*cobra.Command, []string) (any, error)) *cobra.Command {
		in := arguments{}
		command := &cobra.Command{
			Use: use, Short: short, Args: cobra.RangeArgs(least, most), ValidArgsFunction: cobra.NoFileCompletions,
			RunE: func(command *cobra.Command, args []string) (err error) {
				if in["steps"], err = steps(command, args[1:]); err != nil {
					return err
				}
				in["app"] = args[0]
				return a.call(command, "app_mouse", in)
			},
		}
		in.optional(command, "foreground", "use the real mouse and keyboard")
		in.optional(command, "observe", "print this afterwards, by `name`: snapshot, screenshot")
		return portable(command)
	}
	// The last word is the value, where the op takes one, and the word before it the target.
	step := func(use, short string, op desktop.Op, least, most int) *cobra.Command {
		return batch(use, short, least, most, func(_ *cobra.Command, args []string) (any, error) {
			step := desktop.Step{Op: op}
			if op != desktop.OpClick {
				step.Value, args = &args[len(args)-1], args[:len(args)-1]
			}
			named := parseTarget(cmp.Or(args...))
			step.Target = desktop.Target{Ref: cmp.Or(named.Ref, named.Selector), X: named.X, Y: named.Y}
			return step, nil
		})
	}
	return []*cobra.Command{
		step("click APP TARGET", "Click", desktop.OpClick, 2, 2),
		step("type APP [TARGET] TEXT", "Enter text at the caret", desktop.OpType, 2, 3),
		step("fill APP TARGET TEXT", "Replace a control's value", desktop.OpFill, 3, 3),
		step("press APP [TARGET] KEYS", "Press a key or chord", desktop.OpPress, 2, 3),
		batch("act APP [JSON]", "Run an array of steps, given in JSON or on standard input", 1, 2,
			func(command *cobra.Command, args []string) (any, error) { return a.jsonArgument(command, args) }),
	}
}

func (a *app) profileCommand() *cobra.Command {
	in := arguments{}
	command := a.toolCommand("system", "Describe this machine", "system_profile", in, 0)
	in.optional(command, "diagnose", "also try each part, as doctor does")
	return command
}
