package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

// Scope is the part of a page to read.
type Scope string

// The scopes. An open modal dialog comes first in each.
const (
	ScopePage     Scope = "page"     // the default
	ScopeViewport Scope = "viewport" // what is in view
	ScopeMain     Scope = "main"     // the one visible main landmark, or else the page
)

// Mode is what a read keeps.
type Mode string

// The modes.
const (
	ModeTree        Mode = "tree"        // the default: text, controls and the structure around them
	ModeInteractive Mode = "interactive" // controls and the structure around them
	ModeText        Mode = "text"        // text alone, with no refs
)

// ReadOptions narrow a read. The zero value reads the page from its top.
type ReadOptions struct {
	Scope    Scope  `json:"scope,omitempty"`
	Mode     Mode   `json:"mode,omitempty"`
	Selector string `json:"selector,omitempty"` // only the visible matches of this CSS selector
	Query    string `json:"query,omitempty"`    // only lines with this text in any case, with their rows and ancestors
	Depth    int    `json:"depth,omitempty"`    // only this many levels
	Cursor   string `json:"cursor,omitempty"`   // go on with an earlier read, whose options hold
	Limit    int    `json:"limit,omitempty"`    // characters of the whole result: 400 to 2,000,000, by default 8,000
}

func (o ReadOptions) validate() error {
	if o.Depth < 0 {
		return invalid("depth: %d is negative; give 1 or more levels", o.Depth)
	}
	return cmp.Or(oneOf("scope", o.Scope, ScopePage, ScopeViewport, ScopeMain), oneOf("mode", o.Mode, ModeTree, ModeInteractive, ModeText))
}

func (o ReadOptions) walk(size int) walkOptions {
	return walkOptions{Mode: cmp.Or(o.Mode, ModeTree), Scope: o.Scope, Selector: o.Selector, Budget: size, AllOptions: o.Selector != "" || o.Query != ""}
}

// oneOf checks a field that is empty or has one of some values.
func oneOf[S ~string](field string, value S, allowed ...S) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return invalid("%s: %s is not known; use one of %s", field, quote(string(value)), strings.Join(names, ", "))
}

// Read takes a snapshot, or goes on with the last one from a cursor. While a dialog is open the result
// has only the dialog, as the page cannot answer.
func (t *Tab) Read(ctx context.Context, options ReadOptions) (_ *Snapshot, err error) {
	defer func() { t.record("read", err) }()
	defer coded(&err)
	limit, err := budget.Limit(options.Limit)
	if err = cmp.Or(err, options.validate()); err != nil {
		return nil, err
	}
	ctx = t.browser.call(ctx)
	if err := t.enter(ctx); err != nil {
		return nil, err
	}
	defer t.leave()

	t.lock()
	t.halted = false
	t.unlock()
	s := &Snapshot{limit: limit}
	err = t.permitted(ctx, 0, func(ctx context.Context) error {
		if options.Cursor != "" {
			return t.readOn(ctx, s, strings.TrimSpace(options.Cursor))
		}
		r, err := t.look(ctx, options, limit)
		if err == nil {
			t.show(ctx, s, r, s.header)
		}
		return err
	})
	if errors.Is(err, errDialog) {
		t.report(ctx, s)
		return s, nil
	}
	if err != nil {
		return nil, t.browser.secrets.hideIn(err)
	}
	return s, nil
}

// look walks the page for a new snapshot, as far as a result of size characters needs.
func (t *Tab) look(ctx context.Context, options ReadOptions, size int) (*reading, error) {
	filtered := options.Query != "" || options.Depth > 0
	if filtered {
		size = wholePage
	}
	walk := options.walk(size)
	o, err := t.walk(ctx, walk)
	if err == nil && o.loading && !t.isBusy() {
		if err = t.settle(ctx, nil, false); err == nil {
			o, err = t.walk(ctx, walk)
		}
	}
	if err != nil {
		return nil, err
	}
	if o.roots == 0 {
		return nil, fault.New(fault.NotFound, "selector: nothing visible matches %s; read without it to see the page", quote(options.Selector))
	}
	if o.tooDeep {
		t.note("content nested more than 1,000 elements or 10 frames deep is left out")
	}
	if o.partial && size == wholePage {
		t.note("content past 32 million characters is left out")
	}
	r := t.newReading(options)
	r.worlds, r.partial = o.worlds, o.partial && size < wholePage
	r.lines = t.browser.secrets.hideInLines(o.lines)
	if filtered {
		all := r.lines
		if r.lines = filter(all, options.Query, options.Depth); len(r.lines) == 0 && options.Query != "" {
			t.note("no line holds the query")
			if slices.ContainsFunc(all, partlyDrawn().MatchString) {
				t.note("a table or editor draws only what is in view; scroll or filter it")
			}
		}
	}
	r.rest = r.lines
	return r, nil
}
