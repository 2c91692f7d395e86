package annotate

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/budget"
)

func TestTheTextOfAResult(t *testing.T) {
	c := &Collected{More: 1, Open: true, Annotations: []Annotation{{
		Comment: "Wider,\nplease", Tab: "t1", Title: "Shop", URL: "http://shop.test/", Image: []byte{1},
		Element: Element{Ref: "f1e2", Tag: "button", Selector: "#buy", Shadow: "x-card", Frame: "f1", FrameURL: "http://pay.test/", Text: "Buy",
			Rect: Rect{1, 2, 30, 40}, Styles: map[string]string{"padding": "8px", "color": "red"},
			Component: &Component{Framework: "react", Name: "Buy", File: "src/Buy.jsx", Line: 3}},
	}}}
	assert.Equal(t, `annotations: 1
more: 1; collect again
toolbar: open; the person may add more

annotation "Wider,\nplease"
 tab: t1 "Shop" "http://shop.test/"
 element: "button" f1e2
 text: "Buy"
 selector: "#buy"
 shadow: "x-card"
 frame: f1 "http://pay.test/"
 rect: 30x40 at 1,2
 styles: "color: red; padding: 8px"
 component: react "Buy"
 source: "src/Buy.jsx:3"
 image: attached`, c.String())
}

func TestResultsAreBoundedAndLoseNothing(t *testing.T) {
	long := strings.Repeat("\x01\"", 5000)
	for name, annotation := range map[string]Annotation{
		"short":  {},
		"images": {Image: []byte{1}},
		"longest": {Comment: long, Title: long, URL: long, Image: []byte{1}, Element: Element{Tag: long, Selector: long, Shadow: long, Frame: "f1",
			FrameURL: long, Text: long, Styles: map[string]string{"color": long}, Component: &Component{Framework: "svelte", Name: long, File: long}}},
	} {
		t.Run(name, func(t *testing.T) {
			a := New(Options{})
			for i := range maxWaiting {
				annotation.Ref = fmt.Sprint("e", i)
				require.NoError(t, a.keep(annotation))
			}
			require.ErrorIs(t, a.keep(annotation), errFull)
			for taken := 0; taken < maxWaiting; {
				c, err := a.Collect(t.Context(), nil, 0)
				require.NoError(t, err)
				require.NotEmpty(t, c.Annotations)
				assert.Equal(t, fmt.Sprint("e", taken), c.Annotations[0].Ref)
				taken += len(c.Annotations)
				assert.Equal(t, maxWaiting-taken, c.More)
				assert.LessOrEqual(t, budget.Len(c.String()), budget.Default)
				assert.LessOrEqual(t, strings.Count(c.String(), "image: attached"), maxImages)
			}
		})
	}
}

func TestWaitingImagesAreBounded(t *testing.T) {
	a, large := New(Options{}), Annotation{Image: make([]byte, maxWaitingBytes/2+1)}
	require.NoError(t, a.keep(large))
	assert.ErrorIs(t, a.keep(large), errFull)
}

func TestWhatEndsAWait(t *testing.T) {
	tab := &browser.Tab{}
	for _, c := range []struct {
		name   string
		event  func(*Annotator)
		waited time.Duration
		header string
	}{
		{"the deadline", func(*Annotator) {}, time.Minute, "annotations: 0\ntoolbar: open"},
		{"an annotation", func(a *Annotator) { _ = a.keep(Annotation{}) }, time.Second, "annotations: 1\ntoolbar: open"},
		{"closing", func(a *Annotator) { a.forget(tab) }, time.Second, "annotations: 0\ntoolbar: closed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a, start := New(Options{}), time.Now()
				a.toolbars[tab] = &toolbar{}
				time.AfterFunc(time.Second, func() { c.event(a) })
				collected, err := a.Collect(t.Context(), nil, time.Minute)
				require.NoError(t, err)
				assert.Equal(t, c.waited, time.Since(start))
				assert.Contains(t, collected.String(), c.header)
			})
		})
	}
}

func TestACancelledCollectTakesNothing(t *testing.T) {
	a := New(Options{})
	require.NoError(t, a.keep(Annotation{}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.Collect(ctx, nil, 0)
	require.ErrorIs(t, err, browser.ErrStopped)
	assert.Len(t, a.waiting, 1)
}

func TestMisuseIsExplained(t *testing.T) {
	a := New(Options{OnAnnotation: func(context.Context, Annotation) error { return nil }})
	_, err := a.Collect(t.Context(), nil, 0)
	assert.ErrorIs(t, err, browser.ErrUnavailable)
	assert.ErrorIs(t, a.Start(t.Context(), nil), browser.ErrInvalidArgument)
	assert.ErrorIs(t, a.Stop(t.Context(), nil), browser.ErrInvalidArgument)
}
