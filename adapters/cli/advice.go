package cli

import (
	"strings"

	"github.com/reins/reins/internal/lazy"
)

// commandNames says in commands what the library's advice says in tools. Longer phrases come first.
var commandNames = strings.NewReplacer(
	"browser_tabs open", "reins open", "browser_tabs", "reins tabs", "browser_read", "reins read",
	"browser_capture", "reins capture", "browser_inspect", "reins inspect",
	"app_desktop with screenshot", "reins app read --screenshot", "app_desktop focus", "reins app focus", "app_desktop", "reins app read",
	"app_list with installed", "reins app list --installed", "app_list", "reins app list", "launch it with app_manage", "use reins app launch",
	"app_discover", "reins app discover", "app_connect", "reins app connect", "app_call", "reins app call",
	"system_profile with diagnose", "reins doctor", "repeat with foreground", "repeat with --foreground",
)

// quotedOrNot splits a line into foreign text, which is quoted, and our own.
var quotedOrNot = lazy.Regexp(`"(?:[^"\\]|\\.)*"?|[^"]+`)

// inCommands rewords the error and the note in a result's header for someone at a shell.
func inCommands(result string) string {
	header, _, _ := strings.Cut(result, "\n\n")
	lines := strings.Split(header, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "error: ") || strings.HasPrefix(line, "note: ") {
			lines[i] = quotedOrNot().ReplaceAllStringFunc(line, func(part string) string {
				if part[0] == '"' {
					return part
				}
				return commandNames.Replace(part)
			})
		}
	}
	return strings.Join(lines, "\n") + result[len(header):]
}
