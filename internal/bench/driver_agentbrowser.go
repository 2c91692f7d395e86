package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

var agentBrowserRef = regexp.MustCompile(`(?:button|link|textbox) "(?P<name>[^"]*)" \[[^]]*ref=(?P<ref>\w+)`)

// agentBrowser drives agent-browser's native binary, not its Node wrapper. Each call starts a
// process, so a task of several commands goes in one batch.
type agentBrowser struct{}

func (agentBrowser) command(s setup) (*exec.Cmd, error) {
	platform := strings.NewReplacer("amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	binary, err := s.installed("agent-browser/bin/agent-browser-" + platform)
	if err != nil {
		return nil, err
	}
	profiles := "core,debug"
	if s.listsOnly {
		profiles = "core"
	}
	cmd := exec.Command(binary, "mcp", "--tools", profiles)
	cmd.Env = append(os.Environ(), "AGENT_BROWSER_CDP="+s.endpoint, "AGENT_BROWSER_SOCKET_DIR="+s.home, "HOME="+s.home,
		"AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_NO_WEBMCP=1", "AGENT_BROWSER_IDLE_TIMEOUT_MS=600000")
	// The package leaves this to an install script, and we run none.
	return cmd, os.Chmod(binary, 0o755)
}

// daemon returns the id of the process that does the work, which is not a child of the server.
func (agentBrowser) daemon(home string) (pid int, ok bool) {
	data, _ := os.ReadFile(filepath.Join(home, "default.pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
	return pid, err == nil && pid > 0
}

func (agentBrowser) batchAndRead(commands ...[]string) []call {
	return []call{{"agent_browser_batch", object{"commands": append(commands, []string{"snapshot"}), "bail": true}}}
}

func (a agentBrowser) visit(url string) []call { return a.batchAndRead([]string{"open", url}) }

func (agentBrowser) newTab(url string) call { return call{"agent_browser_tab_new", object{"url": url}} }

func (agentBrowser) read(complete bool) call {
	return call{"agent_browser_snapshot", object{"interactive": !complete}}
}

func (agentBrowser) refPattern() *regexp.Regexp { return agentBrowserRef }

func (a agentBrowser) click(ref string) []call { return a.submit(nil, ref) }

func (a agentBrowser) submit(fields []field, button string) []call {
	var commands [][]string
	for _, f := range fields {
		commands = append(commands, []string{"fill", "@" + f.ref, f.value})
	}
	return a.batchAndRead(append(commands, []string{"click", "@" + button})...)
}

func (agentBrowser) upload(ref, file string) []call {
	return []call{{"agent_browser_upload", object{"selector": "@" + ref, "files": []string{file}}}}
}

func (agentBrowser) screenshot() call {
	return call{"agent_browser_screenshot", object{"format": "png"}}
}
