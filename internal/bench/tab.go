package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

//go:embed probe.js
var probeScript string

// A tab is a server's tab, as the benchmark's own connection sees it.
type tab struct {
	browser     *chromium
	id, session string
}

func (c *chromium) tabAt(ctx context.Context, url string) (*tab, error) {
	pages, err := c.pages(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(pages, func(page target) bool { return page.URL == url })
	if i < 0 {
		return nil, fmt.Errorf("no tab shows %s", url)
	}
	var attached struct{ SessionID string }
	err = c.call(ctx, "", "Target.attachToTarget", object{"targetId": pages[i].TargetID, "flatten": true}, &attached)
	return &tab{browser: c, id: pages[i].TargetID, session: attached.SessionID}, err
}

// probe runs one function of probe.js in the page. The result may be nil.
func (t *tab) probe(ctx context.Context, function string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	var evaluated struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err = t.browser.call(ctx, t.session, "Runtime.evaluate", object{
		"expression":   fmt.Sprintf("%s.%s(%s)", probeScript, function, encoded),
		"awaitPromise": true, "returnByValue": true,
	}, &evaluated)
	switch {
	case err != nil:
		return err
	case evaluated.ExceptionDetails != nil:
		return fmt.Errorf("probe %s: %s", function, evaluated.ExceptionDetails.Exception.Description)
	case result == nil:
		return nil
	}
	return json.Unmarshal(evaluated.Result.Value, result)
}

// front makes this the visible tab and waits until it has painted and is idle.
func (t *tab) front(ctx context.Context) error {
	if err := t.browser.call(ctx, "", "Target.activateTarget", object{"targetId": t.id}, nil); err != nil {
		return err
	}
	return t.idle(ctx)
}

func (t *tab) idle(ctx context.Context) error { return t.probe(ctx, "idle", nil, nil) }

// think stands for the model's time between two calls. Without it a call would always begin just after a
// frame, while the browser is still drawing the switch of tabs.
func think() { time.Sleep(200*time.Millisecond + rand.N(time.Second/60)) }

// load replaces the document with a new one, even when the tab is at that address already.
func (t *tab) load(ctx context.Context, url string) error {
	var before float64
	if err := t.probe(ctx, "loadedAt", nil, &before); err != nil {
		return err
	}
	var navigated struct{ LoaderID, ErrorText string }
	if err := t.browser.call(ctx, t.session, "Page.navigate", object{"url": url}, &navigated); err != nil {
		return err
	}
	if navigated.ErrorText != "" {
		return fmt.Errorf("load %s: %s", url, navigated.ErrorText)
	}
	if navigated.LoaderID == "" { // Only the fragment changed.
		if err := t.browser.call(ctx, t.session, "Page.reload", object{}, nil); err != nil {
			return err
		}
	}
	err := poll(ctx, url, func() bool {
		var now float64
		return t.probe(ctx, "loadedAt", nil, &now) == nil && now != before
	})
	if err != nil {
		return err
	}
	return t.idle(ctx)
}
