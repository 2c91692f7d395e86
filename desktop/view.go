package desktop

import (
	"fmt"
	"image"
	"time"

	"github.com/reins/reins/internal/wait"
)

const snapshotLife = 90 * time.Second

// view is what one conversation knows of one window. Whoever has its turn may use the other fields.
type view struct {
	turn     wait.Turn
	used     time.Time
	read     bool // so later reads leave the focus alone
	held     *reading
	refs     map[string]string // by a node's key
	repeats  int               // reads in a row that found the same, with no input between
	waitFrom time.Time         // when a batch was left waiting for the person
}

// reading is one look at a window, behind a snapshot's id.
type reading struct {
	id      string
	taken   time.Time // for its age, which stands still while the person is asked
	walked  time.Time
	spent   bool
	batches int64 // the window's count at the time
	request request
	limit   int // within which it was last shown

	window  WindowInfo
	tree    *Tree
	items   []item
	notes   []string
	pixels  *image.RGBA // until it is encoded
	picture *Picture    // nil unless the agent was shown it
	size    image.Point // of the picture, whether or not one was taken
	digest  uint64
	pages   []page // where each page that has been announced starts
}

func newReading(s scene, asked request) *reading {
	return &reading{request: asked, window: s.WindowInfo, batches: s.batches.Load(), size: fitted(s.Bounds.Size())}
}

func (r *reading) release() {
	if r != nil && r.tree != nil && r.tree.Release != nil {
		r.tree.Release()
	}
}

// hold makes a reading the window's only live one.
func (v *view) hold(r *reading) {
	v.held.release()
	v.held, v.waitFrom = r, time.Time{}
}

// live returns the snapshot that a batch may use.
func (v *view) live(id string, now time.Time) (*reading, error) {
	r := v.held
	if r != nil && !v.waitFrom.IsZero() {
		r.taken, v.waitFrom = r.taken.Add(now.Sub(v.waitFrom)), time.Time{}
	}
	switch {
	case r == nil && id == "":
		return nil, Errorf(ErrReadRequired, "there is no snapshot of this window; call app_desktop")
	case r == nil || id != "" && id != r.id:
		return nil, Errorf(ErrStaleSnapshot, "%s is not this window's latest snapshot; call app_desktop", quote(id))
	case r.spent:
		return nil, Errorf(ErrStaleSnapshot, "a batch has spent that snapshot; call app_desktop, or pass observe to get the next one with each receipt")
	case now.Sub(r.taken) > snapshotLife:
		return nil, Errorf(ErrStaleSnapshot, "that snapshot is over %.0f seconds old; call app_desktop", snapshotLife.Seconds())
	}
	return r, nil
}

// viewOf returns a window's view, and frees those that nobody has used for long.
func (d *Desktop) viewOf(e *entry) *view {
	d.mu.Lock()
	defer d.mu.Unlock()
	const idle, crowd = 15 * time.Minute, 64
	for other, v := range d.views {
		if other != e && time.Since(v.used) > idle && v.turn.Try() {
			v.hold(nil)
			if v.turn.Leave(); len(d.views) > crowd {
				delete(d.views, other)
			}
		}
	}
	if d.views[e] == nil {
		d.views[e] = &view{turn: wait.NewTurn()}
	}
	d.views[e].used = time.Now()
	return d.views[e]
}

// knows reports whether the conversation has looked at a window.
func (d *Desktop) knows(e *entry) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.views[e] != nil
}

// assignRefs gives each control that can be acted on the ref that it had, or one that nothing has had.
func (d *Desktop) assignRefs(v *view, items []item) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if v.refs == nil || len(v.refs) > 4*maxNodes {
		v.refs = map[string]string{}
	}
	given := make(map[string]bool, len(items))
	for i := range items {
		it := &items[i]
		if !it.actionable() {
			continue
		}
		// Lists reuse a row for other content, so a name is part of what a ref stands for.
		key := it.Key + "\x00" + it.Role + "\x00" + it.Name
		if it.ref = v.refs[key]; it.ref == "" || it.Key == "" || given[it.ref] {
			d.refs++
			it.ref = fmt.Sprint("e", d.refs)
			v.refs[key] = it.ref
		}
		given[it.ref] = true
	}
}
