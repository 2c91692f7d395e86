package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// Batch is steps to run in order, and what to report afterwards.
type Batch struct {
	// Snapshot is the id of the snapshot that the steps were planned on; by default the tab's last.
	Snapshot string  `json:"snapshot,omitempty"`
	Steps    []Step  `json:"steps"` // 1 to 32
	Observe  Observe `json:"observe,omitempty"`
	Expect   *Expect `json:"expect,omitempty"`
	Limit    int     `json:"limit,omitempty"` // as for a read
}

// Act is [Tab.Run] with the defaults. An empty snapshot means the tab's last.
func (t *Tab) Act(ctx context.Context, snapshot string, steps ...Step) (*Receipt, error) {
	return t.Run(ctx, Batch{Snapshot: snapshot, Steps: steps})
}

// Run validates a whole batch, runs it until a step fails, and observes the page. After a navigation no
// further input runs. The receipt is never nil: after an error it says how far the batch got.
func (t *Tab) Run(ctx context.Context, batch Batch) (*Receipt, error) {
	r := &run{tab: t, batch: batch, receipt: &Receipt{Snapshot: Snapshot{limit: budget.Default}}}
	r.batch.Steps = slices.Clone(batch.Steps)
	r.all(t.browser.call(ctx))
	for i, step := range r.batch.Steps[:min(len(r.batch.Steps), r.receipt.Completed+1)] {
		if i < r.receipt.Completed {
			t.record(string(step.Op), nil)
		} else if _, known := ops[step.Op]; known {
			t.record(string(step.Op), r.receipt.Err())
		}
	}
	if r.receipt.Error != nil {
		r.receipt.Error = r.failure()
	}
	return r.receipt, r.receipt.Err()
}

// run is one batch in progress.
type run struct {
	tab     *Tab
	batch   Batch
	receipt *Receipt

	navigations int            // the tab's count when the batch began
	touched     map[*frame]int // the frames that got input, with their document counts at the time
	watched     []*world       // where input was aimed
	filled      []*world       // where fields were set since the page was last at rest
	files       map[int][]file // by step
	before      *reading       // what a diff is against
	barIn       *world         // the document that shows the Stop button
	ahead       ahead
	unveil      func()
	intercepts  []proto.TargetSessionID

	unsettled bool   // the effects of some input have not been awaited
	last      *frame // where that input went
	paint     bool   // and whether they need a frame to show

	// Of the step in progress:
	index int
	op    opSpec
	sent  bool // input has left
	whole bool // all of its input has left
}

func (r *run) all(ctx context.Context) {
	t, receipt := r.tab, r.receipt
	if !r.validate() {
		return
	}
	err := t.enter(ctx)
	if coded(&err); err != nil {
		receipt.Fail(err)
		return
	}
	defer t.leave()
	defer r.wantWalk(false)
	ctx, done := t.stoppable(ctx)
	defer done()
	if receipt.Fail(context.Cause(ctx)); receipt.Error != nil || !r.checkSelectors(ctx) || !r.authorize(ctx) {
		return
	}
	r.navigations, r.touched = t.navigationCount(), map[*frame]int{}

	if r.checkSnapshot(ctx) {
		receipt.Run(ctx, len(r.batch.Steps), func(i int) (bool, error) {
			r.index, r.op, r.sent, r.whole = i, ops[r.batch.Steps[i].Op], false, false
			err := r.step(ctx, r.batch.Steps[i])
			if coded(&err); err != nil {
				r.wantWalk(false)
			}
			return r.sent, err
		})
		r.admitAhead()
	} else if errors.Is(receipt.Error, ErrStaleSnapshot) || errors.Is(receipt.Error, ErrReadRequired) {
		return
	}
	r.conclude(ctx)
}

