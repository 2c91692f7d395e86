// Package extensiontest runs the real extension in a headed Chromium, and plays the person who uses it.
package extensiontest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
)

const origin = "chrome-extension://" + extension.ID

// Person is a browser with the extension, on its own display and its own range of ports.
type Person struct {
	*browsertest.Chromium
	Probe     *browsertest.Probe
	FirstPort int
	Home      string // for the Reins that is paired with it
	Downloads string

	dir, display string
	args         []string
	stopBrowser  func()
	cleanups     []func()
}

// Start runs the browser, unpaired, with more switches. Close ends it.
func Start(args ...string) (*Person, error) { return StartBeside("", args...) }

// StartBeside is [Start] with another unpacked extension too.
func StartBeside(other string, args ...string) (_ *Person, err error) {
	p := &Person{}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if p.dir, err = os.MkdirTemp("", "bt"); err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, func() { browsertest.Poll(func() bool { return os.RemoveAll(p.dir) == nil }) })
	var release, stop func()
	if p.FirstPort, release, err = ReservePorts(); err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, release)
	if p.display, stop, err = browsertest.RunDisplay(); err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, stop)

	unpacked := filepath.Join(p.dir, "extension")
	p.Home, p.Downloads = filepath.Join(p.dir, "home"), filepath.Join(p.dir, "downloads")
	// Debian's wrapper may pass its own --disable-extensions-except; the last one counts.
	all := strings.TrimSuffix(unpacked+","+other, ",")
	p.args = append([]string{"--load-extension=" + all, "--disable-extensions-except=" + all}, args...)
	if err := errors.Join(extension.Write(unpacked, p.FirstPort), p.writePreferences()); err != nil {
		return nil, err
	}
	return p, p.run()
}

func (p *Person) writePreferences() error {
	preferences, err := json.Marshal(browsertest.Params{
		"download":                   browsertest.Params{"default_directory": p.Downloads},
		"credentials_enable_service": false,
		"translate":                  browsertest.Params{"enabled": false},
	})
	profile := filepath.Join(p.dir, "profile", "Default")
	return errors.Join(err, os.MkdirAll(profile, 0o700), os.WriteFile(filepath.Join(profile, "Preferences"), preferences, 0o600))
}

func (p *Person) run() (err error) {
	if p.Chromium, p.stopBrowser, err = browsertest.Run(p.dir, p.display, p.args...); err != nil {
		return err
	}
	if p.Probe, err = p.Dial(); err != nil {
		return err
	}
	if !browsertest.Poll(func() bool { return p.worker() != "" }) {
		return errors.New("the extension's service worker did not start")
	}
	return nil
}

// worker is the target id of the extension's service worker, while it runs.
func (p *Person) worker() string {
	targets, _ := p.Probe.Targets()
	for _, target := range targets {
		if target.Type == "service_worker" && strings.HasPrefix(target.URL, origin) {
			return target.ID
		}
	}
	return ""
}

// StopWorker ends the service worker, as the browser may at any time.
func (p *Person) StopWorker() error {
	return p.Probe.Call("Target.closeTarget", browsertest.Params{"targetId": p.worker()}, nil)
}

// Restart quits the browser and starts it again with the same profile.
func (p *Person) Restart() error {
	if err := p.Probe.Send("Browser.close", nil); err != nil {
		return err
	}
	browsertest.Poll(func() bool { return !browsertest.Running(p.Process) })
	p.quit()
	return p.run()
}

func (p *Person) quit() {
	if p.Probe != nil {
		p.Probe.Close()
	}
	if p.stopBrowser != nil {
		p.stopBrowser()
	}
}

// Close ends the browser and its display, and removes their files.
func (p *Person) Close() {
	p.quit()
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
	p.cleanups = nil
}

// AllowFiles sets the extension's switch "Allow access to file URLs", which restarts the extension.
func (p *Person) AllowFiles(allow bool) error {
	settings, err := p.Open("chrome://extensions/", true)
	if err != nil {
		return err
	}
	defer settings.Close()
	before := p.worker()
	_, err = settings.Eval(fmt.Sprintf(`chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true}).then(() =>
		chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, fileAccess: %t}))`, extension.ID, allow))
	if err == nil && !browsertest.Poll(func() bool { return !slices.Contains([]string{"", before}, p.worker()) }) {
		return errors.New("the extension did not restart")
	}
	return err
}
