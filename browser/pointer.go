package browser

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// point is a position in CSS pixels within some frame's viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// spot is where pointer input goes.
type spot struct {
	node        // the target; for x and y, the page with no ref
	point       // within the outermost frame of the target's process, which is where its input enters
	page  point // within the page
}

// aim scrolls a target into view and finds a point at which the pointer reaches it. For a click or a drop,
// the page then guards that element; see [spot.verdict].
func (r *run) aim(ctx context.Context, target Target, purpose string) (s spot, err error) {
	if target.isPoint() {
		return r.aimAtPixel(ctx, target)
	}
	_, err = r.target(ctx, target, func(n node) error {
		s, err = r.aimAt(ctx, n, purpose)
		return err
	})
	return s, err
}

func (r *run) aimAt(ctx context.Context, n node, purpose string) (spot, error) {
	if purpose == "click" {
		r.interceptChoosers(n.session)
	}
	var at struct {
		point
		Note string
	}
	if err := n.call(ctx, "aim", args{"ref": n.ref, "purpose": purpose}, &at); err != nil {
		return spot{}, err
	}
	r.tab.note(at.Note)
	return r.outward(ctx, n, at.point, purpose)
}

// outward carries a point through the frames around its element, each of which must show it uncovered.
func (r *run) outward(ctx context.Context, n node, at point, purpose string) (spot, error) {
	s := spot{node: n, point: at, page: at}
	err := r.tab.eachOuter(ctx, n.frame, func(outer *world, iframe int) error {
		r.watch(outer)
		if err := outer.call(ctx, "aimThrough", args{"key": iframe, "x": s.page.X, "y": s.page.Y, "purpose": purpose}, &s.page); err != nil {
			return err
		}
		if outer.session == n.session {
			s.point = s.page
		}
		return nil
	})
	return s, err
}

// eachOuter visits the documents around a frame from the inside out, each with the ref of the iframe within it.
func (t *Tab) eachOuter(ctx context.Context, f *frame, visit func(outer *world, iframe int) error) error {
	for f != t.main {
		t.lock()
		parent := f.parent
		t.unlock()
		outer, err := t.world(ctx, parent)
		if err == nil {
			err = visit(outer, f.owner)
		}
		if err != nil {
			return err
		}
		f = parent
	}
	return nil
}

// verdict fails unless the guarded input reached the target.
func (s spot) verdict(ctx context.Context, kind string) error {
	if s.ref == 0 {
		return nil
	}
	return s.finishVerdict(ctx, s.start("verdict", kind))
}

func (s spot) finishVerdict(ctx context.Context, verdict *cdp.Call) error {
	var note string
	err := s.finish(ctx, verdict, &note)
	s.tab.note(note)
	return err
}

func mouse(kind proto.InputDispatchMouseEventType, at point) proto.InputDispatchMouseEvent {
	return proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: proto.InputMouseButtonNone}
}

// clicks are the events of a click step. Sent together, the move does not wait for a frame.
func clicks(at point, step Step) []proto.Request {
	modifiers, _ := modifierBits(step.Modifiers)
	move := mouse(proto.InputDispatchMouseEventTypeMouseMoved, at)
	move.Modifiers = modifiers
	events := []proto.Request{move}
	button := cmp.Or(step.Button, "left")
	for count := 1; step.Op != OpHover && count <= max(step.Count, 1); count++ {
		down := move
		down.Type, down.Button, down.ClickCount = proto.InputDispatchMouseEventTypeMousePressed, proto.InputMouseButton(button), count
		up := down
		down.Buttons, down.Force = new(1<<slices.Index([]string{"left", "right", "middle"}, button)), 0.5
		up.Type = proto.InputDispatchMouseEventTypeMouseReleased
		events = append(events, down, up)
	}
	return events
}

func (r *run) click(ctx context.Context, step Step) error {
	s, err := r.aim(ctx, step.Target, "click")
	if err != nil {
		return err
	}
	return r.clickAt(ctx, s, step, true)
}

// clickAt sends a click, and with it the questions that follow; see page/landing.js.
func (r *run) clickAt(ctx context.Context, s spot, step Step, last bool) error {
	if s.ref == 0 {
		return r.dispatch(ctx, s.world, last, clicks(s.point, step)...)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	kind := "click"
	if cmp.Or(step.Button, "left") != "left" {
		kind = "press"
	}
	input := r.send(s.world, last, clicks(s.point, step)...)
	verdict := s.start("clickVerdict", args{"kind": kind, "count": max(step.Count, 1)})
	if last {
		s.startSettling(ctx, r.tab.settleBound(), r.paint)
	}
	err := s.collect(ctx, input)
	select {
	case <-verdict.Done():
	default:
		s.start("landed", nil)
	}
	if err != nil {
		s.settling = nil
		return err
	}
	return s.finishVerdict(ctx, verdict)
}

func (r *run) hover(ctx context.Context, step Step) error {
	s, err := r.aim(ctx, step.Target, "hover")
	if err != nil {
		return err
	}
	return r.dispatch(ctx, s.world, true, clicks(s.point, step)...)
}

func (r *run) check(ctx context.Context, step Step) error {
	wanted := strconv.FormatBool(step.Checked == nil || *step.Checked)
	var state elementState
	n, err := r.target(ctx, step.Target, func(n node) (err error) {
		state, err = n.state(ctx, nil, false)
		return err
	})
	switch {
	case err != nil:
		return err
	case state.Checkable == 0:
		return invalid("%s is not a checkbox, radio button or switch; use click", state.What)
	case state.Checked == wanted:
		return nil
	case state.Radio && wanted == "false":
		return invalid("%s cannot be unchecked; check another in its group", state.What)
	}
	n.ref = state.Checkable
	// A box that starts mixed may pass through the other state.
	for tries := map[bool]int{true: 2, false: 1}[state.Checked == "mixed"]; tries > 0 && state.Checked != wanted; tries-- {
		if err := r.clickAndSettle(ctx, n, true); err != nil {
			return err
		}
		if err := n.call(ctx, "checkedNow", n.ref, &state.Checked); err != nil {
			return err
		}
	}
	if state.Checked != wanted {
		return fault.New(fault.NoEffect, "%s was clicked, but checked is %s; the page refused the change", state.What, state.Checked)
	}
	return nil
}
