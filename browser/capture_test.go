//go:build e2e

package browser_test

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

var (
	red   = color.RGBA{R: 255}
	green = color.RGBA{G: 255}
	blue  = color.RGBA{B: 255}
)

func decode(t *testing.T, capture *Capture) image.Image {
	t.Helper()
	decoder := map[string]func(io.Reader) (image.Image, error){"image/png": png.Decode, "image/jpeg": jpeg.Decode}[capture.MIME]
	require.NotNil(t, decoder, capture.MIME)
	picture, err := decoder(bytes.NewReader(capture.Data))
	require.NoError(t, err)
	assert.Equal(t, image.Pt(capture.Width, capture.Height), picture.Bounds().Size())
	assert.LessOrEqual(t, max(capture.Width, capture.Height), 2000)
	return picture
}

// patch is the box around all pixels near a colour.
func patch(picture image.Image, want color.RGBA) (box image.Rectangle) {
	near := func(got uint32, want uint8) bool { return math.Abs(float64(got>>8)-float64(want)) < 70 }
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); near(r, want.R) && near(g, want.G) && near(b, want.B) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// spot finds a colour in a capture, as a model that looks at it would.
func spot(t *testing.T, capture *Capture, want color.RGBA) Target {
	t.Helper()
	box := patch(decode(t, capture), want)
	require.False(t, box.Empty(), "the capture has no %v", want)
	return At(float64(box.Min.X+box.Max.X)/2, float64(box.Min.Y+box.Max.Y)/2)
}

func TestCapturesAndTheirPixels(t *testing.T) {
	for name, start := range map[string]func(*testing.T) *rig{
		"scale 1": shared,
		"scale 2": func(t *testing.T) *rig { return launch(t, Options{Args: []string{"--force-device-scale-factor=2"}}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			require.Equal(t, name, "scale "+r.open(t, "").js(`devicePixelRatio`))
			testCaptures(t, r)
		})
	}
}

func testCaptures(t *testing.T, r *rig) {
	for _, c := range []struct {
		name, before string
		options      CaptureOptions
		colour       color.RGBA
		want         string
	}{
		{"the viewport", "", CaptureOptions{}, red, "red"},
		{"as JPEG", "", CaptureOptions{Format: FormatJPEG}, red, "red"},
		{"scrolled", "scrollTo(0, 2400)", CaptureOptions{}, blue, "far"},
		{"an element", "scrollTo(0, 50)", CaptureOptions{Target: CSS("#board")}, red, "red"},
		{"an element out of view", "", CaptureOptions{Target: CSS("#far")}, blue, "far"},
		{"the full page", "", CaptureOptions{FullPage: true}, blue, "far"},
		{"the full page, scrolled", "scrollTo(0, 2000)", CaptureOptions{FullPage: true}, red, "red"},
	} {
		t.Run("a click on a pixel of "+c.name, func(t *testing.T) {
			site := newSite(t)
			p := r.unread(t, site, site.URL+"/dots.html")
			p.js(c.before)
			capture := p.capture(c.options)
			assert.Equal(t, "image/"+string(cmp.Or(c.options.Format, FormatPNG)), capture.MIME)
			assert.Less(t, len(capture.String()), 500, "the text holds no image bytes")
			p.act(Click(spot(t, capture, c.colour)))
			p.assertHits(c.want)
		})
	}
	t.Run("a drag between pixels", func(t *testing.T) {
		p := r.fixture(t, "dots.html")
		capture := p.capture(CaptureOptions{})
		p.act(Drag(spot(t, capture, green), spot(t, capture, red)))
		p.assertHits("green to red")
	})
	t.Run("an element fills its image", func(t *testing.T) {
		picture := decode(t, r.fixture(t, "dots.html").capture(CaptureOptions{Target: CSS("#far")}))
		assert.Equal(t, picture.Bounds(), patch(picture, blue))
		assert.Equal(t, picture.Bounds().Dx(), 2*picture.Bounds().Dy())
	})
	t.Run("an element in nested frames", func(t *testing.T) {
		p := r.fixture(t, "frames.html")
		capture := p.capture(CaptureOptions{Target: button("Confirm")})
		assert.InEpsilon(t, capture.Width, patch(decode(t, capture), red).Dx(), 0.2)
		p.act(Click(spot(t, p.capture(CaptureOptions{}), red)))
		p.assertHits("confirm true")
	})
	t.Run("a very tall page", func(t *testing.T) {
		p := r.open(t, `<body style="margin:0"><div style="height:500px;background:#f00"></div><div style="height:19000px"></div><div style="height:500px;background:#00f"></div>`)
		const layout = `[innerWidth, innerHeight, scrollY]`
		before := p.js(layout)
		picture := decode(t, p.capture(CaptureOptions{FullPage: true}))
		assert.False(t, patch(picture, red).Empty() || patch(picture, blue).Empty(), "both ends should show")
		assert.Equal(t, before, p.js(layout))
	})
}

