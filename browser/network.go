package browser

import (
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/cdp"
)

// request is one that a receipt waits for.
type request struct {
	entry *logged
	frame proto.PageFrameID
}

// requestEvent has the fields that we use of the Network domain's events. Headers and bodies are never decoded.
type requestEvent struct {
	RequestID        proto.NetworkRequestID
	LoaderID         string
	FrameID          proto.PageFrameID
	Type             proto.NetworkResourceType
	DocumentURL      string
	Request          struct{ Method, URL string }
	Response         struct{ Status int }
	RedirectResponse struct{ Status int }
	ErrorText        string
}

func (a *activity) forgetRequests(frame proto.PageFrameID) {
	for id, r := range a.requests {
		if r.frame == frame {
			delete(a.requests, id)
		}
	}
}

func (t *Tab) handleRequests(event cdp.Event) {
	switch event.Method {
	case "Network.requestWillBeSent":
		on(event, t.requestBegan)
	case "Network.responseReceived":
		on(event, func(e *requestEvent) {
			if entry := t.logs.request(e.RequestID); entry != nil {
				entry.Status = e.Response.Status
			}
		})
	case "Network.loadingFinished", "Network.loadingFailed":
		on(event, func(e *requestEvent) {
			if t.activity.requests[e.RequestID] != nil {
				delete(t.activity.requests, e.RequestID)
				t.activity.ended++
			}
			if entry := t.logs.request(e.RequestID); entry != nil {
				entry.Text = e.ErrorText
			}
		})
	}
}

func (t *Tab) requestBegan(e *requestEvent) {
	if strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	if redirected := t.logs.request(e.RequestID); redirected != nil {
		redirected.Status = e.RedirectResponse.Status
	}
	entry := &logged{Entry: Entry{Method: budget.Clip(e.Request.Method, 20), URL: clipEntry(e.Request.URL)}, page: t.url, request: e.RequestID}
	if e.Type == proto.NetworkResourceTypeDocument && e.FrameID == t.main.id {
		entry.page = e.DocumentURL
	}
	entry.frame = t.frames[e.FrameID].restricted()
	t.logs.network.add(entry)

	// Frames track their own documents. A worker's script, which has no loader, ends in the worker's session.
	switch e.Type {
	case proto.NetworkResourceTypeFetch, proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeScript, proto.NetworkResourceTypeStylesheet:
		if e.LoaderID != "" && t.activity.requests != nil && len(t.activity.requests) < logSize {
			t.activity.requests[e.RequestID] = &request{entry: entry, frame: e.FrameID}
		}
	default:
	}
}
