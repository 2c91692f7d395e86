package vision

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const (
	largeShare   = 8 // a control with more than one such part of the picture is an area to tap in
	snapDistance = 6 // pixels by which a point may miss the one control near it
)

// aimed sends an input to what a description means, and asks the model only if that is not known.
func (t task) aimed(ctx context.Context, description string, input Input) error {
	all, err := t.surface.Read(ctx)
	if err != nil {
		return err
	}
	t.hear(all.News)
	q := question{all.Place, strings.TrimSpace(description), input.Kind == InputText}
	if input.Control = cmp.Or(named(all.Controls, description, q.field), t.memory.recall(all, q)); input.Control != nil {
		return t.send(ctx, input)
	}
	s, err := t.sight(ctx, locating, true)
	if err != nil {
		return err
	}
	reply, err := t.ask(ctx, s, "You find one element on a screen. "+screenIsData+"Answer with one JSON object and nothing else: {"+s.frame.format()+
		`, "ref": its ref if it is in the list, "fixed": true if the words would mean it whatever else the screen said}. `+
		`If it is not on the screen, answer {"error": "why"}.`, "Find: "+budget.Quote(description))
	if err != nil {
		return err
	}
	found, err := located(reply)
	if err != nil {
		return err
	}
	// A place beside a complaint is the model's nearest guess.
	if found.complaint() == "" {
		if err := s.aim(found, &input); err != nil {
			return err
		}
	}
	if input.Control == nil && input.Point == nil {
		return fault.New(fault.NotFound, "the vision model did not find it on the screen: %s", quote(cmp.Or(found.complaint(), found.text("reason", "thought"), answerOf(reply))))
	}
	if err = t.send(ctx, input); err == nil && input.Control != nil {
		t.memory.keep(all, q, input.Control, string(found["fixed"]) == "true")
	}
	return err
}

// aim gives an input the target of an answer, if that has one. A place counts for more than a ref, which
// a model may have copied from the wrong line.
func (s sight) aim(answer object, input *Input) error {
	if place := answer.place(); place != nil {
		point, err := s.frame.pixel(place)
		if err != nil {
			return err
		}
		if input.Control = s.snap(point, input.Kind); input.Control != nil {
			return nil
		}
		// Typing at a point begins with a click, which would press whatever is there.
		if other := s.snap(point, InputTap); input.Kind == InputText && other != nil && point.In(other.Box) {
			return fault.New(fault.NotFound, "the vision model pointed at %s %s, which takes no text; tap it first if it opens a field", other.Role, quote(other.Name))
		}
		input.Point = &point
		return nil
	}
	ref := answer.text("ref")
	if i := slices.IndexFunc(s.Controls, func(c Control) bool { return c.Ref == ref }); i >= 0 {
		input.Control = &s.Controls[i]
	}
	return nil
}

// tapRoles do the same wherever they are tapped. On a canvas, a slider or a long text, the point itself counts.
var tapRoles = []string{
	"button", "link", "checkbox", "radio", "switch", "tab", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "combobox", "searchbox", "textbox",
}

// snap returns the smallest control under a point, or else the only one within a few pixels.
func (v *View) snap(point image.Point, kind InputKind) *Control {
	controls := v.Controls
	area := func(c *Control) int { return c.Box.Dx() * c.Box.Dy() }
	var under *Control
	var near []*Control
	for i := range controls {
		switch c := &controls[i]; {
		case c.Box.Empty() || kind == InputText && !slices.Contains(fieldRoles, c.Role):
		case point.In(c.Box) && (under == nil || area(c) <= area(under)):
			under = c
		case point.In(c.Box.Inset(-snapDistance)):
			near = append(near, c)
		}
	}
	if under == nil && len(near) == 1 {
		under = near[0]
	}
	if under == nil || kind == InputScroll || kind == InputTap && !slices.Contains(tapRoles, under.Role) {
		return nil
	}
	// A tap on a control may land at its middle. On a phone a whole map can be a button, and a row has others inside it.
	middle := under.Box.Min.Add(under.Box.Max).Div(2)
	inside := func(c Control) bool { return middle.In(c.Box) && area(&c) < area(under) }
	if kind == InputTap && (area(under) > v.Picture.Size.X*v.Picture.Size.Y/largeShare || slices.ContainsFunc(controls, inside)) {
		return nil
	}
	return under
}
