package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

// plan is the page's answer to how a field takes a value.
type plan struct {
	How  string
	Keys []string
	Tail string // if set, all that is left to insert
	Note string
	Now  float64 // a slider's value
	point
}

// prepare has the page check and focus a step's field.
func (r *run) prepare(ctx context.Context, step Step, method string) (n node, p plan, err error) {
	n, err = r.target(ctx, step.Target, func(n node) error {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		// The page may fill the field within this call, so only a refusal shows that it did not.
		if step.Op == OpFill {
			r.begin(n.frame)
		}
		var err error
		if planned := r.ahead.planned; planned != nil {
			p, r.ahead.planned = *planned, nil
		} else {
			var fills []args
			if step.Op == OpFill {
				fills = r.following(n.world, len(r.batch.Steps))
			}
			call := n.start(method, args{"ref": n.ref, "value": step.value(), "typing": step.Op == OpType, "followers": len(fills)})
			r.askAhead(n.world, fills)
			err = n.await(ctx, call, &p)
		}
		if step.Op == OpFill {
			r.whole = p.How == "done" || err != nil && !isRefusal(err)
			r.sent = r.whole || p.Tail != ""
		}
		if p.How != "done" {
			r.ahead.leave(err)
		}
		if err == nil && !strings.HasSuffix(p.How, "list") {
			_, err = r.outward(ctx, n, p.point, "focus")
		}
		return err
	})
	return n, p, err
}

// isRefusal reports whether an error is the page's reason for not starting a step.
func isRefusal(err error) bool {
	return slices.Contains([]Code{ErrInvalidArgument, ErrNotFound, ErrStaleRef, ErrAmbiguous, ErrCovered, ErrNotVisible, ErrDisabled}, fault.From(err).Code) &&
		!isGone(err)
}

func (r *run) fill(ctx context.Context, step Step) error { return r.set(ctx, step, "prepareFill") }

func (r *run) choose(ctx context.Context, step Step) error { return r.set(ctx, step, "prepareSelect") }

// set gives a field a value, and reads it back.
func (r *run) set(ctx context.Context, step Step, method string) error {
	n, p, err := r.prepare(ctx, step, method)
	if err != nil {
		return err
	}
	if step.Op == OpFill && !slices.Contains(r.filled, n.world) {
		r.filled = append(r.filled, n.world)
	}
	var events []proto.Request
	switch p.How {
	case "done":
		r.tab.note(p.Note)
		return nil
	case "open list", "closed list":
		return r.chooseFromList(ctx, n, step.value(), p.How == "open list")
	case "code":
		return r.fillCode(ctx, n, step.value())
	case "slider":
		return r.slide(ctx, n, p.Now, step.value())
	case "keys":
		for _, key := range p.Keys {
			pressed, _ := chord(key)
			events = append(events, pressed...)
		}
	case "editor":
		if err := cmp.Or(r.dispatch(ctx, n.world, false, selectAll()...), n.call(ctx, "drained", nil, nil)); err != nil {
			return err
		}
		fallthrough
	default:
		events = insertion(cmp.Or(p.Tail, step.value()))
	}
	if err := r.dispatch(ctx, n.world, true, events...); err != nil {
		return err
	}
	checking := n.start("readBack", nil)
	if step.Op == OpFill {
		r.askAhead(n.world, r.following(n.world, 1))
	}
	if err = n.await(ctx, checking, &p.Note); err != nil {
		r.ahead.leave(err)
	}
	r.tab.note(p.Note)
	return err
}

// recheck reads the filled fields back once more, now that the page is at rest.
func (r *run) recheck(ctx context.Context) error {
	worlds := r.filled
	r.filled = nil
	for _, w := range worlds {
		var notes []string
		if err := w.call(ctx, "recheck", nil, &notes); err != nil && !errors.Is(err, errReplaced) {
			return err
		}
		for _, note := range notes {
			r.tab.note(note)
		}
	}
	return nil
}

// insertion is the input that puts text in place of the selection.
func insertion(text string) []proto.Request {
	if text == "" {
		return stroke(input.Backspace, 0)
	}
	return []proto.Request{proto.InputInsertText{Text: text}}
}

// focus readies the step's target for keys or, with no target, whatever has the focus.
func (r *run) focus(ctx context.Context, step Step) (s spot, err error) {
	switch {
	case step.isPoint():
		if s, err = r.aimAtPixel(ctx, step.Target); err == nil {
			err = r.clickAt(ctx, s, Step{}, false)
		}
		if err != nil {
			return s, err
		}
	case !step.isZero():
		s.node, _, err = r.prepare(ctx, step, "focus")
		return s, err
	}
	// The focus may be frames deep.
	s.world, err = r.tab.usable(ctx, r.tab.main)
	for err == nil {
		var iframe int
		r.watch(s.world)
		if err = s.call(ctx, "focused", args{"value": step.value(), "typing": step.Op == OpType}, &iframe); err != nil || iframe == 0 {
			break
		}
		var f *frame
		if f, err = s.child(ctx, iframe); err == nil {
			s.world, err = r.tab.usable(ctx, f)
		}
	}
	if err == nil {
		err = r.sameDocument(s.frame)
	}
	return s, err
}

func (r *run) press(ctx context.Context, step Step) error {
	s, err := r.focus(ctx, step)
	if err != nil {
		return err
	}
	r.interceptChoosers(s.session)
	events, _ := chord(step.value())
	if err := r.dispatch(ctx, s.world, true, events...); err != nil {
		return err
	}
	// Keys that scroll do so over some frames.
	r.paint = true
	return s.verdict(ctx, "keys")
}

const keyPause = 15 * time.Millisecond

func (r *run) typeText(ctx context.Context, step Step) error {
	s, err := r.focus(ctx, step)
	if err != nil {
		return err
	}
	text := []rune(strings.ReplaceAll(step.value(), "\r\n", "\n"))
	var unanswered []*cdp.Call
	for i, c := range text {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		unanswered = append(unanswered, r.send(s.world, i == len(text)-1, character(c, 0)...)...)
		// Waiting for each key gives the page time to act on it. Over a slow link a pause does that sooner.
		if i > 0 && c != '\n' && !r.whole && r.tab.link.Trip() > keyPause {
			_ = wait.Sleep(ctx, keyPause) // the next round reports an ended context
			continue
		}
		if err, unanswered = s.collect(ctx, unanswered), nil; err != nil {
			return err
		}
		if i == 0 {
			err = s.verdict(ctx, "keys")
		}
		// Enter may submit a form, and the rest must not go into the next page.
		if err == nil && c == '\n' && !r.whole {
			err = cmp.Or(r.settle(ctx), r.sameDocument(s.frame))
		}
		if err != nil {
			return err
		}
	}
	var note string
	err = s.call(ctx, "requireTyped", nil, &note)
	r.tab.note(note)
	return err
}
