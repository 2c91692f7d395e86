package extension

import "sync"

// queue hands messages to one reader in order. Adding never blocks, so it can be done under a lock.
type queue struct {
	mu       sync.Mutex
	changed  sync.Cond
	messages [][]byte
	closed   bool
}

func newQueue() *queue {
	q := &queue{}
	q.changed.L = &q.mu
	return q
}

func (q *queue) add(message []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.messages = append(q.messages, message)
		q.changed.Signal()
	}
}

// next waits for a message. It reports false once the queue is closed and empty.
func (q *queue) next() ([]byte, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.messages) == 0 {
		if q.closed {
			return nil, false
		}
		q.changed.Wait()
	}
	message := q.messages[0]
	q.messages[0], q.messages = nil, q.messages[1:]
	return message, true
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}
