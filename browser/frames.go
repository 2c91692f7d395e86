package browser

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
)

// phase is how far a frame's navigation has come.
type phase int

const (
	idle      phase = iota
	requested       // the page asked for one; it may yet come to nothing
	fetching        // until the response commits, the page answers no command
	parsing
	finishing // the document is complete; its images and frames are not
)

// frame is a browsing context. It outlives its documents, and so does its ref counter.
type frame struct {
	id     proto.PageFrameID
	parent *frame

	// These belong to the call whose turn it is.
	number  int // the N of fNeN; 0 for the main frame and those that no snapshot has shown
	owner   int // the ref of its iframe in the parent's world
	nextRef int

	// These are guarded by browser.mu.
	url         string
	world       *world
	context     proto.RuntimeExecutionContextID // the page's own
	announced   announced                       // ours, if the browser made it unasked
	documents   int
	phase       phase
	since       time.Time // when the phase began
	operated    bool      // the agent has sent input to it
	followed    bool      // its navigation began with a link or form
	steered     bool      // the agent's input took it to another site than the one that it was embedded with
	unreachable bool      // the document is the browser's error page
}

// announced is a script context, and the session within which its id holds.
type announced struct {
	session proto.TargetSessionID
	context proto.RuntimeExecutionContextID
}

func (f *frame) prefix() string {
	if f.number == 0 {
		return ""
	}
	return fmt.Sprint("f", f.number)
}

func (f *frame) enter(p phase) { f.phase, f.since = p, time.Now() }

// frame returns a frame's record, making one if need be. The lock is held.
func (t *Tab) frame(id proto.PageFrameID, parent *frame) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id}
		t.frames[id] = f
	}
	if f.parent == nil && f != parent {
		f.parent = parent
	}
	return f
}

// sessionOf is the session of the process that holds a frame. The lock is held.
func (t *Tab) sessionOf(f *frame) proto.TargetSessionID {
	for ; f != nil; f = f.parent {
		if session, ok := t.remotes[f.id]; ok {
			return session
		}
	}
	if t.session == "" {
		return "detached" // an empty one would address the browser itself
	}
	return t.session
}

// resetFrame forgets a frame's document and the frames within it. The lock is held.
func (t *Tab) resetFrame(f *frame) {
	f.world, f.phase, f.announced = nil, idle, announced{}
	f.documents++
	for id, child := range t.frames {
		if child.parent == f {
			t.resetFrame(child)
			delete(t.frames, id)
		}
	}
	t.activity.forgetRequests(f.id)
}

func (t *Tab) childAttached(e *proto.TargetAttachedToTarget) {
	if e.TargetInfo.Type != "iframe" {
		t.link.Send(e.SessionID, proto.RuntimeRunIfWaitingForDebugger{})
		return
	}
	id := proto.PageFrameID(e.TargetInfo.TargetID)
	t.remotes[id] = e.SessionID
	t.frame(id, nil).world = nil
	t.prepare(e.SessionID)
}

func (t *Tab) childDetached(e *proto.TargetDetachedFromTarget) {
	delete(t.browser.sessions, e.SessionID)
	delete(t.planted, e.SessionID)
	t.link.Abort(e.SessionID, errReplaced)
	for id, session := range t.remotes {
		if session == e.SessionID {
			delete(t.remotes, id)
			if f := t.frames[id]; f != nil {
				f.world = nil
			}
		}
	}
}

// frameEvent has the fields that we use of the Page domain's events about a frame.
type frameEvent struct {
	FrameID       proto.PageFrameID `json:"frameId"`
	ParentFrameID proto.PageFrameID `json:"parentFrameId"`
	URL           string            `json:"url"`
	Name          string            `json:"name"`
	Reason        string            `json:"reason"`
	Disposition   string            `json:"disposition"`
}

