//go:build e2e

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func openTerminal(t *testing.T) (person, program *os.File) {
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { person.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(int(person.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(person.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	program, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	return person, program
}

func TestThePersonAnswersAtTheTerminal(t *testing.T) {
	sh := newShell(t, t.TempDir())
	args := slices.Concat(launchFlags, []string{"open", writeFile(t, sh.dir, "notes.html", "<h1>My notes</h1>")})
	for _, c := range []struct {
		typed string
		exit  int
	}{{"\n", 3}, {"\x04", 3}, {"o\n", 0}} {
		person, program := openTerminal(t)
		var out strings.Builder
		command := exec.Command(binary, args...)
		command.Env, command.Stdin, command.Stdout, command.Stderr = environment(sh.home), program, &out, program
		require.NoError(t, command.Start())
		require.NoError(t, program.Close())
		question, err := bufio.NewReader(person).ReadString('?')
		require.NoError(t, err, question)
		assert.Contains(t, question, "notes.html")
		fmt.Fprint(person, c.typed)
		_ = command.Wait()
		assert.Equal(t, c.exit, command.ProcessState.ExitCode())
		assert.Equal(t, c.exit == 0, strings.Contains(out.String(), "My notes"))
	}
	result := sh.run(args...)
	assert.Equal(t, 3, result.exit)
	assert.Contains(t, result.errors, "approval_pending", "with no terminal")
}
