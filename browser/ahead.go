package browser

import (
	"context"
	"errors"
	"time"

	"github.com/reins/reins/internal/cdp"
)

// aheadBound is the page's AHEAD_MS: how soon after the start of one fill the next must start.
const aheadBound = 50 * time.Millisecond

// ahead is the fills that the page was asked for before their turn, so that a form takes one round trip.
// The page starts each only if the one before it went through at once; see page/ahead.js.
type ahead struct {
	in      *world
	calls   []*cdp.Call // for the steps after the present one
	planned *plan       // the present step's field is ready for this
}

// following returns the requests of up to most of the fills that come next in a world.
func (r *run) following(w *world, most int) (fills []args) {
	for _, step := range r.batch.Steps[r.index+1:] {
		if step.Op != OpFill || step.Ref == "" || w.frame != r.tab.main || len(fills) == most {
			break
		}
		n, err := r.tab.byRef(step.Ref)
		if err != nil || n.world != w {
			break
		}
		fills = append(fills, args{"ref": n.ref, "value": step.value(), "ahead": true})
	}
	return fills
}

// askAhead follows a fill's call with those of the next.
func (r *run) askAhead(w *world, fills []args) {
	r.ahead = ahead{in: w}
	for _, fill := range fills {
		r.ahead.calls = append(r.ahead.calls, w.start("prepareFill", fill))
	}
}

// takeAhead reports whether the page has dealt with the present step. If not, the step runs as any other.
func (r *run) takeAhead(ctx context.Context, timeout time.Duration) (dealt bool, err error) {
	if r.ahead.planned = nil; len(r.ahead.calls) == 0 {
		return false, nil
	}
	w, call, rest := r.ahead.in, r.ahead.calls[0], r.ahead.calls[1:]
	r.ahead.calls = nil
	err = r.tab.bounded(ctx, timeout, func(ctx context.Context) error {
		w.drawUntil(ctx, call)
		return call.Wait(ctx, nil)
	})
	// An answer that came before a dialog or a cancellation still counts.
	var p plan
	select {
	case <-call.Done():
		err = w.finish(ctx, call, &p)
	default:
	}
	switch coded(&err); {
	case err == nil && p.How != "done":
		if p.How != "later" {
			r.ahead.planned, r.sent = &p, p.Tail != ""
		}
		return false, nil
	case err != nil && (isRefusal(err) || errors.Is(err, errReplaced)):
		return false, nil
	}
	r.begin(w.frame)
	r.tab.note(p.Note)
	if r.ahead.calls = rest; err != nil {
		r.ahead.leave(err)
	}
	return true, err
}

// leave forgets the calls after a fill that did not go through, as the page will skip them. If err says only that
// we stopped waiting, the page may yet make them all.
func (a *ahead) leave(err error) {
	if coded(&err); !errors.Is(err, ErrTimeout) && !errors.Is(err, ErrStopped) {
		a.calls = nil
	}
}

// admitAhead accounts for fills that an interrupted batch had already asked for.
func (r *run) admitAhead() {
	if len(r.ahead.calls) > 0 {
		r.receipt.InputDispatched = true
		r.tab.note("the fills that follow had been sent too, and may be made")
	}
}
