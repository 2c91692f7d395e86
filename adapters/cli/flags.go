package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// completeFiles leaves a command's arguments to the shell's own completion.
func completeFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

// choiceFlag adds a flag whose values complete. The library checks them.
func choiceFlag[T ~string](command *cobra.Command, into *T, name, usage string, choices ...T) {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	command.Flags().Func(name, usage+", by `name`: "+strings.Join(words, ", "), func(value string) error {
		*into = T(value)
		return nil
	})
	_ = command.Flags().SetAnnotation(name, choicesMark, words)
}

const choicesMark = "choices"

// completeChoices is not for a guest, since cobra keeps what is registered for as long as the process lives.
func completeChoices(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if words := flag.Annotations[choicesMark]; words != nil {
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, child := range command.Commands() {
		completeChoices(child)
	}
}

func tabFlag(command *cobra.Command, into *string) {
	command.Flags().StringVarP(into, "tab", "t", "", "the tab's `id`, where several are open")
}

func limitFlag(command *cobra.Command, into *int) {
	command.Flags().IntVar(into, "limit", 0, "print at most this many `characters` (default 8000)")
}

// duration is a flag in milliseconds, as the tools take them, or with a unit.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	if _, err := strconv.Atoi(text); err == nil {
		text += "ms"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value < time.Millisecond {
		return errors.New("give milliseconds, or a time such as 30s")
	}
	*d = duration(value)
	return nil
}

func (d *duration) milliseconds() int { return int(time.Duration(*d).Milliseconds()) }
