// Package early takes the shortcut to a running session before most other packages are initialised, which
// is most of what it costs to start the program. Go initialises a package as soon as its imports are ready
// and its path's turn has come, so this one must import little. A test holds the order.
package early

import (
	"os"

	"github.com/reins/reins/internal/shortcut"
)

func init() { //nolint:gochecknoinits // running before the others is its purpose
	if code, done := shortcut.Take(os.Args[1:]); done {
		os.Exit(code)
	}
}
