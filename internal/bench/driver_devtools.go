package main

import (
	"os"
	"os/exec"
	"regexp"
)

var devtoolsRef = regexp.MustCompile(`uid=(?P<ref>\S+) (?:button|link|textbox) "(?P<name>[^"]*)"`)

// devtools drives chrome-devtools-mcp, without its telemetry and the collectors that no row needs.
type devtools struct{}

func (devtools) command(s setup) (*exec.Cmd, error) {
	script, err := s.installed("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js")
	cmd := exec.Command("node", script, "--wsEndpoint", s.endpoint, "--workspace", s.files,
		"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing", "--no-source-maps",
		"--no-devtools-comments", "--no-category-performance", "--no-category-network",
		"--no-category-emulation", "--no-category-memory")
	cmd.Env = append(os.Environ(), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1")
	return cmd, err
}

func (d devtools) visit(url string) []call {
	return []call{{"navigate_page", object{"url": url}}, d.read(false)}
}

func (devtools) newTab(url string) call { return call{"new_page", object{"url": url}} }

func (devtools) read(bool) call { return call{"take_snapshot", object{}} }

func (devtools) refPattern() *regexp.Regexp { return devtoolsRef }

func (devtools) click(ref string) []call {
	return []call{{"click", object{"uid": ref, "includeSnapshot": true}}}
}

func (d devtools) submit(fields []field, button string) []call {
	var form []object
	for _, f := range fields {
		form = append(form, object{"uid": f.ref, "value": f.value})
	}
	return append([]call{{"fill_form", object{"elements": form}}}, d.click(button)...)
}

func (devtools) upload(ref, file string) []call {
	return []call{{"upload_file", object{"uid": ref, "filePaths": []string{file}}}}
}

func (devtools) screenshot() call { return call{"take_screenshot", object{"format": "png"}} }
