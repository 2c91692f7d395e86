package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/lazy"
)

const targetHelp = `A TARGET is a ref from a snapshot (e5, f1e2), a CSS selector (with --frame, inside a frame), or x,y in
pixels of the last capture. --role and --name can take its place.`

var (
	refForm   = lazy.Regexp(`^(f\d+)?e\d+$`)
	pointForm = lazy.Regexp(`^(\d+(?:\.\d+)?), *(\d+(?:\.\d+)?)$`)
)

func parseTarget(text string) browser.Target {
	if refForm().MatchString(text) {
		return browser.Ref(text)
	}
	if match := pointForm().FindStringSubmatch(text); match != nil {
		x, errX := strconv.ParseFloat(match[1], 64)
		y, errY := strconv.ParseFloat(match[2], 64)
		if errX == nil && errY == nil {
			return browser.At(x, y)
		}
	}
	return browser.CSS(text)
}

// targetFlags are the ways to name a target that do not fit in one word.
type targetFlags struct{ role, name, frame string }

func (f *targetFlags) bind(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.role, "role", "", "target the one element with this `role` and --name")
	flags.StringVar(&f.name, "name", "", "the element's exact `name`, with --role")
	flags.StringVar(&f.frame, "frame", "", "look for the selector in this `frame`: f1, or a selector for its iframe")
}

func (f *targetFlags) named() bool { return f.role != "" || f.name != "" }

// take returns the target that the flags name, or else, if inArgs, the first argument; and the arguments left.
func (f *targetFlags) take(args []string, inArgs bool) (target browser.Target, rest []string, err error) {
	switch {
	case f.named() && f.role == "":
		return target, nil, invalid("--name goes with --role; give the role as the snapshot shows it")
	case f.named():
		target = browser.Named(f.role, f.name)
	case inArgs && len(args) > 0:
		target, args = parseTarget(args[0]), args[1:]
	}
	return target.In(f.frame), args, nil
}
