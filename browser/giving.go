package browser

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

// Request asks the person, through the Session's Approver, to hand over one of their tabs.
func (b *Browser) Request(ctx context.Context, hint string) (_ *Tab, err error) {
	defer coded(&err)
	if b.options.Session == nil || !b.direct.policy.personal && b.options.Relay == nil {
		return nil, fault.New(fault.Unavailable, "this browser has no tabs of the person's to ask for; call browser_tabs open with a url")
	}
	if !b.direct.policy.personal || b.options.OpenInRelay {
		if _, err := b.connect(ctx, b.relayed); err != nil {
			return nil, err
		}
	}
	choices, err := b.Choices(ctx)
	if err != nil {
		return nil, err
	}
	if len(choices) == 0 {
		return nil, fault.New(fault.NotFound, "the browser has no web page open; call browser_tabs open with a url")
	}
	var tab *Tab
	_, err = b.options.Session.ChooseTab(b.call(ctx), budget.Clip(hint, 300), choices, func(id string) (err error) {
		tab, err = b.take(ctx, id, false)
		return err
	})
	return tab, err
}

// Choices lists the tabs that the person could give, without attaching to them. It is for their eyes,
// never a model's. It starts no browser.
func (b *Browser) Choices(ctx context.Context) (choices []approval.Choice, err error) {
	defer coded(&err)
	if relay := b.options.Relay; relay != nil && relay.Connected() {
		if choices, err = relay.Choices(ctx); err != nil {
			return nil, err
		}
	}
	_, pages, err := b.personalPages(ctx)
	for _, page := range pages {
		choices = append(choices, approval.Choice{ID: string(page.TargetID), Title: page.Title, URL: page.URL})
	}
	return slices.DeleteFunc(choices, func(c approval.Choice) bool { return b.options.Session != nil && b.options.Session.Protected(c.URL) }), err
}

// personalPages are the web pages of an attached browser or a kept profile.
func (b *Browser) personalPages(ctx context.Context) (*link, []*proto.TargetTargetInfo, error) {
	b.mu.Lock()
	running := b.direct.link.alive()
	b.mu.Unlock()
	if !b.direct.policy.personal || !running && b.options.Endpoint == "" {
		return nil, nil, nil
	}
	l, pages, err := b.pages(ctx, b.direct)
	return l, slices.DeleteFunc(pages, func(page *proto.TargetTargetInfo) bool { return !isWeb(page.URL) }), err
}

// Give hands the conversation one of [Browser.Choices], with the site that it is on. Call it only on the person's word.
func (b *Browser) Give(ctx context.Context, id string) (_ *Tab, err error) {
	defer coded(&err)
	return b.take(ctx, id, true)
}

func (b *Browser) take(ctx context.Context, id string, withSite bool) (*Tab, error) {
	l, pages, err := b.personalPages(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(pages, func(page *proto.TargetTargetInfo) bool { return string(page.TargetID) == id }); i >= 0 {
		if session := b.options.Session; session != nil && withSite {
			if err := session.GrantSite(pages[i].URL); err != nil {
				return nil, err
			}
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.own(l, pages[i]), nil
	}
	if b.options.Relay == nil {
		return nil, fault.New(fault.NotFound, "that tab is no longer open; ask for another")
	}
	if _, err := b.connect(ctx, b.relayed); err != nil {
		return nil, err
	}
	// Giving a tab again grants its site again. A chosen tab has the site that the person was shown, and
	// not one that it has moved to since.
	b.mu.Lock()
	delete(b.given, proto.TargetTargetID(id))
	if !withSite {
		b.given[proto.TargetTargetID(id)] = siteSettled
	}
	b.mu.Unlock()
	if err := b.options.Relay.Give(ctx, id); err != nil {
		b.mu.Lock()
		delete(b.given, proto.TargetTargetID(id))
		b.mu.Unlock()
		return nil, err
	}
	return b.Tab(ctx, id)
}

// siteSettled marks a tab whose site was granted before the relay announced it.
const siteSettled = "settled"

// revoked ends the use of a tab at once, also within a batch.
func (b *Browser) revoked(grant approval.Grant) {
	b.mu.Lock()
	t := b.byTarget(proto.TargetTargetID(grant.Tab))
	if grant.Kind != approval.KindTab || t == nil {
		b.retireOverlays()
		b.mu.Unlock()
		return
	}
	t.gone = errWithdrawn
	t.stop(errWithdrawn)
	delete(b.given, t.target)
	b.mu.Unlock()

	t.detach(errWithdrawn)
	b.mu.Lock()
	t.end(errWithdrawn)
	b.mu.Unlock()
	if relay := t.link.relay; relay != nil {
		ctx, cancel := context.WithTimeout(b.life, b.options.Timeout)
		defer cancel()
		_ = relay.Withdraw(ctx, grant.Tab)
	}
}

// record puts a use of the tab in the session's log, which never has what was typed or read.
func (t *Tab) record(op string, err error) {
	if t.policy.session == nil {
		return
	}
	t.policy.session.Record(approval.Action{Op: op, Tab: t.id, Site: origin(t.location()), Outcome: fault.Outcome(err)})
}
