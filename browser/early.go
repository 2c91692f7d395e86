package browser

import (
	"context"
	"encoding/json"
	"time"

	"github.com/reins/reins/internal/cdp"
)

// earlyLife is how long an early walk is as good as a new one.
const earlyLife = 5 * time.Millisecond

// earlyWalk is a receipt's walk, which the page made as it came to rest; see page/early.js. It saves a round
// trip if Go has nothing more to wait for by then, and is dropped otherwise.
type earlyWalk struct {
	in         *world
	options    walkOptions
	result     json.RawMessage
	suspecting *cdp.Call
	at         time.Time
}

// wantWalk says whether the page is to be read for the receipt once the present step has settled.
func (r *run) wantWalk(wanted bool) {
	t, b := r.tab, r.batch
	t.wanted, t.early = nil, nil
	// Through a relay, a walk needs the browser's list of listeners first.
	if wanted && r.index == len(b.Steps)-1 && b.Expect == nil && (b.Observe == "" || b.Observe == ObserveSnapshot) && t.link.relay == nil {
		t.wanted = new(ReadOptions{}.walk(r.receipt.limit))
	}
}

// earlyOptions are those of the walk to ask for along with a world's settling, or nil.
func (w *world) earlyOptions(ctx context.Context) *walkOptions {
	t := w.tab
	t.lock()
	defer t.unlock()
	if t.wanted == nil || w.frame != t.main || !t.policy.granted(ctx, t.subject()) {
		return nil
	}
	return t.wanted
}

// takeEarly returns the early walk if it answers a search, and otherwise nil.
func (w *world) takeEarly(argument any) *earlyWalk {
	if w.frame != w.tab.main {
		return nil
	}
	early := w.tab.early
	w.tab.early = nil
	if early == nil || early.in != w || argument != any(early.options) || time.Since(early.at) > earlyLife {
		return nil
	}
	return early
}
