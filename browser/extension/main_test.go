//go:build e2e

package extension_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
	"github.com/reins/reins/internal/extensiontest"
)

const mail = `<title>Mail</title><button onclick="hit('a')">A</button><button onclick="hit('b')">B</button><p id="out"></p>`

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is a person's browser, a site, and once paired, a Reins.
type world struct {
	*extensiontest.Person
	t     *testing.T
	site  *browsertest.Site
	reins *extensiontest.Instance
}

func unpaired(t *testing.T) *world { return beside(t, "") }

// beside is an unpaired world that has another extension too.
func beside(t *testing.T, other string) *world {
	person, err := extensiontest.StartBeside(other)
	require.NoError(t, err)
	t.Cleanup(person.Close)
	return &world{Person: person, t: t, site: browsertest.NewSite(t, fstest.MapFS{})}
}

func paired(t *testing.T) *world {
	w := unpaired(t)
	w.pair(extension.Options{})
	return w
}

func (w *world) pair(options extension.Options) {
	w.reins = w.serve(options)
	require.NoError(w.t, w.Pair(func(code string) error { return w.reins.Answer(code, true) }))
}

func (w *world) serve(options extension.Options) *extensiontest.Instance {
	instance, err := w.Serve(options)
	require.NoError(w.t, err)
	w.t.Cleanup(instance.Stop)
	return instance
}

// in is the same world for a subtest.
func (w *world) in(t *testing.T) *world {
	sub := *w
	sub.t = t
	return &sub
}

func (w *world) ctx() context.Context {
	ctx, cancel := context.WithTimeout(w.t.Context(), browsertest.Patience)
	w.t.Cleanup(cancel)
	return ctx
}

func (w *world) until(what string, done func() bool) {
	w.t.Helper()
	browsertest.Until(w.t, what, done)
}

// page is a tab of the person's, whose methods fail the test.
type page struct {
	*extensiontest.Page
	t *testing.T
}

func (w *world) keep(p *extensiontest.Page, err error) page {
	w.t.Helper()
	require.NoError(w.t, err)
	w.t.Cleanup(p.Close)
	return page{p, w.t}
}

// show opens a page in front.
func (w *world) show(html string) page { return w.keep(w.Open(w.site.Page(html), false)) }

func (w *world) popup() page { return w.keep(w.Popup()) }

func (p page) js(script string) string {
	p.t.Helper()
	value, err := p.Eval(script)
	require.NoError(p.t, err)
	return value
}

func (p page) await(condition string) {
	p.t.Helper()
	require.NoError(p.t, p.Await(condition))
}

func (p page) says(text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func (p page) press(selector string) {
	p.t.Helper()
	require.NoError(p.t, p.Press(selector))
}

// agent is a conversation as a model has it: with a session that grants nothing.
type agent struct {
	*browser.Browser
	w     *world
	relay *extension.Relay
}

func (w *world) agent(label string) *agent { return w.agentOf(w.reins, label, browser.Options{}) }

func (w *world) agentOf(instance *extensiontest.Instance, label string, options browser.Options) *agent {
	var err error
	if options.Session == nil {
		options.Session, err = approval.NewSession(label, approval.Options{})
		require.NoError(w.t, err)
	}
	relay := instance.Conversation(label, label)
	options.Relay, options.OpenInRelay = relay, true
	a := &agent{Browser: browser.New(options), w: w, relay: relay}
	w.t.Cleanup(func() {
		assert.NoError(w.t, a.Close())
		assert.NoError(w.t, relay.Close())
	})
	return a
}

func (a *agent) give(p page) *browser.Tab {
	a.w.t.Helper()
	tab, err := a.Give(a.w.ctx(), p.ID)
	require.NoError(a.w.t, err)
	return tab
}

// has waits until the agent lists tabs with exactly these titles.
func (a *agent) has(titles ...string) {
	a.w.t.Helper()
	a.w.until(fmt.Sprintf("the tabs %q", titles), func() bool {
		tabs, err := a.Tabs(a.w.ctx())
		return err == nil && slices.EqualFunc(tabs, titles, func(tab browser.TabInfo, title string) bool { return tab.Title == title })
	})
}

func (a *agent) only() *browser.Tab {
	a.w.t.Helper()
	tab, err := a.Tab(a.w.ctx(), "")
	require.NoError(a.w.t, err)
	return tab
}

func button(name string) browser.Step { return browser.Click(browser.Named("button", name)) }

// act reads, as an agent must first, and runs steps.
func (w *world) act(tab *browser.Tab, steps ...browser.Step) (*browser.Receipt, error) {
	if _, err := tab.Read(w.ctx(), browser.ReadOptions{}); err != nil {
		return nil, err
	}
	return tab.Act(w.ctx(), "", steps...)
}

func (w *world) must(tab *browser.Tab, steps ...browser.Step) *browser.Receipt {
	w.t.Helper()
	receipt, err := w.act(tab, steps...)
	require.NoError(w.t, err)
	return receipt
}

// attached reports whether the extension's debugger is on a tab, which must have no probe.
func (w *world) attached(id string) bool {
	targets, err := w.Probe.Targets()
	require.NoError(w.t, err)
	return slices.ContainsFunc(targets, func(target browsertest.Target) bool { return target.ID == id && target.Attached })
}

// unwatched opens a tab behind, with no probe on it, and returns its id once it can be given.
func (a *agent) unwatched(html string) string {
	var created struct{ TargetID string }
	url := a.w.site.Page(html)
	require.NoError(a.w.t, a.w.Probe.Call("Target.createTarget", browsertest.Params{"url": url, "background": true}, &created))
	a.w.t.Cleanup(func() {
		_ = a.w.Probe.Call("Target.closeTarget", browsertest.Params{"targetId": created.TargetID}, nil)
	})
	a.w.until("the tab to load", func() bool { return a.choice(created.TargetID).URL == url })
	return created.TargetID
}

func (a *agent) choices() []approval.Choice {
	choices, err := a.relay.Choices(a.w.ctx())
	require.NoError(a.w.t, err)
	return choices
}

func (a *agent) choice(id string) approval.Choice {
	for _, choice := range a.choices() {
		if choice.ID == id {
			return choice
		}
	}
	return approval.Choice{}
}

// send writes one command to a transport, and returns the result or the error's message.
func send(t *testing.T, transport browser.Transport, session, method string, params browsertest.Params) (result map[string]any, refusal string) {
	t.Helper()
	defer time.AfterFunc(browsertest.Patience, func() { _ = transport.Close() }).Stop()
	command := browsertest.Params{"id": 1, "method": method, "params": params}
	if session != "" {
		command["sessionId"] = session
	}
	data, err := json.Marshal(command)
	require.NoError(t, err)
	require.NoError(t, transport.Write(data))
	for {
		var reply struct {
			ID     int
			Result map[string]any
			Error  struct{ Message string }
		}
		data, err := transport.Read()
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &reply))
		if reply.ID == 1 {
			return reply.Result, reply.Error.Message
		}
	}
}
