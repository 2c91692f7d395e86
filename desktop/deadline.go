package desktop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/reins/reins/internal/wait"
)

const (
	readTimeout  = 8 * time.Second
	batchTimeout = 15 * time.Second
	maxTimeout   = 30 * time.Second
)

// timeoutOf checks a caller's timeout in milliseconds, where 0 means usual.
func timeoutOf(ms int, usual time.Duration) (time.Duration, error) {
	if ms < 0 || ms > int(maxTimeout.Milliseconds()) {
		return 0, invalid("timeout: %d is out of range; give up to %d milliseconds", ms, maxTimeout.Milliseconds())
	}
	return cmp.Or(time.Duration(ms)*time.Millisecond, usual), nil
}

func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, timeout,
		Errorf(ErrTimeout, "the app did not answer within %s; it may be busy or hung, so read it again later", timeout))
}

// explain puts the reason for which ctx ended in place of a bare report of that.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return context.Cause(ctx)
	}
	return err
}

// poll looks until it is done, patience runs out or ctx ends, since apps announce changes unreliably.
func poll(ctx context.Context, patience time.Duration, look func() (done bool, err error)) (done bool, err error) {
	return wait.Poll(ctx, patience, time.Millisecond, 50*time.Millisecond, look)
}

func pause(ctx context.Context, length time.Duration) error {
	return explain(ctx, wait.Sleep(ctx, length))
}