func (r *run) step(ctx context.Context, step Step) error {
	t, op := r.tab, ops[step.Op]
	if step.Op == OpDialog {
		if err := r.answerDialog(ctx, step); err != nil {
			return err
		}
		return r.afterwards(ctx, step)
	}
	// Text goes into one field after another without waiting; anything else starts from a page at rest.
	if step.Op != OpFill && step.Op != OpWait {
		if err := t.bounded(ctx, 0, r.settle); err != nil && !errors.Is(err, errDialog) {
			return err
		}
	}
	r.wantWalk(step.Op != OpWait && step.Op != OpExtract)
	timeout := time.Duration(step.TimeoutMS) * time.Millisecond
	if step.Op == OpWait {
		timeout = cmp.Or(timeout, defaultWait) + t.browser.options.Timeout
	} else if timeout == 0 {
		timeout = t.browser.options.Timeout + time.Duration(step.DurationMS)*time.Millisecond
	}
	if dealt, err := r.takeAhead(ctx, timeout); dealt {
		return err
	}
	work := func(ctx context.Context) error {
		if err := r.stillThere(ctx, op); err != nil {
			return err
		}
		if err := r.showBar(ctx); err != nil {
			return err
		}
		return op.run(r, ctx, step)
	}
	var err error
	if op.navigates {
		err = t.bounded(ctx, timeout, work)
	} else if err = t.requirePage(ctx); err == nil || r.hasNavigated() && op.input {
		err = t.bounded(ctx, timeout, work)
	}
	switch {
	case errors.Is(err, errDialog) && !r.sent && r.index > 0:
		r.receipt.Stopped = "dialog"
		return fault.New(fault.Stopped, "a dialog opened, so this step and the rest were not run; answer it with a dialog step")
	case r.whole && isAftermath(err):
		return nil
	case errors.Is(err, errReplaced) && !r.sent && r.index > 0 && op.input:
		return r.stopped()
	case err != nil:
		return err
	}
	return r.afterwards(ctx, step)
}

// isAftermath reports whether an error is what a successful input can itself bring about.
func isAftermath(err error) bool {
	return errors.Is(err, ErrDialogOpen) || errors.Is(err, errReplaced) || isGone(err)
}

func isGone(err error) bool {
	return errors.Is(err, errClosed) || errors.Is(err, errWithdrawn) || errors.Is(err, errDetached)
}

// afterwards waits for what a step has started.
func (r *run) afterwards(ctx context.Context, step Step) error {
	if step.Op == OpFill {
		return nil
	}
	err := r.tab.bounded(ctx, time.Duration(step.TimeoutMS)*time.Millisecond, r.settle)
	// A cancelled wait does not undo the step; the next one is not run.
	if isAftermath(err) || ctx.Err() != nil && !ops[step.Op].navigates {
		return nil
	}
	return err
}

func (r *run) settle(ctx context.Context) error {
	if !r.unsettled {
		return nil
	}
	r.ahead.planned = nil
	err := r.tab.settle(ctx, r.last, r.paint)
	r.unsettled, r.paint = errors.Is(err, errDialog), false
	if err != nil {
		return err
	}
	return r.recheck(ctx)
}

// dispatch sends input to a frame, in order and all at once. With last, it completes the step's input.
func (r *run) dispatch(ctx context.Context, w *world, last bool, requests ...proto.Request) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return w.collect(ctx, r.send(w, last, requests...))
}

func (r *run) send(w *world, last bool, requests ...proto.Request) []*cdp.Call {
	r.begin(w.frame)
	r.whole, w.settling = last, nil
	calls := make([]*cdp.Call, len(requests))
	for i, request := range requests {
		calls[i] = w.send(request)
	}
	return calls
}

func (w *world) collect(ctx context.Context, calls []*cdp.Call) error {
	for _, call := range calls {
		w.drawUntil(ctx, call)
		if err := w.wait(ctx, call, nil); err != nil {
			return err
		}
	}
	return nil
}

// begin records that the step is about to have an effect in a frame.
func (r *run) begin(f *frame) {
	if !r.unsettled {
		r.tab.mark()
	}
	r.sent, r.unsettled, r.last, r.tab.early = true, true, f, nil
	r.tab.lock()
	defer r.tab.unlock()
	f.operated = true
	r.tab.activity.byInput, r.tab.activity.byScript = true, r.batch.Steps[r.index].Op == OpEval
}

// watch records a world that has begun to watch for the effects of input.
func (r *run) watch(w *world) {
	if !slices.Contains(r.watched, w) {
		r.watched = append(r.watched, w)
	}
}

// release undoes what the batch set up in the page.
func (r *run) release() {
	for _, w := range r.watched {
		w.settling = nil
		w.start("unwatch", nil)
	}
	for _, session := range r.intercepts {
		r.tab.link.Send(session, proto.PageSetInterceptFileChooserDialog{Enabled: false})
	}
	r.hideBar()
	r.watched, r.intercepts = nil, nil
}
