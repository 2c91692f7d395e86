package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyACurrentPictureOfTheViewportPasses(t *testing.T) {
	green := color.RGBA{G: 200, A: 255}
	picture := image.NewRGBA(image.Rect(0, 0, 8, 4))
	picture.Set(1, 1, green)
	var data bytes.Buffer
	require.NoError(t, png.Encode(&data, picture))

	assert.NoError(t, checkPicture(data.Bytes(), size{8, 4}, green))
	assert.ErrorContains(t, checkPicture(data.Bytes(), size{16, 8}, green), "viewport")
	assert.ErrorContains(t, checkPicture(data.Bytes(), size{8, 4}, color.RGBA{G: 202, A: 255}), "background")
	assert.ErrorContains(t, checkPicture(nil, size{8, 4}, green), "no PNG")
}

func TestAnActionNeedsItsOwnReport(t *testing.T) {
	s := &site{reports: make(chan object, 2)}
	s.hear(object{"count": 2.0})
	s.forget()
	s.hear(object{"count": 1.0})
	assert.ErrorContains(t, s.expect(t.Context(), object{"count": 2.0}), "reported map[count:1]")
}
