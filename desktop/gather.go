package desktop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/fault"
)

// Bounds of one walk. A snapshot pages through it.
const (
	maxNodes = 10_000
	maxValue = 100_000
)

// gather reads the tree and the pixels side by side, and falls back on the pixels where there is no tree.
func (d *Desktop) gather(ctx context.Context, s scene, asked request) (r *reading, err error) {
	r = newReading(s, asked)
	capture := sync.OnceValue(func() (err error) {
		r.pixels, err = d.capture(ctx, s)
		return err
	})
	var capturing sync.WaitGroup
	if asked.image {
		capturing.Go(func() { _ = capture() })
	}
	if asked.tree {
		err = d.walk(ctx, s, r)
	} else {
		err = d.answers(ctx, s)
	}
	capturing.Wait()
	treeless := asked.tree && len(r.items) == 0
	if err == nil && (asked.image || treeless) {
		if err = capture(); err != nil && ctx.Err() == nil && (len(r.items) > 0 || s.Minimized && asked.tree) {
			r.notes, err = append(r.notes, "no screenshot: "+fault.From(err).Message), nil
		}
	}
	if err == nil && treeless && r.pixels != nil {
		err = d.recognize(ctx, r)
	}
	if err != nil {
		r.release()
		return nil, err
	}
	r.walked, r.digest = time.Now(), r.fingerprint()
	return r, nil
}

func (d *Desktop) walk(ctx context.Context, s scene, r *reading) (err error) {
	if note := s.treeless.Load(); note != nil {
		r.tree = &Tree{Note: *note}
	} else if r.tree, err = s.driver.Tree(ctx, s.WindowInfo, TreeOptions{Hidden: r.request.query != "", MaxNodes: maxNodes, MaxValue: maxValue}); err != nil {
		return err
	}
	r.items = outline(r.tree.Nodes)
	if len(r.items) > 0 {
		s.hadTree.Store(true)
	} else if !s.Minimized && !r.tree.Passing && !s.hadTree.Load() {
		s.treeless.Store(&r.tree.Note)
	}
	if r.tree.Note != "" {
		r.notes = append(r.notes, r.tree.Note)
	}
	if r.tree.Truncated {
		r.notes = append(r.notes, fmt.Sprintf("the walk stopped at %d nodes, so later controls are missing", maxNodes))
	}
	return nil
}

// recognize finds the items of a window without controls in its pixels.
func (d *Desktop) recognize(ctx context.Context, r *reading) error {
	const treeless = "this window has no control tree (refresh looks again)"
	var nodes []Node
	err := Errorf(ErrUnavailable, "no OCR engine is set")
	if d.options.OCR != nil {
		nodes, err = d.options.OCR.Recognize(ctx, r.pixels)
	}
	if errors.Is(err, ErrUnavailable) {
		r.notes = append(r.notes, treeless+"; use x and y in a screenshot", fault.From(err).Message)
		return nil
	}
	r.notes = append(r.notes, treeless+"; its text and boxes were recognised in pixels and may be wrong")
	for _, node := range nodes {
		node.Bounds = node.Bounds.Add(r.window.Bounds.Min)
		node.Key = node.Bounds.String()
		r.items = append(r.items, item{Node: node, pixel: true})
	}
	return err
}

// shown is equal for two readings with the same controls in sight.
func (r *reading) shown() uint64 {
	h := fnv.New64a()
	for i := range r.items {
		if it := &r.items[i]; !it.State.Has(Offscreen) {
			_, _ = fmt.Fprint(h, it.Role, it.Name, it.Value, it.State&^Focused)
		}
	}
	return h.Sum64()
}

// fingerprint is equal for two readings that show the same in every way.
func (r *reading) fingerprint() uint64 {
	h := fnv.New64a()
	for i := range r.items {
		it := &r.items[i]
		_, _ = fmt.Fprint(h, it.Key, it.Role, it.Name, it.Value, it.State, it.level)
	}
	if r.pixels != nil {
		_, _ = fmt.Fprint(h, crc32.ChecksumIEEE(r.pixels.Pix))
	}
	return h.Sum64()
}

// publish makes a reading the window's snapshot. Having seen the app, the agent may change it again.
func (d *Desktop) publish(v *view, s scene, r *reading) (err error) {
	d.assignRefs(v, r.items)
	if r.pixels != nil && !r.request.imageless {
		if r.picture, err = encode(r.pixels, r.marks()); err != nil {
			r.release()
			return err
		}
		r.size.X, r.size.Y = r.picture.Width, r.picture.Height
	}
	d.unlock(s, r)
	r.id, r.taken, r.pixels = cmp.Or(r.id, strings.ToLower(rand.Text()[:6])), time.Now(), nil
	v.hold(r)
	return nil
}
