package connectors

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/reins/reins/internal/clients"
	"github.com/reins/reins/internal/fault"
)

// Import is a file in which another program keeps the person's MCP servers.
type Import struct {
	Name    string // starts the ids of its connectors, as in "cursor:blender"
	Program string
	Path    string
}

// UsualImports lists where Claude, Cursor and VS Code keep the servers that the person has for all projects.
func UsualImports() []Import {
	path := func(name string) string {
		client, _ := clients.Find(name)
		return client.Path
	}
	vscode := path("vscode")
	// With no home directory, the paths are relative.
	return slices.DeleteFunc([]Import{
		{"claude-code", "Claude Code", path("claude-code")},
		{"cursor", "Cursor", path("cursor")},
		{"claude", "Claude Desktop", path("claude-desktop")},
		{"vscode", "VS Code", vscode},
		{"vscode-settings", "VS Code", filepath.Join(filepath.Dir(vscode), "settings.json")},
	}, func(i Import) bool { return !filepath.IsAbs(i.Path) })
}

// load returns those of its servers that are enabled and that Reins can speak to.
func (i Import) load() (definitions []Definition, _ error) {
	data, err := os.ReadFile(i.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	}
	if err == nil {
		data, err = standardize(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s's configuration cannot be read: %s", i.Program, fault.From(err).Message)
	}
	var b block
	_ = json.Unmarshal(data, &b) // other settings may have these names
	servers := b.servers()
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if d, disabled, err := b.define(i.Name+":"+name, servers[name]); err == nil && !disabled {
			d.Connector.Source, d.Connector.Publisher = SourceImported, i.Program
			definitions = append(definitions, d)
		}
	}
	return definitions, nil
}
