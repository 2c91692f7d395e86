package atspi

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/reins/reins/desktop"
)

const (
	// maxObjects bounds a walk whatever the options, since most objects only arrange others.
	maxObjects = 30_000
	// wakePatience is how long Chromium may take to build a page's tree once it is first asked.
	wakePatience = 4 * time.Second
)

// walk is one reading of a frame, or of a part of one.
type walk struct {
	*batch
	frame   *Frame
	window  Window
	options desktop.TreeOptions
	cache   cache
	opened  []ref
	seen    map[ref]bool
	claimed int // rows and cells that were asked for by their place

	truncated bool
	cold      bool // the cache lacked an object of the tree
	sampled   bool // a long list was read only in part
	sheet     bool // and so was a sheet
}

func (f *Frame) walk(ctx context.Context, options desktop.TreeOptions) (*walk, error) {
	b, err := f.app.batch(ctx)
	return &walk{batch: b, frame: f, options: options, opened: f.openMenus(), seen: map[ref]bool{}}, err
}

// Tree reads the controls of the window and its popups. Each node's handle is an [*Element].
func (f *Frame) Tree(ctx context.Context, w Window, options desktop.TreeOptions) (tree *desktop.Tree, err error) {
	var patience time.Duration
	if f.app.toolkit == Chromium && f.wake() {
		patience = wakePatience
	}
	_, err = Poll(ctx, patience, func() (bool, error) {
		var cold bool
		// GTK 4 caches only what has been asked for, and early versions give a stack's pages only through the cache.
		if tree, cold, err = f.read(ctx, w, options); cold && f.app.toolkit == GTK4 {
			tree, _, err = f.read(ctx, w, options)
		}
		return err == nil && (tree.Truncated || HasPage(tree)), err
	})
	return tree, err
}

// HasPage reports whether a tree holds a web page with something in it.
func HasPage(tree *desktop.Tree) bool {
	return slices.ContainsFunc(tree.Nodes, func(n desktop.Node) bool {
		e := ElementOf(&n)
		return e.role == roleDocumentWeb && e.count > 0
	})
}

// wake reports whether this is the first reading of the frame.
func (f *Frame) wake() (first bool) {
	f.app.mu.Lock()
	defer f.app.mu.Unlock()
	first, f.app.woken[f.top.ref] = !f.app.woken[f.top.ref], true
	return first
}

func (f *Frame) read(ctx context.Context, window Window, options desktop.TreeOptions) (_ *desktop.Tree, cold bool, err error) {
	w, err := f.walk(ctx, options)
	if err != nil {
		return nil, false, err
	}
	if f.app.toolkit == Chromium { // takes these questions as the sign of an assistive tool
		w.call(f.app.root, accessible, "GetAttributes", nil)
		w.call(f.top.ref, accessible, "GetAttributes", nil)
		w.call(f.top.ref, accessible, "GetRelationSet", nil)
	}
	if f.app.toolkit != Qt { // has an empty cache
		w.call(ref{f.app.root.owner, "/org/a11y/atspi/cache"}, prefix+"Cache", "GetItems", func(r *reader) { w.cache = readCache(r) })
	}
	w.window = window
	place := f.placement(f.top.extents, window.Bounds)
	var tops []*Element
	// An open menu is also a child of its item, where it reads better, so the window goes first.
	for _, top := range append([]*Element{f.top}, f.popups(window, place)...) {
		e := &Element{frame: f, ref: top.ref}
		tops = append(tops, e)
		w.after(func() { w.visit(e) })
		if err := w.run(ctx); err != nil {
			return nil, false, err
		}
	}
	tree := &desktop.Tree{Truncated: w.truncated}
	for _, top := range tops {
		top.findScrollBars()
		if top != tops[0] && top.kept && top.role != roleToolTip {
			w.list(tree, []*Element{top}, 0, place, image.Rectangle{})
		} else if top == tops[0] {
			w.list(tree, top.children, 0, place, window.Bounds)
		}
	}
	if w.sampled {
		tree.Note = "a long list shows only the rows near its view; scroll it for more"
	}
	if w.sheet {
		tree.Note = "a sheet's empty cells are left out, but a query finds those in view"
	}
	return tree, w.cold, nil
}

