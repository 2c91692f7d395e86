//go:build e2e

package browser_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

const (
	defaultLimit = 8000
	noLimit      = 2_000_000
	patience     = browsertest.Patience
)

func TestMain(m *testing.M) {
	if os.Getenv(clientVariable) != "" {
		runClient()
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	if flag.Parse(); *viaExtension {
		if err := flag.Set("test.skip", strings.Join(directOnly, "|")); err != nil {
			panic(err)
		}
	}
	code := m.Run()
	if err := errors.Join(sharedRig.stop(), hostRig.stop(), sharedPerson.stop(), goleak.Find()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// rig is a Browser under test, and a probe that sees the same Chromium without it.
type rig struct {
	*Browser
	mark     string
	chromium *browsertest.Chromium
	probe    *browsertest.Probe
	release  func() // ends what a rig of the extension stands on
}

// lazyRig is started by the first test that needs it, and lasts for the whole run.
type lazyRig struct {
	once sync.Once
	rig  *rig
	err  error
}

var sharedRig, hostRig lazyRig

func (l *lazyRig) get(t *testing.T) *rig {
	t.Helper()
	l.once.Do(func() { l.rig, l.err = startRig(Options{Headless: true}) })
	require.NoError(t, l.err)
	return l.rig
}

func (l *lazyRig) stop() error {
	if l.rig == nil {
		return nil
	}
	return l.rig.stop()
}

// shared is the trusted browser of every test that needs no options and breaks nothing.
func shared(t *testing.T) *rig {
	t.Helper()
	return sharedRig.get(t)
}

// host is the Chromium that tests attach to. It is not the shared one, since a browser has one
// download setting for all its clients.
func host(t *testing.T) *browsertest.Chromium {
	t.Helper()
	if *viaExtension {
		return shared(t).chromium
	}
	return hostRig.get(t).chromium
}

// startRig chooses the transport for every launched browser.
func startRig(options Options) (*rig, error) {
	if *viaExtension {
		return startRelayed(options)
	}
	r := &rig{mark: rand.Text()}
	options.Args = append(options.Args, browsertest.Marked(r.mark)...)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var err error
	if r.Browser, err = Launch(ctx, options); err != nil {
		return nil, err
	}
	if err := r.findChromium(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *rig) findChromium() (err error) {
	if r.chromium, err = browsertest.Find(r.mark); err == nil {
		r.probe, err = r.chromium.Dial()
	}
	return err
}

func (r *rig) stop() error {
	r.probe.Close()
	if r.release != nil {
		defer r.release()
	}
	return r.Close()
}

// launch starts a browser for one test. It is headless, unless it is to have the extension.
func launch(t *testing.T, options Options) *rig {
	t.Helper()
	options.Headless = true
	if *viaExtension && options.Session != nil && options.Profile == "" {
		// The test expects a throwaway browser, which needs no site grants.
		require.NoError(t, errors.Join(options.Session.GrantSite("http://127.0.0.1"), options.Session.GrantSite("http://localhost")))
	}
	return ownRig(t, options)
}

func ownRig(t *testing.T, options Options) *rig {
	t.Helper()
	r, err := startRig(options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.stop()) })
	return r
}

// desktop is a Chromium with a window, for a test to attach to.
func desktop(t *testing.T) *browsertest.Chromium {
	t.Helper()
	if *viaExtension {
		return host(t)
	}
	return browsertest.Start(t, browsertest.Display(t))
}

// attach connects to a running Chromium for one test.
func attach(t *testing.T, chromium *browsertest.Chromium, options Options) *rig {
	t.Helper()
	if *viaExtension {
		return ownRig(t, options)
	}
	if options.Endpoint == "" {
		options.Endpoint = chromium.Socket
	}
	b, err := Connect(bounded(t), options.Endpoint, options)
	require.NoError(t, err)
	r := &rig{Browser: b, chromium: chromium}
	r.probe, err = chromium.Dial()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.stop()) })
	return r
}

// bounded is the context of one call.
func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func newSite(t *testing.T) *browsertest.Site { return browsertest.NewSite(t, os.DirFS("testdata")) }

// page is a tab whose methods fail the test, and hold every result to the wire contract.
type page struct {
	*Tab
	t     *testing.T
	rig   *rig
	site  *browsertest.Site
	probe *browsertest.Probe
	url   string
	first *Snapshot // the read that followed the opening
}

// open shows a page in the shared browser.
func open(t *testing.T, html string) *page {
	t.Helper()
	return shared(t).open(t, html)
}

// fixture shows a page of testdata in the shared browser.
func fixture(t *testing.T, name string) *page {
	t.Helper()
	return shared(t).fixture(t, name)
}

