package desktop

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const (
	// reactionTime is how long an app gets to show that an unverified input did something. GTK 4 acts on a
	// button only after a quarter of a second's animation.
	reactionTime = 500 * time.Millisecond
	// A window has settled when two looks this far apart agree; one that never does is taken after settleTime.
	settleGap  = 25 * time.Millisecond
	settleTime = 600 * time.Millisecond
)

// observe tells what became of the app's windows, and reads the next snapshot if that is wanted.
func (r *run) observe(ctx context.Context) error {
	b := r.batch
	expecting := b.Expect != nil && r.Error == nil
	wanted := expecting || (b.Observe == ObserveSnapshot || b.Observe == ObserveScreenshot) && (r.sent || r.Error == nil)
	if ctx.Err() != nil && !wanted || !r.sent && !wanted {
		return nil
	}
	if !wanted {
		_, _ = r.survey(ctx) // the steps stand, whatever becomes of this
		return nil
	}
	err := r.readNext(ctx, expecting)
	if err = explain(ctx, err); err != nil && !errors.Is(err, ErrExpectFailed) {
		return fault.Prefix("the steps ran, but the window could not be read", err)
	}
	return err
}

// survey notes the windows that opened and closed, and returns the window as it is now.
func (r *run) survey(ctx context.Context) (scene, error) {
	s, err := r.look(ctx, r.entry)
	if r.Closed = errors.Is(err, errClosed); err != nil && !r.Closed {
		return s, err
	}
	r.Opened = nil
	for _, other := range s.all {
		isNew := !slices.ContainsFunc(r.before.all, func(old sighting) bool { return old.entry == other.entry })
		if isNew && (other.Exe == r.before.Exe || other.Owner == r.before.ID || r.entry.ref == Screen) {
			r.Opened = append(r.Opened, r.listing(ctx, other))
		}
	}
	return s, nil
}

// next is the window that the agent needs now: a dialog that blocks this one, this one, or a closed dialog's owner.
func (r *run) next(ctx context.Context, s scene) (_ scene, ok bool) {
	if r.Closed {
		i := slices.IndexFunc(s.all, func(other sighting) bool { return other.ID == r.before.Owner })
		if i < 0 {
			return s, false
		}
		s.sighting = s.all[i]
	}
	if dialog, blocked := s.blocker(); blocked && r.granted(ctx, dialog.name()) {
		s.sighting = dialog
	}
	return s, r.granted(ctx, s.name()) && r.unprotected(s.WindowInfo, s.all) == nil
}

// settle reads the next window once it has reacted and come to rest. It returns nil if there is none.
func (r *run) settle(ctx context.Context) (s scene, now *reading, err error) {
	began, reacted := time.Now(), !r.sent || !slices.ContainsFunc(r.Steps, func(s StepResult) bool { return s.Effect == EffectUnverifiable })
	was := r.basis.shown()
	for settling := began; ; {
		last, lastScene := now, s
		s, now, err = r.glance(ctx)
		last.release()
		if err != nil || now == nil || len(now.items) == 0 && s.entry == r.entry && time.Since(began) > reactionTime/2 {
			return s, now, err
		}
		if !reacted {
			reacted = s.entry != r.entry || len(r.Opened) > 0 || now.shown() != was || time.Since(began) > reactionTime
			settling = time.Now()
		} else if !r.sent || last != nil && lastScene.entry == s.entry && last.digest == now.digest || time.Since(settling) > settleTime {
			return s, now, nil
		}
		if err := pause(ctx, settleGap); err != nil {
			now.release()
			return s, nil, err
		}
	}
}

// glance walks the next window. One that closes meanwhile gives way to the one after it.
func (r *run) glance(ctx context.Context) (s scene, now *reading, err error) {
	for range 3 {
		if s, err = r.survey(ctx); err != nil {
			return s, nil, err
		}
		var ok bool
		if s, ok = r.next(ctx, s); !ok {
			return s, nil, nil
		}
		now = newReading(s, request{tree: true})
		if err = r.walk(ctx, s, now); err == nil {
			now.walked, now.digest = time.Now(), now.fingerprint()
			return s, now, nil
		}
		if !errors.Is(err, ErrNotFound) {
			break
		}
	}
	return s, nil, err
}

func (r *run) readNext(ctx context.Context, expecting bool) error {
	s, now, err := r.settle(ctx)
	if err != nil {
		return err
	}
	var items []item
	if now != nil {
		if asked := (request{tree: true, image: r.batch.Observe == ObserveScreenshot}); asked.image || len(now.items) == 0 {
			now.release()
			if now, err = r.gather(ctx, s, asked); err != nil {
				return err
			}
		}
		if err := r.adopt(ctx, s, now); err != nil {
			return err
		}
		items = now.items
	}
	r.Fail(r.undone(items))
	if expecting && r.Error == nil {
		err = r.expect(ctx, s, items)
		r.Expected = err == nil
		r.Fail(err)
	}
	if now != nil {
		r.conclude()
		used := budget.Len(r.header().With("")) + 1
		r.Snapshot = r.snapshot(ctx, s, now, showing{limit: r.limit, used: used})
	}
	return nil
}

// undone takes back the confirmation of the last step, if the app has since taken back the change.
func (r *run) undone(settled []item) error {
	last := len(r.Steps) - 1
	if r.Error != nil || last < 0 || r.Steps[last].Effect != EffectConfirmed || r.changed.Key == "" {
		return nil
	}
	const compared = Checked | Mixed | Selected | Expanded
	if !slices.ContainsFunc(settled, func(it item) bool {
		return it.Key == r.changed.Key && it.Value == r.changed.Value && it.State&compared == r.changed.State&compared && !it.State.Has(Expandable)
	}) {
		return nil
	}
	r.Steps[last].Effect = EffectSuspectedNoop
	r.Completed, r.FailedStep = r.Steps[last].Step-1, r.Steps[last].Step
	return Errorf(ErrNoEffect, "the control changed, and the app then changed it back")
}

// adopt publishes a reading of this window, or of another whose view is free.
func (r *run) adopt(ctx context.Context, s scene, now *reading) error {
	v := r.view
	if s.entry != r.entry {
		v = r.viewOf(s.entry)
		if err := explain(ctx, v.turn.Take(ctx)); err != nil {
			now.release()
			return err
		}
		defer v.turn.Leave()
	}
	v.read, v.repeats = true, 0
	return r.publish(v, s, now)
}

// expect also looks in the batch's own window, when a dialog has come before it.
func (r *run) expect(ctx context.Context, shown scene, items []item) error {
	if shown.entry != r.entry && !r.Closed {
		s, err := r.look(ctx, r.entry)
		own := &reading{}
		if err == nil {
			err = r.walk(ctx, s, own)
		}
		if err != nil {
			return err
		}
		defer own.release()
		r.assignRefs(r.view, own.items)
		items = slices.Concat(items, own.items)
	}
	wanted := *r.batch.Expect
	wanted.Ref = r.basis.follow(wanted.target(), items).Ref
	return wanted.check(items, r.Closed)
}
