package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// claimScript is true for the first who runs it in a blank page that holds nothing and has been nowhere.
const claimScript = `location.href === 'about:blank' && history.length === 1 && !opener && !name &&
document.documentElement.outerHTML === '<html><head></head><body></body></html>' && !!(document.documentElement.dataset.claimed = 'yes')`

// newTab returns a blank tab of the caller's. A browser that was started for automation has one waiting, which
// is ready much sooner than a new one, and is the one that a pool's live view shows.
func (b *Browser) newTab(ctx context.Context, l *link) (*Tab, error) {
	b.mu.Lock()
	shared := len(b.tabs) == 0 && l.process == nil && l.relay == nil
	b.mu.Unlock()
	if shared {
		if t, err := b.takeVacant(ctx, l); t != nil || err != nil {
			return t, err
		}
	}
	id, err := b.createBlank(ctx, l)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ownBlank(l, id), nil
}

// createBlank leaves the person the tab that they are looking at.
func (b *Browser) createBlank(ctx context.Context, l *link) (proto.TargetTargetID, error) {
	var created proto.TargetCreateTargetResult
	err := b.ask(ctx, l, proto.TargetCreateTarget{URL: blankURL, Background: l.process == nil}, &created)
	return created.TargetID, err
}

// ownBlank is [Browser.own] for a tab that has yet to load a page. The lock is held.
func (b *Browser) ownBlank(l *link, id proto.TargetTargetID) *Tab {
	t := b.own(l, &proto.TargetTargetInfo{TargetID: id, URL: blankURL})
	t.crashed = t.crashed || l.crashed == id
	return t
}

// takeVacant returns the browser's only tab if that is blank and nobody's, and otherwise nil.
func (b *Browser) takeVacant(ctx context.Context, l *link) (*Tab, error) {
	_, pages, err := b.pages(ctx, l.source)
	if err != nil {
		return nil, err
	}
	if len(pages) == 0 {
		// Another session could find this one vacant, so it is claimed like any other.
		id, err := b.createBlank(ctx, l)
		if err != nil {
			return nil, err
		}
		pages = append(pages, &proto.TargetTargetInfo{TargetID: id, URL: blankURL})
	}
	if len(pages) > 1 || pages[0].URL != blankURL || pages[0].Attached {
		return nil, nil
	}
	var attached proto.TargetAttachToTargetResult
	attaching := l.Send("", proto.TargetAttachToTarget{TargetID: pages[0].TargetID, Flatten: true})
	soon, cancel := context.WithTimeout(ctx, patience+2*l.Trip())
	defer cancel()
	if attaching.Wait(soon, &attached) != nil {
		return nil, nil //nolint:nilerr // a new tab will do
	}
	var claim proto.RuntimeEvaluateResult
	if l.Send(attached.SessionID, proto.RuntimeEvaluate{Expression: claimScript}).Wait(soon, &claim) != nil || !claim.Result.Value.Bool() {
		l.Send("", proto.TargetDetachFromTarget{SessionID: attached.SessionID})
		return nil, nil //nolint:nilerr // likewise
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.ownBlank(l, pages[0].TargetID)
	t.borrowed, t.attaching = true, attaching
	t.attached(attached.SessionID)
	return t, nil
}
