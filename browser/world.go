package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// errReplaced is the answer of a document that has gone.
var errReplaced = fault.New(fault.StaleSnapshot, "the page navigated; call browser_read")

// world is our script in one document.
type world struct {
	tab      *Tab
	frame    *frame
	session  proto.TargetSessionID
	context  proto.RuntimeExecutionContextID
	api      proto.RuntimeRemoteObjectID
	probe    *cdp.Call  // answered with the probe's function for entering a closed root
	seen     bool       // a person may be looking at it
	overlays []*Overlay // those installed; guarded by browser.mu
	hasBar   bool       // the Stop button has been shown; guarded likewise
	settling *settling  // asked ahead
	told     int        // how many of its passwords we have

	document  proto.RuntimeRemoteObjectID // and listening, which are for [world.withListeners]
	listening map[proto.DOMBackendNodeID]bool
	nodes     float64                   // the count of DOM nodes when closed roots were last looked for
	fewHosts  bool                      // the last search did not need that count
	children  map[int]proto.PageFrameID // by the ref of their iframe
}

// world returns the script of a frame's present document, putting it there if need be.
func (t *Tab) world(ctx context.Context, f *frame) (*world, error) {
	return t.worldThen(ctx, f, func(*world) {})
}

// worldThen lets first start a call in a new world, in the same round trip as its script.
func (t *Tab) worldThen(ctx context.Context, f *frame, first func(*world)) (*world, error) {
	for {
		t.lock()
		known, documents, id, session := f.world, f.documents, f.id, t.sessionOf(f)
		t.unlock()
		if known != nil {
			return known, nil
		}
		w := &world{tab: t, frame: f, session: session, children: map[int]proto.PageFrameID{}}
		url, err := w.install(ctx, id, first)
		t.lock()
		current := f.documents == documents
		if current && err == nil {
			if f.world = w; !strings.HasPrefix(url, "chrome-error:") {
				f.url = url
			}
			if f == t.main && f.url != "" {
				t.url = f.url
			}
		}
		detached := t.frames[f.id] != f
		t.unlock()
		if detached || err != nil && (current || !errors.Is(err, errReplaced)) {
			return nil, cmp.Or(err, error(errReplaced))
		}
	}
}

func (w *world) install(ctx context.Context, id proto.PageFrameID, first func(*world)) (url string, err error) {
	l := w.tab.link
	w.tab.plant(w.frame)
	if w.context, err = w.findContext(ctx, id); err != nil {
		return "", err
	}
	made := w.sendBuild()
	located := w.send(proto.RuntimeEvaluate{ContextID: w.context, Expression: "[location.href, navigator.userAgent]", ReturnByValue: true})
	w.sendProbe()
	first(w)
	api, err := w.remote(ctx, made)
	if err == nil && api.ObjectID == "" {
		// The document was in the history cache when the script was planted.
		w.send(proto.RuntimeEvaluate{ContextID: w.context, Expression: pageScript()})
		made = w.sendBuild()
		first(w)
		api, err = w.remote(ctx, made)
	}
	if err != nil {
		return "", err
	}
	w.api = api.ObjectID
	location, err := w.remote(ctx, located)
	if err != nil {
		return "", err
	}
	w.seen = l.relay != nil || !strings.Contains(location.Value.Get("1").Str(), "Headless")
	return location.Value.Get("0").Str(), nil
}

// findContext returns our isolated world in a frame. A new document announces it well before it answers a command.
func (w *world) findContext(ctx context.Context, id proto.PageFrameID) (proto.RuntimeExecutionContextID, error) {
	t := w.tab
	var asking *cdp.Call
	for {
		t.lock()
		known, changed := w.frame.announced, t.changed
		w.frame.announced = announced{} // so that one which has gone is tried only once
		t.unlock()
		if known.session == w.session {
			return known.context, nil
		}
		if asking == nil {
			asking = w.send(proto.PageCreateIsolatedWorld{FrameID: id, WorldName: t.link.name})
		}
		select {
		case <-changed:
			continue
		case <-asking.Done():
		case <-ctx.Done():
		}
		var created proto.PageCreateIsolatedWorldResult
		err := w.wait(ctx, asking, &created)
		return created.ExecutionContextID, err
	}
}

// inPage sends a script to the page's own world. It returns nil if the frame has none.
func (w *world) inPage(request proto.RuntimeEvaluate) *cdp.Call {
	w.tab.lock()
	defer w.tab.unlock()
	if _, root := w.tab.remotes[w.frame.id]; !root && w.frame != w.tab.main {
		if request.ContextID = w.frame.context; request.ContextID == 0 {
			return nil
		}
	}
	return w.send(request)
}

func (w *world) send(request proto.Request) *cdp.Call { return w.tab.link.Send(w.session, request) }

// goneMessages are how Chromium refuses a command for a document or frame that no longer exists.
var goneMessages = []string{"Cannot find context", "Could not find object", "context was destroyed", "navigated or closed",
	"No frame for given id", "Session with given id not found", "Not attached to an active page", "Promise was collected"}

func (w *world) wait(ctx context.Context, call *cdp.Call, result any) error {
	err := call.Wait(ctx, result)
	refusal, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return err
	}
	for _, message := range goneMessages {
		if strings.Contains(refusal.Message, message) {
			w.tab.lock()
			if w.frame.world == w {
				w.frame.world = nil
			}
			w.tab.unlock()
			return errReplaced
		}
	}
	return err
}

// remote waits for the object that a script returned.
func (w *world) remote(ctx context.Context, call *cdp.Call) (*proto.RuntimeRemoteObject, error) {
	var reply proto.RuntimeEvaluateResult
	if err := w.wait(ctx, call, &reply); err != nil {
		return nil, err
	}
	return reply.Result, scriptFailure(reply.ExceptionDetails)
}

func scriptFailure(details *proto.RuntimeExceptionDetails) error {
	if details == nil {
		return nil
	}
	return fault.New(fault.Unavailable, "this page cannot be worked with: %s", quote(exceptionText(details)))
}

func exceptionText(details *proto.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return objectText(details.Exception)
}

func (w *world) describe(ctx context.Context, ref int) (*proto.DOMNode, error) {
	element, err := w.object(ctx, "node", ref)
	if err != nil {
		return nil, err
	}
	var described proto.DOMDescribeNodeResult
	err = w.wait(ctx, w.send(proto.DOMDescribeNode{ObjectID: element, Depth: new(0)}), &described)
	return described.Node, err
}

// child returns the frame that the iframe with a ref shows.
func (w *world) child(ctx context.Context, ref int) (*frame, error) {
	t := w.tab
	t.lock()
	f := t.frames[w.children[ref]]
	t.unlock()
	if f != nil {
		return f, nil
	}
	defer w.release()
	described, err := w.describe(ctx, ref)
	if err != nil {
		return nil, err
	}
	if described.FrameID == "" {
		return nil, errReplaced
	}
	w.children[ref] = described.FrameID
	t.lock()
	defer t.unlock()
	f = t.frame(described.FrameID, w.frame)
	if f.owner = ref; f.number == 0 {
		t.lastFrame++
		f.number = t.lastFrame
	}
	return f, nil
}
