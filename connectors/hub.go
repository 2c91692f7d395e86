package connectors

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/statefile"
)

// Options configure a [Hub].
type Options struct {
	// Dir holds the configuration with its credentials, and the installed packages.
	Dir string
	// RegistryURL is the MCP Registry. The default is $REINS_REGISTRY_URL, else the official one.
	RegistryURL string
	// Imports are other programs' configurations, whose servers are offered. Nil means [UsualImports].
	Imports []Import
	// Where tells a model how the person reaches the forms, as a clause after "ask them to".
	Where string
}

// Hub is the person's connectors. Several processes can share its directory. It is safe for concurrent use.
type Hub struct {
	options  Options
	file     statefile.File[stored]
	registry *registry
	imported cache[[]Definition]

	signingIn sync.Mutex // one sign-in begins at a time

	mu       sync.Mutex
	content  stored // as of info; never changed in place
	info     os.FileInfo
	leases   map[*lease]bool
	watching sync.WaitGroup
	stop     context.CancelFunc // of the watcher, while it runs
	activity map[string]string
	signIns  map[string]*signIn
}

// NewHub starts nothing and writes nothing.
func NewHub(options Options) *Hub {
	if options.Imports == nil {
		options.Imports = UsualImports()
	}
	options.Where = cmp.Or(options.Where, `run "reins manage" and use its page`)
	return &Hub{
		options:  options,
		file:     statefile.File[stored]{Path: filepath.Join(options.Dir, "connectors.json"), Version: storeVersion},
		registry: &registry{base: cmp.Or(options.RegistryURL, os.Getenv("REINS_REGISTRY_URL"), officialRegistry)},
		leases:   map[*lease]bool{}, activity: map[string]string{}, signIns: map[string]*signIn{},
	}
}

// Close ends every connection, install and sign-in.
func (h *Hub) Close() error {
	h.endLeases(func(*lease) bool { return true }, fault.New(fault.Stopped, "Reins is closing"))
	h.watching.Wait()
	return nil
}

// load returns the state file's content, which it reads again only if the file has been replaced.
func (h *Hub) load() (content stored, err error) {
	info, _ := os.Stat(h.file.Path)
	h.mu.Lock()
	defer h.mu.Unlock()
	if info != nil && h.info != nil && os.SameFile(info, h.info) && info.ModTime().Equal(h.info.ModTime()) && info.Size() == h.info.Size() {
		return h.content, nil
	}
	if content, err = h.file.Load(); err == nil && slices.Contains(content.Records, nil) {
		err = fault.New(fault.Unavailable, "%s is damaged and is left as it is; repair it, or move it away to start afresh", h.file.Path)
	}
	if err != nil {
		return stored{}, err
	}
	h.content, h.info = content, info
	return content, nil
}

// update changes the state file. What rested on the old content has ended when it returns.
func (h *Hub) update(change func(*stored) error) error {
	if _, err := h.load(); err != nil {
		return err
	}
	err := h.file.Update(change)
	h.mu.Lock()
	h.info = nil
	h.mu.Unlock()
	h.review()
	return err
}

// amend adds to a connector's record in a way that ends no lease. It fails if the connector has changed.
func (h *Hub) amend(id string, serial int, change func(*record)) error {
	return h.file.Update(func(s *stored) error {
		r := s.unchanged(id, serial)
		if r == nil {
			return errWithdrawn
		}
		change(r)
		return nil
	})
}
