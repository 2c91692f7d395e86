package extensiontest

import (
	"fmt"

	"github.com/reins/reins/internal/browsertest"
)

// Page is a tab that the person opened.
type Page struct {
	*browsertest.Probe
	ID     string // its target id
	person *Person
}

// Open loads a URL in a new tab, in front or behind.
func (p *Person) Open(url string, behind bool) (*Page, error) {
	var created struct{ TargetID string }
	if err := p.Probe.Call("Target.createTarget", browsertest.Params{"url": url, "background": behind}, &created); err != nil {
		return nil, err
	}
	probe, err := p.Probe.AttachID(created.TargetID)
	if err != nil {
		return nil, err
	}
	page := &Page{Probe: probe, ID: created.TargetID, person: p}
	return page, page.Await(`location.protocol != "about:" && document.readyState == "complete"`)
}

// Popup opens the extension's popup as a tab behind the active one, which is the tab that it is about.
func (p *Person) Popup() (*Page, error) {
	page, err := p.Open(origin+"/popup/popup.html", true)
	if err != nil {
		return nil, err
	}
	return page, page.Await(`document.querySelector("section:not([hidden])")`)
}

// Await waits for a script to be true.
func (p *Page) Await(condition string) error {
	if browsertest.Poll(func() bool { value, _ := p.Eval("!!(" + condition + ")"); return value == "true" }) {
		return nil
	}
	text, _ := p.Eval("document.body.innerText")
	return fmt.Errorf("waited in vain for %s; the page shows %q", condition, text)
}

// Press clicks an element once it is shown and enabled.
func (p *Page) Press(selector string) error {
	return p.Await(fmt.Sprintf(`((e) => e?.checkVisibility() && !e.disabled && !e.click())(document.querySelector(%q))`, selector))
}

// Close closes the tab.
func (p *Page) Close() {
	_ = p.person.Probe.Call("Target.closeTarget", browsertest.Params{"targetId": p.ID}, nil)
}

// Offer presses Pair in a popup, and returns the code that it shows.
func (p *Page) Offer() (string, error) {
	if err := p.Press("#pair"); err != nil {
		return "", err
	}
	if err := p.Await(`document.querySelector("#code").textContent`); err != nil {
		return "", err
	}
	return p.Eval(`document.querySelector("#code").textContent`)
}

// Pair pairs with a Reins that listens on the person's ports. confirm accepts the code on that side.
func (p *Person) Pair(confirm func(code string) error) error {
	popup, err := p.Popup()
	if err != nil {
		return err
	}
	defer popup.Close()
	code, err := popup.Offer()
	if err != nil {
		return err
	}
	if err := popup.Press("#confirm"); err != nil {
		return err
	}
	if err := confirm(code); err != nil {
		return err
	}
	return popup.Await(`document.querySelector("#ready").checkVisibility()`)
}
