package connectors

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/reins/reins/internal/fault"
)

// watchEvery is how soon a change that another process makes ends a connection that is idle or in a call.
const watchEvery = 250 * time.Millisecond

// lease is something that may go on only while a connector stays as it is: a request, an install, a sign-in or a connection.
type lease struct {
	context.Context
	id     string
	serial int
	cancel context.CancelCauseFunc
	onEnd  func()
}

var errWithdrawn = fault.New(fault.NotGranted, "the person has changed or revoked the connector; connect again if the task still needs it")

// lease begins one. Its onEnd runs once, and before the change that ends the lease is reported as done.
func (h *Hub) lease(r *record, onEnd func()) *lease {
	l := &lease{id: r.Connector.ID, serial: r.Serial, onEnd: sync.OnceFunc(onEnd)}
	l.Context, l.cancel = context.WithCancelCause(context.Background())
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.leases[l] = true; h.stop == nil {
		var ctx context.Context
		ctx, h.stop = context.WithCancel(context.Background())
		h.watching.Go(func() { h.watch(ctx) })
	}
	return l
}

func (h *Hub) watch(ctx context.Context) {
	for ticker := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker:
			h.review()
		}
	}
}

// review ends the leases of connectors that have changed. A damaged file vouches for none.
func (h *Hub) review() {
	h.mu.Lock()
	known := maps.Clone(h.leases) // a lease that begins after the load may be newer than the content
	h.mu.Unlock()
	content, _ := h.load()
	h.endLeases(func(l *lease) bool { return known[l] && content.unchanged(l.id, l.serial) == nil }, errWithdrawn)
}

func (h *Hub) endLeases(ends func(*lease) bool, cause error) {
	var ended []*lease
	h.mu.Lock()
	for l := range h.leases {
		if ends(l) {
			l.cancel(cause)
			ended = append(ended, l)
			delete(h.leases, l)
		}
	}
	if len(h.leases) == 0 && h.stop != nil {
		h.stop()
		h.stop = nil
	}
	h.mu.Unlock()
	var ending sync.WaitGroup
	for _, l := range ended {
		ending.Go(l.onEnd)
	}
	ending.Wait()
}

func (h *Hub) release(l *lease, cause error) {
	h.endLeases(func(other *lease) bool { return other == l }, cause)
}

// during returns a context that also ends with the lease, for its reason.
func (l *lease) during(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(l, func() { cancel(context.Cause(l)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
