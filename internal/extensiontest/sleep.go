package extensiontest

import (
	"fmt"
	"strconv"
)

// OpenAsleep opens n tabs behind, and has the browser discard each once it has loaded.
func (p *Person) OpenAsleep(url string, n int) error {
	popup, err := p.Popup()
	if err != nil {
		return err
	}
	defer popup.Close()
	for range n {
		_, err := popup.Eval(fmt.Sprintf(`new Promise((done) => {
			const created = chrome.tabs.create({url: %q, active: false});
			chrome.tabs.onUpdated.addListener(async function loaded(id, {status}) {
				if (status != "complete" || id != (await created).id) return;
				chrome.tabs.onUpdated.removeListener(loaded);
				done(chrome.tabs.discard(id));
			});
		})`, url))
		if err != nil {
			return err
		}
	}
	return nil
}

// Asleep counts the discarded tabs.
func (p *Person) Asleep() (int, error) {
	popup, err := p.Popup()
	if err != nil {
		return 0, err
	}
	defer popup.Close()
	count, err := popup.Eval(`chrome.tabs.query({discarded: true}).then((tabs) => tabs.length)`)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}
