package browser

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
)

var (
	//go:embed page/*.js
	pageFiles embed.FS
	//go:embed probe/probe.js
	probeSource string
)

// pageScript declares the function that builds the in-page API. In brackets, it is parsed once and not twice.
var pageScript = sync.OnceValue(func() string {
	parts := []string{"var buildReins = (function (CHANNEL) {'use strict';\n"}
	entries, _ := fs.ReadDir(pageFiles, "page")
	for _, entry := range entries {
		source, _ := pageFiles.ReadFile("page/" + entry.Name())
		parts = append(parts, bare(string(source)))
	}
	return strings.Join(append(parts, "return api})"), "")
})

var probeScript = sync.OnceValue(func() string { return bare(probeSource) })

// bare leaves out a script's comments and indentation, which are a third of it.
func bare(source string) string {
	var script strings.Builder
	script.Grow(len(source))
	for line := range strings.Lines(source) {
		if line = strings.TrimLeft(line, " "); !isComment(line) {
			script.WriteString(line)
		}
	}
	return script.String()
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "*/") ||
		strings.HasPrefix(line, "/**") && !strings.Contains(line, "*/ ")
}

// plant has the browser declare our script in every document of a session, present and future, so that it is
// sent only once. Nothing of it runs until [world.sendBuild].
func (t *Tab) plant(f *frame) {
	t.lock()
	session := t.sessionOf(f)
	planted := t.planted[session]
	t.planted[session] = true
	t.unlock()
	if !planted {
		t.link.Send(session, proto.PageAddScriptToEvaluateOnNewDocument{Source: pageScript(), WorldName: t.link.name, RunImmediately: true})
	}
}

// sendBuild asks for the in-page API, or for null if the document lacks our script. One that comes back from the
// history cache still has the API, and its refs.
func (w *world) sendBuild() *cdp.Call {
	const build = "var reins = Object.hasOwn(globalThis, 'reins') && reins || (Object.hasOwn(globalThis, 'buildReins') ? buildReins('%s') : null); reins"
	return w.send(proto.RuntimeEvaluate{ContextID: w.context, Expression: fmt.Sprintf(build, w.tab.link.name)})
}

// sendProbe puts the probe in the page's own world. Without it, a read only misses listeners.
func (w *world) sendProbe() {
	script := fmt.Sprintf("%s('%s', {types: '%s'.split(' '), delegating: %d})", probeScript(), w.tab.link.name, pointerTypes, delegating)
	w.probe = w.inPage(proto.RuntimeEvaluate{Expression: script, IncludeCommandLineAPI: true, Silent: true})
}
