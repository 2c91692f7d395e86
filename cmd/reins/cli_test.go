//go:build e2e

package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/browser"
)

func TestCommandsCompleteAForm(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	writeFile(t, sh.dir, "my notes.txt", "relative")
	page := sh.launch("--allow-path", ".", "open", site.URL)
	name := regexp.MustCompile(`textbox "Name" (e\d+)`).FindStringSubmatch(page)
	require.NotNil(t, name, page)

	sh.ok("fill", name[1], "--", "-Ann 李")
	sh.ok("type", " Bx")
	sh.ok("press", "Backspace")
	sh.ok("select", "--role", "combobox", "--name", "Plan", "Team")
	sh.ok("check", "#terms")
	sh.ok("uncheck", "#news")
	sh.ok("upload", "#file", "my notes.txt")
	assert.Contains(t, sh.ok("extract", "#name", "--fields", "value", "--observe", "summary"), "-Ann 李 B")
	assert.Contains(t, sh.ok("read", "form", "--mode", "interactive"), `checkbox "Terms"`)
	assert.Contains(t, sh.ok("press", "#name", "Enter", "--expect-text", "Thank you", "--expect-url", "/submit"), "Thank you")
	assert.Equal(t, []string{"submit name=-Ann 李 B plan=Team terms=on news= file=relative"}, site.take())
}

func TestEveryOtherOpHasItsEffect(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	writeFile(t, sh.dir, "a.txt", "a")
	sh.launch("--allow-path", "a.txt", "--allow-eval", "open", site.URL)
	for _, c := range []struct{ args, events []string }{
		{[]string{"click", "#mark", "--count", "2"}, []string{"mark", "mark", "double"}},
		{[]string{"hover", "#hover"}, []string{"hover"}},
		{[]string{"click", "button", "--frame", "iframe"}, []string{"inner"}},
		{[]string{"drag", "#card", "#tray"}, []string{"drop card"}},
		{[]string{"drop", "#tray", "a.txt"}, []string{"drop a.txt"}},
		{[]string{"click", "#ask"}, nil},
		{[]string{"dialog", "accept", "Ann"}, []string{"answer Ann"}},
		{[]string{"capture"}, nil},
		{[]string{"click", "450,20"}, []string{"corner"}},
		{[]string{"scroll", "down", "900"}, nil},
		{[]string{"scroll", "up"}, nil},
		{[]string{"eval", "tell('at ' + scrollY)"}, []string{"at 300"}},
		{[]string{"act", `[{"op":"click","selector":"#mark"},{"op":"click","selector":"button","frame":"iframe"}]`}, []string{"mark", "inner"}},
		{[]string{"wait", "#absent", "--hidden", "--timeout", "1s"}, nil},
		{[]string{"navigate", site.URL + "/page/a"}, []string{"visit a"}},
		{[]string{"reload"}, []string{"visit a"}},
		{[]string{"back", "--expect-text", "Desk"}, nil},
	} {
		sh.ok(c.args...)
		assert.Equal(t, c.events, site.take(), "%q", c.args)
	}
	assert.Contains(t, sh.ok("inspect", "console"), "desk is ready")
	assert.Contains(t, sh.ok("forward"), "Page a")
	assert.Contains(t, sh.ok("wait", "--url", "/page/a"), "Page a")
}

func TestOpenReusesTheOnlyTab(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	writeFile(t, sh.dir, "local page.html", "<h1>From disk</h1>")
	urls := func() (all []string) {
		var tabs browser.TabList
		require.NoError(t, json.Unmarshal([]byte(sh.ok("tabs", "--json")), &tabs))
		for _, tab := range tabs {
			all = append(all, strings.TrimPrefix(tab.URL, site.URL))
		}
		return all
	}
	assert.Contains(t, sh.launch("--allow-path", ".", "open", "local page.html"), "From disk")
	first := tabOf(sh.ok("open", site.URL+"/page/a"))
	assert.Equal(t, []string{"/page/a"}, urls())
	sh.ok("open", "--new", site.URL+"/page/b")
	sh.ok("open", "--tab", first, site.URL+"/page/c")
	assert.Equal(t, []string{"/page/c", "/page/b"}, urls())
	sh.ok("close", first)
	assert.Equal(t, []string{"/page/b"}, urls())
}

