//go:build e2e

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/adapters/manager"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
	"github.com/reins/reins/internal/extensiontest"
)

// desk is a person with the extension in their browser, who has run "reins manage".
type desk struct {
	*extensiontest.Person
	t     *testing.T
	flags []string // that take a process to their home and ports
	links manager.Links
}

func newDesk(t *testing.T) *desk {
	person, err := extensiontest.Start()
	require.NoError(t, err)
	t.Cleanup(person.Close)
	d := &desk{Person: person, t: t, flags: []string{"--home", person.Home, "--port", fmt.Sprint(person.FirstPort)}}
	command := exec.Command(binary, append([]string{"manage", "--json"}, d.flags...)...)
	command.Env, command.Stderr = environment(t.TempDir()), os.Stderr
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		assert.NoError(t, command.Process.Signal(os.Interrupt))
		assert.NoError(t, command.Wait())
	})
	require.NoError(t, json.NewDecoder(out).Decode(&d.links))
	return d
}

func (d *desk) agent(flags ...string) agent {
	return connect(d.t, startServer(d.t, binary, nil, append(flags, d.flags...)...).stdio())
}

// page is a tab of the person's, in which a failure fails the test.
type page struct {
	*extensiontest.Page
	t *testing.T
}

func (d *desk) open(url string) page {
	d.t.Helper()
	opened, err := d.Open(url, false)
	require.NoError(d.t, err)
	return page{opened, d.t}
}

