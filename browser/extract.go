package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const defaultRows = 100

func (r *run) extract(ctx context.Context, step Step) error {
	nodes, count, err := r.tab.findAll(ctx, step.Target, cmp.Or(step.MaxRows, defaultRows))
	if err != nil || count == 0 {
		_, err = only(step.Target, nodes, count, err)
		return err
	}
	fields := step.Fields
	if len(fields) == 0 {
		fields = []string{"text"}
	}
	out := Output{Step: r.index + 1, More: count - len(nodes)}
	for len(nodes) > 0 {
		w, refs := nodes[0].world, []int(nil)
		for ; len(nodes) > 0 && nodes[0].world == w; nodes = nodes[1:] {
			refs = append(refs, nodes[0].ref)
		}
		var rows []map[string]string
		if err := w.call(ctx, "extract", args{"refs": refs, "fields": fields}, &rows); err != nil {
			return err
		}
		out.Rows = append(out.Rows, rows...)
	}
	if len(out.Rows) == 0 {
		return fault.New(fault.NotVisible, "what matches %s is hidden; open what holds it first", step.describe())
	}
	for _, row := range out.Rows {
		for field, value := range row {
			row[field] = r.tab.browser.secrets.hide(value)
		}
	}
	r.receipt.Outputs = append(r.receipt.Outputs, out)
	return nil
}

func (r *run) eval(ctx context.Context, step Step) error {
	w, err := r.tab.usable(ctx, r.tab.main)
	if err != nil {
		return err
	}
	defer w.release()
	r.begin(w.frame)
	r.whole = true
	evaluate := func(script string) (reply proto.RuntimeEvaluateResult, err error) {
		// In REPL mode a script may use await, and declare a name again.
		err = w.wait(ctx, w.send(proto.RuntimeEvaluate{Expression: script, ObjectGroup: w.group(), ReplMode: true}), &reply)
		return reply, err
	}
	reply, err := evaluate(step.value())
	// Nothing has run after these two, which mean that the script is a function or the body of one.
	if err == nil && reply.ExceptionDetails != nil {
		switch exceptionText(reply.ExceptionDetails) {
		case "SyntaxError: Illegal return statement":
			reply, err = evaluate("async () => {" + step.value() + "\n}")
		case "SyntaxError: Function statements require a function name":
			reply, err = evaluate("(" + strings.TrimRight(step.value(), "; \n") + "\n)")
		}
	}
	if err == nil && reply.ExceptionDetails == nil && reply.Result.ObjectID != "" {
		call := w.send(proto.RuntimeCallFunctionOn{ObjectID: reply.Result.ObjectID, AwaitPromise: true, ObjectGroup: w.group(),
			FunctionDeclaration: "async function(){return JSON.stringify(await (typeof this=='function'?this():this))??'null'}"})
		reply = proto.RuntimeEvaluateResult{}
		if err = w.wait(ctx, call, &reply); err == nil && reply.ExceptionDetails == nil {
			return r.reportValue([]byte(reply.Result.Value.Str()))
		}
	}
	switch {
	case err != nil:
		r.whole = !isGone(err)
		return err
	case reply.ExceptionDetails != nil:
		return fault.New(fault.Script, "the script threw %s", budget.QuoteClip(exceptionText(reply.ExceptionDetails), 300))
	case reply.Result.UnserializableValue != "":
		return r.reportValue([]byte(budget.Quote(string(reply.Result.UnserializableValue))))
	}
	return r.reportValue([]byte(reply.Result.Value.JSON("", "")))
}

func (r *run) reportValue(encoded []byte) error {
	if !json.Valid(encoded) {
		return fault.New(fault.Script, "the page's JSON.stringify does not give JSON; return a string")
	}
	lines := r.tab.browser.secrets.hideInLines([]string{strings.ToValidUTF8(string(encoded), "\ufffd")})
	r.receipt.Outputs = append(r.receipt.Outputs, Output{Step: r.index + 1, Value: json.RawMessage(lines[0])})
	return nil
}
