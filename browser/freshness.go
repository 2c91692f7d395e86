package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// checkSnapshot refuses a batch that was planned on another page than the one that is there.
func (r *run) checkSnapshot(ctx context.Context) bool {
	t, steps := r.tab, r.batch.Steps
	// What follows a navigation step is not run on this page.
	if first := slices.IndexFunc(steps, func(s Step) bool { return ops[s.Op].navigates }); first >= 0 {
		steps = steps[:first]
	}
	shown, stale := t.current(strings.TrimSpace(r.batch.Snapshot))
	ok := r.receipt.Check(len(steps), func(i int) error {
		step := steps[i]
		refs := slices.DeleteFunc([]string{step.Ref, step.ToRef}, func(ref string) bool { return ref == "" })
		switch {
		case len(refs) == 0 && (!ops[step.Op].planned || step.isPoint()):
			return nil
		case stale != nil:
			return stale
		case len(refs) > 0 && shown.worlds == nil:
			return fault.New(fault.ReadRequired, "refs are not known yet; call browser_read with the cursor %s, or use a selector", shown.cursor(1))
		}
		return nil
	})
	if !ok {
		return false
	}
	return r.checkRefs(ctx, steps) && r.takeBaseline(ctx, shown)
}

// checkRefs refuses refs that changed between the snapshot and now, before the batch can change them itself.
// Other faults wait for their step, and the first step's ref is checked as it is prepared.
func (r *run) checkRefs(ctx context.Context, steps []Step) bool {
	calls := make([]*cdp.Call, len(steps))
	nodes := make([]node, len(steps))
	for i, step := range steps {
		if i > 0 && ops[step.Op].labelled && step.Ref != "" {
			var err error
			if nodes[i], err = r.tab.byRef(step.Ref); err == nil {
				calls[i] = nodes[i].start("drift", nodes[i].ref)
			}
		}
	}
	return r.receipt.Check(len(steps), func(i int) error {
		if calls[i] == nil {
			return nil
		}
		err := r.tab.permitted(ctx, 0, func(ctx context.Context) error { return nodes[i].drifted(ctx, calls[i]) })
		if errors.Is(err, errDialog) || errors.Is(err, errReplaced) {
			return nil
		}
		return err
	})
}

// stillThere stops input that was planned for a page which has since navigated.
func (r *run) stillThere(ctx context.Context, op opSpec) error {
	if !op.input {
		return nil
	}
	t := r.tab
	t.lock()
	leaving := r.unsettled && t.main.phase != idle
	t.unlock()
	if leaving {
		if err := r.settle(ctx); err != nil {
			return err
		}
	}
	if r.hasNavigated() {
		return r.stopped()
	}
	return nil
}

func (r *run) hasNavigated() bool { return r.tab.navigationCount() != r.navigations }

func (r *run) stopped() error {
	if r.index == 0 && !r.sent {
		return errReplaced // the page moved on by itself
	}
	r.receipt.Stopped = "navigation"
	return fault.New(fault.Stopped, "the page navigated, so this step and the rest were not run; go on from the new page")
}

// prepareUnchanged also refuses a first step's ref whose text has changed since the snapshot.
func (r *run) prepareUnchanged(ctx context.Context, n node, target Target, prepare func(node) error) error {
	if r.index > 0 || !r.op.labelled || target.Ref == "" {
		return prepare(n)
	}
	drift := n.start("drift", n.ref)
	err := prepare(n)
	return cmp.Or(n.drifted(ctx, drift), err)
}

// drifted collects the answer to a drift call. An element that has gone is for its step to report.
func (n node) drifted(ctx context.Context, call *cdp.Call) error {
	var change string
	err := n.finish(ctx, call, &change)
	if change != "" {
		return fault.New(fault.StaleRef, "%s", change)
	}
	if errors.Is(err, ErrStaleRef) || errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// sameDocument stops input to a page or frame that has navigated during the batch.
func (r *run) sameDocument(f *frame) error {
	r.tab.lock()
	documents := f.documents
	r.tab.unlock()
	if before, touched := r.touched[f]; touched && before != documents || r.op.input && r.hasNavigated() {
		return r.stopped()
	}
	r.touched[f] = documents
	return nil
}
