//go:build e2e

package browser_test

import (
	"flag"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
	"github.com/reins/reins/internal/extensiontest"
)

var viaExtension = flag.Bool("extension", false, "run the suite through the extension, in hidden tabs of a headed browser")

// directOnly are the tests of launching and of CDP endpoints, which the run through the extension leaves out.
var directOnly = []string{
	"^Example", "TestALaunchedBrowser", "TestCloseLeavesNothingBehind", "TestNothingOutlivesAKilledClient",
	"TestABrowserThatDiesAtOnce", "TestAProfileKeepsLogins", "TestConnect", "TestABadEndpoint", "TestTheWindowShowsOnly",
	"TestALostBrowser", "TestALostConnection", "TestAFrozenTabStallsNothingElse", "TestDownloadsStayInTheirDirectory",
	"TestAnAttachedBrowserIsGivenPaths", "TestARemoteBrowser", "TestAPoolsBlankTab", "TestAnOverlayLeavesWhenItsDriverVanishes",
	// Chromium lets no extension interrupt a script.
	"TestAPageThatAClickFreezes", "TestAPageThatFreezesByItself",
}

// pairedPerson is a browser with the extension, paired when it is first needed.
type pairedPerson struct {
	once     sync.Once
	person   *extensiontest.Person
	instance *extensiontest.Instance
	err      error
}

var sharedPerson pairedPerson

func (p *pairedPerson) start(args []string) error {
	p.once.Do(func() {
		if p.person, p.err = extensiontest.Start(args...); p.err == nil {
			p.instance, p.err = p.person.ServePaired(extension.Options{})
		}
	})
	return p.err
}

func (p *pairedPerson) stop() error {
	if p.instance != nil {
		p.instance.Stop()
	}
	if p.person != nil {
		p.person.Close()
	}
	return nil
}

// startRelayed makes a conversation in the shared person's browser, or in a new one if it needs switches.
func startRelayed(options Options) (r *rig, err error) {
	p := &sharedPerson
	if len(options.Args) > 0 {
		p = &pairedPerson{}
	}
	r = &rig{release: func() {
		if p != &sharedPerson {
			_ = p.stop()
		}
	}}
	if err = p.start(options.Args); err == nil {
		r.probe, err = p.person.Dial()
	}
	if err != nil {
		r.release()
		return nil, err
	}
	relay, release := p.instance.Conversation("test", "Test"), r.release
	options.Relay, options.OpenInRelay, options.Args = relay, true, nil
	r.Browser, r.chromium = New(options), p.person.Chromium
	r.release = func() {
		_ = relay.Close()
		release()
	}
	return r, nil
}

// given has the person give the tab that shows a URL, once there is one.
func (r *rig) given(t *testing.T, url string) *Tab {
	t.Helper()
	var id string
	browsertest.Until(t, "a tab at "+url, func() bool {
		choices, err := r.Choices(bounded(t))
		require.NoError(t, err)
		if i := slices.IndexFunc(choices, func(c approval.Choice) bool { return c.URL == url }); i >= 0 {
			id = choices[i].ID
		}
		return id != ""
	})
	tab, err := r.Give(bounded(t), id)
	require.NoError(t, err)
	return tab
}