func TestPixelsAreRefusedWhenTheyMayMeanSomethingElse(t *testing.T) {
	t.Run("without a capture", func(t *testing.T) {
		p := fixture(t, "dots.html")
		assertRefused(t, p.try(Batch{Steps: []Step{Click(At(200, 200))}}), ErrReadRequired)
		p.assertHits()
	})
	t.Run("outside the capture", func(t *testing.T) {
		p := fixture(t, "dots.html")
		capture := p.capture(CaptureOptions{Target: CSS("#board")})
		assertRefused(t, p.try(Batch{Steps: []Step{Click(At(float64(capture.Width+5), 5))}}), ErrInvalidArgument)
	})
	t.Run("after a navigation", func(t *testing.T) {
		p := fixture(t, "dots.html")
		dot := spot(t, p.capture(CaptureOptions{}), red)
		p.act(Reload())
		assertRefused(t, p.try(Batch{Steps: []Step{Click(dot)}}), ErrStaleSnapshot, ErrReadRequired)
		p.assertHits()
	})
	t.Run("after a scroll, unless they follow it", func(t *testing.T) {
		p := fixture(t, "dots.html")
		dot := spot(t, p.capture(CaptureOptions{}), green)
		p.js(`scrollTo(0, 60)`)
		if receipt := p.try(Batch{Steps: []Step{Click(dot)}}); receipt.Error == nil {
			p.assertHits("green")
		} else {
			assertRefused(t, receipt, ErrStaleSnapshot)
		}
	})
	t.Run("after a resize", func(t *testing.T) {
		p := launch(t, Options{Args: []string{"--window-size=1280,800"}}).fixture(t, "dots.html")
		require.NoError(t, p.probe.Call("Page.bringToFront", nil, nil)) // only that tab follows its window
		dot := spot(t, p.capture(CaptureOptions{}), red)
		var window struct{ WindowID int }
		require.NoError(t, p.probe.Call("Browser.getWindowForTarget", nil, &window))
		require.NoError(t, p.probe.Call("Browser.setWindowBounds", browsertest.Params{"windowId": window.WindowID, "bounds": browsertest.Params{"width": 3840, "height": 2160}}, nil))
		p.until(`innerWidth > 3000`)
		assertRefused(t, p.try(Batch{Steps: []Step{Click(dot)}}), ErrStaleSnapshot)
		p.assertHits()
		p.act(Click(spot(t, p.capture(CaptureOptions{}), red)))
		p.assertHits("red")
	})
}

func TestMarksLabelTheControlsInViewAndLeaveNoTrace(t *testing.T) {
	site := newSite(t)
	site.Serve("/framed", `<button onclick="hit('framed')">Framed</button>`)
	p := shared(t).unread(t, site, site.Page(`<button onclick="hit('near')">Near</button><p>Text</p><iframe src="{{other}}/framed"></iframe>
		<div style="height:3000px"></div><button>Far</button>`))
	const markup = `document.documentElement.outerHTML`
	before := p.js(markup)
	var plain *Capture
	browsertest.Until(t, "the frame to be painted", func() bool {
		last := plain
		plain = p.capture(CaptureOptions{})
		return last != nil && bytes.Equal(last.Data, plain.Data)
	})
	marked := p.capture(CaptureOptions{Marks: true})
	assertOmits(t, marked.Text, "Far")
	assert.False(t, reflect.DeepEqual(decode(t, plain), decode(t, marked)), "no marks were drawn")
	assert.True(t, reflect.DeepEqual(decode(t, plain), decode(t, p.capture(CaptureOptions{}))), "the marks stayed")
	assert.Equal(t, before, p.js(markup))

	p.act(Click(Ref(find(t, marked.Text, `button "Near" @`).Ref)), Click(Ref(find(t, marked.Text, `button "Framed" @`).Ref)))
	p.assertHits("near", "framed")
}

func TestAPDFIsAFileThatWeName(t *testing.T) {
	dir := t.TempDir()
	p := attach(t, host(t), Options{Downloads: dir}).open(t, `<title>../../escape</title><p>Invoice</p>`)
	first, second := p.capture(CaptureOptions{Format: FormatPDF}), p.capture(CaptureOptions{Format: FormatPDF})
	assert.Equal(t, "application/pdf", first.MIME)
	assert.Empty(t, first.Data)
	assert.Contains(t, first.String(), first.Path)
	assert.True(t, strings.HasPrefix(filepath.Clean(first.Path), dir+"/"), first.Path)
	assert.NotEqual(t, first.Path, second.Path)
	content, err := os.ReadFile(first.Path)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^%PDF-.*%%EOF\s*$`, string(content))
}

func TestCapturingWhatIsNotThereFails(t *testing.T) {
	p := open(t, `<p>One</p><p>Two</p>`)
	for selector, code := range map[string]Code{"#absent": ErrNotFound, "p": ErrAmbiguous} {
		_, err := p.Capture(bounded(t), CaptureOptions{Target: CSS(selector)})
		assert.ErrorIs(t, err, code)
	}
}
