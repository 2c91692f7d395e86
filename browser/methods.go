package browser

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"
	"github.com/ysmood/gson"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// args are the named arguments of an in-page method.
type args = map[string]any

func values(list ...any) []*proto.RuntimeCallArgument {
	arguments := make([]*proto.RuntimeCallArgument, len(list))
	for i, value := range list {
		if id, ok := value.(proto.RuntimeRemoteObjectID); ok {
			arguments[i] = &proto.RuntimeCallArgument{ObjectID: id}
		} else {
			arguments[i] = &proto.RuntimeCallArgument{Value: gson.New(value)}
		}
	}
	return arguments
}

// start sends a call of an in-page method; finish collects it.
func (w *world) start(method string, argument any) *cdp.Call {
	request := w.invocation("function(...a){return reins.value(...a)}", method, argument, w.frame.nextRef, w.frame.prefix(), w.told)
	request.ReturnByValue, request.AwaitPromise = true, true
	return w.send(request)
}

func (w *world) invocation(function string, arguments ...any) proto.RuntimeCallFunctionOn {
	request := proto.RuntimeCallFunctionOn{ObjectID: w.api, FunctionDeclaration: function, Arguments: values(arguments...)}
	// The handle is the safer address, since a new process counts its contexts from 1 again.
	if w.api == "" {
		request.ExecutionContextID = w.context
	}
	return request
}

func (w *world) finish(ctx context.Context, call *cdp.Call, result any) error {
	var reply struct {
		Result struct {
			Value struct {
				Value   any
				Error   *fault.Error
				Next    int
				Secrets []string
				Told    int
			}
		}
		ExceptionDetails *proto.RuntimeExceptionDetails
	}
	answer := &reply.Result.Value
	if answer.Value = result; result == nil {
		answer.Value = new(json.RawMessage)
	}
	if err := w.wait(ctx, call, &reply); err != nil {
		return err
	}
	w.frame.nextRef, w.told = max(w.frame.nextRef, answer.Next), max(w.told, answer.Told)
	w.tab.browser.secrets.add(answer.Secrets...)
	if answer.Error != nil {
		return answer.Error
	}
	return scriptFailure(reply.ExceptionDetails)
}

// call runs an in-page method. result may be nil.
func (w *world) call(ctx context.Context, method string, argument, result any) error {
	return w.await(ctx, w.start(method, argument), result)
}

// await is [world.finish] for a method that may need the page to draw.
func (w *world) await(ctx context.Context, call *cdp.Call, result any) error {
	w.drawUntil(ctx, call)
	return w.finish(ctx, call, result)
}

// group holds the handles that a call takes, until [world.release]. Frames share a session, so each has its own.
func (w *world) group() string { return fmt.Sprint("reins", w.context) }

func (w *world) objectCall(method string, list ...any) proto.RuntimeCallFunctionOn {
	request := w.invocation("function(...a){return reins.object(...a)}", append([]any{method}, list...)...)
	request.ObjectGroup = w.group()
	return request
}

// object runs an in-page method that returns a node.
func (w *world) object(ctx context.Context, method string, list ...any) (proto.RuntimeRemoteObjectID, error) {
	object, err := w.remote(ctx, w.send(w.objectCall(method, list...)))
	if err != nil {
		return "", err
	}
	if object.ObjectID == "" {
		return "", fault.New(fault.StaleRef, "the element was removed; call browser_read")
	}
	return object.ObjectID, nil
}

func (w *world) release() { w.send(proto.RuntimeReleaseObjectGroup{ObjectGroup: w.group()}) }
