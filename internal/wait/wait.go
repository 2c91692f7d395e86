// Package wait has the waits that a context can end. Each but [Poll] then returns the context's Err.
package wait

import (
	"context"
	"time"
)

// Sleep waits for a length of time.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Poll looks until it is done, fails or patience runs out, with gaps that double from first to longest.
// It looks at least once, and once more at the end. If ctx ends in a gap, it returns the cause.
func Poll(ctx context.Context, patience, first, longest time.Duration, look func() (done bool, err error)) (done bool, err error) {
	end := time.Now().Add(patience)
	for gap := first; ; gap = min(2*gap, longest) {
		if done, err = look(); done || err != nil || !time.Now().Before(end) {
			return done, err
		}
		if Sleep(ctx, min(gap, time.Until(end))) != nil {
			return false, context.Cause(ctx)
		}
	}
}

// Turn is a lock that serves its waiters in order and lets them give up.
type Turn chan struct{}

// NewTurn returns a turn that nobody has.
func NewTurn() Turn { return make(Turn, 1) }

// Take waits for the turn. If there is no error, [Turn.Leave] must follow.
func (t Turn) Take(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Try takes the turn only if it is free.
func (t Turn) Try() bool {
	select {
	case t <- struct{}{}:
		return true
	default:
		return false
	}
}

// Leave passes the turn on.
func (t Turn) Leave() { <-t }
