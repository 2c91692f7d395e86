// Demo reads, fills and submits a page through the tool catalogue, as a model would, and prints each call
// and its result. It fails unless the server receives the form.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"time"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/examples/internal/signup"
)

func main() {
	if err := run(context.Background(), browser.Options{Headless: true}, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, options browser.Options, out io.Writer) error {
	site := signup.Serve()
	defer site.Close()

	home, err := os.MkdirTemp("", "reins-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	r := reins.New(reins.Options{Home: home, Browser: options})
	defer r.Close()
	session, err := r.Session("demo")
	if err != nil {
		return err
	}
	catalogue, err := toolset.Catalogue("browser")
	if err != nil {
		return err
	}
	tools := toolset.New(session, catalogue)

	call := func(name, arguments string) (string, error) {
		fmt.Fprintf(out, "> %s %s\n", name, arguments)
		start := time.Now()
		result := tools.Call(ctx, name, json.RawMessage(arguments))
		fmt.Fprintf(out, "%s\n(%d ms)\n\n", result.Text, time.Since(start).Milliseconds())
		if result.Err != nil {
			return "", result.Err
		}
		return result.Text, nil
	}

	if _, err := call("browser_tabs", fmt.Sprintf(`{"action": "open", "url": %q}`, site.URL)); err != nil {
		return err
	}
	page, err := call("browser_read", `{"mode": "interactive"}`)
	if err != nil {
		return err
	}
	steps := fmt.Sprintf(`{"steps": [
    {"op": "fill", "ref": %q, "value": "ann@example.com"},
    {"op": "select", "ref": %q, "value": "Team"},
    {"op": "check", "ref": %q},
    {"op": "click", "ref": %q}
  ], "expect": {"text": "Welcome"}}`,
		ref(page, "Email"), ref(page, "Plan"), ref(page, "Accept the terms"), ref(page, "Create account"))
	if _, err := call("browser_act", steps); err != nil {
		return err
	}

	if err := site.Expect(signup.Form{Email: "ann@example.com", Plan: "Team", Terms: true}); err != nil {
		return err
	}
	fmt.Fprintln(out, "The server received the form.")
	return nil
}

// ref finds a control in a snapshot by its name, which is the model's part of the job.
func ref(snapshot, name string) string {
	if match := regexp.MustCompile(`"` + regexp.QuoteMeta(name) + `" (e\d+)`).FindStringSubmatch(snapshot); match != nil {
		return match[1]
	}
	return ""
}
