//go:build e2e

package browser_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/browsertest"
)

// Read a page, fill in its form, and see the result in the receipt.
func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("email") != "" {
			_, _ = fmt.Fprint(w, `<h1>Thank you</h1>`)
			return
		}
		_, _ = fmt.Fprint(w, `<h1>Newsletter</h1><form><input name="email" aria-label="Email"><button>Subscribe</button></form>`)
	}))
	defer shop.Close()

	ctx := context.Background()
	b, err := browser.Launch(ctx, browser.Options{Headless: true, Args: []string{browsertest.Offline}})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = b.Close() }()

	tab, err := b.Open(ctx, shop.URL)
	if err != nil {
		log.Panic(err)
	}
	snapshot, err := tab.Read(ctx, browser.ReadOptions{Mode: browser.ModeInteractive})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(snapshot.Text)

	receipt, err := tab.Act(ctx, snapshot.ID,
		browser.Fill(browser.Named("textbox", "Email"), "ann@example.com"),
		browser.Click(browser.Ref("e2")),
	)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(receipt.Completed, "steps, then:", receipt.Text)
	// Output:
	// textbox "Email" e1
	// button "Subscribe" e2
	// 2 steps, then: heading "Thank you"
}
