package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

// Tab is one page of a [Browser]. It is safe for concurrent use; its calls take turns.
type Tab struct {
	browser *Browser
	link    *link
	policy  policy
	id      string
	target  proto.TargetTargetID
	turn    wait.Turn

	// These belong to the call whose turn it is.
	reading   *reading     // the last snapshot given out
	picture   *picture     // the last capture
	casting   bool         // see [world.drawUntil]
	wanted    *walkOptions // the walk that is to follow the next rest
	early     *earlyWalk
	lastFrame int  // the highest frame number given out
	stuck     bool // the last call timed out

	// These are guarded by browser.mu.
	title, url  string
	opener      *Tab
	openedBy    string // the opener's URL at the time
	borrowed    bool   // it is the blank tab that the browser had; see [Browser.newTab]
	released    bool   // it was detached since its last snapshot
	idle        *time.Timer
	halted      bool                    // Stop was pressed since the last read
	halt        context.CancelCauseFunc // ends the batch in progress
	overlays    []*Overlay              // those that have been in it
	loadQueued  bool
	inbox       []func() // overlay messages that wait for delivery
	gone        error    // why the tab no longer exists
	crashed     bool
	dialogSince time.Time
	preparing   *cdp.Call
	attaching   *cdp.Call
	session     proto.TargetSessionID
	remotes     map[proto.PageFrameID]proto.TargetSessionID // frames in other processes
	planted     map[proto.TargetSessionID]bool              // see [Tab.plant]
	frames      map[proto.PageFrameID]*frame
	main        *frame
	navigations int      // how often the URL or the document has changed
	issued      []string // recent snapshot ids
	changed     chan struct{}
	interrupt   context.CancelCauseFunc // ends the wait of the call in progress
	activity    activity
	news        news
	logs        logs
}

// ID is the tab's short name, such as t1. It is never reused.
func (t *Tab) ID() string { return t.id }

// Close closes the tab at once, without asking the page. A call in progress on it fails.
func (t *Tab) Close(ctx context.Context) (err error) {
	defer coded(&err)
	t.lock()
	gone, borrowed := t.gone, t.borrowed
	t.borrowed = false
	t.unlock()
	if gone != nil {
		return gone
	}
	// A browser may end with its last tab.
	if borrowed {
		if _, err := t.browser.createBlank(ctx, t.link); err != nil {
			return err
		}
	}
	err = t.browser.ask(ctx, t.link, proto.TargetCloseTarget{TargetID: t.target}, nil)
	if _, refused := errors.AsType[*cdp.Error](err); err != nil && !refused {
		return err
	}
	// A frozen page takes the browser a moment to end.
	ctx, cancel := context.WithTimeout(ctx, t.browser.options.Timeout)
	defer cancel()
	return t.await(ctx, func() bool { return t.gone != nil })
}

func (t *Tab) navigationCount() int {
	t.lock()
	defer t.unlock()
	return t.navigations
}

func (t *Tab) lock()   { t.browser.mu.Lock() }
func (t *Tab) unlock() { t.browser.mu.Unlock() }

// own returns the tab for a target, making it the caller's if it is not yet. The lock is held.
func (b *Browser) own(l *link, info *proto.TargetTargetInfo) *Tab {
	if t := b.byTarget(info.TargetID); t != nil {
		return t
	}
	b.lastTab++
	t := &Tab{
		browser: b, link: l, policy: l.policy, id: fmt.Sprint("t", b.lastTab), target: info.TargetID, turn: wait.NewTurn(),
		changed: make(chan struct{}), planted: map[proto.TargetSessionID]bool{},
		remotes: map[proto.PageFrameID]proto.TargetSessionID{}, frames: map[proto.PageFrameID]*frame{},
	}
	t.main = t.frame(proto.PageFrameID(info.TargetID), nil)
	b.tabs = append(b.tabs, t)
	t.update(info)
	if !l.alive() {
		t.end(errLost)
	}
	return t
}

