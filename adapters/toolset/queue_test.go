package toolset

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

// runIn starts a call in a lane, as a tab's handler does.
func runIn(ctx context.Context, q *queue, lane string, work func()) {
	t := q.enter()
	go func() {
		defer t.leave()
		if t.front(ctx) != nil {
			return
		}
		ahead := t.join(lane)
		t.pass()
		if ahead.wait(ctx) == nil {
			work()
		}
	}()
}

func TestQueueKeepsOrderWithinALane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		var want, even, odd []int
		for i := range 500 {
			want = append(want, i)
			runIn(t.Context(), &q, "even", func() { even = append(even, i) })
			runIn(t.Context(), &q, "odd", func() { odd = append(odd, i) })
		}
		synctest.Wait()
		assert.Equal(t, want, even)
		assert.Equal(t, want, odd)
		assert.Empty(t, q.tails)
	})
}

func TestACancelledCallLetsNobodyOvertake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		var mu sync.Mutex
		var ran []string
		note := func(name string) func() {
			return func() {
				mu.Lock()
				defer mu.Unlock()
				ran = append(ran, name)
			}
		}
		slow := make(chan struct{})
		doomed, cancel := context.WithCancel(t.Context())
		runIn(t.Context(), &q, "a", func() { <-slow; note("slow")() })
		runIn(doomed, &q, "a", note("cancelled"))
		runIn(t.Context(), &q, "a", note("last"))
		runIn(t.Context(), &q, "b", note("beside"))
		synctest.Wait()
		cancel()
		synctest.Wait()
		close(slow)
		synctest.Wait()
		assert.Equal(t, []string{"beside", "slow", "last"}, ran)
	})
}
