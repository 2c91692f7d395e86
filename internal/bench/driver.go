package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const ours = "reins"

var driverNames = []string{ours, "playwright", "devtools", "agent-browser"}

func newDriver(name string) driver {
	return map[string]driver{
		ours:            &reins{},
		"playwright":    playwright{},
		"devtools":      devtools{},
		"agent-browser": agentBrowser{},
	}[name]
}

// A driver knows one server's fastest documented way to do each task. Where a task has a result
// to see, the last of its calls is the one that should show it.
type driver interface {
	command(setup) (*exec.Cmd, error)
	// visit shows url in any tab and reads it; newTab shows it in a new one, which later calls use.
	visit(url string) []call
	newTab(url string) call
	// read is the call with no options, or with those that make the snapshot complete.
	read(complete bool) call
	// refPattern matches the line of a control in a snapshot, with the groups name and ref.
	refPattern() *regexp.Regexp
	click(ref string) []call
	submit(fields []field, button string) []call
	upload(ref, file string) []call
	screenshot() call
}

// A setup is what a server needs to start.
type setup struct {
	options
	endpoint  string // the browser's DevTools address
	home      string // an empty directory for the server's state
	files     string // the directory that it may upload from
	port      int    // the first of some free loopback ports
	listsOnly bool   // only its tool list is wanted, so it should offer no optional tools
}

type field struct{ ref, label, value string }

// installed returns the path of a file in a peer's npm package.
func (s setup) installed(file string) (string, error) {
	path := filepath.Join(s.peers, "node_modules", file)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("a peer is missing; run `make bench`, or `npm ci` in %s: %w", s.peers, err)
	}
	return path, nil
}

// findRef returns the ref of the control with that name. Case is ignored, as CSS may change it.
func findRef(d driver, snapshot, name string) (string, error) {
	pattern := d.refPattern()
	for _, match := range pattern.FindAllStringSubmatch(snapshot, -1) {
		if strings.EqualFold(strings.TrimSpace(match[pattern.SubexpIndex("name")]), name) {
			return match[pattern.SubexpIndex("ref")], nil
		}
	}
	return "", fmt.Errorf("no control %q in the snapshot %.300q", name, snapshot)
}
