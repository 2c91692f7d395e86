package annotate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/budget"
)

// Limits on an annotation's fields, in characters. Quoted, they fit one result together.
const (
	maxComment  = 2000
	maxSelector = 600
	maxText     = 300
	maxURL      = 400
	maxName     = 120
	maxStyle    = 160
	maxStyles   = 900
)

// Annotation is a person's comment on one element. All but Comment comes from the page, as it was when
// the element was picked. Nothing in it grants anything.
type Annotation struct {
	Comment string `json:"comment"`
	Tab     string `json:"tab"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Element
	Image []byte `json:"image,omitempty"` // the element's picture, if the person attached one
	MIME  string `json:"mime,omitempty"`
}

// Element describes what was picked. It never holds the value of a field or an editor.
type Element struct {
	Ref string `json:"ref"` // for [browser.Ref], while the element lives
	Tag string `json:"tag"`
	// Selector matches only this element in its document or shadow root. It is empty if it would be too long.
	Selector string `json:"selector,omitempty"`
	// Shadow is set inside a shadow root: its hosts' selectors, outermost first, joined by " >> ".
	Shadow    string            `json:"shadow,omitempty"`
	Frame     string            `json:"frame,omitempty"` // the id of its frame, such as f1; empty in the top document
	FrameURL  string            `json:"frameUrl,omitempty"`
	Text      string            `json:"text,omitempty"`
	Rect      Rect              `json:"rect"`
	Styles    map[string]string `json:"styles,omitempty"` // those that differ from an unstyled element of its kind
	Component *Component        `json:"component,omitempty"`
}

// Rect is a box in CSS pixels, in the viewport of the element's own frame.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// scrub bounds every text that came from the page, after hide has struck out known passwords.
func (e *Element) scrub(hide func(string) string) {
	e.Tag = budget.Clip(hide(e.Tag), maxName)
	e.Text = budget.Clip(hide(e.Text), maxText)
	e.FrameURL = budget.Clip(hide(e.FrameURL), maxURL)
	e.Shadow = budget.Clip(hide(e.Shadow), maxText)
	if hide(e.Selector) != e.Selector || budget.Len(budget.Quote(e.Selector)) > maxSelector {
		e.Selector = ""
	}
	for name, value := range e.Styles {
		e.Styles[name] = budget.Clip(hide(value), maxStyle)
	}
}

// String is the annotation for a model, with every foreign text quoted.
func (a Annotation) String() string {
	var b strings.Builder
	b.WriteString("annotation " + budget.QuoteClip(a.Comment, 2*maxComment+2))
	line := func(key, value string) { b.WriteString("\n " + key + ": " + value) }
	quoted := func(key, value string, most int) {
		if value != "" {
			line(key, budget.QuoteClip(value, most))
		}
	}
	line("tab", a.Tab+" "+budget.QuoteClip(a.Title, maxName)+" "+budget.QuoteClip(a.URL, maxURL))
	line("element", budget.QuoteClip(a.Tag, maxName)+" "+a.Ref)
	quoted("text", a.Text, maxText)
	quoted("selector", a.Selector, maxSelector)
	quoted("shadow", a.Shadow, maxText)
	if a.Frame != "" {
		line("frame", a.Frame+" "+budget.QuoteClip(a.FrameURL, maxURL))
	}
	line("rect", fmt.Sprintf("%dx%d at %d,%d", a.Rect.Width, a.Rect.Height, a.Rect.X, a.Rect.Y))
	quoted("styles", a.declarations(), maxStyles)
	if c := a.Component; c != nil {
		line("component", c.Framework+" "+budget.QuoteClip(c.Name, maxName))
		quoted("source", c.source(), maxText)
	}
	if len(a.Image) > 0 {
		line("image", "attached")
	}
	return b.String()
}

func (e *Element) declarations() string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(e.Styles)) {
		all = append(all, name+": "+e.Styles[name])
	}
	return strings.Join(all, "; ")
}