// list appends elements and their descendants. What lies wholly outside view is scrolled away.
func (w *walk) list(tree *desktop.Tree, elements []*Element, depth int, place placement, view image.Rectangle) {
	for _, e := range elements {
		if !e.kept {
			continue
		}
		if e.popover && !e.hidden {
			var placed bool
			e.shift, placed = shiftInto(w.window.Popups(), place.apply(e.extents))
			e.adrift = !placed
		} else if e.parent != nil {
			e.shift, e.adrift = e.parent.shift, e.parent.adrift
		}
		node, inner := e.node(place), view
		switch {
		case e.floats():
			inner = image.Rectangle{}
		case node.Bounds.Empty() || view.Empty():
		case !node.Bounds.Overlaps(view):
			if e.clipped = true; !w.options.Hidden && !e.listed && len(e.children) == 0 {
				continue
			}
			node.State |= desktop.Offscreen
		case e.role == roleScrollPane:
			inner = node.Bounds.Intersect(view)
		}
		if e.view = view; e.role == roleScrollBar {
			continue
		}
		if !e.passed && (!e.clipped || w.options.Hidden || e.listed) {
			if len(tree.Nodes) >= w.options.MaxNodes {
				tree.Truncated = true
				return
			}
			node.Depth = depth
			tree.Nodes = append(tree.Nodes, node)
		}
		w.list(tree, e.children, depth+1, place, inner)
	}
}

func (w *walk) visit(e *Element) {
	if w.seen[e.ref] {
		return
	}
	if len(w.seen) >= maxObjects {
		w.truncated = true
		return
	}
	w.seen[e.ref] = true
	if item := w.cache[e.ref.path]; item != nil && e.ref.owner == w.owner {
		e.facts = item.facts
		w.enter(e)
		return
	}
	// Most of what is hidden is dropped on its state alone.
	w.call(e.ref, accessible, "GetState", func(r *reader) {
		if e.states = readStates(r); w.wants(e) {
			w.cold = true
			e.askFacts(w.batch)
			w.after(func() { w.enter(e) })
		}
	})
}

// afford returns how many of n rows or cells may be asked for. An app only claims to have them, so without
// a bound on the whole walk, a few bytes from each of many lists would cost thousands of calls.
func (w *walk) afford(n int) int {
	if left := maxObjects - w.claimed; n > left {
		n, w.truncated = left, true
	}
	w.claimed += n
	return n
}

// wants decides by its state whether an object belongs in the tree.
func (w *walk) wants(e *Element) bool {
	parent := e.parent
	if parent == nil {
		return true
	}
	e.listed = parent.opened || parent.listed && !parent.opensMenu()
	e.hidden = !e.shows() || parent.hidden && w.frame.app.toolkit != Chromium
	switch {
	case e.states.has(stateDefunct):
		return false
	case !e.hidden:
		return true
	case e.listed || w.options.Hidden:
		// Qt calls all that is in a closed menu invisible; the others mean by it that the app has withdrawn a control.
		return e.states.has(stateVisible) || w.frame.app.toolkit == Qt && parent.inMenu() || parent.opensMenu() || parent.inCombo()
	}
	// A page can show what lies within an element that is out of view.
	e.passed = w.frame.app.toolkit == Chromium && w.cache.showsWithin(e.ref.path)
	return e.passed
}

func (w *walk) enter(e *Element) {
	if e.isStackPage() {
		w.probePage(e)
	} else {
		w.admit(e)
	}
}

func (w *walk) admit(e *Element) {
	if e.kept = w.wants(e); !e.kept {
		return
	}
	if e.opened = slices.Contains(w.opened, e.ref); e.parent != nil && !e.passed {
		e.askDetails(w.batch, w.options.MaxValue)
	}
	if e.count == 0 || e.isLeaf() {
		return
	}
	if children, whole := w.cache.children(e.ref, e.count); whole && e.ref.owner == w.owner {
		w.adopt(e, children)
		return
	}
	if e.count > 0 {
		w.askChildren(e)
		return
	}
	// The cache does not count the children of lists and tables.
	w.get(e.ref, accessible, "ChildCount", func(r *reader) {
		if e.count = r.Int(); e.count > 0 {
			w.askChildren(e)
		}
	})
}

func (w *walk) askChildren(e *Element) {
	switch {
	case e.hidden && !w.options.Hidden && !e.listed && !e.passed:
	case e.count > manyChildren && w.frame.app.toolkit != Chromium && w.frame.app.toolkit != GTK4:
		w.sample(e)
	default:
		w.call(e.ref, accessible, "GetChildren", func(r *reader) { w.adopt(e, readRefs(r)) })
	}
}

func (w *walk) adopt(parent *Element, children []ref) {
	for _, child := range children {
		e := &Element{frame: w.frame, ref: child, parent: parent}
		parent.children = append(parent.children, e)
		w.visit(e)
	}
}

// descendants reads all that lies within e afresh, shown or not.
func (e *Element) descendants(ctx context.Context) (all []*Element, err error) {
	w, err := e.frame.walk(ctx, desktop.TreeOptions{Hidden: true})
	if err != nil {
		return nil, err
	}
	top := &Element{frame: e.frame, ref: e.ref}
	w.visit(top)
	if err := w.run(ctx); err != nil {
		return nil, err
	}
	top.each(func(e *Element) { all = append(all, e) })
	return all, nil
}

func (e *Element) each(visit func(*Element)) {
	for _, child := range e.children {
		if child.kept {
			visit(child)
			child.each(visit)
		}
	}
}
