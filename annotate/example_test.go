//go:build e2e

package annotate_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/reins/reins/annotate"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/browsertest"
)

// Open the toolbar and collect what the person adds. With a window and a longer wait, there would be some.
func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<h1>Desk lamp</h1><button>Add to basket</button>`)
	}))
	defer shop.Close()

	ctx := context.Background()
	notes := annotate.New(annotate.Options{Destination: "Shop redesign"})
	b := browser.New(browser.Options{Overlays: []*browser.Overlay{notes.Overlay()}, Headless: true, Args: []string{browsertest.Offline}})
	defer func() { _ = b.Close() }()

	tab, err := b.Open(ctx, shop.URL)
	if err != nil {
		log.Panic(err)
	}
	if err := notes.Start(ctx, tab); err != nil {
		log.Panic(err)
	}
	collected, err := notes.Collect(ctx, tab, 100*time.Millisecond)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(collected)
	// Output:
	// annotations: 0
	// toolbar: open; the person may add more
}