func (t *Tab) handleFrames(event cdp.Event) {
	switch event.Method {
	case "Page.frameNavigated":
		on(event, t.committed)
	case "Runtime.executionContextCreated":
		on(event, func(e *proto.RuntimeExecutionContextCreated) {
			if aux := e.Context.AuxData; aux["isDefault"].Bool() {
				t.frame(proto.PageFrameID(aux["frameId"].Str()), nil).context = e.Context.ID
			} else if f := t.frames[proto.PageFrameID(aux["frameId"].Str())]; f != nil && e.Context.Name == t.link.name {
				f.announced = announced{event.Session, e.Context.ID}
			}
		})
	case "Page.frameAttached":
		on(event, func(e *frameEvent) { t.frame(e.FrameID, t.frame(e.ParentFrameID, nil)) })
	case "Page.frameDetached", "Page.frameRequestedNavigation", "Page.frameStartedNavigating",
		"Page.frameStartedLoading", "Page.frameStoppedLoading", "Page.navigatedWithinDocument", "Page.lifecycleEvent":
		on(event, func(e *frameEvent) {
			if f := t.frames[e.FrameID]; f != nil {
				t.advance(f, event.Method, e)
			}
		})
	}
}

// advance moves a frame through the phases of a navigation.
func (t *Tab) advance(f *frame, method string, e *frameEvent) {
	switch method {
	case "Page.frameDetached":
		if e.Reason != "swap" {
			t.resetFrame(f)
			delete(t.frames, f.id)
		}
	case "Page.frameRequestedNavigation":
		if e.Disposition == "newTab" || e.Disposition == "newWindow" {
			t.activity.newTab = pendingTab{url: e.URL, since: time.Now()}
		} else if f.phase != fetching {
			f.enter(requested)
			f.followed = e.Reason == "anchorClick" || strings.HasPrefix(e.Reason, "formSubmission")
		}
	case "Page.frameStartedNavigating":
		f.enter(fetching)
	case "Page.frameStartedLoading":
		if f.phase <= requested {
			f.enter(fetching)
		}
	case "Page.lifecycleEvent":
		if e.Name == "DOMContentLoaded" && f.phase == parsing {
			f.enter(finishing)
			t.loaded()
		} else if e.Name == "load" && f.phase >= parsing {
			if f.enter(idle); f != t.main {
				t.activity.ended++
			}
		}
	case "Page.frameStoppedLoading":
		// The old document may finish just after it has asked for the next.
		if f.phase != requested {
			f.enter(idle)
		}
	case "Page.navigatedWithinDocument":
		if f.phase <= fetching {
			f.enter(idle)
		}
		if f.url = e.URL; f == t.main && t.url != e.URL {
			t.url = e.URL
			t.navigations++
		}
	}
}

func (t *Tab) committed(e *proto.PageFrameNavigated) {
	var f *frame
	if e.Frame.ParentID == "" {
		f = t.main
		delete(t.frames, f.id)
		f.id, t.frames[e.Frame.ID] = e.Frame.ID, f
	} else {
		f = t.frame(e.Frame.ID, t.frame(e.Frame.ParentID, nil))
	}
	before := f.url
	t.resetFrame(f)
	if f.url, f.unreachable = e.Frame.URL+e.Frame.URLFragment, e.Frame.UnreachableURL != ""; f.unreachable {
		f.url = e.Frame.UnreachableURL
	}
	if f != t.main && t.activity.byInput && origin(f.url) != origin(before) {
		recent := time.Since(t.activity.since) < 2*settleBound
		f.steered = f.steered || f.followed || t.activity.byScript && recent || isWeb(before) && (f.operated || recent)
	}
	f.followed = false
	if e.Type != proto.PageNavigationTypeBackForwardCacheRestore {
		f.enter(parsing)
	} else {
		t.loaded()
	}
	if f == t.main {
		t.url, t.title = f.url, ""
		t.activity.byInput, t.activity.byScript = false, false
		t.navigations++
		t.family().notify()
	}
}
