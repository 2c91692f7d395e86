package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// maxTabs bounds the tabs that a session opens, popups included.
const maxTabs = 100

// TabInfo identifies a tab. For a site that is not granted, it has no title and only the URL's origin.
type TabInfo struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// TabList is the tabs that the caller may use.
type TabList []TabInfo

// String is the list as a model reads it.
func (l TabList) String() string {
	var h budget.Header
	h.Add("tabs", fmt.Sprint(len(l)))
	lines := make([]string, len(l))
	for i, tab := range l {
		lines[i] = tab.line(min(300, h.Room(budget.Default)/len(l)-1))
	}
	return h.With(strings.Join(lines, "\n"))
}

// Open loads a URL in a new tab. A bare host name gets https://, or http:// if it is local.
func (b *Browser) Open(ctx context.Context, url string) (_ *Tab, err error) {
	defer coded(&err)
	ctx = b.call(ctx)
	if url, err = b.home().policy.destination(ctx, url); err != nil {
		return nil, fault.Prefix("url", err)
	}
	l, err := b.connect(ctx, b.home())
	if err != nil {
		return nil, err
	}
	if b.isFull() {
		return nil, invalid("%d tabs are open, which is the limit; close some, or navigate one of them", maxTabs)
	}
	t, err := b.newTab(context.WithoutCancel(ctx), l)
	if err != nil {
		return nil, err
	}
	err = t.load(ctx, url)
	if t.record("open", err); err != nil {
		_ = t.Close(context.WithoutCancel(ctx))
		return nil, err
	}
	return t, nil
}

func (b *Browser) isFull() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.options.Session != nil && len(b.tabs) >= maxTabs
}

// Tabs lists the tabs without attaching to them: with a Session those that it opened or was given,
// otherwise all. It launches no browser.
func (b *Browser) Tabs(ctx context.Context) (_ TabList, err error) {
	defer coded(&err)
	if err := b.refresh(ctx); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	list := TabList{}
	for _, t := range b.tabs {
		list = append(list, t.info(ctx))
	}
	return list, nil
}

// refresh asks each browser that is within reach for its tabs.
func (b *Browser) refresh(ctx context.Context) error {
	for _, s := range []*source{b.direct, b.relayed} {
		b.mu.Lock()
		running := s.link.alive()
		b.mu.Unlock()
		if !running && (s == b.direct && b.options.Endpoint == "" || s == b.relayed && (s.relay == nil || !s.relay.Connected())) {
			continue
		}
		l, pages, err := b.pages(ctx, s)
		if err != nil {
			return err
		}
		b.mu.Lock()
		for _, page := range pages {
			if t := b.byTarget(page.TargetID); t != nil {
				t.update(page)
			} else if b.options.Session == nil {
				b.own(l, page)
			}
		}
		b.mu.Unlock()
	}
	return nil
}

// Tab returns the tab with an id such as t1 or a target id, or the one that gave out a snapshot id or cursor.
// An empty id means the only tab.
func (b *Browser) Tab(ctx context.Context, id string) (_ *Tab, err error) {
	defer coded(&err)
	t, err := b.lookUp(strings.TrimSpace(id))
	if err == nil || b.options.Session != nil && b.options.Relay == nil {
		return t, err
	}
	if err := b.refresh(ctx); err != nil {
		return nil, err
	}
	return b.lookUp(strings.TrimSpace(id))
}

func (b *Browser) lookUp(id string) (*Tab, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	base, _, _ := strings.Cut(id, ".")
	ids := make([]string, len(b.tabs))
	for i, t := range b.tabs {
		if ids[i] = t.id; base == t.id || base == string(t.target) || slices.Contains(t.issued, base) {
			return t, nil
		}
	}
	open := budget.Clip(strings.Join(ids, ", "), 120)
	switch {
	case len(ids) == 0 && b.direct.link != nil && !b.direct.link.alive():
		return nil, errLost
	case len(ids) == 0:
		return nil, fault.New(fault.NotFound, "no tab is open or given; call browser_tabs open with a url, or request for one of the person's")
	case id != "" && !snapshotPattern().MatchString(base):
		return nil, fault.New(fault.NotFound, "tab: there is no tab %s; give one of %s", quote(id), open)
	case len(ids) > 1:
		return nil, fault.New(fault.Ambiguous, "tab: several tabs are open; give one of %s", open)
	}
	return b.tabs[0], nil
}

func (b *Browser) pages(ctx context.Context, s *source) (*link, []*proto.TargetTargetInfo, error) {
	l, err := b.connect(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	var all proto.TargetGetTargetsResult
	if err := b.ask(ctx, l, proto.TargetGetTargets{}, &all); err != nil {
		return nil, nil, err
	}
	return l, slices.DeleteFunc(all.TargetInfos, func(info *proto.TargetTargetInfo) bool { return !isPage(info) }), nil
}

func isPage(info *proto.TargetTargetInfo) bool {
	return info.Type == proto.TargetTargetInfoTypePage && info.Subtype == "" && !strings.HasPrefix(info.URL, "devtools:")
}

// ask puts a command to the browser itself. One that does not answer is dropped, so that the next call starts afresh.
func (b *Browser) ask(ctx context.Context, l *link, request proto.Request, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, b.options.Timeout, errSilent)
	defer cancel()
	err := l.Send("", request).Wait(ctx, result)
	if errors.Is(err, errSilent) {
		l.Close()
	}
	return err
}

var errSilent = fault.New(fault.Timeout, "the browser stopped answering and was let go; call browser_tabs open to start again")

func (b *Browser) byTarget(id proto.TargetTargetID) *Tab {
	if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.target == id }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// coded makes *err an [Error].
func coded(err *error) {
	if errors.Is(*err, cdp.ErrClosed) {
		*err = errLost
	} else if refusal := relayRefusal(*err); refusal != nil {
		*err = refusal
	} else if *err != nil {
		*err = fault.From(*err)
	}
}
