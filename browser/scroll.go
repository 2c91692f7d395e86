package browser

import (
	"cmp"
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// scroll moves a scrolling box directly, which is exact and immediate. Elsewhere, as on a map, it turns the wheel.
func (r *run) scroll(ctx context.Context, step Step) (err error) {
	outcome := "none"
	move := func(n node) error {
		r.begin(n.frame)
		err := n.call(ctx, "scroll", args{"ref": n.ref, "x": step.AmountX, "y": step.Amount}, &outcome)
		r.sent, r.paint = outcome != "none", true
		return err
	}
	var s spot
	switch {
	case step.isPoint():
		s, err = r.aimAtPixel(ctx, step.Target)
	case step.isZero():
		if s.world, err = r.tab.usable(ctx, r.tab.main); err == nil {
			var v view
			r.watch(s.world)
			err = cmp.Or(move(s.node), s.call(ctx, "view", nil, &v))
			s.point = point{v.Width / 2, v.Height / 2}
		}
	default:
		if s.node, err = r.target(ctx, step.Target, move); err == nil && (outcome == "none" || step.Amount == 0 && step.AmountX == 0 && s.frame != r.tab.main) {
			s, err = r.aimAt(ctx, s.node, "release")
		}
	}
	if outcome == "end" {
		r.tab.note("it scrolls no further that way")
	}
	if err != nil || outcome != "none" {
		return err
	}
	if !step.isPoint() {
		r.tab.note("nothing there scrolls, so the wheel was turned over it")
	}
	wheel := mouse(proto.InputDispatchMouseEventTypeMouseWheel, s.point)
	wheel.DeltaX, wheel.DeltaY, r.paint = step.AmountX, step.Amount, true
	return r.dispatch(ctx, s.world, true, wheel)
}
