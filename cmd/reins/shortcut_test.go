//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	initLine   = regexp.MustCompile(`(?m)^init \S+ @.*\n`)
	snapshotID = regexp.MustCompile(`snapshot"?: ?"?[a-z]{6}\b`)
)

// traced runs a command, and says whether it ended before the program's libraries were initialised.
func (sh *shell) traced(input string, args ...string) (result outcome, short bool) {
	_, wait := sh.start(input, args...)
	result = wait()
	require.Contains(sh.t, result.errors, "init runtime @")
	short = !strings.Contains(result.errors, "init github.com/") && !strings.Contains(result.errors, "init net")
	result.errors = snapshotID.ReplaceAllString(initLine.ReplaceAllString(result.errors, ""), "")
	result.out = snapshotID.ReplaceAllString(result.out, "")
	return result, short
}

func TestTheShortcutChangesNothingButTheTime(t *testing.T) {
	home, err := os.MkdirTemp("", "") //nolint:usetesting // under a home as long as the test's, the shortcut cannot reach the socket
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	site, sh := newSite(t), newShell(t, home)
	content, err := os.ReadFile(release)
	require.NoError(t, err)
	sh.program = filepath.Join(t.TempDir(), "reins")
	require.NoError(t, os.WriteFile(sh.program, content, 0o700))
	sh.launch("--allow-path", ".", "open", site.URL)
	sh.ok("click", "#mark")
	t.Setenv("GODEBUG", "inittrace=1")

	cases := []struct {
		input string
		args  []string
		short bool
		exit  int
	}{
		{"", []string{"click", "#mark"}, true, 0},
		{"", []string{"read", "--json", "--session", "default", "--home", home, "--allow-path", sh.dir}, true, 0},
		{"", []string{"click", "#nothing"}, true, 1},
		{"", []string{"click", "#nothing", "--json"}, true, 1},
		{"", []string{"call", "browser_read", `{"limit":1}`}, true, 2},
		{`{"query":"Desk"}`, []string{"call", "browser_read"}, false, 0},
		{"", []string{"read", "--allow-path", "."}, false, 0},
		{"", []string{"read", "--allow-eval"}, false, 2},
		{"", []string{"tabs", "-sother"}, false, 0},
		{"", []string{"click"}, false, 2},
		{"", []string{"click", "--help"}, false, 0},
	}
	var results []outcome
	for _, c := range cases {
		result, short := sh.traced(c.input, c.args...)
		assert.Equal(t, c.short, short, c.args)
		assert.Equal(t, c.exit, result.exit, c.args)
		results = append(results, result)
	}

	// The session does not stand in for a program that has been replaced.
	require.NoError(t, os.Chtimes(sh.program, time.Time{}, time.Now().Add(time.Hour)))
	for i, c := range cases {
		result, short := sh.traced(c.input, c.args...)
		assert.False(t, short, c.args)
		assert.Equal(t, results[i], result, c.args)
	}
	assert.Equal(t, 3, strings.Count(strings.Join(site.take(), " "), "mark"), "each click ran once")
}
