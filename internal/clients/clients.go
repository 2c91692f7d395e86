// Package clients adds Reins to the configuration of an MCP client, and keeps the rest of that file as it was.
package clients

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/statefile"
)

// Entry starts the server. Its command is an absolute path, since clients rarely have the shell's PATH.
type Entry struct {
	Type    string   `json:"type,omitempty" toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// Client is a program with a file of MCP servers for all of the person's projects.
type Client struct {
	Name string
	Path string

	member string // that holds the servers; none for TOML
	typed  bool   // its entries say "stdio"
}

// Names lists the clients that [Find] knows. It looks at no file, since every command's start asks for it.
func Names() (names []string) {
	for _, client := range known() {
		names = append(names, client.Name)
	}
	return names
}

// claudeDir is where Claude Desktop has its file. Windows gives a packaged app a roaming directory of its own.
func claudeDir() string {
	if packaged, _ := filepath.Glob(filepath.Join(os.Getenv("LOCALAPPDATA"), "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(packaged) == 1 && filepath.IsAbs(packaged[0]) {
		return packaged[0]
	}
	config, _ := os.UserConfigDir()
	return filepath.Join(config, "Claude")
}

// known lists the clients, with their files on this machine. [Find] adds the directory of Claude Desktop's.
func known() []Client {
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	return []Client{
		{"claude-code", filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), "mcpServers", true},
		{"claude-desktop", "claude_desktop_config.json", "mcpServers", false},
		{"cursor", filepath.Join(home, ".cursor", "mcp.json"), "mcpServers", false},
		{"vscode", filepath.Join(config, "Code", "User", "mcp.json"), "servers", true},
		{"codex", filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"), "", false},
		{"gemini", filepath.Join(home, ".gemini", "settings.json"), "mcpServers", false},
	}
}

// Find knows a client by its name as people write it, such as "VS Code" or "Gemini CLI".
func Find(name string) (Client, bool) {
	fold := strings.NewReplacer(" ", "", "-", "", "_", "", "cli", "")
	for _, client := range known() {
		if fold.Replace(client.Name) == fold.Replace(strings.ToLower(name)) {
			if client.Name == "claude-desktop" {
				client.Path = filepath.Join(claudeDir(), client.Path)
			}
			return client, true
		}
	}
	return Client{}, false
}

// Add writes the entry "reins". Of one that is there it changes only the command and, with replaceArgs, the arguments.
func (c Client) Add(entry Entry, replaceArgs bool) error {
	if !filepath.IsAbs(c.Path) {
		return fault.New(fault.Unavailable, "there is no home directory in which to find the configuration of %s", c.Name)
	}
	path, mode := c.Path, fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // people link these files into a repository of their own
	} else if _, err := os.Lstat(path); err == nil {
		return fault.New(fault.InvalidArgument, "%s is a link to a file that is missing; repair it first", path)
	}
	old, err := os.ReadFile(path)
	if info, _ := os.Stat(path); info != nil {
		mode = info.Mode().Perm()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.From(err)
	}
	text := bytes.TrimPrefix(old, []byte("\uFEFF"))
	mark, newline := old[:len(old)-len(text)], map[bool]string{false: "\n", true: "\r\n"}[bytes.Contains(text, []byte("\r\n"))]
	if c.typed {
		entry.Type = "stdio"
	}
	if c.member == "" {
		text, err = addToTOML(text, entry, replaceArgs, newline)
	} else {
		text, err = addToJSON(text, c.member, entry, replaceArgs, newline)
	}
	if err != nil {
		return fault.New(fault.InvalidArgument, "%s is left as it is: %w; \"reins setup other\" prints the entry, to add by hand", path, err)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = statefile.Replace(path, path+"."+rand.Text(), append(bytes.Clone(mark), text...))
	}
	if err == nil {
		err = os.Chmod(path, mode)
	}
	return err
}
