package browser

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
)

const (
	// pointerTypes are the events whose listeners make an element a control.
	pointerTypes = "click mousedown mouseup pointerdown pointerup dblclick contextmenu dragstart drop"
	// delegating is how many kinds of listener mark a framework's root, which listens for its descendants.
	delegating = 30
)

// withListeners runs a walk that knows which elements listen for the pointer, where the probe cannot find
// out. The browser's list mostly stands, so after the first time it is checked beside the walk.
func (w *world) withListeners(ctx context.Context, walk func() error) error {
	if w.document == "" {
		// The page's own handle, since one from an isolated world crashes the renderer here; and in no
		// object group, so that the browser makes no handle for each listener.
		call := w.inPage(proto.RuntimeEvaluate{Expression: "document"})
		if call == nil {
			return walk()
		}
		document, err := w.remote(ctx, call)
		if err != nil {
			return err
		}
		w.document = document.ObjectID
	}
	listing := w.send(proto.DOMDebuggerGetEventListeners{ObjectID: w.document, Depth: new(-1), Pierce: true})
	known := w.listening != nil
	if known {
		if err := walk(); err != nil {
			return err
		}
	}
	now, err := w.listeners(ctx, listing)
	if err != nil || known && maps.Equal(now, w.listening) {
		return err
	}
	if err := w.tellListening(ctx, now); err != nil {
		return err
	}
	return walk()
}

func (w *world) tellListening(ctx context.Context, now map[proto.DOMBackendNodeID]bool) error {
	gone, fresh := []proto.DOMBackendNodeID{}, []proto.DOMBackendNodeID{}
	for id := range w.listening {
		if !now[id] {
			gone = append(gone, id)
		}
	}
	var calls []*cdp.Call
	for id := range now {
		if !w.listening[id] {
			fresh = append(fresh, id)
			calls = append(calls, w.send(proto.DOMResolveNode{BackendNodeID: id, ExecutionContextID: w.context, ObjectGroup: w.group()}))
		}
	}
	added, nodes := []proto.DOMBackendNodeID{}, []any{}
	for i, call := range calls {
		// A node of another frame, or one that has just gone, does not resolve.
		var resolved proto.DOMResolveNodeResult
		if call.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			added, nodes = append(added, fresh[i]), append(nodes, resolved.Object.ObjectID)
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	// A script call takes only so many arguments.
	const most = 5000
	for start := 0; start < len(added) || len(gone) > 0; start, gone = start+most, gone[:0] {
		end := min(start+most, len(added))
		w.send(w.objectCall("tellListening", append([]any{gone, added[start:end]}, nodes[start:end]...)...))
	}
	w.listening = now
	return nil
}

func (w *world) listeners(ctx context.Context, listing *cdp.Call) (map[proto.DOMBackendNodeID]bool, error) {
	var all struct {
		Listeners []struct {
			Type          string
			BackendNodeID proto.DOMBackendNodeID
		}
	}
	if err := w.wait(ctx, listing, &all); err != nil {
		return nil, err
	}
	types := strings.Fields(pointerTypes)
	listening, counts := map[proto.DOMBackendNodeID]bool{}, map[proto.DOMBackendNodeID]int{}
	for _, listener := range all.Listeners {
		if counts[listener.BackendNodeID]++; counts[listener.BackendNodeID] >= delegating {
			delete(listening, listener.BackendNodeID)
		} else if slices.Contains(types, listener.Type) {
			listening[listener.BackendNodeID] = true
		}
	}
	return listening, nil
}
