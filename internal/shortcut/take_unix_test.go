//go:build unix

package shortcut

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALineGoesOnlyToASessionThatItPlainlyNames(t *testing.T) {
	for args, want := range map[string]string{
		"click e1":                           "/home/run/default.sock",
		"click e1 -s work --home=/other":     "/other/run/work.sock",
		"--json --session work click e1":     "/home/run/work.sock",
		"fill e1 -- --home=/other":           "/home/run/default.sock",
		"click --role a --name --home=/text": "",
		"click e1 --home other":              "",
		"click e1 --home":                    "",
		"click e1 --session ../work":         "",
	} {
		assert.Equal(t, want, Line{Home: "/home", Session: "default", Args: strings.Fields(args)}.socket(), args)
	}
}
