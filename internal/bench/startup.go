package main

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"
)

const (
	// startPage is small, so that loading it does not hide the difference between servers.
	startPage = "/postgres/tutorial-join.html"
	// restAfterReset lets the browser finish ending and starting renderers.
	restAfterReset = 300 * time.Millisecond
)

// starts times each server from its spawn to a snapshot, alone with a browser that has one blank tab. All four use that tab.
// With a second one there, and each told to open its own, the time includes a new tab.
func (b *bench) starts(ctx context.Context) error {
	if !b.wants("start") {
		return nil
	}
	if err := b.timeStarts(ctx, b.results.add("Start to first snapshot", "ms", goal{ratio: 2}), false); err != nil {
		return err
	}
	return b.timeStarts(ctx, b.results.add("Start to first snapshot, in a new tab", "ms", goal{}), true)
}

func (b *bench) timeStarts(ctx context.Context, row *row, inNewTab bool) error {
	url := b.site.URL + startPage
	for n := range cmp.Or(b.samples, 7) {
		for _, name := range rotated(b.drivers, n) {
			err := b.browser.reset(ctx)
			if err == nil && inNewTab {
				err = b.browser.call(ctx, "", "Target.createTarget", object{"url": "about:blank"}, nil)
			}
			if err != nil {
				return err
			}
			time.Sleep(restAfterReset)
			began := time.Now()
			s, err := b.startServer(ctx, name, false)
			if err != nil {
				return err
			}
			spawned, calls := reply{took: time.Since(began)}, s.visit(url)
			if inNewTab {
				calls = []call{s.newTab(url)}
			}
			r, err := s.see(ctx, "Thus far, our queries", calls)
			row.time(name)(spawned.then(r), err)
			s.close()
		}
	}
	return nil
}

// tools counts what a client puts before its model: the tool definitions and the server's instructions.
func (b *bench) tools(ctx context.Context) error {
	if !b.wants("tools") {
		return nil
	}
	row := b.results.add("Browser tool definitions", "tokens", goal{ratio: 2})
	for _, name := range b.drivers {
		s, err := b.startServer(ctx, name, true)
		if err != nil {
			return err
		}
		definitions, err := s.client.definitions(ctx)
		s.close()
		if err != nil {
			return err
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(definitions); err != nil {
			return err
		}
		tokens, err := b.codec.Count(s.client.instructions + text.String())
		if err != nil {
			return err
		}
		row.record(name, float64(tokens))
	}
	return nil
}
