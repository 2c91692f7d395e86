package toolset

import (
	"context"
	"sync"
)

// queue keeps calls in their order of arrival wherever they share a lane, such as a tab. One at a time,
// each call finds its lanes and passes; it then waits only for the call ahead of it in a lane.
type queue struct {
	mu     sync.Mutex
	newest signal            // the newest call has passed
	tails  map[string]signal // the last call in each lane has left
}

// signal is closed when something has happened. A nil one has happened already.
type signal chan struct{}

func (s signal) wait(ctx context.Context) error {
	if s != nil {
		select {
		case <-s:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// turn is one call's place in a queue. Only that call's goroutine uses it.
type turn struct {
	queue    *queue
	previous signal // the call before this one has passed
	passed   signal
	pass     func() // lets the next call find its lanes; only after front
	left     signal
	ahead    map[string]signal // by lane joined
}

func (q *queue) enter() *turn {
	t := &turn{queue: q, passed: make(signal), left: make(signal), ahead: map[string]signal{}}
	t.pass = sync.OnceFunc(func() { close(t.passed) })
	q.mu.Lock()
	defer q.mu.Unlock()
	t.previous, q.newest = q.newest, t.passed
	return t
}

// front waits until all earlier calls have found their lanes.
func (t *turn) front(ctx context.Context) error { return t.previous.wait(ctx) }

// drain waits for the calls that are in a lane now, without joining it.
func (t *turn) drain(ctx context.Context, lane string) error {
	t.queue.mu.Lock()
	tail := t.queue.tails[lane]
	t.queue.mu.Unlock()
	return tail.wait(ctx)
}

// join puts the call at the end of a lane, and returns the signal that those ahead of it have left.
func (t *turn) join(lane string) signal {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.tails == nil {
		q.tails = map[string]signal{}
	}
	t.ahead[lane], q.tails[lane] = q.tails[lane], t.left
	return t.ahead[lane]
}

// leave waits for the calls ahead, so that one that was refused or cancelled lets nobody overtake them.
func (t *turn) leave() {
	forever := context.Background()
	_ = t.front(forever)
	t.pass()
	for _, ahead := range t.ahead {
		_ = ahead.wait(forever)
	}
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	for lane := range t.ahead {
		if t.queue.tails[lane] == t.left {
			delete(t.queue.tails, lane)
		}
	}
	close(t.left)
}
