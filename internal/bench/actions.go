package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	appPages   = []string{"react", "vue", "components"}
	formLabels = []string{"Name", "Company", "Email", "Phone", "Street", "City", "Region", "Postcode", "Country", "Note"}
)

// An action is one timed task. Its do makes attempt n since the page was loaded, and checks the effect.
type action struct {
	row, title, page string
	goal             goal
	attemptsPerLoad  int
	do               func(ctx context.Context, s *server, n int) (reply, error)
}

func (b *bench) actions(ctx context.Context) error {
	const many = 90 // fewer than the apps have pages
	actions := []action{{"click", "Click and see the result", "counter", goal{ratio: 2}, many, b.addOne}}
	for _, app := range b.pagesOr(appPages...) {
		if slices.Contains(appPages, app) {
			actions = append(actions, action{"apps", "Click and see the result, " + app, app, goal{}, many, b.turnPage})
		}
	}
	actions = append(actions,
		action{"form", "Ten fields, submit, see the result", "form", goal{ratio: 2, oneCall: true}, 1, b.placeOrder},
		action{"upload", "Upload", "upload", goal{ratio: 1}, many, b.attachFile},
		action{"screenshot", "Screenshot", "form", goal{ratio: 1}, many, takeScreenshot},
	)
	actions = slices.DeleteFunc(actions, func(a action) bool { return !b.wants(a.row) })
	if len(actions) == 0 {
		return nil
	}
	return b.withLineup(ctx, func(l lineup) error {
		for _, a := range actions {
			if err := b.timeAction(ctx, l, a); err != nil {
				return err
			}
		}
		return nil
	})
}

// timeAction checks the first round like the others, but leaves its times out as a warm-up.
func (b *bench) timeAction(ctx context.Context, l lineup, a action) error {
	row := b.results.add(a.title, "ms", a.goal)
	attempts := map[*server]int{}
	for n := range 1 + cmp.Or(b.samples, 9) {
		err := l.round(ctx, n, func(s *server) error {
			if row.hopeless(s.name) {
				return nil
			}
			if attempts[s] == 0 {
				if err := s.tab.load(ctx, b.site.urlOf(a.page)); err != nil {
					return err
				}
			}
			b.site.forget()
			r, err := a.do(ctx, s, attempts[s])
			if err == nil && s.name == ours && a.goal.oneCall && r.calls > 1 {
				err = fmt.Errorf("the receipt did not show the result, which took %d calls", r.calls)
			}
			if n > 0 || err != nil {
				row.time(s.name)(r, err)
			}
			attempts[s] = (attempts[s] + 1) % a.attemptsPerLoad
			if err != nil {
				attempts[s] = 0 // The state of the page is unknown.
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) addOne(ctx context.Context, s *server, n int) (reply, error) {
	return b.clickAndSee(ctx, s, "Add one", fmt.Sprintf("Holds %d items", n+1), object{"count": float64(n + 1)})
}

// turnPage looks for the last row of the next page of orders.
func (b *bench) turnPage(ctx context.Context, s *server, n int) (reply, error) {
	page := n + 2
	return b.clickAndSee(ctx, s, "Next page", fmt.Sprintf("Open %d", 1000+10*page), object{"event": "page", "page": float64(page)})
}

func (b *bench) clickAndSee(ctx context.Context, s *server, button, result string, report object) (reply, error) {
	refs, err := s.refs(ctx, button)
	if err != nil {
		return reply{}, err
	}
	think()
	r, err := s.see(ctx, result, s.click(refs[0]))
	if err != nil {
		return r, err
	}
	return r, b.site.expect(ctx, report)
}

func (b *bench) placeOrder(ctx context.Context, s *server, _ int) (reply, error) {
	refs, err := s.refs(ctx, append(slices.Clone(formLabels), "Place order")...)
	if err != nil {
		return reply{}, err
	}
	var fields []field
	report := object{}
	for i, label := range formLabels {
		value := "Sample " + strings.ToLower(label)
		fields = append(fields, field{refs[i], label, value})
		report[label] = value
	}
	think()
	r, err := s.see(ctx, "Thank you, "+fields[0].value, s.submit(fields, refs[len(fields)]))
	if err != nil {
		return r, err
	}
	return r, b.site.expect(ctx, report)
}

func (b *bench) attachFile(ctx context.Context, s *server, n int) (reply, error) {
	name := fmt.Sprintf("%s-%d.txt", s.name, n)
	path, content := filepath.Join(b.dir, name), "The content of "+name
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return reply{}, err
	}
	refs, err := s.refs(ctx, "Attachment")
	if err != nil {
		return reply{}, err
	}
	think()
	r, err := s.do(ctx, s.upload(refs[0], path)...)
	if err != nil {
		return r, err
	}
	return r, b.site.expect(ctx, object{"name": name, "content": content})
}

// takeScreenshot gives the page a new background first, so that an old picture does not pass.
func takeScreenshot(ctx context.Context, s *server, n int) (reply, error) {
	background := color.RGBA{R: 230, G: uint8(250 - 2*n), B: 200, A: 255}
	var viewport size
	if err := cmp.Or(
		s.tab.probe(ctx, "paint", fmt.Sprintf("rgb(%d %d %d)", background.R, background.G, background.B), nil),
		s.tab.probe(ctx, "viewport", nil, &viewport),
		s.tab.idle(ctx),
	); err != nil {
		return reply{}, err
	}
	think()
	r, err := s.do(ctx, s.screenshot())
	if err != nil {
		return r, err
	}
	return r, checkPicture(r.image, viewport, background)
}

func checkPicture(data []byte, viewport size, background color.RGBA) error {
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("the reply holds no PNG: %w", err)
	}
	if got := (size{picture.Bounds().Dx(), picture.Bounds().Dy()}); got != viewport {
		return fmt.Errorf("the picture is %v, and the viewport %v", got, viewport)
	}
	if got := color.RGBAModel.Convert(picture.At(1, 1)); got != background {
		return fmt.Errorf("the picture's background is %v, and the page's %v", got, background)
	}
	return nil
}
