package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/lazy"
)

// maxShadowRounds bounds how deeply closed shadow roots are followed within one another.
const maxShadowRounds = 32

// hostCount is what an in-page search says about the elements it met that could hold a closed shadow root.
type hostCount struct {
	Few        bool // all of them are asked about
	Remembered bool // it relied on earlier answers about some of them
}

func (h *hostCount) hosts() *hostCount { return h }

type searched interface{ hosts() *hostCount }

// search runs an in-page method, and runs it again for as long as that uncovers closed shadow roots.
// Attaching a root makes a DOM node, so what was cleared stays so while the node count stands.
func (w *world) search(ctx context.Context, method string, argument any, result searched) error {
	defer w.release()
	for range maxShadowRounds {
		suspecting, counting, err := w.searchOnce(ctx, method, argument, result)
		if err != nil {
			return err
		}
		found, whole, err := w.openClosedRoots(ctx, suspecting)
		nodes := -1.0
		if err == nil && counting != nil {
			nodes, err = w.nodeCount(ctx, counting)
		}
		if err == nil && !found && !whole && result.hosts().Remembered && (nodes != w.nodes || nodes < 0) {
			found, _, err = w.openClosedRoots(ctx, w.suspects(true, false))
		}
		if err != nil {
			w.nodes = 0
			return err
		}
		if !found {
			if result.hosts().Remembered || w.nodes == 0 {
				w.nodes = nodes
			}
			return nil
		}
	}
	return nil
}

// searchOnce fills in result, and asks for the suspects and, unless they are few, for the number of nodes.
func (w *world) searchOnce(ctx context.Context, method string, argument any, result searched) (suspecting, counting *cdp.Call, err error) {
	if early := w.takeEarly(argument); early != nil {
		suspecting, err = early.suspecting, json.Unmarshal(early.result, result)
		w.start("keepEarly", nil)
	} else {
		searching := w.start(method, argument)
		if suspecting = w.suspects(false, false); !w.fewHosts {
			counting = w.send(proto.PerformanceGetMetrics{})
		}
		err = w.finish(ctx, searching, result)
	}
	if w.fewHosts = result.hosts().Few; counting == nil && !w.fewHosts {
		counting = w.send(proto.PerformanceGetMetrics{})
	}
	return suspecting, counting, err
}

// nodeCount is the number of DOM nodes in the process, or -1 if the browser does not say.
func (w *world) nodeCount(ctx context.Context, counting *cdp.Call) (float64, error) {
	var counted proto.PerformanceGetMetricsResult
	err := w.wait(ctx, counting, &counted)
	if i := slices.IndexFunc(counted.Metrics, func(m *proto.PerformanceMetric) bool { return m.Name == "Nodes" }); i >= 0 {
		return counted.Metrics[i].Value, err
	}
	return -1, err
}

// suspects asks for the elements to look into; see the in-page function.
func (w *world) suspects(expired, certain bool) *cdp.Call {
	return w.sendDescribed(w.objectCall("suspects", expired, certain))
}

// sendDescribed sends a call whose nodes the browser is to describe, with their shadow roots.
func (w *world) sendDescribed(request proto.RuntimeCallFunctionOn) *cdp.Call {
	request.SerializationOptions = &proto.RuntimeSerializationOptions{Serialization: proto.RuntimeSerializationOptionsSerializationDeep}
	return w.send(request)
}

// serialized is a node or a list, as the browser describes it.
type serialized[T any] struct {
	Type  string
	Value T
}

type serializedHost struct {
	ShadowRoot *serialized[struct{ BackendNodeID proto.DOMBackendNodeID }]
}

// openClosedRoots hands the script the closed roots of the elements that it suspects. With whole,
// it has found that the document has none.
func (w *world) openClosedRoots(ctx context.Context, suspecting *cdp.Call) (found, whole bool, err error) {
	var reply struct {
		Result struct {
			ObjectID            proto.RuntimeRemoteObjectID
			DeepSerializedValue serialized[json.RawMessage]
		}
	}
	if err := w.wait(ctx, suspecting, &reply); err != nil {
		return false, false, err
	}
	if reply.Result.DeepSerializedValue.Type == "node" {
		if some, err := w.markupHasClosedRoot(ctx, reply.Result.ObjectID); err != nil || !some {
			return false, true, err
		}
		return w.openClosedRoots(ctx, w.suspects(true, true))
	}
	var suspects []serialized[serializedHost]
	if err := json.Unmarshal(reply.Result.DeepSerializedValue.Value, &suspects); err != nil {
		return false, false, err
	}
	for _, suspect := range suspects {
		if root := suspect.Value.ShadowRoot; root != nil {
			if err := w.adopt(ctx, root.Value.BackendNodeID); err != nil {
				return false, false, err
			}
			found = true
		}
	}
	return found, false, nil
}

var ourLayers = lazy.Regexp(`<reins-layer [^>]*><template shadowrootmode="closed"`)

func (w *world) markupHasClosedRoot(ctx context.Context, root proto.RuntimeRemoteObjectID) (bool, error) {
	call := w.send(cdp.Raw{Method: "DOM.getOuterHTML", Params: args{"objectId": root, "includeShadowDOM": true}})
	var markup proto.DOMGetOuterHTMLResult
	err := w.wait(ctx, call, &markup)
	const closed = `<template shadowrootmode="closed"`
	return strings.Count(markup.OuterHTML, closed) > len(ourLayers().FindAllStringIndex(markup.OuterHTML, -1)), err
}

// adopt gives a closed root to our script, and has the probe listen within it.
func (w *world) adopt(ctx context.Context, root proto.DOMBackendNodeID) error {
	ours := w.send(proto.DOMResolveNode{BackendNodeID: root, ExecutionContextID: w.context, ObjectGroup: w.group()})
	pages := w.send(proto.DOMResolveNode{BackendNodeID: root, ObjectGroup: w.group()})
	channel := fmt.Sprint(w.tab.link.name, root)
	var resolved proto.DOMResolveNodeResult
	if err := w.wait(ctx, ours, &resolved); err != nil {
		return err
	}
	w.send(w.objectCall("adopt", resolved.Object.ObjectID, channel))
	if w.probe == nil || pages.Wait(ctx, &resolved) != nil {
		return nil
	}
	if probe, err := w.remote(ctx, w.probe); err == nil {
		w.send(proto.RuntimeCallFunctionOn{ObjectID: probe.ObjectID, FunctionDeclaration: "function(r,n){this(r,n)}",
			Arguments: values(resolved.Object.ObjectID, channel), Silent: true})
	}
	return nil
}
