package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

var largePages = []string{"python-stdtypes", "postgres-psql"}

// pagesOr returns the pages chosen with -pages, or else the row's usual ones.
func (b *bench) pagesOr(usual ...string) []string {
	if b.pages != nil {
		return b.pages
	}
	return usual
}

// reads measures snapshots of every page but the table, which gets servers of its own.
func (b *bench) reads(ctx context.Context) error {
	pages := slices.DeleteFunc(slices.Clone(b.pagesOr(largePages...)), func(page string) bool { return page == "table" })
	if len(pages) == 0 || !slices.ContainsFunc([]string{"complete", "default", "tokens"}, b.wants) {
		return nil
	}
	return b.withLineup(ctx, func(l lineup) error {
		for _, page := range pages {
			if err := b.readRows(ctx, l, page, b.wants, cmp.Or(b.samples, 6), cmp.Or(b.loads, 3)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *bench) readRows(ctx context.Context, l lineup, page string, wants func(string) bool, samples, loads int) error {
	for _, kind := range []string{"complete", "default"} {
		if wants(kind) {
			if err := b.timeReads(ctx, l, page, kind == "complete", samples, loads); err != nil {
				return err
			}
		}
	}
	if wants("tokens") {
		return b.countTokens(ctx, l, page)
	}
	return nil
}

// timeReads spreads the warm reads over the page loads. The read that follows a load has its own row.
func (b *bench) timeReads(ctx context.Context, l lineup, page string, complete bool, samples, loads int) error {
	title, target := "Default read, "+page, goal{ratio: 15}
	if complete {
		title, target = "Complete snapshot, "+page, goal{ratio: 5}
	}
	target = cmp.Or(b.goal, target)
	warm := b.results.add(title, "ms", target)
	first := b.results.add(title+", first after the load", "ms", goal{})
	perLoad := (samples + loads - 1) / loads
	for n := range samples {
		err := l.round(ctx, n, func(s *server) error {
			if n%perLoad == 0 {
				if err := s.tab.load(ctx, b.site.urlOf(page)); err != nil {
					return err
				}
				first.time(s.name)(freshRead(ctx, s, complete, fmt.Sprintf("First read %d.", n)))
			}
			warm.time(s.name)(freshRead(ctx, s, complete, fmt.Sprintf("Warm read %d.", n)))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// freshRead puts the stamp on the page, and reads it once.
func freshRead(ctx context.Context, s *server, complete bool, stamp string) (reply, error) {
	if err := s.tab.probe(ctx, "stamp", stamp, nil); err != nil {
		return reply{}, err
	}
	if err := s.tab.idle(ctx); err != nil {
		return reply{}, err
	}
	think()
	r, err := s.do(ctx, s.read(complete))
	switch {
	case err != nil:
		return r, err
	case !r.shows(stamp):
		return r, fmt.Errorf("the snapshot lacks the button %q at the top of the page", stamp)
	case complete && s.name == ours && reinsCursor.MatchString(r.text):
		return r, fmt.Errorf("the snapshot is cut short at %d bytes", len(r.text))
	}
	return r, nil
}

func (b *bench) countTokens(ctx context.Context, l lineup, page string) error {
	row := b.results.add("Tokens in the complete snapshot, "+page, "tokens", goal{ratio: 2})
	return l.round(ctx, 0, func(s *server) error {
		if err := s.tab.load(ctx, b.site.urlOf(page)); err != nil {
			return err
		}
		r, err := s.do(ctx, s.read(true))
		if err != nil {
			row.fail(s.name, err)
			return nil
		}
		tokens, err := b.codec.Count(r.text)
		if err != nil {
			return err
		}
		row.record(s.name, float64(tokens))
		if s.name == ours {
			var visible inventory
			if err := s.tab.probe(ctx, "inventory", nil, &visible); err != nil {
				return err
			}
			row.fail(s.name, visible.checkAllIn(r.text))
		}
		return nil
	})
}

// table measures reads of the table, and the memory that they leave in servers that did nothing else.
func (b *bench) table(ctx context.Context) error {
	// A peer needs seconds for each read, so only -pages asks for more than the default read.
	wants := func(row string) bool {
		return b.wants(row) && (slices.Contains(b.pages, "table") || b.pages == nil && row == "default")
	}
	read := slices.ContainsFunc([]string{"complete", "default", "tokens"}, wants)
	if !read && !b.wants("memory") {
		return nil
	}
	return b.withLineup(ctx, func(l lineup) error {
		if err := b.readRows(ctx, l, "table", wants, cmp.Or(b.samples, 3), cmp.Or(b.loads, 1)); err != nil {
			return err
		}
		if !b.wants("memory") {
			return nil
		}
		return b.weigh(ctx, l, read)
	})
}

// weigh measures memory once each server has been through the whole table. A peer's default read
// does that; ours stops at its budget, so it reads the table completely first.
func (b *bench) weigh(ctx context.Context, l lineup, alreadyRead bool) error {
	row := b.results.add("Memory after the table", "MB", goal{atMost: 50})
	return l.round(ctx, 0, func(s *server) error {
		if !alreadyRead {
			if err := s.tab.load(ctx, b.site.urlOf("table")); err != nil {
				return err
			}
		}
		if !alreadyRead || s.name == ours {
			_, err := s.see(ctx, fmt.Sprintf("Edit %d", b.tableRows), []call{s.read(true)})
			row.fail(s.name, err)
		}
		megabytes, err := s.megabytes(ctx)
		if err == nil {
			row.record(s.name, megabytes)
		}
		return err
	})
}
