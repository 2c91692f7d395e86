package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// settleBound is how long a receipt waits for requests and rendering, beyond a navigation's response.
	settleBound = 3 * time.Second
	// imagesBound is how long a complete document's load event is awaited.
	imagesBound = time.Second
	// hintBound is how long a navigation or tab that a page asked for may take to begin.
	hintBound = 300 * time.Millisecond
)

// activity is what has begun on a tab since the last input.
type activity struct {
	since    time.Time
	begun    int // counts requests, so that one that has ended already is still noticed
	requests map[proto.NetworkRequestID]*request
	newTab   pendingTab
	chooser  *chooser
	drag     *proto.InputDragData
}

type pendingTab struct {
	url   string
	since time.Time
}

// expectsTab reports whether a new tab at url is one that this tab has just asked for.
func (a *activity) expectsTab(url string, anyURL bool) bool {
	return time.Since(a.newTab.since) < settleBound && (anyURL || url == "" || url == a.newTab.url)
}

// mark starts attributing activity to what the caller does next.
func (t *Tab) mark() {
	t.lock()
	defer t.unlock()
	t.activity = activity{since: time.Now(), requests: map[proto.NetworkRequestID]*request{}}
	t.news.busy = ""
}

// pending names something that the last input started and that has not ended. If that is only worth a
// short wait, until says how long. The lock is held.
func (t *Tab) pending() (what string, until time.Time) {
	now := time.Now()
	soon := func(since time.Time, bound time.Duration) {
		if end := since.Add(bound); end.After(now) && end.After(until) {
			until = end
		}
	}
	for _, f := range t.frames {
		switch {
		case f.phase == idle || f.since.Before(t.activity.since):
		case f.phase == requested:
			soon(f.since, hintBound)
		case f.phase == finishing:
			soon(f.since, imagesBound)
		case f == t.main:
			return "the page is loading", time.Time{}
		default:
			what = "a frame is loading"
		}
	}
	for _, r := range t.activity.requests {
		what = "waiting for " + r.entry.Method + " " + quote(t.browser.secrets.hideInURL(r.entry.URL))
	}
	if slices.ContainsFunc(t.news.downloads, func(d *download) bool { return d.State == inProgress && d.since.After(t.activity.since) }) {
		what = "a download is in progress"
	}
	if what != "" {
		return what, time.Time{}
	}
	soon(t.activity.newTab.since, imagesBound)
	if slices.ContainsFunc(t.news.popups, func(p *Tab) bool { return p.gone == nil && p.url == "" }) {
		soon(t.activity.since, imagesBound)
	}
	return "", until
}

// isFetching reports whether the page is waiting for the next document, and so answers nothing. The lock is held.
func (t *Tab) isFetching() bool { return t.main.phase == fetching }

// settle waits for what began since [Tab.mark]: navigations and requests, then the tasks, timers and
// animations in the page and in the frame that got the input. It notes what outlasts the bound.
func (t *Tab) settle(ctx context.Context, in *frame, paint bool) error {
	bound := min(settleBound, t.browser.options.Timeout/2)
	deadline := time.Now().Add(bound)
	for {
		t.lock()
		wasFetching := t.isFetching()
		t.unlock()
		if wasFetching {
			if err := t.await(ctx, func() bool { return !t.isFetching() }); err != nil {
				return err
			}
			// The wait for a server is not the page's; a page that redirects for ever meets the call's timeout.
			deadline = time.Now().Add(bound)
		}
		busy, err := t.quiet(ctx, deadline)
		if err != nil {
			return err
		}
		t.lock()
		begun, fetching := t.activity.begun+t.navigations, t.isFetching()
		t.unlock()
		if fetching {
			continue
		}
		if busy == "" {
			if busy, err = t.settlePage(ctx, in, deadline, paint); errors.Is(err, errReplaced) {
				in = nil
				continue
			} else if err != nil {
				return err
			}
		}
		paint = false
		t.lock()
		what, until := t.pending()
		done := !t.isFetching() && (busy != "" || time.Now().After(deadline) || what == "" && until.IsZero() && begun == t.activity.begun+t.navigations)
		if done && busy == "" {
			busy = what
		}
		t.news.busy = busy
		t.unlock()
		if done {
			return nil
		}
	}
}

// quiet waits until nothing is pending or a navigation begins. At the deadline it returns what is.
func (t *Tab) quiet(ctx context.Context, deadline time.Time) (string, error) {
	for {
		t.lock()
		what, until := t.pending()
		fetching, changed := t.isFetching(), t.changed
		t.unlock()
		if fetching || what == "" && until.IsZero() {
			return "", nil
		}
		if !time.Now().Before(deadline) {
			return what, nil
		}
		if what != "" || until.After(deadline) {
			until = deadline
		}
		select {
		case <-changed:
		case <-time.After(time.Until(until)):
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

func (t *Tab) settlePage(ctx context.Context, in *frame, deadline time.Time, paint bool) (busy string, err error) {
	frames := []*frame{t.main}
	if in != nil && in != t.main {
		frames = []*frame{in, t.main}
	}
	for _, f := range frames {
		w, err := t.world(ctx, f)
		if err != nil {
			return "", err
		}
		var what string
		if err := w.call(ctx, "settle", args{"ms": time.Until(deadline).Milliseconds(), "frame": paint}, &what); err != nil {
			return "", err
		}
		if what != "" {
			busy = "the page is waiting for " + what
		}
	}
	return busy, nil
}
