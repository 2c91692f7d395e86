package browser

import (
	"strings"
	"time"
)

// Op is the kind of a [Step].
type Op string

// The ops.
const (
	OpClick    Op = "click"
	OpHover    Op = "hover"
	OpFill     Op = "fill"
	OpType     Op = "type"
	OpSelect   Op = "select"
	OpPress    Op = "press"
	OpCheck    Op = "check"
	OpScroll   Op = "scroll"
	OpDrag     Op = "drag"
	OpUpload   Op = "upload"
	OpDrop     Op = "drop"
	OpWait     Op = "wait"
	OpExtract  Op = "extract"
	OpDialog   Op = "dialog"
	OpNavigate Op = "navigate"
	OpBack     Op = "back"
	OpForward  Op = "forward"
	OpReload   Op = "reload"
	OpEval     Op = "eval"
)

// Ops lists every op.
func Ops() []Op {
	return []Op{OpClick, OpHover, OpFill, OpType, OpSelect, OpPress, OpCheck, OpScroll, OpDrag, OpUpload, OpDrop,
		OpWait, OpExtract, OpDialog, OpNavigate, OpBack, OpForward, OpReload, OpEval}
}

// Step is one action. The functions of this file build the usual ones; set further fields on their result.
// A field that the op does not use is refused.
type Step struct {
	Op Op `json:"op"`
	Target
	Value *string `json:"value,omitempty"` // fill, type, select, press, navigate, eval, wait, dialog

	Button    string   `json:"button,omitempty"`    // click: left, right or middle
	Count     int      `json:"count,omitempty"`     // click: 1 to 3
	Modifiers []string `json:"modifiers,omitempty"` // click, hover: Alt, Control, Meta, Shift

	Checked *bool `json:"checked,omitempty"` // check; true by default

	Amount  float64 `json:"amount,omitempty"`  // scroll: pixels down
	AmountX float64 `json:"amountX,omitempty"` // scroll: pixels right

	ToRef      string   `json:"toRef,omitempty"` // drag
	ToSelector string   `json:"toSelector,omitempty"`
	ToX        *float64 `json:"toX,omitempty"`
	ToY        *float64 `json:"toY,omitempty"`
	DurationMS int      `json:"durationMs,omitempty"`

	Files []string `json:"files,omitempty"` // upload, drop: absolute paths

	State     string `json:"state,omitempty"`   // wait: visible (the default) or hidden
	URL       string `json:"url,omitempty"`     // wait: a part of the URL, or a pattern with *
	TimeoutMS int    `json:"timeout,omitempty"` // wait: 5,000 by default; other ops: in place of Options.Timeout

	Fields  []string `json:"fields,omitempty"`  // extract: text (the default), value, href
	MaxRows int      `json:"maxRows,omitempty"` // extract: 100 by default

	Accept *bool `json:"accept,omitempty"` // dialog
}

// Click clicks once with the left button.
func Click(target Target) Step { return Step{Op: OpClick, Target: target} }

// Hover moves the pointer onto the target.
func Hover(target Target) Step { return Step{Op: OpHover, Target: target} }

// Fill replaces the value of a field or editor, and reads it back.
func Fill(target Target, value string) Step { return Step{Op: OpFill, Target: target, Value: &value} }

// Type adds text key by key. With a zero target it goes where the focus is.
func Type(target Target, text string) Step { return Step{Op: OpType, Target: target, Value: &text} }

// Select chooses options by label or value. Several need a list that allows it.
func Select(target Target, options ...string) Step {
	return Step{Op: OpSelect, Target: target, Value: new(strings.Join(options, "\n"))}
}

// Press presses a key or chord, such as Enter or Control+A. With a zero target it goes where the focus is.
func Press(target Target, keys string) Step { return Step{Op: OpPress, Target: target, Value: &keys} }

// Check brings a checkbox, radio button or switch into a state, and reads it back.
func Check(target Target, checked bool) Step {
	return Step{Op: OpCheck, Target: target, Checked: &checked}
}

// Scroll scrolls the target's panel, or with a zero target the page, down by some pixels.
// An amount of 0 brings the target into view.
func Scroll(target Target, amount float64) Step {
	return Step{Op: OpScroll, Target: target, Amount: amount}
}

// Drag drags from one target to a [Ref], [CSS] or [At] target. A selector is looked up in the first target's Frame.
func Drag(from, to Target) Step {
	return Step{Op: OpDrag, Target: from, ToRef: to.Ref, ToSelector: to.Selector, ToX: to.X, ToY: to.Y}
}

// Upload gives files to a file input, or to the chooser that a click on the target opens.
func Upload(target Target, files ...string) Step {
	return Step{Op: OpUpload, Target: target, Files: files}
}

// Drop drops files on the target.
func Drop(target Target, files ...string) Step { return Step{Op: OpDrop, Target: target, Files: files} }

// WaitVisible waits for the target to show.
func WaitVisible(target Target) Step { return Step{Op: OpWait, Target: target} }

// WaitHidden waits for the target to be hidden or gone.
func WaitHidden(target Target) Step { return Step{Op: OpWait, Target: target, State: "hidden"} }

// WaitText waits for text to show anywhere on the page.
func WaitText(text string) Step { return Step{Op: OpWait, Value: &text} }

// WaitURL waits for the URL to contain a text, or to match a pattern with *.
func WaitURL(url string) Step { return Step{Op: OpWait, URL: url} }

// Extract returns fields (text, value, href) of every visible element that the target matches.
func Extract(target Target, fields ...string) Step {
	return Step{Op: OpExtract, Target: target, Fields: fields}
}

// AcceptDialog accepts the open dialog.
func AcceptDialog() Step { return Step{Op: OpDialog, Accept: new(true)} }

// AnswerDialog accepts the open prompt with a text.
func AnswerDialog(text string) Step { return Step{Op: OpDialog, Accept: new(true), Value: &text} }

// DismissDialog cancels the open dialog.
func DismissDialog() Step { return Step{Op: OpDialog, Accept: new(false)} }

// Navigate loads a URL.
func Navigate(url string) Step { return Step{Op: OpNavigate, Value: &url} }

// Back goes one entry back in the tab's history.
func Back() Step { return Step{Op: OpBack} }

// Forward goes one entry forward in the tab's history.
func Forward() Step { return Step{Op: OpForward} }

// Reload loads the page again.
func Reload() Step { return Step{Op: OpReload} }

// Eval runs a script in the page and returns its result as JSON. A promise is awaited, a function is called.
func Eval(script string) Step { return Step{Op: OpEval, Value: &script} }

// Within sets how long the step may take or wait.
func (s Step) Within(timeout time.Duration) Step {
	s.TimeoutMS = int(timeout.Milliseconds())
	return s
}

func (s Step) value() string {
	if s.Value == nil {
		return ""
	}
	return *s.Value
}

// destination is where a drag ends.
func (s Step) destination() Target {
	to := Target{Ref: s.ToRef, Selector: s.ToSelector, X: s.ToX, Y: s.ToY}
	if to.Selector != "" {
		to.Frame = s.Frame
	}
	return to
}
