// Form fills in a page, attaches a file and submits it, with package browser alone.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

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

	dir, err := os.MkdirTemp("", "form-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	notes := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(notes, []byte("five seats"), 0o600); err != nil {
		return err
	}

	b, err := browser.Launch(ctx, options)
	if err != nil {
		return err
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL)
	if err != nil {
		return err
	}
	snapshot, err := tab.Read(ctx, browser.ReadOptions{})
	if err != nil {
		return err
	}
	receipt, err := tab.Act(ctx, snapshot.ID,
		browser.Fill(browser.Named("textbox", "Email"), "ann@example.com"),
		browser.Select(browser.Named("combobox", "Plan"), "Team"),
		browser.Upload(browser.CSS("input[type=file]"), notes),
		browser.Check(browser.Named("checkbox", "Accept the terms"), true),
		browser.Click(browser.Named("button", "Create account")),
	)
	fmt.Fprintln(out, receipt)
	if err != nil {
		return err
	}
	return site.Expect(signup.Form{Email: "ann@example.com", Plan: "Team", Terms: true, Attachment: "five seats"})
}