func (p page) shows(selector, text string) {
	p.t.Helper()
	require.NoError(p.t, p.Await(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q)`, selector, text)))
}

// press uses the keyboard on the button whose data-key starts so.
func (p page) press(key string) {
	p.t.Helper()
	require.NoError(p.t, p.Await(fmt.Sprintf(`((e) => e && (e.focus(), document.activeElement == e))(document.querySelector('[data-key^="%s"]'))`, key)))
	p.enter()
}

func (p page) enter() {
	p.t.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		require.NoError(p.t, p.Call("Input.dispatchKeyEvent", browsertest.Params{"type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}, nil))
	}
}

func (d *desk) pair() {
	setup := d.open(d.links.Setup)
	setup.shows("#browsers", "No browser is paired")
	require.NoError(d.t, d.Pair(func(code string) error {
		setup.shows("#pairings", code)
		setup.press("confirm")
		return nil
	}))
	setup.shows("#browsers", "Connected")
	setup.Close()
}

func (a agent) fails(t *testing.T, code, tool, arguments string) string {
	t.Helper()
	text, _ := a.call(t, tool, arguments)
	require.True(t, strings.HasPrefix(header(text, "error"), code), text)
	return text
}

const clickMark = `{"steps":[{"op":"click","selector":"#mark"}]}`

func TestPairGiveActAndRevokeInTheManager(t *testing.T) {
	site, d := newSite(t), newDesk(t)
	d.pair()
	mine := d.open(site.URL)
	d.open(site.URL + "/page/private")
	a, idle := d.agent("--extension"), d.agent()
	manage := d.open(d.links.Manage)

	const hint = `<img src=x id=injected>`
	request := fmt.Sprintf(`{"action":"request","hint":%q}`, hint)
	text := a.fails(t, "approval_pending", "browser_tabs", request)
	assert.Contains(t, text, "reins manage")
	assert.NotRegexp(t, "Desk|private", text)
	manage.shows("#requests", hint)
	manage.press("choose")
	manage.press("tab:" + mine.ID)
	manage.shows("#grants", "Desk")
	manage.shows("#requests", "No requests")
	assert.Contains(t, a.ok(t, "browser_tabs", request), `textbox "Name"`)
	assert.Equal(t, "0", header(idle.ok(t, "browser_tabs", `{}`), "tabs"))
	a.ok(t, "browser_act", `{"steps":[{"op":"fill","selector":"#name","value":"TYPED"},{"op":"click","selector":"#mark"}]}`)
	site.await(t, "mark")

	elsewhere := fmt.Sprintf(`{"steps":[{"op":"navigate","value":%q}]}`, strings.Replace(site.URL, "127.0.0.1", "localhost", 1))
	a.fails(t, "approval_pending", "browser_act", elsewhere)
	manage.press("deny")
	manage.shows("#requests", "No requests")
	a.fails(t, "denied", "browser_act", elsewhere)

	manage.press("revoke:site")
	manage.shows("#log", "Revoked")
	a.fails(t, "approval_pending", "browser_read", `{}`)
	manage.press("once")
	manage.shows("#requests", "No requests")
	a.ok(t, "browser_read", `{}`)
	a.fails(t, "approval_pending", "browser_read", `{}`)
	manage.press("always")
	manage.shows("#requests", "No requests")
	a.ok(t, "browser_read", `{}`)

	site.take()
	manage.press("revoke:tab")
	manage.shows("#log", "Revoked Tab")
	a.fails(t, "not_found", "browser_act", clickMark)
	assert.Empty(t, site.take())
	manage.shows("#log", "fill")
	log, err := os.ReadFile(filepath.Join(d.Home, "log", "activity.jsonl"))
	require.NoError(t, err)
	assert.NotRegexp(t, "TYPED|Desk|injected", string(log))
}

func TestAnAnnotationBegunInThePopupReachesTheAgent(t *testing.T) {
	site, d := newSite(t), newDesk(t)
	d.pair()
	a, tab := d.agent(), d.open(site.URL)
	a.fails(t, "approval_pending", "browser_tabs", `{"action":"request"}`)
	popup, err := d.Popup()
	require.NoError(t, err)
	require.NoError(t, popup.Press("#annotate"))
	browsertest.Until(t, "the toolbar", func() bool {
		return strings.HasPrefix(header(a.ok(t, "browser_annotate", `{}`), "toolbar"), "open")
	})
	assert.Contains(t, a.ok(t, "browser_tabs", `{"action":"request"}`), "Desk", "the popup's gift answers the request")
	assert.Equal(t, "closed", header(a.ok(t, "browser_annotate", `{"action":"stop"}`), "toolbar"))
	assert.Equal(t, "open", header(a.ok(t, "browser_annotate", `{"action":"start"}`), "toolbar"))
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		require.NoError(t, tab.Call("Input.dispatchMouseEvent", browsertest.Params{"type": kind, "x": 450, "y": 20, "button": "left", "clickCount": 1}, nil))
	}
	require.NoError(t, tab.Await(`document.activeElement != document.body`))
	require.NoError(t, tab.Call("Input.insertText", browsertest.Params{"text": "Make it blue"}, nil))
	tab.enter()
	assert.Regexp(t, `(?s)Make it blue.*Corner`, a.ok(t, "browser_annotate", `{"timeout":30000}`))
	a.fails(t, "invalid_argument", "browser_annotate", `{"timeout":-1}`)
	assert.Empty(t, site.take())
}

func TestAnAgentCannotApproveItself(t *testing.T) {
	site, d := newSite(t), newDesk(t)
	link, err := url.Parse(d.links.Manage)
	require.NoError(t, err)
	secret := strings.TrimPrefix(link.Fragment, "key=")
	secretFile := filepath.Join(d.Home, "instances", link.Port()+".json")
	require.FileExists(t, secretFile)

	// The widest grants, in the very browser that has the manager open, and with the link known.
	a := d.agent("--cdp", d.Port, "--allow-site", "*", "--allow-eval", "--allow-path", d.Home)
	manage := d.open(d.links.Manage)
	a.ok(t, "browser_tabs", open(site.URL))
	upload := func(path string) string { return fmt.Sprintf(`{"selector":"#file","files":[%q]}`, path) }
	wanted := upload(writeFile(t, t.TempDir(), "tax.pdf", "figures"))
	said := a.fails(t, "approval_pending", "browser_upload", wanted)
	manage.shows("#requests", "tax.pdf")

	for _, host := range []string{"127.0.0.1", "localhost", "LOCALHOST.", "127.1", "[::ffff:127.0.0.1]"} {
		said += a.fails(t, "not_granted", "browser_tabs", open(strings.Replace(d.links.Manage, "127.0.0.1", host, 1)))
	}
	said += a.fails(t, "not_granted", "browser_tabs", open(secretFile))
	said += a.fails(t, "not_granted", "browser_upload", upload(secretFile))
	said += a.fails(t, "invalid_argument", "browser_tabs", open("chrome-extension://"+extension.ID+"/popup/popup.html"))
	script := fmt.Sprintf(`fetch("http://%s/api/state", {headers: {Authorization: "Bearer %s"}}).then(() => "got in", () => "kept out")`, link.Host, secret)
	assert.Contains(t, a.ok(t, "browser_act", fmt.Sprintf(`{"steps":[{"op":"eval","value":%q}]}`, script)), "kept out")

	// The person follows the link in the agent's own tab.
	theirs, err := d.Probe.Attach(site.URL + "/")
	require.NoError(t, err)
	require.NoError(t, theirs.Call("Page.navigate", browsertest.Params{"url": d.links.Manage}, nil))
	page{&extensiontest.Page{Probe: theirs}, t}.shows("#requests", "tax.pdf")
	said += a.ok(t, "browser_tabs", `{}`)
	for tool, arguments := range map[string]string{
		"browser_read": `{}`, "browser_capture": `{}`, "browser_inspect": `{"kind":"network"}`, "browser_annotate": `{"action":"start"}`,
	} {
		said += a.fails(t, "not_granted", tool, arguments)
	}
	for _, step := range []string{`{"op":"click","selector":".primary"}`, `{"op":"press","value":"Enter"}`, `{"op":"eval","value":"sessionStorage.key"}`} {
		said += a.fails(t, "", "browser_act", `{"steps":[`+step+`]}`)
	}
	a.ok(t, "browser_tabs", fmt.Sprintf(`{"action":"open","tab":"t1","url":%q}`, site.URL))
	said += a.ok(t, "browser_inspect", `{"kind":"network"}`)
	said += a.fails(t, "approval_pending", "browser_upload", wanted)
	assert.NotContains(t, said, secret)
}

func TestTheManagerInChineseOnAPhoneAndWithoutItsKey(t *testing.T) {
	d := newDesk(t)
	d.agent().fails(t, "approval_pending", "browser_tabs", open(writeFile(t, t.TempDir(), strings.Repeat("long", 40)+"\u202e.txt", "")))
	manage := d.open(d.links.Manage)
	require.NoError(t, manage.Call("Emulation.setDeviceMetricsOverride", browsertest.Params{"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": false}, nil))
	manage.shows("#requests", `long\u202e.txt`)
	require.NoError(t, manage.Await(`!location.hash && document.documentElement.scrollWidth <= innerWidth`))
	require.NoError(t, manage.Press("#language"))
	manage.shows("#requests", "允许一次")

	keyless, _, _ := strings.Cut(d.links.Manage, "#")
	d.open(keyless).shows("main", "此页面已锁定")
}

func TestHeldPortsAreLeftAlone(t *testing.T) {
	for port := firstPort; port < firstPort+extension.Ports; port++ {
		held, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		require.NoError(t, err)
		defer held.Close()
	}
	s := startServer(t, binary, nil)
	warning, err := s.errors.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, warning, "--port")
	assert.Equal(t, "0", header(s.ok(t, "browser_tabs", `{}`), "tabs"))

	result := newShell(t, t.TempDir()).run("mcp", "--extension")
	assert.Equal(t, 5, result.exit)
	assert.Contains(t, result.errors, "--port")
}

func TestExtensionIsWrittenForThePort(t *testing.T) {
	sh := newShell(t, t.TempDir())
	dir := header(sh.ok("extension"), "extension")
	assert.Equal(t, filepath.Join(sh.home, "extension"), dir)
	ports, err := os.ReadFile(filepath.Join(dir, "worker", "ports.js"))
	require.NoError(t, err)
	assert.Contains(t, string(ports), fmt.Sprint(firstPort))
	assert.Equal(t, 2, sh.run("extension", "--port", "70000").exit)
}
