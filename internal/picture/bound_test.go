package picture_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/picture"
)

func BenchmarkBound(b *testing.B) {
	whole := image.Rect(0, 0, 4000, 3000)
	page := image.NewRGBA(whole)
	for i := range page.Pix {
		page.Pix[i] = byte(i / 4 % 4000 / 16)
		if i%4 == 3 {
			page.Pix[i] = 255
		}
	}
	var transparent, opaque, photo bytes.Buffer
	require.NoError(b, png.Encode(&transparent, image.NewRGBA(whole)))
	require.NoError(b, png.Encode(&opaque, page))
	require.NoError(b, jpeg.Encode(&photo, page, nil))
	for name, data := range map[string][]byte{"transparent": transparent.Bytes(), "opaque": opaque.Bytes(), "jpeg": photo.Bytes()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := picture.Bound(data)
				require.NoError(b, err)
			}
		})
	}
}
