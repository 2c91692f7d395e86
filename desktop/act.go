package desktop

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

// Observe is what a receipt shows of the window afterwards.
type Observe string

// The choices.
const (
	ObserveSummary    Observe = "summary"    // nothing; the default
	ObserveSnapshot   Observe = "snapshot"   // the next snapshot: of a dialog that opened, or of the window
	ObserveScreenshot Observe = "screenshot" // that, with an image
)

// Batch is up to eight steps on one snapshot.
type Batch struct {
	Snapshot string `json:"snapshot,omitempty"` // by default the window's latest
	Steps    []Step `json:"steps"`
	Space    Space  `json:"space,omitempty"`
	// Foreground brings the window to the front and uses the real pointer and keyboard.
	Foreground bool    `json:"foreground,omitempty"`
	Expect     *Expect `json:"expect,omitempty"`
	Observe    Observe `json:"observe,omitempty"`
	Timeout    int     `json:"timeout,omitempty"` // milliseconds; 15,000 by default
	Limit      int     `json:"limit,omitempty"`   // characters; 8,000 by default
}

// Act runs steps in the background on a snapshot; see [Window.Run].
func (w *Window) Act(ctx context.Context, snapshot string, steps ...Step) (*Receipt, error) {
	return w.Run(ctx, Batch{Snapshot: snapshot, Steps: steps})
}

// Run checks a whole batch, then runs it until a step fails. The receipt is never nil, and holds the error too.
func (w *Window) Run(ctx context.Context, batch Batch) (*Receipt, error) {
	r := &run{Desktop: w.desktop, entry: w.current(), batch: batch, Receipt: &Receipt{limit: budget.Default}}
	r.Fail(r.execute(w.desktop.call(ctx)))
	r.conclude()
	r.record("act", w.Exe(), r.Err())
	return r.Receipt, r.Err()
}

// run is one batch on its way.
type run struct {
	*Desktop
	*Receipt
	entry   *entry
	batch   Batch
	timeout time.Duration
	plans   []plan

	view    *view
	basis   *reading // the snapshot
	before  scene    // ahead of the first step
	changed *Node    // the control of the last step that sent input, as it was before
	sent    bool     // by any step
	hung    bool     // an input step ran out of time
}

// plan is a checked step.
type plan struct {
	Step
	input    Input
	from, to aim
}

func (r *run) execute(ctx context.Context) error {
	arrived := time.Now()
	if err := r.validate(); err != nil || r.Error != nil {
		return err
	}
	app := r.entry.first.name()
	if err := r.require(ctx, app, false); err != nil {
		return err
	}
	r.view = r.viewOf(r.entry)
	// The person is not asked for the foreground on behalf of a batch that would be refused anyway.
	if r.batch.Foreground {
		err := r.inTurn(ctx, func(ctx context.Context) error { return r.prepare(ctx, arrived) })
		if err != nil || r.Error != nil {
			return err
		}
		if err := r.require(ctx, app, true); err != nil {
			_ = r.inTurn(ctx, func(context.Context) error {
				if errors.Is(err, fault.ApprovalPending) {
					r.view.waitFrom = arrived
				}
				return nil
			})
			return err
		}
	}
	return r.inTurn(ctx, func(ctx context.Context) error {
		if err := r.prepare(ctx, arrived); err != nil || r.Error != nil {
			return err
		}
		if err := r.runSteps(ctx); err != nil {
			return err
		}
		return r.observe(ctx)
	})
}

// inTurn runs a job with the window's view to itself, within the batch's time.
func (r *run) inTurn(ctx context.Context, job func(context.Context) error) error {
	ctx, cancel := within(ctx, r.timeout)
	defer cancel()
	if err := explain(ctx, r.view.turn.Take(ctx)); err != nil {
		return err
	}
	defer r.view.turn.Leave()
	return explain(ctx, job(ctx))
}

// validate checks all that can be checked without a snapshot.
func (r *run) validate() error {
	b := r.batch
	limit, invalidLimit := budget.Limit(b.Limit)
	timeout, invalidTimeout := timeoutOf(b.Timeout, batchTimeout)
	_, invalidSpace := b.Space.grid(image.Point{})
	r.limit, r.timeout = cmp.Or(limit, budget.Min), timeout
	switch err := cmp.Or(invalidLimit, invalidTimeout, invalidSpace, b.Expect.validate()); {
	case err != nil:
		return err
	case len(b.Steps) == 0 || len(b.Steps) > maxSteps:
		return invalid("steps: give 1 to %d, not %d", maxSteps, len(b.Steps))
	case b.Observe != "" && b.Observe != ObserveSummary && b.Observe != ObserveSnapshot && b.Observe != ObserveScreenshot:
		return invalid("observe: use summary, snapshot or screenshot")
	}
	r.plans = make([]plan, len(b.Steps))
	var planned time.Duration
	r.Check(len(r.plans), func(i int) (err error) {
		p := &r.plans[i]
		p.Step = b.Steps[i].canonical()
		p.input, err = p.Step.input()
		p.input.Foreground = b.Foreground
		if planned += p.input.Duration + p.pause(); err == nil && planned >= timeout {
			err = invalid("the waits and drags take longer than the batch's timeout of %s; shorten them, or raise timeout", timeout)
		}
		return err
	})
	return nil
}

// prepare checks the lock, the snapshot, the window, and that each step has a target and a way to reach it.
func (r *run) prepare(ctx context.Context, arrived time.Time) (err error) {
	if r.before, err = r.look(ctx, r.entry); err != nil {
		return err
	}
	r.App = r.entry.ref
	if r.onlyWaits() {
		r.basis = cmp.Or(r.view.held, &reading{})
		return r.knowsExpected()
	}
	if err := r.locks.Check(r.before.name()); err != nil {
		return err
	}
	if r.basis, err = r.view.live(r.batch.Snapshot, arrived); err != nil {
		return err
	}
	if err := cmp.Or(r.unblocked(ctx, r.before), r.knowsExpected()); err != nil {
		return err
	}
	r.Check(len(r.plans), func(i int) error { return explain(ctx, r.aim(ctx, &r.plans[i])) })
	return nil
}

func (r *run) runSteps(ctx context.Context) error {
	if !r.onlyWaits() {
		if err := explain(ctx, r.entry.input.Take(ctx)); err != nil {
			return err
		}
		defer r.entry.input.Leave()
		if r.batch.Foreground {
			if err := explain(ctx, r.device.Take(ctx)); err != nil {
				return err
			}
			defer r.device.Leave()
		}
	}
	r.Run(ctx, len(r.plans), func(i int) (sent bool, err error) {
		p := &r.plans[i]
		if p.Op == OpWait {
			return false, explain(ctx, r.wait(ctx, p))
		}
		sent, err = r.perform(ctx, p, i)
		err = explain(ctx, err)
		r.sent, r.hung = r.sent || sent, err != nil && fault.From(err).Code == ErrTimeout
		return sent, err
	})
	if r.sent {
		r.entry.batches.Add(1)
		r.outdate()
	}
	if r.sent || r.Error == nil && !r.onlyWaits() {
		r.basis.spent = true
	}
	if r.view.repeats = 0; r.Error != nil && (r.sent || r.hung) {
		r.lock(r.entry, "a batch failed with "+string(r.Error.Code))
	}
	return nil
}
