//go:build e2e

package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shell runs commands in a directory and with a home of their own.
type shell struct {
	t                  testing.TB
	program, home, dir string
}

type outcome struct {
	out, errors string
	exit        int
}

func newShell(t testing.TB, home string) *shell {
	sh := &shell{t: t, program: binary, home: home, dir: t.TempDir()}
	t.Cleanup(func() {
		for _, session := range []string{"default", "other"} {
			sh.ok("stop", "--session", session)
		}
		assert.Eventually(t, func() bool { return len(sh.daemons()) == 0 }, patience, tick)
	})
	return sh
}

// start returns a running command, and the function that waits for it.
func (sh *shell) start(input string, args ...string) (*exec.Cmd, func() outcome) {
	var out, errors strings.Builder
	command := exec.Command(sh.program, args...)
	command.Dir, command.Env = sh.dir, environment(sh.home)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &errors
	require.NoError(sh.t, command.Start())
	return command, func() outcome {
		_ = command.Wait()
		return outcome{out.String(), errors.String(), command.ProcessState.ExitCode()}
	}
}

func (sh *shell) run(args ...string) outcome {
	_, wait := sh.start("", args...)
	return wait()
}

func (sh *shell) ok(args ...string) string {
	sh.t.Helper()
	result := sh.run(args...)
	require.Zero(sh.t, result.exit, "%q: %s%s", args, result.errors, result.out)
	return result.out
}

// launch is ok with the flags that start the test browser.
func (sh *shell) launch(args ...string) string {
	sh.t.Helper()
	return sh.ok(slices.Concat(launchFlags, args)...)
}

// daemons are the background processes that this shell's commands started.
func (sh *shell) daemons() (found []*process.Process) {
	all, err := process.Processes()
	require.NoError(sh.t, err)
	for _, p := range all {
		if args, _ := p.CmdlineSlice(); len(args) > 3 && args[0] == sh.program && args[1] == "daemon" && args[3] == sh.home {
			found = append(found, p)
		}
	}
	return found
}
