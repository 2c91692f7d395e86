package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/budget"
)

const (
	// wholePage is the budget of a walk that is meant to reach the end.
	wholePage = 32 << 20
	// maxFrameDepth bounds how deeply frames are followed within one another.
	maxFrameDepth = 10
	// frameTimeout is how long one frame may keep the rest of a page waiting.
	frameTimeout = 3 * time.Second
)

// walkOptions are the arguments of the in-page walk.
type walkOptions struct {
	Mode       Mode     `json:"mode"`
	Scope      Scope    `json:"scope"`
	Selector   string   `json:"selector"`
	Budget     int      `json:"budget"`
	Indent     int      `json:"indent"`
	AllOptions bool     `json:"allOptions"`
	Find       *Element `json:"find"`
}

// walked is one frame's answer.
type walked struct {
	hostCount
	Text                           string
	Found                          []int
	Frames                         []embedded
	Roots                          int
	Full, TooDeep, Probed, Loading bool
	Title                          string
}

// embedded is an iframe's line.
type embedded struct{ Line, Key, Indent int }

// outline is a frame's lines, with those of the frames within it.
type outline struct {
	lines   []string
	found   []node
	worlds  []*world // all that were walked
	roots   int      // how many elements the selector matched
	partial bool     // the budget ran out before the end
	tooDeep bool
	loading bool
}

// walk reads the tab's page. It starts again if the document is replaced meanwhile.
func (t *Tab) walk(ctx context.Context, options walkOptions) (*outline, error) {
	for {
		o, err := t.walkFrame(ctx, t.main, options, 0)
		if !errors.Is(err, errReplaced) || ctx.Err() != nil {
			return o, err
		}
	}
}

func (t *Tab) walkFrame(ctx context.Context, f *frame, options walkOptions, depth int) (*outline, error) {
	w, err := t.usable(ctx, f)
	if err != nil {
		return nil, err
	}
	var own walked
	walk := func() error { return w.search(ctx, "walk", options, &own) }
	if t.link.relay != nil && options.Mode != ModeText {
		err = w.withListeners(ctx, walk)
	} else {
		err = walk()
	}
	if err == nil && !own.Probed && w.probe != nil {
		w.sendProbe()
		err = walk()
	}
	if err != nil {
		return nil, err
	}
	if f == t.main {
		t.lock()
		t.title = own.Title
		t.unlock()
		w.attachOverlays()
	}
	o := &outline{worlds: []*world{w}, roots: own.Roots, partial: own.Full, tooDeep: own.TooDeep, loading: own.Loading}
	if own.Text != "" {
		o.lines = strings.Split(own.Text, "\n")
	}
	for _, ref := range own.Found {
		o.found = append(o.found, node{w, ref})
	}
	if depth == maxFrameDepth {
		o.tooDeep = o.tooDeep || len(own.Frames) > 0
	} else if len(own.Frames) > 0 {
		o.embed(own.Frames, t.walkChildren(ctx, w, own.Frames, options, depth+1))
	}
	return o, context.Cause(ctx)
}

// childOutline is a frame's content, or the state to show on its line in place of that.
type childOutline struct {
	*outline
	state string
}

func (t *Tab) walkChildren(ctx context.Context, w *world, frames []embedded, options walkOptions, depth int) []childOutline {
	if options.Selector = ""; options.Scope == ScopeMain {
		options.Scope = ScopePage
	}
	children := make([]childOutline, len(frames))
	var walking sync.WaitGroup
	for i, iframe := range frames {
		f, err := w.child(ctx, iframe.Key)
		if err != nil {
			children[i].state = " unavailable"
			continue
		}
		t.lock()
		_, remote := t.remotes[f.id]
		phase := f.phase
		t.unlock()
		if phase != idle && phase != finishing {
			children[i].state = " loading"
		}
		if remote && phase == fetching {
			continue // it answers nothing until its next document arrives
		}
		options := options
		options.Indent = iframe.Indent
		walking.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, min(frameTimeout, t.browser.options.Timeout/2))
			defer cancel()
			o, err := t.walkFrame(ctx, f, options, depth)
			if errors.Is(err, errReplaced) {
				o, err = t.walkFrame(ctx, f, options, depth)
			}
			switch {
			case err == nil:
				children[i].outline = o
			case errors.Is(err, ErrNotGranted):
				children[i].state = " not_granted"
			default:
				children[i].state = " unavailable"
			}
		})
	}
	walking.Wait()
	return children
}

// embed puts each frame's lines under its iframe's line.
func (o *outline) embed(frames []embedded, children []childOutline) {
	own, next := o.lines, 0
	o.lines = nil
	for i, child := range children {
		if len(own) > 0 {
			o.lines = append(o.lines, own[next:frames[i].Line+1]...)
			o.lines[len(o.lines)-1] += child.state
			next = frames[i].Line + 1
		}
		if child.outline == nil {
			continue
		}
		o.lines, o.found, o.worlds = append(o.lines, child.lines...), append(o.found, child.found...), append(o.worlds, child.worlds...)
		o.tooDeep = o.tooDeep || child.tooDeep
		if child.partial {
			o.partial = true
			return
		}
	}
	o.lines = slices.Concat(o.lines, own[next:])
}

// fits reports whether the whole outline takes at most room characters.
func (o *outline) fits(room int) bool {
	for _, line := range o.lines {
		room -= budget.Len(line) + 1
	}
	return !o.partial && room >= -1
}