// update takes the browser's word for a tab's title, and for its URL until the page itself reports it.
func (t *Tab) update(info *proto.TargetTargetInfo) {
	t.title = info.Title
	if t.session == "" || t.main.url == "" {
		t.url = info.URL
	}
	if t.policy.personal && t.policy.session != nil {
		t.policy.session.GrantTab(approval.Choice{ID: string(t.target), Title: info.Title, URL: info.URL})
	}
}

// end records that the tab no longer exists. The lock is held.
func (t *Tab) end(why error) {
	b := t.browser
	b.tabs = slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == t })
	if t.gone = why; t.idle != nil {
		t.idle.Stop()
	}
	if t.policy.session != nil {
		t.policy.session.ForgetTab(string(t.target))
	}
	t.disconnect(why)
}

// disconnect forgets the tab's sessions, and fails what waits on them. The lock is held.
func (t *Tab) disconnect(why error) {
	for session, owner := range t.browser.sessions {
		if owner == t {
			delete(t.browser.sessions, session)
			t.link.Abort(session, why)
		}
	}
	t.session, t.attaching, t.news.dialog = "", nil, nil
	clear(t.remotes)
	clear(t.planted)
	t.resetFrame(t.main)
	// What the page does from now on goes unseen.
	t.main.url, t.released = "", true
	t.navigations++
	t.overlaysEnded()
	t.stop(why)
}

func (t *Tab) stop(why error) {
	if t.interrupt != nil {
		t.interrupt(why)
	}
	t.notify()
}

// notify wakes those who wait for the tab's state to change. The lock is held.
func (t *Tab) notify() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// await returns once done, which runs under the lock, is true.
func (t *Tab) await(ctx context.Context, done func() bool) error {
	for {
		t.lock()
		ok, changed := done(), t.changed
		t.unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// requestAttach starts attaching, if that has not been done. The lock is held.
func (t *Tab) requestAttach() *cdp.Call {
	if t.attaching == nil {
		t.attaching = t.link.Send("", proto.TargetAttachToTarget{TargetID: t.target, Flatten: true})
	}
	return t.attaching
}

// attach returns once the tab has a session. The browser announces it before it replies.
func (t *Tab) attach(ctx context.Context) error {
	t.lock()
	call := t.requestAttach()
	t.unlock()
	err := call.Wait(ctx, nil)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		t.lock()
		t.attaching = nil
		t.unlock()
		if relayRefusal(err) != nil {
			return err
		}
		return fault.New(fault.Unavailable, "the browser does not give access to %s: %s", t.id, refusal.Message)
	}
	return err
}

// attached takes up the tab's new session. The lock is held.
func (t *Tab) attached(session proto.TargetSessionID) {
	t.session, t.preparing = session, t.prepare(session)
	t.used()
}

// prepare turns on a new session's events, and returns its last command. The lock is held.
func (t *Tab) prepare(session proto.TargetSessionID) *cdp.Call {
	t.browser.sessions[session] = t
	// Bodies are never asked for, so the browser need keep none.
	for _, request := range []proto.Request{
		proto.PageEnable{},
		proto.RuntimeEnable{},
		proto.NetworkEnable{MaxTotalBufferSize: new(0), MaxResourceBufferSize: new(0), MaxPostDataSize: new(1)},
		proto.LogEnable{},
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: t.link.name},
		proto.PerformanceEnable{},
		proto.PageSetLifecycleEventsEnabled{Enabled: true},
		// A tab in the background then draws frames and takes keys without being raised.
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
		proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true},
	} {
		t.link.Send(session, request)
	}
	return t.link.Send(session, proto.RuntimeRunIfWaitingForDebugger{})
}

// send queues a command for the tab's page.
func (t *Tab) send(request proto.Request) *cdp.Call {
	t.lock()
	defer t.unlock()
	return t.link.Send(t.sessionOf(t.main), request)
}