func (r *rig) open(t *testing.T, html string) *page {
	t.Helper()
	site := newSite(t)
	return r.visit(t, site, site.Page(html))
}

func (r *rig) fixture(t *testing.T, name string) *page {
	t.Helper()
	site := newSite(t)
	return r.visit(t, site, site.URL+"/"+name)
}

// visit opens a tab and reads it, as an agent does before it acts.
func (r *rig) visit(t *testing.T, site *browsertest.Site, url string) *page {
	t.Helper()
	p := r.unread(t, site, url)
	p.first = p.read(ReadOptions{})
	return p
}

// unread is where every test gets its tabs.
func (r *rig) unread(t *testing.T, site *browsertest.Site, url string) *page {
	t.Helper()
	tab, err := r.Open(bounded(t), url)
	require.NoError(t, err)
	return r.adopt(t, site, tab, url)
}

// adopt closes the tab when the test ends.
func (r *rig) adopt(t *testing.T, site *browsertest.Site, tab *Tab, url string) *page {
	t.Helper()
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_ = tab.Close(ctx) // the test may have closed it, or its browser
	})
	probe, err := r.probe.Attach(url)
	require.NoError(t, err)
	return &page{Tab: tab, t: t, rig: r, site: site, probe: probe, url: url}
}

// personsTab opens a tab in front, behind the Browser's back.
func (r *rig) personsTab(t *testing.T, url string) *page {
	t.Helper()
	var created struct{ TargetID string }
	require.NoError(t, r.probe.Call("Target.createTarget", browsertest.Params{"url": url}, &created))
	t.Cleanup(func() { _ = r.probe.Call("Target.closeTarget", browsertest.Params{"targetId": created.TargetID}, nil) })
	probe, err := r.probe.Attach(url)
	require.NoError(t, err)
	p := &page{t: t, rig: r, probe: probe, url: url}
	p.until(`location.protocol != "about:" && document.readyState == "complete"`)
	return p
}

func (r *rig) tabs(t *testing.T) TabList {
	t.Helper()
	tabs, err := r.Tabs(bounded(t))
	require.NoError(t, err)
	return tabs
}

// tabAt returns the listed tab that shows a URL, once there is one.
func (r *rig) tabAt(t *testing.T, url string) *Tab {
	t.Helper()
	if *viaExtension {
		return r.given(t, url)
	}
	var id string
	browsertest.Until(t, "a tab at "+url, func() bool {
		for _, info := range r.tabs(t) {
			if info.URL == url {
				id = info.ID
			}
		}
		return id != ""
	})
	tab, err := r.Tab(bounded(t), id)
	require.NoError(t, err)
	return tab
}

// in is the same tab for a subtest.
func (p *page) in(t *testing.T) *page {
	sub := *p
	sub.t = t
	return &sub
}

// load shows another page in the tab and reads it, which costs less than a new tab.
func (p *page) load(t *testing.T, html string) *page {
	t.Helper()
	p = p.in(t)
	p.url = p.site.Page(html)
	require.NoError(t, p.Navigate(bounded(t), p.url))
	p.first = p.read(ReadOptions{})
	return p
}

func (p *page) read(options ReadOptions) *Snapshot {
	p.t.Helper()
	snapshot, err := p.Read(bounded(p.t), options)
	require.NoError(p.t, err)
	assertWire(p.t, snapshot.String(), options.Limit)
	parse(p.t, snapshot.Text)
	return snapshot
}

// text is the body of a complete read.
func (p *page) text() string {
	p.t.Helper()
	return p.read(ReadOptions{Limit: noLimit}).Text
}

// try runs a batch that may fail, but not hang.
func (p *page) try(batch Batch) *Receipt {
	p.t.Helper()
	ctx := bounded(p.t)
	receipt, err := p.Run(ctx, batch)
	require.NoError(p.t, ctx.Err(), "the call hung: %v", err)
	require.NotNil(p.t, receipt)
	if err == nil {
		require.Nil(p.t, receipt.Error)
	} else {
		require.Equal(p.t, err, error(receipt.Error))
		assert.Contains(p.t, receipt.String(), "error: "+string(receipt.Error.Code)+": ")
	}
	assertWire(p.t, receipt.String(), batch.Limit)
	return receipt
}

func (p *page) run(batch Batch) *Receipt {
	p.t.Helper()
	receipt := p.try(batch)
	require.NoError(p.t, receipt.Err(), "%s", receipt)
	require.Equal(p.t, len(batch.Steps), receipt.Completed)
	return receipt
}

func (p *page) act(steps ...Step) *Receipt {
	p.t.Helper()
	return p.run(Batch{Steps: steps})
}

func (p *page) fails(code Code, steps ...Step) *Receipt {
	p.t.Helper()
	receipt := p.try(Batch{Steps: steps})
	require.ErrorIs(p.t, receipt.Err(), code, "%s", receipt)
	return receipt
}

