package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/fault"
)

const (
	defaultWait = 5 * time.Second
	// recheck is the longest that a wait goes without looking: styles and frames change without a mutation.
	recheck = 100 * time.Millisecond
)

// Expect is checked once after a batch. Every field that is set must hold; a target alone must be visible.
type Expect struct {
	Target
	Value   *string `json:"value,omitempty"` // the field's exact value
	Text    *string `json:"text,omitempty"`  // a part of the target's visible text or, with no target, the page's
	Checked *bool   `json:"checked,omitempty"`
	Visible *bool   `json:"visible,omitempty"`
	URL     string  `json:"url,omitempty"` // a part of the URL, or a pattern with * for the whole of it
}

func (e *Expect) validate() error {
	var err error
	switch {
	case e == nil:
	case e.isPoint():
		err = invalid("x and y cannot be checked; give ref, element or selector")
	case !e.isZero() || e.Value != nil || e.Checked != nil || e.Visible != nil:
		err = e.Target.validate()
	case e.URL == "" && (e.Text == nil || strings.TrimSpace(*e.Text) == ""):
		err = invalid("there is nothing to check; give a target, text or url")
	}
	if err != nil {
		return fault.Prefix("expect", err)
	}
	return nil
}

// unmet says how the page differs from an expectation, or returns "" if it does not.
func (t *Tab) unmet(ctx context.Context, e Expect) (string, error) {
	if _, err := t.usable(ctx, t.main); err != nil {
		return "", err
	}
	if url := t.location(); !matchURL(url, e.URL) {
		return fmt.Sprint("the URL is ", quote(t.browser.secrets.hideInURL(url)), ", not ", quote(e.URL)), nil
	}
	switch {
	case !e.isZero():
		return t.unmetAtTarget(ctx, e)
	case e.Text == nil:
		return "", nil
	}
	o, err := t.walk(ctx, walkOptions{Mode: ModeText, Budget: wholePage})
	if err != nil {
		return "", err
	}
	var page strings.Builder
	for _, line := range o.lines {
		text, _ := strconv.Unquote(strings.TrimLeft(line, " ")) // an iframe's line adds nothing
		page.WriteString(text + " ")
	}
	return e.unmetText("the page", page.String()), nil
}

func (e Expect) unmetText(what, text string) string {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	has, wanted := strings.Contains(squeeze(text), squeeze(*e.Text)), e.Visible == nil || *e.Visible
	switch {
	case squeeze(*e.Text) == "" && squeeze(text) != "":
		return what + " is not empty"
	case has == wanted:
		return ""
	case has:
		return what + " still shows " + quote(*e.Text)
	}
	return what + " does not show " + quote(*e.Text)
}

func (t *Tab) unmetAtTarget(ctx context.Context, e Expect) (string, error) {
	hidden := e.Visible != nil && !*e.Visible
	nodes, count, err := t.findAll(ctx, e.Target, listedMatches)
	// Whether something shows can be asked of several elements; anything else needs one.
	if err == nil && count > 1 && e.Value == nil && e.Checked == nil && e.Text == nil {
		nodes, count = nodes[:1], 1
	}
	var state elementState
	n, err := only(e.Target, nodes, count, err)
	if err == nil {
		state, err = n.state(ctx, e.Value, e.Text != nil)
	}
	absent := errors.Is(err, ErrStaleRef) || errors.Is(err, ErrNotFound) && e.Ref == ""
	switch {
	case absent && hidden:
		return "", nil
	case absent:
		return "nothing matches " + e.describe(), nil
	case err != nil:
		return "", err
	case hidden && state.Visible && e.Text == nil:
		return state.What + " is still visible", nil
	case !hidden && !state.Visible && (e.Visible != nil || e.Value == nil && e.Checked == nil):
		return state.What + " is not visible", nil
	case e.Value != nil && !state.HasValue:
		return state.What + " holds " + state.Value, nil
	case e.Checked != nil && state.Checked != strconv.FormatBool(*e.Checked):
		return state.What + " has checked=" + cmp.Or(state.Checked, "nothing, as it is no checkbox"), nil
	case e.Text != nil && (state.Visible || !hidden):
		return e.unmetText(state.What, state.Text), nil
	}
	return "", nil
}

func matchURL(url, wanted string) bool {
	if strings.Contains(url, wanted) {
		return true
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(wanted), `\*`, ".*")
	matched, _ := regexp.MatchString("^"+pattern+"$", url)
	return matched
}

// wait is an expectation that has time to come true.
func (r *run) wait(ctx context.Context, step Step) error {
	t := r.tab
	e := Expect{Target: step.Target, URL: step.URL, Visible: new(step.State != "hidden")}
	if step.value() != "" {
		e.Text = step.Value
	}
	timeout := cmp.Or(time.Duration(step.TimeoutMS)*time.Millisecond, defaultWait)
	deadline := time.Now().Add(timeout)
	for {
		unmet, err := t.unmet(ctx, e)
		switch {
		case errors.Is(err, errReplaced):
			continue
		case err == nil && unmet == "":
			// What was awaited may be the first sign of a page that is still loading.
			r.unsettled = r.unsettled || r.hasNavigated()
			r.filled = nil // the page has acted on them
			return nil
		case err != nil:
			return err
		case time.Now().After(deadline):
			return fault.New(fault.Timeout, "after %s, %s; check the snapshot, or wait longer", timeout, unmet)
		}
		w, err := t.world(ctx, t.main)
		if err == nil {
			err = w.call(ctx, "changed", min(recheck, time.Until(deadline)).Milliseconds()+1, nil)
		}
		if err != nil && !errors.Is(err, errReplaced) {
			return err
		}
	}
}
