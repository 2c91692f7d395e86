// Package browser reads and drives Chrome, Edge and Chromium for an AI agent.
//
// The cycle is observe, act, get a receipt. [Tab.Read] returns a [Snapshot]: the page as lines of roles,
// names and refs, within a budget. [Tab.Act] runs a batch of steps with real input events, waits for what
// they start, and returns a [Receipt] with the page as it then is. A step that cannot be sure of its
// target is refused with the cause; nothing is ever retried.
//
// Calls on one tab run in the order they were made, and different tabs run side by side.
package browser

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
	"github.com/reins/reins/internal/scratch"
)

// Browser is a browser that was launched or attached to, and the tabs in it that the caller may use.
// It is safe for concurrent use. If the browser is lost, the next [Browser.Open] starts it again.
type Browser struct {
	options  Options
	starting turn // held while the link is made or ended
	secrets  secrets

	// mu guards what events change: the fields below, and those of every tab and frame.
	mu        sync.Mutex
	link      *link
	closed    bool
	tabs      []*Tab
	lastTab   int
	sessions  map[proto.TargetSessionID]*Tab
	temporary *scratch.Dir
}

// New returns a browser that is launched, or attached to, when it is first needed.
func New(options Options) *Browser {
	if options.Timeout <= 0 {
		options.Timeout = defaultTimeout
	}
	return &Browser{options: options, starting: newTurn(), sessions: map[proto.TargetSessionID]*Tab{}}
}

// Launch is [New] for a browser that starts at once. ctx bounds the start only.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	b := New(options)
	if _, err := b.connect(ctx); err != nil {
		_ = b.Close()
		return nil, fault.From(err)
	}
	return b, nil
}

// Connect attaches to a running browser; see Options.Endpoint.
func Connect(ctx context.Context, endpoint string, options Options) (*Browser, error) {
	if options.Endpoint = endpoint; endpoint == "" {
		return nil, invalid("the CDP endpoint is empty; give a URL or a port")
	}
	return Launch(ctx, options)
}

// Close ends a launched browser and waits for it. An attached one keeps running, with its tabs.
func (b *Browser) Close() error {
	_ = b.starting.take(context.Background())
	defer b.starting.give()
	b.mu.Lock()
	l, temporary := b.link, b.temporary
	b.link, b.temporary, b.closed = nil, nil, true
	b.mu.Unlock()
	return errors.Join(l.close(), temporary.Remove())
}

// personal reports whether the browser may hold the person's logins.
func (b *Browser) personal() bool { return b.options.Endpoint != "" || b.options.Profile != "" }

// outputDir is where downloads and PDFs go.
func (b *Browser) outputDir() (dir string, err error) {
	if b.options.Downloads != "" {
		if dir, err = filepath.Abs(localfile.Expand(b.options.Downloads)); err == nil {
			err = os.MkdirAll(dir, 0o700)
		}
		return dir, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.temporary == nil {
		if b.temporary, err = scratch.New("downloads"); err != nil {
			return "", err
		}
	}
	return b.temporary.Path, nil
}

// turn is a lock that serves its waiters in order and lets them give up.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) give() { <-t }