// background runs a batch on another goroutine, and returns the function that waits for its receipt.
func (p *page) background(ctx context.Context, steps ...Step) func() *Receipt {
	done := make(chan *Receipt, 1)
	go func() {
		receipt, _ := p.Act(ctx, "", steps...)
		done <- receipt
	}()
	return func() *Receipt { return <-done }
}

func (p *page) capture(options CaptureOptions) *Capture {
	p.t.Helper()
	capture, err := p.Capture(bounded(p.t), options)
	require.NoError(p.t, err)
	assertWire(p.t, capture.String(), 0)
	return capture
}

func (p *page) inspect(options InspectOptions) *Log {
	p.t.Helper()
	log, err := p.Inspect(bounded(p.t), options)
	require.NoError(p.t, err)
	assertWire(p.t, log.String(), 0)
	return log
}

// js runs a script through the probe, so the tab's snapshot and refs know nothing of it.
func (p *page) js(script string) string {
	p.t.Helper()
	value, err := p.probe.Eval(script)
	require.NoError(p.t, err)
	return value
}

// until waits for a condition, across navigations.
func (p *page) until(condition string) {
	p.t.Helper()
	browsertest.Until(p.t, condition, func() bool {
		value, _ := p.probe.Eval("!!(" + condition + ")")
		return value == "true"
	})
}

// assertHits checks all that the page recorded with hit. It waits, since a frame's hits come by message.
func (p *page) assertHits(want ...string) {
	p.t.Helper()
	p.until(fmt.Sprint("hits.length >= ", len(want)))
	var hits []string
	require.NoError(p.t, json.Unmarshal([]byte(p.js("hits")), &hits))
	assert.Equal(p.t, append([]string{}, want...), hits)
}

// ref is the target of a line of the first read.
func (p *page) ref(pattern string) Target {
	p.t.Helper()
	return Ref(find(p.t, p.first.Text, pattern).Ref)
}

func characters(text string) int { return len(utf16.Encode([]rune(text))) }

func assertWire(t require.TestingT, wire string, limit int) {
	if limit < 400 {
		limit = defaultLimit
	}
	assert.LessOrEqual(t, characters(wire), limit, "over the limit:\n%.2000s", wire)
	assert.True(t, utf8.ValidString(wire), "not UTF-8: %q", wire)
	header, _, _ := strings.Cut(wire, "\n\n")
	for line := range strings.Lines(header) {
		assert.Regexp(t, `^[a-z_]+: \S`, line, "not a header line")
	}
}

func parse(t require.TestingT, body string) []browsertest.Node {
	nodes, err := browsertest.Parse(body)
	require.NoError(t, err)
	return nodes
}

// matching takes a pattern of [browsertest.Node.Matches], with @ for any ref.
func matching(t *testing.T, pattern string) func(browsertest.Node) bool {
	want := parse(t, strings.Replace(pattern, " @", " e1", 1))[0]
	return func(n browsertest.Node) bool { return n.Matches(want) }
}

func find(t *testing.T, body, pattern string) browsertest.Node {
	t.Helper()
	nodes := parse(t, body)
	i := slices.IndexFunc(nodes, matching(t, pattern))
	require.NotEqual(t, -1, i, "no %s in:\n%.3000s", pattern, body)
	return nodes[i]
}

// assertShows checks that a body has lines that match the patterns, in their order.
func assertShows(t *testing.T, body string, patterns ...string) {
	t.Helper()
	nodes := parse(t, body)
	for _, pattern := range patterns {
		i := slices.IndexFunc(nodes, matching(t, pattern))
		assert.NotEqual(t, -1, i, "no %s (in this order) in:\n%.3000s", pattern, body)
		nodes = nodes[i+1:]
	}
}

func assertOmits(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.NotContains(t, text, part)
	}
}

// assertRefused checks that a batch failed with one of the codes before it sent any input.
func assertRefused(t *testing.T, receipt *Receipt, codes ...Code) {
	t.Helper()
	require.NotNil(t, receipt.Error, "it was not refused:\n%s", receipt)
	assert.Contains(t, codes, receipt.Error.Code, "%s", receipt.Error)
	assert.False(t, receipt.InputDispatched, "input_dispatched")
}

// repeat joins n copies of a format, with %[1]d counting from 1.
func repeat(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i+1)
	}
	return all.String()
}

func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// with changes a step's further fields.
func with(step Step, change func(*Step)) Step {
	change(&step)
	return step
}

func button(name string) Target  { return Named("button", name) }
func textbox(name string) Target { return Named("textbox", name) }
func link(name string) Target    { return Named("link", name) }

// focused is the zero target: where the focus is, or the page.
var focused Target
