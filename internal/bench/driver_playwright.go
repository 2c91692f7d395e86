package main

import (
	"os/exec"
	"regexp"
)

var playwrightRef = regexp.MustCompile(`(?:button|link|textbox) "(?P<name>[^"]*)".*\[ref=(?P<ref>\w+)\]`)

// playwright drives @playwright/mcp, without its pause and its snapshot file after each action.
type playwright struct{}

func (playwright) command(s setup) (*exec.Cmd, error) {
	script, err := s.installed("@playwright/mcp/cli.js")
	return exec.Command("node", script, "--cdp-endpoint", s.endpoint, "--output-dir", s.home,
		"--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none", "--no-webmcp"), err
}

func (p playwright) visit(url string) []call {
	return []call{{"browser_navigate", object{"url": url}}, p.read(false)}
}

func (playwright) newTab(url string) call {
	return call{"browser_tabs", object{"action": "new", "url": url}}
}

func (playwright) read(bool) call { return call{"browser_snapshot", object{}} }

func (playwright) refPattern() *regexp.Regexp { return playwrightRef }

func (p playwright) click(ref string) []call {
	return []call{{"browser_click", object{"target": ref}}, p.read(false)}
}

func (p playwright) submit(fields []field, button string) []call {
	var form []object
	for _, f := range fields {
		form = append(form, object{"target": f.ref, "name": f.label, "type": "textbox", "value": f.value})
	}
	return append([]call{{"browser_fill_form", object{"fields": form}}}, p.click(button)...)
}

func (playwright) upload(ref, file string) []call {
	return []call{{"browser_click", object{"target": ref}}, {"browser_file_upload", object{"paths": []string{file}}}}
}

func (playwright) screenshot() call {
	return call{"browser_take_screenshot", object{"type": "png", "scale": "css"}}
}
