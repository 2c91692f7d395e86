package main

import (
	"os/exec"
	"regexp"
	"strconv"
)

const largestLimit = 2_000_000

var (
	reinsRef    = regexp.MustCompile(`(?m)^ *[\w-]+ "(?P<name>[^"]*)" (?P<ref>(?:f\d+)?e\d+)\b`)
	reinsTab    = regexp.MustCompile(`(?m)^tab: (\S+)`)
	reinsCursor = regexp.MustCompile(`(?m)^cursor: `)
)

// reins drives `reins mcp`, with the default of every option.
type reins struct {
	tab        string
	pairedHome string // set to go through the extension
}

func (r *reins) command(s setup) (*exec.Cmd, error) {
	args := []string{"mcp", "--port", strconv.Itoa(s.port), "--allow-site", "127.0.0.1", "--allow-path", s.files}
	if r.pairedHome != "" {
		args = append(args, "--extension", "--home", r.pairedHome)
	} else {
		args = append(args, "--cdp", s.endpoint, "--home", s.home)
	}
	if s.listsOnly {
		args = append(args, "--tools", "browser")
	}
	return exec.Command(s.reins, args...), nil
}

func (r *reins) visit(url string) []call { return []call{r.newTab(url)} }

func (*reins) newTab(url string) call {
	return call{"browser_tabs", object{"action": "open", "url": url}}
}

// opened notes the new tab's id, as the site grant also covers the tabs of the peers.
func (r *reins) opened(text string) {
	if match := reinsTab.FindStringSubmatch(text); match != nil {
		r.tab = match[1]
	}
}

func (r *reins) inTab(tool string, arguments object) call {
	if r.tab != "" {
		arguments["tab"] = r.tab
	}
	return call{tool, arguments}
}

func (r *reins) read(complete bool) call {
	if complete {
		return r.inTab("browser_read", object{"limit": largestLimit})
	}
	return r.inTab("browser_read", object{})
}

func (*reins) refPattern() *regexp.Regexp { return reinsRef }

func (r *reins) click(ref string) []call { return r.submit(nil, ref) }

func (r *reins) submit(fields []field, button string) []call {
	var steps []object
	for _, f := range fields {
		steps = append(steps, object{"op": "fill", "ref": f.ref, "value": f.value})
	}
	steps = append(steps, object{"op": "click", "ref": button})
	return []call{r.inTab("browser_act", object{"steps": steps})}
}

func (r *reins) upload(ref, file string) []call {
	return []call{r.inTab("browser_upload", object{"ref": ref, "files": []string{file}})}
}

func (r *reins) screenshot() call { return r.inTab("browser_capture", object{"format": "png"}) }
