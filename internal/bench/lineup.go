package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A lineup is the selected servers, attached to the browser at once, each with a tab of its own.
type lineup []*server

type size struct{ Width, Height int }

// withLineup runs measure with newly started servers, and ends them afterwards.
func (b *bench) withLineup(ctx context.Context, measure func(lineup) error) error {
	if err := b.browser.reset(ctx); err != nil {
		return err
	}
	var servers lineup
	for _, name := range b.drivers {
		s, err := b.startServer(ctx, name, false)
		if err != nil {
			return err
		}
		defer s.close()
		if err := b.openTab(ctx, s); err != nil {
			return err
		}
		servers = append(servers, s)
	}
	if err := servers.checkViewports(ctx); err != nil {
		return err
	}
	return measure(servers)
}

func (b *bench) openTab(ctx context.Context, s *server) error {
	url := b.site.URL + "/bench/counter.html?" + s.name
	opened, err := s.do(ctx, s.newTab(url))
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	if d, ok := s.driver.(interface{ opened(string) }); ok {
		d.opened(opened.text)
	}
	return poll(ctx, "the tab of "+s.name, func() bool {
		s.tab, err = b.browser.tabAt(ctx, url)
		return err == nil
	})
}

func (l lineup) checkViewports(ctx context.Context) error {
	sizes := make([]size, len(l))
	for i, s := range l {
		if err := s.tab.front(ctx); err != nil {
			return err
		}
		if err := s.tab.probe(ctx, "viewport", nil, &sizes[i]); err != nil {
			return err
		}
		if sizes[i] != sizes[0] {
			return fmt.Errorf("%s has a viewport of %v, and %s of %v", s.name, sizes[i], l[0].name, sizes[0])
		}
	}
	return nil
}

// round gives each server one turn, with its tab in front. Round n starts with server n.
func (l lineup) round(ctx context.Context, n int, turn func(*server) error) error {
	for _, s := range rotated(l, n) {
		if err := s.tab.front(ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		began := time.Now()
		if err := turn(s); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		// A long turn leaves garbage to collect and maybe a busy page, which must not slow the next.
		// The wait fails if a navigation ends it, and that is no fault.
		_ = s.tab.idle(ctx)
		time.Sleep(min(time.Since(began)/10, time.Second/2))
	}
	return ctx.Err()
}

func rotated[T any](items []T, n int) []T {
	n %= len(items)
	return slices.Concat(items[n:], items[:n])
}
