package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/fault"
)

// Navigate loads a URL as [Browser.Open] does, and waits for the page.
func (t *Tab) Navigate(ctx context.Context, url string) (err error) {
	defer coded(&err)
	ctx = t.browser.call(ctx)
	if url, err = t.policy.destination(ctx, url); err != nil {
		return fault.Prefix("url", err)
	}
	return t.load(ctx, url)
}

// load goes to a URL that has been checked. A dialog that this raises is for the next result to report.
func (t *Tab) load(ctx context.Context, url string) error {
	if err := t.enter(ctx); err != nil {
		return err
	}
	defer t.leave()
	ctx, done := t.stoppable(ctx)
	defer done()
	began := false
	err := t.bounded(ctx, 0, func(ctx context.Context) error {
		began = true
		return t.navigate(ctx, url)
	})
	if began && errors.Is(err, errDialog) {
		return nil
	}
	return err
}

func (t *Tab) navigate(ctx context.Context, url string) error {
	t.mark()
	var result struct {
		proto.PageNavigateResult
		IsDownload bool
	}
	err := t.send(proto.PageNavigate{URL: url}).Wait(ctx, &result)
	if err != nil {
		return t.abortLoad(err)
	}
	aborted := result.ErrorText == "net::ERR_ABORTED"
	if result.IsDownload {
		err = t.await(ctx, func() bool { return len(t.news.downloads) > 0 })
	}
	if err == nil {
		err = t.settle(ctx, nil, false)
	}
	t.lock()
	downloaded := len(t.news.downloads) > 0
	t.unlock()
	switch {
	case result.ErrorText == "" || aborted && downloaded:
		return err
	case result.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return fault.New(fault.Navigation, "%s answered with an HTTP error and no page; browser_inspect network has the status", quote(origin(url)))
	}
	return fault.New(fault.Navigation, "%s did not load: %s; check the URL", quote(t.browser.secrets.hideInURL(url)), result.ErrorText)
}

// abortLoad stops a navigation whose server has not answered in time, since it blocks the page.
func (t *Tab) abortLoad(err error) error {
	if !errors.Is(err, ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled) {
		if strings.Contains(err.Error(), "invalid URL") {
			return invalid("the browser does not take that URL; check it")
		}
		return err
	}
	t.send(proto.PageStopLoading{})
	return err
}

func (r *run) navigate(ctx context.Context, step Step) error {
	r.sent, r.whole = true, true
	err := r.tab.navigate(ctx, step.URL)
	r.unsettled, r.last = errors.Is(err, errDialog), nil
	return err
}

func (r *run) reload(ctx context.Context, _ Step) error { return r.travel(ctx, proto.PageReload{}) }

// traverse goes back or forward.
func (r *run) traverse(ctx context.Context, step Step) error {
	var history proto.PageGetNavigationHistoryResult
	if err := r.tab.send(proto.PageGetNavigationHistory{}).Wait(ctx, &history); err != nil {
		return err
	}
	to := history.CurrentIndex + 1
	if step.Op == OpBack {
		to -= 2
	}
	// The blank page that a new tab starts on is not one that the caller visited.
	if to < 0 || to >= len(history.Entries) || to == 0 && history.Entries[0].URL == blankURL {
		return fault.New(fault.NotFound, "there is no page to go %s to", step.Op)
	}
	if !r.tab.policy.granted(ctx, history.Entries[to].URL) {
		return fault.New(fault.NotGranted, "that page of the tab's history is not granted; use navigate")
	}
	return r.travel(ctx, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[to].ID})
}

// travel sends a command that is answered before its navigation begins, and waits for that to end.
func (r *run) travel(ctx context.Context, request proto.Request) error {
	t := r.tab
	r.begin(t.main)
	r.whole = true
	t.lock()
	t.main.enter(fetching)
	t.unlock()
	if err := t.send(request).Wait(ctx, nil); err != nil {
		t.lock()
		t.main.enter(idle)
		t.unlock()
		return err
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	t.lock()
	defer t.unlock()
	if t.main.unreachable {
		return fault.New(fault.Navigation, "the page did not load; the snapshot has the browser's reason")
	}
	return nil
}
