package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/annotate"
)

func (a *app) annotateCommand() *cobra.Command {
	var tab string
	var wait duration
	command := &cobra.Command{
		Use: "annotate [start|collect|stop]", Short: "Let the person comment on elements of the page, and collect the comments",
		Example: "  reins annotate start\n  reins annotate collect --timeout 2m",
		Args:    cobra.MaximumNArgs(1), ValidArgs: []string{"start", "collect", "stop"},
		RunE: func(command *cobra.Command, args []string) error {
			return a.call(command, "browser_annotate", map[string]any{"action": cmp.Or(args...), "tab": tab, "timeout": wait.milliseconds()})
		},
	}
	tabFlag(command, &tab)
	command.Flags().Var(&wait, "timeout", "how long collect waits for the first comment")
	return command
}

// saveImages writes the annotations' pictures in dir, and returns a line for each. It does not fail,
// since the comments cannot be collected again.
func saveImages(collected *annotate.Collected, dir string) string {
	var lines strings.Builder
	for i, annotation := range collected.Annotations {
		if len(annotation.Image) == 0 {
			continue
		}
		path, err := writeNew(dir, "annotation-*."+strings.TrimPrefix(annotation.MIME, "image/"), annotation.Image)
		if err != nil {
			path = "not saved: " + err.Error()
		}
		fmt.Fprintf(&lines, "\nimage of annotation %d: %s", i+1, path)
	}
	return lines.String()
}
