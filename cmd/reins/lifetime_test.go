//go:build e2e

package main

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNothingOutlivesTheClient(t *testing.T) {
	signal := func(which os.Signal) func(*server) error {
		return func(s *server) error { return s.Process.Signal(which) }
	}
	for name, c := range map[string]struct {
		end  func(*server) error
		exit int
	}{
		"stdin closes":       {end: func(s *server) error { return s.in.Close() }},
		"only stdout closes": {end: func(s *server) error { return s.out.Close() }},
		"SIGTERM":            {end: signal(syscall.SIGTERM)},
		"SIGINT":             {end: signal(os.Interrupt)},
		"kill -9":            {end: signal(os.Kill), exit: -1},
	} {
		t.Run(name, func(t *testing.T) {
			site, s := newSite(t), startServer(t, binary, nil)
			s.ok(t, "browser_tabs", open(site.URL))
			s.send(t, 1, "browser_act", `{"steps":[{"op":"click","selector":"#mark"},{"op":"wait","value":"never","timeout":50000}]}`)
			site.await(t, "mark")
			processes := family(t, s.Process.Pid)
			require.Greater(t, len(processes), 2)

			require.NoError(t, c.end(s))
			requireGone(t, processes)
			<-s.exited
			assert.Equal(t, c.exit, s.ProcessState.ExitCode())
		})
	}
}

func TestAClientThatStopsReadingCannotKeepTheServer(t *testing.T) {
	site, s := newSite(t), startServer(t, binary, nil)
	s.ok(t, "browser_tabs", open(site.URL+"/long"))
	processes := family(t, s.Process.Pid)
	s.send(t, 1, "browser_read", `{"limit":2000000}`)
	_, err := s.lines.Peek(1)
	require.NoError(t, err)

	require.NoError(t, s.in.Close())
	requireGone(t, processes)
}
