package daemon

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/retention"
)

func address(t *testing.T, home, name string) Address {
	a, err := At(home, name)
	require.NoError(t, err)
	require.NoError(t, a.prepare())
	return a
}

// serve returns a function that ends the server and waits for it.
func serve(t *testing.T, a Address, handle func(Request) Response) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ready, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		assert.NoError(t, Server{
			Idle: time.Hour, Rest: func() {}, Ready: func() { close(ready) }, Close: func() error { return nil },
			Handle: func(_ context.Context, request Request) Response { return handle(request) },
		}.Serve(ctx, a))
	}()
	select {
	case <-ready:
	case <-done:
	}
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func call(t *testing.T, a Address, arguments string) Response {
	conn, err := Dial(t.Context(), a)
	require.NoError(t, err)
	defer conn.Close()
	response, err := conn.Call(t.Context(), Request{Arguments: arguments}, nil)
	require.NoError(t, err)
	return response
}

func TestACallThatIsTooLongIsRefusedAndTheSessionGoesOn(t *testing.T) {
	a := address(t, t.TempDir(), "a")
	serve(t, a, func(Request) Response { return Response{Output: "ran"} })
	refusal := call(t, a, strings.Repeat("x", maxLine))
	assert.Equal(t, fault.InvalidArgument, refusal.Code)
	assert.Contains(t, refusal.Output, "over 40 MiB")
	assert.Equal(t, Response{Output: "ran"}, call(t, a, "{}"))
}

func TestTheLogOfARunningSessionKeepsItsEnd(t *testing.T) {
	a := address(t, t.TempDir(), "a")
	log, err := os.OpenFile(a.file(".log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	require.NoError(t, err)
	defer log.Close()
	stop := serve(t, a, func(request Request) Response {
		_, _ = log.WriteString(request.Arguments)
		return Response{}
	})
	call(t, a, strings.Repeat("x", 2*retention.LogBytes)+"the end")
	stop()
	_, err = log.WriteString("later")
	require.NoError(t, err)

	now, _ := os.ReadFile(a.file(".log"))
	before, _ := os.ReadFile(a.file(".log.1"))
	assert.Equal(t, "later", string(now))
	assert.Len(t, before, retention.LogBytes)
	assert.True(t, strings.HasSuffix(string(before), "the end"))
}

func TestOnlyTheOldLogsOfEndedSessionsAreRemoved(t *testing.T) {
	home := t.TempDir()
	write := func(name string, days int, extensions ...string) Address {
		a := address(t, home, name)
		for _, extension := range extensions {
			require.NoError(t, os.WriteFile(a.file(extension), []byte("text"), 0o600))
			require.NoError(t, os.Chtimes(a.file(extension), time.Time{}, time.Now().AddDate(0, 0, -days)))
		}
		return a
	}
	ended, recent, foreign := write("ended", 31, ".start", ".log", ".log.1"), write("recent", 15, ".start", ".log"), write("foreign", 31, ".log")
	running := write("running", 31, ".start", ".log")
	unlock, err := running.lock(t.Context(), ".lock")
	require.NoError(t, err)
	defer unlock()

	serve(t, address(t, home, "new"), nil)()
	assert.NoFileExists(t, ended.file(".log"))
	assert.NoFileExists(t, ended.file(".log.1"))
	for _, a := range []Address{recent, foreign, running} {
		assert.FileExists(t, a.file(".log"))
	}
}
