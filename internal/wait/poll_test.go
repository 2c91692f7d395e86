package wait_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reins/reins/internal/wait"
)

func TestPollBacksOffUntilSomethingEndsIt(t *testing.T) {
	failed, late := errors.New("failed"), errors.New("late")
	for name, c := range map[string]struct {
		patience, deadline time.Duration
		doneAt, failAt     int     // the look, from 1
		looks              []int64 // milliseconds
		err                error
	}{
		"done":        {patience: time.Second, deadline: time.Hour, doneAt: 3, looks: []int64{0, 1, 3}},
		"a failure":   {patience: time.Second, deadline: time.Hour, failAt: 2, looks: []int64{0, 1}, err: failed},
		"patience":    {patience: 13 * time.Millisecond, deadline: time.Hour, looks: []int64{0, 1, 3, 7, 11, 13}},
		"no patience": {deadline: time.Hour, looks: []int64{0}},
		"the context": {patience: time.Second, deadline: 5 * time.Millisecond, looks: []int64{0, 1, 3}, err: late},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeoutCause(t.Context(), c.deadline, late)
				defer cancel()
				var looks []int64
				began := time.Now()
				done, err := wait.Poll(ctx, c.patience, time.Millisecond, 4*time.Millisecond, func() (bool, error) {
					if looks = append(looks, time.Since(began).Milliseconds()); len(looks) == c.failAt {
						return false, failed
					}
					return len(looks) == c.doneAt, nil
				})
				assert.Equal(t, c.err, err)
				assert.Equal(t, c.doneAt > 0, done)
				assert.Equal(t, c.looks, looks)
			})
		})
	}
}
