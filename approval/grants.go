package approval

import (
	"context"
	"slices"
	"sync"

	"github.com/reins/reins/internal/localfile"
)

// grant allows a site, or a file (or all under a directory) for a site.
type grant struct {
	kind       Kind
	site, path string
}

func (g grant) allows(r Request) bool {
	return g.kind == r.Kind && covers(g.site, r.Site) && (r.Kind != KindFile || localfile.Within(g.path, r.Path))
}

type grants struct {
	mu   sync.Mutex
	list []grant
}

func (g *grants) add(given grant) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.list, given) {
		g.list = append(g.list, given)
	}
}

func (g *grants) allow(r Request) bool {
	if g == nil {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.ContainsFunc(g.list, func(given grant) bool { return given.allows(r) })
}

type callKey struct{ session *Session }

// Call marks ctx as one call by the agent: an answer of [Once] holds for everything done under it.
// A context that is already marked is returned as it is.
func (s *Session) Call(ctx context.Context) context.Context {
	if s.once(ctx) != nil {
		return ctx
	}
	return context.WithValue(ctx, callKey{s}, &grants{})
}

func (s *Session) once(ctx context.Context) *grants {
	given, _ := ctx.Value(callKey{s}).(*grants)
	return given
}
