//go:build e2e

package main

import (
	"io"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMemoryStaysSmallAfterLargeResults(t *testing.T) {
	site, s := newSite(t), startServer(t, release, nil)
	s.ok(t, "browser_tabs", open(site.URL+"/long"))
	self, err := process.NewProcess(int32(s.Process.Pid))
	require.NoError(t, err)
	var most uint64
	for range 10 {
		require.Greater(t, len(s.ok(t, "browser_read", `{"limit":2000000}`)), 1_900_000)
		memory, err := self.MemoryInfo()
		require.NoError(t, err)
		most = max(most, memory.RSS)
	}
	t.Logf("%.1f MB resident", float64(most)/1e6)
	assert.Less(t, most, uint64(50e6))
}

func BenchmarkStartToFirstReply(b *testing.B) {
	for b.Loop() {
		s := startServer(b, release, nil)
		_, err := io.WriteString(s.in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`+"\n")
		require.NoError(b, err)
		_, err = s.lines.ReadBytes('\n')
		require.NoError(b, err)
		b.StopTimer()
		s.in.Close()
		<-s.exited
		b.StartTimer()
	}
}

// Listing no tabs needs no browser, so these two time the adapters alone.

func BenchmarkCallOverStdio(b *testing.B) {
	s := startServer(b, release, nil)
	s.ok(b, "browser_tabs", `{}`)
	for b.Loop() {
		s.ok(b, "browser_tabs", `{}`)
	}
}

func BenchmarkWarmCommand(b *testing.B) {
	sh := newShell(b, b.TempDir())
	sh.program = release
	sh.ok("tabs")
	for b.Loop() {
		sh.ok("tabs")
	}
}
