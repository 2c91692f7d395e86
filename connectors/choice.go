package connectors

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/fault"
)

// Choice names what to connect to, in one of two ways.
type Choice struct {
	Connector     string    `json:"connector,omitempty"` // an id from [Pool.Discover], or any name in the Registry
	Configuration *Proposal `json:"configuration,omitempty"`
}

// resolve finds a definition and stores it, so that the person can fill in its form or revoke it.
func (h *Hub) resolve(ctx context.Context, choice Choice) (*record, error) {
	content, err := h.load()
	if err != nil {
		return nil, err
	}
	c, err := h.definition(ctx, choice, content)
	if err != nil {
		return nil, err
	}
	if r := content.find(c.ID); r != nil && (c.Source != SourceImported || r.Connector.digest(nil) == c.digest(nil)) {
		return r, nil
	}
	var r *record
	err = h.update(func(s *stored) error {
		if r = s.find(c.ID); r == nil || r.Connector.Source == SourceImported && r.Connector.digest(nil) != c.digest(nil) {
			r = s.put(Definition{Connector: c})
			r.Apps = nil
		}
		return nil
	})
	return r, err
}

func (h *Hub) definition(ctx context.Context, choice Choice, content stored) (Connector, error) {
	id := strings.TrimSpace(choice.Connector)
	switch r := content.find(id); {
	case choice.Configuration != nil:
		c, err := choice.Configuration.connector()
		if err != nil {
			return c, fault.Prefix("configuration", err)
		}
		return c, nil
	case id == "":
		return Connector{}, invalid("give a connector from app_discover, or a configuration")
	case r != nil && r.Connector.Source != SourceImported:
		return r.Connector, nil
	}
	for _, k := range catalogue() {
		if k.ID == id {
			return k.Connector, nil
		}
	}
	if strings.Contains(id, ":") {
		imported, _ := h.imports(ctx, true)
		if i := slices.IndexFunc(imported, func(d Definition) bool { return d.Connector.ID == id }); i >= 0 {
			return imported[i].Connector, nil
		}
	} else if strings.Contains(id, "/") {
		return h.registry.lookup(ctx, id)
	}
	return Connector{}, fault.New(fault.NotFound, "there is no connector %s; take an id from app_discover", quote(id))
}