func TestCapturesGoToFiles(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	sh.launch("open", site.URL)
	for _, c := range []struct {
		args      []string
		dir, mime string
	}{
		{[]string{"capture", "a.png", "--marks"}, sh.dir, "image/png"},
		{[]string{"capture", "b.JPG", "--target", "#mark"}, sh.dir, "image/jpeg"},
		{[]string{"capture", "c.pdf"}, sh.dir, "application/pdf"},
		{[]string{"capture", "--full-page"}, sh.home, "image/png"},
		{[]string{"call", "browser_capture"}, sh.home, "image/png"},
	} {
		var capture browser.Capture
		require.NoError(t, json.Unmarshal([]byte(sh.ok(append(c.args, "--json")...)), &capture))
		assert.Empty(t, capture.Data)
		assert.True(t, strings.HasPrefix(capture.Path, c.dir), capture.Path)
		data, err := os.ReadFile(capture.Path)
		require.NoError(t, err)
		assert.Equal(t, c.mime, http.DetectContentType(data))
	}
	assert.Contains(t, sh.ok("capture", "d.png"), filepath.Join(sh.dir, "d.png"))
	assert.Equal(t, 2, sh.run("capture", "absent/e.png").exit)
}

func TestCallReadsStandardInput(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	sh.launch("call", "browser_tabs", open(site.URL))
	_, wait := sh.start("{\n\"steps\": [{\"op\": \"click\", \"selector\": \"#mark\"}]}\n", "call", "browser_act", "--json")
	var receipt browser.Receipt
	require.NoError(t, json.Unmarshal([]byte(wait().out), &receipt))
	assert.Equal(t, 1, receipt.Completed)
	assert.Equal(t, []string{"mark"}, site.take())
}

func TestExitCodes(t *testing.T) {
	site, sh := newSite(t), newShell(t, t.TempDir())
	sh.launch("open", site.URL)
	for _, c := range []struct {
		args []string
		exit int
		code string
		says string
	}{
		{[]string{"click", "#absent"}, 1, "not_found", "#absent"},
		{[]string{"wait", "#mark", "--expect-text", "absent"}, 1, "expect_failed", "absent"},
		{[]string{"fill", "#name"}, 2, "invalid_argument", "usage: reins fill TARGET TEXT"},
		{[]string{"fill", "#name", "two", "words"}, 2, "invalid_argument", "in quotes"},
		{[]string{"read", "--mode", "prose"}, 2, "invalid_argument", "mode"},
		{[]string{"call", "browser_read", "{"}, 2, "invalid_argument", "not valid JSON"},
		{[]string{"tabs", "--session", "../up"}, 2, "invalid_argument", "--session"},
		{[]string{"tabs", "--session", "other", "--allow-path", "absent"}, 2, "invalid_argument", "cannot be granted"},
		{[]string{"tabs", "--session", "other", "--tools", "kitchen"}, 2, "invalid_argument", "--tools"},
		{[]string{"clik", "e1"}, 2, "invalid_argument", "click"},
		{[]string{"tabs", "--bogus"}, 2, "invalid_argument", "--bogus"},
		{[]string{"eval", "1"}, 3, "not_granted", "--allow-eval"},
		{[]string{"wait", "--text", "never", "--timeout", "50"}, 4, "timeout", "never"},
		{[]string{"open", site.URL, "--session", "other", "--browser", "./absent"}, 5, "unavailable", "absent"},
	} {
		text := sh.run(c.args...)
		assert.Equal(t, c.exit, text.exit, "%q", c.args)
		assert.Empty(t, text.out)
		assert.Regexp(t, "^"+c.code+": .*"+regexp.QuoteMeta(c.says), header(text.errors, "error"))

		typed := sh.run(append(c.args, "--json")...)
		var result struct{ Error browser.Error }
		require.NoError(t, json.Unmarshal([]byte(typed.out), &result), "%q: %s", c.args, typed.errors)
		assert.Equal(t, c.exit, typed.exit)
		assert.EqualValues(t, c.code, result.Error.Code)
	}
	assert.Len(t, sh.daemons(), 1, "a session that could not start does not stay")
}

func TestHelpAndCompletionNeedNoSession(t *testing.T) {
	sh := newShell(t, t.TempDir())
	assert.Contains(t, sh.ok("completion", "bash"), "__start_reins")
	assert.Contains(t, sh.ok("__complete", "call", ""), "browser_act\n")
	assert.Contains(t, sh.ok("__complete", "read", "--mode", ""), "interactive\n")
	assert.Contains(t, sh.ok("tools", "--json"), `"inputSchema"`)
	assert.Regexp(t, `^reins \S+\n$`, sh.ok("version"))
	help := sh.ok("--help")
	for _, op := range browser.Ops() {
		assert.Contains(t, help, "\n  "+string(op)+" ")
	}
	assert.NoDirExists(t, filepath.Join(sh.home, "run"))
}
