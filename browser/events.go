package browser

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
)

// on decodes an event for its handler. One that does not decode comes from a browser that we cannot follow.
func on[E any](event cdp.Event, handle func(*E)) {
	var e E
	if json.Unmarshal(event.Params, &e) == nil {
		handle(&e)
	}
}

// handle applies an event to the state that it concerns. It runs on the connection's reader, and never waits.
func (b *Browser) handle(l *link, event cdp.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.sessions[event.Session]; t != nil {
		t.handle(event)
		t.notify()
		return
	}
	switch event.Method {
	case "Target.targetCreated":
		on(event, func(e *struct{ TargetInfo givenTarget }) { b.targetCreated(l, &e.TargetInfo) })
	case "Target.targetInfoChanged":
		on(event, func(e *proto.TargetTargetInfoChanged) {
			if t := b.byTarget(e.TargetInfo.TargetID); t != nil {
				t.update(e.TargetInfo)
				t.family().notify()
			}
		})
	case "Target.targetCrashed":
		on(event, func(e *proto.TargetTargetCrashed) {
			// A session hears of a crash itself, but not of one that came while it was being made.
			if t := b.byTarget(e.TargetID); t == nil {
				l.crashed = e.TargetID
			} else if t.session == "" && (t.attaching != nil || t.url == blankURL) {
				t.crashed = true
				t.stop(errCrashed)
			}
		})
	case "Target.targetDestroyed":
		on(event, func(e *struct {
			TargetID proto.TargetTargetID
			Closed   bool // a relay says so, since it also destroys a tab that is withdrawn
		}) {
			if t := b.byTarget(e.TargetID); t != nil {
				if l.relay != nil && !e.Closed && t.policy.session != nil {
					t.policy.session.TabWithdrawn(string(t.target))
				}
				delete(b.given, t.target)
				t.end(l.closedError(e.Closed))
				t.family().notify()
			}
		})
	case "Target.attachedToTarget":
		on(event, func(e *proto.TargetAttachedToTarget) {
			if t := b.byTarget(e.TargetInfo.TargetID); t != nil {
				t.attached(e.SessionID)
			}
		})
	case "Target.detachedFromTarget":
		on(event, func(e *proto.TargetDetachedFromTarget) {
			if t := b.sessions[e.SessionID]; t != nil {
				t.disconnect(l.detachedError())
			}
		})
	case "Browser.downloadWillBegin":
		on(event, func(e *proto.BrowserDownloadWillBegin) { b.downloadBegan(l, e) })
	case "Browser.downloadProgress":
		on(event, func(e *downloadProgress) { b.downloadMoved(l, e) })
	}
}

// targetCreated makes the popups of our tabs ours. It attaches at once, so as to see their dialogs.
func (b *Browser) targetCreated(l *link, target *givenTarget) {
	info := &target.TargetTargetInfo
	if l.relay != nil && (target.GivenAt != "" || b.byTarget(info.OpenerID) == nil) {
		b.accept(l, target)
		return
	}
	if !isPage(info) || b.byTarget(info.TargetID) != nil || len(b.tabs) >= maxTabs && l.relay == nil {
		return
	}
	opener := b.byTarget(info.OpenerID)
	if opener == nil && info.OpenerID == "" && info.URL != blankURL {
		// A link opened with a modifier key has no opener, but its tab has announced it.
		if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.link == l && t.activity.expectsTab(info.URL, !l.policy.personal) }); i >= 0 {
			opener = b.tabs[i]
		}
	}
	if opener == nil {
		return
	}
	popup := b.own(l, info)
	popup.opener, popup.openedBy = opener, opener.subject()
	popup.requestAttach()
	opener.news.popups = append(opener.news.popups, popup)
	opener.activity.newTab = pendingTab{}
	opener.notify()
}

func (t *Tab) handle(event cdp.Event) {
	session := event.Session
	switch event.Method {
	case "Target.attachedToTarget":
		on(event, t.childAttached)
	case "Target.detachedFromTarget":
		on(event, t.childDetached)
	case "Inspector.targetCrashed":
		t.sessionCrashed(session)
	case "Page.javascriptDialogOpening":
		on(event, t.dialogOpened)
	case "Page.javascriptDialogClosed":
		t.news.dialog = nil
	case "Page.fileChooserOpened":
		on(event, func(e *proto.PageFileChooserOpened) { t.activity.chooser = &chooser{e, session} })
	case "Runtime.bindingCalled":
		on(event, func(e *proto.RuntimeBindingCalled) { t.bindingCalled(session, e) })
	case "Input.dragIntercepted":
		on(event, func(e *proto.InputDragIntercepted) { t.activity.drag = e.Data })
	default:
		t.handleFrames(event)
		t.handleRequests(event)
		t.handleConsole(event)
	}
}

func (t *Tab) dialogOpened(e *proto.PageJavascriptDialogOpening) {
	t.news.dialog = &Dialog{Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt}
	t.dialogSince = time.Now()
	t.stop(errDialog)
	for _, other := range t.browser.tabs {
		t.browser.suspectDialogs(other)
	}
}

func (t *Tab) sessionCrashed(session proto.TargetSessionID) {
	t.link.Abort(session, errCrashed)
	if session != t.session {
		return
	}
	t.crashed, t.news.dialog = true, nil
	t.navigations++
	t.resetFrame(t.main)
	t.stop(errCrashed)
}
