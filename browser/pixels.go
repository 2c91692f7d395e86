package browser

import (
	"context"

	"github.com/reins/reins/internal/fault"
)

// aimAtPixel maps a pixel of the last capture to the page, if the page still lies as it did then.
func (r *run) aimAtPixel(ctx context.Context, target Target) (spot, error) {
	t := r.tab
	p := t.picture
	if p == nil {
		return spot{}, fault.New(fault.ReadRequired, "x and y are pixels of a capture; call browser_capture first")
	}
	if *target.X >= float64(p.width) || *target.Y >= float64(p.height) {
		return spot{}, invalid("x and y lie outside the last capture, which is %dx%d", p.width, p.height)
	}
	w, err := t.capturable(ctx)
	var now view
	if err == nil {
		r.watch(w)
		r.interceptChoosers(w.session)
		w.start("watch", nil)
		err = w.call(ctx, "view", nil, &now)
	}
	if err != nil {
		return spot{}, err
	}
	change := ""
	switch then := p.view; {
	case w != p.world || t.navigationCount() != p.navigations:
		change = "navigated"
	case now.Width != then.Width || now.Height != then.Height || now.Ratio != then.Ratio:
		change = "been resized or zoomed"
	case now.point != then.point && !p.beyond:
		change = "scrolled"
	}
	if change != "" {
		return spot{}, fault.New(fault.StaleSnapshot, "the page has %s since the last capture, so x and y no longer hold; call browser_capture", change)
	}
	inDocument := point{p.area.X + *target.X*p.area.Width/float64(p.width), p.area.Y + *target.Y*p.area.Height/float64(p.height)}
	at := point{inDocument.X - now.X, inDocument.Y - now.Y}
	if p.beyond {
		err = w.call(ctx, "showPoint", inDocument, &at)
	}
	if err == nil && w == r.barIn {
		err = w.call(ctx, "dodge", at, nil)
	}
	return spot{node: node{world: w}, point: at, page: at}, err
}
