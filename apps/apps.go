// Package apps lists running and installed apps, launches, focuses, closes and records them, and describes the
// machine. It works through a [desktop.Desktop], and obeys that one's grants and locks.
package apps

import (
	"context"
	"errors"

	"golang.org/x/sync/singleflight"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/connectors"
	"github.com/reins/reins/desktop"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

// Options configure [Apps].
type Options struct {
	// Files is the directory for recordings. The default is the system's temporary directory.
	Files string
	// Connectors are the conversation's, which [Apps.Route] prefers to the desktop.
	Connectors *connectors.Pool
	// Probes are more parts for a diagnosis to try.
	Probes []Probe
	// OCR is the engine that a diagnosis reports on. If it is a [desktop.Recognizer], it is tried too.
	OCR interface{ Installed() bool }
}

// Apps is one conversation's access to the apps of a machine. It is safe for concurrent use.
// Its errors match those of package desktop and package approval.
type Apps struct {
	*caches
	desktop *desktop.Desktop
	options Options
}

// caches are what all conversations share.
type caches struct {
	catalogue catalogue
	icons     iconCache
	mounts    singleflight.Group // a mount that hangs holds one goroutine, however often it is asked
}

// New returns the apps of a desktop. It starts nothing, and needs no closing.
func New(d *desktop.Desktop, options Options) *Apps {
	return &Apps{&caches{catalogue: catalogue{scan: scanner(d.AppDriver())}}, d, options}
}

// For returns the same machine's apps for another conversation.
func (a *Apps) For(d *desktop.Desktop, options Options) *Apps { return &Apps{a.caches, d, options} }

// call marks ctx as one call by the agent, for which the person can allow something once.
func (a *Apps) call(ctx context.Context) context.Context {
	if session := a.desktop.Session(); session != nil {
		return session.Call(ctx)
	}
	return ctx
}

func (a *Apps) granted(ctx context.Context, exe string) bool {
	session := a.desktop.Session()
	return session == nil || session.HasApp(ctx, exe)
}

func (a *Apps) require(ctx context.Context, exe string) error {
	if session := a.desktop.Session(); session != nil {
		return session.RequireApp(ctx, exe)
	}
	return nil
}

func (a *Apps) log(op, exe string, err error) {
	session := a.desktop.Session()
	if session != nil && !errors.Is(err, fault.ApprovalPending) {
		session.Record(approval.Action{Op: op, App: approval.AppName(exe), Outcome: fault.Outcome(err)})
	}
}

// quote shows foreign text in a result.
func quote(text string) string { return budget.QuoteClip(text, 100) }
