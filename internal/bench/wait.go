package main

import (
	"context"
	"fmt"
	"os/exec"
	"time"
)

// callTimeout bounds every call and wait. A peer's first read of the table takes some 20 s.
const callTimeout = 2 * time.Minute

// poll is for set-up only: its step would show in a timing.
func poll(ctx context.Context, what string, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// awaitExit reaps a process that was asked to end, and kills it if it lingers.
func awaitExit(cmd *exec.Cmd) {
	defer time.AfterFunc(3*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
}
