package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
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
	since             time.Time
	ended             int // counts the requests and frame loads that have ended
	requests          map[proto.NetworkRequestID]*request
	byInput, byScript bool // since this document began, the agent has sent input; its last was a script
	newTab            pendingTab
	chooser           *chooser
	drag              *proto.InputDragData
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
		if what = "waiting for a frame's request"; r.entry.frame != "" {
			continue
		}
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

// settle waits for what began since [Tab.mark]: the tasks, timers and animations in the page and in the frame
// that got the input, and navigations and requests, in turn until all rest. It notes what outlasts the bound.
func (t *Tab) settle(ctx context.Context, in *frame, paint bool) error {
	deadline := time.Now().Add(t.settleBound())
	for ; ; paint = false {
		waited := false
		if err := t.await(ctx, func() bool { waited = waited || t.isFetching(); return !t.isFetching() }); err != nil {
			return err
		}
		if waited {
			// The wait for a server is not the page's; a page that redirects for ever meets the call's timeout.
			deadline = time.Now().Add(t.settleBound())
		}
		busy, progress, err := t.settlePage(ctx, in, deadline, paint)
		if errors.Is(err, errReplaced) {
			in = nil
			continue
		}
		if err == nil && busy == "" {
			busy, err = t.quiet(ctx, deadline)
		}
		if err != nil {
			return err
		}
		t.lock()
		done := !t.isFetching() && (busy != "" || progress == t.progress() || time.Now().After(deadline))
		if done && busy == "" && progress != t.progress() {
			busy = "the page keeps making requests"
		}
		t.news.busy = busy
		t.unlock()
		if done {
			return nil
		}
	}
}

func (t *Tab) settleBound() time.Duration { return min(settleBound, t.browser.options.Timeout/2) }

// progress grows whenever the page is given something new to act on. The lock is held.
func (t *Tab) progress() int { return t.activity.ended + t.navigations }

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

// awaitDownload reports whether a download that the page asked for has begun by the deadline.
func (t *Tab) awaitDownload(ctx context.Context, deadline time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	return t.await(ctx, func() bool {
		begun := slices.ContainsFunc(t.news.downloads, func(d *download) bool { return d.since.After(t.activity.since) })
		if begun {
			t.activity.ended++ // so that the page is asked again
		}
		return begun
	}) == nil
}

// awaitedDownload is the in-page settle's answer when the page has asked for a download.
const awaitedDownload = "a download"

// settling is a question to a document: has it come to rest?
type settling struct {
	*cdp.Call
	progress int        // the tab's, when it was asked
	early    *earlyWalk // if one was asked for with it
}

// startSettling asks ahead of [Tab.settle], to save a round trip.
func (w *world) startSettling(ctx context.Context, bound time.Duration, paint bool) {
	w.tab.lock()
	progress := w.tab.progress()
	w.tab.unlock()
	walk := w.earlyOptions(ctx)
	w.settling = &settling{Call: w.start("settle", args{"ms": bound.Milliseconds(), "frame": paint, "walk": walk}), progress: progress}
	if walk != nil {
		request := w.objectCall("earlySuspects")
		request.AwaitPromise = true
		w.settling.early = &earlyWalk{in: w, options: *walk, suspecting: w.sendDescribed(request)}
	}
}

func (t *Tab) settlePage(ctx context.Context, in *frame, deadline time.Time, paint bool) (busy string, progress int, err error) {
	progress, t.early = math.MaxInt, nil
	for _, f := range slices.Compact([]*frame{cmp.Or(in, t.main), t.main}) {
		start := func(w *world) { w.startSettling(ctx, time.Until(deadline), paint) }
		w, err := t.worldThen(ctx, f, start)
		if err != nil {
			return "", 0, err
		}
		if w.settling == nil {
			start(w)
		}
		asked := w.settling
		w.settling = nil
		var answer struct {
			Busy   string
			Walked json.RawMessage
		}
		if err := w.await(ctx, asked.Call, &answer); err != nil {
			return "", 0, err
		}
		if answer.Walked != nil {
			t.early, asked.early.result, asked.early.at = asked.early, answer.Walked, time.Now()
		}
		what := answer.Busy
		if what == awaitedDownload && t.awaitDownload(ctx, deadline) {
			what = ""
		}
		if progress = min(progress, asked.progress); what != "" {
			busy = "the page is waiting for " + what
		}
	}
	return busy, progress, nil
}
